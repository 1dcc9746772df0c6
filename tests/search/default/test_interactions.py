"""Concepts whose columns say nothing alone, and the scans that find them."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learned import fit, labelled, numbers, predictions, probabilities
from scipy.stats import chi2_contingency
from searching import never_cancel

from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import columns, count_conditions, depth, scores
from orangecontrib.deeprules.search.default.evolve.reading import count_negations
from orangecontrib.deeprules.search.default.interactions.bins import Bins
from orangecontrib.deeprules.search.default.interactions.grid import Axis, fit_grid
from orangecontrib.deeprules.search.default.interactions.pairs import PairTables
from orangecontrib.deeprules.search.default.interactions.parities import best_parities
from orangecontrib.deeprules.search.default.interactions.synthesis import Synthesis
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.default.training import Training


def selected(x, n_address):
    return x[n_address + 2 ** np.arange(n_address) @ x[:n_address], np.arange(x.shape[1])]


def has_pair(x):
    return (np.diff(np.sort(x, axis=0), axis=0) == 0).any(axis=0)


def odd(x):
    return x.sum(axis=0) % 2


#: Columns, their labels or 0 for numbers, rows, noise, the concept and its shortest known size.
CONCEPTS = {
    "2 bits of 500": (500, 2, 1500, 0.1, lambda x: odd(x[[7, 300]]), 4),
    "3 bits of 100": (100, 2, 2000, 0.1, lambda x: odd(x[40:43]), 5),
    "5 bits of 10": (10, 2, 1000, 0, lambda x: odd(x[::2]), 8),
    "3 numbers": (12, 0, 3000, 0.05, lambda x: odd(x[:3] > 0.3), 5),
    "checkerboard": (6, 0, 5000, 0, lambda x: odd((x[:2] * 4).astype(int)), 7),
    "noisy board of 6": (6, 0, 10_000, 0.05, lambda x: odd((x[:2] * 6).astype(int)), 11),
    "exactly two": (6, 3, 700, 0, lambda x: (x == 0).sum(axis=0) == 2, 7),
    "multiplexer": (37, 2, 8000, 0.05, lambda x: selected(x, 5), 94),
    "multiplexer beside a column": (21, 2, 8000, 0, lambda x: x[20] | selected(x, 4), 47),
    "within a group": (40, 2, 3000, 0.05, lambda x: x[0] & odd(x[1:4]), 6),
    "within a small group": (
        *(20, 0, 6000, 0),
        lambda x: np.where(x[0] > 0.85, odd(x[1:4] > 0.5), x[4] > 0.5),
        8,
    ),
    "beside a strong column": (30, 0, 4000, 0.05, lambda x: (x[0] > 0.7) | odd(x[1:3] > 0.5), 5),
    "one of two parities": (30, 2, 4000, 0, lambda x: np.where(x[0], odd(x[1:4]), odd(x[4:6])), 11),
    "a pair": (7, 11, 25_000, 0, lambda x: has_pair(x[:5]), 55),
    "three labels": (20, 3, 3000, 0, lambda x: x[:3].sum(axis=0) % 3 == 0, 8),
    "three classes": (30, 3, 3000, 0.05, lambda x: (x[4] + x[9]) % 3, 12),
}


def drawn(n_columns, n_labels, n_rows, noise, concept, seed):
    random = np.random.default_rng(seed)
    x = random.random((n_columns, n_rows))
    x = (x * n_labels).astype(int) if n_labels else x
    y = np.asarray(concept(x), int)
    y = (y + (random.random(n_rows) < noise)) % (y.max() + 1)
    return (labelled if n_labels else numbers)(x, y)


def accuracy(name, seed, **options):
    n_columns, n_labels, n_rows, noise, concept, _ = CONCEPTS[name]
    rules = fit(drawn(n_columns, n_labels, n_rows, noise, concept, seed), **options)
    test = drawn(n_columns, n_labels, 2000, 0, concept, 100)
    return np.mean(predictions(rules, test) == test.y), rules


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", CONCEPTS)
def test_a_hidden_concept_is_learned_in_few_conditions(name, seed):
    right, rules = accuracy(name, seed)
    assert right > 0.99 and count_conditions(*rules.formulas) <= 1.25 * CONCEPTS[name][-1]


def test_a_column_that_changes_no_majority_does_not_hide_a_parity():
    random = np.random.default_rng(0)
    x = random.integers(2, size=(40, 4000))
    examples = labelled(x, np.where(x[0], random.random(4000) < 0.9, odd(x[1:4])))
    assert {"c0", "c1", "c2", "c3"} == set(columns(*fit(examples).formulas))


def test_within_two_levels_a_parity_is_an_or_of_ands():
    right, rules = accuracy("3 bits of 100", 0, max_depth=2)
    assert right == 1 and depth(*rules.formulas) <= 2


def test_without_counting_a_parity_is_ands_and_ors():
    right, rules = accuracy("5 bits of 10", 0, at_least=False)
    assert right == 1 and count_conditions(*rules.formulas) <= 28 and not scores(*rules.formulas)


@pytest.mark.parametrize(
    ("part", "name"),
    [("interactions", "3 bits of 100"), ("crossover", "a pair")],
)
def test_a_concept_is_missed_without_the_part_that_finds_it(part, name):
    assert accuracy(name, 0, without=frozenset([part]))[0] < 0.95


@pytest.mark.parametrize("seed", range(3))
def test_a_pair_of_any_deck_is_said_with_equalities_at_the_shortest_size(seed):
    examples = drawn(9, 7, 15_000, 0, lambda x: has_pair(x[:5]), seed)
    rules = fit(examples, at_least=False, random_state=seed)
    np.testing.assert_array_equal(predictions(rules, examples), examples.y)
    assert (count_conditions(*rules.formulas), count_negations(*rules.formulas)) == (12 * 7, 0)


def test_a_column_with_a_direction_is_in_no_interaction():
    examples = drawn(8, 0, 2000, 0, lambda x: odd(x[:2] > 0.5), 0)
    assert columns(*fit(examples, target=1).formulas) == ["x0", "x1"]
    rules = fit(examples, target=1, directions=(("x0", 1),))
    raised = numbers(examples.frame.matrix.T + np.eye(8)[0, :, None] / 3, examples.y)
    assert (probabilities(rules, raised) >= probabilities(rules, examples))[:, 1].all()


def test_wide_noise_stays_constant_and_says_what_was_searched():
    random = np.random.default_rng(0)
    rules = fit(numbers(random.random((100, 2000)), random.random(2000) < 0.5))
    assert not rules.formulas and "any group of up to 4 columns" in rules.remarks[0]


@pytest.mark.parametrize("order", [2, 3, 4])
def test_parities_are_those_of_trying_every_group(order):
    cells = np.random.default_rng(order).random((8, 1024)) < 0.5
    words = np.packbits(cells, axis=1).view(np.int64)
    margins, members = best_parities(words[1:], words[0], 1024, order)

    def margin(group):
        return abs(1024 - 2 * odd(cells[[0, *(np.array(group) + 1)]]).sum())

    for last in range(order - 1, 7):
        best = max(margin((*first, last)) for first in combinations(range(last), order - 1))
        assert margins[last] == best == margin(members[last])


def test_a_pairs_excess_is_its_tables_chi_square_beyond_its_columns():
    examples = drawn(5, 4, 6000, 0.3, lambda x: (x[1] + x[3]) % 2, 0)
    training, x = Training(examples), examples.frame.matrix.T.astype(int)
    bins = Bins(training, examples.frame.attributes, never_cancel)
    tables = PairTables(bins, training, training.all_rows, 1)

    def surprise(cells):
        result = chi2_contingency(np.bincount(2 * cells + examples.y).reshape(-1, 2))
        return result[0] - result[2]

    for a, b in combinations(range(5), 2):
        excess = surprise(4 * x[a] + x[b]) - surprise(x[a]) - surprise(x[b])
        assert tables._excess[a, b] == pytest.approx(excess, rel=0.01, abs=0.3)
    assert tables.hidden_pairs(0) == [(1, 3)]


def test_a_grid_is_cut_where_the_class_changes():
    examples = drawn(2, 0, 4000, 0.05, lambda x: (x[0] > 0.37) ^ (abs(x[1] - 0.5) > 0.3), 0)
    training = Training(examples)
    axes, table = fit_grid(training, examples.frame.attributes, training.all_rows, 1)
    assert [*axes[0].thresholds, *axes[1].thresholds] == pytest.approx([0.37, 0.2, 0.8], abs=0.005)
    assert table.tolist() == [[1, -1, 1], [-1, 1, -1]]


@settings(max_examples=40)
@given(st.lists(st.integers(2, 3), min_size=1, max_size=4), st.integers(0, 999), st.booleans())
def test_a_tables_formula_agrees_with_each_marked_cell(shape, seed, may_count):
    random, cells = np.random.default_rng(seed), np.indices(shape).reshape(len(shape), -1)
    by_total = random.choice([-1, 1], 9)[cells.sum(axis=0)]
    marks = by_total if seed % 2 else random.choice([-1, 1], cells.shape[1])
    marks = (marks * (random.random(len(marks)) < 0.9)).astype(np.int8)
    frame = labelled(cells, marks > 0).frame
    axes = tuple(Axis(a, a.labels[:n]) for a, n in zip(frame.attributes, shape, strict=True))
    formula = Synthesis(Settings(), may_count).shortest(axes, marks.reshape(shape))
    np.testing.assert_array_equal(Truth(frame)(formula)[marks != 0], marks[marks != 0] > 0)
