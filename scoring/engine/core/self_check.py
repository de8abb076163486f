"""Choosing the fastest way to score that agrees with the stock model.

The check is needed because a model that ignores a tree mask gives wrong scores without any error.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from scoring.engine.core.devices import chunk_for
from scoring.engine.core.llama import LlamaNetwork, is_llama
from scoring.engine.core.network import StockNetwork
from scoring.engine.core.plain import plain_scores
from scoring.engine.core.scorer import Scorer
from scoring.engine.core.tree import Tokens
from scoring.engine.core.work import finish

logger = logging.getLogger(__name__)

_TOLERANCE = 0.002
_HALF_PRECISION_TOLERANCE = 1.0
_MASKED_LAYERS = {"full_attention", "sliding_attention", "chunked_attention"}


def build_scorer(load: Callable[[], Any], probe: Tokens) -> Scorer:
    """A checked scorer for the model that `load` returns. `probe` is some ordinary text."""
    stock = load()
    reach = _reach(stock.config.get_text_config())
    plain = Scorer(None, stock, 0, stock.device, chunk_for(stock))
    if reach < 8:
        return plain
    probe = list(probe[: int(min(reach, len(probe)))])
    middle = len(probe) // 2
    sequences = [
        probe,
        probe[:2] + probe[middle:],
        probe[:middle] + probe[1:middle],
        probe[:middle] + probe[-2:],
    ]
    expected = plain_scores(stock, sequences, [1] * len(sequences))
    tolerance = _TOLERANCE if torch.finfo(stock.dtype).bits > 16 else _HALF_PRECISION_TOLERANCE

    def agrees(scorer: Scorer) -> bool:
        try:
            # A small chunk, so that the check crosses from one chunk to the next.
            scores = finish(replace(scorer, chunk=16).score(sequences, [1] * len(sequences)))
        except Exception:  # An unsuitable architecture may fail in any way at all.
            logger.debug("The tree pass failed", exc_info=True)
            return False
        return bool(np.abs(scores - expected).max() <= tolerance)

    if reach == float("inf") and is_llama(stock.config):
        fast = replace(plain, network=LlamaNetwork(stock), stock=None, reach=reach)
        if agrees(fast):
            return fast
        del fast
        plain = replace(plain, stock=load())
    masked = replace(plain, network=StockNetwork(plain.stock), reach=reach)
    if agrees(masked):
        return masked
    logger.warning("This model does not follow a tree mask; it is scored in plain batches.")
    return plain


def _reach(config: Any) -> float:
    """The longest sequence in which every layer attends to every earlier token."""
    layer_types = set(getattr(config, "layer_types", None) or ())
    # GPT-Neo's window counts places in the cache, which in a tree are not places in the text.
    if layer_types - _MASKED_LAYERS or getattr(config, "window_size", None):
        return 0
    if layer_types == {"full_attention"}:
        return float("inf")
    windows = (getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size"))
    return min((float(window) for window in windows if window), default=float("inf"))
