"""Our decoding beside transformers' `generate`, plain and assisted, on the same models.

Every contender writes the same number of tokens from the same prompt with the same sampler, and
reads the prompt afresh. Arguments: the target model, and the number of runs.
"""

import sys
import time
from statistics import median

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from scoring.default_models import DRAFT_MODEL, SMALL_TARGET
from scoring.engine.core.hub import fetch
from scoring.engine.core.model import load_models
from scoring.engine.core.work import finish
from scoring.engine.writing import lookahead
from scoring.engine.writing.writer import GUESSES, opening_of
from scoring.writing.decoding import ACCEPTED, STALL, Decoder
from scoring.writing.order import Order

TEXT = "The kettle cools beside the door,\nand rain is walking down the hill.\n"
TOKENS = 40
SAMPLER = Order().sampler


def ours(models, prompt, count, guesses, seed, verdicts):
    lookahead._last_prompts.clear()
    target, draft = (lookahead.Lookahead(model, prompt) for model in (models.target, models.draft))
    finish(target.read_prompt())
    if guesses:
        finish(draft.read_prompt())
    decoder = Decoder(target, SAMPLER, seed, lambda _: np.array([models.target.codec.end_token]))
    rows = {row: [] for row in range(count)}
    while batch := {row: tokens for row, tokens in rows.items() if len(tokens) < TOKENS}:
        drawn = decoder.speculative(batch, draft, guesses) if guesses else decoder.plain(batch)
        for row, run in drawn.items():
            rows[row] += [each.token for each in run]
            verdicts += [each.verdict for each in run]


def theirs(target, draft, prompt, count, seed):
    torch.manual_seed(seed)
    given = torch.tensor([prompt], device=target.device)
    written = target.generate(
        given,
        attention_mask=torch.ones_like(given),
        assistant_model=draft,
        do_sample=True,
        temperature=SAMPLER.temperature,
        top_k=SAMPLER.top_k,
        top_p=SAMPLER.top_p,
        min_new_tokens=TOKENS,
        max_new_tokens=TOKENS,
        num_return_sequences=count,
    )
    assert written.shape == (count, len(prompt) + TOKENS)


def main(name=SMALL_TARGET, runs=3):
    models = load_models(name, DRAFT_MODEL)
    device = models.target.scorer.device
    target, draft = (
        AutoModelForCausalLM.from_pretrained(fetch(each).folder, dtype=torch.float32).to(device)
        for each in (name, DRAFT_MODEL)
    )
    prompt = opening_of(models.target.codec, "Write a poem.", TEXT).tokens
    assert models.target.codec.pieces == models.draft.codec.pieces
    verdicts = []
    contenders = {
        (1, "generate"): lambda seed: theirs(target, None, prompt, 1, seed),
        (1, "generate, assisted"): lambda seed: theirs(target, draft, prompt, 1, seed),
        (1, "ours, plain"): lambda seed: ours(models, prompt, 1, 0, seed, []),
        (1, "ours, speculative"): lambda seed: ours(models, prompt, 1, GUESSES, seed, verdicts),
        # Assisted generation takes no batch.
        (4, "generate"): lambda seed: theirs(target, None, prompt, 4, seed),
        (4, "ours, plain"): lambda seed: ours(models, prompt, 4, 0, seed, []),
        (4, "ours, speculative"): lambda seed: ours(models, prompt, 4, GUESSES, seed, verdicts),
    }
    times = {contender: [] for contender in contenders}
    # They take turns, so that a machine whose speed drifts treats them alike.
    for seed in range(int(runs)):
        for contender, run in contenders.items():
            started = time.perf_counter()
            run(seed)
            times[contender].append(time.perf_counter() - started)

    print(f"{name}, {device}, {torch.get_num_threads()} threads; {TOKENS} tokens, median of {runs}")
    for (count, label), seconds in times.items():
        rate, ratio = count * TOKENS / median(seconds), median(times[count, "generate"])
        print(
            f"{count} × {label}: {rate:.1f} tokens/s, {ratio / median(seconds):.2f} of generate's"
        )
    accepted, stalls = verdicts.count(ACCEPTED), verdicts.count(STALL)
    print(f"Guesses accepted: {accepted / (accepted + stalls):.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
