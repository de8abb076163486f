"""The reader's arithmetic on a table. `poems/static/poems/arithmetic.js` is its twin."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.document import Document, Table, shape

Floats = NDArray[np.float64]

SHIFT = 0.05
"""The total variation distance from which a menu counts as having shifted."""

# So that shares which reach top-p exactly are not denied it by rounding.
_SLACK = 1e-12


def shares(scores: ArrayLike, temperature: float = 1.0) -> Floats:
    """Normalise log scores of any shape to shares that sum to one."""
    scaled = np.asarray(scores, dtype=np.float64) / temperature
    weights: Floats = np.exp(scaled - scaled.max())
    weights /= weights.sum()
    return weights


def entropy(scores: ArrayLike) -> float:
    """How evenly, in nats, a menu's shares are spread."""
    positive = (spread := shares(scores))[spread > 0]
    return float(-(positive * np.log(positive)).sum())


def menu_shares(
    table: Floats, selection: Sequence[int], menu: int, temperature: float = 1.0
) -> Floats:
    """The shares of one menu's options, every other menu held at `selection`."""
    row = tuple(slice(None) if at == menu else option for at, option in enumerate(selection))
    return shares(table[row], temperature)


class Weight(NamedTuple):
    score: float
    share: float


def scores_of(table: Table) -> Floats:
    """With an axis for each menu. A withdrawn reading scores minus infinity."""
    scores = np.nan_to_num(np.array(table["scores"], dtype=np.float64), nan=-np.inf)
    return scores.reshape(shape(table["menus"]))


def weights_as_published(document: Document) -> dict[int, list[Weight]]:
    """By a menu's start: its options' scores and shares, with the other words as published."""
    weights = {}
    for table in document["passages"]:
        for axis, menu in enumerate(table["menus"]):
            row = np.moveaxis(scores_of(table), axis, 0).reshape(len(menu["options"]), -1)[:, 0]
            weights[menu["start"]] = list(map(Weight, row.tolist(), shares(row).tolist()))
    return weights


def nucleus(spread: Floats, top_p: float) -> list[int]:
    """The smallest leading set of options whose shares reach `top_p`, ties by option order."""
    order = np.argsort(-spread, kind="stable")
    reached = int(np.searchsorted(np.cumsum(spread[order]), top_p - _SLACK)) + 1
    return sorted(order[: len(order) if top_p >= 1 else reached].tolist())


def visible_options(spread: Floats, top_p: float, selected: int) -> list[int]:
    return sorted({0, selected, *nucleus(spread, top_p)})


def total_variation(before: Floats, after: Floats) -> float:
    return float(np.abs(before - after).sum() / 2)


def sample(
    table: Floats, random: np.random.Generator, temperature: float = 1.0, top_p: float = 1.0
) -> list[int]:
    """Draw a reading in poem order, summing at each menu over the choices still to come."""
    selection: list[int] = []
    while table.ndim:
        marginal = shares(table, temperature).reshape(len(table), -1).sum(axis=1)
        kept = nucleus(marginal, top_p)
        selection.append(int(random.choice(kept, p=marginal[kept] / marginal[kept].sum())))
        table = table[selection[-1], ...]
    return selection
