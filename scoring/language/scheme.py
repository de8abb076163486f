"""Which of a poem's lines rhyme, judged by their sounds and by the patterns that stanzas have.

A half-rhyme alone proves little, but the other rhyme of a quatrain says where to expect one.
"""

from collections.abc import Collection, Sequence
from itertools import combinations, product

from scoring.language.likeness import Likeness, likeness

REACH = 4
"""Two rhymes are at most this many lines apart, unless others between them join them."""

# The log-odds that such endings are meant to rhyme, rounded from counts in annotated verse.
_EVIDENCE = {
    Likeness.SAME_WORD: 0.5,
    Likeness.FULL: 5.5,
    Likeness.BRITISH: 3.0,
    Likeness.EYE: 4.5,
    Likeness.NEAR_CONSONANT: 2.0,
    Likeness.NEAR_VOWEL: 1.5,
    Likeness.UNSTRESSED: 0.5,
    Likeness.CONSONANTS: -1.0,
    Likeness.BOTH_NEAR: 0.0,
    Likeness.SPELLING: 2.0,
    Likeness.VOWEL: -2.5,
    Likeness.NONE: -5.0,
}
# Stanzas are made of these. Each costs what its rarity does, and "x" rhymes with nothing.
_PATTERNS = {
    "x": 2.0,
    "aa": 1.0,
    "aaa": 3.0,
    "abab": 1.5,
    "abba": 2.5,
    "xaxa": 3.5,
    "aaxa": 6.0,
    "axa": 5.0,
    "ababb": 3.5,
    "abaab": 4.0,
    "ababa": 4.0,
    "xabba": 4.5,
    "aabba": 4.5,
    "ababab": 3.5,
    "aabccb": 3.5,
    "abcabc": 4.5,
    "abbcac": 5.0,
    "xaxaxa": 5.0,
    "xabbba": 5.0,
    "aaabab": 5.5,
    "aaabcccb": 5.0,
    "ababbcbcc": 4.0,
}
_ACROSS_STANZAS = 3.0
_SURE = 3.0
"""With this much evidence, endings rhyme wherever they stand."""
_AKIN = 2.0
_UNLIKE = _EVIDENCE[Likeness.NONE]
"""No pattern makes these rhyme."""
_LEAST_RHYMED = 1 / 3
"""In a rhymed poem, at least this share of the lines has a sure rhyme."""


def rhyming_groups(ends: Sequence[str], stanza_starts: Collection[int]) -> list[list[int]]:
    """The lines that rhyme together, by their folded last words. Free verse has none."""
    lines = range(len(ends))
    near = [(one, other) for one in lines for other in lines[one + 1 : one + 1 + REACH]]
    sure = [pair for pair in near if _evidence(ends, *pair) >= _SURE]
    if not sure or len({line for pair in sure for line in pair}) < _LEAST_RHYMED * len(ends):
        return []
    patterned = _likeliest_patterns(ends, stanza_starts)
    couplets = {line for one, *rest in patterned if rest == [one + 1] for line in (one, one + 1)}
    # Two couplets with another between them share a sound by chance.
    elsewhere = [(a, b) for a, b in sure if b - a == 1 or not {a, b} <= couplets]
    expected = [pair for group in patterned for pair in combinations(group, 2)]
    likely = [pair for pair in expected if _evidence(ends, *pair) >= _SURE]
    faint = [pair for pair in expected if _UNLIKE < _evidence(ends, *pair) < _SURE]
    group_of = {line: [line] for line in lines}
    for pairs in (likely, elsewhere, faint):
        for one, other in pairs:
            ours, theirs = group_of[one], group_of[other]
            if ours is not theirs and (pairs is likely or _are_one(ends, ours, theirs)):
                ours += theirs
                group_of |= dict.fromkeys(theirs, ours)
    groups = (sorted(group) for line, group in group_of.items() if line == group[0])
    return sorted(group for group in groups if len({ends[line] for line in group}) > 1)


def _are_one(ends: Sequence[str], ours: list[int], theirs: list[int]) -> bool:
    """One word, such as “lea”, may sound like two rhymes, and that does not make them one."""
    pairs = [(a, b) for a, b in product(ours[-REACH:], theirs[-REACH:]) if ends[a] != ends[b]]
    return min(len(ours), len(theirs)) == 1 or all(_evidence(ends, *p) >= _AKIN for p in pairs)


def _evidence(ends: Sequence[str], one: int, other: int) -> float:
    return _EVIDENCE[likeness(ends[one], ends[other])]


def _likeliest_patterns(ends: Sequence[str], stanza_starts: Collection[int]) -> list[list[int]]:
    """Cover the lines with patterns so that the evidence, less the costs, is greatest."""
    best: list[tuple[float, str]] = [(0.0, "")]
    for stop in range(1, len(ends) + 1):
        ways = []
        for pattern, cost in _PATTERNS.items():
            if (start := stop - len(pattern)) >= 0:
                crossed = sum(line in stanza_starts for line in range(start + 1, stop))
                evidence = sum(_of_group(ends, group) for group in _groups(pattern, start))
                ways.append((best[start][0] + evidence - cost - _ACROSS_STANZAS * crossed, pattern))
        best.append(max(ways))
    groups, stop = [], len(ends)
    while stop:
        stop -= len(pattern := best[stop][1])
        groups += _groups(pattern, stop)
    return groups


def _groups(pattern: str, start: int) -> list[list[int]]:
    letters = sorted(set(pattern) - {"x"})
    return [[start + at for at, each in enumerate(pattern) if each == letter] for letter in letters]


def _of_group(ends: Sequence[str], group: list[int]) -> float:
    """Each line answers the earlier one that it is most like."""
    return sum(
        max(_evidence(ends, earlier, line) for earlier in group[:at])
        for at, line in enumerate(group)
        if at
    )
