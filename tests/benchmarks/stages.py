"""Times each stage for corpus poems and records peak memory: a sonnet, unless others are named."""

import argparse
import resource
import time
from collections import Counter

from scoring.document import all_menus
from scoring.engine.core.model import load_models
from scoring.engine.menus.pipeline import Scoring
from scoring.language.lexicon import lexicon_for
from scoring.recipe import BUDGETS, Request
from tests import corpus


def peak_gigabytes():
    try:  # Unlike ru_maxrss, this does not start from the parent's figure.
        with open("/proc/self/status") as status:  # noqa: PTH123
            return next(int(line.split()[1]) for line in status if "VmHWM" in line) * 1024 / 1e9
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def time_stages(request, models):
    seconds = Counter()
    steps, stage = Scoring(request, models).run(), "stall-map"
    while True:
        started = time.perf_counter()
        try:
            progress = next(steps)
        except StopIteration as end:
            return seconds + Counter({stage: time.perf_counter() - started}), end.value
        seconds[stage] += time.perf_counter() - started
        stage = progress.stage


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("poems", nargs="*", default=["shakespeare-sonnet-73"])
    parser.add_argument("--model")
    parser.add_argument("--budget", choices=BUDGETS, default="standard")
    arguments = parser.parse_args()
    models = load_models(arguments.model)
    lexicon_for("en")
    time_stages(Request("Rain", budget="quick"), models)  # What a worker does once is not timed.
    print(f"{models.target.name}, {arguments.budget} budget")
    first = None
    for name in arguments.poems:
        text = corpus.poem(name)
        seconds, document = time_stages(Request(text, budget=arguments.budget), models)
        length, tables = models.target.codec.count(text), document["passages"]
        pace = seconds.total() / length
        first = first or pace
        print(
            f"{name}: {length} tokens, {len(tables)} passages, {len(all_menus(document))} menus, "
            f"at most {max(table['tokens'] for table in tables):,} evaluated a passage; "
            + ", ".join(f"{stage} {spent:.1f} s" for stage, spent in seconds.items())
            + f"; {1000 * pace:.0f} ms a token, {pace / first:.2f} of the first poem's; "
            f"peak memory so far {peak_gigabytes():.2f} GB",
            flush=True,
        )


if __name__ == "__main__":
    main()
