from scoring.engine.menus.candidates import misfit, pick, usual_following


def candidate(text, gain, pools=("prefix",), keeps=(), misfit=0.0, nearness=0.0):
    return locals()


def picked(*candidates):
    return [[each["text"] for each in group] for group in pick(candidates)]


EXPECTED = [candidate(f"expected {n}", 9 - n) for n in range(5)]
NEAR = [candidate(f"near {n}", -5, ["near"], nearness=-n) for n in range(3)]
RHYMES = [candidate(f"rhyme {n}", -9 - n, ["rhyme"], ["rhyme"], misfit=5) for n in range(3)]


def test_a_menu_holds_both_near_and_expected_words():
    chosen, runners_up = picked(*EXPECTED, *NEAR)
    assert chosen == ["near 0", "near 1", "expected 0", "expected 1"]
    assert runners_up[0] == "expected 2"


def test_a_rhyme_word_gets_two_rhymes_however_unexpected():
    assert picked(*EXPECTED, *NEAR, *RHYMES)[0] == ["rhyme 0", "rhyme 1", "near 0", "expected 0"]


def test_a_word_that_does_not_fit_only_fills_a_menu_up_to_three():
    misses = [candidate("bad", 20, misfit=9), candidate("doubtful", 10, misfit=4)]
    assert picked(*EXPECTED[:3], *misses) == [["expected 0", "expected 1", "expected 2"], []]
    assert picked(*EXPECTED[:2], *misses) == [["expected 0", "expected 1", "doubtful"], []]


def test_either_model_can_show_that_a_word_does_not_fit():
    assert misfit(following=1, fill=-3, is_doubtful=True) == 0
    assert misfit(following=-6, fill=-3, is_doubtful=False) == 6
    assert misfit(following=4, fill=-7, is_doubtful=True) > 4


def test_a_loss_that_every_candidate_shares_is_mostly_forgiven():
    assert usual_following([-10, -10, -30]) == -7
    assert usual_following([2, 1, -30]) == usual_following([]) == 0
