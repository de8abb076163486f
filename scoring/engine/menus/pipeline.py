"""A poem from its words to its tables, as a generator that can be paused, dropped and resumed.

Inside, offsets are those of the text as a model sees it, with the poet's brackets resolved.
"""

from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from scoring.composed import Resolution
from scoring.document import FORMAT, Document, Menu, Table
from scoring.engine.core.model import Models
from scoring.engine.core.work import Work
from scoring.engine.menus.choosing import choose_menus, rank_menus, spoil_each_other
from scoring.engine.menus.framing import FramedPassage, cut_for, passage_limits
from scoring.engine.menus.shortlist import survey_shortlist
from scoring.engine.menus.spreads import measure_spreads
from scoring.engine.menus.survey import Candidate, Survey
from scoring.engine.menus.table import score_table, table_cost
from scoring.errors import TextError
from scoring.given_menus import check_size
from scoring.language.english import NEVER_PROPOSED
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import Position, find_positions
from scoring.language.words import Word
from scoring.masks import Mask
from scoring.progress import (
    MENUS,
    STALL_MAP,
    TABLE,
    DivideWork,
    MemoryStore,
    Progress,
    Store,
    whole_table,
)
from scoring.recipe import (
    AUTOMATIC,
    BUDGETS,
    MAX_POSITIONS,
    MAX_READINGS,
    MENU_FRACTION_OF_BUDGET,
    PIPELINE_VERSION,
    Request,
    digest,
)

T = TypeVar("T")
Reporting = Generator[Progress, None, T]

NO_POSITION = "It has no word that can be opened: function words, names and numbers stay closed."
NO_ALTERNATIVE = "No real word is left that the model proposed and the editor allows."
NO_BUDGET = "The budget is too small to open any of its words."


@dataclass
class _Part:
    """One passage, and what the stages have found out about it so far."""

    framed: FramedPassage
    brackets: list[Menu]
    positions: list[Position] = field(default_factory=list)
    pinned: list[Position] = field(default_factory=list)
    spreads: list[float] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    reason: str = ""
    done: int = 0
    expected: int = 0

    def holds(self, start: int, end: int) -> bool:
        return self.framed.passage.start <= start and end <= self.framed.passage.end


class Scoring:
    """One request under one pair of models. `run` does the work."""

    def __init__(
        self,
        request: Request,
        models: Models,
        store: Store | None = None,
        blocked: Collection[str] = NEVER_PROPOSED,
        divide: DivideWork = whole_table,
    ) -> None:
        if not request.text:
            raise TextError("There is no text to score.")
        self._request, self._models = request, models
        self._store, self._divide = store or MemoryStore(), divide
        self._mask = Mask(request.vetoes, blocked)
        automatic = "standard" if models.target.scorer.device.type == "cpu" else "full"
        self._budget_name = automatic if request.budget == AUTOMATIC else request.budget
        budget = BUDGETS[self._budget_name]
        self._tokens = budget.tokens or float("inf")
        self._most_menus = request.positions or budget.positions
        self._limits = passage_limits(models.target, models.draft)
        self._seen = Resolution(request.text, request.composed)
        self._pins = {self._seen.offset(pin) for pin in request.pins}
        self._attested = {self._seen.offset(pin): texts for pin, texts in request.attested}
        self._parts = []
        for framed in cut_for(models.target, self._seen.text, self._limits):
            start, end = framed.passage.start, framed.passage.end
            brackets = [menu for menu in self._seen.menus if start <= menu["start"] < end]
            self._parts.append(_Part(framed, brackets))
        self._evaluated = 0

    @property
    def recipe(self) -> dict[str, Any]:
        """All that affects the result except the text. Barred words are counted, never named."""
        request, draft = self._request, self._models.draft
        return {
            **self._scoring_recipe,
            "draft_model": draft.name,
            "draft_revision": draft.revision,
            "pipeline": PIPELINE_VERSION,
            "language": request.language,
            "budget": self._budget_name,
            "positions": self._most_menus,
            "pins": list(request.pins),
            "closed": list(request.closed),
            "vetoes": len(request.vetoes),
        }

    @property
    def _scoring_recipe(self) -> dict[str, Any]:
        return {
            **self._models.target.recipe,
            "composed": self._request.composed,
            "passage_tokens": self._limits[0],
            "context_tokens": self._limits[1],
        }

    @property
    def menus(self) -> list[Menu]:
        """The menus chosen so far: all of them, once the table stage is reported."""
        return [self._seen.published(menu) for part in self._parts for menu in part.menus]

    def run(self) -> Reporting[Document]:
        """Choose menus and score their tables, reporting before every pass of a model."""
        lexicon, brackets = lexicon_for(self._request.language), self._seen.menus
        positions = [
            each
            for each in find_positions(self._seen.text, lexicon, self._pins)
            if not any(m["start"] < each.word.end and each.word.start < m["end"] for m in brackets)
        ]
        for part in self._parts:
            here = [each for each in positions if part.holds(each.word.start, each.word.end)]
            part.positions = [each for each in here if not each.needs_pin]
            part.pinned = [each for each in here if each.word.start in self._pins][:MAX_POSITIONS]
            unlimited = len(part.framed.published) * (MAX_READINGS // 3 + 6 * len(here))
            part.expected = int(min(self._tokens, unlimited))
        for part in self._parts:
            yield from self._measure_spreads(part)
        for part in self._parts:
            self._choose_menus(part, (yield from self._survey(part)))
            yield self._progress(MENUS)
        return (yield from self._score_tables(self.recipe))

    def run_with(self, menus: Sequence[Menu]) -> Reporting[Document]:
        """Score the tables of `menus`, whatever the budget."""
        for part in self._parts:
            part.menus = [menu for menu in menus if part.holds(menu["start"], menu["end"])]
            check_size(part.menus)
            part.reason = "No menu was given for it."
            part.expected = table_cost(part.framed, part.menus)
        if sum(len(part.menus) for part in self._parts) < len(menus):
            raise TextError("A menu lies across the break between two passages of this long poem.")
        return (yield from self._score_tables(self._scoring_recipe))

    def _measure_spreads(self, part: _Part) -> Reporting[None]:
        lexicon, framed = lexicon_for(self._request.language), part.framed
        begin = partial(measure_spreads, framed, part.positions, lexicon)
        work = self._remember(STALL_MAP, framed, part.positions, None, begin)
        part.spreads = (yield from self._report(STALL_MAP, part, work))["spreads"]
        # The budget allows for a pass of each model, as the stall map takes.
        draft = FramedPassage(self._models.draft, framed.passage)
        part.done = len(framed.published) + len(draft.published)

    def _survey(self, part: _Part) -> Reporting[dict[Word, list[Candidate]]]:
        """The shortlist ignores pins and vetoes, so its stored results outlast changes to them."""
        survey = Survey(part.framed, lexicon_for(self._request.language))
        surveyed: dict[Word, list[Candidate]] = {}

        def add(
            positions: list[Position], spreads: list[float], fraction: float
        ) -> Reporting[None]:
            spent = part.done
            remember = partial(self._remember, MENUS, part.framed, positions)
            allowance = min(self._tokens * fraction, (self._tokens - spent) / 2)
            work = survey_shortlist(survey, positions, spreads, allowance, remember)
            found, cost = yield from self._report(MENUS, part, work)
            surveyed.update({positions[at].word: candidates for at, candidates in found.items()})
            part.done = spent + cost

        if len(part.brackets) < self._most_menus:
            yield from add(part.positions, part.spreads, MENU_FRACTION_OF_BUDGET)
        for position in part.pinned:
            if position.word not in surveyed:
                yield from add([position], [0.0], 1)
            if position.word.start in self._attested:
                surveyed.setdefault(position.word, [])
        return surveyed

    def _choose_menus(self, part: _Part, surveyed: dict[Word, list[Candidate]]) -> None:
        closed = {self._seen.offset(start) for start in self._request.closed}
        ranked = [
            menu
            for menu in rank_menus(surveyed, self._pins, self._mask, self._attested)
            if menu["start"] not in closed
        ]
        brackets = [menu for menu in part.brackets if part.holds(menu["start"], menu["end"])]
        part.menus = choose_menus(
            sorted([*brackets, *ranked], key=lambda menu: "pinned" not in menu),
            self._most_menus,
            fits=lambda menus: part.done + table_cost(part.framed, menus) <= self._tokens,
            clashes=partial(spoil_each_other, self._seen.text, lexicon_for(self._request.language)),
        )
        part.expected = part.done + table_cost(part.framed, part.menus)
        if not part.positions and not part.pinned:
            part.reason = NO_POSITION
        else:
            part.reason = NO_ALTERNATIVE if surveyed and not ranked else NO_BUDGET

    def _score_tables(self, recipe: dict[str, Any]) -> Reporting[Document]:
        tables = []
        for part in self._parts:
            work = score_table(part.framed, part.menus, self._store, self._divide)
            table: Table = {
                "start": part.framed.passage.start,
                "end": part.framed.passage.end,
                "menus": [self._seen.published(menu) for menu in part.menus],
                "scores": (yield from self._report(TABLE, part, work)),
                "tokens": part.expected,
            }
            part.done = part.expected
            if unscored := [menu for menu in part.brackets if menu not in part.menus]:
                table["unscored_menus"] = [self._seen.published(menu) for menu in unscored]
                table["scores"] = table["scores"] if part.menus else None
            elif not part.menus:
                table["reason"] = part.reason
            tables.append(self._seen.published(table))
        return {
            "format": FORMAT,
            "text": self._request.text,
            "checksum": self._request.checksum,
            "recipe": recipe,
            "passages": tables,
        }

    def _remember(
        self,
        stage: str,
        framed: FramedPassage,
        positions: list[Position],
        name: Any,
        begin: Callable[[], Work[Any]],
    ) -> Work[Any]:
        """Return the stored result, or compute and store it. Other passages do not affect it."""
        base = framed.passage.start
        places = [(each.word.start - base, each.previous, each.neighbours) for each in positions]
        key = digest(stage, PIPELINE_VERSION, framed.key, self._request.language, places, name)
        value = self._store.get(key)
        if value is None:
            value = yield from begin()
            self._store.put(key, stage, value)
        return value

    def _report(self, stage: str, part: _Part, work: Work[T]) -> Reporting[T]:
        while True:
            try:
                tokens = next(work)
            except StopIteration as end:
                result: T = end.value
                return result
            yield self._progress(stage)
            part.done += tokens
            self._evaluated += tokens

    def _progress(self, stage: str) -> Progress:
        total = sum(part.expected for part in self._parts)
        done = sum(min(part.done, part.expected) for part in self._parts)
        return Progress(stage, done, total, self._evaluated)
