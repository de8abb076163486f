"""Rhyme and metre against the Chicago Rhyming Poetry Corpus, and against texts that have neither.

Each stanza is judged alone. `folder` is a clone of github.com/sravanareddy/rhymedata.
"""

import argparse
import random
import re
import textwrap
import tomllib
from collections import Counter
from itertools import combinations
from pathlib import Path

from scoring.language.form import Form
from scoring.language.words import find_words
from tests import corpus

TUNED_ON = "byron chesterton daniel dryden finch goldsmith pope shakespeare spenser".split()
MARGIN_NUMBER = r"\d+\W*$"
FREE_POETS = ("crane", "wilde", "whitman")


def stanzas_of(path):
    """Each stanza's lines and their letters. One whose letters and lines do not agree is left out."""
    text = path.read_bytes().decode("utf-8", "replace")
    for scheme, body in re.findall(r"^RHYME (.*)\n\s*((?:(?!RHYME|TITLE).*\S.*\n?)+)", text, re.M):
        lines = [re.sub(MARGIN_NUMBER, "", line).strip() for line in body.splitlines()]
        lines = list(filter(find_words, lines))
        letters = scheme.split()
        if letters[-1] == "*":
            unit = letters[:-1]
            letters = [(at // len(unit), unit[at % len(unit)]) for at in range(len(lines))]
        if len(letters) == len(lines) > 1:
            yield lines, letters


def pairs_of(groups):
    pairs = combinations(range(len(groups)), 2)
    return {(one, other) for one, other in pairs if groups[one] == groups[other] is not None}


def judge(stanzas):
    tally = Counter()
    for lines, letters in stanzas:
        form = Form("\n".join(lines))
        true, found = pairs_of(letters), pairs_of(form.scheme)
        tally.update(true=len(true), found=len(found), both=len(true & found))
        tally.update(stanzas=1, metrical=form.is_metrical)
    return tally


def free_verse():
    names = [name for name in corpus.languages() if name.startswith(FREE_POETS)]
    new = tomllib.loads(Path(__file__).with_name("new_poems.toml").read_text())["poem"]
    poems = [corpus.poem(name) for name in names if "captain" not in name]
    return poems + [each["text"] for each in new if not each.get("rhymes")]


def relineated(stanzas, draw):
    """Verse with its words shuffled and its lines broken anywhere, so that it has no form."""
    for lines, _ in stanzas:
        words = " ".join(lines).split()
        draw.shuffle(words)
        yield textwrap.fill(" ".join(words), draw.randint(25, 55), break_on_hyphens=False)


def report_marks(name, texts):
    forms = list(map(Form, texts))
    rhymed, metrical = sum(bool(f.rhyme_words) for f in forms), sum(f.is_metrical for f in forms)
    print(f"{name}: of {len(forms):,}, {rhymed} get a rhyme and {metrical} a metre")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true", help="the poets that rules may be set by")
    arguments = parser.parse_args()
    paths = sorted((arguments.folder / "english_raw").glob("*.txt"))
    paths = [path for path in paths if (path.stem in TUNED_ON) == arguments.tuning]
    stanzas = [stanza for path in paths for stanza in stanzas_of(path)]
    tally = judge(stanzas)
    print(f"{len(paths)} poets, {tally['stanzas']:,} stanzas, {tally['true']:,} rhyming pairs")
    print(f"Pairs found: {tally['both'] / tally['true']:.1%}")
    print(f"True, of those found: {tally['both'] / tally['found']:.1%}")
    print(f"Stanzas with a metre: {tally['metrical'] / tally['stanzas']:.1%}")
    report_marks("Free verse", free_verse())
    draw = random.Random(0)
    report_marks("Shuffled stanzas", relineated(draw.sample(stanzas, 1000), draw))


if __name__ == "__main__":
    main()
