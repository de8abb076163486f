"""What is kept of the check between starts, and how weights reach a device."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.utils._python_dispatch import TorchDispatchMode
from transformers import AutoModelForCausalLM

from scoring.engine.core import self_check
from scoring.engine.core.hub import fetch
from scoring.engine.core.llama import LlamaNetwork
from scoring.engine.core.model import load_masked_model, load_model
from scoring.engine.core.network import StockNetwork
from scoring.engine.core.plain import plain_scores
from scoring.engine.core.stock import StockModel, computing_in
from scoring.engine.core.work import finish

TOKENS = [list(range(10, 60))]


@pytest.fixture
def references(cache_folder, monkeypatch):
    """Gains an entry whenever the check makes its plain pass."""
    made = []
    monkeypatch.setattr(
        self_check, "plain_scores", lambda *given: made.append(1) or plain_scores(*given)
    )
    return made


@pytest.mark.parametrize("name", ["llama", "gpt2"])
def test_a_model_that_has_passed_is_not_checked_again(tiny, references, name):
    first, second = (load_model(tiny.folder(name), "cpu").scorer for _ in range(2))
    assert len(references) == 1
    assert type(first.network) is type(second.network)
    assert finish(first.score(TOKENS, [1])) == finish(second.score(TOKENS, [1]))


@pytest.mark.parametrize(
    "changed",
    [
        "torch.__version__",
        "scoring.engine.core.self_check.transformers.__version__",
        "scoring.engine.core.self_check._CODE",
        "torch.backends.cpu.get_cpu_capability",
    ],
)
def test_other_software_or_hardware_is_checked_again(tiny, references, monkeypatch, changed):
    load_model(tiny.folder(), "cpu")
    monkeypatch.setattr(changed, (lambda: "other") if "capability" in changed else "99.0.0")
    load_model(tiny.folder(), "cpu")
    assert len(references) == 2


def test_another_dtype_or_revision_is_checked_again(tiny, references, tmp_path):
    folder = shutil.copytree(tiny.folder(), tmp_path / "model")
    load_model(str(folder), "cpu")
    load_model(str(folder), "cpu", "float64")
    weights = {name: 0.5 * each for name, each in load_file(folder / "model.safetensors").items()}
    save_file(weights, folder / "model.safetensors")
    load_model(str(folder), "cpu")
    assert len(references) == 3


def test_a_passing_fault_does_not_hold_a_model_to_a_slower_way(tiny, cache_folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(LlamaNetwork, "log_probabilities", None)
        assert isinstance(load_model(tiny.folder(), "cpu").scorer.network, StockNetwork)
    assert isinstance(load_model(tiny.folder(), "cpu").scorer.network, LlamaNetwork)


def stock_model(folder, dtype=torch.float32):
    return StockModel(AutoModelForCausalLM, fetch(str(folder)), dtype)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_the_reference_widens_a_module_at_a_time_and_gives_the_same(tiny, dtype):
    model = stock_model(tiny.folder("bfloat16"), dtype)
    stock, widened = model.as_stored, []

    def count(*_):
        widened.append(sum(each.dtype == dtype for each in stock.parameters()))

    with computing_in(stock, dtype):
        for module in stock.modules():
            module.register_forward_pre_hook(count)
        assert plain_scores(stock, TOKENS, [1]) == plain_scores(model.converted(), TOKENS, [1])
    assert max(widened) == 2  # A weight and its bias.
    assert {each.dtype for each in stock.parameters()} == {torch.bfloat16}


@pytest.mark.parametrize("name", ["bfloat16", "llama"])
def test_weights_are_not_rounded_whatever_the_config_says(tiny, tmp_path, name):
    folder = shutil.copytree(tiny.folder(name), tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps({**config, "dtype": "bfloat16"}))
    scorer = load_model(str(folder), "cpu").scorer
    assert isinstance(scorer.network, LlamaNetwork)
    expected = plain_scores(stock_model(folder).converted(), TOKENS, [1])
    assert finish(scorer.score(TOKENS, [1])) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("splits", [False, True])
def test_weights_go_to_a_device_as_they_are_stored(tiny, splits):
    stock, sent = stock_model(tiny.folder("bfloat16")).as_stored, []

    class Copies(TorchDispatchMode):
        def __torch_dispatch__(self, operation, _, arguments=(), options=None):
            result = operation(*arguments, **options or {})
            if operation is torch.ops.aten._to_copy.default and arguments[0].device.type == "cpu":
                sent.append(result)
            return result

    with Copies():
        LlamaNetwork(stock, torch.device("meta"), splits, torch.float32)
    matrices = [each for each in sent if each.ndim == 2]
    assert {(each.device.type, each.dtype) for each in matrices} == {("meta", torch.bfloat16)}
    assert len(matrices) == sum(each.ndim == 2 for each in stock.parameters())


def test_no_file_stays_mapped_beside_the_copies_of_its_weights(tiny, tmp_path, monkeypatch):
    if not (maps := Path("/proc/self/maps")).exists():
        pytest.skip("only Linux lists its mappings")
    monkeypatch.setattr("scoring.engine.core.kernels._has_onednn", lambda: True)
    causal = shutil.copytree(tiny.folder(), tmp_path / "causal")
    masked = shutil.copytree(tiny.masked_folder, tmp_path / "masked")
    loaded = load_model(str(causal), "cpu"), load_masked_model(str(masked), "cpu")
    assert all(loaded)
    assert [line for line in maps.read_text().splitlines() if str(tmp_path) in line] == []
