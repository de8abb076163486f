"""How many tokens' keys and values a request for continuations may hold."""

import sys
from collections.abc import Sequence
from functools import cache, lru_cache

import torch

from scoring.engine.core.devices import free_memory
from scoring.engine.core.model import LanguageModel
from scoring.engine.core.work import finish

_CPU_BYTES = 2_000_000_000
_COPIES = 2
"""While a cache grows, or is begun from the last prompt's, the old one is held too."""
_SPARE_TOKENS = 256
"""The room that a cache keeps beyond its tokens."""


def most_cached_tokens(models: Sequence[LanguageModel]) -> int:
    """The most tokens that each of the models may hold, when all of them are used together."""
    size = sum(map(bytes_of_a_token, models))
    if not size:
        return sys.maxsize
    return budget_on(models[0].scorer.device) // (_COPIES * size) - _SPARE_TOKENS


@cache
def budget_on(device: torch.device) -> int:
    """In bytes: on a GPU, half of what is free, which leaves the other half for a pass.

    It is settled once, so that a paused request is resumed with the same prompt.
    """
    return _CPU_BYTES if device.type == "cpu" else free_memory(device) // 2


@lru_cache(maxsize=4)
def bytes_of_a_token(model: LanguageModel) -> int:
    """Measured, since architectures differ. A model that is run in plain batches has no cache."""
    past = finish(model.scorer.trunk([model.codec.end_token])).past
    return sum(keys.nbytes + values.nbytes for keys, values in past)
