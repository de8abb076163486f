import pytest
from hypothesis import given
from hypothesis import strategies as st

from poems.formats.html import read_paste
from poems.formats.imported import ImportedPoem
from poems.formats.runs import marked_lines
from scoring.markup import parse
from tests.poems.formats.reading import poems_in

TEXT = "    late *frost*\non the  café\n\nsalt\u00a0marsh\nand tide"

WEB_PAGE = """<p>&nbsp;&nbsp;&nbsp;&nbsp;late <em>frost</em><br>
on the&nbsp; café</p>
<p>
  salt&nbsp;marsh<br/>
  and tide<br>
</p>"""
WORD = """<style><!-- /* Style Definitions */ p.MsoNormal, li.MsoNormal {margin-top:0in; margin-bottom:8.0pt;}
@page WordSection1 {margin:1.0in;} --></style><!--StartFragment-->
<p class=MsoNormal style='text-indent:.5in'>late <i
style='mso-bidi-font-style:normal'>frost</i><o:p></o:p></p>
<p class=MsoNormal>on the<span style='mso-spacerun:yes'>&nbsp; </span>café<o:p></o:p></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p class=MsoNormal>salt&nbsp;marsh</p><p class=MsoNormal>and
tide</p>"""
_DOCS_LINE = '<p dir="ltr" style="line-height:1.38;margin-top:0pt;margin-bottom:0pt;{}"><span style="font-weight:400;white-space:pre;white-space:pre-wrap;">{}</span>{}</p>'
GOOGLE_DOCS = (
    '<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1">'
    + _DOCS_LINE.format(
        "margin-left: 36pt;", "late ", '<span style="font-style:italic;">frost</span>'
    )
    + _DOCS_LINE.format("", "on the  café", "")
    + "<br>"
    + _DOCS_LINE.format("", "salt\u00a0marsh", "")
    + _DOCS_LINE.format("", "and tide", "")
    + '</b><br class="Apple-interchange-newline">'
)
CLASSES = """<style>p{margin:0}.c1{font-style:italic}.in{padding-left:3em}@media print{p{margin-left:9em}}</style>
<p class="in">late <span class="c1">frost </span><p>on the &#160;café<p><span></span><p>salt&#xa0;marsh<p>and tide"""
DIVS = """<div style="margin-bottom:1em"><div style="text-indent:48px">late <i>frost</i></div><div>on the&nbsp;&nbsp;café</div></div>
<div><div>salt&nbsp;marsh</div><div>and tide<script>no()</script><span hidden>no</span></div></div>"""
PRE = "<pre>\n    late <i>frost</i>\non the  café\n\nsalt\u00a0marsh\nand tide\n</pre>"
SOURCES = {
    "web": WEB_PAGE,
    "word": WORD,
    "docs": GOOGLE_DOCS,
    "classes": CLASSES,
    "divs": DIVS,
    "pre": PRE,
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_paste_keeps_lines_stanzas_indents_and_italics(source):
    assert read_paste(SOURCES[source]) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("source", SOURCES)
def test_every_ordinary_html_file_gives_the_same_poem(source, encoding):
    page = f"<html><head><title>Untitled</title></head><body><nav>Home</nav><h1>Frost</h1><p>by The Poet</p>{SOURCES[source]}"
    assert poems_in("a.html", page.replace("\n", "\r\n").encode(encoding)) == [
        ImportedPoem("Frost", "The Poet", TEXT)
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<p style="margin:0">ash</p><p style="margin:0">elm</p>', "ash\nelm"),
        ("<div>ash</div><div>elm</div>", "ash\nelm"),
        ("<p>dusk</p><br><br><p>dawn</p>", "dusk\n\ndawn"),
        ("<div>dusk</div><div><br></div><div>dawn</div>", "dusk\n\ndawn"),
        ("dusk<br><br><br>dawn", "dusk\n\n\ndawn"),
        ('<p style="margin-left:36pt">under snow</p>', "    under snow"),
        ("<p><span style='mso-tab-count:1'>&nbsp;&nbsp; </span>under snow</p>", "\tunder snow"),
        ("<i>one</i> <i>breath</i>, &lt;b&gt; 2*3", "*one breath*, <b> 2\\*3"),
        ("<p>a<br>b</p><p>c</p><p>d</p><p>e</p>", "a\nb\n\nc\n\nd\n\ne"),
        (f"<p>{'o' * 130}</p><p>Nobody spoke.</p>", f"{'o' * 130}\n\nNobody spoke."),
        ("", ""),
    ],
)
def test_pastes_that_other_systems_get_wrong(html, text):
    assert read_paste(html) == text


def test_a_page_may_name_its_own_encoding():
    page = '<meta charset="windows-1251"><p>Я вас любил, любовь ещё'.encode("cp1251")
    assert poems_in("a.html", page)[0].text == "Я вас любил, любовь ещё"


@pytest.mark.parametrize(
    "markdown",
    [
        f"# Frost\nby The Poet\n\n{TEXT}",
        f"Frost\n=====\n\n*by The Poet*\n\n{TEXT}",
        f"**Frost**\n\nby The Poet\n\n{TEXT}",
        f"Frost\nby The Poet\n\n{TEXT}",
        f'---\ntitle: "Frost"\nauthor: The Poet\n---\n\n{TEXT}',
        "## Frost\n\nby The Poet\n\n&emsp;&emsp;late _frost_  \non the  café\n\nsalt&nbsp;marsh\\\nand **tide**",
        "# Frost\nby The Poet\n\n>     late <i>frost</i><br>\n> on the  café\n>\n> salt\u00a0marsh<br>and tide",
    ],
)
def test_every_ordinary_markdown_file_gives_the_same_poem(markdown):
    assert poems_in("a.md", markdown) == [ImportedPoem("Frost", "The Poet", TEXT)]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", "# Book\n\n## Ash\ngrey\n\n## Elm\ntall"),
        ("a.txt", "Ash\n\ngrey\n\fElm\n\ntall"),
        ("a.html", "<h2>Ash</h2>grey<h2>Elm</h2>tall"),
        ("a.html", "<p>Ash<p><p>grey<br style='page-break-before:always'><p>Elm<p><p>tall"),
    ],
)
def test_a_manuscript_splits(name, data):
    assert [(poem.title, poem.text) for poem in poems_in(name, data)] == [
        ("Ash", "grey"),
        ("Elm", "tall"),
    ]


@given(st.lists(st.tuples(st.text("ab *#,", max_size=4), st.booleans()), max_size=6))
def test_marking_runs_changes_no_character(runs):
    typed = "".join(text for text, _ in runs)
    assert parse("x\n" + marked_lines(runs)[0] + "\nx").text == f"x\n{typed.rstrip()}\nx"


@pytest.mark.parametrize(
    "titles", [["By Candlelight", "Dawn"], ["Frost", "1914"], ["Mill", "Civil"], ["Ash", "II"]]
)
def test_titles_that_look_like_bylines_or_numerals_are_titles(titles):
    markdown = "# Poems\n" + "".join(f"## {title}\nverse\n" for title in titles)
    assert [poem.title for poem in poems_in("a.md", markdown)] == titles
