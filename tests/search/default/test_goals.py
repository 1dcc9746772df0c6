"""Goals, directions, limits on size, and starting from a model."""

import numpy as np
import pytest
from learned import additive, fit, labelled, numbers, predictions, probabilities
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from orangecontrib.deeprules.logic.conditions import Comparison, OneOf, Range
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import (
    ALWAYS,
    And,
    AtLeast,
    Concept,
    Or,
    Score,
    Total,
    columns,
    concepts,
    count_conditions,
    distinct_nodes,
    scores,
)
from orangecontrib.deeprules.logic.frame import Frame
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.search.default.path import learn_path
from orangecontrib.deeprules.search.default.settings import Settings

TRAIN, TEST = additive(3000, 0), additive(30_000, 1)


@pytest.mark.parametrize("at_least", [True, False])
@pytest.mark.parametrize("floor", [0.5, 0.7, 0.9])
def test_a_least_recall_holds_on_new_rows(floor, at_least):
    rules = fit(TRAIN, min_recall=floor, at_least=at_least)
    recall = recall_score(TEST.y, predictions(rules, TEST))
    assert floor - 0.04 < recall < floor + 0.15
    assert not rules.goal.is_missed and rules.goal.reached == pytest.approx(recall, abs=0.05)
    assert probabilities(rules, TEST)[:, 1].mean() == pytest.approx(TEST.y.mean(), abs=0.02)


@pytest.mark.parametrize("floor", [0.4, 0.7])
def test_a_least_precision_holds_on_new_rows(floor):
    rules = fit(TRAIN, min_precision=floor)
    assert floor - 0.05 < precision_score(TEST.y, predictions(rules, TEST)) < floor + 0.1


def test_a_precision_out_of_reach_gives_the_nearest_model_and_says_so():
    random = np.random.default_rng(0)
    x = random.random((5, 3000))
    examples = numbers(x, random.random(3000) < np.where(x[0] > 0.7, 0.4, 0.05))
    rules = fit(examples, min_precision=0.9)
    assert rules.goal.is_missed and rules.goal.reached == pytest.approx(0.4, abs=0.05)
    assert np.mean(predictions(rules, examples) == (x[0] > 0.7)) > 0.98


@pytest.mark.parametrize("goal", [{"min_recall": 0.7}, {"min_precision": 0.6}, {"miss_cost": 20}])
def test_a_goal_keeps_a_clean_rule(goal):
    x = np.random.default_rng(0).random((5, 2000))
    examples = numbers(x, (x[0] > 0.7) & (x[1] < 0.4))
    rules = fit(examples, **goal)
    assert count_conditions(*rules.formulas) == 2
    np.testing.assert_array_equal(predictions(rules, examples), examples.y)


def test_a_misss_cost_steers_the_search():
    """One condition can name a small sure group or a large likely one, but not both."""
    random = np.random.default_rng(0)
    x = random.random((4, 6000))
    risk = np.where(x[0] > 0.92, 0.95, np.where(x[1] > 0.6, 0.3, 0.001))
    examples = numbers(x, random.random(6000) < risk)
    assert columns(*fit(examples, max_conditions=1).formulas) == ["x0"]
    assert columns(*fit(examples, max_conditions=1, miss_cost=8).formulas) == ["x1"]


def test_a_misss_cost_is_paid_less_and_leaves_the_probabilities_true():
    def cost(rules):
        wrong = predictions(rules, TEST) != TEST.y
        return np.mean(wrong * np.where(TEST.y, 5, 1))

    rules = fit(TRAIN, miss_cost=5)
    assert cost(rules) < 0.85 * cost(fit(TRAIN))
    assert probabilities(rules, TEST)[:, 1].mean() == pytest.approx(TEST.y.mean(), abs=0.02)
    assert any(branch.outcome == 1 and branch.shares[1] < 0.4 for branch in rules.branches)


def test_balanced_costs_serve_every_class():
    random = np.random.default_rng(0)
    x = random.random((4, 6000))
    is_rare = random.random(6000) < 0.25
    examples = numbers(x, np.select([is_rare & (x[0] > 0.8), is_rare & (x[1] > 0.8)], [1, 2], 0))
    assert not predictions(fit(examples), examples).any()
    found = predictions(fit(examples, miss_cost="balanced"), examples)
    assert recall_score(examples.y, found, average=None).min() > 0.65


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("at_least", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_probability_never_moves_against_its_direction(seed, at_least, n_classes):
    random = np.random.default_rng(seed)
    x = random.normal(size=(5, 2000))
    margin = np.sin(2 * x[0]) + x[0] - x[1] + x[2] * x[3] + x[4] + random.logistic(size=2000) / 2
    examples = numbers(x, np.digitize(margin, [-1.5, 1.5][-n_classes + 1 :]))
    directions = (("x0", 1), ("x1", -1), ("x2", 1), ("x4", -1))
    rules = fit(examples, directions=directions, at_least=at_least, target=n_classes - 1)
    assert {"x0", "x1"} <= set(columns(*rules.formulas))
    rows = 2 * random.normal(size=(5000, 5))

    def risk(matrix):
        return rules.probabilities(rules.truth(Frame(examples.frame.attributes, matrix)))[:, -1]

    for name, sign in directions:
        grown = rows + np.outer(random.exponential(size=5000), np.arange(5) == int(name[1]))
        assert (sign * (risk(grown) - risk(rows))).min() >= 0


def test_the_half_of_an_effect_that_follows_its_direction_is_used():
    x = np.random.default_rng(0).random((3, 2000))
    examples = numbers(x, (x[1] > 0.4) & ((x[0] > 0.6) | (x[0] < 0.15)))
    rules = fit(examples, directions=(("x0", -1),), target=1)
    is_sure = probabilities(rules, examples)[:, 1] > 0.9
    assert np.mean(is_sure == (x[1] > 0.4) & (x[0] < 0.15)) > 0.99


@pytest.mark.parametrize("goal", [{}, {"min_recall": 0.6}])
def test_a_path_holds_the_models_that_limits_give(goal):
    sizes = [1, 2, 4, 7, 12, 20]
    path = learn_path(TRAIN, Settings(**goal), sizes, lambda _: None)
    assert path == [fit(TRAIN, max_conditions=size, simplicity=1, **goal) for size in sizes]
    assert all(
        0 < count_conditions(*m.formulas) <= size for m, size in zip(path, sizes, strict=True)
    )
    aucs = [roc_auc_score(TEST.y, probabilities(each, TEST)[:, 1]) for each in path]
    assert aucs[0] < aucs[2] < aucs[4] < aucs[5]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("budget", [2, 3, 5])
def test_a_small_target_is_predicted_under_tight_limits(budget, seed):
    x = np.random.default_rng(seed).integers(2, size=(8, 400))
    y = np.select([x[0] & x[1] & x[2] & ~x[3] & 1 > 0, x[4] & x[5] > 0, x[6] > 0], [3, 2, 1], 0)
    y[(x[0] & x[1] & x[2] & x[7]) > 0] = 3
    rules = fit(labelled(x, y), target=3, max_conditions=budget, max_depth=2, random_state=seed)
    assert set(columns(rules.formulas[0])) <= {"c0", "c1", "c2", "c3", "c7"}
    assert rules.branches[0].outcome == 3 or budget < 3


def written(*formulas):
    branches = [Branch(formula, 1, (0.5, 0.5)) for formula in formulas]
    return DecisionList(("class 0", "class 1"), (*branches, Branch(ALWAYS, 0, (0.5, 0.5))))


def test_a_start_that_no_search_would_find_is_kept():
    x = np.random.default_rng(0).random((60, 600))
    signs = x[:5] > 0.5
    examples = numbers(x, signs.sum(axis=0) % 2)
    count = Score("Signs", tuple(Range(f"x{i}", 0.5) for i in range(5)), (1,) * 5)
    start = written(Or(tuple(Total(count, k, k) for k in (1, 3, 5))))
    assert np.mean(predictions(fit(examples, effort=1), examples) == examples.y) < 0.9
    found = fit(examples, start_from=start, effort=1)
    np.testing.assert_array_equal(predictions(found, examples), examples.y)


def test_a_start_is_improved_around_its_locks_and_keeps_its_names():
    x = np.random.default_rng(0).random((6, 3000))
    examples = numbers(x, (x[0] > 0.5) & (x[1] > 0.5) | (x[2] > 0.8))
    doctors = Concept("Frail", And((Range("x1", 0.55), Range("x0", 0.5))))
    start = written(Or((doctors, Range("x4", 0.9))))
    free = fit(examples, start_from=start)
    np.testing.assert_array_equal(predictions(free, examples), examples.y)
    held = fit(examples, start_from=start, locked=(doctors,))
    assert doctors in concepts(*held.formulas) and "x4" not in columns(*held.formulas)
    assert np.mean(predictions(held, examples) == examples.y) > 0.96
    with pytest.raises(ValueError, match="locked"):
        fit(examples, start_from=start, locked=(doctors,), max_conditions=1)


def test_a_written_score_is_improved_around_a_locked_item():
    useless = Range("x9", 0.0)
    score = Score("Risk", (Range("x0", 0.0), Range("x1", 0.0), useless), (1, 1, 1))
    start = written(Total(score, 3), Total(score, 2))
    rules = fit(TRAIN, start_from=start, locked=(useless,))
    assert [each.name for each in scores(*rules.formulas)] == ["Risk"]
    assert useless in distinct_nodes(*rules.formulas)
    assert {"x4", "x5"} <= set(columns(*rules.formulas))


@pytest.mark.parametrize(
    ("switch", "formula"),
    [
        ("at_least", AtLeast(2, (Range("x0", 0.5), Range("x1", 0.5), Range("x2", 0.5)))),
        ("compare_columns", Comparison("x0", "x1", low=0.0)),
        ("negation", OneOf("c0", ("0.0",), negated=True)),
    ],
)
def test_a_start_brings_in_nothing_that_is_ruled_out(switch, formula):
    x = np.random.default_rng(0).random((3, 1000))
    examples = (
        labelled(np.floor(4 * x), x[0] > 0.5) if switch == "negation" else numbers(x, x[0] > 0.5)
    )
    examples = examples._replace(y=Truth(examples.frame)(formula).astype(np.intp))
    settings = {"start_from": written(formula), "target": 1}
    assert fit(examples, **settings).formulas == (formula,)
    rules = fit(examples, **settings, **{switch: False})
    assert formula not in distinct_nodes(*rules.formulas)
    assert np.mean(predictions(rules, examples) == examples.y) > 0.9


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("goal", ["min_recall", "min_precision"])
def test_a_floor_for_a_class_without_rows_is_missed_and_flags_nothing(goal):
    x = np.random.default_rng(0).random((2, 300))
    examples = numbers(x, 1 + (x[0] > 0.5))
    rules = fit(examples, target=0, **{goal: 0.8})
    np.testing.assert_array_equal(predictions(rules, examples), examples.y)
    assert rules.goal.is_missed and rules.goal.reached == 0


def test_a_precision_is_not_given_up_for_a_limit_on_size():
    found = [fit(additive(3000, seed), min_precision=0.6, max_conditions=1) for seed in range(6)]
    assert np.mean([precision_score(TEST.y, predictions(each, TEST)) for each in found]) > 0.38


def test_a_start_that_goes_against_a_direction_gives_way():
    x = np.random.default_rng(0).random((3, 2000))
    examples = numbers(x, (x[0] > 0.5) & (x[1] > 0.2))
    start = written(And((Range("x0", 0.5), Range("x1", 0.2))))
    rules = fit(examples, start_from=start, directions=(("x1", -1),), target=1)
    assert columns(*rules.formulas) == ["x0"]
    assert np.mean(predictions(rules, examples) == examples.y) > 0.85
