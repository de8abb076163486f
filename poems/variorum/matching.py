"""Matching the equal items of two sequences, in time that grows only as their length does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

Pair = tuple[int, int]
"""An index in one sequence, and an index in the other."""
Items = Sequence[Hashable]

_WINDOW = 40
"""The most items that `difflib` is given at once, because its cost is quadratic."""


def matching(one: Items, other: Items) -> list[Pair]:
    """Return pairs of equal items, in the order of both sequences."""
    head = shared_start(one, other)
    tail = shared_start(one[head:][::-1], other[head:][::-1])
    lefts, rights = one[head : len(one) - tail], other[head : len(other) - tail]
    is_long = lefts and rights and max(len(lefts), len(rights)) > _WINDOW
    anchors = _anchors(lefts, rights) if is_long else []
    pairs = list(anchors)
    for left, right in gaps(anchors, len(lefts), len(rights)):
        found = _by_windows(lefts[left.start : left.stop], rights[right.start : right.stop])
        pairs += [(left.start + i, right.start + j) for i, j in found]
    return [
        *((at, at) for at in range(head)),
        *((head + i, head + j) for i, j in sorted(pairs)),
        *((len(one) - at, len(other) - at) for at in range(tail, 0, -1)),
    ]


def shared_start(one: Items, other: Items) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def gaps(pairs: Sequence[Pair], length: int, other_length: int) -> Iterator[tuple[range, range]]:
    """Yield what lies between ordered pairs in each sequence, wherever anything does."""
    for (i, j), (i_end, j_end) in pairwise([(-1, -1), *pairs, (length, other_length)]):
        if i_end - i > 1 or j_end - j > 1:
            yield range(i + 1, i_end), range(j + 1, j_end)


def heaviest_chain(weights: Mapping[Pair, float]) -> list[Pair]:
    """Return the pairs that are in the same order in both sequences and weigh most together."""
    ends: list[Pair] = []  # Of the best chains so far. Each ends later, and weighs more.
    total: dict[Pair | None, float] = {None: 0}
    before: dict[Pair, Pair | None] = {}
    for pair in sorted(weights, key=lambda each: (each[0], -each[1])):
        at = until = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[at - 1] if at else None
        total[pair] = total[before[pair]] + weights[pair]
        while until < len(ends) and total[ends[until]] <= total[pair]:
            until += 1
        if until == len(ends) or ends[until][1] > pair[1]:
            ends[at:until] = [pair]
    chain, last = [], ends[-1] if ends else None
    while last is not None:
        chain.append(last)
        last = before[last]
    return chain[::-1]


def _anchors(one: Items, other: Items) -> list[Pair]:
    """Pair the starts of short runs that occur exactly once in each sequence."""
    votes: Counter[Pair] = Counter()
    for length in (1, 3, 8):
        lefts, rights = _unique_runs(one, length), _unique_runs(other, length)
        votes.update((at, rights[run]) for run, at in lefts.items() if run in rights)
    return heaviest_chain(votes)


def _unique_runs(items: Items, length: int) -> dict[Hashable, int]:
    runs = list(zip(*(items[start:] for start in range(length)), strict=False))
    counts = Counter(runs)
    return {run: at for at, run in enumerate(runs) if counts[run] == 1}


def _by_windows(one: Items, other: Items) -> Iterator[Pair]:
    """Match a window of each at a time. Only its first half is trusted, until the last window."""
    i, j, half = 0, 0, _WINDOW // 2
    while i < len(one) and j < len(other):
        matcher = SequenceMatcher(None, one[i : i + _WINDOW], other[j : j + _WINDOW])
        blocks = matcher.get_matching_blocks()
        found = [(i + a + at, j + b + at) for a, b, size in blocks for at in range(size)]
        left, right = len(one) - i, len(other) - j
        if max(left, right) <= _WINDOW:
            yield from found
            return
        if trusted := [(a, b) for a, b in found if a < i + half and b < j + half] or found[:1]:
            yield from trusted
            i, j = trusted[-1][0] + 1, trusted[-1][1] + 1
        else:
            i += half if left > right - half else 0
            j += half if right > left - half else 0
