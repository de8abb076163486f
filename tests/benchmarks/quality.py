"""Makes every word's menu for twenty new poems, prints them, and counts their faults and rhymes.

Tables are not scored: they change no menu.
"""

import argparse
import json
import tomllib
from collections import Counter
from pathlib import Path

from scoring.document import all_menus
from scoring.engine.core.model import load_models
from scoring.engine.menus.pipeline import Scoring
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.progress import TABLE
from scoring.recipe import Request
from tests import corpus
from tests.benchmarks.menu_faults import FAULTS, faults_of, in_dictionary

POOLS = ["prefix", "fill-in", "near", "rhyme"]


def menus_of(text, models):
    scoring = Scoring(Request(text, budget="standard"), models)
    next((progress for progress in scoring.run() if progress.stage == TABLE), None)
    return all_menus(scoring.document_so_far)


def examine(poem, menus):
    text, rhymes = poem["text"], poem.get("rhymes", "").split()
    tally = Counter(poems=1, words=len(find_positions(text, lexicon_for("en"))), rhymes=len(rhymes))
    for menu in menus:
        original, *proposed = menu["options"]
        strangers = [each["text"] for each in proposed if not in_dictionary(each["text"])]
        faults = list(faults_of(text, menu))
        rhyming = sum("rhyme" in each.get("keeps", []) for each in proposed)
        words = [
            each["text"] + ("*" if "rhyme" in each.get("keeps", []) else "") for each in proposed
        ]
        print(
            f"  {original['text']}: {', '.join(words)}", *strangers, *faults, sep="  ! ", flush=True
        )
        is_rhyme = original["text"] in rhymes and not text[menu["end"] :].split("\n")[0].strip(
            ".,;:!?"
        )
        tally.update(
            full=len(proposed) >= 3,
            options=len(proposed),
            strangers=len(strangers),
            one_rhyme=is_rhyme and rhyming >= 1,
            two_rhymes=is_rhyme and rhyming >= 2,
            false_marks="form" in menu and "rhymes" in poem and not rhymes,
        )
        tally.update(pool for each in proposed for pool in each["pools"])
        tally.update(fault for fault, _ in faults)
    return tally


def report(tally):
    options = tally["options"]
    print(f"\n{tally['poems']} poems, {tally['words']} content words, {options} alternatives")
    print(f"  words with three or more alternatives: {tally['full']}")
    print(f"  in the dictionary: {1 - tally['strangers'] / options:.1%}")
    print(f"  of {tally['rhymes']} rhyme words, with a rhyme: {tally['one_rhyme']}")
    print(f"  with two: {tally['two_rhymes']}")
    print(f"  marks of form in free verse: {tally['false_marks']}")
    for pool in POOLS:
        print(f"  in the {pool} pool: {tally[pool] / options:.1%}")
    for fault in FAULTS:
        print(f"  {fault}: {tally[fault]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="these poems of the corpus instead")
    parser.add_argument("--model")
    parser.add_argument("--masked-model", help="“none” has the target model fill the gaps")
    parser.add_argument("--json", type=Path, help="keep the menus here, for judging")
    arguments = parser.parse_args()
    models = load_models(arguments.model, masked=arguments.masked_model)
    new = tomllib.loads(Path(__file__).with_name("new_poems.toml").read_text())["poem"]
    poems = [{"text": corpus.poem(name)} for name in arguments.names]
    tally, kept = Counter(), []
    for poem in poems or [{"rhymes": "", **each} for each in new]:
        print(poem["text"].split("\n")[0])
        kept.append(menus_of(poem["text"], models))
        tally.update(examine(poem, kept[-1]))
        if arguments.json:
            arguments.json.write_text(json.dumps(kept))
    report(tally)


if __name__ == "__main__":
    main()
