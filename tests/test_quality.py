import math

import numpy as np
import pytest
from sklearn import metrics

from orangecontrib.deeprules.core.quality import Confusion


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("focus", [None, 2])
def test_figures_are_those_of_scikit_learn(focus, is_weighted):
    random = np.random.default_rng(0)
    y, predicted = random.integers(4, size=200), random.integers(3, size=200)
    weights = random.random(200) if is_weighted else None
    found = Confusion.of("abcd", y, predicted, "given", focus, weights)
    options = {"labels": focus and [focus], "average": "macro", "zero_division": 0}
    expected = metrics.precision_recall_fscore_support(
        y, predicted, sample_weight=weights, **options
    )
    assert (found.precision, found.recall) == pytest.approx(expected[:2])
    assert found.accuracy == pytest.approx(
        metrics.accuracy_score(y, predicted, sample_weight=weights)
    )
    assert found.counts.tolist() == metrics.confusion_matrix(y, predicted).tolist()
    assert found.is_weighted == is_weighted


def test_rows_of_no_class_are_left_out_and_equal_weights_are_none():
    y, weights = np.array([0, np.nan, 2, 1, 1]), np.array([3, 1, 1, 3, 3])
    found = Confusion.of("ab", y, np.ones(5), "training", weights=weights)
    assert (found.caption, found.is_weighted) == ("3 training rows", False)


def test_of_two_classes_the_rarer_is_judged_and_unpredicted_it_has_no_precision():
    found = Confusion.of("ab", np.array([0, 1, 1]), np.ones(3), "given")
    assert found.subject == 0 and found.recall == 0 and math.isnan(found.precision)
