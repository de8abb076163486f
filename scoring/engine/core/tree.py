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

    def __init__(self, sequences: Sequence[Tokens], known: Ints | None = None) -> None:
        skipped = np.zeros(len(sequences), dtype=np.int64) if known is None else known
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
        self.depths: Ints = columns
        """How many nodes come before each node on its path."""
        self._trunk: Ints = keyed[rows, 0]
        self.positions: Ints = self._trunk + columns
        self.trunk = int(self._trunk.max(initial=0))
        """The most of the trunk's tokens that any node follows."""
        self._rows, self._differs = rows, differs[:, 1:]

    def __len__(self) -> int:
        return len(self.tokens)

    def spans(self) -> Ints:
        """The start and the stop of the nodes that see each of the trunk's tokens, then each node.

        In depth-first order a node's descendants follow it without a break, and the branches leave
        the trunk from its start to its end. So two numbers stand for a whole column of the mask.
        """
        count = len(self)
        first_of_row = np.searchsorted(self._rows, np.arange(len(self._differs)))
        # A node's descendants end at the next row that differs at its depth or before.
        breaks = np.full(self._differs.shape, count)
        breaks[:-1] = np.where(self._differs[1:], first_of_row[1:, None], count)
        stops = np.minimum.accumulate(breaks[::-1], axis=0)[::-1][self._rows, self.depths]
        leaving = np.searchsorted(self._trunk, np.arange(self.trunk), side="right")
        return np.hstack([[leaving, np.full(self.trunk, count)], [np.arange(count), stops]])
