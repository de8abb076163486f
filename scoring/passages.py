"""Cutting a long poem into passages, each of which gets its own menus and table."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from zlib import crc32

import regex

PASSAGE_TOKENS = 400
CONTEXT_TOKENS = 200

_LEAST_PART = 0.45
"""Of the longest passage: a cut leaves at least this on either side, where a break allows it."""
_DECIDING_CHARACTERS = 16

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
    return passages_at(text, _spans(text, 0, len(text), count, size), count, context)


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
    text: str, start: int, end: int, count: Callable[[str], int], size: int
) -> Iterator[tuple[int, int]]:
    """Cut in two until every part fits.

    The words after a break decide whether it is taken, and not its distance from the start. An edit
    therefore leaves distant cuts where they were, and the passages between them keep their scores.
    """
    total = count(text[start:end])
    breaks = _breaks_within(text, start, end) if total > size else []
    if not breaks:
        yield start, end
        return
    # Where two passages would hold it all, neither side may be left too long for one.
    least = max(_LEAST_PART * size, total - size if total <= 2 * size else 0)
    reach = (end - start) * (0.5 - least / total)

    def rank(span: tuple[int, int]) -> tuple[float, int, float]:
        from_middle = abs(span[0] - (start + end) / 2)
        following = text[span[1] : span[1] + _DECIDING_CHARACTERS]
        return max(0, from_middle - reach), crc32(following.encode()), from_middle

    before, after = min(breaks, key=rank)
    yield from _spans(text, start, before, count, size)
    yield from _spans(text, after, end, count, size)


def _breaks_within(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Those of the best kind that there is."""
    for pattern in _BREAKS:
        spans = (found.span() for found in pattern.finditer(text, start, end))
        if inner := [span for span in spans if start < span[0] and span[1] < end]:
            return inner
    return []


def _context(before: str, count: Callable[[str], int], limit: int) -> str:
    """The longest end of `before` within `limit` tokens: whole lines, or else whole words."""
    for pattern in (r"^|(?<=\n)(?=.)", r"(?<=\s)(?=\S)", r"(?=.)"):
        starts = [found.start() for found in regex.finditer(pattern, before)]
        fitting = bisect_left(starts, True, key=lambda at: count(before[at:]) <= limit)
        if fitting < len(starts):
            return before[starts[fitting] :]
    return ""
