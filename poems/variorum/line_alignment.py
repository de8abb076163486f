"""Matching the lines of one text to the lines of another."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import regex

from poems.variorum.matching import Pair, gaps, heaviest_chain, matching
from scoring.language.words import strip_accents

ALIKE = 0.4
"""The least likeness at which two lines in the same place are paired."""
MOVED = 0.6
"""The least likeness at which two lines in different places are paired."""
REDIVIDED = 0.6
"""The least share of their letters that lines must have in common to be divided differently."""

_ALL_PAIRS = 400
"""Up to this many pairs of lines, all are compared. Past it, a line has only a few candidates."""
_NEAR = 3
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TERM = regex.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")

Terms = tuple[str, ...]


class Match(NamedTuple):
    """Lines of the base, and the lines of the other text that have their words."""

    base: range
    other: range
    is_moved: bool = False


def align_lines(
    base: Sequence[str],
    other: Sequence[str],
    fixed: Mapping[int, int | None] | None = None,
    can_redivide: Callable[[range, range], object] = lambda base, other: True,
) -> list[Match]:
    """In the other text's order. `fixed` maps its lines to the base's, as an editor says."""
    aligner = _Aligner(base, other, fixed or {})
    aligner.identical()
    aligner.redivided(can_redivide)
    aligner.similar()
    aligner.fill_holes()
    standing = set(aligner.standing())
    found = (each._replace(is_moved=pair not in standing) for pair, each in aligner.found.items())
    return sorted(found, key=lambda each: each.other.start)


@lru_cache(maxsize=20_000)
def _terms(line: str) -> Terms:
    """A line's words without case or accents, or its signs if it has no word."""
    return tuple(_TERM.findall(strip_accents(line).lower())) or (line.strip(),)


@lru_cache(maxsize=2000)
def _letter_pairs(terms: Terms) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(f" {' '.join(terms)} "))


class _Aligner:
    def __init__(
        self, base: Sequence[str], other: Sequence[str], fixed: Mapping[int, int | None]
    ) -> None:
        self._base, self._other = list(map(_terms, base)), list(map(_terms, other))
        # The lines that have no partner yet, as ordered sets.
        self._lefts = dict.fromkeys(range(len(base)))
        self._rights = dict.fromkeys(range(len(other)))
        self.found: dict[Pair, Match] = {}
        for right, left in fixed.items():
            if left is None:
                del self._rights[right]
            else:
                self._pair(left, right)

    def _pair(self, left: int, right: int) -> None:
        self._match(range(left, left + 1), range(right, right + 1))

    def _match(self, lefts: range, rights: range) -> None:
        self.found[lefts[0], rights[0]] = Match(lefts, rights)
        for free, taken in ((self._lefts, lefts), (self._rights, rights)):
            for at in taken:
                del free[at]

    def standing(self) -> list[Pair]:
        """The matches that are in the same order in both texts. The rest have moved."""
        weights = {(right, left): len(each.base) for (left, right), each in self.found.items()}
        return [(left, right) for right, left in heaviest_chain(weights)]

    def _holes(self) -> Iterator[tuple[list[int], list[int]]]:
        for lefts, rights in gaps(self.standing(), len(self._base), len(self._other)):
            yield (
                [at for at in lefts if at in self._lefts],
                [at for at in rights if at in self._rights],
            )

    def identical(self) -> None:
        lefts, rights = list(self._lefts), list(self._rights)
        texts = [self._base[at] for at in lefts], [self._other[at] for at in rights]
        for i, j in matching(*texts):
            self._pair(lefts[i], rights[j])
        spare = defaultdict(list)
        for left in reversed(self._lefts):
            spare[self._base[left]].append(left)
        for right in list(self._rights):
            if same := spare[self._other[right]]:
                self._pair(same.pop(), right)

    def redivided(self, can_redivide: Callable[[range, range], object]) -> None:
        lefts, rights = dict(self._lefts), dict(self._rights)
        for _ in ("in place", "moved"):
            for ones, others in list(self._sharing_words(list(lefts), list(rights))):
                spans = range(ones[0], ones[-1] + 1), range(others[0], others[-1] + 1)
                is_unbroken = (len(ones), len(others)) == tuple(map(len, spans))
                if len(ones) + len(others) > 2 and is_unbroken and can_redivide(*spans):
                    self._match(*spans)
                for free, taken in ((lefts, ones), (rights, others)):
                    for at in taken:
                        del free[at]

    def _sharing_words(
        self, lefts: list[int], rights: list[int]
    ) -> Iterator[tuple[list[int], list[int]]]:
        """Match the words of all these lines, and yield each group of lines that they link."""
        if not lefts or not rights:
            return
        words = [(term, at) for at in lefts for term in self._base[at]]
        own = [(term, at) for at in rights for term in self._other[at]]
        links: Counter[Pair] = Counter()
        for i, j in matching([term for term, _ in words], [term for term, _ in own]):
            links[words[i][1], own[j][1]] += len(words[i][0])
        size = {at: sum(map(len, self._base[at])) for at in lefts}
        own_size = {at: sum(map(len, self._other[at])) for at in rights}
        firm = {(i, j) for (i, j), n in links.items() if 2 * n >= min(size[i], own_size[j])}
        # A word or two may have crossed a line end between lines that are otherwise firmly linked.
        crossed = {
            (i, j)
            for i, j in links
            if {(i, j - 1), (i + 1, j)} <= firm or {(i - 1, j), (i, j + 1)} <= firm
        }
        groups: list[list[Pair]] = []
        for i, j in sorted(firm | crossed):
            if not groups or (groups[-1][-1][0] != i and groups[-1][-1][1] != j):
                groups.append([])
            groups[-1].append((i, j))
        for group in groups:
            ones, others = sorted({i for i, _ in group}), sorted({j for _, j in group})
            letters = sum(size[at] for at in ones), sum(own_size[at] for at in others)
            if sum(links[link] for link in group) >= REDIVIDED * max(letters):
                yield ones, others

    def similar(self) -> None:
        for lefts, rights in list(self._holes()):
            found = self._likenesses(lefts, rights)
            # Squared, so that one true pair outweighs two chance ones.
            for pair in heaviest_chain({pair: n**2 for pair, n in found.items() if n >= ALIKE}):
                self._pair(*pair)
        found = self._likenesses(list(self._lefts), list(self._rights))
        for left, right in sorted(found, key=lambda at: (-found[at], abs(at[0] - at[1]), at)):
            if found[left, right] >= MOVED and left in self._lefts and right in self._rights:
                self._pair(left, right)

    def fill_holes(self) -> None:
        for lefts, rights in list(self._holes()):
            for pair in zip(lefts, rights, strict=True) if len(lefts) == len(rights) else ():
                self._pair(*pair)

    def _likenesses(self, lefts: list[int], rights: list[int]) -> dict[Pair, float]:
        """Likeness is the proportion of letter pairs that two lines have in common."""
        is_small = len(lefts) * len(rights) <= _ALL_PAIRS
        found = {}
        for left, right in product(lefts, rights) if is_small else self._candidates(lefts, rights):
            one, other = _letter_pairs(self._base[left]), _letter_pairs(self._other[right])
            found[left, right] = 2 * len(one & other) / (len(one) + len(other))
        return found

    def _candidates(self, lefts: list[int], rights: list[int]) -> Iterator[Pair]:
        """Offer each line those near its place, and the nearest that have its rarest words."""
        holders = defaultdict(list)
        for left in lefts:
            for term in set(self._base[left]):
                holders[term].append(left)
        for number, right in enumerate(rights):
            place = lefts[number * len(lefts) // len(rights)]
            shared = (holders[term] for term in self._other[right] if term in holders)
            near = set()
            for lines in (lefts, *sorted(shared, key=len)[:_NEAR]):
                at = bisect_left(lines, place)
                near.update(lines[max(0, at - _NEAR) : at + _NEAR + 1])
            yield from ((left, right) for left in near)
