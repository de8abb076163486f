"""Scores and predictions for token sequences, each shared prefix evaluated once.

The tree is walked depth first in chunks. Between chunks only the keys and values of the next
node's ancestors are kept, so memory depends on chunk and depth and not on the number of readings.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from scoring.arithmetic import Floats
from scoring.engine.core.network import Network, Past
from scoring.engine.core.plain import plain_distributions, plain_scores
from scoring.engine.core.room import Room
from scoring.engine.core.tree import Ints, PrefixTree, Tokens, common_prefix, pad
from scoring.engine.core.work import Work
from scoring.errors import ModelError

OnScores = Callable[[Ints, Floats], None]
"""Called with sequences' indices and scores as they become known."""


@dataclass(frozen=True)
class Trunk:
    """Tokens that have been evaluated, from which later sequences may branch at any depth."""

    tokens: Tokens = ()
    past: Past = field(default_factory=list)

    def shared_with(self, sequences: Sequence[Tokens], limits: Sequence[int]) -> list[int]:
        return [
            common_prefix(self.tokens, sequence[:limit]) if self.tokens else 0
            for sequence, limit in zip(sequences, limits, strict=True)
        ]


NO_TRUNK = Trunk()


@dataclass
class Scorer:
    """Without a `network` that follows a tree mask, sequences go through `stock` in plain batches.

    Work is counted in tree nodes either way, so that a budget opens the same positions.
    """

    network: Network | None
    stock: Any
    device: torch.device
    chunk: int
    """The most tokens in a pass."""

    def __post_init__(self) -> None:
        self.room = Room(self.chunk, self.device)

    def trunk(self, tokens: Tokens, base: Trunk = NO_TRUNK) -> Work[Trunk]:
        """Evaluate `tokens`, taking from `base` what they have in common."""
        tree = PrefixTree([tokens], base.shared_with([tokens], [len(tokens) - 1]))
        if self.network is None:
            yield len(tree)
            return Trunk(tokens)
        return Trunk(tokens, (yield from self._walk(tree, base, lambda *_: None)))

    def score(
        self,
        sequences: Sequence[Tokens],
        firsts: Sequence[int],
        base: Trunk = NO_TRUNK,
        on_scores: OnScores = lambda *_: None,
    ) -> Work[Floats]:
        """The summed log-probability of each sequence's tokens from its entry in `firsts` on."""
        known = base.shared_with(sequences, [first - 1 for first in firsts])
        tree = PrefixTree([sequence[:-1] for sequence in sequences], known)
        scores = np.zeros(len(sequences))

        def finished(rows: Ints, values: Floats) -> None:
            if not np.isfinite(values).all():
                raise ModelError(
                    "The model gave a score that is not a number. Its weights may be damaged, "
                    "or the dtype too narrow for it."
                )
            scores[rows] = values
            on_scores(rows, values)

        if self.network is None:

            def score_batch(start: int, stop: int) -> None:
                values = plain_scores(self.stock, sequences[start:stop], firsts[start:stop])
                finished(np.arange(start, stop), np.array(values))

            yield from self._in_batches(sequences, len(tree), score_batch)
            return scores

        # An edge is a node and a token that follows it. Many sequences share each one.
        targets = pad(
            [sequence[skip + 1 :] for sequence, skip in zip(sequences, known, strict=True)]
        )
        counted = tree.paths >= 0
        counted &= np.arange(counted.shape[1]) >= (np.array(firsts) - 1 - tree.known)[:, None]
        stride = int(targets.max()) + 1
        edges, inverse = np.unique((tree.paths * stride + targets)[counted], return_inverse=True)
        edge_nodes, edge_targets = np.divmod(edges, stride)
        edges_of = np.full(counted.shape, len(edges))  # The extra, last edge stays at zero.
        edges_of[counted] = inverse
        edge_values = np.zeros(len(edges) + 1)
        last_nodes = tree.paths.max(axis=1)

        def score_chunk(network: Network, start: int, states: Tensor) -> None:
            stop = start + len(states)
            here = slice(*np.searchsorted(edge_nodes, [start, stop]))
            rows, chosen = self._tensor(edge_nodes[here] - start), self._tensor(edge_targets[here])
            edge_values[here] = network.log_probabilities(states, rows, chosen).cpu().numpy()
            ended = np.flatnonzero((last_nodes >= start) & (last_nodes < stop))
            if len(ended):
                finished(ended, edge_values[edges_of[ended]].sum(axis=1))

        yield from self._walk(tree, base, score_chunk)
        return scores

    def predict(
        self, sequences: Sequence[Tokens], base: Trunk = NO_TRUNK, last: int = 1
    ) -> Work[NDArray[np.float32]]:
        """Log-probabilities over the vocabulary after each of the sequences' `last` tokens.

        They are shaped (sequences, last, vocabulary).
        """
        lengths = np.array([len(sequence) for sequence in sequences])
        tree = PrefixTree(sequences, base.shared_with(sequences, (lengths - last).tolist()))
        parts: list[NDArray[np.float32]] = []
        if self.network is None:

            def predict_batch(start: int, stop: int) -> None:
                batch = plain_distributions(self.stock, sequences[start:stop])
                ends = lengths[start:stop]
                picked = [each[end - last : end] for each, end in zip(batch, ends, strict=True)]
                parts.append(torch.stack(picked).cpu().numpy())

            yield from self._in_batches(sequences, len(tree), predict_batch)
            return np.concatenate(parts)

        columns = (lengths - tree.known)[:, None] + np.arange(-last, 0)
        wanted, inverse = np.unique(np.take_along_axis(tree.paths, columns, 1), return_inverse=True)

        def predict_chunk(network: Network, start: int, states: Tensor) -> None:
            here = wanted[(wanted >= start) & (wanted < start + len(states))]
            if len(here):
                rows = network.distributions(states[self._tensor(here - start)])
                parts.append(rows.cpu().numpy())

        yield from self._walk(tree, base, predict_chunk)
        return np.concatenate(parts).take(inverse.reshape(columns.shape), axis=0)

    def read(self, tokens: Tokens, first: int) -> Work[Callable[[int, int], Tensor]]:
        """Evaluate `tokens` once, and return a function that gives a block of the predictions.

        The function takes the start and stop of the block, counted from `tokens[first]`.
        """
        network, rows = self.network, list[Tensor]()
        if network is None:
            yield from self._in_batches(
                [tokens],
                len(tokens),
                lambda *_: rows.extend(plain_distributions(self.stock, [tokens])[0]),
            )
        else:
            tree = PrefixTree([tokens])
            yield from self._walk(tree, NO_TRUNK, lambda _, __, states: rows.extend(states))

        def block(start: int, stop: int) -> Tensor:
            taken = torch.stack(rows[first + start : first + stop])
            return taken if network is None else network.distributions(taken)

        return block

    def _walk(
        self, tree: PrefixTree, base: Trunk, visit: Callable[[Network, int, Tensor], None]
    ) -> Work[Past]:
        """Call `visit` with each chunk's states. Returns what the last chunk attended to."""
        assert self.network is not None
        network, trunk = self.network, int(tree.known.max())
        past = [(keys[:, :trunk], values[:, :trunk]) for keys, values in base.past]

        def evaluate(start: int, stop: int) -> None:
            nonlocal past
            states, present = network.forward(
                self._tensor(tree.tokens[start:stop]),
                self._tensor(tree.positions[start:stop]),
                self._tensor(tree.mask(start, stop, trunk)),
                past,
            )
            if stop < len(tree):
                held = np.concatenate([tree.ancestors(start), np.arange(start, stop)])
                needed = trunk + np.searchsorted(held, tree.ancestors(stop))
                kept = self._tensor(np.concatenate([np.arange(trunk), needed]))
                present = [(k.index_select(1, kept), v.index_select(1, kept)) for k, v in present]
            visit(network, start, states)  # Last, because it keeps results.
            past = present

        yield from self.room.in_steps(len(tree), evaluate)
        return past

    def _in_batches(
        self, sequences: Sequence[Tokens], nodes: int, step: Callable[[int, int], None]
    ) -> Work[None]:
        count, width = len(sequences), max(map(len, sequences)) // 2 + 1
        return self.room.in_steps(count, step, width, lambda stop: nodes * stop // count)

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self.device)
