"""A book on a narrow e-reader, and a chapbook in print."""

import random
import re
import shutil
import subprocess
import zipfile

import pytest
from django.core.management import call_command

from tests.magazine import make_issue, publish
from tests.pages import make_poem

LONG = "and this line is much too long for any narrow page to hold in one row"


def test_indents_and_turned_lines_are_right_on_a_narrow_reader(site, new_tab, tmp_path):
    page = make_poem(f"flush {LONG}\n    in {LONG}\n\n{' ' * 70}far {LONG}")
    call_command("export_book", page.url, "-o", str(tmp_path / "book.epub"))
    zipfile.ZipFile(tmp_path / "book.epub").extractall(tmp_path)
    chapter = tmp_path / "book" / f"poem-{page.pk}.xhtml"
    old_reader = chapter.with_name("old.xhtml")
    old_reader.write_text(re.sub(r"[\w-]+: (?:min|calc)\([^;]*;", "", chapter.read_text()))
    tab = new_tab(width=300)
    for path in (chapter, old_reader):
        tab.goto(path.as_uri())
        flush, indented, far = (
            tab.evaluate("""[...document.querySelectorAll(".line")].map((line) => {
            const words = new Range();
            words.selectNodeContents(line.lastChild);
            const [first, ...turned] = words.getClientRects();
            return { start: first.left, turn: turned.at(-1).left, top: first.top, end: turned.at(-1).bottom };
        })""")
        )
        assert flush["start"] + 4 < indented["start"] < far["start"] - 50 < 120
        for line in (flush, indented, far):
            assert line["turn"] - line["start"] == pytest.approx(24, abs=1)
        assert far["top"] - indented["end"] > indented["top"] - flush["end"] + 12
        assert tab.evaluate("document.documentElement.scrollWidth") == 300


def test_a_chapbook_prints_with_true_page_numbers_and_whole_stanzas(site, new_tab, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext on PATH")
    draw = random.Random(1)
    shapes = [[draw.randint(2, 14) for _ in range(draw.randint(1, 8))] for _ in range(8)]
    shapes.append([3, 50, 3])
    poems = [
        make_poem(
            "\n\n".join("\n".join([f"mark{poem}x{at}x"] * count) for at, count in enumerate(shape)),
            f"Title {'abcdefghi'[poem]}",
            **(
                {"original_text": "\n\n".join(["un\n" * 9] * 2), "original_language": "fr"}
                if poem == 3
                else {}
            ),
        )
        for poem, shape in enumerate(shapes)
    ]
    issue = publish(make_issue(["Early", *poems[:4], "Late", *poems[4:]]))
    call_command("export_book", issue.url, "-o", str(tmp_path / "book.html"))
    tab = new_tab(width=320, offline=True)
    tab.goto((tmp_path / "book.html").as_uri())
    tab.get_by_role("button", name="Print").wait_for()
    tab.pdf(path=tmp_path / "book.pdf", prefer_css_page_size=True)
    printed = subprocess.check_output(
        ["pdftotext", "-layout", tmp_path / "book.pdf", "-"], text=True
    )
    title_page, contents, *_ = pages = printed.split("\f")

    assert title_page.split()[-2:] == ["Thaw", "RemixCMS"]
    listed = re.findall(r"(Title \w)\s+(\d+)", contents)
    assert len(listed) == len(poems)
    for title, number in listed:
        assert pages[int(number) - 1].split()[:2] == title.split()
        assert pages[int(number) - 1].split()[-1] == number
    marks = [mark for page in pages for mark in set(re.findall(r"mark\w+", page))]
    assert {mark for mark in marks if marks.count(mark) > 1} == {"mark8x1x"}
    assert any("mark8x0x" in page and "mark8x1x" in page for page in pages)

    tab.add_init_script("Promise.allSettled = () => new Promise(() => {})")
    tab.reload()
    tab.evaluate("document.fonts.ready")
    tab.pdf(path=tmp_path / "early.pdf", prefer_css_page_size=True)
    command = ["pdftotext", "-layout", tmp_path / "early.pdf", "-"]
    assert subprocess.check_output(command, text=True) == printed
