import pytest

from scoring.engine.menus.candidates import Evidence, is_far_commoner, pick, usual_following
from scoring.engine.menus.word_menus import steered
from scoring.masks import Mask


def candidate(text, pools=("prefix",), keeps=(), misfit=-2.0, **figures):
    usual = {"gain": 0, "nearness": -12, "is_commoner": False, "closeness": 0.1, "alike": {}}
    return {"text": text, "pools": pools, "keeps": keeps, "misfit": misfit} | usual | figures


def texts(picks):
    return [[each["text"] for each in group] for group in picks]


def picked(*candidates):
    return texts(pick(candidates))


# For “plum”.
DAMSON = candidate("damson", ["near"], nearness=-7, closeness=0.5)
CHERRY = candidate("cherry", ["near"], nearness=-10, closeness=0.45)
APPLE = candidate("apple", gain=6, closeness=0.4)
BRUISE, WELT = (candidate(a, alike={b: 0.5}) for a, b in (("bruise", "welt"), ("welt", "bruise")))
LANTERN, HOUSE = (
    candidate("lantern", closeness=0.12),
    candidate("house", is_commoner=True, gain=6.5),
)
PLUM = [HOUSE, CHERRY, BRUISE, WELT, LANTERN, APPLE, DAMSON]


def test_a_menu_holds_a_near_word_the_expected_one_and_particular_words_unlike_each_other():
    assert picked(*PLUM)[0] == ["damson", "apple", "bruise", "lantern"]


def test_a_far_commoner_word_is_offered_only_as_by_far_the_most_expected():
    assert all("house" not in group for group in picked(*PLUM))
    assert picked(*PLUM[1:], HOUSE | {"gain": 8})[0][:2] == ["damson", "house"]


def test_a_rhyme_word_gets_rhymes_that_fit():
    rhymes = [
        candidate(text, ["rhyme"], ["rhyme"], misfit)
        for text, misfit in (("thumb", -1), ("drum", -0.9), ("mum", 2))
    ]
    assert picked(*PLUM, *rhymes)[0] == ["thumb", "drum", "damson", "apple"]
    assert picked(*PLUM, rhymes[2])[0] == picked(*PLUM)[0]


@pytest.mark.parametrize(
    ("good", "misfit", "size"), [(3, -0.3, 3), (2, -0.3, 3), (2, 0, 2), (0, 5, 1)]
)
def test_a_menu_is_short_rather_than_hold_a_misfit(good, misfit, size):
    doubtful = [candidate(f"doubtful {n}", misfit=misfit, gain=20) for n in range(4)]
    assert len(picked(*PLUM[1 : good + 1], *doubtful)[0]) == size


def test_a_veto_changes_one_word_of_a_menu():
    chosen, runners_up = picked(*PLUM)
    after = texts(steered("plum", pick(PLUM), Mask([("plum", "apple")])))
    assert after == [[w for w in chosen if w != "apple"] + runners_up[:1], runners_up[1:]]


@pytest.mark.parametrize(
    "doubt", [{"following": -12}, {"behind": 12}, {"fill": -12, "near": -12}, {"frequency": 7}]
)
def test_either_model_can_show_that_a_word_does_not_fit(doubt):
    evidence = Evidence(0, 0, -5, -5, 0.1, 4, 4, 1, False)
    assert evidence.misfit < -1.4 < evidence._replace(**doubt).misfit


def test_far_commoner_takes_both_a_common_word_and_a_rarer_one():
    pairs = (5.5, 4.5), (5.5, 4.6), (4.9, 2)
    assert [is_far_commoner(*pair) for pair in pairs] == [True, False, False]


def test_a_loss_that_every_candidate_shares_is_mostly_forgiven():
    assert usual_following([-10, -10, -30]) == -7
    assert usual_following([2, 1, -30]) == usual_following([]) == 0
