"""The choice of device and model, with a GPU that is only described."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch

from scoring.default_models import LARGE_TARGET, NO_MODEL, SMALL_TARGET
from scoring.engine.core import model, placement, threads
from scoring.engine.core.room import Room
from scoring.engine.core.work import finish
from scoring.errors import DeviceError
from tests.corpus import ROOT

NO_KERNELS = "CUDA error: no kernel image is available for execution on the device"


@pytest.fixture
def gpu(monkeypatch):
    def describe(gigabytes, splits=False, trouble=""):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (int(gigabytes * 1e9), 0))
        monkeypatch.setattr(placement, "splitting_pays", lambda _: splits)
        monkeypatch.setattr(placement, "trouble_with", lambda _: trouble)

    return describe


@pytest.mark.parametrize(
    ("gigabytes", "splits", "target", "device"),
    [
        (23, False, LARGE_TARGET, "cuda"),
        (7.6, False, SMALL_TARGET, "cuda"),
        (7.6, True, LARGE_TARGET, "cuda"),
        (3.7, False, SMALL_TARGET, "cuda"),
        (1.8, True, SMALL_TARGET, "cpu"),
    ],
)
def test_the_largest_default_model_that_fits_is_chosen(gpu, gigabytes, splits, target, device):
    gpu(gigabytes, splits)
    chosen = placement.place(None, None, "float32")
    assert (chosen.target, chosen.device.type) == (target, device)
    assert f"{gigabytes:.1f} GB free" in str(chosen)


def test_a_card_without_kernels_is_passed_over_or_if_asked_for_named(gpu):
    gpu(23, trouble=NO_KERNELS)
    chosen = placement.place(None, None, "float32")
    assert (chosen.target, chosen.device.type) == (SMALL_TARGET, "cpu")
    assert NO_KERNELS in str(chosen)
    with pytest.raises(DeviceError, match="no kernel image"):
        placement.place(None, "cuda", "float32")


@pytest.mark.parametrize(
    ("error", "cause"),
    [(torch.OutOfMemoryError(), "does not fit"), (torch.AcceleratorError(NO_KERNELS), "no kernel")],
)
def test_a_model_that_the_gpu_cannot_take_runs_on_the_cpu(gpu, tiny, monkeypatch, error, cause):
    gpu(23)
    build = model.build_scorer

    def build_on_cpu_alone(load, probe, device, may_split):
        if device.type != "cpu":
            raise error
        return build(load, probe, device, may_split)

    monkeypatch.setattr(model, "splitting_pays", lambda _: False)
    monkeypatch.setattr(model, "build_scorer", build_on_cpu_alone)
    loaded = model.load_models(tiny.folder(), NO_MODEL, masked=NO_MODEL)
    assert loaded.target.scorer.device.type == "cpu"
    assert cause in str(loaded.placement)
    with pytest.raises(DeviceError, match=cause):
        model.load_models(tiny.folder(), NO_MODEL, "cuda", masked=NO_MODEL)


@pytest.fixture
def eight_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(8)
    yield
    torch.set_num_threads(before)


def test_threads_keep_to_a_containers_quota(monkeypatch, eight_threads):
    monkeypatch.setattr("joblib.cpu_count", lambda: 3)
    threads.limit_threads()
    assert torch.get_num_threads() == 3


def test_a_pass_leaves_other_programs_the_cores_that_they_use(monkeypatch, eight_threads):
    clock = SimpleNamespace(now=0.0, unclaimed=0.0)
    monkeypatch.setattr(threads, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(threads, "_unclaimed_seconds", lambda: clock.unclaimed)
    monkeypatch.setattr("scoring.engine.core.room.FREE_CORES", threads.FreeCores())
    taken, room = [], Room(16, torch.device("cpu"))
    for seconds, free in [(0.1, 1), (1.9, 6.3), (0.1, 8), (10, 0.9), (1, 16)]:
        clock.now += seconds
        clock.unclaimed += seconds * free
        finish(room.in_steps(1, lambda *_: taken.append(torch.get_num_threads())))
        assert torch.get_num_threads() == 8
    assert taken == [8, 6, 6, 4, 8]


@pytest.mark.parametrize(("given", "policy"), [({}, "passive"), ({"OMP_WAIT_POLICY": "x"}, "x")])
def test_threads_wait_passively_unless_told_otherwise(given, policy):
    code = "import os, scoring.engine; print(os.environ['OMP_WAIT_POLICY'])"
    said = subprocess.run(
        [sys.executable, "-c", code], env=given, capture_output=True, text=True, cwd=ROOT
    )
    assert said.stdout.strip() == policy
