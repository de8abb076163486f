"""A stand-in for a CUDA device, which computes on the CPU and counts what a card would wait for.

A tensor is on it if its storage is marked, so views and parameters need no class of their own.
It shows where tensors are and when the host must wait. It cannot show that CUDA has a kernel for
an operation, or how fast that is.
"""

import time
import weakref
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

GPU, HOST = torch.device("cuda", 0), torch.device("cpu")

_PLACE = {"device": GPU, "is_cuda": True, "is_cpu": False}
_READS = {"item", "tolist", "__bool__", "__int__", "__float__", "__index__", "__contains__"}
_READS |= {"equal", "allclose", "is_nonzero", "__repr__", "__format__"}
_SHAPED_BY_DATA = {"nonzero", "argwhere", "masked_select", "bincount", "unique"}
_SHAPED_BY_DATA |= {"unique_consecutive"}
_FROM_HOST_DATA = {"tensor", "as_tensor", "asarray", "new_tensor"}
_INDEXING = {"__getitem__", "__setitem__"}


class WrongDeviceError(AssertionError):
    """Not a RuntimeError, as on a card, which the code under test might take in its stride."""


def _tensors(value):
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _tensors(each)


def _is_on_gpu(tensor):
    return tensor.layout == torch.strided and hasattr(tensor.untyped_storage(), "on_gpu")


def _names_a_device(value):
    return isinstance(value, torch.device) or (
        isinstance(value, str) and value.startswith(("cuda", "cpu"))
    )


class SimulatedGpu(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.held = 0
        """Bytes of the tensors on it."""
        self.reset()

    def reset(self):
        self.waits = Counter()
        """By kind: `upload`, `fetch`, or `shape` for a result whose size depends on data."""
        self.bytes = Counter()
        self.calls, self.peak = 0, self.held
        """Calls to torch that take or make a tensor on it, views included, and the most held."""
        self.seconds = 0.0
        """CPU time in those calls: the device's arithmetic, and the simulation itself."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        started, options = time.process_time(), dict(options or {})
        name = getattr(function, "__name__", "")
        given = list(_tensors([arguments, list(options.values())]))
        on_gpu = any(map(_is_on_gpu, given))
        if name == "__get__" and on_gpu and function.__self__.__name__ in _PLACE:
            return _PLACE[function.__self__.__name__]
        if name in ("to", "cpu", "cuda"):
            result = self._move(name, *arguments, **options)
        elif name == "_parse_to" or not (on_gpu or options.get("device") is not None):
            return function(*arguments, **options)
        else:
            result = self._call(name, function, arguments, options, given, on_gpu)
        made = list(_tensors(result))
        self.calls += bool(made) and (on_gpu or any(map(_is_on_gpu, made)))
        self.seconds += time.process_time() - started
        return result

    def _call(self, name, function, arguments, options, given, on_gpu):
        if (device := options.get("device")) is not None:
            if torch.device(device).type != "cuda":
                return function(*arguments, **options)
            options["device"] = HOST
        elif name == "copy_" and len(set(map(_is_on_gpu, given))) > 1:
            self._wait("upload" if _is_on_gpu(given[0]) else "fetch", given[1])
            return function(*arguments, **options)
        elif name not in ("__set__", "_has_compatible_shallow_copy_type"):
            self._check(name, arguments, options, given)
        if name == "mm" and (dtype := options.pop("out_dtype", None)):
            # A CPU has no such product. The meta device makes torch's own checks of it.
            function(*(each.to("meta") for each in arguments), out_dtype=dtype)
            arguments = [each.to(dtype) for each in arguments]
        result = function(*arguments, **options)
        if name in _FROM_HOST_DATA and not _is_on_gpu(result):
            return self._move("to", result, GPU)
        for tensor in _tensors(result):
            self._mark(tensor)
        return result

    def _check(self, name, arguments, options, given):
        if name in ("numpy", "__array__"):
            raise WrongDeviceError("A tensor on the GPU was read as an array.")
        # CUDA takes a host tensor with no dimensions as a number.
        if any(each.ndim and not _is_on_gpu(each) for each in given):
            raise WrongDeviceError(f"{name} was given tensors on the host and on the GPU.")
        if name in _READS:
            self._wait("fetch", given[0])
        elif name in _INDEXING:
            for index in arguments[1] if isinstance(arguments[1], tuple) else [arguments[1]]:
                if isinstance(index, list | range | np.ndarray):
                    self._wait("upload", torch.as_tensor(index))
                elif isinstance(index, Tensor) and (index.dtype == torch.bool or not index.ndim):
                    self._wait("shape")
        elif (
            name in _SHAPED_BY_DATA
            or (name == "where" and len(arguments) == 1)
            or (name == "repeat_interleave" and len(given) > 1 and "output_size" not in options)
        ):
            self._wait("shape")

    def _move(self, name, tensor, *arguments, **options):
        """Every copy between the two counts as a wait: no host memory is pinned here."""
        wanted, dtype = {"cpu": HOST, "cuda": GPU}.get(name), None
        for each in (*arguments, *options.values()):
            if isinstance(each, Tensor):
                wanted, dtype = GPU if _is_on_gpu(each) else HOST, each.dtype
            elif isinstance(each, torch.dtype):
                dtype = each
            elif _names_a_device(each):
                wanted = torch.device(each)
        if name == "to" and wanted is None and dtype is None and not _is_on_gpu(tensor):
            return tensor.to(*arguments, **options)
        to_gpu = _is_on_gpu(tensor) if wanted is None else wanted.type == "cuda"
        crosses = to_gpu != _is_on_gpu(tensor)
        moved = tensor.to(dtype or tensor.dtype, copy=crosses or options.get("copy", False))
        if crosses and moved.numel():
            self._wait("upload" if to_gpu else "fetch", moved)
        if to_gpu:
            self._mark(moved)
        return moved

    def _wait(self, kind, copied=None):
        self.waits[kind] += 1
        self.bytes[kind] += 0 if copied is None else copied.nbytes

    def _mark(self, tensor):
        if not _is_on_gpu(tensor):
            storage = tensor.untyped_storage()
            storage.on_gpu = weakref.finalize(storage, self._free, storage.nbytes())
            self.held += storage.nbytes()
            self.peak = max(self.peak, self.held)

    def _free(self, size):
        self.held -= size


@contextmanager
def simulated_gpu(free_bytes=24_000_000_000):
    """Within this, the machine has a `cuda` device, with tensor cores that pay."""
    with (
        # torch.cuda goes on saying that there is none, since transformers remembers its answer.
        patch("scoring.engine.core.model.find_device", torch.device),
        patch("scoring.engine.core.model.splitting_pays", lambda device: device.type == "cuda"),
        patch("torch.cuda.mem_get_info", lambda _: (free_bytes, free_bytes)),
        patch("torch.cuda.get_device_name", lambda _: "simulated"),
        SimulatedGpu() as gpu,
    ):
        yield gpu
