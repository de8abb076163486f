"""Why no GPU is used, on machines that are only described."""

import ctypes
from types import SimpleNamespace

import pytest
import torch

from remixcms import checkup
from scoring.engine.core import driver
from scoring.engine.core.placement import place
from scoring.errors import ModelError


def command(build):
    return (
        f"-m pip install torch==2.13.0+{build} --index-url https://download.pytorch.org/whl/{build}"
    )


@pytest.fixture
def machine(monkeypatch):
    def describe(build, supported, status=0):
        def report(reference):
            reference._obj.value = supported
            return status

        def open_library(_):
            if supported is None:
                raise OSError
            return SimpleNamespace(cuDriverGetVersion=report)

        def fail():
            raise RuntimeError("No CUDA GPUs are available")

        stand_in = SimpleNamespace(CDLL=open_library, c_int=ctypes.c_int, byref=ctypes.byref)
        monkeypatch.setattr(driver, "ctypes", stand_in)
        monkeypatch.setattr(torch, "__version__", f"2.13.0+{build}")
        monkeypatch.setattr(torch.version, "cuda", {"cu126": "12.6", "cu130": "13.0"}.get(build))
        monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
        monkeypatch.setattr(torch.cuda, "init", fail)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)

    return describe


@pytest.mark.parametrize(
    ("build", "supported", "cause", "ending"),
    [
        ("cu130", 12040, "too old for torch 2.13.0+cu130: it supports CUDA 12.4", command("cu126")),
        ("cu130", 11080, "too old", "Update the driver to 580 or later."),
        ("cu126", 11080, "too old", "Update the driver to 525 or later."),
        ("cu126", 12020, "can use no GPU", "(No CUDA GPUs are available)."),
        ("cpu", 12080, "has no CUDA", command("cu126")),
        ("cpu", 13020, "has no CUDA", command("cu130")),
        ("cpu", 11040, "Update it to 580", command("cu130")),
    ],
)
def test_the_cause_is_named_with_what_mends_it(machine, settings, build, supported, cause, ending):
    machine(build, supported)
    settings.REMIXCMS_DEVICE = None
    with pytest.raises(ModelError) as refusal:
        place(None, "cuda", "float32")
    for said in (place(None, None, "float32").reason, checkup.device(), str(refusal.value)):
        assert cause in said
        assert said.endswith(ending)
    assert place(None, "cpu", "float32").reason == ""


@pytest.mark.parametrize(("supported", "status"), [(None, 0), (0, 34)])
def test_without_a_driver_or_with_its_stub_there_is_no_gpu(machine, supported, status):
    machine("cu130", supported, status)
    assert place(None, None, "float32").reason == "No GPU was found."
