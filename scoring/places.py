"""The place in a text that a caller means, by its words or by its offsets."""

from operator import index

import regex

from scoring.errors import TextError
from scoring.language.words import find_words, fold
from scoring.text import line_number, normalise

_BETWEEN_LETTERS = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])(?=[\p{L}\p{M}\p{N}])")
_MOST_NAMED = 8


def place_of(text: str, words: str, occurrence: int | None = None) -> tuple[int, int]:
    """Where a word or phrase stands, in any case. If several times, `occurrence` counts from 1."""
    named, found = find_words(words), find_words(text)
    wanted = _plain(words[named[0].start : named[-1].end]) if named else None
    spans = zip(found, found[max(0, len(named) - 1) :], strict=False)
    places = [(a.start, b.end) for a, b in spans if _plain(text[a.start : b.end]) == wanted]
    if not places:
        longer = next((each.text for each in found if words and words in each.text), None)
        part = f" It is only a part of “{longer}”." if longer else ""
        raise TextError(f"“{words}” is not among the text’s words.{part}")
    if occurrence is None and len(places) > 1:
        lines = ", ".join(str(line_number(text, start)) for start, _ in places[:_MOST_NAMED])
        raise TextError(
            f"“{words}” stands {len(places)} times in the text, in lines {lines}"
            f"{'…' if len(places) > _MOST_NAMED else '.'} Give its occurrence, counted from 1."
        )
    number = 1 if occurrence is None else whole_number(occurrence, "occurrence")
    if not 1 <= number <= len(places):
        raise TextError(f"The occurrence of “{words}” must be from 1 to {len(places)}.")
    return places[number - 1]


def _plain(text: str) -> str:
    return fold(normalise(regex.sub(r"[^\S\r\n]+", " ", text)))


def check_apart(text: str, start: int, end: int, words: str) -> None:
    """Refuse words that would run into a neighbour, as when the place begins with a space."""
    before, own, after = text[:start][-1:], text[start:end], text[end : end + 1]
    edges = (before, own[0], words[0]), (after, own[-1], words[-1])
    if any(beside.isalpha() and old.isspace() and new.isalpha() for beside, old, new in edges):
        raise TextError(
            f"The place {start}–{end} is “{own}”, with a space, so “{words}” would run into the "
            "word beside it. If you mean that, set cut_words."
        )


def check_offsets(text: str, start: object, end: object, cut_words: bool) -> tuple[int, int]:
    first, last = whole_number(start, "start"), whole_number(end, "end")
    if last <= first:
        raise TextError(f"The place {first}–{last} is empty. Its end must follow its start.")
    if first < 0 or last > len(text):
        raise TextError(f"The place is {first}–{last}, but the text runs from 0 to {len(text)}.")
    edges = [edge for edge in (first, last) if _BETWEEN_LETTERS.match(text, edge)]
    for word in find_words(text) if edges and not cut_words else ():
        if any(word.start < edge < word.end for edge in edges):
            raise TextError(
                f"The place {first}–{last} is “{text[first:last]}”, which cuts the word "
                f"“{word.text}” at {word.start}–{word.end}. If you mean that, set cut_words."
            )
    return first, last


def whole_number(value: object, name: str) -> int:
    """A data frame gives NumPy's integers, so any kind will do."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TextError(f"The {name} must be a whole number, not {type(value).__name__}.")
    return index(value)
