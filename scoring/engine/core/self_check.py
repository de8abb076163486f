"""Choosing the fastest way to score that agrees with the stock model on the CPU.

The check is needed because a model that ignores a tree mask gives wrong scores without any error.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from scoring.engine.core.devices import chunk_for
from scoring.engine.core.llama import LlamaNetwork, is_llama
from scoring.engine.core.network import FULL, WINDOWS, Network, StockNetwork, layer_kinds
from scoring.engine.core.plain import plain_scores
from scoring.engine.core.scorer import Scorer
from scoring.engine.core.tree import Tokens
from scoring.engine.core.work import finish
from scoring.errors import DeviceError

logger = logging.getLogger(__name__)

_TOLERANCE = 0.002
_HALF_PRECISION_TOLERANCE = 1.0
# Both are small, so that the check crosses from one chunk to the next, and out of a window.
_CHUNK = 16
_WINDOW = 6


def build_scorer(
    load: Callable[[], Any], probe: Tokens, device: torch.device, may_split: bool
) -> Scorer:
    """A checked scorer on `device` for the model that `load` puts on the CPU.

    `probe` is some ordinary text.
    """
    stock = load()
    config = stock.config.get_text_config()
    with _small_windows(config):
        check = _Check(stock, probe, device)
    for splits in dict.fromkeys([may_split, False]) if is_llama(stock.config) else ():
        network = LlamaNetwork(stock, device, splits)
        if check.agrees(network):
            return Scorer(network, None, device, chunk_for(device, config))
        del network
        stock = load()
    stock = stock.to(device)
    with _small_windows(stock.config.get_text_config()):
        if _takes_masks(config) and check.agrees(masked := StockNetwork(stock)):
            return Scorer(masked, stock, device, chunk_for(device, config))
        if not check.is_right(None, stock):
            raise DeviceError(f"The {device.type} device gives other scores than the CPU.")
    logger.warning("This model does not follow a tree mask; it is scored in plain batches.")
    return Scorer(None, stock, device, chunk_for(device, config))


class _Check:
    def __init__(self, stock: Any, probe: Tokens, device: torch.device) -> None:
        probe, middle = list(probe), len(probe) // 2
        self._sequences = [
            probe,
            probe[:2] + probe[middle:],
            probe[:middle] + probe[1:middle],
            probe[:middle] + probe[-2:],
        ]
        self._firsts, self._device = [1] * len(self._sequences), device
        self._expected = plain_scores(stock, self._sequences, self._firsts)
        is_half = torch.finfo(stock.dtype).bits <= 16
        self._tolerance = _HALF_PRECISION_TOLERANCE if is_half else _TOLERANCE

    def is_right(self, network: Network | None, stock: Any = None) -> bool:
        scorer = Scorer(network, stock, self._device, _CHUNK)
        scores = finish(scorer.score(self._sequences, self._firsts))
        return bool(np.abs(scores - self._expected).max() <= self._tolerance)

    def agrees(self, network: Network) -> bool:
        try:
            return self.is_right(network)
        except DeviceError:
            raise
        except Exception:  # An unsuitable architecture may fail in any way at all.
            logger.debug("The tree pass failed", exc_info=True)
            return False


def _takes_masks(config: Any) -> bool:
    # GPT-Neo's window counts places in the cache, which in a tree are not places in the text.
    return layer_kinds(config) <= {FULL, *WINDOWS} and not getattr(config, "window_size", None)


@contextmanager
def _small_windows(config: Any) -> Iterator[None]:
    """A real window is hundreds of tokens long, and reading past it would slow every loading."""
    sizes = {name: size for name in WINDOWS.values() if (size := getattr(config, name, None))}
    config.update(dict.fromkeys(sizes, _WINDOW))
    try:
        yield
    finally:
        config.update(sizes)
