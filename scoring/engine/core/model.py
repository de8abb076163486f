"""Loading language models, and keeping them loaded."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
import transformers
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from scoring.engine.core.codec import Codec
from scoring.engine.core.devices import find_device, find_dtype, release_memory
from scoring.engine.core.hub import ModelFiles, OnDownload, fetch
from scoring.engine.core.masked import MaskedModel
from scoring.engine.core.scorer import Scorer, Trunk
from scoring.engine.core.self_check import build_scorer
from scoring.engine.core.work import finish
from scoring.errors import ModelError
from scoring.recipe import digest

logger = logging.getLogger(__name__)

CPU_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
GPU_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DRAFT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MASKED_MODEL = "answerdotai/ModernBERT-base"
NO_MODEL = "none"

_PROBE = "The kettle cools beside the door,\nand rain is walking down the hill to find the sea."
_LEAST_CONTEXT = 256
_LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


@dataclass(eq=False)
class LanguageModel:
    name: str
    revision: str
    dtype: str
    context_length: int
    codec: Codec
    scorer: Scorer
    trunks: dict[str, Trunk] = field(default_factory=dict)
    """Fixed prompts, by their text, that have been evaluated once and serve every poem."""

    @property
    def recipe(self) -> dict[str, str]:
        """All about the model that affects a score."""
        return {
            "model": self.name,
            "revision": self.revision,
            "frame": self.codec.frame,
            "end_marker": self.codec.end_marker,
            "dtype": self.dtype,
        }


@dataclass(frozen=True)
class Models:
    target: LanguageModel
    draft: LanguageModel
    masked: MaskedModel | None = None

    @property
    def key(self) -> str:
        """The same for two workers only if they would give the same results."""
        on_cpu = self.target.scorer.device.type == "cpu"  # The automatic budget depends on it.
        masked = self.masked and self.masked.revision
        return digest(self.target.recipe, self.draft.recipe, masked, on_cpu)


def load_models(
    target: str | None = None,
    draft: str | None = None,
    device: str | None = None,
    dtype: str = "float32",
    on_download: OnDownload = lambda *_: None,
    masked: str | None = None,
) -> Models:
    """The target, draft and masked models; what is not named is chosen to suit the machine."""
    target, draft = target or default_target(device), draft or DRAFT_MODEL
    loaded = {
        name: load_model(name, device, dtype, on_download)
        for name in dict.fromkeys([target, draft])
    }
    return Models(loaded[target], loaded[draft], load_masked_model(masked, device, on_download))


def default_target(device: str | None = None) -> str:
    return CPU_MODEL if find_device(device).type == "cpu" else GPU_MODEL


def load_model(
    name: str,
    device: str | None = None,
    dtype: str = "float32",
    on_download: OnDownload = lambda *_: None,
) -> LanguageModel:
    """Load a causal model by hub name or folder: safetensors only, and none of its own code."""
    place, precision = find_device(device), find_dtype(dtype)
    files = fetch(name, on_download)
    with _explaining_failure(name, "causal", place, dtype):
        config = transformers.AutoConfig.from_pretrained(files.folder, **_LOCAL).get_text_config()
        codec = Codec(AutoTokenizer.from_pretrained(files.folder, **_LOCAL))
        load = partial(_load_stock, AutoModelForCausalLM, files, place, precision)
        scorer = build_scorer(load, codec.encode(_PROBE))
    context_length = getattr(config, "max_position_embeddings", None) or 1_000_000
    if context_length < _LEAST_CONTEXT:
        raise ModelError(
            f"The model “{name}” reads only {context_length} tokens at a time; "
            f"scoring needs {_LEAST_CONTEXT}."
        )
    return LanguageModel(name, files.revision, dtype, context_length, codec, scorer)


def load_masked_model(
    name: str | None, device: str | None = None, on_download: OnDownload = lambda *_: None
) -> MaskedModel | None:
    """A site that cannot get the default one, such as one with no network, goes on without it."""
    if name == NO_MODEL:
        return None
    place, wanted = find_device(device), name or MASKED_MODEL
    try:
        files = fetch(wanted, on_download)
        with _explaining_failure(wanted, "masked", place, "float32"):
            stock = _load_stock(AutoModelForMaskedLM, files, place, torch.float32)
            tokenizer = AutoTokenizer.from_pretrained(files.folder, **_LOCAL)
            masked = MaskedModel(wanted, files.revision, stock, tokenizer)
            finish(masked.fill([(_PROBE, "")]))
    except ModelError as error:
        if name:
            raise
        logger.warning("%s Menus are made without near words meanwhile.", error)
        return None
    release_memory()
    return masked


def _load_stock(kind: Any, files: ModelFiles, place: torch.device, dtype: torch.dtype) -> Any:
    stock, report = kind.from_pretrained(
        files.folder, dtype=dtype, use_safetensors=True, output_loading_info=True, **_LOCAL
    )
    if report["missing_keys"]:  # transformers would fill them with random numbers.
        raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
    return stock.to(place).eval().requires_grad_(False)


@contextmanager
def _explaining_failure(name: str, kind: str, place: torch.device, dtype: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except ModelError:
        raise
    except (torch.OutOfMemoryError, MemoryError) as error:
        raise ModelError(
            f"The model “{name}” does not fit in the memory of the {place.type} device in {dtype}. "
            "Set REMIXCMS_MODEL to a smaller one."
        ) from error
    except Exception as error:  # A damaged or unsuitable model may fail in any way at all.
        cause = next(iter(str(error).splitlines()), type(error).__name__)
        raise ModelError(
            f"The model “{name}” could not be loaded ({cause}). It must be a {kind} language "
            "model; if its files are damaged, delete them and fetch it again."
        ) from error
