"""How English words sound, in American speech: their syllables, stresses and rhymes."""

import sqlite3
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import product, takewhile
from operator import eq
from pathlib import Path
from typing import NamedTuple

import gruut_lang_en
import regex

from scoring.cache import cached, source_digest
from scoring.language.words import find_words, fold, strip_accents

STRONG, LIGHT, WEAK = "1", "2", "0"

_STRESSES = {"ˈ": STRONG, "ˌ": LIGHT, "": WEAK}
_VOWEL = regex.compile(r"([ˈˌ]?)([aeiouæɑɔəɚɛɪʊʌ]+)")
# Poets write “o'er” for a one-syllable “over”.
_ELIDED = {"o'er": "ore", "e'er": "air", "ne'er": "nair", "e'en": "keen", "ta'en": "tain"}
# Each turns an older, an elided or a British spelling into the dictionary's. Two may be needed.
_RESPELLINGS = [
    (regex.compile(pattern), modern)
    for pattern, modern in [
        ("'d$", "ed"),
        ("y'd$", "ied"),
        ("(?<=[^aeiou])'(?=[lnr])", "e"),
        ("'", ""),
        ("(?<=..)our", "or"),
        ("(?<=[aeioulr])u(?=[aeiy])", "v"),
        ("^v(?=[^aeiouy])", "u"),
        ("^i(?=[aeou])", "j"),
        ("(?<=...)ie$", "y"),
        ("(?<=..)e(?=s?$)", ""),
        ("(?<=.)y(?=.)", "i"),
        (r"([^aeiou])\1e?(?=s?$)", r"\1"),
        ("(?<=..[cfhkps])t$", "ed"),
        ("(?<=..[^aeiou])d$", "ed"),
        ("aun", "an"),
    ]
]
_LEAST_SHARED_ENDING = 2
_RULES = source_digest(Path(__file__).parent)


class Sound(NamedTuple):
    stresses: str
    """A character for each syllable: `STRONG`, `LIGHT` or `WEAK`."""
    rhymes: frozenset[str]
    """The phonemes from the last stressed vowel on. Two words rhyme if they share an entry."""
    last: str
    """The phonemes from the last vowel on."""


@lru_cache(maxsize=20_000)
def sounds_of(word: str) -> tuple[Sound, ...]:
    """The pronunciations of a folded word, the usual one first. An unknown word has none."""
    word = strip_accents(word).strip("'")
    spoken = _pronunciations()
    for spelling in _spellings(word):
        if spelling in spoken:
            return tuple(map(_sound, spoken[spelling]))
    first, hyphen, rest = word.partition("-")
    pairs = product(sounds_of(first)[:1], sounds_of(rest)) if hyphen else ()
    return tuple(right._replace(stresses=left.stresses + right.stresses) for left, right in pairs)


def _spellings(word: str) -> Iterator[str]:
    yield _ELIDED.get(word, word)
    once = [pattern.sub(modern, word) for pattern, modern in _RESPELLINGS]
    yield from once
    for each in dict.fromkeys(once):
        yield from (pattern.sub(modern, each) for pattern, modern in _RESPELLINGS)


@lru_cache(maxsize=20_000)
def endings_of(word: str) -> tuple[Sound, ...]:
    """`sounds_of`, or for an unknown word those of the words whose spelling ends most like it."""
    if known := sounds_of(word) or sounds_of(word.rpartition("-")[2]):
        return known
    spelt = regex.sub("'d$", "ed", strip_accents(word)).replace("'", "")[::-1]
    at = bisect_left(backwards := _spelt_backwards(), spelt)
    shared = {
        each: sum(takewhile(bool, map(eq, each, spelt)))
        for each in backwards[max(0, at - 1) : at + 1]
    }
    most = max(_LEAST_SHARED_ENDING, *shared.values())
    alike = [sound for each in shared if shared[each] == most for sound in sounds_of(each[::-1])]
    # Its stress is not known, so it may rhyme on its last syllable.
    return tuple(sound._replace(rhymes=sound.rhymes | {sound.last}) for sound in alike)


def stresses_of(text: str) -> str | None:
    """The usual stresses of a word or phrase, or None if any of its words is unknown."""
    words = [sounds_of(fold(word.text)) for word in find_words(text)]
    return "".join(sounds[0].stresses for sounds in words) if words and all(words) else None


def rhymes_of(word: str) -> frozenset[str]:
    return frozenset(rhyme for sound in endings_of(word) for rhyme in sound.rhymes)


def words_ending_in(rhymes: frozenset[str]) -> list[str]:
    return sorted({word for rhyme in rhymes for word in _by_rhyme().get(rhyme, ())})


def _sound(phonemes: str) -> Sound:
    vowels = list(_VOWEL.finditer(phonemes))
    stresses = "".join(_STRESSES[vowel[1]] for vowel in vowels)
    rhyming = [vowel for vowel in vowels if vowel[1]][-1:] or vowels[-1:]
    if stresses.endswith(STRONG + WEAK + WEAK):  # Verse leans on the end of “eternity”.
        rhyming.append(vowels[-1])

    def ending(vowel: regex.Match[str]) -> str:
        return phonemes[vowel.start() :].replace("ˈ", "").replace("ˌ", "")

    return Sound(stresses, frozenset(map(ending, rhyming)), ending(vowels[-1]) if vowels else "")


@cache
def _spelt_backwards() -> list[str]:
    return sorted(word[::-1] for word in _pronunciations() if word.isalpha())


@cache
def _pronunciations() -> dict[str, list[str]]:
    address = (gruut_lang_en.get_lang_dir() / "lexicon.db").as_uri() + "?immutable=1"
    spoken = defaultdict(list)
    with closing(sqlite3.connect(address, uri=True)) as lexicon:
        query = "SELECT word, phonemes FROM word_phonemes ORDER BY pron_order"
        for word, phonemes in lexicon.execute(query):
            spoken[word].append(phonemes)
    return dict(spoken)


@cache
def _by_rhyme() -> dict[str, list[str]]:
    return cached("rhymes", (_RULES, version("gruut-lang-en")), _index_rhymes)


def _index_rhymes() -> dict[str, list[str]]:
    words = defaultdict(list)
    for word, pronunciations in _pronunciations().items():
        for rhyme in _sound(pronunciations[0]).rhymes:
            words[rhyme].append(word)
    return dict(words)
