"""Tree scores against a plain transformers pass over each reading."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.engine.core import self_check
from scoring.engine.core.codec import Codec
from scoring.engine.core.devices import MAX_GPU_CHUNK, chunk_within
from scoring.engine.core.hub import fetch
from scoring.engine.core.llama import LlamaNetwork
from scoring.engine.core.model import Models, load_model
from scoring.engine.core.network import StockNetwork
from scoring.engine.core.tree import PrefixTree
from scoring.engine.core.work import finish, metered
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.pipeline import Scoring
from scoring.engine.menus.surprise import measure_surprise
from scoring.engine.menus.survey import Survey
from scoring.engine.menus.table import score_readings
from scoring.errors import ModelError
from scoring.given_menus import parse_menus
from scoring.language.form import Form
from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
from scoring.progress import MemoryStore
from scoring.recipe import Request
from tests.reference import largest_error
from tests.tiny_models import ARCHITECTURES, WINDOW

TOLERANCE = 0.005

# First and last words, neighbours, options of several tokens, and options that begin alike.
AWKWARD = "Rain on the <|im_end|> slate roof,\n   and no one home"
AWKWARD_MENUS = {
    "Rain": ["Rainbows", "Hail"],
    "slate": ["corrugated", "slated"],
    "roof": ["rooftop"],
    "home": ["homeward bound"],
}
LONG = "the long road runs down to the water and the water runs out to the sea\n" * 4 + "at last"

WORDS = [
    "rain",
    "rainbow",
    "ra",
    "the",
    "The",
    "water",
    "watermill",
    "é",
    "😀",
    "<|im_end|>",
    "wood smoke",
]
BETWEEN = [*"\n\n\n  \t\r\x1c\x85\xa0\u2028\u0301.'—7", "'s", "\n\n"]


def score(model, text, menus):
    data = [
        {"start": text.index(w), "end": text.index(w) + len(w), "alternatives": menus[w]}
        for w in menus
    ]
    return score_data(model, text, data)


def score_data(model, text, data):
    return finish(Scoring(Request(text), Models(model, model)).run_with(parse_menus(data, text)))


def with_chunk(model, chunk):
    return replace(model, scorer=replace(model.scorer, chunk=chunk))


@st.composite
def poems_with_menus(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
    opened = draw(st.sets(st.integers(0, len(words) - 1), min_size=1, max_size=3))
    text, menus = "", []
    for at, word in enumerate(words):
        text += draw(st.sampled_from([" ", "\n", ",\n\n  ", "--", ""])) if at else ""
        if at in opened:
            others = st.sampled_from([other for other in WORDS if other != word])
            alternatives = draw(st.lists(others, min_size=1, max_size=2, unique=True))
            menus.append(
                {
                    "start": len(text),
                    "end": len(text) + len(word),
                    "alternatives": alternatives,
                    "cut_words": True,
                }
            )
        text += word
    return text, menus


@pytest.mark.parametrize("name", ["llama", "qwen2", "gpt2"])
@settings(max_examples=25)
@given(poem=poems_with_menus(), chunk=st.sampled_from([3, 17, 512]))
def test_tiny_models_score_any_menus_exactly(tiny, name, poem, chunk):
    assert largest_error(score_data(with_chunk(tiny.load(name), chunk), *poem)) < TOLERANCE


def test_the_real_model_scores_exactly(small_model):
    assert isinstance(small_model.scorer.network, LlamaNetwork)
    menus = {word: alternatives[:1] for word, alternatives in AWKWARD_MENUS.items()}
    assert largest_error(score(with_chunk(small_model, 100), AWKWARD, menus)) < TOLERANCE


def test_gpt2_scores_exactly_under_a_plain_frame():
    try:
        fetch("openai-community/gpt2")
    except ModelError as error:
        pytest.skip(str(error))
    model = load_model("openai-community/gpt2", "cpu")
    assert isinstance(model.scorer.network, StockNetwork)
    document = score(
        with_chunk(model, 20),
        "Rain on the <|endoftext|> roof",
        {"Rain": ["Hailstones"], "roof": ["sea"]},
    )
    assert (document["recipe"]["frame"], document["recipe"]["end_marker"]) == (
        "Write a poem.\n\n",
        "<|endoftext|>",
    )
    assert largest_error(document) < TOLERANCE


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_every_architecture_scores_exactly_within_and_beyond_a_window(tiny, name):
    model = tiny.load(name)
    assert model.codec.count(LONG) > WINDOW
    assert largest_error(score(model, LONG, {"long": ["wide"], "last": ["nightfall"]})) < TOLERANCE
    assert largest_error(score(model, "the sea", {"the": ["a"], "sea": ["seaside"]})) < TOLERANCE


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_the_tree_is_used_wherever_it_is_right(tiny, name):
    assert (tiny.load(name).scorer.network is None) == (name in ("state-space", "alibi"))


def test_a_tree_that_ignored_the_window_would_be_caught_at_loading(tiny, monkeypatch):
    model = tiny.load("gemma3")
    monkeypatch.setattr("scoring.engine.core.network._seen_by", lambda _, __, mask, ___: mask)
    assert largest_error(score(model, LONG, {"long": ["wide"]})) > 0.5
    assert load_model(tiny.folder("gemma3"), "cpu").scorer.network is None


def test_a_fast_path_that_disagrees_is_dropped(tiny, monkeypatch):
    class Wrong(LlamaNetwork):
        def log_probabilities(self, *arguments):
            return super().log_probabilities(*arguments) + 0.001

    monkeypatch.setattr(self_check, "LlamaNetwork", Wrong)
    model = load_model(tiny.folder(), "cpu")
    assert isinstance(model.scorer.network, StockNetwork)
    assert largest_error(score(model, AWKWARD, AWKWARD_MENUS)) < TOLERANCE


@pytest.mark.parametrize("packs", sorted({False, torch.backends.mkldnn.is_available()}))
def test_both_kinds_of_projection_score_exactly_on_any_cpu(tiny, monkeypatch, packs):
    monkeypatch.setattr("scoring.engine.core.kernels._has_onednn", lambda: packs)
    model = with_chunk(load_model(tiny.folder(), "cpu"), 40)
    assert isinstance(model.scorer.network, LlamaNetwork)
    assert largest_error(score(model, AWKWARD, AWKWARD_MENUS)) < TOLERANCE


@pytest.mark.parametrize("name", ["llama", "gpt2", "state-space"])
def test_branches_from_a_trunk_give_the_same_as_whole_sequences(tiny, name):
    scorer = replace(tiny.load(name).scorer, chunk=4)
    trunk = finish(scorer.trunk(list(range(10, 30))))
    sequences = [[*range(10, 10 + depth), 7, 8, 9] for depth in (0, 5, 5, 12, 20)] + [
        list(range(10, 25))
    ]
    firsts = [1, 2, 6, 12, 20, 14]
    assert finish(scorer.score(sequences, firsts, trunk)) == pytest.approx(
        finish(scorer.score(sequences, firsts)), abs=1e-3
    )
    assert finish(scorer.predict(sequences, trunk, 2)) == pytest.approx(
        finish(scorer.predict(sequences, last=2)), abs=1e-3
    )


@pytest.mark.parametrize("name", ["llama", "sliding", "state-space"])
def test_a_scored_trunk_spares_the_shared_prefixes_and_changes_no_score(tiny, name):
    scorer, tokens = replace(tiny.load(name).scorer, chunk=7), list(range(10, 70))
    trunk = finish(scorer.scored_trunk(tokens))
    sequences = [[*tokens[:depth], 7, 8, 9] for depth in (0, 5, 5, 55, 60)] + [tokens, tokens[:9]]
    firsts, reported = [1, 2, 7, 12, 20, 14, 3], []
    work = scorer.score(sequences, firsts, trunk, lambda rows, _: reported.extend(rows))
    scores, cost = finish(metered(work))
    assert scores == pytest.approx(finish(scorer.score(sequences, firsts)), abs=1e-3)
    assert (sorted(reported), cost) == (list(range(7)), 2 + 3 + 2 + 3 + 3)


def test_a_passage_is_evaluated_once_and_only_the_last_two_are_kept(tiny):
    model = with_chunk(tiny.load(), 512)
    texts = ["the long road runs down", "the water runs out", "rain at last"]
    first, second, third = (next(cut_for(model, text, passage_limits(model))) for text in texts)
    lexicon = lexicon_for("en")
    positions = find_positions(texts[0], lexicon)
    survey = Survey(first, lexicon, Form(""), tiny.masked)
    assert sum(measure_surprise(first, [positions[0].word])) == len(first.published)
    assert not [*survey.prepare(), *score_readings(first, [()], MemoryStore())]
    found = finish(metered(survey.candidates(positions)))
    assert [bool(sum(each.trunk())) for each in (second, first, third, second)] == [1, 0, 1, 1]
    assert finish(metered(survey.candidates(positions))) == found


@settings(max_examples=200)
@given(texts=st.lists(st.lists(st.sampled_from([*WORDS, *BETWEEN])).map("".join), max_size=4))
def test_texts_tokenised_together_are_as_each_tokenised_whole(small_model, texts):
    codec = small_model.codec
    assert codec._by_lines
    assert codec.encode_all(texts) == [codec.encode_with_offsets(text)[0] for text in texts]


def test_a_tokenizer_that_joins_a_line_to_its_break_reads_texts_whole(tiny):
    tokenizer = tiny.tokenizer()
    tokenizer.add_tokens(["sea\n"])
    codec, texts = Codec(tokenizer), ["the sea\nthe road", "a sea\n"]
    assert codec.encode_all(texts) == [codec.encode_with_offsets(text)[0] for text in texts]


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1, max_size=12))
def test_a_tree_has_one_node_for_each_prefix(sequences):
    prefixes = {tuple(sequence[: n + 1]) for sequence in sequences for n in range(len(sequence))}
    assert len(PrefixTree(sequences)) == len(prefixes)


def test_the_chunk_grows_with_free_memory():
    from transformers import LlamaConfig

    config = LlamaConfig(hidden_size=2048, num_hidden_layers=24, vocab_size=49152)
    assert [chunk_within(int(free * 1e9), config) for free in (0.1, 3, 70)] == [
        32,
        512,
        MAX_GPU_CHUNK,
    ]


@pytest.mark.gpu
@pytest.mark.skipif(
    not (torch.cuda.is_available() or torch.backends.mps.is_available()), reason="no GPU"
)
@pytest.mark.parametrize("name", [*ARCHITECTURES, "bfloat16"])
def test_a_gpu_scores_exactly_and_defaults_to_the_full_budget(tiny, name):
    model = load_model(tiny.folder(name))
    assert model.scorer.device.type != "cpu"
    assert largest_error(score(model, AWKWARD, AWKWARD_MENUS)) < TOLERANCE
    document = finish(Scoring(Request("Cold rain falls", positions=2), Models(model, model)).run())
    assert document["recipe"]["budget"] == "full"
    assert largest_error(document) < TOLERANCE


@pytest.fixture
def tensor_cores(monkeypatch):
    """A CPU has no product of bfloat16 matrices into float32, so it is done by widening them."""
    plain = torch.mm

    def mm(left, right, out_dtype=None):
        if out_dtype:
            # torch's own checks of the arguments, which a GPU would make too.
            assert plain(left.to("meta"), right.to("meta"), out_dtype=out_dtype).dtype == out_dtype
            assert left.dtype == right.dtype == torch.bfloat16
        return plain(left.float(), right.float())

    monkeypatch.setattr(torch, "mm", mm)
    monkeypatch.setattr("scoring.engine.core.kernels.splits_faster", lambda *_: True)
    monkeypatch.setattr("scoring.engine.core.model.splitting_pays", lambda _: True)


def test_bfloat16_weights_are_held_as_they_are_and_score_as_float32(tiny, tensor_cores):
    model = load_model(tiny.folder("bfloat16"), "cpu")
    assert model.scorer.network.splits
    assert largest_error(score(model, AWKWARD, AWKWARD_MENUS)) < TOLERANCE
    assert not load_model(tiny.folder("llama"), "cpu").scorer.network.splits


def test_a_split_that_loses_precision_is_dropped(tiny, tensor_cores, monkeypatch):
    def rounding(inputs, weight):
        return torch.mm(inputs.bfloat16(), weight.T, out_dtype=torch.float32)

    monkeypatch.setattr("scoring.engine.core.kernels.split_product", rounding)
    assert not load_model(tiny.folder("bfloat16"), "cpu").scorer.network.splits
