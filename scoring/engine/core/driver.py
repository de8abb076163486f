"""Why torch sees no NVIDIA GPU, and what would mend that."""

import ctypes
import shlex
import sys

import torch

# For each major version of CUDA: the pinned torch's build for it, and the first driver that has it.
# A build runs under any driver of its own major version or a later one.
_BUILDS = {12: ("cu126", 525), 13: ("cu130", 580)}


def driver_version() -> tuple[int, int] | None:
    """The newest CUDA that the installed NVIDIA driver supports, or None without a driver.

    torch tells of an old driver only in one warning, and its build for CPUs never looks.
    """
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    version = ctypes.c_int()
    if driver.cuDriverGetVersion(ctypes.byref(version)):  # The toolkit's stub gives an error.
        return None
    return version.value // 1000, version.value % 1000 // 10


def why_no_cuda() -> str:
    """For when `torch.cuda.is_available()` is false. Without a driver there is nothing to say."""
    if (driver := driver_version()) is None:
        return ""
    supported = f"CUDA {driver[0]}.{driver[1]}"
    if torch.version.cuda is None:
        found = f"This machine has an NVIDIA driver, but torch {torch.__version__} has no CUDA."
        if command := _install_command(driver[0]):
            return f"{found} To use the GPU, run: {command}"
        newest = max(_BUILDS)
        return (
            f"{found} The driver is also too old: it supports only {supported}. Update it to "
            f"{_BUILDS[newest][1]} or later, and then run: {_install_command(newest)}"
        )
    needed = int(torch.version.cuda.split(".")[0])
    if driver[0] < needed:
        release = f" to {_BUILDS[needed][1]} or later" if needed in _BUILDS else ""
        found = (
            f"The NVIDIA driver is too old for torch {torch.__version__}: it supports {supported}, "
            f"and this torch needs CUDA {needed}. Update the driver{release}."
        )
        if command := _install_command(driver[0]):
            return f"{found} Or, for a card older than the RTX 50 and Blackwell, run: {command}"
        return found
    try:
        torch.cuda.init()
    except RuntimeError as error:
        return f"This machine has an NVIDIA driver, but torch can use no GPU ({error})."
    return ""


def _install_command(cuda: int) -> str:
    """For the same release of torch, which is what `constraints.txt` holds `make` to."""
    suitable = [major for major in _BUILDS if major <= cuda]
    if not suitable:
        return ""
    build, release = _BUILDS[max(suitable)][0], torch.__version__.partition("+")[0]
    return (
        f"{shlex.quote(sys.executable)} -m pip install torch=={release}+{build} "
        f"--index-url https://download.pytorch.org/whl/{build}"
    )
