"""A text's stall map, a window at a time: one pass each of the draft and the target model."""

from math import prod
from typing import Any

import torch

from scoring.engine.core.model import Models
from scoring.engine.core.work import Work
from scoring.engine.stall_map.tokens import WindowPass
from scoring.engine.stall_map.windows import window_at, window_limits
from scoring.language.guess import guess_language
from scoring.stall_map.figures import DRAFT, FORMAT, TARGET, Piece, Section, tally_of
from scoring.stall_map.word_ends import (
    find_segments,
    is_boundary,
    pays_for_its_end,
    segment_surprisals,
    share_out,
)

_ROW_WIDTH = 4
"""A row of the vocabulary is held in several forms, and takes the room of this many tokens."""


class Mapper:
    def __init__(self, text: str, models: Models) -> None:
        self._text, self._models = text, models
        self._distinct = list(dict.fromkeys([models.draft, models.target]))
        self._limits = window_limits(*self._distinct)
        self._language = guess_language(text)

    @property
    def recipe(self) -> dict[str, Any]:
        """All that affects the map except the text. Only maps of one recipe can be compared."""
        return {
            "format": FORMAT,
            DRAFT: self._models.draft.recipe,
            TARGET: self._models.target.recipe,
            "window_tokens": self._limits[0],
            "overlap_tokens": self._limits[1],
        }

    def section_at(self, start: int) -> Work[Section]:
        """The first section starts at 0, and each next one where the last ended."""
        codecs = [model.codec for model in self._distinct]
        window = window_at(self._text, start, codecs, self._limits)
        passes = [WindowPass(model, self._text, window, self._language) for model in self._distinct]
        for window_pass in passes:
            yield from window_pass.begin()
        draft, target = passes[0], passes[-1]
        is_shared = draft.ids == target.ids and codecs[0].pieces == codecs[-1].pieces
        acceptances: list[float] = []

        def take(first: int, stop: int) -> None:
            rows = [
                each.take(first, min(stop, len(each.ids) + 1))
                for each in passes
                if first <= len(each.ids)
            ]
            if is_shared:
                size = min(each.shape[1] for each in rows)
                shared = torch.minimum(rows[0][:, :size], rows[-1][:, :size])
                acceptances.extend(shared.sum(1).tolist())

        count = max(len(each.ids) for each in passes) + 1
        yield from target.model.scorer.room.in_steps(count, take, _ROW_WIDTH, lambda _: 0)
        acceptances = [min(1.0, each) for each in acceptances[:-1]]
        pieces = self._pieces(start, window.end, draft, target, acceptances)
        tokens = {DRAFT: draft.tokens, TARGET: target.tokens}
        return Section(start, window.end, pieces, tokens, tally_of(pieces, acceptances))

    def _pieces(
        self, start: int, end: int, draft: WindowPass, target: WindowPass, acceptances: list[float]
    ) -> list[Piece]:
        text, before = self._text[start:end], self._text[max(0, start - 100) : start]
        segments, last = find_segments(text), find_segments(before)[-1:]
        follows_word = any(s.end == len(before) and pays_for_its_end(before, s) for s in last)
        figures = []
        for window_pass in (draft, target):
            token_parts = share_out(
                segments, [(first - start, last - start) for first, last in window_pass.offsets]
            )
            surprisals = [token.surprisal for token in window_pass.tokens]
            boundaries = [is_boundary(token.text) for token in window_pass.tokens]
            figures.append(
                segment_surprisals(
                    text,
                    segments,
                    token_parts,
                    surprisals,
                    boundaries,
                    window_pass.endings,
                    follows_word,
                )
            )
        return [
            Piece(
                start + segment.start,
                start + segment.end,
                segment.kind,
                round(under_draft, 4),
                round(under_target, 4),
                round(prod(acceptances[at] ** part for at, part in owned), 5)
                if acceptances
                else None,
            )
            for segment, under_draft, under_target, owned in zip(
                segments, *figures, token_parts, strict=True
            )
        ]
