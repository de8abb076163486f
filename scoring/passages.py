"""Cutting a long poem into passages, each of which gets its own menus and table."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from math import ceil

import regex

PASSAGE_TOKENS = 400
CONTEXT_TOKENS = 200

# In order of preference: stanzas, lines, sentences, words, and at last single characters.
_BREAKS = [
    regex.compile(pattern)
    for pattern in (
        r"\n(?:[^\S\n]*\n)+",
        r"(?<![\p{L}][\-\u2010])\n",
        r"(?<=[.!?…][\"'”’)]?)[^\S\n]+|(?<=[。！？])",
        r"(?<![\p{L}][\-\u2010])\s+",
        r"(?=\P{M})",
    )
]


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    context: str
    """The published text before the passage, as much of it as the model is shown."""
    text: str
    ending: str | None
    """What is scored after the text: a line break or nothing, or None for the end marker."""


def cut(
    text: str,
    count: Callable[[str], int],
    size: int = PASSAGE_TOKENS,
    context: int = CONTEXT_TOKENS,
) -> Iterator[Passage]:
    """Cut `text` into passages of at most `size` tokens, as `count` counts them.

    Each is found when it is asked for, so that a worker can pause within a long text.
    """
    return passages_at(text, _spans(text, 0, len(text), count, size, _BREAKS), count, context)


def passages_at(
    text: str, spans: Iterable[tuple[int, int]], count: Callable[[str], int], context: int
) -> Iterator[Passage]:
    for span, following in pairwise(chain(spans, [None])):
        assert span
        start, end = span
        before = _context(text[max(0, start - 12 * context) : start], count, context)
        line_break = "\n" if text.startswith("\n", end) else ""
        yield Passage(start, end, before, text[start:end], line_break if following else None)


def _spans(
    text: str,
    start: int,
    end: int,
    count: Callable[[str], int],
    size: int,
    breaks: list[regex.Pattern[str]],
) -> Iterator[tuple[int, int]]:
    total = count(text[start:end])
    if total <= size or not breaks:
        yield start, end
        return
    edges = [edge for found in breaks[0].finditer(text, start, end) for edge in found.span()]
    edges = [start, *edges, end]
    # Aim for passages of equal length, so that the last one is not very short.
    even = total / ceil(total / size)
    pieces = [pair for pair in zip(edges[::2], edges[1::2], strict=True) if pair[0] < pair[1]]
    at = 0
    while at < len(pieces):
        parts = _spans(text, *pieces[at], count, size, breaks[1:])
        first = list(islice(parts, 2))
        if len(first) == 1:
            at = _last_piece(text, count, pieces, at, even, size)
            first = [(first[0][0], pieces[at][1])]
        yield from chain(first, parts)
        at += 1


def _last_piece(
    text: str,
    count: Callable[[str], int],
    pieces: list[tuple[int, int]],
    first: int,
    even: float,
    size: int,
) -> int:
    """The piece after `first` that brings the length up to `even`; if too long, the one before.

    It is found by doubling and halving, since a passage may be thousands of single letters.
    """

    def length(through: int) -> int:
        return count(text[pieces[first][0] : pieces[through][1]])

    last, step = len(pieces) - 1, 1
    while first + step < last and length(first + step) < even:
        step *= 2
    low, high = min(first + step // 2 + 1, last), min(first + step, last)
    found = bisect_left(range(len(pieces)), even, low, high, key=length)
    return found - 1 if found > first and length(found) > size else found


def _context(before: str, count: Callable[[str], int], limit: int) -> str:
    """The longest end of `before` within `limit` tokens: whole lines, or else whole words."""
    for pattern in (r"^|(?<=\n)(?=.)", r"(?<=\s)(?=\S)", r"(?=.)"):
        starts = [found.start() for found in regex.finditer(pattern, before)]
        fitting = bisect_left(starts, True, key=lambda at: count(before[at:]) <= limit)
        if fitting < len(starts):
            return before[starts[fitting] :]
    return ""
