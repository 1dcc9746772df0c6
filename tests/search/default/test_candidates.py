"""The conditions that the search may use, and their thresholds."""

import math

import awkward
import numpy as np
import pytest
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from searching import never_cancel, trainings

from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.formula import columns, count_conditions
from orangecontrib.deeprules.orange.learners.training import to_examples
from orangecontrib.deeprules.search.default.conditions.candidates import Candidates
from orangecontrib.deeprules.search.default.kernels.arrays import FORBIDDEN
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.default.training import Training
from orangecontrib.deeprules.search.thresholds import short_threshold


def allowed(candidates):
    """Each literal that can be said, and its formula."""
    literals = np.flatnonzero(candidates.prices.T.ravel() < FORBIDDEN).tolist()
    return {literal: candidates.formula(literal) for literal in literals}


def candidates_of(data):
    examples = to_examples(data)
    return Candidates(Training(examples), Settings(), never_cancel)


@settings(max_examples=25)
@given(trainings(), st.booleans(), st.booleans())
def test_a_literals_bits_are_its_formulas_rows(training, negation, compare_columns):
    options = Settings(negation=negation, compare_columns=compare_columns)
    candidates = Candidates(training, options, never_cancel)
    formulas = allowed(candidates)
    for literal, formula in formulas.items():
        rows = training.layout.unpack(candidates.bits[literal >> 1])
        np.testing.assert_array_equal(rows ^ bool(literal & 1), training.truth(formula))
    kinds = set(map(type, formulas.values()))
    assert kinds - {Missing} == {OneOf, Range, *[SameLabel] * compare_columns}
    differs = (each.negated for each in formulas.values() if isinstance(each, OneOf | SameLabel))
    assert any(differs) == negation


@settings(max_examples=25)
@given(trainings(), st.lists(strategies.formulas(), max_size=3))
def test_any_formulas_join_a_copy(training, extra):
    candidates = Candidates(training, Settings(), never_cancel)
    before = allowed(candidates)
    extended, literals = candidates.with_formulas(extra)
    assert [extended.formula(literal) for literal in literals] == extra
    assert allowed(candidates) == before and before.items() <= allowed(extended).items()
    numbers = {}
    for literal, formula in allowed(extended).items():
        rows = training.layout.unpack(extended.bits[literal >> 1])
        np.testing.assert_array_equal(rows ^ bool(literal & 1), training.truth(formula))
        assert extended.sizes[literal >> 1] == count_conditions(formula)
        family = extended.family[literal >> 1]
        assert numbers.setdefault(tuple(columns(formula)), family) == family
    assert len(set(numbers.values())) == len(numbers)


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


@given(st.floats(allow_nan=False), st.floats(allow_nan=False), st.booleans())
def test_a_threshold_parts_its_two_values(below, above, is_time):
    assume(below < above and below != -math.inf)
    threshold = short_threshold(below, above, is_time)
    assert below <= threshold < above and math.isfinite(threshold)


@pytest.mark.parametrize(
    ("below", "above", "expected"),
    [(4.97, 5.02, 5), (1, 2, 1.5), (-3, 4, 0), (0.1231, 0.1248, 0.124), (1900, 2300, 2000)],
)
def test_a_threshold_is_short(below, above, expected):
    assert short_threshold(below, above) == expected


def test_a_time_is_cut_at_midnight():
    assert short_threshold(3 * 86400 - 5000, 3 * 86400 + 100, is_time=True) == 3 * 86400
