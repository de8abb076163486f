"""From a model's next tokens to whole words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from scoring.engine.core.codec import Codec
from scoring.engine.core.scorer import Scorer, Trunk
from scoring.engine.core.tree import Ints, Tokens
from scoring.engine.core.work import Work
from scoring.language.lexicon import Lexicon

POOL_SIZE = 6
"""Words that one pool offers for one position."""

# How many unfinished spellings are followed in each round, and so how many tokens a word may have.
_BEAMS = (10, 4, 2, 2)
_TOKENS_LOOKED_AT = 150
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")

Probabilities = NDArray[np.float32]


@dataclass(frozen=True)
class Question:
    """Which word follows `tokens`?"""

    tokens: Tokens
    lead: str
    """The space that the word's first token begins with, or nothing."""
    admits: Callable[[Sequence[str]], list[str]]


@dataclass(frozen=True)
class _Spelling:
    probability: float
    text: str
    tokens: tuple[int, ...]


class Speller:
    """A vocabulary's tokens sorted by what they can do in a word of one language."""

    def __init__(self, pieces: list[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._texts = [piece.removeprefix(" ").lower() for piece in pieces]
        lettered = np.array([bool(_LETTERS.fullmatch(text)) for text in self._texts])
        spaced = np.array([piece.startswith(" ") for piece in pieces])
        whole = np.array([text in lexicon for text in self._texts])
        opening = lettered & (whole | [lexicon.continues(text) for text in self._texts])
        self._inner: Ints = np.flatnonzero(lettered & ~spaced)
        self._opening = {
            " ": np.flatnonzero(opening & spaced),
            "": np.flatnonzero(opening & ~spaced),
        }

    def leading_words(
        self, scorer: Scorer, questions: Sequence[Question], base: Trunk
    ) -> Work[list[list[str]]]:
        """For each question, the likeliest admissible words, by a beam search over tokens.

        A word's probability is that of its tokens and of no letter following them.
        """
        found: list[dict[str, float]] = [{} for _ in questions]
        beams = [[_Spelling(1.0, "", ())] for _ in questions]
        for width in (*_BEAMS, 0):
            sequences = [
                [*question.tokens, *spelling.tokens]
                for question, beam in zip(questions, beams, strict=True)
                for spelling in beam
            ]
            if not sequences:
                break
            rows = iter(np.exp((yield from scorer.predict(sequences, base))[:, 0]))
            beams = [
                self._advance(question, [(spelling, next(rows)) for spelling in beam], words, width)
                for question, beam, words in zip(questions, beams, found, strict=True)
            ]
        return [sorted(words, key=lambda word: -words[word])[:POOL_SIZE] for words in found]

    def _advance(
        self,
        question: Question,
        beam: list[tuple[_Spelling, Probabilities]],
        words: dict[str, float],
        width: int,
    ) -> list[_Spelling]:
        """Add the beam's finished words to `words` and return the spellings to follow next."""
        longer: list[_Spelling] = []
        for spelling, following in beam:
            if question.admits([spelling.text]):
                ends = max(0.0, 1 - float(following[self._inner].sum()))
                words[spelling.text] = words.get(spelling.text, 0) + spelling.probability * ends
            allowed = self._inner if spelling.tokens else self._opening[question.lead]
            longer += [
                _Spelling(
                    spelling.probability * float(following[token]),
                    spelling.text + self._texts[token],
                    (*spelling.tokens, token),
                )
                for token in _leading(following, allowed)
            ]
        ranked = sorted(words.values(), reverse=True)
        to_beat = ranked[POOL_SIZE - 1] if len(ranked) >= POOL_SIZE else 0.0
        kept: list[_Spelling] = []
        for spelling in sorted(longer, key=lambda spelling: -spelling.probability):
            if len(kept) == width or spelling.probability <= to_beat:
                break
            text = spelling.text
            # "The" and "in" begin longer words, but would crowd the beam as words of their own.
            if text in self._lexicon or (len(text) > 1 and self._lexicon.is_grammatical(text)):
                promising = bool(question.admits([text]))
            else:
                promising = text != "a" and self._lexicon.continues(text)
            if promising and all(text != other.text for other in kept):
                kept.append(spelling)
        return kept


def _leading(probabilities: Probabilities, allowed: Ints) -> list[int]:
    if len(allowed) > _TOKENS_LOOKED_AT:
        allowed = allowed[
            np.argpartition(-probabilities[allowed], _TOKENS_LOOKED_AT)[:_TOKENS_LOOKED_AT]
        ]
    return sorted(allowed.tolist())


@lru_cache(maxsize=4)
def speller_for(codec: Codec, lexicon: Lexicon) -> Speller:
    return Speller(codec.pieces, lexicon)
