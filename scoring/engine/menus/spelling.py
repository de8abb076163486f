"""From a model's next tokens to whole words."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import regex
import torch
from numpy.typing import NDArray
from torch import Tensor

from scoring.engine.core.codec import Codec
from scoring.engine.core.scorer import Scorer, Trunk
from scoring.engine.core.transfer import to_device
from scoring.engine.core.tree import Tokens
from scoring.engine.core.work import Work
from scoring.language.lexicon import Lexicon

POOL_SIZE = 12
"""Words that one pool offers for one position."""

# How many unfinished spellings are followed in each round, and so how many tokens a word may have.
_BEAMS = (16, 4, 2, 2)
_TOKENS_LOOKED_AT = 150
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_INNER = "inner"
"""Tokens that go on with a word. Those that begin one are known by their `Question.lead`."""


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


@dataclass(frozen=True)
class _Following:
    """What the search needs of the prediction after a spelling."""

    goes_on: float
    """The probability that a letter follows."""
    probabilities: NDArray[np.float32]
    tokens: NDArray[np.float32]
    """The likeliest that may follow, in order. Float32 holds any token's number exactly."""


class Speller:
    """A vocabulary's tokens sorted by what they can do in a word of one language."""

    def __init__(self, pieces: list[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._texts = [piece.removeprefix(" ").lower() for piece in pieces]
        lettered = np.array([bool(_LETTERS.fullmatch(text)) for text in self._texts])
        spaced = np.array([piece.startswith(" ") for piece in pieces])
        whole = np.array([text in lexicon for text in self._texts])
        opening = lettered & (whole | [lexicon.continues(text) for text in self._texts])
        self._kinds = {
            _INNER: np.flatnonzero(lettered & ~spaced),
            " ": np.flatnonzero(opening & spaced),
            "": np.flatnonzero(opening & ~spaced),
        }
        self._kinds_on: dict[torch.device, dict[str, Tensor]] = {}

    def leading_words(
        self, scorer: Scorer, questions: Sequence[Question], base: Trunk
    ) -> Work[list[list[str]]]:
        """For each question, the likeliest admissible words, by a beam search over tokens.

        A word's probability is that of its tokens and of no letter following them.
        """
        found: list[dict[str, float]] = [{} for _ in questions]
        beams = [[_Spelling(1.0, "", ())] for _ in questions]
        for width in (*_BEAMS, 0):
            asked = [
                ([*question.tokens, *spelling.tokens], _INNER if spelling.tokens else question.lead)
                for question, beam in zip(questions, beams, strict=True)
                for spelling in beam
            ]
            if not asked:
                break
            rows = iter((yield from self._predict(scorer, asked, base)))
            beams = [
                self._advance(question, [(spelling, next(rows)) for spelling in beam], words, width)
                for question, beam, words in zip(questions, beams, found, strict=True)
            ]
        return [sorted(words, key=lambda word: -words[word])[:POOL_SIZE] for words in found]

    def _predict(
        self, scorer: Scorer, asked: list[tuple[list[int], str]], base: Trunk
    ) -> Work[list[_Following]]:
        """What follows each sequence, among the kind of token that is asked for with it."""
        sizes = {kind: min(_TOKENS_LOOKED_AT, len(self._kinds[kind])) for _, kind in asked}
        summarise = partial(self._summarise, sizes)
        rows = yield from scorer.predict([tokens for tokens, _ in asked], base, 1, summarise)
        goes_on, *parts = np.split(rows[:, 0], np.cumsum([1, *(2 * n for n in sizes.values())]), 1)
        leading = {kind: np.split(part, 2, 1) for kind, part in zip(sizes, parts, strict=False)}
        return [
            _Following(float(goes_on[row, 0]), leading[kind][0][row], leading[kind][1][row])
            for row, (_, kind) in enumerate(asked)
        ]

    def _summarise(self, sizes: dict[str, int], rows: Tensor) -> Tensor:
        """The chance of a letter, then for each kind its leaders' probabilities and tokens."""
        if rows.device not in self._kinds_on:
            copies = to_device(rows.device, *self._kinds.values())
            self._kinds_on[rows.device] = dict(zip(self._kinds, copies, strict=True))
        kinds, rows = self._kinds_on[rows.device], rows.float()
        columns = [rows.index_select(1, kinds[_INNER]).exp_().sum(1, keepdim=True)]
        for kind, size in sizes.items():
            values, places = rows.index_select(1, kinds[kind]).topk(size)
            columns += [values.exp_(), kinds[kind][places].float()]
        return torch.cat(columns, dim=1)

    def _advance(
        self,
        question: Question,
        beam: list[tuple[_Spelling, _Following]],
        words: dict[str, float],
        width: int,
    ) -> list[_Spelling]:
        """Add the beam's finished words to `words` and return the spellings to follow next."""
        for spelling, following in beam:
            if question.admits([spelling.text]):
                ends = max(0.0, 1 - following.goes_on)
                words[spelling.text] = words.get(spelling.text, 0) + spelling.probability * ends
        longer = [self._longer(spelling, following) for spelling, following in beam]
        ranked = sorted(words.values(), reverse=True)
        to_beat = ranked[POOL_SIZE - 1] if len(ranked) >= POOL_SIZE else 0.0
        kept: list[_Spelling] = []
        for spelling in heapq.merge(*longer, key=lambda spelling: -spelling.probability):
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

    def _longer(self, spelling: _Spelling, following: _Following) -> Iterator[_Spelling]:
        """The spelling with each token that may follow it, the likeliest first."""
        for probability, token in zip(
            map(float, following.probabilities), map(int, following.tokens), strict=True
        ):
            yield _Spelling(
                spelling.probability * probability,
                spelling.text + self._texts[token],
                (*spelling.tokens, token),
            )


@lru_cache(maxsize=4)
def speller_for(codec: Codec, lexicon: Lexicon) -> Speller:
    return Speller(codec.pieces, lexicon)
