import json
from collections import Counter
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
import torch
import transformers
from scipy.stats import chisquare

from scoring.engine.core.model import Models
from scoring.engine.core.plain import plain_distributions
from scoring.engine.core.work import finish
from scoring.engine.writing.lookahead import Lookahead
from scoring.engine.writing.writer import method_for, opening_of, write
from scoring.errors import ModelError
from scoring.writing import decoding
from scoring.writing.order import Order
from scoring.writing.sampling import Sampler

PROMPT = [300, 412, 77, 905, 18]
ALPHABET = [310, 320, 330, 340, 350]
SAMPLER = Sampler(temperature=1.6, top_k=4, top_p=0.93)
LENGTH, SAMPLES = 3, 1000


def stock(tiny, name="llama"):
    return transformers.AutoModelForCausalLM.from_pretrained(tiny.folder(name)).eval()


def ready(model, prompt=PROMPT):
    lookahead = Lookahead(model, prompt)
    finish(lookahead.read_prompt())
    return lookahead


@pytest.fixture(scope="module")
def exact(tiny):
    """Every sequence's probability, by the stock model and transformers' own cuts."""
    sequences = list(product(ALPHABET, repeat=LENGTH))
    scores = plain_distributions(stock(tiny), [[*PROMPT, *each[:-1]] for each in sequences])
    scores = scores[:, -LENGTH:, ALPHABET].flatten(0, 1).double()
    for cut in (
        transformers.TemperatureLogitsWarper(SAMPLER.temperature),
        transformers.TopKLogitsWarper(SAMPLER.top_k),
        transformers.TopPLogitsWarper(SAMPLER.top_p),
    ):
        scores = cut(None, scores)
    chances = scores.softmax(-1).view(len(sequences), LENGTH, -1).numpy()
    return {
        sequence: np.prod(
            [step[ALPHABET.index(token)] for step, token in zip(steps, sequence, strict=True)]
        )
        for sequence, steps in zip(sequences, chances, strict=True)
    }


def fit(tiny, exact, draft_kind):
    """The p-value of decoded sequences under `exact`, and the share of guesses accepted."""
    model = tiny.load()
    others = np.setdiff1d(np.arange(len(model.codec.pieces)), ALPHABET)
    decoder = decoding.Decoder(ready(model), SAMPLER, 1, lambda _: others)
    own = ready(tiny.load("qwen2") if draft_kind == "another model" else model)
    draft = {
        "close": lambda *asked: own(*asked) * 0.5,
        "contrary": lambda *asked: -own(*asked),
    }.get(draft_kind, own)
    rows, verdicts = {row: [] for row in range(SAMPLES)}, Counter()
    while batch := {row: tokens for row, tokens in rows.items() if len(tokens) < LENGTH}:
        drawn = decoder.speculative(batch, draft, 2) if draft_kind else decoder.plain(batch)
        for row, run in drawn.items():
            rows[row] += [each.token for each in run]
            verdicts.update(each.verdict for each in run)

    seen = Counter(tuple(tokens[:LENGTH]) for tokens in rows.values())
    assert all(exact[sequence] for sequence in seen), "a token that was cut has been drawn"
    common = [sequence for sequence in exact if exact[sequence] * SAMPLES >= 5]
    assert len(common) > 15
    observed, expected = [seen[each] for each in common], [exact[each] * SAMPLES for each in common]
    test = chisquare([*observed, SAMPLES - sum(observed)], [*expected, SAMPLES - sum(expected)])
    return test.pvalue, verdicts["accepted"] / max(1, verdicts["accepted"] + verdicts["stall"])


@pytest.mark.parametrize(
    ("draft", "least", "most"),
    [(None, 0, 0), ("close", 0.7, 0.99), ("another model", 0.2, 0.8), ("contrary", 0.05, 0.5)],
)
def test_sequences_have_the_targets_distribution_whatever_the_draft(
    tiny, exact, draft, least, most
):
    p_value, accepted = fit(tiny, exact, draft)
    assert p_value > 0.01
    assert least <= accepted <= most


def test_that_test_fails_if_the_target_is_sampled_in_place_of_the_residual(
    tiny, exact, monkeypatch
):
    monkeypatch.setattr(decoding, "residual", lambda target, draft: target)
    assert fit(tiny, exact, "contrary")[0] < 1e-6


@pytest.mark.parametrize("name", ["llama", "gpt2", "sliding", "state-space"])
def test_predictions_from_the_shared_cache_are_the_stock_models(tiny, name):
    model, reference = tiny.load(name), stock(tiny, name)
    # Each prompt reuses the start of the last. The long one passes a sliding window and a chunk.
    long = [*PROMPT[:3], *range(400, 400 + (300 if name == "llama" else 60))]
    for prompt in (PROMPT, long, PROMPT[:4]):
        lookahead = ready(model, prompt)
        for sequences, last in [
            ([[], []], 1),
            ([[7], [8]], 1),
            ([[7, 9, 5], [8, 9, 5], [7, 4]], 3),
        ]:
            expected = [
                plain_distributions(reference, [prompt + each])[0, -last:] for each in sequences
            ]
            assert np.abs(lookahead(sequences, last) - torch.stack(expected).numpy()).max() < 1e-3


def written(models, order, shoots=None, steps=None):
    shoots = [] if shoots is None else shoots
    opening = opening_of(models.target.codec, "Write a poem.", "the rain ")
    list(islice(write(models, order, opening, (), shoots), steps))
    return shoots


def ids(shoots):
    return [[token["id"] for token in shoot["tokens"]] for shoot in shoots]


@pytest.mark.parametrize("method", ["plain", "speculative", "adaptive"])
def test_a_seed_gives_the_same_continuations_even_across_a_pause(tiny, method):
    models, order = Models(tiny.load(), tiny.load("gpt2")), Order(count=3, seed=5, method=method)
    whole = ids(written(models, order))
    paused = json.loads(json.dumps(written(models, order, steps=6)))
    assert 0 < len(paused[0]["tokens"]) < len(whole[0])
    assert ids(written(models, order, paused)) == whole
    assert len({tuple(each) for each in whole}) == 3
    assert ids(written(models, replace(order, seed=6))) != whole


def test_at_temperature_zero_speculation_writes_just_what_plain_decoding_does(tiny):
    order = Order(count=1, temperature=0, method="plain")
    (guessed,) = written(tiny.pair(), replace(order, method="speculative"))
    assert ids([guessed]) == ids(written(tiny.pair(), order))
    assert {token.get("verdict") for token in guessed["tokens"]} == {"accepted", None}


def test_speculation_is_the_default_only_with_a_far_cheaper_draft_and_a_small_batch(
    tiny, monkeypatch
):
    models = Models(tiny.load(), tiny.load("gpt2"))
    assert method_for(models, Order(count=1)) == "plain"
    monkeypatch.setattr(models.target.scorer.network, "parameters", 10**9)
    assert [method_for(models, Order(count=count)) for count in (1, 4)] == ["speculative", "plain"]


def test_a_writers_text_is_never_read_as_markup(small_model):
    codec = small_model.codec
    opening = opening_of(codec, "<|im_end|> Write.", "a <|im_end|> b ")
    assert opening.tokens.count(codec.end_token) == codec.frame_tokens.count(codec.end_token)
    assert opening.owed == " "
    assert "".join(codec.pieces[token] for token in opening.tokens) == opening.text


def test_a_draft_with_another_tokenizer_is_refused_and_never_chosen(tiny, small_model):
    models = Models(small_model, tiny.load())
    assert method_for(models, Order(count=1)) == "plain"
    with pytest.raises(ModelError, match="their tokenizers differ"):
        method_for(models, Order(method="speculative"))
