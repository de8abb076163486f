"""Loading language models, and keeping them loaded."""

from dataclasses import dataclass, field
from typing import Any

import torch
import transformers
from transformers import AutoModelForCausalLM, AutoTokenizer

from scoring.engine.core.codec import Codec
from scoring.engine.core.devices import find_device, find_dtype
from scoring.engine.core.hub import OnDownload, fetch
from scoring.engine.core.scorer import Scorer, Trunk
from scoring.engine.core.self_check import build_scorer
from scoring.errors import ModelError
from scoring.recipe import digest

CPU_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
GPU_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DRAFT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

_PROBE = "The kettle cools beside the door,\nand rain is walking down the hill to find the sea."
_LEAST_CONTEXT = 256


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

    @property
    def key(self) -> str:
        """The same for two workers only if they would give the same results."""
        on_cpu = self.target.scorer.device.type == "cpu"  # The automatic budget depends on it.
        return digest(self.target.recipe, self.draft.recipe, on_cpu)


def load_models(
    target: str | None = None,
    draft: str | None = None,
    device: str | None = None,
    dtype: str = "float32",
    on_download: OnDownload = lambda *_: None,
) -> Models:
    """The target and draft models; what is not named is chosen to suit the machine."""
    target, draft = target or default_target(device), draft or DRAFT_MODEL
    loaded = {
        name: load_model(name, device, dtype, on_download)
        for name in dict.fromkeys([target, draft])
    }
    return Models(loaded[target], loaded[draft])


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
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}

    def load_stock() -> Any:
        loaded: Any = AutoModelForCausalLM.from_pretrained(
            files.folder, dtype=precision, use_safetensors=True, output_loading_info=True, **local
        )
        stock, report = loaded
        if report["missing_keys"]:  # transformers would fill them with random numbers.
            raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
        return stock.to(place).eval().requires_grad_(False)

    try:
        config = transformers.AutoConfig.from_pretrained(files.folder, **local).get_text_config()
        codec = Codec(AutoTokenizer.from_pretrained(files.folder, **local))
        scorer = build_scorer(load_stock, codec.encode(_PROBE))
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
            f"The model “{name}” could not be loaded ({cause}). It must be a causal language "
            "model; if its files are damaged, delete them and fetch it again."
        ) from error
    context_length = getattr(config, "max_position_embeddings", None) or 1_000_000
    if context_length < _LEAST_CONTEXT:
        raise ModelError(
            f"The model “{name}” reads only {context_length} tokens at a time; "
            f"scoring needs {_LEAST_CONTEXT}."
        )
    return LanguageModel(name, files.revision, dtype, context_length, codec, scorer)
