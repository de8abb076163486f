"""The GPU tests, and the figures for a GPU, with random weights and no network.

Without a card it prints what a simulated one can show. `--small` tries the card's part on the CPU,
with tiny models.
"""

import argparse
import gc
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import scoring.engine  # noqa: F401 (it sets how threads wait, which torch reads as it is imported)

# isort: split
import numpy as np
import torch
from transformers import AutoModelForCausalLM

from scoring.engine.core.devices import find_device, splitting_pays
from scoring.engine.core.kernels import split_product, splits_faster
from scoring.engine.core.model import Models, load_masked_model, load_model
from scoring.engine.core.plain import plain_scores
from scoring.engine.core.work import Steps, finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.pipeline import Scoring
from scoring.engine.menus.table import all_readings, score_table, table_cost
from scoring.engine.stall_map import tokens
from scoring.engine.stall_map.mapper import Mapper
from scoring.engine.writing import cache_size
from scoring.engine.writing.writer import opening_of, write
from scoring.errors import DeviceError
from scoring.progress import MemoryStore
from scoring.recipe import Request
from scoring.writing.order import Order
from tests import corpus
from tests.benchmarks import host_share, stand_ins

LIMIT = 45
"""Seconds after which any one measurement is stopped, so that a slow card still ends in time."""
CHECKED = 4
SMALL_VOCABULARY = 2048
SMALL_LLAMA = (2, 32, 64, 4, 2)
SMALL_MASKED = {"num_hidden_layers": 2, "hidden_size": 48, "intermediate_size": 64}


def settled(device):
    """The time, once the device has done all that it was given."""
    if device.type != "cpu":
        torch.accelerator.synchronize(device)
    return time.perf_counter()


def timed(label, work, device):
    """Print how long `work` takes. Returns that and its result, or None if it was stopped."""
    times = [settled(device)]
    for _ in (steps := Steps(work)):
        times.append(time.perf_counter())
        if times[-1] - times[0] > LIMIT:
            print(f"  {label}: stopped after {LIMIT} s")
            return None
    times.append(settled(device))
    seconds = times[-1] - times[0]
    print(f"  {label}: {seconds:.2f} s; its longest step {np.diff(times).max():.2f} s")
    return seconds, steps.result


def waits_in(work):
    """As CUDA itself reports them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.cuda.set_sync_debug_mode("warn")
        try:
            finish(work)
        finally:
            torch.cuda.set_sync_debug_mode("default")
    return sum("called a synchronizing" in str(each.message) for each in caught)


def measure_table(model):
    name, text, menus = stand_ins.benchmark_table()
    (framed,) = cut_for(model, text, passage_limits(model))
    device, readings = model.scorer.device, all_readings(menus)
    label = f"{len(readings):,} readings of {name}, {table_cost(framed, menus):,} nodes"
    if not (done := timed(label, score_table(framed, menus, MemoryStore()), device)):
        return
    if device.type == "cuda":
        print(f"  Waits in scoring it again: {waits_in(score_table(framed, menus, MemoryStore()))}")
    sample = np.random.default_rng(0).choice(len(readings), CHECKED, replace=False)
    stock = AutoModelForCausalLM.from_pretrained(model.name, dtype=torch.float32)
    sequences = framed.encode([readings[at] for at in sample])
    expected = plain_scores(stock, sequences, [framed.first] * CHECKED)
    error = np.abs(np.array(done[1])[sample] - expected).max()
    print(f"  Largest error of {CHECKED} against a plain pass on the CPU: {error:.4f} nats")


def measure_decoding(models, text):
    opening = opening_of(models.target.codec, "Write a poem.", text)
    for method, count in [("plain", 1), ("plain", 4), ("speculative", 1)]:
        shoots, order = [], Order(count=count, method=method)
        work = write(models, order, opening, (), shoots)
        if done := timed(f"Decoding, {count} × {method}", work, models.target.scorer.device):
            print(f"    {sum(len(each['tokens']) for each in shoots) / done[0]:.0f} tokens/s")


def measure_model(folder, draft, masked, budget):
    device, samples = draft.scorer.device, corpus.samples()
    if device.type == "cuda":
        torch.cuda.reset_peak_memory_stats(device)
    started = settled(device)
    target = load_model(folder, str(device))
    seconds, scorer = settled(device) - started, target.scorer
    held = "bfloat16" if getattr(scorer.network, "splits", False) else "float32"
    way = type(scorer.network).__name__
    print(f"  Loading: {seconds:.1f} s; {way}, weights in {held}, chunks of {scorer.chunk}")
    models, sonnet = Models(target, draft, masked), samples["the-orchard-keeper"]
    # The first use of each part reads word lists and loads kernels.
    finish(Scoring(Request("The tide has left the floor\nof any door", positions=1), models).run())
    finish(Mapper(sonnet, models).section_at(0))
    measure_table(target)
    scoring = Scoring(Request(sonnet, budget=budget), models)
    if done := timed(f"A whole sonnet, with the {budget} budget", scoring.run(), device):
        print(f"    {done[1]['passages'][0]['tokens']:,} tokens")
    long = "\n\n".join([*samples.values()] * 4)
    if done := timed("A stall map's full window", Mapper(long, models).section_at(0), device):
        print(f"    {len(done[1].tokens['target']):,} tokens")
    measure_decoding(models, sonnet)
    if device.type == "cuda":
        print(f"  Peak memory: {torch.cuda.max_memory_allocated(device) / 1e9:.1f} GB")


def measure_products(device):
    """Both ways of multiplying by bfloat16 weights, to judge the rule that chooses between them."""

    def microseconds(multiply, *given):
        multiply(*given)
        started = settled(device)
        for _ in range(50):
            multiply(*given)
        return (settled(device) - started) / 50 * 1e6

    for size, (_, width, inner, _, _) in stand_ins.LLAMAS.items():
        weight = torch.randn(inner, width, device=device).bfloat16()
        for rows in (1, 16, 128, 2048):
            inputs = torch.randn(rows, width, device=device)
            split = microseconds(split_product, inputs, weight)
            widened = microseconds(lambda left, right: left @ right.float().T, inputs, weight)
            chosen = "split" if splits_faster(rows, weight) else "widened"
            print(f"{size}, {rows} rows: split {split:.0f} µs, widened {widened:.0f}; is {chosen}")


def benchmark(device, root, is_small):
    vocabulary = SMALL_VOCABULARY if is_small else stand_ins.VOCABULARY
    tokenizer = stand_ins.trained_tokenizer(vocabulary)

    def saved(size):
        shape = SMALL_LLAMA if is_small else stand_ins.LLAMAS[size]
        return stand_ins.save_llama(root / size, tokenizer, shape, vocabulary, device)

    folder = stand_ins.save_masked(root / "masked", tokenizer, **SMALL_MASKED if is_small else {})
    draft, masked = load_model(saved("135M"), str(device)), load_masked_model(folder, str(device))
    for size in ["small"] if is_small else ["360M", "1.7B"]:
        print(f"The {size} model, with random weights and a tokenizer trained here")
        try:
            measure_model(saved(size), draft, masked, "quick" if is_small else "full")
        except (DeviceError, torch.OutOfMemoryError) as error:
            print(f"  {error}")
        forget_models()
    if splitting_pays(device):
        measure_products(device)


def forget_models():
    """So that one model's memory does not count towards the next one's."""
    for cached in (tokens._boundaries, cache_size.bytes_of_a_token):
        cached.cache_clear()
    gc.collect()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true")
    is_small = parser.parse_args().small
    device = find_device("cpu" if is_small else None)
    if device.type == "cpu" and not is_small:
        print("No GPU was found. These figures are from a simulated one.")
        return host_share.main()
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-m", "gpu", "tests/scoring/engine"],
        cwd=corpus.ROOT,
        env={**os.environ, "HF_HUB_OFFLINE": "1"},
    )
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    print(f"{name}, torch {torch.__version__}")
    with tempfile.TemporaryDirectory() as root:
        benchmark(device, Path(root), is_small)
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main())
