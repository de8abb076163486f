"""The benchmark table against minicons, llama.cpp and the machine's matrix product, in one run."""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import scoring.engine  # noqa: F401 (it sets how threads wait, which torch reads as it is imported)

# isort: split
import numpy as np
import torch
from minicons.scorer import IncrementalLMScorer
from transformers import AutoModelForCausalLM

from scoring.engine.core.hub import fetch
from scoring.engine.core.kernels import Linear
from scoring.engine.core.model import load_model
from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.table import all_readings, score_table, table_cost
from scoring.given_menus import parse_menus
from scoring.progress import MemoryStore
from tests import corpus
from tests.benchmarks.llama_cpp.driver import LlamaCppError, find_installation
from tests.benchmarks.llama_cpp.rival import LlamaCpp

RIVALS = ("minicons", "llama.cpp")
RUNS = 3
SAMPLE = 32
TOLERANCE = 0.005
BATCH_SIZES = (1, 4, 8, 16, 32)
SHAPES = [(512, 576, 1536), (1024, 1024, 1024), (2048, 2048, 2048), (4096, 4096, 4096)]


def timed(act):
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    started = time.perf_counter()
    result = act()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - started, result


def product_rate(shape, device):
    """Operations a second over about a second, by the faster of torch's own and the packed path."""
    rows, inner, columns = shape
    inputs, weight = (
        torch.randn(rows, inner, device=device),
        torch.randn(columns, inner, device=device),
    )
    rates = []
    for multiply in (Linear([weight]), lambda inputs: torch.nn.functional.linear(inputs, weight)):
        multiply(inputs)
        seconds = count = 0
        while seconds < 1:
            seconds += timed(lambda multiply=multiply: multiply(inputs))[0]
            count += 1
        rates.append(2 * rows * inner * columns * count / seconds)
    return max(rates)


def time_minicons(framed, readings, device):
    """Seconds a reading at the best batch size, that size, and the scores."""
    reference = IncrementalLMScorer(corpus.SMALL_MODEL, str(device), dtype=torch.float32)
    assert reference.model.dtype == torch.float32
    sequences = framed.encode(readings)
    texts = [reference.tokenizer.decode(tokens) for tokens in sequences]
    assert reference.tokenizer(texts)["input_ids"] == sequences

    def score(size):
        return [
            score
            for start in range(0, len(texts), size)
            for score in reference.sequence_score(
                texts[start : start + size],
                # Its first value is the second token's.
                reduction=lambda values: values[framed.first - 1 :].double().sum().item(),
            )
        ]

    reference.sequence_score(texts[:2])
    timings = {size: timed(lambda size=size: score(size)) for size in BATCH_SIZES}
    best = min(timings, key=lambda size: timings[size][0])
    seconds, scores = timings[best]
    return seconds / len(texts), best, scores


@torch.inference_mode()
def plain_score(stock, tokens, first):
    """One reading through transformers, with none of the engine's code."""
    tokens = torch.tensor(tokens)
    logits = stock(tokens[None, :-1], use_cache=False).logits[0, first - 1 :]
    return logits.log_softmax(-1).gather(1, tokens[first:, None]).sum().item()


def largest_error(scores, expected):
    return max(abs(scores[at] - score) for at, score in expected.items())


def report_minicons(framed, readings, expected, seconds):
    sample = [readings[at] for at in expected]
    each, batch, scores = time_minicons(framed, sample, framed.model.scorer.device)
    error = largest_error(dict(zip(expected, scores, strict=True)), expected)
    print(
        f"minicons: {each * len(readings):.0f} s, scaled up from {len(sample)} readings in batches of {batch}"
    )
    print(f"  Largest error: {error:.5f} nats")
    print(f"  Times as long as the tree scorer's best: {each * len(readings) / seconds:.1f}")


def report_llama_cpp(rival, sequences, first, expected, seconds):
    """It has one turn at the whole table, so `seconds` is our median and not our best."""
    trials = rival.try_settings(sequences, first)
    print("llama.cpp's settings, tried on the first readings:")
    for settings, taken in trials.items():
        print(f"  {settings}: {taken:.2f} s")

    def report(settings):
        run = rival.score(settings, sequences, first)
        error = largest_error(run.scores, expected)
        print(f"llama.cpp, {settings}: {run.seconds:.1f} s, tokenising left out")
        print(f"  Of that, the log-softmax: {run.softmax_seconds:.2f} s")
        print(f"  Largest error: {error:.5f} nats")
        print(f"  Times as long as the tree scorer's median: {run.seconds / seconds:.2f}")
        return error

    fastest = min(trials, key=trials.get)
    # For flash attention llama.cpp rounds keys and values to float16, whatever the cache holds.
    if report(fastest) > TOLERANCE and fastest.flash_attention:
        report(min((each for each in trials if not each.flash_attention), key=trials.get))


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rivals", nargs="*", choices=RIVALS, default=RIVALS, help="default: both")
    parser.add_argument(
        "--llama-cpp",
        type=Path,
        metavar="FOLDER",
        help="the folder with llama.cpp's include/ and lib/ (default: that of llama-cli on PATH)",
    )
    parser.add_argument(
        "--menus", type=int, choices=range(1, 6), help="use only so many menus, for a quick run"
    )
    return parser.parse_args()


def main(arguments, folder):
    model = load_model(corpus.SMALL_MODEL)
    device, threads = model.scorer.device, torch.get_num_threads()
    stock = AutoModelForCausalLM.from_pretrained(
        fetch(corpus.SMALL_MODEL).folder, dtype=torch.float64
    )
    llama_cpp = None
    if "llama.cpp" in arguments.rivals:  # Made ready first, so that a fault shows before the wait.
        if device.type != "cpu":
            raise LlamaCppError(f"it is compared on the CPU, and the scorer is on {device}.")
        llama_cpp = LlamaCpp(arguments.llama_cpp or find_installation(), stock, threads, folder)

    text = corpus.poem("dickinson-hope")
    menus = parse_menus(
        json.loads((corpus.CORPUS / "benchmark" / "hope-menus.json").read_text()), text
    )[: arguments.menus]
    (framed,) = cut_for(model, text, passage_limits(model))
    nodes, readings = table_cost(framed, menus), all_readings(menus)
    sequences = framed.encode(readings)
    sample = np.random.default_rng(0).choice(
        len(readings), min(SAMPLE, len(readings)), replace=False
    )
    expected = {at: plain_score(stock, sequences[at], framed.first) for at in sample}
    print(f"{device}, {threads} threads; {len(readings):,} readings, {nodes:,} nodes")
    print(f"Errors are against a plain float64 pass over {len(sample)} readings")

    # The two take turns, so that a machine whose speed drifts treats them alike.
    times, rates = [], []
    for _ in range(RUNS):
        rates.append(max(product_rate(shape, device) for shape in SHAPES))
        seconds, scores = timed(lambda: finish(score_table(framed, menus, MemoryStore())))
        times.append(seconds)
    seconds, rate = min(times), max(rates)
    share = 2 * stock.num_parameters() * nodes / rate / seconds
    print(
        f"Matrix product: {rate / 1e9:.0f} GFLOP/s, the best of {', '.join(f'{r / 1e9:.0f}' for r in rates)}"
    )
    print(f"Tree scorer: {seconds:.1f} s, the best of {', '.join(f'{t:.1f}' for t in times)}")
    print(f"  Largest error: {largest_error(scores, expected):.5f} nats")
    print(f"  Share of the matrix-product limit: {share:.1%}")

    if llama_cpp:
        report_llama_cpp(llama_cpp, sequences, framed.first, expected, statistics.median(times))
    if "minicons" in arguments.rivals:
        report_minicons(framed, readings, expected, seconds)


if __name__ == "__main__":
    try:
        with TemporaryDirectory() as folder:
            main(parse_arguments(), Path(folder))
    except LlamaCppError as error:
        sys.exit(f"llama.cpp cannot run: {error}\nLeave it out with `--rivals minicons`.")
