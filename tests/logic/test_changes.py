"""The fewest changes that give another class: against brute force, and as people read them."""

from dataclasses import replace
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import Table
from Orange.preprocess import Normalize

from orangecontrib.deeprules.logic.conditions import (
    Comparison,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from orangecontrib.deeprules.logic.explain import changes as search
from orangecontrib.deeprules.logic.explain import explain
from orangecontrib.deeprules.logic.formula import (
    ALWAYS,
    And,
    AtLeast,
    Or,
    Score,
    Total,
    columns,
    conditions,
)
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.logic.rules import Branch, DecisionList

DAY = 86400.0


def rules_of(formula):
    return DecisionList(("no", "yes"), (Branch(formula, 1, (0, 1)), Branch(ALWAYS, 0, (1, 0))))


def changes_of(formula, is_time=False, trained=(), **row):
    """A label stands in a column that knows no other."""
    labels = {name: (value,) for name, value in row.items() if isinstance(value, str)}
    attributes = [Attribute(name, labels.get(name), is_time) for name in row]
    values = np.array([[0 if name in labels else value for name, value in row.items()]], float)
    return explain(rules_of(formula), Frame(attributes, values), "y", trained).changes


def escapes(rules, frame, grids, n_changes):
    """Whether any values from the grids, in that many columns, change the one row's class."""
    own = rules.predict(rules.truth(frame))[0]
    for names in combinations(columns(*rules.formulas), n_changes):
        values = np.array(list(product(*(grids[name] for name in names))))
        rows = np.tile(frame.matrix, (len(values), 1))
        rows[:, [frame.positions[name] for name in names]] = values
        if (rules.predict(rules.truth(Frame(frame.attributes, rows))) != own).any():
            return True
    return False


def grids_of(rules, attributes, numbers):
    blanks = {each.column for each in conditions(*rules.formulas) if isinstance(each, Missing)}
    return {
        name: [*(range(len(labels)) if labels else numbers), *[np.nan] * (name in blanks)]
        for name, labels, _ in attributes
    }


@settings(max_examples=100)
@given(strategies.decision_lists(), strategies.rows)
def test_the_changes_give_their_class_and_no_fewer_do(rules, rows):
    numbers = [*strategies.NUMBERS, *strategies.TIMES, -3, -1, 0.2, 1, 2, 4, 6, 1e17, 1e301]
    for row in rows[:4]:
        frame = strategies.frame_of([row])
        found = explain(rules, frame, "y")
        changes = found.changes
        assert changes.is_fewest
        if changes:
            assert all(row[change.column] == change.old != change.new for change in changes)
            changed = row | {change.column: change.new for change in changes}
            assert strategies.labels_of(rules, [changed]) == [changes.label] != [found.label]
        grids = grids_of(rules, frame.attributes, numbers)
        assert not any(escapes(rules, frame, grids, n) for n in range(1, len(changes) or 3))


def random_formula(random, leaves, depth):
    if depth == 0 or random.random() < 0.25:
        return leaves[random.integers(len(leaves))]
    parts = tuple(random_formula(random, leaves, depth - 1) for _ in range(random.integers(2, 6)))
    if random.random() < 0.5:
        return AtLeast(int(random.integers(1, len(parts) + 1)), parts)
    points = tuple(random.choice([-2, 1, 1, 2, 3], len(parts)).tolist())
    least = int(random.integers(1, 6))
    return Total(Score("S", parts, points), least, least + 1 if random.random() < 0.2 else None)


def fewest_by_brute_force(rules, attributes, grid, row):
    rows = np.array(list(product(grid, repeat=len(attributes))), float)
    own = rules.predict(rules.truth(Frame(attributes, row[None])))
    others = rows[rules.predict(rules.truth(Frame(attributes, rows))) != own]
    return min((others != row).sum(axis=1).tolist(), default=0)


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_many_changes_in_shared_columns_are_as_few_as_by_brute_force(seed):
    random, labels = np.random.default_rng(seed), ("a", "b", "c")
    attributes = [Attribute(f"x{number}", labels) for number in range(8)]
    leaves = [OneOf(each.name, (label,)) for each in attributes for label in labels[:2]]
    leaves += [SameLabel("x0", "x1"), SameLabel("x1", "x2", negated=True)]
    rules = rules_of(And(tuple(random_formula(random, leaves, 2) for _ in range(2))))
    row = random.choice([0.0, 1, 2, 2, 2, 2], len(attributes))
    changes = explain(rules, Frame(attributes, row[None]), "y").changes
    assert changes.is_fewest
    assert len(changes) == fewest_by_brute_force(rules, attributes, range(3), row)


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_columns_that_are_compared_move_together(seed):
    random, attributes = np.random.default_rng(seed), [Attribute(name) for name in "abc"]

    def test():
        first, second = random.permutation(list("abc"))[:2].tolist()
        side = float(random.integers(-2, 4))
        sides = [(side, None), (None, side), (side, side + 1)][random.integers(3)]
        if random.random() < 0.35:
            return Range(first, *sides)
        return Comparison(first, second, *sides, is_ratio=bool(random.random() < 0.4))

    rules, row = rules_of(And(tuple(test() for _ in range(4)))), random.integers(-3, 5, 3) * 1.0
    changes = explain(rules, Frame(attributes, row[None]), "y").changes
    on_grid = fewest_by_brute_force(rules, attributes, np.arange(-5, 6, 0.5), row)
    assert changes.is_fewest and (0 < len(changes) <= on_grid or not on_grid)


@pytest.mark.parametrize(
    "condition, old, new",
    [
        (Range("x", 24), 20, 25),
        (Range("x", 24), 30, 24),
        (Range("x", just_under(1)), 3, 0),
        (Range("x", just_under(1), 1), 1, 0),
        (Range("x", just_under(0), 0), 0, 1),
        (Range("x", 0.5), 0, 1),
        (Range("x", 0.55), 0.2, 0.56),
        (Range("x", 1.5), 0.123456789, 1.51),
        (Range("x", 0.1, 0.1001), 0, 0.1001),
        (Range("x", 2, 9), 8, 10),
        (Range("x", 5), np.inf, 5),
        (Range("x", 5), np.nan, 6),
    ],
)
def test_a_number_is_near_and_plain(condition, old, new):
    assert changes_of(condition, x=old)[0].new == new


def test_dates_stay_dates():
    soon = Comparison("closed", "opened", high=180 * DAY, is_time=True)
    (change,) = changes_of(And((soon, Range("opened", -1e9, None, True))), True, closed=0, opened=0)
    assert str(change).endswith(("to 1970-07-01", "to 1969-07-04"))


def test_a_ratio_moves_in_the_units_of_its_columns():
    (change,) = changes_of(Comparison("debt", "income", 0.45, is_ratio=True), debt=500, income=1000)
    assert change[:4] == ("debt", 500, 450, "no")


def test_of_single_changes_the_smallest_is_given():
    either = Or((Range("far", 200), Range("near", 101)))
    assert str(changes_of(either, far=100, near=100)[0]) == "near from 100 to 102"


def test_of_equally_many_changes_the_smallest_are_given():
    parts = tuple(Range(name, limit) for name, limit in zip("abcd", (30, 11, 20, 12), strict=True))
    changes = changes_of(AtLeast(2, parts), **dict.fromkeys("abcd", 10))
    assert [(change.column, change.new) for change in changes] == [("b", 12), ("d", 13)]


def test_labels_come_from_the_model_when_the_row_knows_only_its_own():
    trained = [Attribute("c", ("red", "blue"))]
    assert changes_of(OneOf("c", ("red",)), trained=trained, c="red")[0].new == "blue"
    grades = LabelRange("grade", tuple("ABCDE"), None, "B")
    assert changes_of(grades, grade="E")[0].new == "B"


def test_a_value_is_erased_only_where_the_model_speaks_of_blanks():
    assert not changes_of(Or((Range("x", 5), Range("x", None, 5))), x=1)
    assert str(changes_of(Missing("x"), x=1)[0]) == "x from 1 to missing"


def test_a_blank_is_filled_with_the_typical_value_if_that_does():
    rules = replace(rules_of(Or((Missing("x"), Range("x", None, 3)))), typical=(("x", 40.0),))
    assert explain(rules, Frame([Attribute("x")], np.array([[np.nan]])), "y").changes[0].new == 40


def test_changes_are_in_the_units_of_the_row_that_was_given():
    iris = Table("iris")
    normalized = Normalize()(iris)
    model = strategies.model_of(Range("petal length", -0.7), domain=normalized.domain)
    (change,) = model.explain(iris[0]).changes
    assert (change.old, change.label) == (1.4, "Iris-versicolor") and 2.5 < change.new < 2.6
    assert "after preprocessing" in str(model.explain(normalized[0]).changes)


@pytest.mark.parametrize("k", [1, 30, 60])
def test_wide_counts_are_solved_exactly(k):
    names = [f"x{number}" for number in range(60)]
    changes = changes_of(AtLeast(k, tuple(Range(x, 0) for x in names)), **dict.fromkeys(names, 0))
    assert len(changes) == k and changes.is_fewest


def test_out_of_work_the_answer_holds_and_says_that_it_may_not_be_the_least():
    random, names = np.random.default_rng(0), [f"x{number}" for number in range(40)]
    pairs = {tuple(sorted(random.choice(names, 2, replace=False).tolist())) for _ in range(120)}
    cover = And(tuple(Or((Range(a, 0), Range(b, 0))) for a, b in sorted(pairs)))
    row = dict.fromkeys(names, 0)
    impossible = And((cover, AtLeast(35, tuple(Range(name, None, 0) for name in names))))
    with patch.object(search, "MOST_WORK", 200_000):
        changes = changes_of(cover, **row)
    assert changes.label == "yes" and not changes.is_fewest and "fewer may do" in str(changes)
    with patch.object(search, "MOST_WORK", 100):
        assert changes_of(cover, **row).label == "yes"
        changes = changes_of(impossible, **row)
    assert not changes and not changes.is_fewest and "too large" in str(changes)
