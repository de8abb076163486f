"""Tree scores against a plain transformers pass over each reading."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.engine.core import self_check
from scoring.engine.core.devices import MAX_GPU_CHUNK, chunk_within
from scoring.engine.core.hub import fetch
from scoring.engine.core.llama import LlamaNetwork
from scoring.engine.core.model import Models, load_model
from scoring.engine.core.network import StockNetwork
from scoring.engine.core.tree import PrefixTree
from scoring.engine.core.work import finish
from scoring.engine.menus.pipeline import Scoring
from scoring.errors import ModelError
from scoring.given_menus import parse_menus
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
                {"start": len(text), "end": len(text) + len(word), "alternatives": alternatives}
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
    assert largest_error(score(with_chunk(small_model, 200), AWKWARD, AWKWARD_MENUS)) < TOLERANCE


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


@pytest.mark.parametrize(
    ("name", "reach"),
    [
        ("gpt2", float("inf")),
        ("sliding", WINDOW),
        ("mixed-windows", WINDOW),
        ("state-space", 0),
        ("alibi", 0),
    ],
)
def test_the_tree_is_used_only_as_far_as_it_is_right(tiny, name, reach):
    assert tiny.load(name).scorer.reach == reach


def test_a_tree_past_the_window_would_be_wrong(tiny):
    model = tiny.load("sliding")
    reckless = replace(model, scorer=replace(model.scorer, reach=float("inf")))
    assert largest_error(score(reckless, LONG, {"long": ["wide"]})) > 1


def test_a_fast_path_that_disagrees_is_dropped(tiny, monkeypatch):
    class Wrong(LlamaNetwork):
        def log_probabilities(self, *arguments):
            return super().log_probabilities(*arguments) + 0.001

    monkeypatch.setattr(self_check, "LlamaNetwork", Wrong)
    model = load_model(tiny.folder(), "cpu")
    assert isinstance(model.scorer.network, StockNetwork)
    assert largest_error(score(model, AWKWARD, AWKWARD_MENUS)) < TOLERANCE


def test_the_path_that_a_gpu_takes_scores_exactly_on_a_cpu(tiny, monkeypatch):
    monkeypatch.setattr("scoring.engine.core.kernels.uses_onednn", lambda _: False)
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
    assert torch.allclose(
        finish(scorer.predict(sequences, trunk, 2)),
        finish(scorer.predict(sequences, last=2)),
        atol=1e-3,
    )


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1, max_size=12))
def test_a_tree_has_one_node_for_each_prefix(sequences):
    prefixes = {tuple(sequence[: n + 1]) for sequence in sequences for n in range(len(sequence))}
    assert len(PrefixTree(sequences)) == len(prefixes)


class Cramped:
    """A network with room for only so many tokens at a time."""

    def __init__(self, network, room):
        self._network, self._room = network, room
        self.log_probabilities = network.log_probabilities

    def forward(self, tokens, *rest):
        if len(tokens) > self._room:
            raise torch.OutOfMemoryError
        return self._network.forward(tokens, *rest)


def test_the_chunk_is_halved_until_it_fits_in_memory(tiny):
    model = tiny.load()
    cramped = replace(
        model, scorer=replace(model.scorer, network=Cramped(model.scorer.network, 70))
    )
    assert largest_error(score(cramped, AWKWARD, AWKWARD_MENUS)) < TOLERANCE
    assert cramped.scorer.chunk == 64
    cramped.scorer.network = Cramped(model.scorer.network, 0)
    with pytest.raises(ModelError, match="out of memory"):
        score(cramped, AWKWARD, AWKWARD_MENUS)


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
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_gpu_scores_exactly_and_defaults_to_the_full_budget(tiny, name):
    model = load_model(tiny.folder(name))
    assert model.scorer.device.type != "cpu"
    assert largest_error(score(model, AWKWARD, AWKWARD_MENUS)) < TOLERANCE
    document = finish(Scoring(Request("Cold rain falls", positions=2), Models(model, model)).run())
    assert document["recipe"]["budget"] == "full"
    assert largest_error(document) < TOLERANCE
