"""The paragraphs that the Word, HTML and Markdown readers return, and their layout as verse."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

POINTS_A_SPACE = 9
"""Half an inch of paragraph indent becomes four spaces."""

BOLD = 10
"""The heading level of a short paragraph in bold, which is how many manuscripts mark a title."""

_PROSE_LINE = 120
_MORE_SPACE = 3
_MOST_SPACES = 100


@dataclass
class Paragraph:
    """Lengths are in points."""

    lines: list[str]
    indent: float = 0
    first_line_indent: float = 0
    before: float = 0
    after: float = 0
    heading: int | None = None
    """The heading's level: 0 for a document's title, 1 for a top heading, and so on."""
    new_page: bool = False

    @property
    def is_empty(self) -> bool:
        return not "".join(self.lines).strip()


def as_verse(paragraphs: Sequence[Paragraph], margin: float = 0) -> str:
    """Lines and stanzas, with indents counted from `margin`."""
    written = [number for number, paragraph in enumerate(paragraphs) if not paragraph.is_empty]
    paragraphs = paragraphs[written[0] : written[-1] + 1] if written else []
    stanza_gap = _least_stanza_gap(paragraphs)
    lines: list[str] = []
    for previous, paragraph in zip([None, *paragraphs], paragraphs, strict=False):
        if paragraph.is_empty:
            lines += [""] * len(paragraph.lines)
        elif paragraph.heading is not None and paragraph.heading != BOLD:
            lines += ["# " + " ".join(" ".join(paragraph.lines).split())]
        else:
            set_apart = previous and _gap(previous, paragraph) >= stanza_gap
            if set_apart and lines[-1] and paragraph.lines[0].strip():
                lines.append("")
            for number, line in enumerate(paragraph.lines):
                extra = paragraph.first_line_indent if number == 0 else 0
                points = paragraph.indent - margin + extra
                spaces = min(_MOST_SPACES, round(points / POINTS_A_SPACE))
                lines.append(" " * spaces + line if line.strip() else "")
    return "\n".join(lines)


def _gap(above: Paragraph, below: Paragraph) -> float:
    return max(above.after, below.before)


def _least_stanza_gap(paragraphs: Sequence[Paragraph]) -> float:
    """How much space between two paragraphs makes a stanza break in this poem.

    Word puts space after every paragraph. If each paragraph is one line, only a larger gap than the
    smallest is a stanza break. If the paragraphs are stanzas or prose, every gap is one.
    """
    verse = [each for each in paragraphs if not each.is_empty and each.heading in (None, BOLD)]
    lines = [line for paragraph in verse for line in paragraph.lines]
    in_stanzas = sum(len(paragraph.lines) for paragraph in verse if len(paragraph.lines) > 1)
    has_blank_lines = any(paragraph.is_empty for paragraph in paragraphs)
    is_prose = 2 * sum(len(line) for line in lines if len(line) > _PROSE_LINE) > sum(
        map(len, lines)
    )
    if 2 * in_stanzas >= len(lines) or (
        not has_blank_lines and (is_prose or 3 * in_stanzas >= len(lines))
    ):
        return _MORE_SPACE
    return min((_gap(*pair) for pair in pairwise(verse)), default=0) + _MORE_SPACE
