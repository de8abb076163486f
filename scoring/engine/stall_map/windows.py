"""A long text as overlapping windows, so that a map takes the same memory at any length."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from scoring.engine.core.codec import Codec
from scoring.engine.core.model import LanguageModel

WINDOW_TOKENS = 2048

_MOST_CHARACTERS_A_TOKEN = 8
# Tokenizers start afresh where white space begins. A word that is broken over a line stays whole.
_CUTS = [regex.compile(rf"(?r)(?<=[^\s\-\u2010]){each}") for each in (r"\n", r"\s")]
_WORD_START = regex.compile(r"(?<=\s)\S")


@dataclass(frozen=True)
class Window:
    """The models read from `context` to `end`, and the text from `start` on is mapped."""

    context: int
    start: int
    end: int


def window_limits(*models: LanguageModel) -> tuple[int, int]:
    """The most tokens in a window, and the most of them that repeat the window before."""
    room = min(model.context_length - len(model.codec.frame_tokens) for model in models)
    size = min(WINDOW_TOKENS, room - 16)  # Cutting a text can add a token or two.
    return size, size // 4


def window_at(text: str, start: int, codecs: Sequence[Codec], limits: tuple[int, int]) -> Window:
    size, overlap = limits
    context = lowest = max(0, start - _MOST_CHARACTERS_A_TOKEN * overlap)
    for codec in codecs if start else ():
        offsets = codec.encode_with_offsets(text[lowest:start])[1]
        context = max(context, lowest + (offsets[-overlap][1] if len(offsets) > overlap else 0))
    if context and (found := _WORD_START.search(text, context, (context + start) // 2)):
        context = found.start()

    end = min(len(text), context + _MOST_CHARACTERS_A_TOKEN * size)
    for codec in codecs:
        offsets = codec.encode_with_offsets(text[context:end])[1]
        end = context + offsets[size][0] if len(offsets) > size else end
    if end < len(text):
        cuts = (cut.search(text, (start + end) // 2 + 1, end) for cut in _CUTS)
        end = next((found.start() for found in cuts if found), end)
    return Window(context, start, max(end, start + 1))
