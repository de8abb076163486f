"""Choosing the device and the target model for this machine, with the reason in words."""

from dataclasses import dataclass, replace

import torch

from scoring.default_models import LARGE_TARGET, SMALL_TARGET
from scoring.engine.core.devices import (
    find_device,
    find_dtype,
    free_memory,
    splitting_pays,
    trouble_with,
)
from scoring.engine.core.driver import why_no_cuda
from scoring.engine.core.hub import DownloadError
from scoring.errors import DeviceError, ModelError

# Largest first: the parameters, and the bytes that the keys and values of a stall map's window
# and the smallest useful chunk take.
_TARGETS = {LARGE_TARGET: (1.71e9, 2.0e9), SMALL_TARGET: (0.36e9, 0.6e9)}
_DRAFT_PARAMETERS = 0.135e9
_MASKED_BYTES = 0.6e9


@dataclass(frozen=True)
class Placement:
    target: str
    device: torch.device
    reason: str = ""
    is_fallback: bool = False
    """Whether an earlier choice failed to load."""

    def __str__(self) -> str:
        where = "the CPU" if self.device.type == "cpu" else f"the {self.device} device"
        return f"{self.target} runs on {where}. {self.reason}".strip()


def place(target: str | None, device: str | None, dtype: str) -> Placement:
    """What is named is kept. Otherwise a GPU that works gets the largest model that it holds."""
    found, precision = find_device(device), find_dtype(dtype)
    if found.type == "cpu":
        return on_cpu(target, "" if device else why_no_cuda() or "No GPU was found.")
    if trouble := trouble_with(found):
        reason = f"The {found} device cannot be used with torch {torch.__version__} ({trouble})."
        if device:
            advice = "To use the CPU, name no device, in REMIXCMS_DEVICE or as an argument."
            raise DeviceError(f"{reason} {advice}")
        return on_cpu(target, reason)
    if target:
        return Placement(target, found)
    size = 2 if precision == torch.float32 and splitting_pays(found) else precision.itemsize
    needs = {
        name: (parameters + _DRAFT_PARAMETERS) * size + _MASKED_BYTES + working
        for name, (parameters, working) in _TARGETS.items()
    }
    free = free_memory(found)
    reason = (
        f"The GPU has {free / 1e9:.1f} GB free. The larger default model needs "
        f"{needs[LARGE_TARGET] / 1e9:.1f} GB, and the smaller {needs[SMALL_TARGET] / 1e9:.1f}."
    )
    fitting = [name for name in needs if needs[name] <= free]
    if fitting or device:
        return Placement(next(iter(fitting), SMALL_TARGET), found, reason)
    return on_cpu(None, reason)


def fall_back(
    failed: Placement, error: ModelError, target: str | None, device: str | None
) -> Placement | None:
    """What to try when loading has failed, if anything. A named `target` or `device` is kept."""
    reason = f"{failed.reason} An earlier choice failed with this message: {error}".strip()
    is_missing = isinstance(error, DownloadError) and error.name == failed.target
    is_unfit = isinstance(error, DeviceError)
    if not target and failed.target == LARGE_TARGET and (is_missing or is_unfit):
        return Placement(SMALL_TARGET, failed.device, reason, is_fallback=True)
    if not device and failed.device.type != "cpu" and is_unfit:
        return replace(on_cpu(target, reason), is_fallback=True)
    return None


def on_cpu(target: str | None, reason: str) -> Placement:
    return Placement(target or SMALL_TARGET, torch.device("cpu"), reason)
