"""The interface that the scorer needs of a network, and an adapter for transformers models."""

import inspect
from typing import Any, Protocol

import torch
from torch import Tensor
from transformers import DynamicCache

Past = list[tuple[Tensor, Tensor]]
"""Each layer's keys and values, shaped (heads, tokens, width)."""

FULL, SLIDING, CHUNKED = "full_attention", "sliding_attention", "chunked_attention"
WINDOWS = {SLIDING: "sliding_window", CHUNKED: "attention_chunk_size"}
"""For each kind of layer that sees only so far back, the setting that says how far."""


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


def layer_kinds(config: Any) -> set[str]:
    windowed = [kind for kind, setting in WINDOWS.items() if getattr(config, setting, None)]
    return set(getattr(config, "layer_types", None) or windowed or [FULL])


def _seen_by(kind: str, config: Any, mask: Tensor, positions: Tensor) -> Tensor:
    """What is left of a tree's `mask` in one kind of layer."""
    if kind == FULL:
        return mask
    # A token sees its ancestors, in their order. So counting them gives each one's position.
    keys, queries, size = mask.cumsum(1) - 1, positions[:, None], getattr(config, WINDOWS[kind])
    near: Tensor = keys > queries - size if kind == SLIDING else keys // size == queries // size
    return mask & near


class StockNetwork:
    """Any transformers model that honours a 4D mask and position ids. Its states are logits."""

    def __init__(self, model: Any) -> None:
        self._model, self._config = model, model.config.get_text_config()
        # transformers 5 is renaming this argument.
        named = inspect.signature(model.forward).parameters
        self._cache_argument = "cache" if "cache" in named else "past_key_values"

    def forward(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, past: Past
    ) -> tuple[Tensor, Past]:
        cache: Any = DynamicCache()
        for layer, (keys, values) in enumerate(past):
            cache.update(keys[None], values[None], layer)
        dtype = self._model.dtype
        masks = {
            kind: additive(_seen_by(kind, self._config, mask, positions), dtype)[None, None]
            for kind in layer_kinds(self._config)
        }
        logits = self._model(
            input_ids=tokens[None],
            position_ids=positions[None],
            attention_mask=masks if len(masks) > 1 else masks.popitem()[1],
            use_cache=True,
            **{self._cache_argument: cache},
        ).logits
        return logits[0], [(layer.keys[0], layer.values[0]) for layer in cache.layers]

    def distributions(self, states: Tensor) -> Tensor:
        return widened(states).log_softmax(-1)

    def log_probabilities(self, states: Tensor, rows: Tensor, targets: Tensor) -> Tensor:
        return self.distributions(states)[rows, targets]
