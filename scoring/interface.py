"""What `scoring.load` returns."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from operator import index
from typing import Any

from scoring.engine.core.hub import OnDownload
from scoring.engine.core.model import Models, load_masked_model
from scoring.engine.core.work import finish
from scoring.engine.menus.pipeline import Scoring
from scoring.engine.menus.weighing import Weighing
from scoring.engine.stall_map.mapper import Mapper
from scoring.errors import TextError
from scoring.given_menus import parse_menus
from scoring.language.guess import guess_language
from scoring.language.lexicon import is_english
from scoring.progress import MemoryStore, Progress
from scoring.recipe import AUTOMATIC, BUDGETS, MAX_POSITIONS, MAX_READINGS, Request
from scoring.results import Remix, Weighings, Words
from scoring.stall_map import figures
from scoring.text import MAX_CHARACTERS, normalise, validate
from scoring.weighed import MAX_TRIED_LENGTH


class LoadedModels:
    """A target and a draft model, ready for any number of texts."""

    def __init__(self, models: Models, masked_model: str | None, on_download: OnDownload) -> None:
        self._models, self._masked_model, self._on_download = models, masked_model, on_download

    def __repr__(self) -> str:
        return str(self._models.placement)

    def words(self, text: str) -> Words:
        """A row for each word of `text`, which is read exactly as it is given."""
        mapper = self.mapper(text)
        pieces = (piece for section in mapper.sections() for piece in section.pieces)
        return Words.of(text, pieces, mapper.recipe)

    def weigh(self, text: str, start: int, end: int, alternatives: Iterable[str]) -> Weighings:
        """Score the whole text with each alternative in place of `text[start:end]`.

        The words that stand there come first. A longer phrase pays for its length.
        """
        _check(text, MAX_CHARACTERS)
        start, end = index(start), index(end)  # A data frame gives NumPy's integers.
        if end <= start:
            raise TextError(f"The place {start}–{end} is empty. Its end must follow its start.")
        if start < 0 or end > len(text):
            raise TextError(f"The place is {start}–{end}, but the text runs from 0 to {len(text)}.")
        alternatives = [] if isinstance(alternatives, str) else list(alternatives)
        if not 0 < len(alternatives) < MAX_READINGS:
            raise TextError(f'Give a list of 1 to {MAX_READINGS - 1:,} alternatives, as ["rain"].')
        for each in alternatives:
            _check(each, MAX_TRIED_LENGTH, "alternative")
        weighing = Weighing(Request(text, guess_language(text)), self._models, start, end)
        rows = finish(weighing.weigh(alternatives, MemoryStore()))
        return Weighings.of(rows, weighing.recipe)

    def remix(
        self,
        text: str,
        *,
        language: str | None = None,
        budget: str = AUTOMATIC,
        positions: int | None = None,
        menus: list[dict[str, Any]] | None = None,
        on_progress: Callable[[Progress], object] = lambda _: None,
    ) -> Remix:
        """Propose and score alternatives for a poem's words, or score the `menus` that are given.

        Offsets are those of the document's own `text`, which is tidied as a site would store it.
        """
        scoring = self.scoring(text, language, budget, positions, proposing=menus is None)
        if menus is None:
            return Remix(finish(scoring.run(), on_progress))
        return Remix(finish(scoring.run_with(parse_menus(menus, normalise(text))), on_progress))

    def mapper(self, text: str) -> Mapper:
        """For the commands, which take a long text a section at a time. It is internal."""
        _check(text, figures.MAX_CHARACTERS)
        return Mapper(text, self._models)

    def scoring(
        self, text: str, language: str | None, budget: str, positions: int | None, proposing: bool
    ) -> Scoring:
        """For the commands, which look for a kept result by its recipe. It is internal."""
        _check(text, MAX_CHARACTERS)
        if budget not in (AUTOMATIC, *BUDGETS):
            raise TextError(f"The budget must be {', '.join(BUDGETS)} or {AUTOMATIC}.")
        if positions is not None and not 1 <= positions <= MAX_POSITIONS:
            raise TextError(f"A table may have from 1 to {MAX_POSITIONS} positions.")
        request = Request(normalise(text), language or guess_language(text), budget, positions)
        needs_masked = proposing and is_english(request.language)
        return Scoring(request, self._with_masked if needs_masked else self._models)

    @cached_property
    def _with_masked(self) -> Models:
        """Only proposing needs it, so it is not downloaded for anything else."""
        device = str(self._models.target.scorer.device)
        masked = load_masked_model(self._masked_model, device, self._on_download)
        return replace(self._models, masked=masked)


def _check(text: object, limit: int, name: str = "text") -> None:
    if not isinstance(text, str):
        raise TextError(f"The {name} must be a string, not {type(text).__name__}.")
    if not text.strip():
        raise TextError(f"The {name} is empty.")
    validate(text, limit)
