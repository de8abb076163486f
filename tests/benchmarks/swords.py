"""How often a menu holds a substitute that most of SWORDS's labellers accepted.

`file` is from assets/parsed in github.com/p-lambda/swords. Rules may be set by the dev file alone.
"""

import argparse
import gzip
import json
import random
from collections import defaultdict
from pathlib import Path

import lemminflect

from scoring.engine.core.model import load_models
from scoring.engine.core.work import finish
from scoring.engine.menus.weighing import Weighing
from scoring.masks import Mask
from scoring.recipe import Request


def accepted_words(data):
    """For each target that has any. They are lemmas."""
    accepted = defaultdict(set)
    for key, substitute in data["substitutes"].items():
        labels = data["substitute_labels"][key]
        if labels.count("TRUE") > labels.count("FALSE"):
            accepted[substitute["target_id"]].add(substitute["substitute"].lower())
    return accepted


def lemmas(word):
    return {word, *(each for found in lemminflect.getAllLemmas(word).values() for each in found)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--count", type=int, default=120)
    arguments = parser.parse_args()
    data, models = (
        json.loads(gzip.decompress(arguments.file.read_bytes())),
        load_models(draft="none"),
    )
    accepted, hits = accepted_words(data), 0
    for key in random.Random(0).sample(sorted(accepted), arguments.count):
        target = data["targets"][key]
        text, start = data["contexts"][target["context_id"]]["context"], target["offset"]
        weighing = Weighing(Request(text), models, start, start + len(target["target"]))
        menu = finish(weighing.propose(Mask((), ())))
        hits += (is_hit := any(lemmas(word.lower()) & accepted[key] for word in menu))
        print("+" if is_hit else "-", target["target"], *menu, flush=True)
    print(f"{hits} of {arguments.count} menus hold an accepted word: {hits / arguments.count:.1%}")


if __name__ == "__main__":
    main()
