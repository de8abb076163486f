"""Token sequences as a prefix tree, with its nodes numbered depth first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Tokens = Sequence[int]

_NONE = -1


def common_prefix(left: Tokens, right: Tokens) -> int:
    length = min(len(left), len(right))
    differing = np.flatnonzero(np.not_equal(left[:length], right[:length]))
    return int(differing[0]) if len(differing) else length


def pad(sequences: Sequence[Tokens]) -> Ints:
    """The sequences as the rows of a matrix, filled out with -1."""
    matrix = np.full((len(sequences), max(map(len, sequences))), _NONE, dtype=np.int64)
    for row, sequence in zip(matrix, sequences, strict=True):
        row[: len(sequence)] = sequence
    return matrix


class PrefixTree:
    """One node for each distinct prefix of the sequences.

    Sequence `i` may take its first `known[i]` tokens from a trunk that has been evaluated already.
    Those get no node: the rest of the sequence hangs from the trunk at that depth.
    """

    def __init__(self, sequences: Sequence[Tokens], known: Sequence[int] | None = None) -> None:
        skipped = np.array(known or [0] * len(sequences), dtype=np.int64)
        tails = pad([sequence[skip:] for sequence, skip in zip(sequences, skipped, strict=True)])

        # Sorting the rows puts the tree in depth-first order; a row then adds a node for each
        # token from the first in which it differs from the row above.
        keyed = np.column_stack([skipped, tails])
        order = np.lexsort(keyed.T[::-1])
        keyed = keyed[order]
        differs = np.ones(keyed.shape, dtype=bool)
        differs[1:] = np.logical_or.accumulate(keyed[1:] != keyed[:-1], axis=1)
        present = keyed[:, 1:] != _NONE
        adds = differs[:, 1:] & present
        numbers = np.where(adds, np.cumsum(adds).reshape(adds.shape) - 1, _NONE)
        rows, columns = np.nonzero(adds)

        self.paths: Ints = np.empty_like(numbers)
        """Each sequence's nodes, in the order given and filled out with -1."""
        self.paths[order] = np.where(present, np.maximum.accumulate(numbers, axis=0), _NONE)
        self.known = skipped
        self.tokens: Ints = keyed[rows, columns + 1]
        self.trunk: Ints = keyed[rows, 0]
        """How many of the trunk's tokens come before each node."""
        self.positions: Ints = self.trunk + columns
        self._sequence, self._depth = order[rows], columns

    def __len__(self) -> int:
        return len(self.tokens)

    def ancestors(self, node: int) -> Ints:
        return self.paths[self._sequence[node], : self._depth[node]]

    def mask(self, start: int, stop: int, trunk: int) -> NDArray[np.bool_]:
        """What nodes `start` to `stop` may attend to.

        The columns are `trunk` tokens of the trunk, the ancestors of `start`, and the nodes
        themselves. In depth-first order no other node can be an ancestor of any of them.
        """
        nodes = np.arange(start, stop)
        keys = np.concatenate([self.ancestors(start), nodes])
        on_path = self.paths[self._sequence[nodes]][:, self._depth[keys]] == keys
        on_trunk = np.arange(trunk) < self.trunk[nodes, None]
        return np.hstack([on_trunk, on_path & (keys <= nodes[:, None])])
