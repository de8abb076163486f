"""The Llama architecture (SmolLM2, Mistral, Qwen2) written out for speed.

It computes what the stock model does, with fused projections and an output layer in tiles.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from scoring.engine.core.kernels import (
    Attention,
    Linear,
    padded_if_many,
    padded_rows,
    rms_normalised,
    uses_onednn,
)
from scoring.engine.core.network import FULL, Past, layer_kinds, widened

# On a CPU a tile's logits stay in the cache; a GPU prefers fewer, larger products.
_CPU_TILE = 1024
_GPU_TILE = 16384
_SPARE_TOKENS = 256

_Remember = Callable[[int, Tensor, Tensor], tuple[Tensor, Tensor]]
"""Takes a layer's number and its new keys and values; returns all that it attends to."""


def is_llama(config: Any) -> bool:
    return (
        config.model_type in ("llama", "mistral", "qwen2")
        and config.hidden_act == "silu"
        and layer_kinds(config) == {FULL}
        and config.rope_parameters["rope_type"] in ("default", "linear", "llama3")
    )


class _Weights:
    """Brings weights to the device as they are stored, and converts them there."""

    def __init__(self, device: torch.device, dtype: torch.dtype, splits: bool) -> None:
        self._device, self._dtype, self._splits = device, dtype, splits

    def take(self, stored: Tensor, dtype: torch.dtype | None = None) -> Tensor:
        # On a CPU too it is a copy. One view of the file would keep all of its pages in memory.
        moved = stored.data.to(self._device)
        return moved.to(dtype or self._dtype, copy=self._device.type == "cpu")

    def matrix(self, stored: Tensor) -> Tensor:
        """For a split product it is in bfloat16, if that loses nothing of it."""
        is_narrow = self._splits and (
            stored.dtype == torch.bfloat16 or torch.equal(stored.bfloat16().to(stored), stored)
        )
        return self.take(stored, torch.bfloat16 if is_narrow else None)


class _Layer:
    def __init__(self, stock: Any, weights: _Weights) -> None:
        def fuse(*modules: Any, norm: Any = None) -> Linear:
            biases = [module.bias for module in modules if module.bias is not None]
            return Linear(
                [weights.matrix(module.weight) for module in modules],
                weights.take(torch.cat(biases)) if biases else None,
                None if norm is None else weights.take(norm.weight),
            )

        attention, mlp = stock.self_attn, stock.mlp
        self.project = fuse(
            attention.q_proj, attention.k_proj, attention.v_proj, norm=stock.input_layernorm
        )
        self.mix = fuse(attention.o_proj)
        self.gate = fuse(mlp.gate_proj, norm=stock.post_attention_layernorm)
        self.up = fuse(mlp.up_proj, norm=stock.post_attention_layernorm)
        self.down = fuse(mlp.down_proj)


class LlamaNetwork:
    """It copies the stock model's weights one at a time, and computes in `dtype` or in theirs."""

    def __init__(
        self,
        model: Any,
        device: torch.device,
        splits: bool = False,
        dtype: torch.dtype | None = None,
    ) -> None:
        body, config = model.model, model.config
        self.parameters: int = model.num_parameters()
        self._heads, self._groups = config.num_attention_heads, config.num_key_value_heads
        self._width: int = body.layers[0].self_attn.head_dim
        self._frequencies: Tensor = body.rotary_emb.inv_freq.to(device)
        self._epsilon: float = config.rms_norm_eps
        weights = _Weights(device, dtype or model.dtype, splits)
        self._gain = weights.take(body.norm.weight)
        output, embeddings = model.lm_head.weight, body.embed_tokens.weight
        # Rows that are only looked up are widened then, and need be no wider than they are stored.
        narrower = min(self._gain.dtype, output.dtype, key=lambda each: each.itemsize)
        tile = _CPU_TILE if device.type == "cpu" else _GPU_TILE
        if uses_onednn(self._gain) and not splits:  # Its tiles are packed copies.
            self._output = weights.take(output, narrower)
            self._tiles = [Linear([weights.take(rows)]) for rows in output.split(tile)]
        else:
            self._output = weights.matrix(output)
            self._tiles = [Linear([rows]) for rows in self._output.split(tile)]
        is_tied = embeddings is output
        self._embeddings = self._output if is_tied else weights.take(embeddings, narrower)
        self.splits = splits and self._output.dtype != self._gain.dtype
        self._layers = [_Layer(layer, weights) for layer in body.layers]

    def forward(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, past: Past
    ) -> tuple[Tensor, Past]:
        present: Past = []

        def remember(number: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
            if past:
                keys = torch.cat([past[number][0], keys], dim=1)
                values = torch.cat([past[number][1], values], dim=1)
            present.append((keys.contiguous(), values.contiguous()))
            return present[-1]

        return self._states(tokens, positions, mask, remember, decoding=False), present

    def extend(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, past: Past
    ) -> tuple[Tensor, Past]:
        """`forward` for a few tokens at a time. It writes into `past`, which keeps spare room.

        Copying the past at every step would take as long as the step itself.
        """
        known, total = mask.shape[1] - len(tokens), mask.shape[1]
        present = list(past)

        def remember(number: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
            if number == len(present):
                present.append((keys[:, :0], values[:, :0]))
            held_keys, held_values = (_with_room(held, known, total) for held in present[number])
            held_keys[:, known:total], held_values[:, known:total] = keys, values
            present[number] = held_keys, held_values
            return held_keys[:, :total], held_values[:, :total]

        return self._states(tokens, positions, mask, remember, decoding=True), present

    def _states(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, remember: _Remember, decoding: bool
    ) -> Tensor:
        count, heads, turning = len(tokens), self._heads, self._heads + self._groups
        padded = padded_if_many if decoding else padded_rows
        states = self._embeddings[padded(tokens)].to(self._gain.dtype)
        attend = Attention(padded(mask), states, heads // self._groups, in_blocks=not decoding)
        cosines, sines = self._rotation(padded(positions), states)
        for number, layer in enumerate(self._layers):
            projected = layer.project(rms_normalised(states, self._epsilon))
            projected = projected.view(len(states), -1, self._width)
            turned = _rotate(projected[:, :turning], cosines, sines)
            keys = turned[:count, heads:].transpose(0, 1)
            values = projected[:count, turning:].transpose(0, 1)
            states += layer.mix(attend(turned[:, :heads], *remember(number, keys, values)))
            normed = rms_normalised(states, self._epsilon)
            states += layer.down(layer.gate(normed, silu=True).mul_(layer.up(normed)))
        return rms_normalised(states[:count], self._epsilon) * self._gain

    def _rotation(self, positions: Tensor, like: Tensor) -> tuple[Tensor, Tensor]:
        """Rotary factors for query and key heads, with the queries' scaling folded in."""
        frequencies = self._frequencies.to(widened(like[:0]).dtype)
        angles = (positions[:, None] * frequencies)[:, None, None]
        scale = torch.ones(self._heads + self._groups, 1, 1, dtype=angles.dtype, device=like.device)
        scale[: self._heads] = self._width**-0.5
        return (angles.cos() * scale).to(like.dtype), (angles.sin() * scale).to(like.dtype)

    def distributions(self, states: Tensor, decoding: bool = False) -> Tensor:
        padded = padded_if_many(states) if decoding else padded_rows(states)
        logits = torch.cat([tile(padded)[: len(states)] for tile in self._tiles], dim=1)
        return widened(logits).log_softmax(-1)

    def log_probabilities(self, states: Tensor, rows: Tensor, targets: Tensor) -> Tensor:
        padded = padded_rows(states)
        totals = []
        for tile in self._tiles:
            logits = widened(tile(padded))
            # logsumexp is x - log_softmax(x). That takes one fused pass, and `logsumexp` four.
            first = logits[:, 0].clone()
            totals.append(first.sub_(torch.log_softmax(logits, -1, out=logits)[:, 0]))
        chosen = (widened(states[rows]) * widened(self._output[targets])).sum(-1)
        return chosen - torch.stack(totals).logsumexp(0)[rows]


def _with_room(held: Tensor, known: int, total: int) -> Tensor:
    if held.shape[1] >= total:
        return held
    larger = held.new_empty(len(held), total + _SPARE_TOKENS, held.shape[2])
    larger[:, :known] = held[:, :known]
    return larger


def _rotate(heads: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    halves: Tensor = heads.unflatten(-1, (2, -1))
    turned = halves * cosines
    turned[:, :, :1].addcmul_(halves[:, :, 1:], sines, value=-1)
    turned[:, :, 1:].addcmul_(halves[:, :, :1], sines)
    return turned.flatten(-2)
