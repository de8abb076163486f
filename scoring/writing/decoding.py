"""One round of decoding for a batch of token sequences: plain, speculative or forking.

Every draw is keyed by the seed, the sequence's number and the token's place. So no state is kept
between rounds, and resumed decoding gives the same tokens as uninterrupted decoding.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arithmetic import Floats
from scoring.writing.sampling import Sampler, TokenIds, draw, draw_distinct, residual

ACCEPTED, STALL = "accepted", "stall"

Tokens = Sequence[int]
Batch = Mapping[int, Tokens]
"""The tokens so far of each unfinished sequence, by its number."""
Predict = Callable[[Sequence[Tokens], int], Floats]
"""Log-probabilities after each of the sequences' last n places: (sequences, n, vocabulary)."""

_TARGET, _DRAFT, _CHECK = range(3)


@dataclass(frozen=True)
class Outlook:
    """A model's prediction of one token."""

    log_probabilities: Floats
    """The model's own, before temperature and cuts; minus infinity for a barred token."""
    chances: Floats


@dataclass(frozen=True)
class Drawn:
    token: int
    outlook: Outlook
    verdict: str = ""
    """`ACCEPTED` or `STALL`, if the draft model guessed this token."""
    guess: int | None = None


@dataclass(frozen=True)
class Decoder:
    target: Predict
    sampler: Sampler
    seed: int
    barred: Callable[[Tokens], TokenIds]
    """The tokens that may not follow a sequence."""

    def plain(self, batch: Batch) -> dict[int, list[Drawn]]:
        """The next token of each sequence."""
        return {
            row: [Drawn(draw(outlook.chances, self._key(row, batch[row], _TARGET)), outlook)]
            for row, outlook in self._outlooks(self.target, batch).items()
        }

    def speculative(self, batch: Batch, draft: Predict, guesses: int) -> dict[int, list[Drawn]]:
        """From one to `guesses + 1` further tokens of each, distributed just as `plain`'s are."""
        ahead = {row: list(tokens) for row, tokens in batch.items()}
        drafted: dict[int, list[Floats]] = {row: [] for row in batch}
        for _ in range(guesses):
            for row, outlook in self._outlooks(draft, ahead).items():
                ahead[row].append(draw(outlook.chances, self._key(row, ahead[row], _DRAFT)))
                drafted[row].append(outlook.chances)
        checked = self.target(list(ahead.values()), guesses + 1)
        return {
            row: self._check(row, ahead[row], drafted[row], predictions)
            for row, predictions in zip(ahead, checked, strict=True)
        }

    def forks(self, batch: Batch, threshold: float, widest: int) -> dict[int, list[Drawn]]:
        """Alternatives for each next token: distinct draws, until their chances reach `threshold`.

        Where one token reaches it alone the model is sure, and that token is the only one.
        """
        forks = {}
        for row, outlook in self._outlooks(self.target, batch).items():
            chances = outlook.chances
            tokens = [int(chances.argmax())]
            if chances[tokens[0]] < threshold:
                tokens = draw_distinct(chances, self._key(row, batch[row], _TARGET), widest)
                tokens = tokens[: np.searchsorted(chances[tokens].cumsum(), threshold) + 1]
            forks[row] = [Drawn(token, outlook) for token in tokens]
        return forks

    def _check(
        self, row: int, ahead: Tokens, drafted: list[Floats], predictions: Floats
    ) -> list[Drawn]:
        kept: list[Drawn] = []
        for step, draft in enumerate(drafted):
            before = ahead[: len(ahead) - len(drafted) + step]
            guess, outlook = ahead[len(before)], self._outlook(before, predictions[step])
            target = outlook.chances
            roll = np.random.default_rng(self._key(row, before, _CHECK)).random()
            if roll >= target[guess] / draft[guess]:
                token = draw(residual(target, draft), self._key(row, before, _TARGET))
                return [*kept, Drawn(token, outlook, STALL, guess)]
            kept.append(Drawn(guess, outlook, ACCEPTED))
        # The pass that checked the last guess has also predicted what follows it.
        outlook = self._outlook(ahead, predictions[-1])
        return [*kept, Drawn(draw(outlook.chances, self._key(row, ahead, _TARGET)), outlook)]

    def _outlooks(self, predict: Predict, batch: Batch) -> dict[int, Outlook]:
        predictions = predict(list(batch.values()), 1)
        return {
            row: self._outlook(tokens, prediction[0])
            for (row, tokens), prediction in zip(batch.items(), predictions, strict=True)
        }

    def _outlook(self, before: Tokens, prediction: Floats) -> Outlook:
        allowed = prediction.copy()
        allowed[self.barred(before)] = -np.inf
        return Outlook(allowed, self.sampler.chances(allowed))

    def _key(self, row: int, before: Tokens, purpose: int) -> list[int]:
        return [purpose, row, len(before), self.seed]
