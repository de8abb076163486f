from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from poems.rendering.verse import Mark, typeset, verse_line
from scoring.markup import parse


def set_up(source, marks=()):
    return BeautifulSoup(
        typeset(parse(source), marks), "html.parser", preserve_whitespace_tags={"span", "em"}
    )


@given(st.text("ab <>&*#\t\n\u00a0😀"))
def test_the_lines_hold_exactly_the_text(source):
    written = [line for line in parse(source).text.split("\n") if line.strip()]
    assert [line.get_text() for line in set_up(source).select(".line")] == written


def test_stanzas_blank_lines_and_headings():
    verse = set_up("# I\nash\nelm\n\n\n\noak")
    assert [child.name for child in verse.div.children] == ["h2", "p", "div", "div", "p"]
    assert [line["data-line"] for line in verse.select(".line")] == ["1", "2", "3"]
    assert verse_line("ash\nelm\n\n\n\noak", 11) == 3


def test_a_mark_inside_italics_keeps_them():
    word = set_up("😀 *cold rain* falls", [Mark(7, 11, "<snow>")]).select_one(".word")
    assert (word.get_text(), word["class"]) == ("<snow>", ["word", "italic", "chosen"])


def test_prose_is_told_from_long_lines_of_verse():
    long = "and the river " * 10
    assert set_up(f"{long}\n\nEnd.").select(".paragraph")
    assert not set_up(f"{long}\n{long}").select(".paragraph")
