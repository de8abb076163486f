"""The fill-in pool of the masked model against that of the target, on the same words."""

import time
import tomllib
from pathlib import Path
from statistics import fmean

from scoring.engine.core.model import load_models
from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.survey import Survey
from scoring.language.form import Form
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions

EVERY = 5


def main():
    models, lexicon = load_models(draft="none"), lexicon_for("en")
    poems = tomllib.loads(Path(__file__).with_name("new_poems.toml").read_text())["poem"][::EVERY]
    for name, masked in (("masked", models.masked), ("target", None)):
        pools, started = [], time.process_time()
        for text in (poem["text"] for poem in poems):
            (framed,) = cut_for(models.target, text, passage_limits(models.target))
            survey = Survey(framed, lexicon, Form(""), masked)
            finish(survey.prepare())
            for candidates in finish(survey.candidates(find_positions(text, lexicon))):
                pools.append([each for each in candidates if "fill-in" in each["pools"]])
        gains = [each["gain"] for pool in pools for each in pool]
        new = sum("prefix" not in each["pools"] for pool in pools for each in pool)
        print(
            f"{name}: {len(pools)} words, {len(gains)} candidates, {new} not in the prefix pool; "
            f"mean gain {fmean(gains):.2f} nats, of each word's best "
            f"{fmean(pool[0]['gain'] for pool in pools if pool):.2f}; "
            f"{(time.process_time() - started) / len(pools):.1f} s of CPU a word"
        )


if __name__ == "__main__":
    main()
