"""What a table of 3,125 readings asks of the host, measured on a simulated GPU.

The network has a default model's layers and vocabulary, and so makes the same calls to torch, but
it is only 8 wide. The time inside those calls is the device's arithmetic, and is left out. In its
place each call is charged what one takes, Python and dispatch included, in a pass of 16 tokens
with no simulation, where there is next to no arithmetic. A driver's own work is not counted.
"""

import ctypes
import platform
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import torch
from transformers import AutoTokenizer

from scoring.engine.core.hub import fetch
from scoring.engine.core.model import Models, load_model
from scoring.engine.core.work import finish
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.table import score_table, table_cost
from scoring.engine.stall_map.mapper import Mapper
from scoring.errors import ModelError
from scoring.progress import MemoryStore
from tests import corpus
from tests.benchmarks.stand_ins import LLAMAS, benchmark_table, save_llama, trained_tokenizer
from tests.simulated_gpu import simulated_gpu

PASSES = 5


def seconds_a_call(model):
    """What a call to torch takes, and what the simulation leaves of one outside torch."""

    def short_passes():
        started = time.process_time()
        for _ in range(PASSES):
            finish(model.scorer.trunk(list(range(16))))
        return time.process_time() - started

    real, left = [], []
    for _ in range(5):
        with simulated_gpu() as gpu:
            left.append((short_passes() - gpu.seconds) / gpu.calls)
        with patch.object(model.scorer, "device", torch.device("cpu")):
            real.append(short_passes() / gpu.calls)
    return median(real), median(left)


def waits_of(gpu):
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in sorted(gpu.waits.items()))
    return f"{gpu.waits.total():,} waits ({kinds}), {gpu.bytes['upload'] / 1e6:.1f} MB uploaded"


def measure(folder, size):
    name, text, menus = benchmark_table()
    # At their real widths, a chunk's products are all split, which takes more calls.
    always_split = patch("scoring.engine.core.kernels.splits_faster", lambda *_: True)
    with simulated_gpu() as gpu, always_split:
        model = load_model(folder, "cuda")
        (framed,) = cut_for(model, text, passage_limits(model))
        gpu.reset()
        started = time.process_time()
        finish(score_table(framed, menus, MemoryStore()))
        outside = time.process_time() - started - gpu.seconds
    each, left = seconds_a_call(model)
    own = outside - gpu.calls * left
    print(f"{size}'s layers, {name}, {table_cost(framed, menus):,} nodes: {waits_of(gpu)}")
    print(
        f"  The host's CPU time: {own + gpu.calls * each:.2f} s, of which {gpu.calls * each:.2f} s "
        f"for {gpu.calls:,} calls to torch. The simulation's {gpu.calls * left:.2f} s is left out."
    )
    return model


def keep_freed_memory():
    """As CUDA's allocator does. Giving the simulated tensors back would be charged to the host."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mappings = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, -1)
        ctypes.CDLL(None).mallopt(most_mappings, 0)


def main():
    keep_freed_memory()
    torch.set_num_threads(1)
    try:
        tokenizer = AutoTokenizer.from_pretrained(fetch(corpus.SMALL_MODEL).folder)
    except ModelError:
        print("SmolLM2's tokenizer cannot be fetched, so one of its kind is trained here.")
        tokenizer = trained_tokenizer()
    with tempfile.TemporaryDirectory() as root:
        draft, target = (
            measure(save_llama(Path(root, size), tokenizer, (LLAMAS[size][0], 8, 8, 1, 1)), size)
            for size in ("135M", "360M")
        )
    with simulated_gpu() as gpu:
        text = "\n\n".join([*corpus.samples().values()] * 4)
        section = finish(Mapper(text, Models(target, draft)).section_at(0))
    print(f"A stall map of {len(section.tokens['target']):,} tokens: {waits_of(gpu)}")


if __name__ == "__main__":
    main()
