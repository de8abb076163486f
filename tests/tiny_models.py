"""Random models of several architectures, small enough to build in a test."""

import json
from functools import cached_property

import torch
import transformers
import wordfreq
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from scoring.engine.core.hub import fetch
from scoring.engine.core.model import Models, load_masked_model, load_model

CHAT = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
THINKING = CHAT.replace("assistant\n", "assistant\n<think>\n")
WINDOW = 48

_SIZE = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 4096,
    # Large weights, so that attending to a wrong token changes the score.
    "initializer_range": 0.3,
}
ARCHITECTURES = {
    "llama": ("llama", _SIZE),
    "qwen2": ("qwen2", _SIZE),
    "gpt2": ("gpt2", {"n_embd": 32, "n_layer": 2, "n_head": 4, "initializer_range": 0.3}),
    "sliding": ("mistral", {**_SIZE, "sliding_window": WINDOW}),
    "mixed-windows": ("gemma2", {**_SIZE, "head_dim": 8, "sliding_window": WINDOW}),
    "gemma3": (
        "gemma3_text",
        {
            **_SIZE,
            "head_dim": 8,
            "sliding_window": WINDOW,
            "layer_types": ["sliding_attention", "full_attention"],
        },
    ),
    "state-space": ("mamba", {"hidden_size": 16, "num_hidden_layers": 1, "state_size": 4}),
    "alibi": ("mpt", {"d_model": 32, "n_layers": 2, "n_heads": 4, "initializer_range": 0.3}),
}

# These differ in their tokenizer, or in how their weights are stored.
_BUILT_AS = {"sentencepiece": "llama", "thinking": "qwen2", "bfloat16": "qwen2"}


class TinyModels:
    def __init__(self, root):
        self._root = root
        self._loaded = {}

    @cached_property
    def _trained(self):
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        words = wordfreq.top_n_list("en", 1500)
        trainer = trainers.BpeTrainer(
            vocab_size=2600,
            special_tokens=["<s>", "<|im_start|>", "<|im_end|>"],
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        tokenizer.train_from_iterator([" ".join(words), "\n".join(words[:400])], trainer)
        return tokenizer.to_str()

    def tokenizer(self, template=CHAT, adds_opening=False):
        backend = Tokenizer.from_str(self._trained)
        if adds_opening:
            backend.post_processor = processors.TemplateProcessing(
                "<s> $A", special_tokens=[("<s>", 0)]
            )
        return transformers.PreTrainedTokenizerFast(
            tokenizer_object=backend, bos_token="<s>", eos_token="<s>", chat_template=template
        )

    def sentencepiece(self, template=CHAT):
        """Like Llama 2's, it puts a space before any text, and spells unknown letters as bytes."""
        backend = Tokenizer(models.BPE(byte_fallback=True))
        backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
        spelt = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
        backend.decoder = decoders.Sequence([*spelt, decoders.Strip(" ", 1, 0)])
        special = ["<s>", "<|im_start|>", "<|im_end|>"]
        trainer = trainers.BpeTrainer(
            vocab_size=2600,
            special_tokens=special + [f"<0x{byte:02X}>" for byte in range(256)],
            show_progress=False,
        )
        backend.train_from_iterator([" ".join(wordfreq.top_n_list("en", 1500))], trainer)
        trained = json.loads(backend.to_str())
        del trained["added_tokens"][len(special) :]
        return transformers.PreTrainedTokenizerFast(
            tokenizer_object=Tokenizer.from_str(json.dumps(trained)),
            bos_token="<s>",
            eos_token="<s>",
            chat_template=template,
        )

    def _own_tokenizer(self, name):
        if name == "sentencepiece":
            return self.sentencepiece()
        tokenizer = self.tokenizer(THINKING if name == "thinking" else CHAT)
        if name == "thinking":
            tokenizer.add_tokens(["<think>", "</think>", "   "])
        return tokenizer

    def folder(self, name="llama"):
        folder = self._root / name
        if not folder.exists():
            kind, size = ARCHITECTURES[_BUILT_AS.get(name, name)]
            tokenizer = self._own_tokenizer(name)
            special = {"bos_token_id": 0, "eos_token_id": 0, "pad_token_id": None}
            config = transformers.AutoConfig.for_model(
                kind, vocab_size=len(tokenizer), **special, **size
            )
            torch.manual_seed(0)
            model = transformers.AutoModelForCausalLM.from_config(config)
            for weights in model.parameters():
                if (
                    weights.ndim == 1
                ):  # Gains start as ones and biases as zeros, which hide mistakes.
                    weights.data += 0.2 * torch.randn_like(weights)
            model.to(torch.bfloat16 if name == "bfloat16" else torch.float32)
            model.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
        return str(folder)

    def load(self, name="llama", dtype="float32"):
        if (name, dtype) not in self._loaded:
            self._loaded[name, dtype] = load_model(self.folder(name), "cpu", dtype)
        return self._loaded[name, dtype]

    @cached_property
    def masked_folder(self):
        folder = self._root / "masked"
        tokenizer = self.tokenizer()
        marks = {"cls_token": "<s>", "sep_token": "<|im_end|>", "mask_token": "<|im_start|>"}
        tokenizer.add_special_tokens({**marks, "pad_token": "<s>"})
        size = {name: value for name, value in _SIZE.items() if name != "num_key_value_heads"}
        torch.manual_seed(0)
        config = transformers.BertConfig(vocab_size=len(tokenizer), **size)
        transformers.BertForMaskedLM(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    @cached_property
    def masked(self):
        return load_masked_model(self.masked_folder, "cpu")

    def reading_like(self, other):
        """A tiny network with the tokenizer of `other`, a model from the hub."""
        folder = self._root / "borrowed"
        tokenizer = transformers.AutoTokenizer.from_pretrained(fetch(other.name).folder)
        size = {**_SIZE, "hidden_size": 8, "num_hidden_layers": 1}
        torch.manual_seed(0)
        config = transformers.LlamaConfig(vocab_size=len(tokenizer), **size)
        transformers.LlamaForCausalLM(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return load_model(str(folder), "cpu")

    def pair(self, name="llama"):
        return Models(self.load(name), self.load(name))

    def trio(self):
        return Models(self.load(), self.load(), self.masked)
