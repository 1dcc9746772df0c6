"""Situations in which other rule learners failed their users."""

import re

import awkward
import numpy as np
import pytest
from Orange.data import Table
from Orange.evaluation import TestOnTestData as OnTestData

from orangecontrib.deeprules import DeepRuleEstimator, DeepRuleLearner, poker_preset
from orangecontrib.deeprules.logic.conditions import Condition
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import distinct_nodes, parts

TABLES = [*map(Table, ("heart_disease", "iris", "zoo", "titanic")), poker_preset("pairs3")[0]]
every_table = pytest.mark.parametrize("data", TABLES, ids=lambda data: data.name)


@pytest.mark.parametrize("n_rows", [100, 5000])
def test_a_threshold_is_one_short_condition(n_rows):
    x, noise = np.random.default_rng(0).uniform(0, 10, (2, n_rows))
    data = awkward.table({awkward.X: x, awkward.X.renamed("z"): noise}, 1.0 * (x > 5))
    model = DeepRuleLearner()(data)
    assert re.match(r"IF x [>≤] (5|[45]\.\d)\n", str(model)) and model.n_conditions == 1
    np.testing.assert_array_equal(model(data), data.Y)


@every_table
@pytest.mark.parametrize(("size", "depth"), [(1, None), (4, None), (None, 0), (None, 1), (7, 2)])
def test_limits_hold_in_the_final_model(data, size, depth):
    model = DeepRuleLearner(size, depth, simplicity=1)(data)
    assert size is None or model.n_conditions <= size
    assert depth is None or model.depth <= depth


def test_a_fold_of_one_class_gives_a_constant_model(learner_type):
    iris = Table("iris")
    results = OnTestData(store_models=True)(iris[50:100], iris, [learner_type()])
    assert results.models[0, 0].n_conditions == 0
    assert (results.predicted == 1).all() and np.isfinite(results.probabilities).all()


@every_table
@pytest.mark.parametrize("simplicity", [1, 5])
def test_no_sibling_is_repeated_and_every_condition_has_an_effect(data, simplicity):
    model = DeepRuleLearner(simplicity=simplicity)(data)
    nodes, frame = distinct_nodes(*model.rules.formulas), model.frame(data)
    assert nodes and all(len(set(parts(node))) == len(parts(node)) for node in nodes)

    class Fixed(Truth):
        def __call__(self, formula):
            return np.full(len(data), constant) if formula == fixed else super().__call__(formula)

    rules = model.rules
    expected = rules.probabilities(rules.truth(frame))
    for fixed in (node for node in nodes if isinstance(node, Condition)):
        for constant in True, False:
            assert (rules.probabilities(Fixed(frame, rules.typical)) != expected).any(), (
                fixed,
                constant,
            )


def test_without_negation_the_search_finds_another_way():
    a, b = np.random.default_rng(0).integers(4, size=(2, 600))
    columns = {awkward.labels("a", 4): a, awkward.labels("b", 4): b}
    data = awkward.table(columns, 1.0 * ((a != 0) & (b == 1)))
    assert "≠" in str(DeepRuleLearner(target_class="yes")(data))
    model = DeepRuleLearner(target_class="yes", negation=False)(data)
    assert "≠" not in str(model) and "not in" not in str(model)
    np.testing.assert_array_equal(model(data), data.Y)


def test_progress_only_rises_while_a_goal_is_searched_twice():
    shares = []
    DeepRuleLearner(min_recall=0.7)(Table("zoo"), lambda share, *_: shares.append(share))
    assert shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1


def test_one_noisy_condition_for_the_target_is_not_cut_down_to_none():
    rng = np.random.default_rng(0)
    x = rng.random(600)
    y = np.where((x > 0.7) & (rng.random(600) < 0.6), 0, 1 + rng.integers(3, size=600))
    model = DeepRuleEstimator(target_class=0, at_least=False).fit(x[:, None], y).model_
    assert model.n_conditions == 1
