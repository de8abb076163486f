"""Cases for the reader's arithmetic, shared by the Python and the JavaScript tests.

The project's own cases are model-written. Each score is the log of a small weight, so every expected
figure is a fraction that can be checked on paper. At temperature T a weight w counts as w ** (1 / T).
"""

import json
from math import log, sqrt

import numpy as np
import pytest
from scipy.stats import chisquare

from tests import corpus

DRAWS = 20_000


def scores(*weights, offset=0):
    """None stands for a withdrawn reading."""
    return [None if weight is None else log(weight) + offset for weight in weights]


def fractions(*weights):
    return [weight / sum(weights) for weight in weights]


def menu_case(selection, menu, weights, visible, temperature=1, top_p=1):
    asked = {"selection": selection, "menu": menu, "temperature": temperature, "top_p": top_p}
    return {**asked, "shares": fractions(*weights), "visible": visible}


def shift_case(before, after, distances, temperature=1):
    return {"from": before, "to": after, "temperature": temperature, "total_variation": distances}


def sampling_case(probabilities, temperature=1, top_p=1):
    return {"temperature": temperature, "top_p": top_p, "probabilities": probabilities}


# The second menu's third option is withdrawn. The offset makes exp(score) underflow to zero.
WITHDRAWN = {
    "shape": [2, 4],
    "scores": scores(1, 1, None, 2, 8, 3, None, 1, offset=-2000),
    "menus": [
        menu_case([0, 0], 0, (1, 8), [0, 1]),
        menu_case([0, 0], 1, (1, 1, 0, 2), [0, 1, 2, 3]),
        menu_case([0, 0], 1, (1, 1, 0, 2), [0, 1, 3], top_p=0.999),
        # The published and the selected option stay visible, though top-p keeps only the last.
        menu_case([0, 0], 1, (1, 1, 0, 2), [0, 3], top_p=0.4),
        menu_case([0, 1], 1, (1, 1, 0, 2), [0, 1, 3], top_p=0.4),
        menu_case([1, 0], 1, (8, 3, 0, 1), [0, 1], top_p=0.7),
        menu_case([1, 0], 1, (64, 9, 0, 1), [0], temperature=0.5, top_p=0.7),
        menu_case([0, 3], 0, (sqrt(2), 1), [0, 1], temperature=2),
        menu_case([0, 0], 1, (0, 0, 0, 1), [0, 3], temperature=1e-4, top_p=0.999),
        menu_case([1, 0], 1, (1, 1, 0, 1), [0, 1, 3], temperature=1e9, top_p=0.999),
    ],
    "shifts": [
        shift_case([0, 0], [0, 0], [0, 0]),
        shift_case([0, 0], [1, 0], [0, 8 / 12 - 1 / 4]),
        shift_case([0, 0], [0, 1], [1 / 4 - 1 / 9, 0]),
        shift_case([0, 0], [1, 3], [4 / 5 - 1 / 65, 64 / 74 - 1 / 6], temperature=0.5),
        shift_case([0, 0], [1, 3], [1, 1], temperature=1e-4),
    ],
    "sampling": [
        sampling_case(fractions(1, 1, 0, 2, 8, 3, 0, 1)),
        sampling_case(fractions(1, 1, 0, 4, 64, 9, 0, 1), temperature=0.5),
        # The first menu's options have 1/4 and 3/4. After the second, the weight 1 is cut.
        sampling_case([1 / 16, 1 / 16, 0, 2 / 16, 3 / 4 * 8 / 11, 3 / 4 * 3 / 11, 0, 0], top_p=0.8),
        sampling_case(fractions(0, 0, 0, 0, 8, 3, 0, 0), top_p=0.7),
    ],
}

# Every weight differs, so a mistake in the order of axes shows. exp(score) would overflow.
THREE_MENUS = {
    "shape": [2, 3, 2],
    "scores": scores(*range(1, 13), offset=2000),
    "menus": [
        menu_case([0, 2, 1], 0, (6, 12), [0, 1]),
        menu_case([1, 0, 1], 1, (8, 10, 12), [0, 2], top_p=0.3),
        menu_case([1, 1, 0], 2, (9, 10), [0, 1]),
    ],
    "shifts": [shift_case([0, 0, 0], [1, 0, 0], [0, 7 / 27 - 1 / 9, 7 / 15 - 1 / 3])],
    "sampling": [
        sampling_case(fractions(*range(1, 13))),
        # Top-p keeps 57 of 78, then 19 and 23 of 57, then both of the last menu's options.
        sampling_case(fractions(*[0] * 8, 9, 10, 11, 12), top_p=0.7),
    ],
}

# All readings tie, so top-p keeps the earliest options.
TIED = {
    "shape": [2, 4],
    "scores": scores(*[1] * 8),
    "menus": [
        menu_case([0, 0], 1, (1, 1, 1, 1), [0, 1], top_p=0.5),
        menu_case([0, 0], 1, (1, 1, 1, 1), [0, 1, 2], top_p=0.51),
        menu_case([0, 3], 1, (1, 1, 1, 1), [0, 3], temperature=1e-4, top_p=0.01),
    ],
    "shifts": [shift_case([0, 0], [1, 3], [0, 0])],
    "sampling": [sampling_case(fractions(1, 1, 0, 0, 0, 0, 0, 0), top_p=0.5)],
}


_CORPUS_FILE = corpus.CORPUS / "remix-vectors.json"
_FROM_CORPUS = json.loads(_CORPUS_FILE.read_text()) if _CORPUS_FILE.exists() else None

on_every_table = pytest.mark.parametrize(
    "vectors",
    [
        pytest.param(WITHDRAWN, id="withdrawn"),
        pytest.param(THREE_MENUS, id="three-menus"),
        pytest.param(TIED, id="tied"),
        pytest.param(_FROM_CORPUS, id="corpus", marks=corpus.needs_corpus),
    ],
)


def document_of(vectors):
    """A remix document of one passage, in which menu `n` is at offset `n`."""
    menus = [
        {"start": at, "end": at + 1, "kind": "proposed", "options": [{"text": "a"}] * size}
        for at, size in enumerate(vectors["shape"])
    ]
    table = {"start": 0, "end": len(menus), "menus": menus, "scores": vectors["scores"]}
    return {"text": "a" * len(menus), "passages": [table]}


def assert_fits(counts, probabilities):
    counts, probabilities = np.array(counts), np.array(probabilities)
    assert counts[probabilities == 0].sum() == 0
    expected = probabilities / probabilities.sum() * counts.sum()
    # The test needs some five expected draws in a bin, so rare readings share the smallest one.
    bins = np.where(
        expected >= 5, np.arange(len(counts)), np.where(expected >= 5, expected, np.inf).argmin()
    )
    observed, expected = (
        np.bincount(bins, weights)[np.unique(bins)] for weights in (counts, expected)
    )
    assert chisquare(observed, expected).pvalue > 0.001
