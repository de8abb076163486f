"""Candidates for a passage's words: proposed by several pools, then glimpsed in the poem."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

import wordfreq

from scoring.document import RHYME
from scoring.engine.core.masked import TOKEN_WEIGHT, MaskedModel
from scoring.engine.core.scorer import Trunk
from scoring.engine.core.tree import Tokens, common_prefix
from scoring.engine.core.work import Work, unmetered
from scoring.engine.menus.candidates import (
    FILL_IN,
    NEAR,
    PREFIX,
    Candidate,
    misfit,
    usual_following,
)
from scoring.engine.menus.fill_in import FillIn
from scoring.engine.menus.framing import FramedPassage
from scoring.engine.menus.gaps import GapGuesses, guess_at
from scoring.engine.menus.spelling import Question, speller_for
from scoring.language.form import Form
from scoring.language.grammar import Tags, is_doubtful_noun, tags_of, wanted_tags
from scoring.language.lexicon import Lexicon
from scoring.language.positions import Position
from scoring.language.sounds import words_ending_in
from scoring.language.words import fold, written_like

GLIMPSE_TOKENS = 4
"""A candidate is judged with only this many of the tokens that follow it."""

_POOL_SIZES = {PREFIX: 6, FILL_IN: 6, NEAR: 4, RHYME: 8}
_SEARCH_TOKENS = 110
"""What the search for a word's candidates and their glimpses take, as a rule."""
_NEAR_TOKENS = 40
_LOOKS_ALIKE = 0.55

# A small model tends to propose words from its prompt.
_FRAME_WORDS = frozenset(["write", "poem", "poems", "poetry", "assistant", "user"])


@dataclass
class _Slot:
    """A position, and what is known so far of the words that it takes."""

    position: Position
    lexicon: Lexicon
    form: Form
    guesses: GapGuesses | None
    pools: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def tags(self) -> Tags:
        word = self.position.word
        if self.guesses is None or self.position.needs_pin or word.possessive:
            return frozenset()
        others = [
            (guess, chance)
            for guesses in self.guesses
            for guess, chance in guesses.leading()
            if guess in self.lexicon
        ]
        return wanted_tags(fold(word.text), others)

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(word for pool in self.pools.values() for word in pool))

    def admits(self, words: Iterable[str]) -> list[str]:
        return [
            word
            for word in self.position.admits(words, self.lexicon)
            if word not in self._barred and (not self.tags or self.tags & tags_of(word))
        ]

    def add(self, pool: str, words: Iterable[str]) -> None:
        self.pools[pool] = self.admits(words)[: _POOL_SIZES[pool]]

    def add_guesses(self, guesses: GapGuesses) -> None:
        self.add(FILL_IN, (word for word, _ in guesses.fill_in.leading()))
        near = [word for word, _ in guesses.near.leading()]
        own = fold(self.position.word.text)
        if guesses.near.log_chance(own) is None:  # It saw pieces, and offers “buck” for “unbuckle”.
            near = [
                each for each in near if SequenceMatcher(None, own, each).ratio() < _LOOKS_ALIKE
            ]
        self.add(NEAR, near)

    def add_rhymes(self) -> None:
        def likelihood(word: str) -> tuple[float, float]:
            fill = self.fill(word)
            return float("-inf") if fill is None else fill, wordfreq.word_frequency(word, "en")

        if self._rhymes:
            self.add(
                RHYME, sorted(self.admits(words_ending_in(self._rhymes)), key=likelihood)[::-1]
            )

    def fill(self, word: str) -> float | None:
        return self.guesses.fill_in.log_chance(word) if self.guesses else 0.0

    def candidate(self, word: str, gain: float, following: float) -> Candidate:
        own = self.position.word
        text = written_like(own, word)
        nearness = self.guesses and self.guesses.near.log_chance(word)
        return {
            "text": text,
            "pools": [name for name in _POOL_SIZES if word in self.pools.get(name, ())],
            "keeps": self.form.kept_by(text, own.start, own.end),
            "gain": round(gain, 2),
            "misfit": misfit(following, self.fill(word), is_doubtful_noun(word, self.tags)),
            "nearness": round(nearness or 0.0, 2),
        }

    @cached_property
    def _barred(self) -> frozenset[str]:
        """A word does not rhyme with itself, so a rhyme word is not offered its partner."""
        word = self.position.word
        ends = self.form.ends_near(word.start, word.end) if self._rhymes else []
        return _FRAME_WORDS.union(map(fold, ends))

    @cached_property
    def _rhymes(self) -> frozenset[str]:
        word = self.position.word
        return frozenset() if word.possessive else self.form.rhymes_at(word.start, word.end)


class Survey:
    """Asks about the positions of one passage, keeping what the questions have in common.

    Without a masked model there is no near pool, and the target model fills the gaps.
    """

    def __init__(
        self, framed: FramedPassage, lexicon: Lexicon, form: Form, masked: MaskedModel | None
    ) -> None:
        self._framed, self._lexicon, self._form, self._masked = framed, lexicon, form, masked
        self._scorer = framed.model.scorer
        self._fill_in = None if masked else FillIn(framed)
        asking = self._fill_in.preparation_cost if self._fill_in else 0
        self.preparation_cost = len(framed.published) + asking
        filling = len(framed.published) - framed.first + _NEAR_TOKENS
        self.cost_of_a_word = _SEARCH_TOKENS + round(TOKEN_WEIGHT * filling if masked else filling)
        """About how many tokens `candidates` takes for each position."""

    def prepare(self) -> Work[None]:
        """Evaluate the published passage, unless the scorer still has it."""
        yield from self._framed.trunk()
        if self._fill_in:
            yield from self._fill_in.prepare()

    def candidates(self, positions: Sequence[Position]) -> Work[list[list[Candidate]]]:
        """Each position's candidates, with no two that are forms of one word."""
        poem = yield from unmetered(self._framed.trunk())
        slots = [_Slot(each, self._lexicon, self._form, None) for each in positions]
        if self._masked:
            words = [each.word for each in positions]
            guessed = yield from guess_at(self._masked, self._framed.passage, words)
            for slot, guesses in zip(slots, guessed, strict=True):
                slot.guesses = guesses
                slot.add_guesses(guesses)
        for stock in dict.fromkeys(each.stock(self._lexicon) for each in positions):
            alike = [slot for slot in slots if slot.position.stock(self._lexicon) is stock]
            yield from self._spell_out(alike, stock, poem)
        for slot in slots:
            slot.add_rhymes()
        return (yield from self._glimpse(slots, poem))

    def _spell_out(self, slots: list[_Slot], stock: Lexicon, poem: Trunk) -> Work[None]:
        """Add the target model's own pools."""
        speller = speller_for(self._framed.model.codec, stock)
        questions = [
            Question(*self._framed.leading_up_to(slot.position.word.start), slot.admits)
            for slot in slots
        ]
        pools = yield from speller.leading_words(self._scorer, questions, poem)
        for slot, pool in zip(slots, pools, strict=True):
            slot.add(PREFIX, pool)
            if self._fill_in:
                answers = yield from self._fill_in.answers(speller, slot.position.word, slot.admits)
                slot.add(FILL_IN, answers)

    def _glimpse(self, slots: list[_Slot], poem: Trunk) -> Work[list[list[Candidate]]]:
        """Each word is scored twice in one tree: alone, and with the next few tokens."""
        sequences: list[Tokens] = []
        firsts: list[int] = []
        for slot in slots:
            place = slot.position.word
            readings = [
                [(place.start, place.end, written_like(place, word))] for word in slot.words
            ]
            versions = self._framed.encode([[], *readings])
            shared = min(common_prefix(versions[0][:-1], other[:-1]) for other in versions)
            # The versions differ in length but share their ending, so a cut counts from the end.
            after = self._framed.tokens_after(place.end)
            for version in versions:
                ends = (len(version) - unread for unread in (after, max(0, after - GLIMPSE_TOKENS)))
                sequences += [version[: max(end, shared + 1)] for end in ends]
            firsts += [shared] * 2 * len(versions)
        scores = iter((yield from self._scorer.score(sequences, firsts, poem)).reshape(-1, 2))
        found = []
        for slot in slots:
            own = next(scores)
            gains = {word: (next(scores) - own).tolist() for word in slot.words}
            usual = usual_following(gain - alone for alone, gain in gains.values())
            candidates, taken = [], set[str]()
            for word, (alone, gain) in sorted(gains.items(), key=lambda item: -item[1][1]):
                forms = slot.position.stock(self._lexicon).forms(word)
                if taken.isdisjoint(forms):
                    candidates.append(slot.candidate(word, gain, gain - alone - usual))
                    taken |= forms
            found.append(candidates)
        return found
