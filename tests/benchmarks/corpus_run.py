"""`stall_map` on a folder of 50 poems, against one loading and the models' own passes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests import corpus

COUNT = 50


def run(folder, texts):
    """The command's seconds and peak gigabytes."""
    (poems := folder / "poems").mkdir(parents=True)
    for number, text in enumerate(texts):
        (poems / f"{number:02}.txt").write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "remixcms", "stall_map", poems, "--csv", folder / "words.csv"]
    started = time.perf_counter()
    process = subprocess.Popen(
        command, env=os.environ | {"REMIXCMS_HOME": str(folder)}, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def models_own_time(texts):
    """One pass of each model over each text, as this project runs them, with nothing kept."""
    from scoring.engine.core.model import load_models
    from scoring.engine.core.work import finish

    models, seconds, count = load_models(masked="none"), 0, 0
    for text in texts:
        count += models.target.codec.count(text)
        for model in (models.draft, models.target):
            tokens = model.codec.frame_tokens + model.codec.encode(text)
            started = time.perf_counter()
            finish(model.scorer.score([tokens], [1]))
            seconds += time.perf_counter() - started
    return seconds, count


def main():
    texts = sorted(map(corpus.poem, corpus.languages()), key=len)[:COUNT]
    with tempfile.TemporaryDirectory() as name:
        loading, _ = run(Path(name, "word"), ["Rain"])
        _, few_peak = run(Path(name, "few"), texts[-2:])
        seconds, peak = run(Path(name, "all"), texts)
    own, count = models_own_time(texts)
    print(f"{COUNT} poems, {count:,} tokens: {seconds:.1f} s, peak {peak:.2f} GB")
    print(f"Loading {loading:.1f} s, the models' passes {own:.1f} s")
    print(
        f"Ratio {seconds / (loading + own):.2f}; memory {peak / few_peak:.2f} of the longest two's"
    )


if __name__ == "__main__":
    main()
