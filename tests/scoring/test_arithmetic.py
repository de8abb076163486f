from math import inf, log

import numpy as np
import pytest

from scoring.arithmetic import entropy, menu_shares, scores_of, weights_as_published
from tests.vectors import THREE_MENUS, WITHDRAWN, document_of, fractions, on_every_table


def scores_in(vectors):
    return scores_of(document_of(vectors)["passages"][0])


@on_every_table
def test_menus(vectors):
    for case in vectors["menus"]:
        found = menu_shares(
            scores_in(vectors), case["selection"], case["menu"], case["temperature"]
        )
        assert found == pytest.approx(case["shares"], abs=1e-6)


@on_every_table
def test_shifts(vectors):
    scores = scores_in(vectors)
    for case in vectors["shifts"]:
        for menu, distance in enumerate(case["total_variation"]):
            before, after = (
                menu_shares(scores, case[end], menu, case["temperature"]) for end in ("from", "to")
            )
            assert np.abs(before - after).sum() / 2 == pytest.approx(distance, abs=1e-6)


def test_weights_hold_the_other_words_as_published():
    weights = weights_as_published(document_of(THREE_MENUS))
    assert list(weights) == [0, 1, 2]
    for start, expected in enumerate([(1, 7), (1, 3, 5), (1, 2)]):
        scores, shares = zip(*weights[start], strict=True)
        assert scores == pytest.approx([2000 + log(each) for each in expected])
        assert shares == pytest.approx(fractions(*expected))


def test_a_withdrawn_option_scores_minus_infinity_and_has_no_share():
    scores, shares = zip(*weights_as_published(document_of(WITHDRAWN))[1], strict=True)
    assert scores[2] == -inf
    assert shares == pytest.approx([1 / 4, 1 / 4, 0, 1 / 2])


@pytest.mark.parametrize(
    ("scores", "nats"),
    [
        ([-3], 0),
        ([-900] * 5, log(5)),
        ([0, 0, log(2)], 1.5 * log(2)),
        ([0, -inf, 0], log(2)),
        ([0, -5000], 0),
    ],
)
def test_entropy(scores, nats):
    assert entropy(scores) == pytest.approx(nats)
