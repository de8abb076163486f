"""Random weights in the default models' architectures, and a table, for a machine with no network."""

import json

import torch
import transformers
import wordfreq
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from scoring.given_menus import parse_menus
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from tests import corpus
from tests.tiny_models import CHAT

VOCABULARY = 49152
# Layers, width, the feed-forward layer's width, heads, and heads of keys and values.
LLAMAS = {
    "1.7B": (24, 2048, 8192, 32, 32),
    "360M": (32, 960, 2560, 15, 5),
    "135M": (30, 576, 1536, 9, 3),
}


def trained_tokenizer(size=VOCABULARY):
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    words = wordfreq.top_n_list("en", size // 2)
    openings = [word.capitalize() for word in words[: size // 16]]
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=["<s>", "<|im_start|>", "<|im_end|>", "<mask>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator([" ".join(words), "\n".join(openings)], trainer)
    marks = dict.fromkeys(["bos_token", "eos_token", "cls_token", "sep_token", "pad_token"], "<s>")
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, chat_template=CHAT, mask_token="<mask>", **marks
    )


def save_llama(folder, tokenizer, shape, vocabulary=VOCABULARY, device="cpu"):
    layers, width, inner, heads, groups = shape
    config = transformers.LlamaConfig(
        vocab_size=vocabulary,
        num_hidden_layers=layers,
        hidden_size=width,
        intermediate_size=inner,
        num_attention_heads=heads,
        num_key_value_heads=groups,
        max_position_embeddings=8192,
        tie_word_embeddings=True,
    )
    return _save(folder, tokenizer, transformers.AutoModelForCausalLM, config, device)


def save_masked(folder, tokenizer, **size):
    """ModernBERT's configuration is ModernBERT-base's by default."""
    marks = {f"{name}_token_id": 0 for name in ("bos", "eos", "cls", "sep", "pad")}
    config = transformers.ModernBertConfig(**marks, **size)
    return _save(folder, tokenizer, transformers.AutoModelForMaskedLM, config, "cpu")


def _save(folder, tokenizer, kind, config, device):
    transformers.logging.disable_progress_bar()
    torch.manual_seed(0)
    with torch.device(device):
        model = kind.from_config(config, dtype=torch.bfloat16)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def benchmark_table():
    """Its name, its text, and five menus of five. Without the corpus, a sample stands in."""
    if (path := corpus.CORPUS / "benchmark" / "hope-menus.json").exists():
        text = corpus.poem("dickinson-hope")
        return "the benchmark table", text, parse_menus(json.loads(path.read_text()), text)
    text = corpus.samples()["the-orchard-keeper"]
    words = [each.word for each in find_positions(text, lexicon_for("en"))]
    given = [
        {"start": word.start, "end": word.end, "alternatives": ["wings", "eyes", "roots", "ends"]}
        for word in words[:: -(len(words) // 5)][:5][::-1]
    ]
    return "a table of a sample sonnet", text, parse_menus(given, text)
