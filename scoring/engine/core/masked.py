"""A masked language model, which reads on both sides of a gap. It proposes, and scores nothing."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from scoring.engine.core.codec import decode_all, keep_markers_as_text
from scoring.engine.core.kernels import Linear, padded_rows, uses_onednn
from scoring.engine.core.room import Room
from scoring.engine.core.transfer import Backlog, to_device
from scoring.engine.core.tree import pad
from scoring.engine.core.work import Work

Gap = tuple[str, str]
"""The text before a missing word and the text after it."""

TOKEN_WEIGHT = 0.4
"""What one of its tokens counts for in a budget, against one of the target model's."""

_MOST_TOKENS = 1024
"""In one text, and in one pass on a CPU."""
_GPU_PASS_TOKENS = 8192


class MaskedModel:
    def __init__(self, name: str, revision: str, model: Any, tokenizer: Any) -> None:
        if tokenizer.mask_token_id is None:
            raise ValueError("its tokenizer has no mask token")
        keep_markers_as_text(tokenizer)
        self.name, self.revision = name, revision
        on_cpu = model.device.type == "cpu"
        self._room = Room(_MOST_TOKENS if on_cpu else _GPU_PASS_TOKENS, model.device)
        self._model, self._tokenizer = model, tokenizer
        self._reach = (min(model.config.max_position_embeddings, _MOST_TOKENS) - 8) // 2
        self._output = model.get_output_embeddings()
        if uses_onednn(self._output.weight):
            _use_fast_projections(model.base_model)

    @cached_property
    def pieces(self) -> list[str]:
        """Each token's text, without its space."""
        tokens = [[token] for token in range(len(self._tokenizer))]
        return [text.strip() for text in decode_all(self._tokenizer, tokens)]

    def fill(self, gaps: Sequence[Gap]) -> Work[NDArray[np.float32]]:
        """Probabilities over the vocabulary at each gap."""
        sequences = [self._encode(*gap) for gap in gaps]
        rows: list[NDArray[np.float32]] = []
        backlog = Backlog(self._room.lead)

        def predict(start: int, stop: int) -> None:
            batch, is_last = sequences[start:stop], stop == len(sequences)
            fetched = backlog.add(self._predict(batch), sum(map(len, batch)), is_last)
            if fetched is not None:
                rows.append(fetched)

        yield from self._room.in_steps(
            len(sequences),
            predict,
            width=max(map(len, sequences)),
            cost=lambda stop: round(TOKEN_WEIGHT * sum(map(len, sequences[:stop]))),
        )
        return np.concatenate(rows)

    def meanings(self, words: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        """Each word's vector, of length one: its tokens' embeddings, less the average token's."""
        words = list(dict.fromkeys(words))
        spaced = [f" {word}" for word in words]
        encoded = self._tokenizer(spaced, add_special_tokens=False, split_special_tokens=True)
        (tokens,) = to_device(self._model.device, pad(encoded["input_ids"]))
        rows = self._model.get_input_embeddings().weight[tokens.clamp(min=0)] - self._average_token
        vectors = F.normalize((rows * (tokens >= 0)[..., None]).sum(1), dim=1)
        return dict(zip(words, vectors.cpu().numpy(), strict=True))

    @cached_property
    def _average_token(self) -> Tensor:
        average: Tensor = self._model.get_input_embeddings().weight.mean(0)
        return average

    def _encode(self, before: str, after: str) -> list[int]:
        tokenizer = self._tokenizer
        left, right = tokenizer(
            [before.rstrip(), after], add_special_tokens=False, split_special_tokens=True
        )["input_ids"]
        gapped = [*left[-self._reach :], tokenizer.mask_token_id, *right[: self._reach]]
        return [tokenizer.cls_token_id, *gapped, tokenizer.sep_token_id]

    def _predict(self, sequences: list[list[int]]) -> Tensor:
        padded = pad(sequences)
        tokens, is_text, rows, columns = to_device(
            self._model.device,
            padded.clip(min=0),
            (padded >= 0).astype(np.int64),
            *np.nonzero(padded == self._tokenizer.mask_token_id),
        )
        # The output layer is a third of the work, and is needed at the gaps alone.
        with self._output.register_forward_pre_hook(lambda _, given: given[0][rows, columns]):
            logits: Tensor = self._model(input_ids=tokens, attention_mask=is_text).logits
        return logits.float().softmax(-1)


class _Projection(torch.nn.Module):
    def __init__(self, stock: torch.nn.Linear) -> None:
        super().__init__()
        self._linear = Linear([stock.weight.data], stock.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        return self._linear(padded_rows(rows))[: len(rows)].view(*inputs.shape[:-1], -1)


def _use_fast_projections(module: torch.nn.Module) -> None:
    for name, child in module.named_children():
        if isinstance(child, torch.nn.Linear):
            setattr(module, name, _Projection(child))
        else:
            _use_fast_projections(child)
