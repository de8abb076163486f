"""How often a budget's shortlist misses a position that a full search would have opened."""

import argparse
from collections import Counter
from statistics import mean

from scoring.engine.core.model import load_model
from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.shortlist import survey_shortlist
from scoring.engine.menus.spreads import measure_spreads
from scoring.engine.menus.survey import Survey, menu_entropy
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.recipe import BUDGETS, MENU_FRACTION_OF_BUDGET
from tests import corpus

POEMS = [
    "shakespeare-sonnet-73",
    "hopkins-windhover",
    "dickinson-snake",
    "blake-london",
    "whitman-spider",
]
SAMPLES = ["the-orchard-keeper", "lost-property", "inventory-after-snow"]


def surveys(model, text):
    """For each budget, the entropy of every position that it surveys."""
    lexicon = lexicon_for("en")
    framed = cut_for(model, text, passage_limits(model))[0]
    positions = find_positions(text, lexicon)
    spreads = finish(measure_spreads(framed, positions, lexicon))["spreads"]
    stored = {}

    def remember(name, begin):
        if str(name) not in stored:
            stored[str(name)] = yield from begin()
        return stored[str(name)]

    entropies = {}
    for name in ("full", "standard", "quick"):
        allowance = (BUDGETS[name].tokens or float("inf")) * MENU_FRACTION_OF_BUDGET
        found, _ = finish(
            survey_shortlist(Survey(framed, lexicon), positions, spreads, allowance, remember)
        )
        entropies[name] = {at: menu_entropy(each["gain"] for each in found[at]) for at in found}
    return entropies


def leading(entropies, count):
    return sorted(entropies, key=lambda at: (-entropies[at], at))[:count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=corpus.SMALL_MODEL)
    model = load_model(parser.parse_args().model)
    texts = [*map(corpus.poem, POEMS), *(corpus.samples()[name] for name in SAMPLES)]
    results = [surveys(model, text) for text in texts]
    print(f"{model.name}, {len(texts)} poems")
    for name in ("standard", "quick"):
        tally, kept = Counter(), []
        for result in results:
            full, short = result["full"], result[name]
            best, taken = (leading(each, BUDGETS[name].positions) for each in (full, short))
            missed = len(set(best) - set(short))
            tally.update(opened=len(best), missed=missed, surveyed=len(short), positions=len(full))
            kept.append(mean(full[at] for at in taken) / mean(full[at] for at in best))
        print(
            f"{name}: surveys {tally['surveyed']} of {tally['positions']} positions; misses "
            f"{tally['missed']} of the {tally['opened']} that a full search opens; its menus have "
            f"{mean(kept):.1%} of their entropy"
        )


if __name__ == "__main__":
    main()
