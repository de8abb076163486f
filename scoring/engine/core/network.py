"""The interface that the scorer needs of a network, and an adapter for transformers models."""

import inspect
from typing import Any, Protocol

import torch
from torch import Tensor
from transformers import DynamicCache

Past = list[tuple[Tensor, Tensor]]
"""Each layer's keys and values, shaped (heads, tokens, width)."""


class Network(Protocol):
    def forward(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, past: Past
    ) -> tuple[Tensor, Past]:
        """A state for each token, and `past` with the tokens added.

        `mask[i, j]` says whether token `i` attends to token `j` of the past and the new together.
        """

    def distributions(self, states: Tensor) -> Tensor:
        """Log-probabilities over the whole vocabulary after each state."""

    def log_probabilities(self, states: Tensor, rows: Tensor, targets: Tensor) -> Tensor:
        """The log-probability of each `targets[i]` after `states[rows[i]]`."""


def widened(values: Tensor) -> Tensor:
    """Half-precision values as float32; float32 and float64 as they are."""
    return values.to(torch.promote_types(values.dtype, torch.float32))


def additive(mask: Tensor, dtype: torch.dtype) -> Tensor:
    blank = torch.zeros(mask.shape, dtype=dtype, device=mask.device)
    return blank.masked_fill_(~mask, torch.finfo(dtype).min)


class StockNetwork:
    """Any transformers model that honours a 4D mask and position ids. Its states are logits."""

    def __init__(self, model: Any) -> None:
        self._model = model
        # transformers 5 is renaming this argument.
        named = inspect.signature(model.forward).parameters
        self._cache_argument = "cache" if "cache" in named else "past_key_values"

    def forward(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, past: Past
    ) -> tuple[Tensor, Past]:
        cache: Any = DynamicCache()
        for layer, (keys, values) in enumerate(past):
            cache.update(keys[None], values[None], layer)
        logits = self._model(
            input_ids=tokens[None],
            position_ids=positions[None],
            attention_mask=additive(mask, self._model.dtype)[None, None],
            use_cache=True,
            **{self._cache_argument: cache},
        ).logits
        return logits[0], [(layer.keys[0], layer.values[0]) for layer in cache.layers]

    def distributions(self, states: Tensor) -> Tensor:
        return widened(states).log_softmax(-1)

    def log_probabilities(self, states: Tensor, rows: Tensor, targets: Tensor) -> Tensor:
        return self.distributions(states)[rows, targets]
