"""A reading's score by the book: transformers alone, one reading at a time."""

import random
from functools import cache
from itertools import product

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MOST_CHECKED = 125


@cache
def _load(name):
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.add_special_tokens(
        {
            "extra_special_tokens": [
                each for each in tokenizer.get_added_vocab() if "think>" in each
            ]
        },
        replace_extra_special_tokens=False,
    )
    return tokenizer, model


def plain_score(recipe, text, context="", ends=True):
    tokenizer, model = _load(recipe["model"])

    def as_text(words):
        # SentencePiece would put a space first. Its line break is a byte that merges with nothing.
        lead = "\n" if tokenizer.tokenize("a")[0].startswith("▁") else ""
        tokens = tokenizer(lead + words, add_special_tokens=False, split_special_tokens=True)
        return tokens["input_ids"][len(tokenizer.tokenize(lead)) :]

    frame = tokenizer(recipe["frame"], add_special_tokens=False)["input_ids"]
    body = as_text(context + text) + [tokenizer.convert_tokens_to_ids(recipe["end_marker"])] * ends
    given = next(
        (n for n, (a, b) in enumerate(zip(as_text(context), body, strict=False)) if a != b),
        len(as_text(context)),
    )
    tokens = torch.tensor(frame + body)
    with torch.no_grad():
        predicted = model(tokens[None, :-1], use_cache=False).logits[0].log_softmax(-1)
    return predicted.gather(1, tokens[1:, None])[len(frame) + given - 1 :].double().sum().item()


def readings(text, table):
    """The passage's text in every reading, the last menu varying fastest."""
    for options in product(*(menu["options"] for menu in table["menus"])):
        reading, at = "", table["start"]
        for menu, option in zip(table["menus"], options, strict=True):
            reading += text[at : menu["start"]] + option["text"]
            at = menu["end"]
        yield reading + text[at : table["end"]]


def largest_error(document):
    (table,) = document["passages"]
    pairs = list(zip(readings(document["text"], table), table["scores"], strict=True))
    checked = random.Random(0).sample(pairs, min(len(pairs), MOST_CHECKED))
    return max(abs(plain_score(document["recipe"], text) - score) for text, score in checked)


def plain_rows(recipe, ids):
    """Log-probabilities over the vocabulary before each of a body's tokens, and after the last."""
    tokenizer, model = _load(recipe["model"])
    frame = tokenizer(recipe["frame"], add_special_tokens=False)["input_ids"]
    with torch.no_grad():
        logits = model(torch.tensor([frame + ids]), use_cache=False).logits
    return logits[0, len(frame) - 1 :].log_softmax(-1)
