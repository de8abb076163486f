"""Scoring whole sequences with a stock model, to check the tree pass and as its fallback."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from scoring.engine.core.network import widened
from scoring.engine.core.tree import Tokens, pad


@torch.inference_mode()
def plain_distributions(model: Any, sequences: Sequence[Tokens]) -> Tensor:
    """Log-probabilities after every token, shaped (sequences, longest, vocabulary)."""
    # Padding comes last, where a causal model's real tokens cannot see it.
    tokens = torch.from_numpy(pad(sequences)).clamp(min=0).to(model.device)
    logits = model(input_ids=tokens, attention_mask=torch.ones_like(tokens), use_cache=False).logits
    return widened(logits).log_softmax(-1)


def plain_scores(model: Any, sequences: Sequence[Tokens], firsts: Sequence[int]) -> list[float]:
    """The summed log-probability of each sequence's tokens from its entry in `firsts` on."""
    distributions = plain_distributions(model, [sequence[:-1] for sequence in sequences])
    scores = []
    for rows, sequence, first in zip(distributions, sequences, firsts, strict=True):
        picked = rows[list(range(first - 1, len(sequence) - 1)), list(sequence[first:])]
        scores.append(float(picked.cpu().double().sum()))
    return scores
