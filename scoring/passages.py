"""Cutting a long poem into passages, each of which gets its own menus and table."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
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
) -> list[Passage]:
    """Cut `text` into passages of at most `size` tokens, as `count` counts them."""
    spans = _spans(text, 0, len(text), count, size, _BREAKS)
    passages = []
    for number, (start, end) in enumerate(spans, 1):
        before = _context(text[max(0, start - 12 * context) : start], count, context)
        line_break = "\n" if text.startswith("\n", end) else ""
        ending = None if number == len(spans) else line_break
        passages.append(Passage(start, end, before, text[start:end], ending))
    return passages


def _spans(
    text: str,
    start: int,
    end: int,
    count: Callable[[str], int],
    size: int,
    breaks: list[regex.Pattern[str]],
) -> list[tuple[int, int]]:
    total = count(text[start:end])
    if total <= size or not breaks:
        return [(start, end)]
    edges = [edge for found in breaks[0].finditer(text, start, end) for edge in found.span()]
    edges = [start, *edges, end]
    # Aim for passages of equal length, so that the last one is not very short.
    even = total / ceil(total / size)
    spans: list[tuple[int, int]] = []
    growing = False
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        if left == right:
            continue
        if growing and (length := count(text[spans[-1][0] : right])) <= size:
            spans[-1] = (spans[-1][0], right)
            growing = length < even
        else:
            parts = _spans(text, left, right, count, size, breaks[1:])
            spans += parts
            growing = len(parts) == 1
    return spans


def _context(before: str, count: Callable[[str], int], limit: int) -> str:
    """The longest end of `before` within `limit` tokens: whole lines, or else whole words."""
    for pattern in (r"^|(?<=\n)(?=.)", r"(?<=\s)(?=\S)", r"(?=.)"):
        starts = [found.start() for found in regex.finditer(pattern, before)]
        fitting = bisect_left(starts, True, key=lambda at: count(before[at:]) <= limit)
        if fitting < len(starts):
            return before[starts[fitting] :]
    return ""
