"""Scores: their kernels against naive twins, and when the search chooses one."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from learned import additive, fit, labelled, numbers, probabilities
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from orangecontrib.deeprules.logic.formula import (
    AtLeast,
    Operator,
    Total,
    columns,
    count_conditions,
    depth,
    distinct_nodes,
    scores,
)
from orangecontrib.deeprules.search.bitsets import RowLayout
from orangecontrib.deeprules.search.default import searching
from orangecontrib.deeprules.search.default.costs import Draft, expected_table, ranking
from orangecontrib.deeprules.search.default.scores.kernels.planes import DIGITS, sum_planes
from orangecontrib.deeprules.search.default.scores.ladder import _partitions
from orangecontrib.deeprules.search.default.scores.logistic import Logistic
from orangecontrib.deeprules.search.default.tuning import ScoreTuning, Tuning


def unpacked(words):
    return np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little").astype(int)


def test_planes_are_summed_as_row_by_row():
    random = np.random.default_rng(0)
    left, right, planes = (random.integers(-(2**63), 2**63, (n, 16)) for n in (3, 2, DIGITS))
    weight, sums = random.integers(100, size=16), np.empty((3, 2), np.int64)
    sum_planes(left, right, planes, weight, sums)
    each = 2 ** np.arange(DIGITS) @ unpacked(planes) * weight.repeat(64)
    np.testing.assert_array_equal(sums, unpacked(left) * each @ unpacked(right).T)


@pytest.mark.parametrize("intercept", [0, -3])
def test_regression_on_bitsets_agrees_with_scikit_learns(intercept):
    random = np.random.default_rng(0)
    x = random.random((4, 6000)) < 0.4
    y = (random.random(6000) < expit(intercept + [2, 1, -1, 0] @ x)).astype(np.intp)
    weights, present = random.choice([0.5, 1.5], 6000), random.random(6000) < 0.8
    layout = RowLayout(y, weights, 8)
    word_weight = layout.word_weight / layout.word_weight.max() * 1.5 * (2 * layout.word_class - 1)
    sets = np.array([layout.pack(each & present) for each in (True, *x)])
    found = Logistic(word_weight, weights.sum(), ridge=2).fit(sets, np.zeros(5))

    x, y, weights = x.T[present], y[present], weights[present]
    peer = LogisticRegression(C=0.5, tol=1e-8).fit(x, y, weights)
    np.testing.assert_allclose(
        found.weights + found.step, np.r_[peer.intercept_, peer.coef_[0]], atol=0.04
    )
    margins = (2 * y - 1) * (found.weights[0] + x @ found.weights[1:])
    loss = weights @ np.logaddexp(0, -margins) + found.weights[1:] @ found.weights[1:]
    assert found.loss == pytest.approx(loss, abs=0.05)


@given(st.integers(2, 7), st.integers(0, 99))
def test_cuts_are_as_good_as_by_trying_every_way(n_totals, seed):
    spans = np.random.default_rng(seed).random((n_totals + 1, n_totals + 1))
    spans[np.tril_indices(n_totals + 1)] = np.inf

    def cost(places):
        return sum(spans[span] for span in itertools.pairwise([0, *places, n_totals]))

    found = list(_partitions(spans, -np.inf))
    assert [len(places) for places in found] == list(range(1, n_totals))
    for places in found:
        ways = itertools.combinations(range(1, n_totals), len(places))
        assert cost(places) == pytest.approx(min(map(cost, ways)))


def test_a_tables_ranking_is_the_auc_of_its_rows():
    random = np.random.default_rng(0)
    groups, y = random.integers(5, size=500), random.integers(3, size=500)
    table = np.bincount(3 * groups + y).reshape(5, 3) * 1.0
    shares = table / table.sum(axis=1, keepdims=True)
    auc = roc_auc_score(y, shares[groups], multi_class="ovr", average="weighted")
    assert ranking(table) == pytest.approx(auc)


def test_estimates_doubt_small_gains_and_keep_the_margins():
    table = np.array([[5.0, 25], [40, 30], [90, 10]])
    expected = expected_table(Draft((), table, 1), ScoreTuning())
    assert 20 < expected[0, 1] < 24 and 11 < expected[2, 1] < 20
    np.testing.assert_allclose(expected.sum(axis=1), table.sum(axis=1))
    np.testing.assert_allclose(expected.sum(axis=0), table.sum(axis=0), rtol=0.01)
    pure = np.array([[0.0, 25], [90, 0]])
    np.testing.assert_array_equal(expected_table(Draft((), pure, 1), ScoreTuning()), pure)


@pytest.mark.parametrize("seed", range(3))
def test_effects_that_add_give_a_score_that_ranks_as_regression_does(seed):
    train, test = additive(3000, seed), additive(20_000, seed + 10)
    rules = fit(train)
    (score,) = scores(*rules.formulas)
    assert all(isinstance(each, Total) for each in rules.formulas) and len(rules.formulas) > 2
    assert max(map(abs, score.points)) <= 9 and depth(*rules.formulas) <= 3
    assert not any(isinstance(node, AtLeast) for node in distinct_nodes(*rules.formulas))
    risks = [branch.shares[1] for branch in rules.branches]
    assert risks == sorted(risks, reverse=True) and rules.focus == 1

    found = probabilities(rules, test)[:, 1]
    peer = LogisticRegression().fit(train.frame.matrix, train.y).predict_proba(test.frame.matrix)
    assert roc_auc_score(test.y, found) > roc_auc_score(test.y, peer[:, 1]) - 0.03
    for risk in risks:
        assert test.y[found == risk].mean() == pytest.approx(risk, abs=0.07)


def test_a_scores_items_may_be_nested():
    random = np.random.default_rng(0)
    x = random.integers(2, size=(10, 6000))
    margin = 3 * (x[0] & x[1] & x[2]) + x[3] + x[4] + x[5] + x[6] - 3.5
    (score,) = scores(*fit(labelled(x, random.random(6000) < expit(margin))).formulas)
    nested = [item for item in score.items if isinstance(item, Operator)]
    assert [sorted(columns(item)) for item in nested] == [["c0", "c1", "c2"]]


@pytest.mark.parametrize("noise", [0, 0.05, 0.15])
@pytest.mark.parametrize("seed", range(3))
def test_logic_stays_a_plain_formula(noise, seed):
    random = np.random.default_rng(seed)
    x = random.random((10, 3000))
    y = (x[0] > 0.5) & (x[1] > 0.4) | (x[2] > 0.6) & (x[3] < 0.5)
    (formula,) = fit(numbers(x, y ^ (random.random(3000) < noise))).formulas
    assert count_conditions(formula) == 4
    assert not any(isinstance(node, AtLeast | Total) for node in distinct_nodes(formula))


def test_without_counting_risk_comes_in_branches():
    train, test = additive(3000, 0), additive(5000, 1)
    rules = fit(train, at_least=False)
    assert not any(isinstance(node, AtLeast | Total) for node in distinct_nodes(*rules.formulas))
    assert len(rules.branches) > 3
    plain = fit(train, at_least=False, without=frozenset(["tiers"]))
    tiered, flat = (
        roc_auc_score(test.y, probabilities(each, test)[:, 1]) for each in (rules, plain)
    )
    assert tiered > flat + 0.04


def test_a_deep_sure_rule_and_effects_that_add_give_a_mixture():
    random = np.random.default_rng(0)
    x = random.integers(2, size=(14, 8000))
    is_sure = x[0] & (x[1] | x[2] & (x[3] | x[4] & x[5])) > 0
    examples = labelled(x, is_sure | (random.random(8000) < expit(0.8 * x[6:12].sum(axis=0) - 4.5)))
    rules = fit(examples)
    (score,) = scores(*rules.formulas)
    assert set(columns(*score.items)) >= {f"c{index}" for index in range(6, 12)}
    assert (probabilities(rules, examples)[is_sure, 1] > 0.9).all()


def test_one_score_serves_several_classes():
    x = np.random.default_rng(0).random((12, 4000)) < 0.15
    rules = fit(labelled(x, np.minimum(x[:8].sum(axis=0), 4)))
    (score,) = scores(*rules.formulas)
    assert score.points == (1,) * 8 and count_conditions(*rules.formulas) == 12
    assert [branch.outcome for branch in rules.branches] == [4, 3, 2, 1, 0]


@pytest.mark.parametrize("at_least", [True, False])
@pytest.mark.parametrize("sure_share", [0.002, 0.01])
def test_a_small_sure_group_does_not_hide_a_risk(sure_share, at_least):
    random = np.random.default_rng(1)
    x = random.random((4, 10_000))
    risk = np.where(x[0] < sure_share, 1, np.where(x[1] > 0.7, 0.3, 0.02))
    rules = fit(numbers(x, random.random(10_000) < risk), at_least=at_least)
    assert sorted(columns(*rules.formulas)) == ["x0", "x1"]
    assert [each.shares[1] for each in rules.branches] == pytest.approx([1, 0.3, 0.02], abs=0.1)


def test_of_many_noisy_rows_a_sample_finds_the_score_and_all_are_counted(monkeypatch):
    sizes, candidates = [], searching.Candidates

    def noting(training, *others):
        sizes.append(len(training.examples.y))
        return candidates(training, *others)

    train = additive(20_000, 0)
    fit(additive(50, 0))
    monkeypatch.setattr(searching, "Candidates", noting)
    rules = fit(train, tuning=Tuning(scores=ScoreTuning(pilot_nats=2000)))
    assert scores(*rules.formulas) and max(sizes) < 5000
    assert sum(sum(branch.counts) for branch in rules.branches) == 20_000
