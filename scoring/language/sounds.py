"""How English words sound, in American speech: their syllables, stresses and rhymes."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import NamedTuple

import gruut_lang_en
import regex

from scoring.cache import cached, source_digest
from scoring.language.words import find_words, fold, strip_accents

STRONG, LIGHT, WEAK = "1", "2", "0"

_STRESSES = {"ˈ": STRONG, "ˌ": LIGHT, "": WEAK}
_VOWEL = regex.compile(r"([ˈˌ]?)([aeiouæɑɔəɚɛɪʊʌ]+)")
# Poets write “learn'd” for “learned”, and “o'er” for a one-syllable “over”.
_ELIDED = {"o'er": "ore", "e'er": "air", "ne'er": "nair"}
_RULES = source_digest(Path(__file__).parent)


class Sound(NamedTuple):
    stresses: str
    """A character for each syllable: `STRONG`, `LIGHT` or `WEAK`."""
    rhymes: frozenset[str]
    """The phonemes from the last stressed vowel on. Two words rhyme if they share an entry."""


@lru_cache(maxsize=20_000)
def sounds_of(word: str) -> tuple[Sound, ...]:
    """The pronunciations of a folded word, the usual one first. An unknown word has none."""
    word = strip_accents(_ELIDED.get(word, word)).strip("'")
    spoken = _pronunciations()
    for spelling in (word, regex.sub("'d$", "ed", word), word.replace("'", "")):
        if spelling in spoken:
            return tuple(map(_sound, spoken[spelling]))
    first, hyphen, rest = word.partition("-")
    if not hyphen:
        return ()
    pairs = product(sounds_of(first)[:1], sounds_of(rest))
    return tuple(Sound(left.stresses + right.stresses, right.rhymes) for left, right in pairs)


def stresses_of(text: str) -> str | None:
    """The usual stresses of a word or phrase, or None if any of its words is unknown."""
    words = [sounds_of(fold(word.text)) for word in find_words(text)]
    return "".join(sounds[0].stresses for sounds in words) if words and all(words) else None


def rhymes_of(word: str) -> frozenset[str]:
    return frozenset(rhyme for sound in sounds_of(word) for rhyme in sound.rhymes)


def words_ending_in(rhymes: frozenset[str]) -> list[str]:
    return sorted({word for rhyme in rhymes for word in _by_rhyme().get(rhyme, ())})


def _sound(phonemes: str) -> Sound:
    vowels = list(_VOWEL.finditer(phonemes))
    stresses = "".join(_STRESSES[vowel[1]] for vowel in vowels)
    rhyming = [vowel for vowel in vowels if vowel[1]][-1:] or vowels[-1:]
    if stresses.endswith(STRONG + WEAK + WEAK):  # Verse leans on the end of “eternity”.
        rhyming.append(vowels[-1])
    endings = (phonemes[vowel.start() :].replace("ˈ", "").replace("ˌ", "") for vowel in rhyming)
    return Sound(stresses, frozenset(endings))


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
