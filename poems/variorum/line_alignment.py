"""Matching the lines of one text to the lines of another."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import regex

from scoring.language.words import strip_accents

ALIKE = 0.4
"""The least likeness at which two lines in the same place are paired."""
MOVED = 0.6
"""The least likeness at which two lines in different places are paired."""
_MOST_COMPARISONS = 250_000

Pairs = dict[int, int]
"""From indices of the other text's lines to indices of the base's."""


def align_lines(
    base: Sequence[str], other: Sequence[str], fixed: Mapping[int, int | None] | None = None
) -> Pairs:
    """`fixed` holds the editor's corrections. Lines are compared by their letter pairs."""
    fixed = fixed or {}
    pairs = {at: to for at, to in fixed.items() if to is not None}
    taken = set(pairs.values())
    lefts = [at for at in range(len(base)) if at not in taken]
    rights = [at for at in range(len(other)) if at not in fixed]
    texts = _Texts(base, other)
    matcher = SequenceMatcher(
        None, [texts.base[at] for at in lefts], [texts.other[at] for at in rights]
    )
    for tag, i, i_end, j, j_end in matcher.get_opcodes():
        if tag == "equal":
            pairs.update(zip(rights[j:j_end], lefts[i:i_end], strict=True))
        elif tag == "replace":
            pairs.update(texts.in_order(lefts[i:i_end], rights[j:j_end]))

    def unpaired(left: range, right: range) -> tuple[list[int], list[int]]:
        return (
            [at for at in left if at not in taken],
            [at for at in right if at not in pairs and at not in fixed],
        )

    taken.update(pairs.values())
    pairs.update(texts.anywhere(*unpaired(range(len(base)), range(len(other)))))
    taken.update(pairs.values())
    # If both texts have equally many unpaired lines between two pairs, pair those in order.
    posts = [(-1, -1), *in_place(pairs).items(), (len(other), len(base))]
    for (j, i), (j_end, i_end) in pairwise(posts):
        holes, fillers = unpaired(range(i + 1, i_end), range(j + 1, j_end))
        if len(holes) == len(fillers):
            pairs.update(zip(fillers, holes, strict=True))
    return pairs


def in_place(pairs: Pairs) -> Pairs:
    """Return the largest set of pairs in the same order in both texts. The rest have moved."""
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for at in sorted(pairs):
        length = bisect_left(ends, pairs[at], key=pairs.__getitem__)
        before[at] = ends[length - 1] if length else None
        ends[length : length + 1] = [at]
    chain, last = [], ends[-1] if ends else None
    while last is not None:
        chain.append(last)
        last = before[last]
    return {at: pairs[at] for at in reversed(chain)}


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def letter_pairs(text: str) -> frozenset[str]:
    return frozenset(map("".join, pairwise(f" {text} ")))


def _key(line: str) -> str:
    return " ".join(regex.findall(r"\w+", strip_accents(line).lower())) or line.strip()


class _Texts:
    def __init__(self, base: Sequence[str], other: Sequence[str]) -> None:
        self.base, self.other = list(map(_key, base)), list(map(_key, other))

    def _likenesses(self, lefts: list[int], rights: list[int]) -> list[list[float]]:
        columns = [letter_pairs(self.other[at]) for at in rights]
        rows = (letter_pairs(self.base[at]) for at in lefts)
        return [[likeness(row, column) for column in columns] for row in rows]

    def in_order(self, lefts: list[int], rights: list[int]) -> Pairs:
        """Pair similar lines, keeping their order, so that the total likeness is greatest."""
        if len(lefts) * len(rights) > _MOST_COMPARISONS // 25:
            i, j = len(lefts) // 2, len(rights) // 2
            return self.in_order(lefts[:i], rights[:j]) | self.in_order(lefts[i:], rights[j:])
        likenesses = self._likenesses(lefts, rights)
        best = [[0.0] * (len(rights) + 1) for _ in range(len(lefts) + 1)]
        for i, row in enumerate(likenesses):
            for j, alike in enumerate(row):
                # Squared, so that one true pair outweighs two chance ones.
                paired = best[i][j] + alike**2 if alike >= ALIKE else 0.0
                best[i + 1][j + 1] = max(paired, best[i][j + 1], best[i + 1][j])
        pairs, i, j = {}, len(lefts), len(rights)
        while i and j:
            if best[i][j] == best[i - 1][j]:
                i -= 1
            elif best[i][j] == best[i][j - 1]:
                j -= 1
            else:
                i, j = i - 1, j - 1
                pairs[rights[j]] = lefts[i]
        return pairs

    def anywhere(self, lefts: list[int], rights: list[int]) -> Pairs:
        if len(lefts) * len(rights) > _MOST_COMPARISONS:
            return {}
        candidates = sorted(
            (-alike, abs(left - right), left, right)
            for left, row in zip(lefts, self._likenesses(lefts, rights), strict=True)
            for right, alike in zip(rights, row, strict=True)
            if alike >= MOVED
        )
        pairs: Pairs = {}
        taken = set()
        for *_, left, right in candidates:
            if right not in pairs and left not in taken:
                pairs[right] = left
                taken.add(left)
        return pairs
