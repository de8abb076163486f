"""The goodness-of-fit test that both languages' samplers must pass."""

import numpy as np
from scipy.stats import chisquare

DRAWS = 5000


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
