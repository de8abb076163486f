"""Judges menus without the product's own word lists or rules, so that it can disagree with them."""

import difflib
import re
import unicodedata
from functools import cache
from itertools import combinations
from pathlib import Path

import inflect

FAULTS = [
    "fragment or stray mark",
    "prompt word",
    "repeats a neighbour",
    "wrong article",
    "variant of another option",
    "wrong case",
    "wrong apostrophe",
]
FRAME_WORDS = {"poem", "write"}
ENDINGS = ["s", "es", "d", "ed", "ing", "'d", "'s", "eth", "est"]

_english = inflect.engine()


@cache
def word_list(variety):
    path = Path(f"/usr/share/dict/{variety}-english-large")
    if not path.exists():
        raise SystemExit(f"{path} is missing. Install Debian's w{variety}-large.")
    return frozenset(path.read_text(encoding="utf-8").split())


def plain(word):
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    return bare.lower().replace("’", "'")


def in_dictionary(word):
    """As a lower-case entry: a word that the lists have only as a name does not count."""
    return any(
        plain(word).removesuffix("'") in word_list(variety) for variety in ("american", "british")
    )


def inflections(word):
    stems = {word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word)}
    regular = {stem + ending for stem in stems for ending in ENDINGS}
    return regular | {_english.plural_noun(word)}


def are_variants(one, other):
    one, other = plain(one), plain(other)
    regional = any(
        (w in word_list("american")) != (w in word_list("british")) for w in (one, other)
    )
    respelt = regional and difflib.SequenceMatcher(None, one, other).ratio() >= 0.75
    return one == other or respelt or one in inflections(other) or other in inflections(one)


def case_of(word):
    letters = re.sub(r"['’][sS]$|[\W\d]", "", word)
    return "upper" if len(letters) > 1 and letters.isupper() else letters[0].isupper()


def faults_of(text, menu):
    """Each fault in `menu`, with the word that has it."""
    original, *proposed = (option["text"] for option in menu["options"])
    before = re.findall(r"[\w'’]+", plain(text[: menu["start"]]))[-2:]
    after = re.findall(r"[\w'’]+", plain(text[menu["end"] :]))[:2]
    article = before[-1] if before and before[-1] in ("a", "an") else None
    for word in proposed:
        checks = {
            "fragment or stray mark": not re.fullmatch(r"[^\W\d_]{2,}(['’][sS]?)?", word),
            "prompt word": plain(word) in FRAME_WORDS,
            "repeats a neighbour": plain(word) in before + after,
            "wrong article": article and _english.a(plain(word)).split()[0] != article,
            "wrong case": case_of(word) != case_of(original),
            "wrong apostrophe": any(mark in word and mark not in text for mark in "'’"),
        }
        yield from ((fault, word) for fault, found in checks.items() if found)
    for one, other in combinations([original, *proposed], 2):
        if are_variants(one, other):
            yield "variant of another option", f"{one}/{other}"
