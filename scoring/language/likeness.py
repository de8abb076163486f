"""How alike two words end, from a full rhyme down to nothing."""

from enum import IntEnum, auto
from functools import lru_cache
from itertools import product

import regex

from scoring.language.sounds import Sound, endings_of
from scoring.language.words import strip_accents


class Likeness(IntEnum):
    """The closest comes first."""

    SAME_WORD = auto()
    FULL = auto()
    BRITISH = auto()  # dawn, morn
    EYE = auto()  # love, prove
    NEAR_CONSONANT = auto()  # peace, seas
    NEAR_VOWEL = auto()  # join, line
    UNSTRESSED = auto()  # sing, morning
    CONSONANTS = auto()  # soul, all
    BOTH_NEAR = auto()  # was, pass
    SPELLING = auto()
    VOWEL = auto()  # time, light
    NONE = auto()


# A vowel is near another if some accent, or the verse of some century, has rhymed them.
_NEAR_VOWELS = {
    frozenset(pair.split("/"))
    for pair in """
        i/aɪ i/eɪ i/ɛ i/ɪ ɪ/ɛ ɪ/aɪ eɪ/ɛ eɪ/æ æ/ɑ ɑ/ɔ ɑ/oʊ ɔ/oʊ ɑ/ʌ ɔ/ʌ oʊ/ʌ oʊ/u oʊ/aʊ u/aʊ
        u/ʊ u/ʌ ʊ/ʌ ʊ/ɔ aɪ/ɔɪ ʌ/aʊ ə/ɪ ə/ɛ ə/ʌ ə/æ ə/eɪ ə/ɑ ə/ɔ ɜ/ɑ ɜ/ɔ ɜ/ɛ ɜ/ɪ ɜ/ʊ
    """.split()
}
_BRITISH = [
    (regex.compile(pattern), sound)
    for pattern, sound in [
        (r"^ɔ ɹ(?! [aeiouæɑɔəɛɪʊʌ])", "ɔ"),
        (r"^æ(?= (?:[fsθ]|n [stdʃ]))", "ɑ"),
        (r"^ɑ ɹ(?= [^aeiouæɑɔəɛɪʊʌ])", "ɑ"),
        (r"^ɑ(?= [fŋsθn])", "ɔ"),
        (r"^i ɹ", "ɪ ɹ"),
        (r"(?<=a[ɪʊ]) (?:ɚ|ə ɹ)", " ɹ"),
        (r"(?<= )ɪ", "ə"),
    ]
]
_UNVOICED = str.maketrans("zðvmŋʒ", "sθfnnʃ")
_SPELT_ENDING = regex.compile(r"[aeiouy]+[^aeiouy]*(?:e[sd]?)?$")


@lru_cache(maxsize=20_000)
def likeness(one: str, other: str) -> Likeness:
    """Of two folded words."""
    if one == other:
        return Likeness.SAME_WORD
    looks_alike = _spelt_ending(one) == _spelt_ending(other) != ""
    found = [
        kind
        for ours, theirs in product(endings_of(one), endings_of(other))
        for kind in _of_sounds(ours, theirs, looks_alike)
    ]
    fallback = Likeness.SPELLING if looks_alike else Likeness.NONE
    return min([*found, fallback])


def _of_sounds(ours: Sound, theirs: Sound, looks_alike: bool) -> list[Likeness]:
    found = [_of_endings(*pair, looks_alike) for pair in product(ours.rhymes, theirs.rhymes)]
    # One word's weak last syllable may answer the other's stress.
    has_stress = ours.last in ours.rhymes or theirs.last in theirs.rhymes
    if has_stress and _of_endings(ours.last, theirs.last, looks_alike) <= Likeness.NEAR_VOWEL:
        found.append(Likeness.UNSTRESSED)
    return found


def _of_endings(ours: str, theirs: str, looks_alike: bool) -> Likeness:
    if ours == theirs:
        return Likeness.FULL
    if _british(ours) == _british(theirs):
        return Likeness.BRITISH
    (vowel, rest), (their_vowel, their_rest) = _parted(ours), _parted(theirs)
    is_near = frozenset([vowel, their_vowel]) in _NEAR_VOWELS
    if rest == their_rest:
        if looks_alike:
            return Likeness.EYE
        if is_near:
            return Likeness.NEAR_VOWEL
        return Likeness.CONSONANTS if rest else Likeness.NONE
    if rest.translate(_UNVOICED) == their_rest.translate(_UNVOICED):
        if vowel == their_vowel:
            return Likeness.NEAR_CONSONANT
        return Likeness.BOTH_NEAR if is_near else Likeness.NONE
    return Likeness.VOWEL if vowel == their_vowel else Likeness.NONE


def _parted(ending: str) -> tuple[str, str]:
    vowel, _, rest = regex.sub("(?<= )ɪ", "ə", ending.replace("ɚ", "ɜ ɹ")).partition(" ")
    return vowel, rest


def _british(ending: str) -> str:
    for pattern, sound in _BRITISH:
        ending = pattern.sub(sound, ending)
    return ending


def _spelt_ending(word: str) -> str:
    word = regex.sub("ie$", "y", regex.sub("'d$", "ed", strip_accents(word)))
    found = _SPELT_ENDING.search(word)
    return found[0] if found else ""
