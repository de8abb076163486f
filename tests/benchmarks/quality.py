"""Makes every word's menu for poems that no rule was set by, prints them, and counts their faults.

Tables are not scored: they change no menu. With another checkout as PYTHONPATH, this file measures
that one. `judging.py` takes two such runs' menus.
"""

import argparse
import json
import tomllib
from collections import Counter
from pathlib import Path

import wordfreq

from scoring.document import all_menus
from scoring.engine.core.model import load_models
from scoring.engine.menus.pipeline import Scoring
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.progress import TABLE, MemoryStore
from scoring.recipe import Request
from tests import corpus
from tests.benchmarks.menu_faults import FAULTS, faults_of, in_dictionary, plain

FROM_THE_CORPUS = ["dickinson-slant", "crane-man-said", "blake-sick-rose", "whitman-astronomer"]


def held_out():
    new = tomllib.loads(Path(__file__).with_name("new_poems.toml").read_text())["poem"]
    return [each["text"] for each in new[::3]] + list(map(corpus.poem, FROM_THE_CORPUS))


def menus_of(text, models, store):
    scoring = Scoring(Request(text, budget="standard"), models, store)
    next((progress for progress in scoring.run() if progress.stage == TABLE), None)
    return all_menus(scoring.document_so_far)


def zipf(word):
    return wordfreq.zipf_frequency(plain(word).removesuffix("'s"), "en")


def examine(text, menus):
    tally, seen = Counter(poems=1, words=len(find_positions(text, lexicon_for("en")))), set()
    for menu in menus:
        original, *proposed = (option["text"] for option in menu["options"])
        faults = list(faults_of(text, menu))
        print(f"  {original}: {', '.join(proposed)}", *faults, sep="  ! ", flush=True)
        tally.update(fault for fault, _ in faults)
        tally.update(
            full=len(proposed) >= 3,
            options=len(proposed),
            strangers=sum(not in_dictionary(word) for word in proposed),
            commoner=sum(zipf(word) >= max(5, zipf(original) + 1) for word in proposed),
            repeats=sum(plain(word) in seen for word in proposed),
            rhyme_words="rhyme" in menu.get("form", []),
            rhymed=any("rhyme" in each.get("keeps", []) for each in menu["options"][1:]),
        )
        seen |= set(map(plain, proposed))
    return tally


def report(tally):
    options = tally["options"]
    print(f"\n{tally['poems']} poems, {tally['words']} content words, {options} alternatives")
    print(f"  words with three or more alternatives: {tally['full']}")
    print(f"  in the dictionary: {1 - tally['strangers'] / options:.1%}")
    print(f"  far commoner than the poet's word: {tally['commoner'] / options:.1%}")
    print(f"  in another of the poem's menus too: {tally['repeats'] / options:.1%}")
    print(f"  of {tally['rhyme_words']} rhyme words, with a rhyme: {tally['rhymed']}")
    for fault in FAULTS:
        print(f"  {fault}: {tally[fault]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="these poems of the corpus instead")
    parser.add_argument("--model")
    parser.add_argument("--masked-model", help="“none” has the target model fill the gaps")
    parser.add_argument("--json", type=Path, help="keep the menus here, for judging")
    parser.add_argument("--ripple", action="store_true", help="compare the rules for a table too")
    arguments = parser.parse_args()
    models = load_models(arguments.model, masked=arguments.masked_model)
    tally, kept, store = Counter(), [], MemoryStore()
    for text in list(map(corpus.poem, arguments.names)) or held_out():
        print(text.split("\n")[0])
        kept.append({"text": text, "menus": menus_of(text, models, store)})
        tally.update(examine(text, kept[-1]["menus"]))
        if arguments.json:
            arguments.json.write_text(json.dumps(kept))
    report(tally)
    if arguments.ripple:
        from tests.benchmarks.ripple import compare_rules

        compare_rules([each["text"] for each in kept], models, store)


if __name__ == "__main__":
    main()
