"""Stage 2, first half: which positions to survey within the stage's part of the budget."""

from collections.abc import Callable, Sequence
from typing import Any

from scoring.engine.core.work import OverBudgetError, Work, metered
from scoring.engine.menus.survey import Candidate, Scores, Survey, menu_entropy
from scoring.language.positions import Position

SCREENING_FRACTION = 0.35
"""At most this much of the allowance goes on screening."""

_SCREENING_COST = 90  # Tokens for one position, as a rule.
_SCREENED_TOGETHER = 6

Remember = Callable[[Any, Callable[[], Work[Any]]], Work[Any]]
"""Runs a piece of work, unless its result was stored under this name before."""


def survey_shortlist(
    survey: Survey,
    positions: Sequence[Position],
    spreads: Sequence[float],
    allowance: float,
    remember: Remember,
) -> Work[tuple[dict[int, list[Candidate]], int]]:
    """Candidates by index into `positions`, and the tokens spent, never more than `allowance`.

    Positions are screened in order of their spread in the stall map, then surveyed in order of
    the entropy that screening found.
    """
    spent = survey.preparation_cost
    found: dict[int, list[Candidate]] = {}
    if not positions or spent > allowance:
        return found, 0
    prepared = False

    def charged(name: Any, begin: Callable[..., Work[Any]], *arguments: Any) -> Work[Any]:
        nonlocal spent

        def run() -> Work[Any]:
            nonlocal prepared
            if not prepared:
                yield from survey.prepare()
                prepared = True
            return (yield from metered(begin(*arguments), allowance - spent))

        result, cost = yield from remember(name, run)
        spent += cost
        if spent > allowance:  # Stored by a run with a larger budget.
            raise OverBudgetError
        return result

    def ranked(merit: dict[int, float]) -> list[int]:
        return sorted(merit, key=lambda at: (-merit[at], at))

    affordable = min(len(positions), allowance * SCREENING_FRACTION / _SCREENING_COST)
    shortlist = ranked(dict(enumerate(spreads)))[: max(int(affordable), 1)]
    screened: dict[int, Scores] = {}
    try:
        for start in range(0, len(shortlist), _SCREENED_TOGETHER):
            batch = shortlist[start : start + _SCREENED_TOGETHER]
            pools = yield from charged(batch, survey.screen, [positions[at] for at in batch])
            screened.update(zip(batch, pools, strict=True))
        for at in ranked({at: menu_entropy(gains.values()) for at, gains in screened.items()}):
            if spent + survey.cost_of(positions[at]) <= allowance:
                found[at] = yield from charged(at, survey.candidates, positions[at], screened[at])
    except OverBudgetError:
        spent = int(allowance)
    return found, spent
