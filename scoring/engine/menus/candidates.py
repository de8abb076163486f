"""Which of the words proposed for a position fit its sentence, and which of those make its menu."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from scoring.document import METRE, RHYME
from scoring.recipe import MENU_SIZE

PREFIX, FILL_IN, NEAR = "prefix", "fill-in", "near"
"""The pools, with `RHYME`."""

LEAST_ALTERNATIVES = 3
"""A menu is filled up to this with the words that miss fitting by least."""

_FORGIVEN = 0.7
_EASY_FILL = -4.0
_UNKNOWN_FILL = -7.0
_FILL_WEIGHT = 0.7
_DOUBTFUL_NOUN = 2.5
# Rare words look unlikely to both models, and the near and rhyming ones are often rare.
_MOST_MISFIT = {RHYME: 7.0, NEAR: 4.0, "": 3.5}
_METRE_BONUS = 1.5


class Candidate(TypedDict):
    text: str
    pools: list[str]
    keeps: list[str]
    gain: float
    """By how many nats it and the next few tokens score above the poet's word and those tokens."""
    misfit: float
    nearness: float


def usual_following(changes: Iterable[float]) -> float:
    """In a poem that the model knows by heart, any other word makes the next tokens less likely."""
    best = sorted(changes)[-2:]
    return _FORGIVEN * min(0.0, *best) if best else 0.0


def misfit(following: float, fill: float | None, is_doubtful: bool) -> float:
    """Evidence, in nats, that a word does not fit its sentence.

    `following` is how much likelier the next few tokens become for the target model, and `fill` is
    the word's log-probability for the masked model, or None if it has no token for the word.
    """
    unlikely = max(0.0, _EASY_FILL - (_UNKNOWN_FILL if fill is None else fill))
    doubt = _DOUBTFUL_NOUN if is_doubtful and unlikely else 0.0
    return round(max(0.0, -following) + _FILL_WEIGHT * unlikely + doubt, 2)


def pick(candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """A menu's alternatives, and the runners-up: two rhymes, near words, then the most expected."""
    fitting = sorted(filter(_fits, candidates), key=_merit, reverse=True)
    rhymes = [each for each in fitting if RHYME in each["keeps"]][:2]
    near = [each for each in fitting if NEAR in each["pools"] and each not in rhymes]
    near.sort(key=lambda each: each["nearness"] + _merit(each) / 3, reverse=True)
    first = rhymes + near[: 1 if rhymes else 2]
    ranked = first + [each for each in fitting if each not in first]
    misses = sorted(
        (each for each in candidates if not _fits(each)), key=lambda each: each["misfit"]
    )
    ranked += misses[: max(0, LEAST_ALTERNATIVES - len(ranked))]
    return ranked[: MENU_SIZE - 1], ranked[MENU_SIZE - 1 :]


def _fits(candidate: Candidate) -> bool:
    kind = RHYME if RHYME in candidate["keeps"] else NEAR if NEAR in candidate["pools"] else ""
    return candidate["misfit"] <= _MOST_MISFIT[kind]


def _merit(candidate: Candidate) -> float:
    bonus = _METRE_BONUS if METRE in candidate["keeps"] else 0.0
    return candidate["gain"] - candidate["misfit"] / 2 + bonus
