"""A poem's two maps against two plain passes, and a long text against a tenth of it."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

from scoring.engine.core.model import load_models
from scoring.engine.core.work import finish
from scoring.engine.stall_map.mapper import Mapper
from tests import corpus

POEMS = ["blake-sick-rose", "dickinson-hope", "hopkins-windhover"]
RUNS = 5


def seconds(act):
    started = time.perf_counter()
    act()
    return time.perf_counter() - started


def poems():
    models = load_models(device="cpu")
    pair = (models.draft, models.target)
    stock = [AutoModelForCausalLM.from_pretrained(each.name, dtype=torch.float32) for each in pair]
    for name in POEMS:
        text = corpus.poem(name)
        tokens = [
            torch.tensor([each.codec.frame_tokens + each.codec.encode(text)]) for each in pair
        ]

        @torch.inference_mode()
        def plain(tokens=tokens):
            for model, ids in zip(stock, tokens, strict=True):
                model(ids, use_cache=False)

        def ours(text=text):
            finish(Mapper(text, models).section_at(0))

        mapped, passed = map(
            min, zip(*((seconds(ours), seconds(plain)) for _ in range(RUNS)), strict=True)
        )
        print(
            f"{name}: maps {mapped:.2f} s, two plain passes {passed:.2f} s, ratio {mapped / passed:.2f}"
        )


def long_texts(counts):
    """By the command, from its first window to its end, so that loading the models is not counted."""
    stanzas = [
        stanza
        for name, language in corpus.languages().items()
        if language == "en"
        for stanza in corpus.poem(name).split("\n\n")
    ]
    draw, figures = random.Random(0), []
    for count in counts:
        chosen = []
        while sum(len(each.split()) for each in chosen) < count:
            chosen.append(draw.choice(stanzas))
        with tempfile.TemporaryDirectory() as folder:
            (text := Path(folder) / "text.txt").write_text("\n\n".join(chosen), encoding="utf-8")
            command = [
                sys.executable,
                "-m",
                "remixcms",
                "stall_map",
                text,
                "--html",
                Path(folder) / "map.html",
            ]
            process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            next(line for line in process.stderr if line.startswith("Reading"))
            started = time.perf_counter()
            process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
        figures.append((time.perf_counter() - started, usage.ru_maxrss / 1e6))
        print(f"{count:,} words: {figures[-1][0]:.0f} s, peak {figures[-1][1]:.2f} GB", flush=True)
    print(
        "Ratios: time {:.1f}, memory {:.2f}".format(*(b / a for a, b in zip(*figures, strict=True)))
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="5,000 and 50,000 words, not poems")
    long_texts([5000, 50000]) if parser.parse_args().long else poems()
