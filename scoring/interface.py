"""What `scoring.load` returns."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from scoring.document import MODEL
from scoring.engine.core.hub import OnDownload
from scoring.engine.core.masked import MaskedModel
from scoring.engine.core.model import Models, load_masked_model
from scoring.engine.core.work import finish
from scoring.engine.menus.pipeline import Scoring
from scoring.engine.menus.weighing import Weighing
from scoring.engine.stall_map.mapper import Mapper
from scoring.errors import TextError
from scoring.given_menus import GIVEN, parse_menus
from scoring.language.english import NEVER_PROPOSED
from scoring.language.guess import guess_language
from scoring.language.lexicon import is_english
from scoring.language.words import find_words
from scoring.masks import Mask
from scoring.places import check_apart, check_offsets, place_of, whole_number
from scoring.progress import MemoryStore, Progress
from scoring.recipe import (
    AUTOMATIC,
    BUDGETS,
    BY_INTERPLAY,
    MAX_POSITIONS,
    MAX_READINGS,
    TABLE_RULES,
    Request,
)
from scoring.results import Remix, Weighings, Words
from scoring.stall_map import figures
from scoring.text import MAX_CHARACTERS, check_frame, check_text, normalise
from scoring.weighed import MAX_TRIED_LENGTH


class LoadedModels:
    """A target and a draft model, ready for any number of texts."""

    def __init__(self, models: Models, masked_model: str | None, on_download: OnDownload) -> None:
        self._models, self._masked_model, self._on_download = models, masked_model, on_download
        self._with_frame = lru_cache(maxsize=4)(models.with_frame)

    def __repr__(self) -> str:
        return str(self._models.placement)

    def words(
        self, text: str | Iterable[str] | Mapping[Hashable, str], *, frame: str | None = None
    ) -> Words:
        """A row for each word of `text`, which is read exactly as it is given.

        With several texts, each row's `poem` is its text's key, or its index in a list.
        """
        if isinstance(text, str | bytes) or not isinstance(text, Iterable):
            mapper = self.mapper(text, frame)
            return Words.of(text, mapper.sections(), mapper.recipe)
        texts = list(text.items() if hasattr(text, "items") else enumerate(text))
        if not texts:
            raise TextError("There are no texts.")
        if len(dict(texts)) < len(texts):
            raise TextError("Two texts have the same key, so their words could not be told apart.")
        for key, each in texts:  # All of them first, so that a bad one is not told after an hour.
            try:
                check_text(each, figures.MAX_CHARACTERS)
            except TextError as error:
                raise TextError(f"Text {key!r}: {error}") from error
        return Words.joined([(key, self.words(each, frame=frame)) for key, each in texts])

    def weigh(
        self,
        text: str,
        start: int | str,
        end: int | Iterable[str] | None = None,
        alternatives: Iterable[str] | None = None,
        *,
        occurrence: int | None = None,
        cut_words: bool = False,
        frame: str | None = None,
    ) -> Weighings:
        """Score the whole text with each alternative in one place. The text's own words come first.

        Call it as `weigh(text, "knives", ["waves"])`, or as `weigh(text, 40, 46, ["waves"])`.
        """
        if alternatives is None and isinstance(end, Iterable):
            end, alternatives = None, end
        place = _place(text, start, end, occurrence, cut_words)
        tried = [] if alternatives is None or isinstance(alternatives, str) else list(alternatives)
        if not 0 < len(tried) < MAX_READINGS:
            raise TextError(f'Give a list of 1 to {MAX_READINGS - 1:,} alternatives, as ["rain"].')
        for each in tried:
            check_text(each, MAX_TRIED_LENGTH, "alternative")
            if not cut_words:
                check_apart(text, *place, each)
        weighing = Weighing(Request(text, guess_language(text)), self._framed(frame), *place)
        return Weighings.of(finish(weighing.weigh(tried, MemoryStore())), GIVEN, weighing.recipe)

    def propose(
        self,
        text: str,
        start: int | str,
        end: int | None = None,
        *,
        occurrence: int | None = None,
        frame: str | None = None,
    ) -> Weighings:
        """The menu of one word, weighed. Name the word, or give its offsets."""
        first, last = _place(text, start, end, occurrence, cut_words=False)
        if (first, last) not in [(word.start, word.end) for word in find_words(text)]:
            raise TextError(f"Proposals are for one whole word, and “{text[first:last]}” is not.")
        request = Request(text, guess_language(text))
        weighing = Weighing(request, self._proposing(request, frame), first, last)
        proposed = finish(weighing.propose(Mask((), NEVER_PROPOSED)))
        rows = finish(weighing.weigh(proposed, MemoryStore()))
        return Weighings.of(rows, MODEL, weighing.recipe | weighing.proposing_recipe)

    def remix(
        self,
        text: str,
        *,
        language: str | None = None,
        budget: str = AUTOMATIC,
        positions: int | Iterable[str] | None = None,
        table_words: str = BY_INTERPLAY,
        menus: list[dict[str, Any]] | None = None,
        frame: str | None = None,
        on_progress: Callable[[Progress], object] = lambda _: None,
    ) -> Remix:
        """Propose and score alternatives for a poem's words, or score the `menus` that are given.

        Offsets are those of the document's own `text`, which is tidied as a site would store it.
        """
        scoring = self.scoring(text, language, budget, positions, table_words, menus is None, frame)
        if menus is None:
            return Remix(finish(scoring.run(), on_progress))
        return Remix(finish(scoring.run_with(parse_menus(menus, normalise(text))), on_progress))

    def mapper(self, text: str, frame: str | None = None) -> Mapper:
        """For the commands, which take a long text a section at a time. It is internal."""
        check_text(text, figures.MAX_CHARACTERS)
        return Mapper(text, self._framed(frame))

    def scoring(
        self,
        text: str,
        language: str | None,
        budget: str,
        positions: int | Iterable[str] | None,
        table_words: str,
        proposing: bool,
        frame: str | None = None,
    ) -> Scoring:
        """For the commands, which look for a kept result by its recipe. It is internal."""
        check_text(text, MAX_CHARACTERS)
        if budget not in (AUTOMATIC, *BUDGETS):
            raise TextError(f"The budget must be {', '.join(BUDGETS)} or {AUTOMATIC}.")
        if table_words not in TABLE_RULES:
            raise TextError(f"A table's words are chosen by {' or '.join(TABLE_RULES)}.")
        text = normalise(text)
        request = Request(text, language or guess_language(text), budget, *_table(text, positions))
        models = self._proposing(request, frame) if proposing else self._framed(frame)
        return Scoring(request, models, table_words=table_words)

    def _framed(self, frame: str | None) -> Models:
        check_frame(frame)
        return self._models if frame is None else self._with_frame(frame)

    def _proposing(self, request: Request, frame: str | None) -> Models:
        models = self._framed(frame)
        return replace(models, masked=self._masked) if is_english(request.language) else models

    @cached_property
    def _masked(self) -> MaskedModel | None:
        """Only proposing needs it, so it is not downloaded for anything else."""
        device = str(self._models.target.scorer.device)
        return load_masked_model(self._masked_model, device, self._on_download)


def _place(
    text: str, start: object, end: object, occurrence: int | None, cut_words: bool
) -> tuple[int, int]:
    check_text(text, MAX_CHARACTERS)
    if isinstance(start, str) == (end is not None) or (end is not None and occurrence is not None):
        raise TextError(
            "Give a place either by its words, with an occurrence if need be, or by two offsets."
        )
    if not isinstance(start, str):
        return check_offsets(text, start, end, cut_words)
    return place_of(text, start, occurrence)


def _table(text: str, positions: object) -> tuple[int | None, tuple[int, ...]]:
    """How many words a table has at most, and the offsets of those that are named."""
    if positions is None:
        return None, ()
    pins: list[int] = []
    if isinstance(positions, Iterable):
        for each in [positions] if isinstance(positions, str) else positions:
            word, occurrence = each if isinstance(each, tuple) and len(each) == 2 else (each, None)
            if not isinstance(word, str) or len(find_words(word)) != 1:
                raise TextError(f"Each of the positions must be one word, and {each!r} is not.")
            pins.append(place_of(text, word, occurrence)[0])
        positions = len(set(pins))
    if not 1 <= (count := whole_number(positions, "number of positions")) <= MAX_POSITIONS:
        raise TextError(f"A table may have from 1 to {MAX_POSITIONS} positions.")
    return count, tuple(sorted(set(pins)))
