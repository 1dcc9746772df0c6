"""The conditions that the search may use."""

import awkward
import numpy as np
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from learned import fit
from searching import (
    accuracy,
    allowed,
    checked,
    examples_of,
    never_cancel,
    offered,
    said,
    size,
    trainings,
)

from orangecontrib.deeprules.logic.conditions import (
    Condition,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
)
from orangecontrib.deeprules.logic.formula import columns
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.orange.learners.training import to_examples
from orangecontrib.deeprules.search.default.conditions.candidates import Candidates
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.default.training import Training


def candidates_of(data):
    examples = to_examples(data)
    return Candidates(Training(examples), Settings(), never_cancel)


@settings(max_examples=25)
@given(trainings(), st.booleans(), st.booleans())
def test_a_literals_bits_are_its_formulas_rows(training, negation, compare_columns):
    formulas = offered(training.examples, negation=negation, compare_columns=compare_columns)
    assert {OneOf, Range} <= set(map(type, formulas))
    assert (
        any(len(each.columns) == 2 for each in formulas if isinstance(each, Condition))
        == compare_columns
    )
    differs = (each.negated for each in formulas if isinstance(each, OneOf | SameLabel))
    assert any(differs) == negation


@settings(max_examples=25)
@given(trainings(), st.lists(strategies.formulas(), max_size=3))
def test_any_formulas_join_a_copy(training, extra):
    candidates = Candidates(training, Settings(), never_cancel)
    before = allowed(candidates)
    extended, literals = candidates.with_formulas(extra)
    assert [extended.formula(literal) for literal in literals] == extra
    assert allowed(candidates) == before and before.items() <= allowed(extended).items()
    checked(extended)
    numbers = {}
    for literal, formula in allowed(extended).items():
        family = extended.family[literal >> 1]
        assert numbers.setdefault(tuple(columns(formula)), family) == family
    assert len(set(numbers.values())) == len(numbers)


def test_what_is_forbidden_stays_so_in_copies():
    x = np.random.default_rng(0).random((300, 2))
    candidates = Candidates(Training(examples_of(x, x[:, 0] > 0.5)), Settings(), never_cancel)
    rising = candidates.only(lambda formula: formula.high is None)
    grown, _ = rising.with_formulas([Range("x1", 0.123)])
    formulas = checked(grown)
    assert Range("x1", 0.123) in formulas and all(each.high is None for each in formulas)
    assert len(checked(candidates)) == 2 * (len(formulas) - 1)


def test_a_blank_is_read_as_the_typical_value_and_can_be_named():
    x = np.random.default_rng(0).integers(5, size=(400, 2)).astype(float)
    x[::7, 0] = x[::5, 1] = np.nan
    formulas = offered(examples_of(x, x[:, 1] > 2, [5]))
    assert len(formulas) == 2 * (5 + 4 + 2)
    assert sum(isinstance(each, Missing) for each in formulas) == 4


def test_a_value_that_a_sample_misses_gets_its_cut():
    x = np.r_[np.tile([0.5, 1.5], 50_000), 7.25][:, None]
    formulas = offered(examples_of(x, np.arange(len(x)) % 2))
    assert len(formulas) == 4


def test_labels_in_order_are_compared():
    x = np.random.default_rng(0).integers(7, size=(600, 2))
    examples = examples_of(x, (x[:, 0] >= 3) & (x[:, 1] == 4), [7, 7])
    assert said(fit(examples, ordered=("x0", "x1"))) == {'x0 ≥ "0.3"', 'x1 = "1.4"'}
    ranges = [each for each in offered(examples, ordered=("x0",)) if isinstance(each, LabelRange)]
    assert len(ranges) == 10


def test_a_column_with_a_direction_gets_only_one_sided_conditions():
    x = np.random.default_rng(0).integers([20, 2], size=(2000, 2))
    examples = examples_of(x, x[:, 0] % 2, [20])
    for each in offered(examples, directions=(("x0", 1), ("x1", -1))):
        if isinstance(each, OneOf):
            assert each.labels in {("0.0",), ("0.19",)} and not each.negated
        else:
            assert isinstance(each, LabelRange) or not each.is_point


def yes_or_no(x, y):
    attributes = [Attribute(f"x{index}", ("no", "yes")) for index in range(x.shape[1])]
    return examples_of(x, y)._replace(frame=Frame(attributes, 1.0 * x))


@pytest.mark.parametrize("seed", range(5))
def test_yes_or_no_columns_whose_effects_add_up_are_not_compared(seed):
    rng = np.random.default_rng(seed)
    x = rng.random((1500, 8)) < rng.uniform(0.1, 0.6, 8)
    y = (x - 0.4) @ rng.normal(size=8) > rng.logistic(size=1500)
    assert not any(isinstance(each, SameLabel) for each in offered(yes_or_no(x, y)))


def test_a_noisy_parity_of_two_uneven_columns_is_a_comparison():
    rng = np.random.default_rng(0)
    x = rng.random((1500, 6)) < 0.25
    rules = fit(yes_or_no(x, x[:, 1] ^ x[:, 4] ^ (rng.random(1500) < 0.1)))
    assert said(rules) in ({"x1 = x4"}, {"x1 ≠ x4"})


MANY_LABELS = {
    "alone": lambda kind, x: kind % 2,
    "five classes": lambda kind, x: kind % 5,
    "a rare class": lambda kind, x: kind == 0,
    "and a number": lambda kind, x: (kind % 2 == 0) & (x > 0.4),
    "or a number": lambda kind, x: (kind % 2 == 0) | (x > 0.7),
}


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("n_labels", [50, 600])
@pytest.mark.parametrize("rule", MANY_LABELS)
def test_a_column_of_many_labels_decides(rule, n_labels, noise):
    rng, n_rows = np.random.default_rng(0), 12 * n_labels
    labels, x = rng.integers(n_labels, size=2 * n_rows), rng.random((2 * n_rows, 2))
    y = MANY_LABELS[rule](rng.integers(10, size=n_labels)[labels], x[:, 0])
    clean = examples_of(np.c_[labels, x], y, [n_labels])
    noisy = clean._replace(
        y=np.where(rng.random(len(y)) < noise, rng.permutation(clean.y), clean.y)
    )
    rules = fit(noisy.take(np.arange(n_rows)))
    assert accuracy(rules, clean.take(np.arange(n_rows, 2 * n_rows))) > 0.97


@pytest.mark.parametrize("n_labels", [50, 200, 600, 1200])
def test_labels_that_say_nothing_are_not_memorised(n_labels):
    rng = np.random.default_rng(0)
    x = np.c_[np.arange(1200) % n_labels, rng.random(1200)]
    examples = examples_of(x, (x[:, 1] > 0.5) ^ (rng.random(1200) < 0.2), [n_labels])
    assert columns(*fit(examples).formulas) == ["x1"]
    assert all(each.size == 1 for each in offered(examples))


@pytest.mark.parametrize("negation", [True, False])
def test_a_set_of_labels_is_offered_from_both_sides(negation):
    x = np.arange(900)[:, None] % 90
    sets = [
        each
        for each in offered(examples_of(x, x[:, 0] < 30, [90]), negation=negation)
        if each.size > 1
    ]
    assert [(each.size, each.negated) for each in sets] == [
        (30, False),
        (30, True) if negation else (60, False),
    ]


@pytest.mark.parametrize(("n_bands", "n_classes"), [(60, 60), (200, 2), (150, 5)])
def test_many_clean_bands_of_one_column_are_learned(n_bands, n_classes):
    x = np.random.default_rng(0).random((16_000, 2))
    examples = examples_of(x, np.floor(x[:, 0] * n_bands) % n_classes)
    rules = fit(examples.take(np.arange(12_000)))
    assert accuracy(rules, examples) > 0.995 and size(rules) <= 2 * n_bands


def test_comparisons_do_not_grow_with_the_square_of_the_columns():
    x = np.random.default_rng(0).integers(3, size=(400, 500))
    cells = {awkward.labels("c", 3).renamed(f"c{i}"): values for i, values in enumerate(x)}
    formulas = allowed(candidates_of(awkward.table(cells, 1.0 * (x[7] == x[30])))).values()
    pairs = [each for each in formulas if isinstance(each, SameLabel) and not each.negated]
    assert SameLabel("c7", "c30") in pairs and len(pairs) <= len(x)


def test_columns_with_thousands_of_labels_are_compared():
    billing, shipping = np.random.default_rng(0).integers(3000, size=(2, 2000))
    shipping[::2] = billing[::2]
    city = awkward.labels("billing", 3000)
    data = awkward.table({city: billing, city.renamed("to"): shipping}, 1.0 * (billing == shipping))
    candidates = candidates_of(data)
    literals = {formula: literal for literal, formula in allowed(candidates).items()}
    bits = candidates.bits[literals[SameLabel("billing", "to")] >> 1]
    np.testing.assert_array_equal(candidates.training.layout.unpack(bits), data.Y)


def test_of_thousands_of_labels_the_telling_one_is_kept():
    codes = np.random.default_rng(0).integers(3000, size=30_000)
    column = awkward.labels("a", 3000)
    candidates = candidates_of(awkward.table({column: codes}, 1.0 * (codes == 2500)))
    assert OneOf("a", (column.values[2500],)) in allowed(candidates).values()
    assert len(candidates.bits) <= 512
