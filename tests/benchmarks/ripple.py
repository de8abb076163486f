"""How often a swap visibly shifts another menu, under each rule for choosing a table's words."""

from itertools import permutations
from statistics import fmean

from scoring.arithmetic import shares
from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.pipeline import Scoring
from scoring.engine.menus.table import reading_of, score_readings
from scoring.recipe import TABLE_RULES, Request

SHIFT = 0.05
"""As in arithmetic.js."""


class ChosenError(Exception):
    """Stops the work before a table is scored, and carries the table's menus."""


def table_menus(text, models, store, rule):
    def stop(passage, menus, parts):
        raise ChosenError(menus)

    try:
        finish(
            Scoring(Request(text, budget="standard"), models, store, (), stop, False, rule).run()
        )
    except ChosenError as chosen:
        return chosen.args[0]
    raise SystemExit("The poem has no table to score.")


def shifted_by_each_swap(framed, menus, store):
    """From the published poem, each word in turn is swapped for its likeliest proposal."""

    def readings(moved, swapped=None):
        options = range(len(menus[moved]["options"]))
        places = range(len(menus))
        return [
            reading_of(menus, [option if at == moved else int(at == swapped) for at in places])
            for option in options
        ]

    pairs = list(permutations(range(len(menus)), 2))
    wanted = {framed.name(r): r for pair in pairs for r in readings(*pair) + readings(pair[0])}
    scores = finish(score_readings(framed, list(wanted.values()), store))
    counts = [0] * len(menus)
    for moved, swapped in pairs:
        before, after = (
            shares([scores[framed.name(each)] for each in readings(moved, other)])
            for other in (None, swapped)
        )
        counts[swapped] += abs(before - after).sum() / 2 >= SHIFT
    return counts


def compare_rules(texts, models, store):
    for rule in TABLE_RULES:
        counts = []
        for text in texts:
            framed = next(cut_for(models.target, text, passage_limits(models.target, models.draft)))
            menus = table_menus(text, models, store, rule)
            print(" ", *(menu["options"][0]["text"] for menu in menus), flush=True)
            counts += shifted_by_each_swap(framed, menus, store)
        print(
            f"By {rule}: {fmean(map(bool, counts)):.0%} of {len(counts)} swaps shift another menu, "
            f"and a swap shifts {fmean(counts):.2f}"
        )
