"""English parts of speech: those that a word can have, and those that a place in a poem wants."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from math import sqrt

import lemminflect

from scoring.language import english

Tags = frozenset[str]
"""Penn Treebank tags: `keeps` is VBZ or NNS."""

_PARTICIPLES = {"VBN", "VBG"}
_NEARLY_AS_LIKELY = 0.7
_AFTER_A_NOUN = {"", "of", "is", "was", "has"}


def tags_of(word: str) -> Tags:
    listed = _listed_tags(word)
    return listed | {"JJ"} if listed & _PARTICIPLES else listed


def wanted_tags(original: str, guesses: Iterable[tuple[str, float]]) -> Tags:
    """Which of its tags `original` has here, to judge by the words that could replace it."""
    votes: dict[str, float] = defaultdict(float)
    own = tags_of(original)
    for word, chance in guesses:
        for tag in tags_of(word) & own if own else tags_of(word):
            weight = 1 if tag in _listed_tags(word) else 0.5
            votes[tag] += weight * sqrt(chance) / len(tags_of(word))
    most = max(votes.values(), default=0)
    return frozenset(tag for tag in votes if votes[tag] >= _NEARLY_AS_LIKELY * most)


def heads_noun_phrase(before: Sequence[str], following: str) -> bool:
    """Whether a word such as “can” is a noun here. `before` runs backwards from it.

    It is in “a dented can” and “the tin can of”, and not in “the dead can dance” or “a man can”.
    """
    between = list(takewhile(lambda word: not english.is_function_word(word), before))
    opener = "".join(before[len(between) : len(between) + 1])
    if between and between[0].endswith("'s"):
        return following in _AFTER_A_NOUN
    if opener not in english.DETERMINERS:
        return opener in ("her", "this", "that", "no") and following in _AFTER_A_NOUN - {""}
    if all("JJ" in tags_of(word) for word in between):
        # “The poor” and “the living” are nouns themselves, but “a poor” is not.
        is_plain = opener in ("a", "an") and not any("NN" in tags_of(word) for word in between)
        return not between or is_plain or following in _AFTER_A_NOUN
    return following in _AFTER_A_NOUN - {""}


@lru_cache(maxsize=20_000)
def _listed_tags(word: str) -> Tags:
    tags = set()
    for part, lemmas in lemminflect.getAllLemmas(word).items():
        for lemma in lemmas:
            forms = lemminflect.getAllInflections(lemma, part)
            tags |= {tag for tag, spellings in forms.items() if word in spellings}
            if word == lemma:
                tags.discard("NNS")  # A mass noun is listed as its own plural.
            # A regular verb's past form stands for its participle too.
            if "VBN" not in forms and word in forms.get("VBD", ()):
                tags.add("VBN")
    return frozenset(tags)
