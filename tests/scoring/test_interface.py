import json
import re
import subprocess
import sys

import pandas
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import scoring
from scoring.results import _SHADES
from tests import corpus
from tests.reference import largest_error, plain_score

TEXT = "Kettles cool, <b>and</b> the rain\n\n  falls on the half-lit hill"


@pytest.fixture(scope="module")
def load(tiny):
    def loaded(name="llama", **options):
        options = {"device": "cpu", "masked_model": "none", "draft_model": "none"} | options
        return scoring.load(tiny.folder(name), **options)

    return loaded


@pytest.fixture(scope="module")
def models(load, tiny):
    return load(draft_model=tiny.folder("gpt2"))


def test_importing_it_brings_neither_django_nor_torch():
    code = "import scoring, sys; sys.exit(bool({'django', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=corpus.ROOT).returncode == 0


@pytest.mark.parametrize(
    ("name", "frame"), [("gpt2", ""), ("sentencepiece", ""), ("llama", "<s>A title\n")]
)
@pytest.mark.parametrize("text", [TEXT, "the rain falls"])
def test_words_have_the_figures_of_a_plain_pass(load, tiny, name, frame, text):
    words = load(name, frame=frame).words(text)
    encoded = AutoTokenizer.from_pretrained(tiny.folder(name))(
        frame + text, add_special_tokens=False, return_offsets_mapping=True
    )
    ids, model = encoded["input_ids"], AutoModelForCausalLM.from_pretrained(tiny.folder(name))
    with torch.no_grad():
        rows = model(torch.tensor([ids])).logits[0].log_softmax(-1)
    if not frame:
        assert [words[0][key] for key in ("surprisal", "token_surprisal", "rank")] == [None] * 3
    for word in words[0 if frame else 1 :]:
        # A word's tokens overlap it, or are the lone space before it.
        begins = word["start"] + len(frame) - bool(re.search(r"\S $", text[: word["start"]]))
        own = [
            at
            for at, (start, end) in enumerate(encoded["offset_mapping"])
            if begins < end and start < word["end"] + len(frame)
        ]
        first = rows[own[0] - 1]
        expected = -sum(rows[at - 1, ids[at]] for at in own)
        assert word["token_surprisal"] == pytest.approx(float(expected), abs=0.002), word
        assert word["rank"] == int((first > first[ids[own[0]]]).sum()) + 1
        assert word["entropy"] == pytest.approx(float(-(first.exp() * first).sum()), abs=0.002)


def test_words_make_a_data_frame_and_draw_as_text(models):
    words = models.words(TEXT)
    table = pandas.DataFrame(words)
    assert list(table.line) == [1] * 7 + [2] * 5
    assert [TEXT[row.start : row.end] for row in table.itertuples()] == list(table.text)
    assert (table.surprisal != table.draft_surprisal).all()
    assert "&lt;<span" in words._repr_html_()
    assert all(
        each in (corpus.ROOT / "poems/static/poems/scale.css").read_text() for each in _SHADES
    )
    assert words.recipe["target"]["revision"][:12] in words.method
    assert words.recipe["draft"]["revision"][:12] in words.method
    assert "reply to “Write a poem.”" in words.method


def test_weighing_scores_whole_texts(models):
    start = pandas.DataFrame(models.words(TEXT)).set_index("text").start["rain"]
    rows = models.weigh(TEXT, start, start + 4, iter(["snow", "wood smoke", "rain"]))
    assert [row["text"] for row in rows] == ["rain", "snow", "wood smoke"]
    expected = [plain_score(rows.recipe, TEXT.replace("rain", row["text"])) for row in rows]
    assert [row["score"] for row in rows] == pytest.approx(expected, abs=0.005)
    assert sum(row["share"] for row in rows) == pytest.approx(1)
    assert "were supplied" in rows.method


def test_a_place_is_the_same_by_its_words_and_by_its_offsets(models):
    start = TEXT.index("the half")
    by_offsets = models.weigh(TEXT, start, start + 12, ["a dark"])
    assert models.weigh(TEXT, "The half-lit", ["a dark"]) == by_offsets
    assert [row["origin"] for row in by_offsets] == ["published", "given"]
    assert models.weigh(TEXT, "the", alternatives=["a"], occurrence=2) == models.weigh(
        TEXT, start, start + 3, ["a"]
    )
    assert models.weigh("the café’s door", "cafe\u0301's", ["x"])[0]["text"] == "café’s"
    assert models.weigh(TEXT, 1, 3, ["a"], cut_words=True)[0]["text"] == "et"


def test_proposals_come_weighed_and_marked_as_the_model_s(models):
    own, *proposed = rows = models.propose(TEXT, "rain")
    assert (own["origin"], {row["origin"] for row in proposed}) == ("published", {"model"})
    weighed = models.weigh(TEXT, "rain", [row["text"] for row in proposed])
    assert [row["score"] for row in rows] == [row["score"] for row in weighed]
    assert "were proposed by that model" in rows.method


@pytest.mark.parametrize("name", ["llama", "sentencepiece", "thinking"])
@pytest.mark.parametrize("frame", ["", "A title\n"])
def test_a_call_s_frame_is_as_good_as_loading_with_it(load, name, frame):
    models, loaded_with_it = load(name), load(name, frame=frame)
    before = models.words(TEXT)
    for call, arguments in (("words", ()), ("weigh", ("rain", ["snow"])), ("propose", ("rain",))):
        framed = getattr(models, call)(TEXT, *arguments, frame=frame)
        expected = getattr(loaded_with_it, call)(TEXT, *arguments)
        assert (framed, framed.recipe) == (expected, expected.recipe)
    assert models.words(TEXT, frame=frame) != before == models.words(TEXT)


@pytest.mark.parametrize("kind", [dict, pandas.Series, lambda texts: iter(texts.values())])
def test_many_texts_make_one_table(models, kind):
    table = pandas.DataFrame(words := models.words(kind({0: TEXT, 1: "The\r\n\r\nzzyzzx"})))
    assert list(table.poem) == [0] * 12 + [1] * 2
    assert list(table.number) == [*range(1, 13), 1, 2]
    assert list(table.stanza) == [1] * 7 + [2] * 5 + [1, 2]
    assert list(table.frequency[-2:]) == [pytest.approx(7.7, abs=0.1), 0]
    assert table.expected.dropna().str.isalpha().all()
    assert "first 12 of 14 words" in words._repr_html_()


def test_lower_case_alone_is_no_surprise(small_model_name):
    models = scoring.load(small_model_name, "none", device="cpu")
    lower, capital = models.words(["the rain\nfalls down", "The rain\nFalls down"])[::4]
    assert (lower["expected"], capital["case_surprisal"]) == (capital["expected"], 0)
    assert lower["surprisal"] - capital["surprisal"] > 3
    assert lower["surprisal"] - lower["case_surprisal"] == pytest.approx(
        capital["surprisal"], abs=0.5
    )


def test_named_words_make_the_table_and_the_recipe_names_its_rule(models):
    document = models.remix(TEXT, positions=["hill", ("the", 2)], table_words="entropy")
    assert [menu["options"][0]["text"] for menu in document["passages"][0]["menus"]] == [
        "the",
        "hill",
    ]
    assert document.recipe["table_words"] == "entropy"
    assert "the entropy of their menus" in document.method


def test_a_remix_is_a_document_that_draws_its_origins(models):
    document = models.remix("Cold <rain>\r\nfalls\n", positions=2)
    assert json.loads(json.dumps(document))["text"] == "Cold <rain>\nfalls"
    assert largest_error(document) < 0.005
    drawn = document._repr_html_()
    assert (drawn.count("the text’s own<"), "model’s proposal" in drawn) == (3, True)
    assert "<rain" not in drawn


def test_with_an_empty_frame_the_first_word_stays_as_it_is(load):
    models = load(frame="")
    (table,) = models.remix("Cold rain falls")["passages"]
    assert [menu["start"] for menu in table["menus"]] == [5, 10]
    words = models.words("the")
    assert words[0]["surprisal"] is None
    assert "outlined word has no figures" in words._repr_html_()
    assert "draft model" not in words.method
    with pytest.raises(scoring.TextError, match="first word"):
        models.weigh("Cold rain", 0, 4, ["Warm"])


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda models: models.words(" \n"), "empty"),
        (lambda models: models.words(float("nan")), "string, not float"),
        (lambda models: models.words("a\0"), "control character"),
        (lambda models: models.weigh("rain", 2, 9, ["snow"]), "runs from 0 to 4"),
        (lambda models: models.weigh("rain", 2, 2, ["snow"]), "is empty"),
        (lambda models: scoring.load(frame=5), "string or None"),
        (lambda models: models.weigh("rain", 0, 4, "snow"), "a list"),
        (lambda models: models.weigh("its knives", 5, 8, ["x"]), "“niv”, which cuts the word"),
        (lambda models: models.weigh("its knives", "niv", ["x"]), "only a part of “knives”"),
        (lambda models: models.weigh("rain\nRain", "rain", ["x"]), "2 times .* lines 1, 2"),
        (lambda models: models.weigh("rain", "rain", ["x"], occurrence=2), "from 1 to 1"),
        (lambda models: models.weigh("rain", 0.0, 4, ["x"]), "whole number, not float"),
        (lambda models: models.weigh("rain", "rain"), "a list"),
        (lambda models: models.propose("cold rain", "cold rain"), "one whole word"),
        (lambda models: models.words(["rain", None]), "Text 1: .* not NoneType"),
        (lambda models: models.words([]), "no texts"),
        (lambda models: models.words(pandas.Series(["a", "b"], [1, 1])), "same key"),
        (lambda models: models.weigh("its knives", 3, 10, ["waves"]), "run into the word"),
        (lambda models: models.weigh("knives,\nand", "knives and", ["x"]), "not among"),
        (lambda models: models.weigh("rain", 0, 4, ["x"], occurrence=2), "either by its words"),
        (lambda models: models.weigh("rain", ("rain", 1), ["x"]), "either by its words"),
        (lambda models: models.words("rain", frame=5), "string or None"),
        (lambda models: models.remix("rain", positions=["snow"]), "“snow” is not among"),
        (lambda models: models.remix("rain", positions=[0]), "one word"),
        (lambda models: models.remix("rain", positions=2.5), "whole number"),
        (lambda models: models.remix("rain", table_words="chance"), "interplay or entropy"),
        (lambda models: models.remix("rain", budget="huge"), "quick, standard"),
    ],
)
def test_bad_input_is_named(models, use, cause):
    with pytest.raises(scoring.TextError, match=cause):
        use(models)


def test_a_revision_is_held_to(load, models):
    revision = models.words("rain").recipe["target"]["revision"]
    assert load(revision=revision[:8]).words("rain").recipe["target"]["revision"] == revision
    with pytest.raises(scoring.ModelError, match="holds revision"):
        load(revision="main")


def test_the_manuals_notebook_runs(small_model_name, monkeypatch, tmp_path):
    monkeypatch.setenv("MPLBACKEND", "agg")
    (code,) = re.findall(r"```python\n(.*?)```", (corpus.ROOT / "docs/python.md").read_text(), re.S)
    exec(code, cells := {})
    assert set(cells["words"].poem) == set(corpus.samples())
    assert 0.7 < cells["both"].corr().iloc[0, 1] < 0.99
    assert len(cells["plot"].collections[0].get_offsets()) == len(cells["both"]) > 200
