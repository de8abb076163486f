"""A poem's body as HTML: a stanza is a paragraph, and a line a block with a hanging indent.

Spaces stay spaces, so that copying gives the text as typed. Lengths are CSS classes, because the
Content-Security-Policy allows no `style` attribute.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from unicodedata import bidirectional, combining, east_asian_width

import regex
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from scoring.authorship import PERSON, Span
from scoring.markup import Body

TAB = 4
PROSE_LINE = 120
"""A poem whose stanzas are single lines, one of them longer than this, is set as prose."""
PROSE_ANYWAY = 250
FITTED_COLUMNS = 48
"""Up to this width, type shrinks on a phone so that no line has to turn over."""

_GAP = regex.compile(r"  +")
_INDENT = regex.compile(r"[^\S\n]*")


@dataclass(frozen=True)
class Mark:
    """The place of a menu in a line. It shows the published words unless `shown` is given."""

    start: int
    end: int
    shown: str | None = None
    html: SafeString | None = None
    """Stands in the place instead, such as a form's field. The page is then told no offset."""


@dataclass(frozen=True)
class _Line:
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def typeset(body: Body, marks: Sequence[Mark] = (), authorship: Sequence[Span] = ()) -> SafeString:
    """`marks` are in poem order; each one's element carries its offset as `data-start`."""
    classes, stanzas = _stanzas(body, marks, authorship)
    return mark_safe(f'<div class="{classes}" dir="auto">{"".join(stanzas)}</div>')


def typeset_stanzas(
    body: Body, marks: Sequence[Mark] = (), authorship: Sequence[Span] = ()
) -> list[SafeString]:
    """Each stanza apart, under its heading if it has one, so that two texts can face each other."""
    classes, stanzas = _stanzas(body, marks, authorship)
    return [mark_safe(f'<div class="{classes}">{each}</div>') for each in stanzas]


def _stanzas(
    body: Body, marks: Sequence[Mark], authorship: Sequence[Span]
) -> tuple[str, list[str]]:
    lines = list(_lines(body.text))
    widest = max(columns(line.text) for line in lines)
    is_prose = is_prose_poem(body.text)
    kind = "prose" if is_prose else "fitted" if widest <= FITTED_COLUMNS else "long"
    setter, headings = _Setter(body, marks, authorship), list(reversed(body.headings))
    stanzas: list[str] = []
    numbers, above = count(1), ""
    for is_written, group in groupby(lines, lambda line: bool(line.text.strip())):
        run = list(group)
        if not is_written:  # The first blank line after a stanza only ends it.
            above = '<div class="blank"><br></div>' * (len(run) - 1 if stanzas else len(run))
            continue
        while headings and headings[-1].offset <= run[0].start:
            above += f"<h2>{escape(headings.pop().text)}</h2>"
        set_lines = (
            setter.line(line, next(numbers), is_prose or len(line.text) > PROSE_ANYWAY)
            for line in run
        )
        stanzas.append(f'{above}<p class="stanza">{"<br>".join(set_lines)}</p>')
        above = ""
    above += "".join(f"<h2>{escape(heading.text)}</h2>" for heading in reversed(headings))
    return f"verse {kind} {_length('w', widest)}", [*stanzas, above] if above else stanzas


def inline(
    body: Body, start: int = 0, end: int | None = None, authorship: Sequence[Span] = ()
) -> SafeString:
    """A short text, such as an epigraph, with its italics."""
    setter = _Setter(body, (), authorship)
    return mark_safe(setter.styled(start, len(body.text) if end is None else end))


def is_prose_poem(text: str) -> bool:
    lines = text.split("\n")
    in_verse = any(one.strip() and other.strip() for one, other in pairwise(lines))
    return not in_verse and max(map(columns, lines)) > PROSE_LINE


def direction_of(text: str) -> str:
    """As a browser finds it for `dir="auto"`: from the first letter that has a direction."""
    first = next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L")
    return "ltr" if first == "L" else "rtl"


def verse_line(text: str, offset: int) -> int:
    """The number that the page gives the line at `offset`: blank lines are not counted."""
    return 1 + sum(bool(line.strip()) for line in text[:offset].split("\n")[:-1])


class _Setter:
    def __init__(self, body: Body, marks: Sequence[Mark], authorship: Sequence[Span] = ()) -> None:
        self._text, self._marks = body.text, marks
        self._starts = [mark.start for mark in marks]
        self._edges = [edge for span in body.italics for edge in span]
        self._authorship = authorship
        self._cuts = sorted({*self._edges, *(span["start"] for span in authorship)})

    def line(self, line: _Line, number: int, is_prose: bool) -> str:
        indent = _INDENT.findall(line.text)[0]
        at = line.start + len(indent)
        html = [f'<span class="indent">{indent}</span>'] if indent else []
        first, last = (bisect_left(self._starts, edge) for edge in (at, line.end))
        for mark in self._marks[first:last]:
            html += [self.styled(at, mark.start), self._word(mark)]
            at = mark.end
        html.append(self.styled(at, line.end))
        classes = ["line", "paragraph" if is_prose else "", _length("i", columns(indent))]
        names = " ".join(filter(None, classes))
        return f'<span class="{names}" data-line="{number}">{"".join(html)}</span>'

    def styled(self, start: int, end: int) -> str:
        inner = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]
        html = []
        for left, right in pairwise([start, *inner, end]):
            run = _GAP.sub(r'<span class="gap">\g<0></span>', escape(self._text[left:right]))
            run = f"<em>{run}</em>" if run and self._is_italic(left) else run
            at = bisect_right(self._authorship, left, key=lambda span: span["start"])
            by = self._authorship[at - 1]["by"] if at and run else PERSON
            html.append(run if by == PERSON else f'<span class="by-{by}">{run}</span>')
        return "".join(html)

    def _word(self, mark: Mark) -> str:
        classes = "word italic" if self._is_italic(mark.start) else "word"
        if mark.html is not None:
            return f'<span class="{classes}">{mark.html}</span>'
        if mark.shown is not None:
            classes += " chosen"
        content = self.styled(mark.start, mark.end) if mark.shown is None else escape(mark.shown)
        return f'<span class="{classes}" data-start="{mark.start}">{content}</span>'

    def _is_italic(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


def _lines(text: str) -> Iterator[_Line]:
    start = 0
    for line in text.split("\n"):
        yield _Line(start, line)
        start += len(line) + 1


def columns(text: str) -> int:
    letters = (letter for letter in text.expandtabs(TAB) if not combining(letter))
    return sum(2 if each == "\u2003" or east_asian_width(each) in "WF" else 1 for each in letters)


def _length(prefix: str, width: int) -> str:
    """The classes for a length of up to 99 columns: `i20 i3` is an indent of 23."""
    tens, units = divmod(min(width, 99), 10)
    return " ".join(f"{prefix}{part}" for part in (10 * tens, units) if part)
