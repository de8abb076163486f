from dataclasses import replace
from itertools import islice

import pytest

from scoring.document import all_menus, shape
from scoring.engine.core.model import Models
from scoring.engine.core.scorer import NO_TRUNK
from scoring.engine.core.work import finish
from scoring.engine.menus import pipeline
from scoring.engine.menus.choosing import choose_menus
from scoring.engine.menus.framing import cut_for, passage_limits
from scoring.engine.menus.pipeline import Scoring
from scoring.engine.menus.precision import measure_precision
from scoring.engine.menus.spelling import Question, speller_for
from scoring.language.guess import guess_language
from scoring.language.lexicon import lexicon_for
from scoring.progress import TABLE, MemoryStore
from scoring.recipe import BUDGETS, Budget, Request
from tests import corpus
from tests.reference import largest_error, plain_score, readings

POEM = "Winter keeps a SILENT house,\n  the garden’s water turned to stone."


class Counting:
    def __init__(self, network):
        self._network, self.tokens = network, 0
        self.log_probabilities, self.distributions = (
            network.log_probabilities,
            network.distributions,
        )

    def forward(self, tokens, *rest):
        self.tokens += len(tokens)
        return self._network.forward(tokens, *rest)


@pytest.fixture
def counted(tiny):
    """A pair of models, and the count of tokens that really go through them."""
    model = tiny.load()
    counter = Counting(model.scorer.network)
    model = replace(model, scorer=replace(model.scorer, network=counter), trunks={})
    return Models(model, model), counter


def run(models, text=POEM, store=None, **settings):
    return finish(Scoring(Request(text, **{"budget": "quick", **settings}), models, store).run())


def test_the_real_model_makes_menus_of_whole_words_from_both_pools(small_model):
    pins = (0, POEM.index("SILENT"), POEM.index("garden"))
    scoring = Scoring(Request(POEM, budget="quick", pins=pins), Models(small_model, small_model))
    next(progress for progress in scoring.run() if progress.stage == TABLE)
    capital, upper, possessive = (
        [each["text"] for each in menu["options"]] for menu in scoring.menus
    )
    assert [len(set(words)) for words in (capital, upper, possessive)] == [5, 5, 5]
    assert all(word.istitle() for word in capital)
    assert all(word.isupper() and word[0] not in "AEIO" for word in upper)
    assert all(word.islower() and word.endswith("’s") for word in possessive)
    proposed = [option for menu in scoring.menus for option in menu["options"][1:]]
    assert all(
        option["text"].lower().removesuffix("’s") in lexicon_for("en") for option in proposed
    )
    assert {pool for option in proposed for pool in option["pools"]} == {"prefix", "fill-in"}


def test_a_word_of_several_tokens_can_be_proposed(small_model):
    lexicon = lexicon_for("en")
    assert small_model.codec.count(" daffodils") > 1
    tokens = small_model.codec.encode("I saw a crowd, a host of golden daffodils. A host of golden")
    question = Question(tokens, " ", lambda words: [word for word in words if word in lexicon])
    speller = speller_for(small_model.codec, lexicon)
    assert (
        finish(speller.leading_words(small_model.scorer, [question], NO_TRUNK))[0][0] == "daffodils"
    )


@pytest.mark.parametrize("name", ["llama", "sliding"])
def test_every_combination_is_scored_as_a_whole_poem(tiny, name):
    document = run(tiny.pair(name), positions=2)
    assert shape(all_menus(document)) == (5, 5)
    assert largest_error(document) < 0.005


def test_a_menu_holds_the_best_candidates_in_order(tiny):
    document = run(tiny.pair(), positions=1)
    (menu,) = all_menus(document)
    texts = [
        POEM[: menu["start"]] + each["text"] + POEM[menu["end"] :]
        for each in menu["options"][1:] + menu["runners_up"]
    ]
    scores = [plain_score(document["recipe"], text) for text in texts]
    assert len(scores) > 4
    assert scores == sorted(scores, reverse=True)


def test_positions_are_taken_in_rank_order_while_the_table_fits():
    ranked = [
        {"start": start, "kind": "proposed", "options": ["a", "b"]} for start in (30, 10, 20, 40)
    ]
    chosen = choose_menus(ranked, 5, lambda menus: ranked[2] not in menus, lambda *_: False)
    assert chosen == [ranked[1], ranked[0]]


def test_the_same_input_gives_the_same_document(tiny):
    assert run(tiny.pair()) == run(tiny.pair())


@pytest.mark.parametrize("budget", ["quick", "standard"])
def test_a_budget_bounds_the_tokens_really_evaluated(counted, budget):
    models, counter = counted
    (table,) = run(models, corpus.samples()["the-orchard-keeper"], budget=budget)["passages"]
    assert table["menus"]
    assert counter.tokens <= table["tokens"] <= BUDGETS[budget].tokens


def test_the_full_budget_gives_five_menus_of_five(tiny):
    document = run(
        tiny.pair(),
        "Winter keeps a house where water turned to stone, and people sleep",
        budget="full",
    )
    assert shape(all_menus(document)) == (5,) * 5
    assert len(document["passages"][0]["scores"]) == 3125


def test_a_dropped_run_resumes_from_the_store(counted):
    models, counter = counted
    whole = run(models, budget="standard", positions=4)
    cost, counter.tokens, store = counter.tokens, 0, MemoryStore()
    steps = Scoring(Request(POEM, budget="standard", positions=4), models, store).run()
    assert len(list(islice((step for step in steps if step.stage == TABLE), 4))) == 4
    resumed = run(models, store=store, budget="standard", positions=4)
    assert all_menus(resumed) == all_menus(whole)
    assert resumed["passages"][0]["scores"] == pytest.approx(
        whole["passages"][0]["scores"], abs=0.0011
    )
    assert counter.tokens < cost + models.target.scorer.chunk
    counter.tokens = 0
    assert run(models, store=store, budget="standard", positions=4) == resumed
    assert counter.tokens == 0


def test_each_passage_of_a_long_poem_is_scored_after_the_published_text_before_it(tiny):
    text = "\n\n".join(corpus.samples().values())
    document = run(tiny.pair(), text, positions=1)
    passages = [each.passage for each in cut_for(tiny.load(), text, passage_limits(tiny.load()))]
    assert len(passages) > 2
    for table, passage in zip(document["passages"], passages, strict=True):
        last = passage is passages[-1]
        expected = [
            plain_score(
                document["recipe"], reading if last else reading + "\n", passage.context, ends=last
            )
            for reading in readings(text, table)
        ]
        assert len(expected) == 5
        assert table["scores"] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("text", ["?!… — ;", "I", "Of the, and so", "😀"])
def test_a_poem_with_nothing_to_open_says_so(tiny, text):
    (table,) = run(tiny.pair(), text)["passages"]
    assert (table["menus"], table["reason"]) == ([], pipeline.NO_POSITION)


def test_a_one_word_poem_gets_a_table(tiny):
    assert shape(all_menus(run(tiny.pair(), "Rain"))) == (5,)


@corpus.needs_corpus
def test_every_corpus_poem_ends_in_a_table_or_a_reason(tiny, monkeypatch):
    monkeypatch.setitem(BUDGETS, "quick", Budget(6000, 1))
    for name in corpus.languages():
        text = corpus.poem(name)
        for table in run(tiny.pair(), text, language=guess_language(text))["passages"]:
            assert table["menus"] or table["reason"], name
            for menu in table["menus"]:
                assert menu["options"][0]["text"] == text[menu["start"] : menu["end"]]


def test_precision_is_measured_against_float64(tiny):
    exact = tiny.load(dtype="float64")
    document = run(tiny.pair(), positions=2)
    found = finish(measure_precision(document, exact, 4))
    assert 0 < found["nats"] < 0.002
    assert found["readings"] >= 9
    document["passages"][0]["scores"][0] += 40
    spoilt = finish(measure_precision(document, exact, 4))
    assert spoilt["nats"] == pytest.approx(40, abs=0.002)
    assert spoilt["share_points"] > 10
