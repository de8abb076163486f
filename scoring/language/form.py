"""An English poem's end rhymes and metre, and whether another word would keep them.

Any text has a chance rhyme or a regular line, so both are judged over the whole poem.
"""

from bisect import bisect_right
from itertools import groupby
from math import sqrt
from typing import NamedTuple

import regex

from scoring.document import METRE, RHYME
from scoring.language import english
from scoring.language.sounds import LIGHT, STRONG, WEAK, rhymes_of, sounds_of
from scoring.language.words import Word, find_words, fold

_RHYME_REACH = 4
"""Two rhymes are at most this many lines apart."""
_LEAST_RHYMED = 1 / 3
"""In a rhymed poem, at least this share of the lines has a rhyme."""

_LONGEST_MEASURE = 18
"""Syllables. A longer line is taken for free verse or prose."""


class _Proof(NamedTuple):
    """How many more stresses must fall on the beat than chance would give."""

    part: float
    """Of the way from chance to all of them."""
    deviations: float


_PROOF_WITH_RHYME, _PROOF_WITHOUT = _Proof(0.25, 1.5), _Proof(0.5, 3)


class Form:
    """Offsets are those of `text`. The empty text gives a form that asks for nothing."""

    def __init__(self, text: str = "") -> None:
        self._text = text
        by_line = groupby(find_words(text), lambda word: text.rfind("\n", 0, word.start))
        lines = [list(words) for _, words in by_line]
        self._ends = [line[-1] for line in lines]
        self.rhyme_words = _end_rhymes(lines)
        self.is_metrical = _is_metrical(
            lines, _PROOF_WITH_RHYME if self.rhyme_words else _PROOF_WITHOUT
        )

    def rhymes_at(self, start: int, end: int) -> frozenset[str]:
        """The sounds that the text between two offsets must end in, if it ends in a rhyme word."""
        at = bisect_right(self._ends, start, key=lambda word: word.end)
        last = [word for word in self._ends[at : at + 1] if word.start < end]
        return self.rhyme_words.get(last[0], frozenset()) if last else frozenset()

    def partners(self, words: str, start: int, end: int) -> list[str]:
        """The ends of nearby lines that `words` would rhyme with, between two offsets."""
        sounds = _last_rhymes(words)
        return [text for text in self.ends_near(start, end) if _last_rhymes(text) & sounds]

    def ends_near(self, start: int, end: int) -> list[str]:
        """The last words of the lines around two offsets, but for any between them."""
        line = bisect_right(self._ends, start, key=lambda word: word.end)
        near = self._ends[max(0, line - _RHYME_REACH) : line + _RHYME_REACH + 1]
        return list(dict.fromkeys(word.text for word in near if not start <= word.start < end))

    def key_at(self, word: Word) -> tuple[list[str], bool]:
        """What a word's candidates depend on."""
        return sorted(self.rhymes_at(word.start, word.end)), self.is_metrical

    def asks(self, start: int, end: int) -> list[str]:
        """What there is to keep between two offsets."""
        return self.kept_by(self._text[start:end], start, end)

    def kept_by(self, words: str, start: int, end: int) -> list[str]:
        """What is kept when `words` replace the text between two offsets."""
        rhymes = self.rhymes_at(start, end)
        kept = [RHYME] if rhymes and rhymes & _last_rhymes(words) else []
        if self.is_metrical and _scan_alike(words, self._text[start:end]):
            kept.append(METRE)
        return kept


def _last_rhymes(text: str) -> frozenset[str]:
    words = find_words(text)
    return rhymes_of(fold(words[-1].text)) if words else frozenset()


def _end_rhymes(lines: list[list[Word]]) -> dict[Word, frozenset[str]]:
    """Each line's last word that rhymes, with the sounds that it shares with its partners."""
    ends = [line[-1] for line in lines]
    folded = [fold(word.text) for word in ends]
    found = {}
    for at, word in enumerate(folded):
        near = folded[max(0, at - _RHYME_REACH) : at + _RHYME_REACH + 1]
        theirs = {rhyme for other in near if other != word for rhyme in rhymes_of(other)}
        if shared := rhymes_of(word) & theirs:
            found[ends[at]] = shared
    if len(found) != 2:
        return found if len(found) >= _LEAST_RHYMED * len(ends) else {}
    # A lone pair counts only in a short poem, on nearby lines that are about as long as each other.
    first, second = map(ends.index, found)
    one, other = (len("".join(map(_line_stresses, lines[at]))) for at in (first, second))
    return found if second - first <= 2 and abs(one - other) <= 1 and len(ends) <= 8 else {}


def _is_metrical(lines: list[list[Word]], proof: _Proof) -> bool:
    """Whether stresses fall on every second or every third syllable, counted from a line's last."""
    distances = []
    for line in lines:
        stresses = "".join(map(_line_stresses, line))
        if len(stresses) > _LONGEST_MEASURE:
            distances += [1] * stresses.count(STRONG)
            continue
        last = max(stresses.rfind(STRONG), stresses.rfind(LIGHT))
        distances += [last - at for at, stress in enumerate(stresses[:last]) if stress == STRONG]
    return any(_keeps_time(distances, foot, proof) for foot in (2, 3))


def _keeps_time(distances: list[int], foot: int, proof: _Proof) -> bool:
    count, chance = len(distances), 1 / foot
    excess = sum(distance % foot == 0 for distance in distances) - count * chance
    deviation = sqrt(count * chance * (1 - chance))
    return excess > max(proof.part * count * (1 - chance), proof.deviations * deviation)


def _line_stresses(word: Word) -> str:
    """A function word of one syllable may or may not be stressed, so it is no evidence."""
    folded = fold(word.text)
    sounds = sounds_of(folded)
    if not sounds:
        return LIGHT * max(1, len(regex.findall(r"[aeiouy]+(?<!.e$)", folded)))
    stresses = sounds[0].stresses
    if len(stresses) == 1:
        return LIGHT if english.is_function_word(folded) else STRONG
    return stresses[:-1] + LIGHT if stresses.endswith(STRONG + WEAK + WEAK) else stresses


def _scan_alike(one: str, other: str) -> bool:
    """Whether two texts have as many syllables, with no stress in one where the other has none."""
    return any(
        len(ours) == len(theirs)
        and all({a, b} != {STRONG, WEAK} for a, b in zip(ours, theirs, strict=True))
        for ours in _scansions(one)
        for theirs in _scansions(other)
    )


def _scansions(text: str) -> list[str]:
    words = find_words(text)
    sounds = [sounds_of(fold(word.text)) for word in words]
    if len(words) == 1:
        return [each.stresses if len(each.stresses) > 1 else LIGHT for each in sounds[0]]
    return ["".join(map(_line_stresses, words))] if words and all(sounds) else []
