"""Makes menus for the corpus's English poems and the samples, prints them, and counts their faults.

A long poem is represented by its first passage. Tables are not scored: they change no menu.
"""

import argparse
from collections import Counter

from scoring.engine.core.model import load_models
from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.pipeline import Scoring
from scoring.engine.menus.survey import Survey
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.progress import TABLE
from scoring.recipe import Request
from tests import corpus
from tests.benchmarks.menu_faults import FAULTS, faults_of, in_dictionary
from tests.benchmarks.prompts import finds_own_word

POOLS = {
    "prefix": "prefix pool alone",
    "fill-in": "fill-in pool alone",
    "prefix+fill-in": "both pools",
}


def examine(name, text, models):
    limits = passage_limits(models.target)
    text = cut_for(models.target, text, limits)[0].passage.text
    scoring = Scoring(Request(text, budget="standard"), models)
    next(progress for progress in scoring.run() if progress.stage == TABLE)
    survey = Survey(cut_for(models.target, text, limits)[0], lexicon_for("en"))
    finish(survey.prepare())
    positions = {each.word.start: each for each in find_positions(text, lexicon_for("en"))}

    tally = Counter(poems=1, menus=len(scoring.menus))
    print(name)
    for menu in scoring.menus:
        original, *proposed = menu["options"]
        words = [
            option["text"] + ("*" if option["pools"] == ["fill-in"] else "") for option in proposed
        ]
        strangers = [option["text"] for option in proposed if not in_dictionary(option["text"])]
        faults = list(faults_of(text, menu))
        print(
            f"  {original['text']}: {', '.join(words)}", *strangers, *faults, sep="  ! ", flush=True
        )
        by_prefix, by_fill_in = finds_own_word(survey, positions[menu["start"]])
        tally.update(
            options=len(proposed),
            strangers=len(strangers),
            by_prefix=by_prefix,
            by_fill_in=by_fill_in,
        )
        tally.update("+".join(option["pools"]) for option in proposed)
        tally.update(fault for fault, _ in faults)
    return tally


def report(title, tally):
    options, menus = tally["options"], tally["menus"]
    print(f"\n{title}: {tally['poems']} poems, {menus} menus, {options} alternatives")
    print(f"  in the dictionary: {1 - tally['strangers'] / options:.1%}")
    for pools, label in POOLS.items():
        print(f"  from {label}: {tally[pools] / options:.1%}")
    print(f"  the prefix pool finds the poet's word: {tally['by_prefix'] / menus:.0%}")
    print(f"  the fill-in pool finds the poet's word: {tally['by_fill_in'] / menus:.0%}")
    for fault in FAULTS:
        print(f"  {fault}: {tally[fault]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poems", type=int, help="take this many corpus poems, evenly spaced")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    models = load_models(arguments.model)
    english = [name for name, language in corpus.languages().items() if language == "en"]
    count = arguments.poems or len(english)
    chosen = [english[n * len(english) // count] for n in range(count)]
    groups = {
        "Samples": corpus.samples(),
        "Corpus": {name: corpus.poem(name) for name in chosen},
    }
    print(f"Menus by {models.target.name}; * marks a word from the fill-in pool alone.")
    tallies = {
        title: sum((examine(name, text, models) for name, text in poems.items()), Counter())
        for title, poems in groups.items()
    }
    for title, tally in tallies.items():
        report(title, tally)


if __name__ == "__main__":
    main()
