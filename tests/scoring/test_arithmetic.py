import json

import numpy as np
import pytest

from scoring import arithmetic
from tests import corpus
from tests.vectors import DRAWS, assert_fits

pytestmark = corpus.needs_corpus


@pytest.fixture(scope="module")
def vectors():
    return json.loads((corpus.CORPUS / "remix-vectors.json").read_text())


@pytest.fixture(scope="module")
def table(vectors):
    return np.array(vectors["scores"]).reshape(vectors["shape"])


def test_menus(vectors, table):
    for case in vectors["menus"]:
        shares = arithmetic.menu_shares(table, case["selection"], case["menu"], case["temperature"])
        assert shares == pytest.approx(case["shares"], abs=1e-6)
        selected = case["selection"][case["menu"]]
        assert arithmetic.visible_options(shares, case["top_p"], selected) == case["visible"]


def test_shifts(vectors, table):
    for case in vectors["shifts"]:
        distances = [
            arithmetic.total_variation(
                *(
                    arithmetic.menu_shares(table, case[end], menu, case["temperature"])
                    for end in ("from", "to")
                )
            )
            for menu in range(table.ndim)
        ]
        assert distances == pytest.approx(case["total_variation"], abs=1e-6)


def test_sampling(vectors, table):
    random = np.random.default_rng(1)
    for case in vectors["sampling"]:
        drawn = [
            arithmetic.sample(table, random, case["temperature"], case["top_p"])
            for _ in range(DRAWS)
        ]
        cells = np.ravel_multi_index(np.transpose(drawn), table.shape)
        assert_fits(np.bincount(cells, minlength=table.size), case["probabilities"])


def test_the_goodness_of_fit_test_can_fail(vectors):
    one, other = (np.array(case["probabilities"]) for case in vectors["sampling"][:2])
    with pytest.raises(AssertionError):
        assert_fits(np.round(DRAWS * one), other)


def test_top_p_breaks_ties_by_option_order_and_stops_on_reaching_p():
    assert arithmetic.nucleus(np.array([0.1, 0.3, 0.3, 0.3]), 0.6) == [1, 2]
