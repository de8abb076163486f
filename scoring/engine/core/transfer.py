"""Copies between the host and a device. Each waits until a GPU has done all that it was given."""

from time import monotonic
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_FIRST_LEAD = 4096
_LONGEST_LEAD = 32768
"""In tokens. It is the most work that is lost with a worker."""
_LONGEST_WAIT = 0.5
"""In seconds. It is what an urgent job may wait for work that an earlier slice has launched."""


def to_device(device: torch.device, *arrays: NDArray[Any]) -> list[Tensor]:
    """The arrays on the device, by one copy."""
    tensors = [torch.from_numpy(np.ascontiguousarray(array)) for array in arrays]
    if device.type == "cpu":
        return tensors
    # Each starts at a multiple of eight bytes, so that it can be viewed as its own type.
    parts = [np.pad(each.ravel().view(np.uint8), (0, -each.nbytes % 8)) for each in arrays]
    copied = torch.from_numpy(np.concatenate(parts)).to(device).split(list(map(len, parts)))
    return [
        part[: like.nbytes].view(like.dtype).view(like.shape)
        for part, like in zip(copied, tensors, strict=True)
    ]


class Lead:
    """How many tokens the host may launch before it waits for their results.

    A launch returns at once, so a clock on the host cannot end a slice unless the host keeps
    close. The length of a wait shows how far ahead it was. A CPU is never behind.
    """

    def __init__(self, device: torch.device) -> None:
        self._most = 0 if device.type == "cpu" else _LONGEST_LEAD
        self.tokens = min(_FIRST_LEAD, self._most)

    def adjust(self, launched: int, waited: float) -> None:
        if waited > _LONGEST_WAIT:
            self.tokens = min(self.tokens, max(1, int(launched * _LONGEST_WAIT / waited)))
        elif waited < _LONGEST_WAIT / 2:
            self.tokens = max(self.tokens, min(2 * launched, self._most))


class Backlog:
    """The results of one piece of work's passes, left on the device to be fetched together."""

    def __init__(self, lead: Lead) -> None:
        self._lead, self._results, self._tokens = lead, list[Tensor](), 0

    def add(self, result: Tensor, tokens: int, is_last: bool) -> NDArray[Any] | None:
        """Add a pass's result. When they are due, return all that have not been returned, joined.

        If memory runs out here, the result has not been added.
        """
        results, tokens = [*self._results, result], self._tokens + tokens
        if tokens < self._lead.tokens and not is_last:
            self._results, self._tokens = results, tokens
            return None
        started = monotonic()
        fetched = (torch.cat(results) if self._results else result).cpu().numpy()
        self._lead.adjust(tokens, monotonic() - started)
        self._results, self._tokens = [], 0
        return fetched
