"""Folds, the frontier and stability, on arrays."""

import math
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from orangecontrib.deeprules.core import estimates as measures
from orangecontrib.deeprules.core.estimates import Estimate, estimates, try_on
from orangecontrib.deeprules.core.frontier import Frontier, Point, frontier, size_limits
from orangecontrib.deeprules.core.resampling import folds, unprocessed
from orangecontrib.deeprules.core.stability import stability
from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.formula import ALWAYS, And
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.logic.rules import Branch, DecisionList, Goal
from orangecontrib.deeprules.search.default.learn import learn
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.examples import Examples


def ignore(_):
    pass


def as_model(rules):
    return SimpleNamespace(rules=rules)


def examples_of(x, y, weights=None, labels=None):
    frame = Frame([Attribute(f"x{j}", labels) for j in range(x.shape[1])], x.astype(float))
    classes = tuple(f"c{number}" for number in range(max(int(y.max()) + 1, 2)))
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, float)
    return Examples(frame, classes, y.astype(np.intp), weights)


def noisy(n_rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.random((n_rows, 5))
    y = (x[:, 0] > 0.4) & (x[:, 1] > 0.3) | (x[:, 2] > 0.85)
    return examples_of(x, y ^ (random.random(n_rows) < 0.1))


def frontier_of(examples, **settings):
    return frontier(examples, unprocessed(examples, Settings(**settings), as_model), ignore)


def rules_of(*formulas, **fields):
    branches = [Branch(formula, 1, (0.2, 0.8)) for formula in formulas]
    return DecisionList(("c0", "c1"), (*branches, Branch(ALWAYS, 0, (0.9, 0.1))), **fields)


@pytest.mark.parametrize(("sizes", "n_folds"), [((40, 13, 1), 5), ((50, 3), 3), ((9, 1), 2)])
def test_folds_are_stratified_and_hold_each_row_out_once(sizes, n_folds):
    y = np.repeat(range(len(sizes)), sizes)
    random = np.random.default_rng(0)
    examples = examples_of(random.random((len(y), 2)), y, 0.5 + random.random(len(y)))
    found = list(folds(examples, 0))
    assert len(found) == n_folds
    assert sorted(np.concatenate([fold.test.rows for fold in found])) == list(range(len(y)))
    for training, test in found:
        assert sorted([*training.rows, *test.rows]) == list(range(len(y)))
        assert (training.weights == examples.weights[training.rows]).all()
    counts = [np.bincount(y[fold.test.rows], minlength=len(sizes)) for fold in found]
    assert np.ptp(counts, axis=0).max() <= 1


def test_copies_of_a_row_stay_in_one_fold():
    examples = noisy(100).take(np.tile(np.arange(100), 4))
    for training, test in folds(examples, 0):
        assert len(test.rows) == 80 and not set(training.rows % 100) & set(test.rows % 100)


def test_a_frequency_table_has_the_estimates_of_its_rows():
    random = np.random.default_rng(0)
    x = random.integers(2, size=(2000, 2))
    y = x[:, 0] & x[:, 1] ^ (random.random(2000) < 0.2)
    rows, counts = np.unique(np.c_[x, y], axis=0, return_counts=True)
    for table in ((x, y, None), (rows[:, :2], rows[:, 2], counts)):
        point = frontier_of(examples_of(*table, ("no", "yes"))).default
        assert point.accuracy == pytest.approx(0.8, abs=0.02) and 0 < point.accuracy_error < 0.02
        assert point.confusion.n_rows == 2000 and not point.confusion.is_weighted


def test_the_scale_of_weights_changes_no_estimate():
    examples = noisy(100)
    weights = 1 + np.random.default_rng(0).random(100)
    small, huge = (
        frontier_of(examples._replace(weights=weights * scale), max_conditions=1).default
        for scale in (1, 2.0**1000)
    )
    assert small.estimates == huge.estimates and small.confusion.is_weighted


def test_measures_agree_with_those_of_each_row():
    random = np.random.default_rng(0)
    x, y = random.random((300, 2)), random.integers(3, size=300)
    test = examples_of(x, y, random.random(300))
    shares = (0.2, 0.5, 0.3), (0.2, 0.1, 0.7), (0.6, 0.1, 0.3)
    formulas = Range("x0", 0.6), Range("x1", 0.5), ALWAYS
    rules = DecisionList(test.classes, tuple(map(Branch, formulas, (1, 2, 0), shares)))
    truth, weights = rules.truth(test.frame), test.weights
    predicted, probabilities = rules.predict(truth), rules.probabilities(truth)
    found = estimates([try_on(rules, test)], 1, Goal("miss_cost", 5))
    expected = {
        measures.AUC: roc_auc_score(
            y, probabilities, multi_class="ovr", average="weighted", sample_weight=weights
        ),
        measures.ACCURACY: np.average(predicted == y, weights=weights),
        measures.RECALL: np.average(predicted == 1, weights=weights * (y == 1)),
        measures.PRECISION: np.average(y == 1, weights=weights * (predicted == 1)),
        measures.COST: np.average((predicted != y) * np.where(y == 1, 5, 1), weights=weights),
    }
    assert {name: each.value for name, each in found.items()} == pytest.approx(expected)


@pytest.mark.parametrize("size", [0, 1, 7, 30, 1200])
def test_sizes_run_from_one_to_well_past_the_default(size):
    limits = size_limits(size, Settings())
    assert limits[:7] == list(range(1, 8)) and len(limits) <= 12
    assert limits[-1] >= max(2 * size, 20)
    assert size_limits(size, Settings(max_conditions=3)) == [1, 2, 3]
    assert size_limits(size, Settings(max_conditions=12))[-1] == 12


def test_each_point_is_a_model_that_its_parameters_give_with_honest_estimates():
    examples, new = noisy(600), noisy(5000, seed=1)
    points = frontier_of(examples)
    sizes = [point.n_conditions for point in points]
    assert sizes == sorted(set(sizes)) and sizes[0] == 1 and len(sizes) >= 3
    assert sum(point.is_default for point in points) == 1
    assert [point for point in points if point.is_suggested] == [points.suggested()]
    for point in points:
        rules = point.model.rules
        assert rules == learn(examples, replace(Settings(), **point.parameters), ignore)
        accuracy = np.mean(rules.predict(rules.truth(new.frame)) == new.y)
        assert point.accuracy == pytest.approx(accuracy, abs=0.05)
        assert point.auc == pytest.approx(try_on(rules, new).auc, abs=0.05)
        assert 0 < point.auc_error < 0.05 and point.goal is None
        assert point.confusion.caption == "600 cross-validated rows"
        assert point.confusion.accuracy == pytest.approx(point.accuracy)
    assert len(str(points).splitlines()) == len(points) + 1


def test_noise_gets_no_credit():
    random = np.random.default_rng(1)
    points = frontier_of(examples_of(random.random((400, 8)), random.random(400) < 0.5))
    assert max(point.auc for point in points) < 0.6


def test_a_fold_is_prepared_without_its_test_rows():
    examples = noisy(100)
    plain, overlaps = unprocessed(examples, Settings(max_conditions=2), as_model), []

    def prepare(part):
        def read(rows):
            overlaps.append(np.intersect1d(rows, part.rows).size)
            return examples.frame.take(rows)

        return plain(part)._replace(read=read)

    frontier(examples, prepare, ignore)
    assert overlaps == [0] * 5


@pytest.mark.parametrize("y", [[0], [0, 1], [0, 0, 0], [0, 0, 0, 1], [0, 1, 2, 0, 1, 0]])
def test_tiny_tables_have_a_frontier(y):
    points = frontier_of(examples_of(np.arange(len(y))[:, None], np.array(y)), max_conditions=3)
    assert points.default in points and points.suggested() in points and str(points)


def test_progress_rises_and_raising_from_it_cancels():
    examples, shares = noisy(100), []

    def report(progress):
        shares.append(progress.done)
        if progress.done > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        frontier(examples, unprocessed(examples, Settings(), as_model), report)
    assert shares[0] < 0.2 and shares[-1] < 0.8


@pytest.mark.parametrize(
    ("goal", "figures", "expected"),
    [
        (None, {measures.AUC: [0.7, 0.785, 0.8, 0.79]}, 1),
        (None, {measures.AUC: [math.nan] * 4}, 3),
        (Goal("miss_cost", 5), {measures.COST: [0.5, 0.4, 0.31, 0.3]}, 2),
        (
            Goal("min_recall", 0.7),
            {measures.RECALL: [0.2, 0.72, 0.69, 0.7], measures.PRECISION: [0.9, 0.4, 0.5, 0.51]},
            2,
        ),
    ],
)
def test_the_suggestion_is_the_smallest_within_an_error_of_the_best(goal, figures, expected):
    points = Frontier(
        Point(
            as_model(rules_of(goal=goal)),
            {"max_conditions": index + 1} if index < 3 else {},
            {name: Estimate(values[index], 0.02) for name, values in figures.items()},
            None,
        )
        for index in range(4)
    )
    assert points.suggested() is points[expected]


def test_a_true_threshold_returns_and_a_chance_condition_does_not():
    examples = noisy(800)
    model = as_model(rules_of(And((Range("x0", 0.4, 0.97), Range("x4", 0.5)))))
    found = stability(examples, unprocessed(examples, Settings(), as_model), ignore, model)
    assert [each.text for each in found] == ["x0 > 0.4", "x0 ≤ 0.97", "x4 > 0.5"]
    true, side, chance = found
    assert true.share >= 0.9 and 0.35 < true.thresholds[0] <= true.thresholds[1] < 0.45
    assert side.share <= 0.2 < side.column_share
    assert chance.share <= 0.2
    assert f"{round(20 * true.share)} of 20" in str(found)


def test_opposite_and_near_conditions_count_as_returns():
    examples = examples_of(np.arange(100)[:, None], np.arange(100) % 2)
    others = [Range("x0", high=44), Range("x0", 55), Range("x0", 90), Range("x0", high=50.5)]
    prepare = unprocessed(examples, Settings(), as_model)
    target = "orangecontrib.deeprules.search.default.learn.learn"
    with patch(target, side_effect=map(rules_of, others * 5)):
        (found,) = stability(examples, prepare, ignore, as_model(rules_of(Range("x0", 50))))
    assert (found.share, found.column_share, found.thresholds_text) == (0.75, 1, "44 to 55")


def test_a_constant_has_nothing_to_return():
    examples = examples_of(np.zeros((20, 1)), np.arange(20) % 2)
    found = stability(examples, unprocessed(examples, Settings(), as_model), ignore)
    assert not found and "no conditions" in str(found)
