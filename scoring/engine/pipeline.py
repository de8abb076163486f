"""A poem through all three stages, as a generator that can be paused, dropped and resumed."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from scoring.document import FORMAT, Document, Menu, Table
from scoring.engine.framing import FramedPassage, cut_for, passage_limits
from scoring.engine.menus import choose_menus, rank_menus, spoil_each_other
from scoring.engine.model import Models
from scoring.engine.shortlist import survey_shortlist
from scoring.engine.stalls import map_stalls
from scoring.engine.survey import Survey
from scoring.engine.table import score_table, table_cost
from scoring.engine.work import Work
from scoring.errors import TextError
from scoring.given_menus import check_size
from scoring.lexicon import lexicon_for
from scoring.positions import Position, find_positions
from scoring.progress import MENUS, STALL_MAP, TABLE, MemoryStore, Progress, Store
from scoring.recipe import (
    AUTOMATIC,
    BUDGETS,
    MAX_READINGS,
    MENU_SHARE_OF_BUDGET,
    PIPELINE_VERSION,
    Request,
    digest,
)

T = TypeVar("T")
Reporting = Generator[Progress, None, T]

NO_POSITION = "It has no word that can be opened: function words, names and numbers stay closed."
NO_ALTERNATIVE = "The model proposed no real word that could stand in place of any of its words."
NO_BUDGET = "The token budget is too small to open any of its words."


@dataclass
class _Part:
    """One passage, and what the stages have found out about it so far."""

    framed: FramedPassage
    positions: list[Position] = field(default_factory=list)
    spreads: list[float] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    reason: str = ""
    done: int = 0
    expected: int = 0


class Scoring:
    """One request under one pair of models. `run` does the work."""

    def __init__(self, request: Request, models: Models, store: Store | None = None) -> None:
        if not request.text:
            raise TextError("There is no text to score.")
        self._request, self._models = request, models
        self._store = store or MemoryStore()
        on_cpu = models.target.scorer.device.type == "cpu"
        automatic = "standard" if on_cpu else "full"
        self._budget_name = automatic if request.budget == AUTOMATIC else request.budget
        budget = BUDGETS[self._budget_name]
        self._tokens = budget.tokens or float("inf")
        self._most_menus = request.positions or budget.positions
        self._limits = passage_limits(models.target, models.draft)
        self._parts = [
            _Part(framed) for framed in cut_for(models.target, request.text, self._limits)
        ]
        self._evaluated = 0

    @property
    def recipe(self) -> dict[str, Any]:
        """All that affects the result except the text."""
        draft = self._models.draft
        return {
            **self._models.target.recipe,
            "draft_model": draft.name,
            "draft_revision": draft.revision,
            "pipeline": PIPELINE_VERSION,
            "language": self._request.language,
            "budget": self._budget_name,
            "positions": self._most_menus,
            "pins": list(self._request.pins),
            "passage_tokens": self._limits[0],
            "context_tokens": self._limits[1],
        }

    @property
    def menus(self) -> list[Menu]:
        """The menus chosen so far: all of them, once the table stage is reported."""
        return [menu for part in self._parts for menu in part.menus]

    def run(self) -> Reporting[Document]:
        """Choose menus and score their tables, reporting before every pass of a model."""
        request = self._request
        positions = find_positions(request.text, lexicon_for(request.language), request.pins)
        for part in self._parts:
            passage = part.framed.passage
            part.positions = [
                position
                for position in positions
                if passage.start <= position.word.start and position.word.end <= passage.end
            ]
            length = len(part.framed.published)
            unlimited = length * (MAX_READINGS // 3 + 6 * len(part.positions))
            part.expected = int(min(self._tokens, unlimited))
        for part in self._parts:
            yield from self._map_stalls(part)
        for part in self._parts:
            yield from self._choose_menus(part)
        return (yield from self._score_tables(self.recipe))

    def run_with(self, menus: Sequence[Menu]) -> Reporting[Document]:
        """Score the tables of `menus`, whatever the budget."""
        for part in self._parts:
            passage = part.framed.passage
            part.menus = [
                m for m in menus if passage.start <= m["start"] and m["end"] <= passage.end
            ]
            check_size(part.menus)
            part.reason = "No menu was given for it."
            part.expected = table_cost(part.framed, part.menus)
        if sum(len(part.menus) for part in self._parts) < len(menus):
            raise TextError("A menu lies across the break between two passages of this long poem.")
        passage_tokens, context_tokens = self._limits
        recipe = {"passage_tokens": passage_tokens, "context_tokens": context_tokens}
        return (yield from self._score_tables(self._models.target.recipe | recipe))

    def _map_stalls(self, part: _Part) -> Reporting[None]:
        lexicon = lexicon_for(self._request.language)
        spent = 0
        for model in (self._models.draft, self._models.target):
            framed = FramedPassage(model, part.framed.passage)
            key = self._key(STALL_MAP, part, framed.key)
            work = self._remember(
                STALL_MAP, key, partial(map_stalls, framed, part.positions, lexicon)
            )
            part.spreads = (yield from self._report(STALL_MAP, part, work))["spreads"]
            part.done = spent = spent + len(framed.published)

    def _choose_menus(self, part: _Part) -> Reporting[None]:
        lexicon = lexicon_for(self._request.language)

        def remember(name: Any, begin: Callable[[], Work[Any]]) -> Work[Any]:
            return self._remember(MENUS, self._key(MENUS, part, name), begin)

        spent, allowance = part.done, self._tokens * MENU_SHARE_OF_BUDGET
        survey = Survey(part.framed, lexicon)
        work = survey_shortlist(survey, part.positions, part.spreads, allowance, remember)
        found, cost = yield from self._report(MENUS, part, work)
        part.done = spent + cost
        ranked = rank_menus([(part.positions[at], candidates) for at, candidates in found.items()])
        part.menus = choose_menus(
            ranked,
            self._most_menus,
            fits=lambda menus: part.done + table_cost(part.framed, menus) <= self._tokens,
            clashes=partial(spoil_each_other, self._request.text, lexicon),
        )
        part.expected = part.done + table_cost(part.framed, part.menus)
        if not part.positions:
            part.reason = NO_POSITION
        else:
            part.reason = NO_ALTERNATIVE if found and not ranked else NO_BUDGET
        yield self._progress(MENUS)

    def _score_tables(self, recipe: dict[str, Any]) -> Reporting[Document]:
        tables: list[Table] = []
        for part in self._parts:
            work = score_table(part.framed, part.menus, self._store)
            scores = yield from self._report(TABLE, part, work)
            part.done = part.expected
            passage = part.framed.passage
            table: Table = {
                "start": passage.start,
                "end": passage.end,
                "menus": part.menus,
                "scores": scores,
                "tokens": part.expected,
            }
            if not part.menus:
                table["reason"] = part.reason
            tables.append(table)
        return {
            "format": FORMAT,
            "text": self._request.text,
            "checksum": self._request.checksum,
            "recipe": recipe,
            "passages": tables,
        }

    def _key(self, stage: str, part: _Part, name: Any) -> str:
        """Names a result by the passage alone, so that editing another passage leaves it valid."""
        base = part.framed.passage.start
        positions = [
            (p.word.start - base, p.pinned, p.previous, p.neighbours) for p in part.positions
        ]
        return digest(
            stage, PIPELINE_VERSION, part.framed.key, self._request.language, positions, name
        )

    def _remember(self, stage: str, key: str, begin: Callable[[], Work[Any]]) -> Work[Any]:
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
