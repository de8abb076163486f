"""Loading language models, and keeping them loaded."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
import transformers
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from scoring.default_models import DRAFT_MODEL, MASKED_MODEL, NO_MODEL
from scoring.engine.core.codec import Codec
from scoring.engine.core.devices import (
    find_device,
    find_dtype,
    first_line,
    release_memory,
    splitting_pays,
    trouble_with,
)
from scoring.engine.core.hub import ModelFiles, OnDownload, fetch
from scoring.engine.core.masked import MaskedModel
from scoring.engine.core.placement import Placement, on_cpu, place
from scoring.engine.core.room import is_out_of_memory
from scoring.engine.core.scorer import Scorer, Trunk
from scoring.engine.core.self_check import build_scorer
from scoring.engine.core.threads import limit_threads
from scoring.engine.core.work import finish
from scoring.errors import DeviceError, ModelError
from scoring.recipe import digest

logger = logging.getLogger(__name__)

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
            **({"tokenizing": "; ".join(self.codec.changes)} if self.codec.changes else {}),
        }


@dataclass(frozen=True)
class Models:
    target: LanguageModel
    draft: LanguageModel
    masked: MaskedModel | None = None
    placement: Placement | None = None

    def trouble(self) -> str:
        """Why their device has stopped working, or nothing if it works."""
        return trouble_with(self.target.scorer.device)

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
    revision: str | None = None,
    frame: str | None = None,
) -> Models:
    """The target, draft and masked models; what is not named is chosen to suit the machine.

    With `NO_MODEL` for a draft, the target stands in for it. `revision` is the target's.
    """

    def load(chosen: Placement) -> Models:
        names = chosen.target, chosen.target if draft == NO_MODEL else draft or DRAFT_MODEL
        where = str(chosen.device)
        revisions = {names[1]: None, names[0]: revision}
        loaded = {
            name: load_model(name, where, dtype, on_download, revisions[name], frame)
            for name in dict.fromkeys(names)
        }
        proposing = load_masked_model(masked, where, on_download)
        return Models(loaded[names[0]], loaded[names[1]], proposing, chosen)

    chosen = place(target, device, dtype)
    try:
        return load(chosen)
    except DeviceError as error:
        if device or chosen.device.type == "cpu":
            raise
        chosen = on_cpu(target, str(error))
    gc.collect()
    torch.cuda.empty_cache()
    return load(chosen)


def load_model(
    name: str,
    device: str | None = None,
    dtype: str = "float32",
    on_download: OnDownload = lambda *_: None,
    revision: str | None = None,
    frame: str | None = None,
) -> LanguageModel:
    """Load a causal model by hub name or folder: safetensors only, and none of its own code."""
    where, precision = find_device(device), find_dtype(dtype)
    files = fetch(name, on_download, revision)
    limit_threads()
    with _explaining_failure(name, "causal", where, dtype):
        config = transformers.AutoConfig.from_pretrained(files.folder, **_LOCAL).get_text_config()
        codec = Codec(AutoTokenizer.from_pretrained(files.folder, **_LOCAL), frame)
        load = partial(_load_stock, AutoModelForCausalLM, files, precision)
        may_split = precision == torch.float32 and splitting_pays(where)
        scorer = build_scorer(load, codec.encode(_PROBE), where, may_split)
    context_length = getattr(config, "max_position_embeddings", None) or 1_000_000
    if context_length < _LEAST_CONTEXT:
        raise ModelError(
            f"The model “{name}” reads only {context_length} tokens at a time; "
            f"scoring needs {_LEAST_CONTEXT}."
        )
    if len(codec.frame_tokens) > context_length // 2:
        raise ModelError(
            f"The frame has {len(codec.frame_tokens):,} tokens, and may take only half of the "
            f"{context_length:,} that the model “{name}” reads at a time."
        )
    return LanguageModel(name, files.revision, dtype, context_length, codec, scorer)


def load_masked_model(
    name: str | None, device: str | None = None, on_download: OnDownload = lambda *_: None
) -> MaskedModel | None:
    """A site that cannot get the default one, such as one with no network, goes on without it."""
    if name == NO_MODEL:
        return None
    where, wanted = find_device(device), name or MASKED_MODEL
    try:
        files = fetch(wanted, on_download)
        with _explaining_failure(wanted, "masked", where, "float32"):
            stock = _load_stock(AutoModelForMaskedLM, files, torch.float32).to(where)
            tokenizer = AutoTokenizer.from_pretrained(files.folder, **_LOCAL)
            masked = MaskedModel(wanted, files.revision, stock, tokenizer)
            finish(masked.fill([(_PROBE, "")]))
    except ModelError as error:
        if name or isinstance(error, DeviceError):
            raise
        logger.warning("%s Menus are made without near words meanwhile.", error)
        return None
    release_memory()
    return masked


def _load_stock(kind: Any, files: ModelFiles, dtype: torch.dtype) -> Any:
    stock, report = kind.from_pretrained(
        files.folder, dtype=dtype, use_safetensors=True, output_loading_info=True, **_LOCAL
    )
    if report["missing_keys"]:  # transformers would fill them with random numbers.
        raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
    return stock.eval().requires_grad_(False)


@contextmanager
def _explaining_failure(name: str, kind: str, device: torch.device, dtype: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # A damaged or unsuitable model may fail in any way at all.
        cause = first_line(error)
        if is_out_of_memory(error):
            raise DeviceError(
                f"The model “{name}” does not fit in the memory of the {device.type} device in "
                f"{dtype}. Name a smaller one, in REMIXCMS_MODEL or as an argument."
            ) from error
        if isinstance(error, torch.AcceleratorError) or trouble_with(device):
            raise DeviceError(
                f"The {device.type} device could not run the model “{name}” ({cause})."
            ) from error
        raise ModelError(
            f"The model “{name}” could not be loaded ({cause}). It must be a {kind} language "
            "model; if its files are damaged, delete them and fetch it again."
        ) from error
