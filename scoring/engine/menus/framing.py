"""A passage as one model sees it: the frame, the text before it, the text, and its ending."""

from collections.abc import Iterator, Sequence
from typing import Any

import regex

from scoring.engine.core.masked import MaskedModel
from scoring.engine.core.model import LanguageModel
from scoring.engine.core.scorer import Trunk
from scoring.engine.core.tree import common_prefix
from scoring.engine.core.work import Work
from scoring.errors import TextError
from scoring.passages import CONTEXT_TOKENS, PASSAGE_TOKENS, Passage, cut
from scoring.recipe import PIPELINE_VERSION, digest

Substitution = tuple[int, int, str]
"""A start and an end in the whole poem, and the text that replaces what lies between."""

Reading = Sequence[Substitution]


def passage_limits(*models: LanguageModel) -> tuple[int, int]:
    """The most tokens in a passage and in the text before it. Small contexts get less."""
    room = min(model.context_length - len(model.codec.frame_tokens) for model in models)
    return min(PASSAGE_TOKENS, room * 2 // 5), min(CONTEXT_TOKENS, room // 5)


def scoring_recipe(model: LanguageModel, limits: tuple[int, int], composed: bool) -> dict[str, Any]:
    """All but the text that affects a reading's score."""
    return {
        **model.recipe,
        "composed": composed,
        "passage_tokens": limits[0],
        "context_tokens": limits[1],
    }


def proposing_recipe(masked: MaskedModel | None, language: str) -> dict[str, Any]:
    """What else affects the words that are proposed."""
    helper = {"masked_model": masked.name, "masked_revision": masked.revision} if masked else {}
    return {**helper, "pipeline": PIPELINE_VERSION, "language": language}


def cut_for(model: LanguageModel, text: str, limits: tuple[int, int]) -> Iterator["FramedPassage"]:
    return (FramedPassage(model, passage) for passage in cut(text, model.codec.count, *limits))


class FramedPassage:
    def __init__(self, model: LanguageModel, passage: Passage) -> None:
        self.model, self.passage = model, passage
        self.key = digest(model.recipe, passage.context, passage.text, passage.ending)
        """Identifies the passage by its content, so it survives edits that only move it."""
        self.published = self.encode([()])[0]
        self.first = max(1, common_prefix(self.before(passage.start), self.published[:-1]))
        """The index of the first token that is scored."""
        # A token that follows nothing has no probability, so the word that it begins stays fixed.
        unframed = regex.match(r"\s*\S+", "" if self.before(passage.start) else passage.text)
        self._fixed_until = passage.start + (unframed.end() if unframed else 0)

    def trunk(self) -> Work[Trunk]:
        """The published passage, evaluated and scored. The scorer keeps it for the next caller."""
        scorer = self.model.scorer
        return scorer.kept(self.published, scorer.scored_trunk)

    def holds(self, start: int, end: int) -> bool:
        """Whether other words can be scored in this place."""
        return self._fixed_until <= start and end <= self.passage.end

    def require_context(self, start: int) -> None:
        if self.passage.start <= start < self._fixed_until:
            raise TextError("With an empty frame the first word has no figures. Give a frame.")

    def encode(self, readings: Sequence[Reading]) -> list[list[int]]:
        """Each reading's tokens. A body is tokenised whole: a word affects its neighbours'."""
        passage, codec = self.passage, self.model.codec
        bodies = [
            passage.context + self._text(reading) + (passage.ending or "") for reading in readings
        ]
        end = [codec.end_token] if passage.ending is None else []
        return [codec.frame_tokens + body + end for body in codec.encode_all(bodies)]

    def before(self, offset: int) -> list[int]:
        """The tokens of the frame and of the published text up to `offset`."""
        text = self.passage.context + self.passage.text[: offset - self.passage.start]
        return self.model.codec.frame_tokens + self.model.codec.encode(text)

    def tokens_after(self, offset: int) -> int:
        return max(0, len(self.published) - len(self.before(offset)))

    def leading_up_to(self, offset: int) -> tuple[list[int], str]:
        """The tokens before the word at `offset`, and the space that its first token carries."""
        text = self.passage.context + self.passage.text[: offset - self.passage.start]
        tokens = self.model.codec.frame_tokens + self.model.codec.encode(text.removesuffix(" "))
        return tokens, " " if text.endswith(" ") else ""

    def name(self, reading: Reading) -> str:
        """The key of a reading's score among this passage's scores."""
        base = self.passage.start
        return "\x1f".join(f"{start - base}-{end - base}:{text}" for start, end, text in reading)

    def _text(self, reading: Reading) -> str:
        text, base = self.passage.text, self.passage.start
        for start, end, word in reversed(reading):
            text = text[: start - base] + word + text[end - base :]
        return text
