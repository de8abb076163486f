"""Matrix products and attention: through oneDNN for float32 on an x86 CPU, else plain torch.

`F.linear` and torch's attention go through MKL, which on AMD processors reaches under half of
oneDNN's rate.
"""

import platform
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor

from scoring.engine.network import additive, widened

# oneDNN compiles and keeps a kernel for every shape that it meets. Rounding sizes up to these
# keeps that number, and so the worker's memory, small.
_ROWS = 16
_KEYS = 32
_BLOCK = 128
_USUAL_ROWS = 512


@cache
def _has_onednn() -> bool:
    return (
        platform.machine().lower() in ("x86_64", "amd64")
        and hasattr(torch.ops.mkldnn, "_reorder_linear_weight")
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    )


def uses_onednn(like: Tensor) -> bool:
    return like.device.type == "cpu" and like.dtype == torch.float32 and _has_onednn()


def _onednn(
    inputs: Tensor, weight: Tensor, bias: Tensor | None = None, then: str = "none"
) -> Tensor:
    product: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, then, [], "")
    return product


def padded_rows(values: Tensor) -> Tensor:
    """`values` with its last row repeated up to a size that kernels are compiled for."""
    missing = -len(values) % _ROWS
    return (
        torch.cat([values, values[-1:].expand(missing, *values.shape[1:])]) if missing else values
    )


class Linear:
    """Several projections of one input, fused. For oneDNN the weights are laid out once.

    `gain` scales the input's columns first, as the weights of a normalisation do.
    """

    def __init__(
        self, weights: list[Tensor], bias: Tensor | None = None, gain: Tensor | None = None
    ) -> None:
        weight = torch.cat(weights) if len(weights) > 1 else weights[0]
        self._packed = uses_onednn(weight)
        if self._packed:
            weight = weight if gain is None else weight * gain
            weight = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
        self._weight, self._bias, self._gain = weight, bias, gain

    def __call__(self, inputs: Tensor, silu: bool = False) -> Tensor:
        if self._packed:
            return _onednn(inputs, self._weight, self._bias, "swish" if silu else "none")
        inputs = inputs if self._gain is None else inputs * self._gain
        product = F.linear(inputs, self._weight, self._bias)
        return F.silu(product, inplace=True) if silu else product


def rms_normalised(states: Tensor, epsilon: float) -> Tensor:
    """`F.rms_norm` without a gain, in two passes over `states` where that takes three."""
    lengths = torch.linalg.vector_norm(widened(states), dim=-1, keepdim=True)
    normalised: Tensor = states * lengths.square_().div_(states.shape[-1]).add_(epsilon).rsqrt_()
    return normalised.to(states.dtype)


class Attention:
    """Grouped-query attention under one mask, for every layer of a pass.

    In a tree, most of the mask is empty. For oneDNN the queries are taken in blocks, each against
    only the keys that one of its queries sees.
    """

    def __init__(self, mask: Tensor, like: Tensor) -> None:
        self._blocks: list[tuple[Tensor, Tensor]] = []
        if not uses_onednn(like):
            self._bias = additive(mask, like.dtype)
            return
        for block in mask.split(_BLOCK):
            seen = block.any(0).nonzero()[:, 0]
            padding = (0, -len(seen) % _KEYS)
            bias = additive(F.pad(block[:, seen], padding), like.dtype)
            self._blocks.append((F.pad(seen, padding), bias[:, None]))

    def __call__(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Queries are (tokens, heads, width) and scaled; keys and values (groups, keys, width)."""
        tokens, heads, width = queries.shape
        groups = len(keys)
        if not self._blocks:
            keys, values = (part.repeat_interleave(heads // groups, 0) for part in (keys, values))
            mixed = F.scaled_dot_product_attention(
                queries.transpose(0, 1)[None], keys[None], values[None], self._bias, scale=1.0
            )
            return mixed[0].transpose(0, 1).reshape(tokens, -1)

        grouped = queries.reshape(tokens, groups, -1).transpose(0, 1).contiguous()
        mixed = queries.new_empty(tokens, groups, grouped.shape[-1])
        parts = zip(grouped.split(_BLOCK, 1), mixed.split(_BLOCK), self._blocks, strict=True)
        for asking, answer, (seen, bias) in parts:
            seen_keys = keys.index_select(1, seen)
            seen_values = values.index_select(1, seen).transpose(1, 2)
            for group in range(groups):
                scores = _onednn(asking[group].view(-1, width), seen_keys[group])
                scores.view(len(bias), -1, len(seen)).add_(bias)
                weights = torch.softmax(scores, -1, out=scores)
                answer[:, group] = _onednn(weights, seen_values[group]).view(len(bias), -1)
        return mixed.view(tokens, -1)
