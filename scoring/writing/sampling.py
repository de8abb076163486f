"""From a model's log-probabilities to one token: temperature, cuts, and seeded draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.arithmetic import Floats

TokenIds = NDArray[np.int64]


@dataclass(frozen=True)
class Sampler:
    temperature: float = 1.0
    """At zero the likeliest token is always taken."""
    top_k: int = 0
    """Zero for no such cut."""
    top_p: float = 1.0

    def chances(self, log_probabilities: Floats) -> Floats:
        """Return the probabilities after temperature and cuts, for draft and target alike."""
        top_k = self.top_k if self.temperature else 1
        kept = leading(log_probabilities, top_k) if top_k else np.arange(len(log_probabilities))
        scores = log_probabilities[kept].astype(np.float64)
        weights = np.exp((scores - scores.max()) / (self.temperature or 1))
        if self.top_p < 1:
            falling = np.sort(weights)[::-1]
            sums = falling.cumsum()
            last = int(np.searchsorted(sums, self.top_p * sums[-1]))
            ahead = int((weights > falling[last]).sum())
            tied = np.flatnonzero(weights == falling[last])
            weights[weights < falling[last]] = 0
            weights[tied[last + 1 - ahead :]] = 0
        chances = np.zeros(len(log_probabilities))
        chances[kept] = weights / weights.sum()
        return chances


def leading(values: Floats, count: int) -> TokenIds:
    """The places of the `count` greatest values, greatest first and ties in order."""
    least = np.partition(values, -count)[-count] if count < len(values) else -np.inf
    found = np.flatnonzero(values >= least)
    return found[np.argsort(-values[found], kind="stable")][:count]


def draw_distinct(chances: Floats, key: Sequence[int], count: int) -> list[int]:
    """Up to `count` tokens without replacement. The same `key` gives the same draw.

    Tokens are ranked by their chance divided by an exponential random number. Unlike a search of
    cumulative sums, this is not sensitive to rounding, which differs from one batch to another.
    """
    possible = np.flatnonzero(chances)
    lengths = np.random.default_rng(key).standard_exponential(possible[-1] + 1)[possible]
    return [int(token) for token in possible[leading(chances[possible] / lengths, count)]]


def draw(chances: Floats, key: Sequence[int]) -> int:
    return draw_distinct(chances, key, 1)[0]


def residual(target: Floats, draft: Floats) -> Floats:
    """Return max(target - draft, 0), normalised: what to draw from when a guess is rejected."""
    owed = np.maximum(target - draft, 0)
    total = float(owed.sum())
    # If the two are equal, only rounding can have rejected the guess.
    return owed / total if total else target
