"""Predictions for many continuations of one prompt, with no token evaluated twice.

The continuations are a tree in one cache, so the prompt's keys and values are held only once.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from scoring.arithmetic import Floats
from scoring.engine.core.llama import LlamaNetwork
from scoring.engine.core.model import LanguageModel
from scoring.engine.core.network import Past
from scoring.engine.core.scorer import NO_TRUNK, Trunk
from scoring.engine.core.tree import Tokens, common_prefix
from scoring.engine.core.work import Work, finish
from scoring.errors import ModelError

_PROMPT_WIDTH = 2
"""A prompt is read in half chunks, so that a cancelled request ends soon."""

# A writer's next prompt is nearly always the last one and a little more.
_last_prompts: WeakKeyDictionary[LanguageModel, Trunk] = WeakKeyDictionary()


class Lookahead:
    """A `scoring.writing.decoding.Predict`, once `read_prompt` is finished."""

    def __init__(self, model: LanguageModel, prompt: Tokens) -> None:
        self._model, self._scorer = model, model.scorer
        # The first step evaluates the prompt's last token, because it needs that prediction.
        self._prompt, self._lead = list(prompt[:-1]), prompt[-1]
        self._past: Past = []
        self._held = 0
        self._places: dict[tuple[int, ...], list[int]] = {(): []}
        """For each continuation that has been evaluated, where its tokens are in the cache."""

    def read_prompt(self) -> Work[None]:
        if self._scorer.network is None:
            return
        last = _last_prompts.get(self._model, NO_TRUNK)
        known = self._held = common_prefix(last.tokens, self._prompt)
        self._past = self._first(last.past, known)

        def read(start: int, stop: int) -> None:
            start, stop = known + start, known + stop
            mask = np.tri(stop - start, stop, start, dtype=bool)
            _, self._past = self._evaluate(self._prompt[start:stop], range(start, stop), mask)
            self._held = stop

        yield from self._scorer.room.in_steps(len(self._prompt) - known, read, _PROMPT_WIDTH)
        _last_prompts[self._model] = Trunk(self._prompt, self._first(self._past, self._held))

    def __call__(self, sequences: Sequence[Tokens], last: int) -> Floats:
        led = [(self._lead, *sequence) for sequence in sequences]
        found: Any = (
            finish(self._scorer.predict([[*self._prompt, *each] for each in led], last=last))
            if self._scorer.network is None
            else self._cached(led, last)
        )
        # Some models have more outputs than their tokenizer has tokens.
        predictions: Floats = found[..., : len(self._model.codec.pieces)]
        if np.isnan(predictions).any():
            raise ModelError(
                "The model gave a probability that is not a number. Its weights may be damaged, "
                "or the dtype too narrow for it."
            )
        return predictions

    def _cached(self, led: list[tuple[int, ...]], last: int) -> Floats:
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
        tokens = [prefix[-1] for prefix in new]
        positions = [len(self._prompt) + len(prefix) - 1 for prefix in new]
        known, parts = self._held, []

        def predict(start: int, stop: int) -> None:
            seen = mask[start:stop, : known + stop]
            states, past = self._evaluate(tokens[start:stop], positions[start:stop], seen)
            parts.append(self._distributions(states).cpu().numpy())
            self._past, self._held = past, known + stop

        finish(self._scorer.room.in_steps(len(new), predict))
        rows = [[new[each[: len(each) - back]] for back in reversed(range(last))] for each in led]
        predictions: Floats = np.concatenate(parts)[np.array(rows)]
        return predictions

    def _evaluate(
        self, tokens: Tokens, positions: Sequence[int], mask: object
    ) -> tuple[Tensor, Past]:
        network = self._scorer.network
        assert network is not None
        forward = network.extend if isinstance(network, LlamaNetwork) else network.forward
        tensor = partial(torch.as_tensor, device=self._scorer.device)
        return forward(tensor(tokens), tensor(positions), tensor(mask), self._past)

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
