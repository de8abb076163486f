"""The choice of device and model, with a GPU that is only described."""

import re
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

from remixcms import checkup
from scoring.default_models import LARGE_TARGET, NO_MODEL, SMALL_TARGET
from scoring.engine.core import hub, model, placement, threads
from scoring.engine.core.room import Room
from scoring.engine.core.work import finish
from scoring.errors import DeviceError, ModelError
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
def loading(gpu, tiny, monkeypatch):
    """Loads a tiny model for any name, or raises the error given for that name and device."""
    gpu(23)

    def load(errors, target=None, device=None):
        def load_model(name, where, *_, **__):
            if error := errors.get((name, where)):
                raise error
            return replace(tiny.load(), name=name)

        monkeypatch.setattr(model, "load_model", load_model)
        loaded = model.load_models(target, "a/draft", device, masked=NO_MODEL)
        assert loaded.target.name == loaded.placement.target
        return loaded

    return load


FULL, ABSENT = DeviceError("It is full."), hub.DownloadError(LARGE_TARGET, "It is absent.")


@pytest.mark.parametrize("device", [None, "cuda"])
@pytest.mark.parametrize("error", [FULL, ABSENT])
def test_the_smaller_default_model_takes_the_gpu_if_the_larger_fails(loading, error, device):
    chosen = loading({(LARGE_TARGET, "cuda"): error}, device=device).placement
    assert (chosen.target, chosen.device.type) == (SMALL_TARGET, "cuda")
    assert str(error) in chosen.reason


def test_the_cpu_comes_last_and_not_if_a_device_was_named(loading):
    errors = {(LARGE_TARGET, "cuda"): ABSENT, (SMALL_TARGET, "cuda"): FULL}
    chosen = loading(errors).placement
    assert (chosen.target, chosen.device.type) == (SMALL_TARGET, "cpu")
    assert re.search("absent.*full", chosen.reason)
    with pytest.raises(DeviceError):
        loading(errors, device="cuda")


def test_a_named_model_is_never_replaced(loading):
    chosen = loading({(LARGE_TARGET, "cuda"): FULL}, LARGE_TARGET).placement
    assert (chosen.target, chosen.device.type) == (LARGE_TARGET, "cpu")
    with pytest.raises(ModelError, match="absent"):
        loading({(LARGE_TARGET, "cuda"): ABSENT}, LARGE_TARGET)


def test_another_models_download_is_no_reason_to_change_the_target():
    chosen, error = (
        placement.Placement(LARGE_TARGET, torch.device("cuda")),
        hub.DownloadError("a/draft", ""),
    )
    assert placement.fall_back(chosen, error, None, None) is None


def test_doctor_says_why_the_model_is_not_the_one_that_was_chosen(loading, site, monkeypatch):
    loaded = loading({(LARGE_TARGET, "cuda"): ABSENT})
    monkeypatch.setattr(checkup, "load_models", lambda _: loaded)
    assert "It is absent." in checkup.models()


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
