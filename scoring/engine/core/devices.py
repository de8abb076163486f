"""Where a model runs, in what precision, and how many tokens it takes at a time."""

import ctypes
import platform
from typing import Any

import torch

from scoring.errors import ModelError

DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float64": torch.float64}

CPU_CHUNK = 512
# Beyond this, attention within the chunk costs more than larger matrix products save.
MAX_GPU_CHUNK = 2048
_LONGEST_PAST = 1024


def find_device(name: str | None = None) -> torch.device:
    """The device called `name`; or CUDA, Apple's GPU or the CPU, whichever is present first."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    try:
        device = torch.device(name or next(kind for kind, here in present.items() if here))
    except RuntimeError:
        raise ModelError(f"“{name}” is not a device. Use cpu, cuda, cuda:N or mps.") from None
    absent_card = device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count()
    if not present.get(device.type) or absent_card:
        raise ModelError(
            f"This machine has no “{name}” device. Unset REMIXCMS_DEVICE to use the best."
        )
    return device


def find_dtype(name: str) -> torch.dtype:
    if name not in DTYPES:
        raise ModelError(f"“{name}” is not a dtype for scoring. Use one of {', '.join(DTYPES)}.")
    return DTYPES[name]


def chunk_for(model: Any) -> int:
    device = model.device
    if device.type == "cuda":
        free = torch.cuda.mem_get_info(device)[0]
    elif device.type == "mps":
        free = torch.mps.recommended_max_memory() - torch.mps.driver_allocated_memory()
    else:
        return CPU_CHUNK
    return chunk_within(free, model.config.get_text_config())


def chunk_within(free_bytes: int, config: Any) -> int:
    """The largest power of two whose pass should take no more than half of `free_bytes`."""
    # In float32: logits and their softmax, and two copies of each layer's keys and values.
    cache = 4 * 4 * config.num_hidden_layers * config.hidden_size
    per_token = 2 * 4 * config.vocab_size + cache
    chunk = MAX_GPU_CHUNK
    while chunk > 32 and chunk * per_token + _LONGEST_PAST * cache > free_bytes // 2:
        chunk //= 2
    return chunk


def release_memory() -> None:
    """Hand freed memory back to the system. glibc would keep a model's worth after loading one."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
