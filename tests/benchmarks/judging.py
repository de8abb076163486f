"""Blind sheets for a judge of two runs of `quality.py`, and the count of the judge's answers.

In the sheet of options, both runs' words for a place are shuffled together. The judge answers with a
line for each place: its number, and the words that fail in grammar or in sense. In the sheet of
menus, each run is A or B by chance, and an answer is a number and A, B or =.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

OPTIONS = """Read each word in the bracketed word's place, in its whole sentence. It fails if the sentence is
then ungrammatical, or if no reader could make sense of it. A changed meaning, a figure of speech and a
lost rhyme are no failures."""
MENUS = """Which menu would a poet rather be offered for the bracketed word? A good menu's words each make a
poem that someone might have written, and no two make the same poem."""


def places_of(runs):
    """The poem, the place's marked line and each run's words, where both runs have a menu."""
    for poems in zip(*runs, strict=True):
        (text,) = {poem["text"] for poem in poems}
        by_place = [{(m["start"], m["end"]): m for m in poem["menus"]} for poem in poems]
        for start, end in sorted(by_place[0].keys() & by_place[1].keys()):
            before, after = text[:start].split("\n")[-1], text[end:].split("\n")[0]
            menus = [[o["text"] for o in each[start, end]["options"][1:]] for each in by_place]
            yield text, f"{before}[{text[start:end]}]{after}".strip(), menus


def orders(count):
    draw = random.Random(0)
    return [draw.sample([0, 1], 2) for _ in range(count)]


def write_sheets(places, folder):
    draw, sheets, shown = random.Random(1), {"options": [OPTIONS], "menus": [MENUS]}, None
    for number, (place, order) in enumerate(zip(places, orders(len(places)), strict=True)):
        text, line, menus = place
        for sheet in sheets.values():
            sheet += [f"\nPOEM\n{text}\n"] * (text != shown) + [f"{number}. {line}"]
        words, shown = sorted({*menus[0], *menus[1]}), text
        sheets["options"].append("    " + ", ".join(draw.sample(words, len(words))))
        for letter, run in zip("AB", order, strict=True):
            sheets["menus"].append(f"    {letter}: {', '.join(sorted(menus[run]))}")
    for name, lines in sheets.items():
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n")


def answers(path, count):
    rows = (
        line.replace(",", " ").split() for line in path.read_text().splitlines() if line.strip()
    )
    found = {int(number.rstrip(".")): rest for number, *rest in rows}
    return [found[number] for number in range(count)]


def count_answers(places, folder):
    failing = answers(folder / "options.answers", len(places))
    for run, name in enumerate(("New", "Old")):
        verdicts = [w in bad for p, bad in zip(places, failing, strict=True) for w in p[2][run]]
        print(
            f"{name}: {sum(verdicts)} of {len(verdicts)} fail, {sum(verdicts) / len(verdicts):.1%}"
        )
    chosen = zip(answers(folder / "menus.answers", len(places)), orders(len(places)), strict=True)
    wins = Counter(order["AB".index(letter)] for (letter,), order in chosen if letter != "=")
    print(f"The new menu is preferred in {wins[0]} of {wins.total()}, {wins[0] / wins.total():.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "count"])
    for name in ("new", "old", "folder"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    places = list(places_of(json.loads(run.read_text()) for run in (arguments.new, arguments.old)))
    (write_sheets if arguments.action == "write" else count_answers)(places, arguments.folder)


if __name__ == "__main__":
    main()
