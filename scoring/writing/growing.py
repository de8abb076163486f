"""Continuations of a text, grown together until each has its word, line or stanza."""

from copy import deepcopy
from dataclasses import dataclass
from typing import NotRequired, TypedDict

import numpy as np
import regex

from scoring.writing.decoding import Decoder, Drawn, Predict
from scoring.writing.sampling import leading
from scoring.writing.vocabulary import PART, UNWRITABLE, Vocabulary

RUNNERS_UP = 7
WIDEST_FORK = 3

COMPLETE, ENDED, CUT_SHORT = "complete", "ended", "cut short"


@dataclass(frozen=True)
class Unit:
    most_tokens: int
    whole: regex.Pattern[str]
    """Matches the first word, line or stanza of a text, but only once it is complete."""


UNITS = {
    "word": Unit(12, regex.compile(r"[^\p{L}\p{N}]*[\p{L}\p{N}]\S*(?=\s)")),
    "line": Unit(48, regex.compile(r"[^\p{L}\p{N}]*[\p{L}\p{N}][^\n]*\n")),
    "stanza": Unit(160, regex.compile(r"(?s)[^\p{L}\p{N}]*[\p{L}\p{N}].*?\n[^\S\n]*\n")),
    "answer": Unit(100, regex.compile(r"(?s).*?\p{L}[.!?][\"”]?(?=\n\n)")),
}


class GrownToken(TypedDict):
    id: int
    text: str
    """Empty for the first bytes of a character; the token that completes it carries it whole."""
    surprisal: float
    """In nats, under the target model, before temperature and cuts."""
    others: list[tuple[str, float, bool]]
    """The runners-up: each one's text, its surprisal, and whether it survived the cuts."""
    verdict: NotRequired[str]
    guess: NotRequired[str]
    """At a stall, what the draft model had guessed."""


class Shoot(TypedDict):
    tokens: list[GrownToken]
    end: str
    """Why it stopped; empty while it grows."""


def text_of(shoot: Shoot) -> str:
    return "".join(token["text"] for token in shoot["tokens"])


@dataclass
class Growing:
    """`shoots` is all the state there is, and is plain JSON."""

    decoder: Decoder
    vocabulary: Vocabulary
    unit: Unit
    owed: str
    """Spaces that the text already has, and that the first token repeats."""
    shoots: list[Shoot]

    @property
    def is_over(self) -> bool:
        return all(shoot["end"] for shoot in self.shoots)

    def step(self) -> None:
        self._take(self.decoder.plain(self._batch()))

    def speculate(self, draft: Predict, guesses: int) -> None:
        self._take(self.decoder.speculative(self._batch(), draft, guesses))

    def fork(self, threshold: float, most_shoots: int) -> None:
        """Each shoot forks where the model is unsure, while there is room for another shoot."""
        for row, (first, *others) in self.decoder.forks(
            self._batch(), threshold, WIDEST_FORK
        ).items():
            for drawn in others[: most_shoots - len(self.shoots)]:
                twin = deepcopy(self.shoots[row])
                self._add(twin, drawn)
                # A token that ends the unit without adding text gives no new continuation.
                if len(twin["tokens"]) > len(self.shoots[row]["tokens"]):
                    self.shoots.append(twin)
            self._add(self.shoots[row], first)

    def _batch(self) -> dict[int, list[int]]:
        return {row: _ids(shoot) for row, shoot in enumerate(self.shoots) if not shoot["end"]}

    def _take(self, rounds: dict[int, list[Drawn]]) -> None:
        for row, run in rounds.items():
            for drawn in run:
                if not self.shoots[row]["end"]:
                    self._add(self.shoots[row], drawn)

    def _add(self, shoot: Shoot, drawn: Drawn) -> None:
        if drawn.token == self.vocabulary.end:
            shoot["end"] = ENDED
            return
        before = text_of(shoot)
        text = self.vocabulary.text([*_ids(shoot), drawn.token]).removeprefix(self.owed)
        text = UNWRITABLE.sub(PART, text).rstrip(PART)
        if whole := self.unit.whole.match(text):
            text, shoot["end"] = whole.group(), COMPLETE
        elif len(shoot["tokens"]) + 1 >= self.unit.most_tokens:
            shoot["end"] = CUT_SHORT
        if len(text) > len(before) or not whole:
            owed = "" if shoot["tokens"] else self.owed
            shoot["tokens"].append(self._token(drawn, text[len(before) :], owed))

    def _token(self, drawn: Drawn, text: str, owed: str) -> GrownToken:
        pieces, scores = self.vocabulary.pieces, drawn.outlook.log_probabilities
        others = [
            (piece, round(-float(scores[other]), 3), bool(drawn.outlook.chances[other]))
            for other in leading(scores, 2 * RUNNERS_UP)
            if other not in (drawn.token, self.vocabulary.end)
            and np.isfinite(scores[other])
            and (piece := pieces[other].removeprefix(owed))
            and PART not in piece
        ]
        token: GrownToken = {
            "id": drawn.token,
            "text": text,
            "surprisal": round(-float(scores[drawn.token]), 3),
            "others": others[:RUNNERS_UP],
        }
        if drawn.verdict:
            token["verdict"] = drawn.verdict
        if drawn.guess is not None:
            token["guess"] = pieces[drawn.guess].removeprefix(owed)
        return token


def _ids(shoot: Shoot) -> list[int]:
    return [token["id"] for token in shoot["tokens"]]
