"""First tables, and the order of a long poem's work."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.document import all_menus, numbered_menus, shape
from scoring.engine.core.work import finish
from scoring.engine.menus.choosing import estimated_cost, first_words
from scoring.engine.menus.pipeline import Scoring
from scoring.progress import FIRST_TABLE, MENUS, MemoryStore
from scoring.recipe import BUDGETS, FIRST_TABLE_TOKENS, Budget, Request
from tests import corpus
from tests.reference import largest_error
from tests.scoring.engine.menus.test_pipeline import POEM, run, words_of

LONG = "\n\n".join(corpus.samples().values())


def growing(models, text=POEM, store=None, **settings):
    return Scoring(Request(text, **{"budget": "quick", **settings}), models, store, grows=True)


def until_a_table(scoring):
    steps = scoring.run()
    return next(step for step in steps if step.tables), scoring.document_so_far, steps


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setitem(BUDGETS, "quick", Budget(14_000, 2, 0.6))


def test_the_first_three_menus_make_an_exact_table_and_stay_on_offer(tiny):
    step, first, steps = until_a_table(growing(tiny.pair()))
    assert (step.menus, shape(numbered_menus(first))) == (3, (5, 5, 5))
    assert len(first["passages"][0]["pending"]) == 5
    assert largest_error(first) < 0.005
    final = {menu["start"]: words_of(menu) for menu in all_menus(finish(steps))}
    assert all(final[menu["start"]] == words_of(menu) for menu in all_menus(first))


def test_the_final_result_is_the_same_with_a_first_table_and_without(tiny):
    (grown,) = finish(growing(tiny.pair()).run())["passages"]
    (plain,) = run(tiny.pair())["passages"]
    assert grown["scores"] == pytest.approx(plain["scores"], abs=0.0011)
    assert {**grown, "scores": None} == {**plain, "scores": None}


def test_where_the_first_words_are_closed_the_next_make_the_table(tiny):
    closed = tuple(menu["start"] for menu in all_menus(until_a_table(growing(tiny.pair()))[1]))
    _, first, _ = until_a_table(growing(tiny.pair(), closed=closed))
    assert first["passages"][0]["pending"]
    assert len({menu["start"] for menu in numbered_menus(first)} - set(closed)) == 3


def test_progress_never_goes_back(tiny):
    steps = list(growing(tiny.pair()).run())
    assert [step.done for step in steps] == sorted(step.done for step in steps)
    assert all(step.done <= step.total for step in steps)


@given(st.lists(st.integers(2, 400), max_size=60))
def test_a_first_table_is_cheap_or_the_cheapest_there_is(tails):
    chosen = first_words(tails)
    assert len(set(chosen)) == min(3, len(tails))
    cheapest = estimated_cost(sorted(tails)[:3])
    assert estimated_cost([tails[at] for at in chosen]) <= max(FIRST_TABLE_TOKENS, cheapest)


def test_of_the_cheap_tables_the_most_surprising_words_make_the_first():
    assert first_words([10, 12, 14, 3]) == [0, 1, 2]
    assert first_words([160, 150, 60, 50, 5, 4]) == [0, 2, 4]


@pytest.mark.usefixtures("small_budget")
def test_every_passage_has_a_first_table_before_any_has_more_and_only_one_is_urgent(tiny):
    scoring, stages = growing(tiny.pair(), LONG), {}
    for step in scoring.run():
        stages[step.tables] = step.stage
        tables = scoring.document_so_far["passages"]
        if any(len(each["menus"] + each.get("word_menus", [])) > 3 for each in tables):
            break
    assert len(tables) > 2
    assert all(each["scores"] for each in tables)
    assert (stages[0], stages[1]) == (FIRST_TABLE, MENUS)


@pytest.mark.usefixtures("small_budget")
def test_after_an_edit_the_other_passages_are_whole_before_any_pass(tiny):
    store = MemoryStore()
    *unchanged, _ = finish(growing(tiny.pair(), LONG, store).run())["passages"]
    scoring = growing(tiny.pair(), f"{LONG} slowly", store)
    steps = scoring.run()
    assert next(step for step in steps if step.total).evaluated == 0
    *kept, edited = scoring.document_so_far["passages"]
    assert (kept, edited["scores"]) == (unchanged, None)
    assert next(step for step in steps if step.evaluated).stage != MENUS
