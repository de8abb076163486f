"""Projections and attention, arranged for the hardware.

With AVX-512, float32 projections go through oneDNN, since `F.linear` uses MKL, which is then less
than half as fast on AMD processors. Without it MKL is the faster. On a GPU they may go through
bfloat16 in two parts: see `split_product`.
"""

from functools import cache
from math import gcd

import torch
import torch.nn.functional as F
from torch import Tensor

from scoring.engine.core.network import additive, widened

# oneDNN compiles and keeps a kernel for every shape that it meets. Rounding rows up to this
# keeps that number, and so the worker's memory, small.
_ROWS = 16
_USUAL_ROWS = 512
_BLOCK = 64

# A split takes four more launches than widening the weights does. These are estimates for a card
# of 20 TFLOP/s and 500 GB/s that launches in 5 microseconds: the multiplications that it does in
# the time of four launches, and the rows of a product that take as long as widening its weights.
_WORK_OF_LAUNCHES = 200_000_000
_ROWS_OF_WIDENING = 160


@cache
def _has_onednn() -> bool:
    return (
        torch.backends.cpu.get_cpu_capability() == "AVX512"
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


def padded_if_many(values: Tensor) -> Tensor:
    """A step of decoding has a handful of rows, and padding those would slow it by a third."""
    return values if len(values) < _ROWS else padded_rows(values)


def split_product(inputs: Tensor, weight: Tensor) -> Tensor:
    """Float32 `inputs` times bfloat16 weights, at about float32's precision, on tensor cores.

    Rounding the inputs to bfloat16 would move a poem's score by a quarter of a nat. So what the
    rounding leaves over is multiplied too, and both products are added in float32.
    """
    high = inputs.bfloat16()
    parts = torch.cat([high, (inputs - high).bfloat16()])
    of_high, of_low = torch.mm(parts, weight.T, out_dtype=torch.float32).chunk(2)
    return of_high + of_low


def splits_faster(rows: int, weight: Tensor) -> bool:
    """Whether to split a product, or to widen its bfloat16 weights for a float32 one.

    A large matrix is always split: with few rows the time goes on reading it, and a split reads it
    once, at half the width. A small one with few rows is bound by launches.
    """
    return (rows + _ROWS_OF_WIDENING) * weight.numel() > _WORK_OF_LAUNCHES


class Linear:
    """Several projections of one input, fused. For oneDNN the weights are laid out once.

    `gain` scales the input's columns first, as the weights of a normalisation do. Weights that
    are narrower than the input are multiplied by `split_product`, where that is faster.
    """

    def __init__(
        self, weights: list[Tensor], bias: Tensor | None = None, gain: Tensor | None = None
    ) -> None:
        weight = torch.cat(weights) if len(weights) > 1 else weights[0]
        if gain is not None and torch.finfo(weight.dtype).bits > 16:
            weight, gain = weight * gain, None
        self._packed, self._on_cpu = uses_onednn(weight), weight.device.type == "cpu"
        if self._packed:
            weight = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
        self._weight, self._bias, self._gain = weight, bias, gain

    def __call__(self, inputs: Tensor, silu: bool = False) -> Tensor:
        if self._packed:
            return _onednn(inputs, self._weight, self._bias, "swish" if silu else "none")
        inputs = inputs if self._gain is None else inputs * self._gain
        weight = self._weight
        if weight.dtype != inputs.dtype:
            splits = splits_faster(len(inputs), weight)
            product = split_product(inputs, weight) if splits else inputs @ weight.float().T
        elif self._on_cpu and len(inputs) < _ROWS:  # MKL is then a third faster this way round.
            product = (weight @ inputs.T).T.contiguous()
        else:
            product = inputs @ weight.T
        product = product if self._bias is None else product.add_(self._bias)
        return F.silu(product, inplace=True) if silu else product


def rms_normalised(states: Tensor, epsilon: float) -> Tensor:
    """`F.rms_norm` without a gain, in two passes over `states` instead of three."""
    lengths = torch.linalg.vector_norm(widened(states), dim=-1, keepdim=True)
    normalised: Tensor = states * lengths.square_().div_(states.shape[-1]).add_(epsilon).rsqrt_()
    return normalised.to(states.dtype)


class Attention:
    """Grouped-query attention under one mask, for every layer of a pass.

    In a tree most of the mask is empty. So the queries go in blocks, each against only the keys
    that one of its queries sees. On a GPU, and when decoding, a single block is used.
    """

    def __init__(
        self, mask: Tensor, like: Tensor, heads_in_group: int, in_blocks: bool = True
    ) -> None:
        size = gcd(len(mask), _BLOCK) if in_blocks and mask.device.type == "cpu" else len(mask)
        blocks = mask.view(-1, size, mask.shape[1])
        self._seen: Tensor | None = None
        if len(blocks) > 1:
            is_seen = blocks.any(1)
            longest = int(is_seen.sum(1).max())
            # Seen keys first; a block that sees fewer is filled out with keys that it masks.
            self._seen = is_seen.logical_not().argsort(dim=1, stable=True)[:, :longest].contiguous()
            blocks = blocks.gather(2, self._seen[:, None].expand(-1, size, -1))
        self._bias = additive(blocks, like.dtype).repeat_interleave(heads_in_group, 1)[:, None]

    def __call__(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Queries are (tokens, heads, width) and scaled; keys and values (groups, keys, width)."""
        blocks, groups, width = len(self._bias), len(keys), queries.shape[-1]
        # The heads that share a group's keys are stacked as further queries of one head.
        grouped = queries.unflatten(0, (blocks, -1)).unflatten(2, (groups, -1)).transpose(1, 2)
        mixed = F.scaled_dot_product_attention(
            grouped.reshape(blocks, groups, -1, width),
            self._by_block(keys),
            self._by_block(values),
            self._bias,
            scale=1.0,
        )
        return mixed.reshape(grouped.shape).transpose(1, 2).reshape(len(queries), -1)

    def _by_block(self, cached: Tensor) -> Tensor:
        if self._seen is None:
            return cached[None]
        taken = cached.index_select(1, self._seen.view(-1))
        return taken.view(len(cached), *self._seen.shape, -1).transpose(0, 1)
