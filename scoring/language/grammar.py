"""English parts of speech: those that a word can have, and those that a place in a poem wants."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import sqrt

import lemminflect

Tags = frozenset[str]
"""Penn Treebank tags: `keeps` is VBZ or NNS."""

_PARTICIPLES = {"VBN", "VBG"}
_NOUNS = {"NN", "NNS"}
_NEARLY_AS_LIKELY = 0.7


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


def is_doubtful_noun(word: str, wanted: Tags) -> bool:
    """The dictionary lists “long” and “underground” as nouns, but they seldom read as nouns."""
    return bool(wanted and wanted <= _NOUNS and _listed_tags(word) & {"JJ", "JJR", "RB"})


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
