"""Predictions for many continuations of one prompt, with no token evaluated twice.

The continuations are a tree in one cache, so the prompt's keys and values are held only once.
"""

from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from scoring.arithmetic import Floats
from scoring.engine.core.llama import LlamaNetwork
from scoring.engine.core.model import LanguageModel
from scoring.engine.core.network import Past
from scoring.engine.core.plain import plain_distributions
from scoring.engine.core.scorer import NO_TRUNK, Trunk
from scoring.engine.core.tree import Tokens, common_prefix
from scoring.engine.core.work import Work
from scoring.errors import ModelError

_CHUNK = 256

# A writer's next prompt is nearly always the last one and a little more.
_last_prompts: WeakKeyDictionary[LanguageModel, Trunk] = WeakKeyDictionary()


class Lookahead:
    """A `scoring.writing.decoding.Predict`, once `read_prompt` is finished."""

    def __init__(self, model: LanguageModel, prompt: Tokens, longest: int) -> None:
        """No continuation will have more than `longest` tokens."""
        self._model, self._scorer = model, model.scorer
        # The first step evaluates the prompt's last token, because it needs that prediction.
        self._prompt, self._lead = list(prompt[:-1]), prompt[-1]
        self._is_cached = len(prompt) + longest <= self._scorer.reach
        self._past: Past = []
        self._held = 0
        self._places: dict[tuple[int, ...], list[int]] = {(): []}
        """For each continuation that has been evaluated, where its tokens are in the cache."""

    def read_prompt(self) -> Work[None]:
        if not self._is_cached:
            return
        last = _last_prompts.get(self._model, NO_TRUNK)
        self._held = common_prefix(last.tokens, self._prompt)
        self._past = self._first(last.past, self._held)
        while tokens := self._prompt[self._held : self._held + _CHUNK]:
            yield len(tokens)
            mask = np.tri(len(tokens), self._held + len(tokens), self._held, dtype=bool)
            self._evaluate(tokens, range(self._held, self._held + len(tokens)), mask)
        _last_prompts[self._model] = Trunk(self._prompt, self._first(self._past, self._held))

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Tokens], last: int) -> Floats:
        led = [(self._lead, *sequence) for sequence in sequences]
        found = self._cached(led, last) if self._is_cached else self._afresh(led, last)
        # Some models have more outputs than their tokenizer has tokens.
        predictions: Floats = found[..., : len(self._model.codec.pieces)].cpu().numpy()
        if np.isnan(predictions).any():
            raise ModelError(
                "The model gave a probability that is not a number. Its weights may be damaged, "
                "or the dtype too narrow for it."
            )
        return predictions

    def _afresh(self, led: list[tuple[int, ...]], last: int) -> Tensor:
        whole = ([*self._prompt, *sequence] for sequence in led)
        return torch.stack(
            [plain_distributions(self._scorer.stock, [each])[0, -last:].clone() for each in whole]
        )

    def _cached(self, led: list[tuple[int, ...]], last: int) -> Tensor:
        new: dict[tuple[int, ...], int] = {}
        for sequence in led:
            known = len(sequence) - last
            while sequence[:known] not in self._places:
                known -= 1
            for length in range(known + 1, len(sequence) + 1):
                if (prefix := sequence[:length]) not in new:
                    self._places[prefix] = [*self._places[prefix[:-1]], self._held + len(new)]
                    new[prefix] = len(new)
        mask = np.zeros((len(new), self._held + len(new)), dtype=bool)
        mask[:, : len(self._prompt)] = True
        for prefix, row in new.items():
            mask[row, self._places[prefix]] = True
        positions = [len(self._prompt) + len(prefix) - 1 for prefix in new]
        states = self._evaluate([prefix[-1] for prefix in new], positions, mask)
        rows = [new[each[: len(each) - back]] for each in led for back in reversed(range(last))]
        return self._distributions(states[rows]).view(len(led), last, -1)

    @torch.inference_mode()
    def _evaluate(self, tokens: Tokens, positions: Sequence[int], mask: object) -> Tensor:
        network = self._scorer.network
        assert network is not None
        forward = network.extend if isinstance(network, LlamaNetwork) else network.forward
        tensor = partial(torch.as_tensor, device=self._scorer.device)
        states, self._past = forward(tensor(tokens), tensor(positions), tensor(mask), self._past)
        self._held += len(tokens)
        return states

    def _distributions(self, states: Tensor) -> Tensor:
        network = self._scorer.network
        assert network is not None
        if isinstance(network, LlamaNetwork):
            return network.distributions(states, decoding=True)
        return network.distributions(states)

    @staticmethod
    def _first(past: Past, count: int) -> Past:
        """Return the first `count` tokens' cache with no spare room, so extending it copies."""
        return [(keys[:, :count], values[:, :count]) for keys, values in past] if count else []
