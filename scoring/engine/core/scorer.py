"""Scores and predictions for token sequences, each shared prefix evaluated once.

The tree is walked depth first in chunks. Between chunks only the keys and values of the next
node's ancestors are kept, so memory depends on chunk and depth and not on the number of readings.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from scoring.arithmetic import Floats
from scoring.engine.core.network import Network, Past
from scoring.engine.core.plain import plain_distributions, plain_scores
from scoring.engine.core.tree import Ints, PrefixTree, Tokens, common_prefix, pad
from scoring.engine.core.work import Work
from scoring.errors import ModelError

_LEAST_CHUNK = 16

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
    """Sequences longer than `reach` go through `stock` in plain batches.

    Work is counted in tree nodes either way, so that a budget opens the same positions.
    """

    network: Network | None
    stock: Any
    reach: float
    """The longest sequence whose attention a tree mask describes."""
    device: torch.device
    chunk: int

    def trunk(self, tokens: Tokens, base: Trunk = NO_TRUNK) -> Work[Trunk]:
        """Evaluate `tokens`, taking from `base` what they have in common."""
        tree = PrefixTree([tokens], base.shared_with([tokens], [len(tokens) - 1]))
        if len(tokens) > self.reach:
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

        if self._out_of_reach(sequences, base):

            def score_batch(rows: range) -> None:
                batch = slice(rows.start, rows.stop)
                values = plain_scores(self.stock, sequences[batch], firsts[batch])
                finished(np.array(rows), np.array(values))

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
    ) -> Work[Tensor]:
        """Log-probabilities over the vocabulary after each of the sequences' `last` tokens.

        They are on the CPU, shaped (sequences, last, vocabulary).
        """
        lengths = np.array([len(sequence) for sequence in sequences])
        tree = PrefixTree(sequences, base.shared_with(sequences, (lengths - last).tolist()))
        parts: list[Tensor] = []
        if self._out_of_reach(sequences, base):

            def predict_batch(rows: range) -> None:
                batch = plain_distributions(self.stock, sequences[rows.start : rows.stop])
                ends = lengths[rows.start : rows.stop]
                picked = [each[end - last : end] for each, end in zip(batch, ends, strict=True)]
                parts.append(torch.stack(picked).cpu())

            yield from self._in_batches(sequences, len(tree), predict_batch)
            return torch.cat(parts)

        columns = (lengths - tree.known)[:, None] + np.arange(-last, 0)
        wanted, inverse = np.unique(np.take_along_axis(tree.paths, columns, 1), return_inverse=True)

        def predict_chunk(network: Network, start: int, states: Tensor) -> None:
            here = wanted[(wanted >= start) & (wanted < start + len(states))]
            if len(here):
                parts.append(network.distributions(states[self._tensor(here - start)]).cpu())

        yield from self._walk(tree, base, predict_chunk)
        return torch.cat(parts)[torch.from_numpy(inverse.reshape(columns.shape))]

    def read(self, tokens: Tokens, first: int) -> Work[Callable[[int, int], Tensor]]:
        """Evaluate `tokens` once, and return a function that gives a block of the predictions.

        The function takes the start and stop of the block, counted from `tokens[first]`.
        """
        network = self.network
        if network is None or len(tokens) > self.reach:
            yield len(tokens)
            rows = plain_distributions(self.stock, [tokens])[0, first:]
            return lambda start, stop: rows[start:stop]
        chunks: dict[int, Tensor] = {}
        yield from self._walk(
            PrefixTree([tokens]), NO_TRUNK, lambda _, start, states: chunks.update({start: states})
        )
        states = torch.cat(list(chunks.values()))[first:]
        return lambda start, stop: network.distributions(states[start:stop])

    def _out_of_reach(self, sequences: Sequence[Tokens], base: Trunk) -> bool:
        return max(map(len, (base.tokens, *sequences))) > self.reach

    def _walk(
        self, tree: PrefixTree, base: Trunk, visit: Callable[[Network, int, Tensor], None]
    ) -> Work[Past]:
        """Call `visit` with each chunk's states. Returns what the last chunk attended to."""
        assert self.network is not None
        network, trunk = self.network, int(tree.known.max())
        past = [(keys[:, :trunk], values[:, :trunk]) for keys, values in base.past]

        @torch.inference_mode()
        def evaluate(start: int, stop: int) -> Past:
            states, present = network.forward(
                self._tensor(tree.tokens[start:stop]),
                self._tensor(tree.positions[start:stop]),
                self._tensor(tree.mask(start, stop, trunk)),
                past,
            )
            visit(network, start, states)
            if stop == len(tree):
                return present
            held = np.concatenate([tree.ancestors(start), np.arange(start, stop)])
            needed = trunk + np.searchsorted(held, tree.ancestors(stop))
            kept = self._tensor(np.concatenate([np.arange(trunk), needed]))
            return [(k.index_select(1, kept), v.index_select(1, kept)) for k, v in present]

        start = announced = 0
        while start < len(tree):
            stop = min(start + self.chunk, len(tree))
            yield max(0, stop - announced)
            announced = max(stop, announced)
            try:
                past = evaluate(start, stop)
                start = stop
            except RuntimeError as error:
                self._halve_chunk(error)
        return past

    def _in_batches(
        self, sequences: Sequence[Tokens], nodes: int, visit: Callable[[range], None]
    ) -> Work[None]:
        count, longest = len(sequences), max(map(len, sequences))
        start = announced = 0
        while start < count:
            stop = min(start + max(1, 2 * self.chunk // longest), count)
            yield max(0, nodes * stop // count - announced)
            announced = max(nodes * stop // count, announced)
            try:
                visit(range(start, stop))
                start = stop
            except RuntimeError as error:
                self._halve_chunk(error)

    def _halve_chunk(self, error: RuntimeError) -> None:
        # Apple's GPU raises a plain RuntimeError where CUDA has a class of its own.
        if not isinstance(error, torch.OutOfMemoryError) and "out of memory" not in str(error):
            raise error
        if self.chunk <= _LEAST_CHUNK:
            raise ModelError(
                f"The {self.device.type} device is out of memory even for {self.chunk} tokens at "
                "a time. Close other programs that use it, or choose a smaller model."
            ) from error
        self.chunk //= 2

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self.device)
