"""Scoring whole sequences with a stock model, to check the tree pass and as its fallback."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from scoring.arithmetic import Floats
from scoring.engine.core.network import widened
from scoring.engine.core.tree import Tokens, pad


@torch.inference_mode()
def plain_distributions(model: Any, sequences: Sequence[Tokens]) -> Tensor:
    """Log-probabilities after every token, shaped (sequences, longest, vocabulary)."""
    # Padding comes last, where a causal model's real tokens cannot see it.
    tokens = torch.from_numpy(pad(sequences)).clamp(min=0).to(model.device)
    logits = model(input_ids=tokens, attention_mask=torch.ones_like(tokens), use_cache=False).logits
    return widened(logits).log_softmax(-1)


def plain_log_probabilities(model: Any, sequences: Sequence[Tokens]) -> Floats:
    """That of each token, shaped (sequences, longest). A first token and padding have zero."""
    distributions = plain_distributions(model, [sequence[:-1] for sequence in sequences])
    targets = pad(sequences)[:, 1:]
    chosen = torch.from_numpy(targets.clip(min=0)).to(distributions.device)
    picked = distributions.gather(2, chosen[..., None])[..., 0].cpu().double().numpy()
    return np.pad(np.where(targets >= 0, picked, 0), ((0, 0), (1, 0)))


def plain_scores(model: Any, sequences: Sequence[Tokens], firsts: Sequence[int]) -> list[float]:
    """The summed log-probability of each sequence's tokens from its entry in `firsts` on."""
    rows = plain_log_probabilities(model, sequences)
    return [float(row[first:].sum()) for row, first in zip(rows, firsts, strict=True)]
