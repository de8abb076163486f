"""One position's pools of words, and what the masked model and the word lists know of each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.document import RHYME
from scoring.engine.menus.candidates import (
    FILL_IN,
    NEAR,
    PREFIX,
    Candidate,
    Evidence,
    is_far_commoner,
    usual_following,
)
from scoring.engine.menus.gaps import GapGuesses, Guesses
from scoring.language.form import Form
from scoring.language.grammar import Tags, tags_of, wanted_tags
from scoring.language.lexicon import Lexicon, zipf_frequency
from scoring.language.positions import Position, is_made_from
from scoring.language.sounds import words_ending_in
from scoring.language.words import fold, written_like

Meanings = Mapping[str, NDArray[np.float32]]
"""Words' vectors, of length one."""

_POOL_SIZES = {PREFIX: 9, FILL_IN: 7, NEAR: 3, RHYME: 6}
_LIKELIEST_FILLS = 3
"""The rest of that pool are the words that are likeliest here for their frequency."""
_FREQUENCY_WEIGHT = 1.4
_MOST_WEIGHED_AS_NEAR = 40
_LOOKS_ALIKE = 0.55
_CLOSE = 0.15
# Log-probabilities: for a word of several tokens, the least that counts, and with no masked model.
_UNKNOWN, _LEAST, _UNASKED = -9.0, -13.0, -2.0

# A small model tends to propose words from its prompt.
_FRAME_WORDS = frozenset(["write", "poem", "poems", "poetry", "assistant", "user"])


class Glimpse(NamedTuple):
    """By how many nats a word scores above the poet's."""

    alone: float
    with_next: float


@dataclass
class Slot:
    position: Position
    lexicon: Lexicon
    form: Form
    in_passage: frozenset[str]
    """The passage's own words, which a model is fond of repeating."""
    guesses: GapGuesses | None = None
    pools: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def own(self) -> str:
        word = self.position.word
        return fold(word.text.removesuffix(word.possessive))

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(word for pool in self.pools.values() for word in pool))

    def admits(self, words: Iterable[str]) -> list[str]:
        admitted = self.position.admits(words, self.lexicon)
        if self.position.stock(self.lexicon) is not self.lexicon:
            return admitted
        return [
            word
            for word in admitted
            if word not in self._barred
            and word not in self.own  # A model that sees “rumour” in pieces offers “rum”.
            and not is_made_from(word, self.own)
            and (self.guesses or not self._is_far_commoner(word))  # Or they would be all it has.
            and (not self._tags or self._tags & tags_of(word))
        ]

    def add(self, pool: str, words: Iterable[str]) -> None:
        """Only a pool's first word may be far commoner than the poet's."""
        first, *rest = self.admits(words) or [""]
        kept = [first, *filterfalse(self._is_far_commoner, rest)] if first else []
        self.pools[pool] = kept[: _POOL_SIZES[pool]]

    @cached_property
    def maybe_near(self) -> list[str]:
        """The words whose meanings `add_guesses` needs."""
        assert self.guesses
        leading = [*self.guesses.near.leading(), *self.guesses.synonym.leading()]
        admitted = self.admits(dict.fromkeys(word for word, _ in leading))
        words = list(filterfalse(self._is_far_commoner, admitted))
        if not self._is_seen_whole:
            words = [w for w in words if SequenceMatcher(None, self.own, w).ratio() < _LOOKS_ALIKE]
        return sorted(words, key=lambda word: -self._nearness(word, 0))[:_MOST_WEIGHED_AS_NEAR]

    def add_guesses(self, meanings: Meanings) -> None:
        assert self.guesses

        def particularity(word: str) -> float:
            return self._fill(word) - _FREQUENCY_WEIGHT * max(3.0, self._frequency(word))

        fills = self.admits(word for word, _ in self.guesses.fill_in.leading())
        rest = sorted(fills[_LIKELIEST_FILLS:], key=particularity, reverse=True)
        self.add(FILL_IN, fills[:_LIKELIEST_FILLS] + rest)
        nearness = {w: self._nearness(w, _cosine(meanings, w, self.own)) for w in self.maybe_near}
        self.add(NEAR, sorted(nearness, key=nearness.__getitem__, reverse=True))

    def add_rhymes(self) -> None:
        def likelihood(word: str) -> tuple[float, float]:
            fill = self.guesses.fill_in.log_chance(word) if self.guesses else 0.0
            return float("-inf") if fill is None else fill, self._frequency(word)

        if self._rhymes:
            rhyming = self.admits(words_ending_in(self._rhymes))
            self.add(RHYME, sorted(rhyming, key=likelihood, reverse=True))

    def candidates(self, glimpses: Mapping[str, Glimpse], meanings: Meanings) -> list[Candidate]:
        """The best first, with no two that are forms of one word."""
        place, stock = self.position.word, self.position.stock(self.lexicon)
        distinct, taken = [], set[str]()
        for word in sorted(glimpses, key=lambda word: -glimpses[word].with_next):
            if taken.isdisjoint(stock.forms(word)):
                distinct.append(word)
                taken |= stock.forms(word)
        usual = usual_following(each.with_next - each.alone for each in glimpses.values())

        def candidate(word: str) -> Candidate:
            text, (alone, gain) = written_like(place, word), glimpses[word]
            pools = [name for name in _POOL_SIZES if word in self.pools.get(name, ())]
            closeness = _cosine(meanings, word, self.own)
            # The weights were set on content words with both models. Others get typical values.
            is_typical = not self.guesses or stock is not self.lexicon
            evidence = Evidence(
                behind=glimpses[distinct[0]].with_next - gain,
                following=gain - alone - usual,
                fill=self._fill(word),
                near=_log_chance(self.guesses and self.guesses.near, word),
                closeness=closeness if self._is_seen_whole else 0.0,
                frequency=4.0 if is_typical else self._frequency(word),
                own_frequency=4.0 if is_typical else self._frequency(self.own),
                tags=1 if is_typical else len(tags_of(word)),
                only_rhymes=pools == [RHYME],
            )
            cosines = {other: _cosine(meanings, word, other) for other in distinct if other != word}
            return {
                "text": text,
                "pools": pools,
                "keeps": self.form.kept_by(text, place.start, place.end),
                "gain": round(gain, 2),
                "misfit": round(evidence.misfit, 2),
                "nearness": round(self._nearness(word, closeness), 2),
                "is_commoner": self._is_far_commoner(word),
                "closeness": closeness,
                "alike": {written_like(place, w): c for w, c in cosines.items() if c >= _CLOSE},
            }

        return list(map(candidate, distinct))

    def _nearness(self, word: str, closeness: float) -> float:
        """The weights are a regression on the substitutes that people accepted in SWORDS."""
        if not self.guesses:
            return 0.0
        shown = (_log_chance(each, word) for each in (self.guesses.near, self.guesses.synonym))
        asked = 0.5 * sum(shown) + 0.08 * self._fill(word)
        return asked + 9 * closeness - 1.6 * max(3.0, self._frequency(word))

    def _fill(self, word: str) -> float:
        return _log_chance(self.guesses and self.guesses.fill_in, word)

    def _frequency(self, word: str) -> float:
        return zipf_frequency(word, self.lexicon.language) or 0.0

    def _is_far_commoner(self, word: str) -> bool:
        is_content = self.position.stock(self.lexicon) is self.lexicon
        return is_content and is_far_commoner(self._frequency(word), self._frequency(self.own))

    @cached_property
    def _is_seen_whole(self) -> bool:
        """If the masked model sees the poet's word in pieces, it goes by their spelling."""
        return bool(self.guesses and self.guesses.near.log_chance(self.own) is not None)

    @cached_property
    def _tags(self) -> Tags:
        word = self.position.word
        if self.guesses is None or self.position.needs_pin or word.possessive:
            return frozenset()
        others = [
            (guess, chance)
            for guesses in (self.guesses.fill_in, self.guesses.near)
            for guess, chance in guesses.leading()
            if guess in self.lexicon
        ]
        return wanted_tags(fold(word.text), others)

    @cached_property
    def _barred(self) -> frozenset[str]:
        """A word does not rhyme with itself, so a rhyme word is not offered its partner."""
        word = self.position.word
        ends = self.form.ends_near(word.start, word.end) if self._rhymes else []
        return _FRAME_WORDS.union(self.in_passage, map(fold, ends))

    @cached_property
    def _rhymes(self) -> frozenset[str]:
        word = self.position.word
        return frozenset() if word.possessive else self.form.rhymes_at(word.start, word.end)


def _log_chance(guesses: Guesses | None, word: str) -> float:
    if guesses is None:
        return _UNASKED
    known = guesses.log_chance(word)
    return _UNKNOWN if known is None else max(_LEAST, known)


def _cosine(meanings: Meanings, one: str, other: str) -> float:
    return round(float(meanings[one] @ meanings[other]), 2) if meanings else 0.0
