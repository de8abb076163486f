"""Splitting a run of paragraphs into poems, at headings and page breaks."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import dropwhile, pairwise

import regex

from poems.formats.imported import MAX_PARAGRAPHS, FormatError, ImportedPoem
from poems.formats.paragraphs import BOLD, Paragraph, as_verse
from poems.formats.text import MAX_TITLE_LENGTH, byline, one_line, poem, read_text

_NUMERAL = regex.compile(
    r"(?:(?:part|canto|section) )?(?:(?=[ivxl])l?x{0,4}(?:ix|iv|v?i{0,3})|\d{1,3})\.?|\W+",
    regex.IGNORECASE,
)


@dataclass
class ManuscriptPart:
    """The paragraphs from one title or page break to the next: a poem, or a title page."""

    title: str = ""
    poet: str = ""
    paragraphs: list[Paragraph] = field(default_factory=list)

    @property
    def has_verse(self) -> bool:
        return any(not each.is_empty and each.heading in (None, BOLD) for each in self.paragraphs)

    def read(self, default_poet: str) -> ImportedPoem:
        text = as_verse(self.paragraphs, _margin(self.paragraphs))
        found = poem(self.title, self.poet, text) if self.title else read_text(text)
        if not self.title and found.title_origin != "first-line":
            # The title is an ordinary paragraph, so measure the margin again without it.
            from_title = dropwhile(lambda each: each.is_empty, self.paragraphs)
            verse = list(dropwhile(lambda each: not each.is_empty, from_title))
            found = read_text(as_verse(self.paragraphs, _margin(verse or self.paragraphs)))
        return replace(found, poet=found.poet or default_poet)


def _margin(paragraphs: list[Paragraph]) -> float:
    """Return the indent that all the verse shares. It is page layout, and is removed."""
    verse = [each for each in paragraphs if not each.is_empty and each.heading is None]
    return (
        min(each.indent + min(0, each.first_line_indent) for each in verse) if len(verse) > 1 else 0
    )


def split_manuscript(paragraphs: list[Paragraph], split: bool = True) -> list[ManuscriptPart]:
    """Without `split` there is one part, and only a heading at its top is a title."""
    if len(paragraphs) > MAX_PARAGRAPHS:
        raise FormatError(f"It has more than {MAX_PARAGRAPHS:,} paragraphs.")
    _demote_false_titles(paragraphs)
    level = _title_level(paragraphs)
    parts = [ManuscriptPart()]
    is_blank = True
    for paragraph in paragraphs:
        part = parts[-1]
        is_title = (
            paragraph.heading is not None and paragraph.heading <= level and not paragraph.is_empty
        )
        if split and (is_title or paragraph.new_page) and not is_blank:
            parts.append(part := ManuscriptPart())
            is_blank = True
        if is_title and is_blank:
            part.title = one_line(" ".join(paragraph.lines))
        else:
            part.paragraphs.append(paragraph)
        is_blank &= paragraph.is_empty
    for part in parts:
        _take_byline(part)
    return parts


def _demote_false_titles(paragraphs: list[Paragraph]) -> None:
    """Unmark headings that are not titles: bylines, long bold paragraphs, and bold verse."""
    written = [paragraph for paragraph in paragraphs if not paragraph.is_empty]
    mostly_bold = 2 * sum(each.heading == BOLD for each in written) > sum(
        len(each.lines) for each in written
    )
    for paragraph in written:
        text = " ".join(paragraph.lines)
        is_long = len(paragraph.lines) > 1 or len(text) > MAX_TITLE_LENGTH
        if paragraph.heading == BOLD and (mostly_bold or is_long):
            paragraph.heading = None
    # A heading such as "By Candlelight" is a title if it has the rank of other titles.
    bylines = [
        each
        for above, each in pairwise(written)
        if above.heading is not None and byline(" ".join(each.lines))
    ]
    ranks = Counter(each.heading for each in written) - Counter(each.heading for each in bylines)
    for paragraph in bylines:
        if paragraph.heading == BOLD or not ranks[paragraph.heading]:
            paragraph.heading = None


def _title_level(paragraphs: list[Paragraph]) -> int:
    """Return the heading level of the poems' titles. Lesser headings are sections of a poem.

    It is the top level that has several headings, at least half of which are not numerals.
    """
    headings = [each for each in paragraphs if each.heading is not None and not each.is_empty]
    named = Counter(
        each.heading for each in headings if not _NUMERAL.fullmatch(one_line(" ".join(each.lines)))
    )
    counts = Counter(each.heading for each in headings)
    several = [level for level, count in counts.items() if 1 < count <= 2 * named[level]]
    styled = [level for level in several if level != BOLD]
    # In a document that uses heading styles, bold is emphasis.
    if any(each.heading not in (0, BOLD) for each in headings):
        several = styled
    levels = several or [each.heading for each in headings]
    return min((level for level in levels if level is not None), default=-1)


def _take_byline(part: ManuscriptPart) -> None:
    """Move a byline under the title to `part.poet`, if it is set apart or has a capital."""
    first = next((each for each in part.paragraphs if not each.is_empty), None)
    if not part.title or first is None:
        return
    rest = part.paragraphs[part.paragraphs.index(first) + 1 :]
    name = byline(first.lines[0])
    stands_apart = len(first.lines) == 1 and (
        not rest or rest[0].is_empty or len(rest[0].lines) > 1
    )
    if name and (stands_apart or name[0].isupper()):
        part.poet = name
        part.paragraphs = [replace(first, lines=first.lines[1:], first_line_indent=0), *rest]
