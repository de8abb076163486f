"""What Project Gutenberg puts around and among the words of a book."""

from dataclasses import replace

import regex

from poems.formats.html_roles import GUTENBERG
from poems.formats.imported import LeftOut
from poems.formats.paragraphs import Manuscript, Paragraph
from poems.formats.text import one_line

_START = regex.compile(
    r"^[\s\\*]*+(?:START OF TH(?:E|IS) PROJECT GUTENBERG|END[\\* ]*THE SMALL PRINT)",
    regex.I | regex.M,
)
_END = regex.compile(r"^[\s\\*]*+End of (?:th(?:e|is) )?Project Gutenberg", regex.I | regex.M)
_FIELD = regex.compile(r"^[ *]*+(Title|Author|Translator) ?: +([^*\n]+)", regex.MULTILINE)
_BRACKETED = {
    "Pictures": regex.compile(r"\s*\[(?:Illustration|Picture)\b[^\]]*\]\s*"),
    "Notes and asides": regex.compile(r"\s*\[(?:Footnote|Sidenote|Transcriber).*\]\s*", regex.S),
}
_LINE_NUMBER = regex.compile(r"(?<=\S) {3,}+([0-9]{0,4}[05])$")


def take_out_boilerplate(book: Manuscript) -> None:
    """The header names the poet, and is left out with the licence."""
    paragraphs = book.paragraphs
    starts = [at for at, each in enumerate(paragraphs[:2000]) if _START.search(each.text)]
    start = starts[-1] + 1 if starts else 0
    ends = (at for at in range(start, len(paragraphs)) if _END.search(paragraphs[at].text))
    end = next(ends, len(paragraphs))
    for outside in (paragraphs[:start], paragraphs[end:]):
        if text := "\n".join(each.text for each in outside).strip():
            book.left_out.append(LeftOut(GUTENBERG, text))
    header = next((each.text for each in book.left_out if each.kind == GUTENBERG), None)
    if header is None:
        return
    said = {name: one_line(value) for name, value in _FIELD.findall(header)}
    book.is_book = True
    book.title, book.poet = book.title or said.get("Title", ""), book.poet or said.get("Author", "")
    if "Translator" in said and not book.about.translators:
        book.about = replace(book.about, translators=(said["Translator"],))
    book.paragraphs = [each for each in paragraphs[start:end] if _stays(each, book.left_out)]


def _stays(paragraph: Paragraph, left_out: list[LeftOut]) -> bool:
    for kind, pattern in _BRACKETED.items():
        if pattern.fullmatch(paragraph.text):
            left_out.append(LeftOut(kind, paragraph.text.strip()))
            return False
    for at, line in enumerate(paragraph.lines):
        if line[-1:].isdigit() and (number := _LINE_NUMBER.search(line)):
            left_out.append(LeftOut("Line numbers", number[1]))
            paragraph.lines[at] = line[: number.start()]
    return True
