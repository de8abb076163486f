"""Shares from a table's scores. The browser's version is `poems/static/poems/arithmetic.js`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.document import Document, Table, shape, word_menus

Floats = NDArray[np.float64]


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
    for menu in word_menus(document):
        scores = [option.get("score", -np.inf) for option in menu["options"]]
        weights[menu["start"]] = list(map(Weight, scores, shares(scores).tolist()))
    return weights
