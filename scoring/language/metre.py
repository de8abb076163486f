"""Whether lines keep a metre, and whether one word scans like another."""

from collections.abc import Sequence
from math import log

import regex

from scoring.language import english
from scoring.language.sounds import LIGHT, STRONG, WEAK, sounds_of
from scoring.language.words import Word, find_words, fold

FEET = {"duple": 2, "triple": 3}
"""Metres by the syllables from one beat to the next."""

_LONGEST_MEASURE = 18
"""Syllables. A longer line is taken for free verse or prose."""
_ON_THE_BEAT = {2: 0.8, 3: 0.7}
"""The part of a metrical poem's stresses that are found on the beat."""
# The log-odds of a metre when two lines differ by no syllable, by one, or by more.
_OF_LENGTHS = (1.2, 0.1, -1.2)
_PROOF_WITH_RHYME, _PROOF_WITHOUT = -1.0, 7.0
"""Most rhymed verse has a metre, and most unrhymed verse has none."""


def metre_of(lines: Sequence[Sequence[Word]], is_rhymed: bool) -> str | None:
    """A key of `FEET`. Both the stresses and the lines' lengths are evidence, in nats."""
    scanned = [_up_to_last_stress(stresses_in_line(line)) for line in lines]
    beats = {name: sum(_of_beats(line, foot) for line in scanned) for name, foot in FEET.items()}
    likeliest = max(beats, key=beats.__getitem__)
    evidence = beats[likeliest] + _of_lengths(list(map(len, scanned)))
    return likeliest if evidence > (_PROOF_WITH_RHYME if is_rhymed else _PROOF_WITHOUT) else None


def _up_to_last_stress(stresses: str) -> str:
    return stresses.rstrip(WEAK)


def _of_beats(line: str, foot: int) -> float:
    """Stresses are counted back from the line's last, since a line may begin in many ways."""
    hit, chance = _ON_THE_BEAT[foot], 1 / foot
    on, off = log(hit / chance), log((1 - hit) / (1 - chance))
    distances = [len(line) - 1 - at for at, stress in enumerate(line[:-1]) if stress == STRONG]
    if len(line) > _LONGEST_MEASURE:
        return off * len(distances)
    return sum(off if distance % foot else on for distance in distances)


def _of_lengths(lengths: list[int]) -> float:
    """Lines are as long as the one before, or as the one two or three before."""

    def at_intervals_of(step: int) -> float:
        differences = (
            abs(one - other) for one, other in zip(lengths, lengths[step:], strict=False)
        )
        return sum(_OF_LENGTHS[min(2, each)] for each in differences)

    return max(map(at_intervals_of, (1, 2, 3)))


def stresses_in_line(line: Sequence[Word]) -> str:
    return "".join(map(_stresses, line))


def _stresses(word: Word) -> str:
    """A function word of one syllable may or may not be stressed, so it is no evidence."""
    folded = fold(word.text)
    sounds = sounds_of(folded)
    if not sounds:
        return LIGHT * max(1, len(regex.findall(r"[aeiouy]+(?<!.e$)", folded)))
    stresses = sounds[0].stresses
    if len(stresses) == 1:
        return LIGHT if english.is_function_word(folded) else STRONG
    return stresses[:-1] + LIGHT if stresses.endswith(STRONG + WEAK + WEAK) else stresses


def scan_alike(one: str, other: str) -> bool:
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
    return [stresses_in_line(words)] if words and all(sounds) else []
