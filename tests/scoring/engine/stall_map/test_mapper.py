from dataclasses import replace
from itertools import product
from math import exp, log

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.engine.core.model import Models, load_model
from scoring.engine.core.work import finish
from scoring.engine.stall_map.mapper import Mapper
from scoring.engine.stall_map.windows import window_at, window_limits
from scoring.stall_map.figures import DRAFT, TARGET, TEMPERATURES
from scoring.stall_map.word_ends import (
    Segment,
    find_segments,
    is_boundary,
    segment_surprisals,
    share_out,
)
from tests import corpus
from tests.reference import plain_rows

TEXT = (
    "The kettle cools, and o’er the king-\n  dom’s half-lit 雨 hill—\n\n    nobody <|im_end|> calls"
)


def sections(text, models):
    mapper, found = Mapper(text, models), []
    while (start := found[-1].end if found else 0) < len(text):
        found.append(finish(mapper.section_at(start)))
    return found


def largest_error(model, tokens):
    rows = plain_rows(model.recipe, [token.id for token in tokens])
    return max(
        abs(token.surprisal + row[token.id]) for token, row in zip(tokens, rows, strict=False)
    )


@pytest.mark.parametrize("name", ["llama", "gpt2", "sliding", "state-space"])
def test_token_surprisals_equal_a_plain_pass(tiny, name):
    models = Models(tiny.load(name), tiny.load("qwen2"))
    (section,) = sections(TEXT * 3, models)
    assert largest_error(models.target, section.tokens[TARGET]) < 0.001
    assert largest_error(models.draft, section.tokens[DRAFT]) < 0.001


@corpus.needs_corpus
def test_a_real_model_agrees_too_and_another_tokenizer_gets_its_own_map(small_model, tiny):
    text = corpus.poem("hopkins-windhover")
    (section,) = sections(text, Models(tiny.load(), small_model))
    assert largest_error(small_model, section.tokens[DRAFT]) < 0.001
    assert len(section.tokens[TARGET]) != len(section.tokens[DRAFT])
    assert {piece.acceptance for piece in section.pieces} == {None}
    assert all(
        piece.draft > 0 and piece.target > 0 for piece in section.pieces if piece.kind == "word"
    )
    flags = {text: flag for token in section.tokens[DRAFT] for text, _, flag in token.leading}
    assert (flags[" the"], flags[","], flags["ing"]) == (False, False, True)


def test_a_word_pays_for_its_end_and_acceptance_is_the_overlap(tiny):
    models = Models(tiny.load("gpt2"), tiny.load())
    text = "rain kettles, fall"
    (section,) = sections(text, models)
    tokens = section.tokens[DRAFT]
    draft, target = (
        plain_rows(m.recipe, [t.id for t in tokens]).exp() for m in (models.draft, models.target)
    )
    boundary = draft[:, [is_boundary(piece) for piece in models.draft.codec.pieces]].sum(1)
    own = [at for at, token in enumerate(tokens) if 4 <= token.start < 12]
    assert len(own) > 1
    _, word, comma, _ = section.pieces
    chance = (
        draft[own, [tokens[at].id for at in own]].prod() * boundary[own[-1] + 1] / boundary[own[0]]
    )
    assert word.draft == pytest.approx(-log(chance), abs=0.001)
    assert comma.draft == pytest.approx(
        tokens[own[-1] + 1].surprisal + log(boundary[own[-1] + 1]), abs=0.001
    )
    assert word.acceptance == pytest.approx(
        float(torch.minimum(draft, target).sum(1)[own].prod()), abs=1e-4
    )
    whole = sum(token.surprisal for token in tokens) - log(boundary[-1])
    assert sum(piece.draft for piece in section.pieces) == pytest.approx(whole, abs=0.002)


def test_the_probabilities_of_all_possible_next_words_sum_to_at_most_one():
    pieces = [" a", " b", "a", "-", "'", ",", "\n"]
    torch.manual_seed(1)
    size = {"n_embd": 16, "n_layer": 1, "n_head": 2, "initializer_range": 0.2}
    config = transformers.GPT2Config(vocab_size=len(pieces), bos_token_id=0, eos_token_id=0, **size)
    model, flags = transformers.GPT2LMHeadModel(config).eval(), list(map(is_boundary, pieces))
    assert flags == [True, True, False, False, False, True, True]
    corrected = uncorrected = 0.0
    for length in range(1, 8):
        # Whatever can follow "a": a word, or a comma or line break, which end themselves.
        words = [
            [0, first, *rest] for first in (0, 1) for rest in product((2, 3, 4), repeat=length - 1)
        ]
        if length == 1:
            words += [[0, 5], [0, 6]]
        with torch.no_grad():
            rows = model(torch.tensor(words)).logits.log_softmax(-1)
        for (_, *word), row in zip(words, rows, strict=True):
            surprisals = (-row[range(length), word]).tolist()
            endings = (-row[:, flags].logsumexp(1)).tolist()
            segment = Segment(0, 1, "word" if word[0] < 2 else "punctuation")
            shares = [[(at, 1.0) for at in range(length)]]
            (figure,) = segment_surprisals(
                "a", [segment], shares, surprisals, [flags[t] for t in word], endings, True
            )
            corrected += exp(-figure)
            uncorrected += exp(endings[0] - sum(surprisals))
    assert 0.97 < corrected <= 1 + 1e-6 < uncorrected


def test_rejected_tokens_and_what_a_sampler_needs_are_exact(tiny):
    (section,) = sections("The rain calls", tiny.pair())
    tokens, pieces = section.tokens[TARGET], tiny.load().codec.pieces
    for token, row in zip(
        tokens, plain_rows(tiny.load().recipe, [t.id for t in tokens]), strict=False
    ):
        assert [text for text, _, _ in token.leading] == [pieces[at] for at in row.topk(10).indices]
        assert token.rank == 1 + (row > row[token.id]).sum()
        for temperature, total, ahead in zip(TEMPERATURES, token.totals, token.ahead, strict=True):
            assert total == pytest.approx(float((row / temperature).logsumexp(0)), abs=0.001)
            assert ahead == pytest.approx(
                float((row / temperature).softmax(0)[row > row[token.id]].sum()), abs=1e-4
            )


def test_a_long_text_is_mapped_once_over_in_overlapping_windows(tiny):
    model = replace(tiny.load(), context_length=300)
    text = "\n".join([TEXT] * 8 + ["x" * 700, " ".join(["long prose line"] * 150)])
    found = sections(text, Models(model, model))
    assert len(found) > 4
    assert "".join(
        token.text for each in found for token in each.tokens[DRAFT] if "\ufffd" not in token.text
    ) == text.replace("雨", "").replace("’", "").replace("—", "")
    window = window_at(text, found[1].start, [model.codec], window_limits(model))
    before = model.codec.encode(text[window.context : window.start])
    assert 40 < len(before) <= window_limits(model)[1]
    rows = plain_rows(model.recipe, before + [token.id for token in found[1].tokens[DRAFT]])[
        len(before) :
    ]
    assert found[1].tokens[DRAFT][5].surprisal == pytest.approx(
        -float(rows[5, found[1].tokens[DRAFT][5].id]), abs=0.001
    )


@settings(max_examples=40)
@given(st.text("ab '’-,.\n\t雨😀1", min_size=1, max_size=30).filter(str.strip))
def test_every_token_is_counted_exactly_once(tiny, text):
    offsets = tiny.load().codec.encode_with_offsets(text)[1]
    parts = [0.0] * len(offsets)
    for owned in share_out(find_segments(text), offsets):
        for at, part in owned:
            parts[at] += part
    assert parts == pytest.approx([1] * len(offsets))


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_a_gpu_gives_the_same_map(tiny):
    model = load_model(tiny.folder(), "cuda")
    assert largest_error(model, sections(TEXT, Models(model, model))[0].tokens[DRAFT]) < 0.001
