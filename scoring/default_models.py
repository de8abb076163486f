"""The models that are used where none is named."""

SMALL_TARGET = "HuggingFaceTB/SmolLM2-360M-Instruct"
LARGE_TARGET = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DRAFT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MASKED_MODEL = "answerdotai/ModernBERT-base"

NO_MODEL = "none"
