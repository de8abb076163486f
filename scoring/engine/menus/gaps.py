"""What a masked model would put in a word's place: unaided, and after it has seen the word."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from scoring.engine.core.masked import Gap, MaskedModel
from scoring.engine.core.work import Work
from scoring.language.words import Word, fold
from scoring.passages import Passage

_NEAR_CONTEXT = 7
"""For near words, the model is shown this many words on either side, twice."""
_SYNONYM_CONTEXT = 4
_MOST_LEADING = 120

_LINE_CAPITAL = regex.compile(r"(?<=[^.!?:\s][^\S\n]*\n\s*)(?!I\b)\p{Lu}(?!\p{Lu})")


class Guesses:
    """The probabilities of whole words at one gap, each with its spellings added together.

    They are those of words other than the poet's own, which a model may know by heart.
    """

    def __init__(self, model: MaskedModel, tokens: NDArray[np.float32], own: Word) -> None:
        self._words, self._numbers, of_token = _vocabulary(model)
        chances = np.bincount(of_token, tokens[: len(of_token)])
        if (number := self._numbers.get(fold(own.text))) is not None:
            chances[number] = 0
        self._chances = chances / chances.sum()
        leading = np.argpartition(-chances, min(_MOST_LEADING, len(chances) - 1))[:_MOST_LEADING]
        self._leading = leading[np.argsort(-chances[leading])]

    def leading(self) -> Iterator[tuple[str, float]]:
        for number in self._leading:
            yield self._words[number], float(self._chances[number])

    def log_chance(self, word: str) -> float | None:
        """None for a word that the model has no single token for."""
        number = self._numbers.get(word)
        return None if number is None else log(self._chances[number] + 1e-12)


class GapGuesses(NamedTuple):
    fill_in: Guesses
    near: Guesses
    synonym: Guesses
    """What it says that the word means."""


def guess_at(model: MaskedModel, passage: Passage, words: Sequence[Word]) -> Work[list[GapGuesses]]:
    # The model reads prose far better than lines with their capitals.
    prose = _LINE_CAPITAL.sub(lambda capital: capital[0].lower()[0], passage.text)
    gaps = [_gap(prose, word, passage.start) for word in words]
    filled = yield from model.fill(gaps)
    near = yield from model.fill(list(map(_shown_twice, words, gaps)))
    synonyms = yield from model.fill(list(map(_explained, words, gaps)))
    return [
        GapGuesses(*(Guesses(model, row, word) for row in rows))
        for word, *rows in zip(words, filled, near, synonyms, strict=True)
    ]


def _gap(text: str, word: Word, base: int) -> Gap:
    start, end = word.start - base, word.end - base - len(word.possessive)
    return regex.sub(r"\s+", " ", text[:start]), regex.sub(r"\s+", " ", text[end:])


def _shown_twice(word: Word, gap: Gap) -> Gap:
    before, after = _around(gap, _NEAR_CONTEXT)
    return f"{before}{_bare(word)}{after} \n {before}", after


def _explained(word: Word, gap: Gap) -> Gap:
    before, after = _around(gap, _SYNONYM_CONTEXT)
    return f'{before}{_bare(word)}{after}. Here "{_bare(word)}" means the same as ', "."


def _around(gap: Gap, words: int) -> Gap:
    return " ".join(gap[0].split(" ")[-words - 1 :]), " ".join(gap[1].split(" ")[: words + 1])


def _bare(word: Word) -> str:
    return word.text.removesuffix(word.possessive).lower()


@lru_cache(maxsize=2)
def _vocabulary(model: MaskedModel) -> tuple[list[str], dict[str, int], NDArray[np.intp]]:
    numbers: dict[str, int] = {}
    of_token = [numbers.setdefault(piece.lower(), len(numbers)) for piece in model.pieces]
    return list(numbers), numbers, np.array(of_token)
