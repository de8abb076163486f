"""One passage's word menus, within its budget, and the choice of its table."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property, partial
from typing import Any

from scoring.document import Menu
from scoring.engine.core.masked import MaskedModel
from scoring.engine.core.work import Work, metered
from scoring.engine.menus.choosing import (
    choose_menus,
    likely_table_cost,
    rank_menus,
    spoil_each_other,
)
from scoring.engine.menus.framing import FramedPassage
from scoring.engine.menus.surprise import measure_surprise
from scoring.engine.menus.survey import Survey
from scoring.engine.menus.table import table_cost
from scoring.engine.menus.word_menus import Wishes, WordMenus
from scoring.language.lexicon import Lexicon
from scoring.language.positions import Position
from scoring.progress import MENUS, STALL_MAP, Store
from scoring.recipe import MENU_SIZE, PIPELINE_VERSION, TABLE_PART_OF_BUDGET, Budget, digest

NO_POSITION = "It has no word that can be opened: function words, names and numbers stay closed."
NO_ALTERNATIVE = "No real word is left that the model proposed and the editor allows."
NO_BUDGET = "The budget is too small to open any of its words."

_LARGEST_BATCH = 8
"""Words are scored in batches, which double from one so that the first menu comes soon."""


class PassageWork:
    """Costs are counted whether or not a result was stored, so a resumed run does the same."""

    def __init__(
        self,
        framed: FramedPassage,
        brackets: list[Menu],
        positions: list[Position],
        lexicon: Lexicon,
        wishes: Wishes,
        masked: MaskedModel | None,
        budget: Budget,
        store: Store,
    ) -> None:
        self.framed, self.brackets = framed, brackets
        self._positions, self._lexicon, self._wishes = positions, lexicon, wishes
        self._masked, self._budget, self._store = masked, budget, store
        self._tokens = budget.tokens or float("inf")
        self._waiting = [each for each in positions if not each.needs_pin]
        self._unsurveyed = list(positions)
        self.words: list[Menu] = []
        self.table: list[Menu] = []
        self.done = 0
        self._for_words = self._tokens * budget.for_words
        ahead = self._likely_cost(self._waiting, self._for_words)
        tails = [self._tail(each) for each in positions]
        self._table_cost = likely_table_cost(tails, budget.positions, self._left_for_table(ahead))
        self.expected = ahead + self._table_cost

    @property
    def pending(self) -> list[Position]:
        return [each for each in self._unsurveyed if each.word.start not in self._wishes.closed]

    @property
    def reason(self) -> str:
        """Why it has no menu, if it has none."""
        if not self._positions:
            return NO_POSITION
        return NO_BUDGET if self._unsurveyed == self._positions else NO_ALTERNATIVE

    def put_in_order(self, map_cost: int) -> Work[None]:
        """The most surprising words go first."""
        words = [each.word for each in self._waiting]
        begin = partial(measure_surprise, self.framed, words)
        surprise = yield from self._remember(STALL_MAP, self._waiting, begin)
        order = sorted(range(len(words)), key=lambda at: -surprise[at])
        self._waiting = [self._waiting[at] for at in order]
        self.done = map_cost + len(self.framed.published) + self._survey.preparation_cost

    def score_words(self) -> Work[None]:
        """The batches ignore the editor's wishes, so their stored results outlast changes to them.

        A word that the editor has asked for is scored whatever the budget.
        """
        left = self._for_words - self.done
        size = 1
        while batch := list(self._affordable(self._waiting[:size], left)):
            del self._waiting[: len(batch)]
            left -= yield from self._score(batch)
            size = min(2 * size, _LARGEST_BATCH)
            self.expected = self.done + self._likely_cost(self._waiting, left) + self._table_cost
        for position in self.pending:
            if position.word.start in {*self._wishes.pins, *self._wishes.offered}:
                yield from self._score([position])
        del self._survey  # It holds the passage's keys and values.

    def choose_table(self, text: str) -> None:
        passage = self.framed.passage
        brackets = [menu for menu in self.brackets if menu["end"] <= passage.end]
        chosen = choose_menus(
            rank_menus(brackets, self.words),
            self._budget.positions,
            fits=lambda menus: table_cost(self.framed, menus) <= self._left_for_table(self.done),
            clashes=partial(spoil_each_other, text, self._lexicon),
        )
        self.table = deepcopy(chosen)
        for menu in self.table:
            for option in menu["options"]:
                option.pop("score", None)
        self.expected = self.done + table_cost(self.framed, self.table)

    def _left_for_table(self, spent: int) -> float:
        return min(self._tokens - spent, self._tokens * TABLE_PART_OF_BUDGET)

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self.framed, self._lexicon, self._wishes.form, self._masked)

    def _score(self, batch: list[Position]) -> Work[int]:
        """Returns what the batch would cost with no wishes of the editor's."""
        spent = self.done

        def survey() -> Work[Any]:
            yield from self._survey.prepare()
            return (yield from metered(self._survey.candidates(batch)))

        found, cost = yield from self._remember(MENUS, batch, survey)
        surveyed = {each.word: candidates for each, candidates in zip(batch, found, strict=True)}
        menus = WordMenus(self.framed, surveyed, self._wishes)
        self.words += yield from menus.score(self._store)
        self._unsurveyed = [each for each in self._unsurveyed if each not in batch]
        self.done = spent + cost + menus.cost
        return int(cost + menus.unsteered_cost)

    def _affordable(self, positions: Sequence[Position], tokens: float) -> Iterator[Position]:
        tokens -= len(self.framed.published)
        for position in positions:
            tokens -= self._cost(position)
            if tokens < 0:
                return
            yield position

    def _likely_cost(self, positions: Sequence[Position], tokens: float) -> int:
        return sum(map(self._cost, self._affordable(positions, tokens)))

    def _cost(self, position: Position) -> int:
        return self._survey.cost_of_a_word + (MENU_SIZE - 1) * self._tail(position)

    def _tail(self, position: Position) -> int:
        """About how many tokens there are from the word to the passage's end."""
        framed, passage = self.framed, self.framed.passage
        part = (passage.end - position.word.start) / len(passage.text)
        return 1 + round(part * (len(framed.published) - framed.first))

    def _remember(
        self, stage: str, positions: Sequence[Position], begin: Callable[[], Work[Any]]
    ) -> Work[Any]:
        """Return the stored result, or compute and store it. Other passages do not affect it."""
        base, form = self.framed.passage.start, self._wishes.form
        places = [
            (each.word.start - base, each.previous, each.neighbours, form.key_at(each.word))
            for each in positions
        ]
        masked = self._masked and self._masked.revision
        key = digest(
            stage, PIPELINE_VERSION, self.framed.key, self._lexicon.language, masked, places
        )
        value = self._store.get(key)
        if value is None:
            value = yield from begin()
            self._store.put(key, stage, value)
        return value
