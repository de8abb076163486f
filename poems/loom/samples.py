"""A model wrote the sample poems. Their pages say so by a byline, and not word by word."""

import tomllib
from dataclasses import replace
from itertools import groupby

from poems.actions.add_samples import SAMPLES
from poems.actions.import_poem import import_key
from poems.formats.books.splitting import read_text
from poems.loom.provenance import runs_of
from poems.loom.runs import POET, Run, Runs, joined
from poems.models import PoemPage
from scoring.authorship import MODEL, Authorship, carried_over
from scoring.markup import parse


def sample_authorship(page: PoemPage) -> Authorship:
    """Credit a model with the sample that this page began as, or with all under its byline."""
    poet = tomllib.loads((SAMPLES / "magazine.toml").read_text(encoding="utf-8"))["poet"]["title"]
    samples = (read_text(path.read_text(encoding="utf-8")) for path in SAMPLES.glob("*.txt"))
    texts = {import_key(replace(each, poet=poet)): parse(each.text).text for each in samples}
    text = texts.get(page.import_key, page.text if page.particulars.poets == (poet,) else "")
    return {"text": text, "spans": [{"start": 0, "end": len(text), "by": MODEL}]} if text else {}


def credited(sample: Authorship, typed: str, runs: Runs) -> Runs:
    """Give back to the model the sample's words that `runs` credit to a poet."""
    if not sample or all(run.by != POET for run in runs):
        return runs
    found = runs_of(typed, carried_over(sample, parse(typed).text), POET)
    hands = (run.by for run in found for _ in range(run.length))
    mended: list[Run] = []
    for run in runs:
        own = [next(hands) for _ in range(run.length)]
        mended += (
            [Run(len(list(same)), by) for by, same in groupby(own)] if run.by == POET else [run]
        )
    return joined(mended)
