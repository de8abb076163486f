import zipfile
from io import BytesIO

import docx
import pytest
from docx.shared import Pt

from poems.formats.imported import ImportedPoem
from tests.poems.formats.reading import intake_of, poems_in, problem_with
from tests.word_files import from_xml, manuscript, saved, write

TEXT = "    late *frost*\non the  gate\n\nsalt\u00a0marsh\n*and the tide*"
POEM = ImportedPoem("Frost", "The Poet", TEXT)


def lines_and_empty_paragraphs(document):
    for line in TEXT.split("\n"):
        write(document.add_paragraph(), line)


def soft_breaks_and_spacing(document):
    for stanza in TEXT.split("\n\n"):
        write(document.add_paragraph(), stanza)


def soft_breaks_and_empty_paragraphs(document):
    for stanza in TEXT.replace("\n\n", "||").split("|"):
        write(document.add_paragraph(), stanza)


def one_paragraph(document):
    write(document.add_paragraph(), TEXT)


def more_space_and_paragraph_indents(document):
    for stanza in TEXT.split("\n\n"):
        for line in stanza.split("\n"):
            layout = write(document.add_paragraph(), line.lstrip()).paragraph_format
            layout.left_indent = Pt(108 if line.startswith(" ") else 72)
            layout.first_line_indent = Pt(-18)
        layout.space_after = Pt(24)


def heading(document):
    document.add_heading("Frost")
    document.add_paragraph("by The Poet")


def title_style(document):
    document.add_heading("Frost", 0)
    document.add_heading("By The Poet", 2)


def bold(document):
    document.add_paragraph().add_run("Frost").bold = True
    write(document.add_paragraph(), "*by The Poet*")


def plain(document):
    for line in ("Frost", "by The Poet", ""):
        document.add_paragraph(line)


@pytest.mark.parametrize("title", [heading, title_style, bold, plain])
@pytest.mark.parametrize(
    "body",
    [
        lines_and_empty_paragraphs,
        soft_breaks_and_spacing,
        soft_breaks_and_empty_paragraphs,
        one_paragraph,
        more_space_and_paragraph_indents,
    ],
)
def test_every_ordinary_way_of_typing_in_word_gives_the_same_poem(title, body):
    document = docx.Document()
    title(document)
    body(document)
    assert poems_in("a.docx", saved(document)) == [POEM]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_tracked_changes_are_accepted_and_hidden_text_left_out():
    deleted = "<w:del><w:r><w:delText>hot </w:delText></w:r></w:del>"
    data = from_xml(
        f"{deleted}<w:ins>{run('cold ')}</w:ins>{run('rain')}{run(' secret', '<w:vanish/>')}",
        f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:moveFrom>{run('gone')}</w:moveFrom>{run('on ')}",
        f"<w:hyperlink>{run('the ')}</w:hyperlink><w:moveTo>{run('roof')}</w:moveTo>",
    )
    assert poems_in("a.docx", data)[0].text == "cold rain\non the roof"


def test_italics_from_styles_tabs_and_literal_marks():
    data = from_xml(
        "<w:r><w:tab/></w:r>"
        + run("slant ", '<w:rStyle w:val="Emphasis"/>')
        + run("up", '<w:i w:val="0"/>'),
        run("un") + run("believ", "<w:i/>") + run("able"),
        run("# 3 *not italic* * *"),
    )
    assert (
        poems_in("a.docx", data)[0].text
        == "\t*slant* up\n*unbelievable*\n\\# 3 \\*not italic\\* * *"
    )


def test_a_manuscript_splits_at_headings_under_its_title_page():
    document = docx.Document()
    document.add_heading("Winter Issue", 0)
    document.add_paragraph("by The Poet")
    for level, text in [
        (1, "Ash"),
        (2, "I"),
        (None, "grey"),
        (2, "II"),
        (None, "cold"),
        (1, "Elm"),
        (None, "by Another"),
        (None, "tall"),
    ]:
        document.add_heading(text, level) if level else document.add_paragraph(text)
    intake = intake_of("a.docx", saved(document))
    assert [poem for _, poem in intake.poems] == [
        ImportedPoem("Ash", "The Poet", "# I\ngrey\n# II\ncold"),
        ImportedPoem("Elm", "Another", "tall"),
    ]
    assert [each.text for each in intake.left_out] == ["Winter Issue\nby The Poet"]


def test_a_manuscript_splits_at_every_kind_of_page_break():
    document = docx.Document()
    write(document.add_paragraph(), "Ash\n\ngrey")
    document.add_page_break()
    write(document.add_paragraph(), "Elm\n\ntall")
    document.add_section()
    write(document.add_paragraph(), "Oak\n\nbroad")
    write(document.add_paragraph(), "dark,\nand old").paragraph_format.page_break_before = True
    found = [(poem.title, poem.text) for poem in poems_in("a.docx", saved(document))]
    assert found == [("Ash", "grey"), ("Elm", "tall"), ("Oak", "broad"), ("dark", "dark,\nand old")]


def test_splitting_can_be_turned_off():
    (poem,) = poems_in("a.docx", manuscript({"Day": "light", "Night": "dark"}), split=False)
    assert (poem.title, poem.text) == ("Day", "light\n# Night\ndark")


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_zip_names_its_bad_files_and_keeps_the_rest_in_order():
    files = {
        "10.docx": manuscript({"Ten": "x"}),
        "2.md": "# Two\nx",
        "1.TXT": "One\n\nx",
        "bad.docx": "no",
        "scan.pdf": "%PDF",
        "inner.zip": zipped({"a.txt": "x"}),
        "__MACOSX/._1.txt": "\0",
        ".DS_Store": "\0",
        "~$10.docx": "\0",
    }
    intake = intake_of("issue.zip", zipped(files))
    assert [poem.title for _, poem in intake.poems] == ["One", "Two", "Ten"]
    assert [each.split(":")[0] for each in intake.problems] == [
        "issue.zip/bad.docx",
        "issue.zip/inner.zip",
        "issue.zip/scan.pdf",
    ]


def test_an_entity_in_a_word_file_is_never_resolved(tmp_path):
    (tmp_path / "private").write_text("private words")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]><d><p><r><t>rain&e;</t></r></p></d>'
    assert poems_in("a.docx", zipped({"word/document.xml": xml}))[0].text == "rain"


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.docx", lambda: manuscript({"A": "b"})[:3000], "damaged"),
        ("a.docx", lambda: zipped({"word/document.xml": "<w"}), "damaged"),
        ("a.docx", lambda: zipped({"content.xml": ""}), "not a Word document"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0", "old Word file"),
        ("a.doc", lambda: b"x", "Save it as .docx"),
        ("a.docx", lambda: saved(docx.Document()), "no poem"),
        ("a.txt", lambda: b" " * 20_000_001, "limit of 20 MB"),
        ("a.docx", lambda: zipped({"word/document.xml": b" " * 20_000_001}), "limit of 20 MB"),
        ("a.zip", lambda: zipped({f"{n}.txt": "x" for n in range(1001)}), "more than 1,000 files"),
        ("a.md", lambda: "# A\nb\n" * 501, "more than 500 poems"),
        ("a.md", lambda: "one long line of verse\nand\0 another", "Line 2 holds a NUL"),
        ("a.html", lambda: "<div>" * 5000 + "rain", "nested"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(name, make, cause):
    assert cause in problem_with(name, make())


def test_a_zip_is_refused_once_it_has_unpacked_to_too_much(monkeypatch):
    monkeypatch.setattr("poems.formats.archives.MAX_EXPANDED_BYTES", 1000)
    assert "in all" in problem_with("a.zip", zipped({f"{n}.txt": "x" * 400 for n in range(3)}))
