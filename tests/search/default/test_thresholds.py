"""The thresholds of learned models, on columns and on comparisons of two."""

import numpy as np
import pytest
from learned import fit
from searching import accuracy, checked, examples_of, never_cancel, offered, said, size

from orangecontrib.deeprules.logic.conditions import Comparison, OneOf, Range
from orangecontrib.deeprules.logic.formula import And, conditions
from orangecontrib.deeprules.logic.text.words import bound
from orangecontrib.deeprules.search.default import searching
from orangecontrib.deeprules.search.default.conditions.candidates import Candidates
from orangecontrib.deeprules.search.default.finish.polishing import (
    Description,
    better_thresholds,
    polish,
)
from orangecontrib.deeprules.search.default.kernels.arrays import Limits
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.default.training import Training
from orangecontrib.deeprules.search.scales import DAY

DEBT, INCOME, AGE, SHARE, FLAG, CHILDREN, OPENED, CLOSED = range(8)


def customers(n_rows=3000):
    """[column, row]"""
    rng = np.random.default_rng(0)
    amounts = rng.lognormal([[9.5], [10.5]], 0.7, (2, n_rows)).round()
    age, flag, children, opened, days = rng.integers(
        [18, 0, 0, 18_000, 0], [80, 2, 6, 19_500, 400], (n_rows, 5)
    ).T
    return np.array(
        [*amounts, age, rng.random(n_rows), flag, children, opened * DAY, (opened + days) * DAY]
    )


def examples_with(rule, noise=0.0, x=None):
    x = customers() if x is None else x
    y = rule(x) ^ (np.random.default_rng(1).random(x.shape[1]) < noise)
    return examples_of(x.T, y, times=(OPENED, CLOSED))


def comparisons(examples, **settings):
    formulas = offered(examples, **settings)
    return {each.columns for each in formulas if isinstance(each, Comparison)}


def described(formula, training):
    loss = training.weigh(training.all_rows, 1)[1]
    return Description(1, formula, loss, Limits(50, 5, 1, 8, 10.0, 0.0))


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (lambda x: x[AGE] > 64.5, {"x2 ≥ 65"}),
        (lambda x: x[SHARE] > 0.7, {"x3 > 0.7"}),
        (lambda x: x[INCOME] > 50_000, {"x1 > 50000"}),
        (lambda x: (x[FLAG] > 0) & (x[CHILDREN] > 2), {"x4 = 1", "x5 ≥ 3"}),
        (lambda x: (x[FLAG] < 1) & (x[CHILDREN] < 1), {"x4 = 0", "x5 = 0"}),
        (lambda x: x[OPENED] >= 18_993 * DAY, {"x6 ≥ 2022-01-01"}),
        (lambda x: x[DEBT] / x[INCOME] > 0.45, {"x0 / x1 > 0.45"}),
        (lambda x: x[DEBT] > x[INCOME], {"x0 > x1"}),
        (lambda x: x[CLOSED] - x[OPENED] <= 180 * DAY, {"x7 − x6 ≤ 180 days"}),
        (lambda x: (x[DEBT] / x[INCOME] > 0.45) & (x[AGE] < 40), {"x0 / x1 > 0.45", "x2 < 40"}),
    ],
)
def test_a_rule_comes_back_as_a_person_would_write_it(rule, expected, noise):
    assert said(fit(examples_with(rule, noise), target=1, at_least=False)) == expected


def test_an_interval_of_a_ratio_is_found():
    examples = examples_with(lambda x: abs(x[DEBT] / x[INCOME] - 0.4) < 0.2)
    rules = fit(examples)
    assert accuracy(rules, examples) == 1 and size(rules) <= 4


def test_the_cuts_themselves_are_round():
    for each in offered(examples_with(lambda x: x[SHARE] < 0, noise=0.3)):
        number = bound(each.high if each.high is not None else each.low)[0]
        assert (
            number % DAY == 0
            if each.is_time
            else number == round(number, 3 * (each.column == "x3"))
        )


@pytest.mark.parametrize("cut", [0.123456, 0.5001, 0.9987])
def test_rounding_puts_no_row_of_a_clean_rule_wrong(cut):
    examples = examples_with(lambda x: x[SHARE] > cut, x=customers(20_000))
    assert accuracy(fit(examples), examples) == 1


@pytest.mark.parametrize(
    "rule",
    [
        lambda x: x[SHARE] < 0,
        lambda x: x[DEBT] > 20_000,
        lambda x: (x[DEBT] > 20_000) & (x[INCOME] < 30_000),
    ],
)
def test_columns_are_not_compared_where_it_does_not_pay(rule):
    assert not comparisons(examples_with(rule, noise=0.2))


def test_columns_of_unlike_kind_are_not_compared():
    x = customers()
    assert not comparisons(examples_with(lambda x: x[INCOME] / x[AGE] > 800))
    x[SHARE] = np.random.default_rng(2).permutation(x[OPENED])
    assert not comparisons(examples_with(lambda x: x[OPENED] > x[SHARE], x=x))


def test_comparisons_can_be_ruled_out():
    examples = examples_with(lambda x: x[DEBT] / x[INCOME] > 0.45)
    assert comparisons(examples) == {("x0", "x1")}
    assert not comparisons(examples, compare_columns=False)
    assert not comparisons(examples._replace(incomparable=frozenset(["x1"])))
    assert not any(
        getattr(each, "is_ratio", False) for each in offered(examples, directions=(("x0", 1),))
    )


def test_a_ratio_copes_with_zeros_and_blanks():
    x = customers()
    x[DEBT, ::3] = x[INCOME, ::10] = 0
    x[DEBT, 1::50] = np.nan
    examples = examples_with(lambda x: x[DEBT] > 0.45 * x[INCOME], x=x)
    assert comparisons(examples) == {("x0", "x1")} and accuracy(fit(examples), examples) > 0.995


def test_a_difference_of_decimals_is_not_cut_between_rounding_errors():
    x = np.random.default_rng(0).normal(5, 1, (2000, 2)).round(1)
    examples = examples_of(x, x[:, 0] - x[:, 1] > 0.55)
    assert said(fit(examples, target=1)) == {"x0 − x1 > 0.55"}
    assert all(len(repr(bound(each.low or each.high or 0)[0])) < 8 for each in offered(examples))


def test_an_interval_is_polished_again_and_stays_one_sided():
    training = Training(examples_with(lambda x: (x[SHARE] > 0.2) & (x[SHARE] <= 0.4)))
    description = described(And((Range("x3", 0.21), Range("x3", None, 0.38))), training)
    for _ in range(2):
        description = polish(description, training, training.all_rows, (), never_cancel)
        assert conditions(description.formula) == [Range("x3", 0.2), Range("x3", None, 0.4)]


def test_an_interval_survives_a_sample(monkeypatch):
    monkeypatch.setattr(searching, "SAMPLE_ROWS", 2000)
    x = np.random.default_rng(0).random((60_000, 2))
    examples = examples_of(x, (x[:, 0] > 0.2137) & (x[:, 0] <= 0.4))
    rules = fit(examples)
    assert said(rules) == {"0.2137 < x0 ≤ 0.4"} and accuracy(rules, examples) == 1


def test_a_cut_moves_only_in_a_copy():
    rng = np.random.default_rng(0)
    x = rng.random((5000, 1))
    training = Training(examples_of(x, (x[:, 0] > 0.3137) ^ (rng.random(5000) < 0.2)))
    candidates = Candidates(training, Settings(), never_cancel)
    before = checked(candidates)
    description = described(Range("x0", 0.35), training)
    ((_, place),) = moves = better_thresholds(
        description, training, training.all_rows, (), never_cancel
    )
    assert place == pytest.approx(0.3137, abs=0.005)
    assert set(checked(candidates.with_cuts(moves))) - set(before) == {
        Range("x0", place),
        Range("x0", None, place),
    }
    assert checked(candidates) == before


def test_equality_is_said_rather_than_all_that_it_denies():
    x = np.arange(400)[:, None] % 4
    training = Training(examples_of(x, x[:, 0] >= 2, [5]))
    denials = And(tuple(OneOf("x0", (label,), negated=True) for label in ("0.0", "0.1")))
    polished = polish(described(denials, training), training, training.all_rows, (), never_cancel)
    assert polished.formula == OneOf("x0", ("0.2", "0.3"))
