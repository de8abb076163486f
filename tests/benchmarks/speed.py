"""The benchmark table against minicons and against the machine's matrix product, in one run."""

import json
import time

import scoring.engine  # noqa: F401 (it sets how threads wait, which torch reads as it is imported)

# isort: split
import numpy as np
import torch
from minicons.scorer import IncrementalLMScorer

from scoring.engine.core.kernels import Linear
from scoring.engine.core.model import load_model
from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.table import all_readings, score_table, table_cost
from scoring.given_menus import parse_menus
from scoring.progress import MemoryStore
from tests import corpus

RUNS = 3
SAMPLE = 32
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
    """Seconds a reading at the best batch size, that size, the scores, and the parameter count."""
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
    return seconds / len(texts), best, scores, reference.model.num_parameters()


def main():
    model = load_model(corpus.SMALL_MODEL)
    device = model.scorer.device
    text = corpus.poem("dickinson-hope")
    menus = parse_menus(
        json.loads((corpus.CORPUS / "benchmark" / "hope-menus.json").read_text()), text
    )
    (framed,) = cut_for(model, text, passage_limits(model))
    nodes, readings = table_cost(framed, menus), all_readings(menus)

    # The two take turns, so that a machine whose speed drifts treats them alike.
    times, rates = [], []
    for _ in range(RUNS):
        rates.append(max(product_rate(shape, device) for shape in SHAPES))
        seconds, scores = timed(lambda: finish(score_table(framed, menus, MemoryStore())))
        times.append(seconds)
    sample = np.random.default_rng(0).choice(len(readings), SAMPLE, replace=False)
    each, batch, expected, parameters = time_minicons(
        framed, [readings[at] for at in sample], device
    )

    seconds, rate = min(times), max(rates)
    print(
        f"{device}, {torch.get_num_threads()} threads; {len(readings):,} readings, {nodes:,} nodes"
    )
    print(f"Tree scorer: {seconds:.1f} s, the best of {', '.join(f'{t:.1f}' for t in times)}")
    print(
        f"minicons: {each * len(readings):.0f} s, scaled up from {SAMPLE} readings in batches of {batch}"
    )
    print(
        f"Matrix product: {rate / 1e9:.0f} GFLOP/s, the best of {', '.join(f'{r / 1e9:.0f}' for r in rates)}"
    )
    print(f"Times faster than minicons: {each * len(readings) / seconds:.1f}")
    print(f"Share of the matrix-product limit: {2 * parameters * nodes / rate / seconds:.1%}")
    print(
        f"Largest difference from minicons: {np.abs(np.array(scores)[sample] - expected).max():.4f} nats"
    )


if __name__ == "__main__":
    main()
