"""A way to point at one word of a poem that survives edits to the rest of it."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate
from typing import TypedDict

from scoring.language.words import Word, find_words

_SAME_LINE = 0.6
"""How alike an edited line must be to the old one for its word to count as the same."""


class Anchor(TypedDict):
    word: str
    line: str
    column: int
    number: int
    around: list[str]
    """The written lines before and after, which tell one refrain from another."""


class Offer(TypedDict):
    """Words that an editor offers to readers in place of one word."""

    anchor: Anchor
    text: str


def anchor_at(text: str, word: Word) -> Anchor:
    lines = text.split("\n")
    number = text.count("\n", 0, word.start)
    return {
        "word": word.text,
        "line": lines[number],
        "column": word.start - text.rfind("\n", 0, word.start) - 1,
        "number": number,
        "around": _around(lines, number),
    }


def locate(anchor: Anchor, text: str) -> int | None:
    """Where the anchored word starts in `text`, or None if it has gone."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    # Tuples of match scores followed by the word's offset, so that `max` finds the best.
    places = []
    for number, line in enumerate(lines):
        if anchor["word"] not in line:
            continue
        likeness = SequenceMatcher(
            None, anchor["line"].split(), line.split(), autojunk=False
        ).ratio()
        neighbours = sum(
            a == b for a, b in zip(anchor["around"], _around(lines, number), strict=True)
        )
        in_place = number == anchor["number"] and neighbours
        if likeness < _SAME_LINE and not in_place:
            continue
        match = (likeness + neighbours / 4, -abs(number - anchor["number"]))
        places += [
            (*match, -abs(word.start - anchor["column"]), starts[number] + word.start)
            for word in find_words(line)
            if word.text == anchor["word"]
        ]
    return max(places)[-1] if places else None


def locate_offers(offers: Iterable[Offer], text: str) -> dict[int, list[str]]:
    """The offered words by the start of the word that they stand for, in poem order."""
    found: dict[int, list[str]] = {}
    for offer in offers:
        if (start := locate(offer["anchor"], text)) is not None:
            found.setdefault(start, []).append(offer["text"])
    return dict(sorted(found.items()))


def _around(lines: list[str], number: int) -> list[str]:
    sides = (range(number - 1, -1, -1), range(number + 1, len(lines)))
    return [next((lines[at].strip() for at in side if lines[at].strip()), "") for side in sides]
