from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import ATTRIBUTES, CLASSES, decision_lists, frame_of, labels_of, rows

from orangecontrib.deeprules.core.editing import edits, thresholds
from orangecontrib.deeprules.core.editing.histogram import histogram
from orangecontrib.deeprules.core.editing.steps import stakes_at
from orangecontrib.deeprules.core.editing.suggestions import suggestions
from orangecontrib.deeprules.core.outline import Outline
from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.logic.parse import parse
from orangecontrib.deeprules.logic.rules import Goal
from orangecontrib.deeprules.logic.text import formula_line, rules_text
from orangecontrib.deeprules.logic.typical import typical_values
from orangecontrib.deeprules.search.examples import Examples

COLUMNS = [*map(Attribute, "abn"), Attribute("g", tuple("PQR")), Attribute("day", is_time=True)]
Y = Attribute("y", ("0", "1"))
RULE = """IF C AND a > 0.9 THEN 1 ELSE IF S >= 2 THEN 1
ELSE IF at least 2 of (C, n < 3, g = P) THEN 0 ELSE 0
WHERE C := a > 0.1 OR b > 0.2
S := +2 if C, -1 if n = 4"""


def examples_of(concept, n_rows=600):
    random = np.random.default_rng(0)
    whole = random.integers([6, 3, 400], size=(n_rows, 3)) * [1, 1, 86400]
    x = np.c_[random.random((n_rows, 2)), whole]
    return Examples(Frame(COLUMNS, x), Y.labels, concept(*x.T).astype(int), np.ones(n_rows))


def at(path, text=RULE, examples=None):
    rules = parse(text, COLUMNS, Y, examples and partial(typical_values, examples.frame))
    if examples:
        rules = rules.recounted(examples.frame, examples.y, examples.weights)
    return rules, Outline(rules).by_path[path]


def words(rules):
    return " ".join(rules_text(rules, "y", is_bare=True).partition("BLANKS")[0].split())


def some_node(data, rules):
    return data.draw(st.sampled_from(Outline(rules).nodes))


@pytest.mark.parametrize(
    ("path", "present", "absent"),
    [
        ("B1.1.2", "IF C THEN", "0.9"),
        ("B1", "IF S ≥ 2", "0.9"),
        ("B2.1", "ELSE IF at least", "S :="),
        ("B3.1.2", 'IF C AND g = "P"', "at least"),
        ("D1.1", "C := b > 0.2", "a > 0.1"),
        ("D1", "IF a > 0.9", "C"),
        ("S1.1", "points -1 if n = 4", "+2"),
        ("S1", "IF C AND a > 0.9", "S ≥"),
    ],
)
def test_dropping(path, present, absent):
    text = words(edits.dropped(*at(path)))
    assert present in text and absent not in text


def test_dropping_the_last_condition_leaves_the_default():
    assert words(edits.dropped(*at("B1.1", "IF a > 1 THEN 1 ELSE 0"))) == 'ALWAYS y = "0"'


@given(decision_lists(), rows, st.data())
def test_what_an_edit_gives_can_be_printed_and_read(rules, rows, data):
    node = some_node(data, rules)
    if edits.can_be_dropped(node):
        for edited in edits.dropped(rules, node), edits.renamed(rules, node, "new: name", ["x"]):
            again = parse(rules_text(edited, "y"), ATTRIBUTES, Attribute("y", CLASSES))
            assert labels_of(again, rows) == labels_of(edited, rows)
        assert labels_of(edited, rows) == labels_of(rules, rows)


@pytest.mark.parametrize(
    ("path", "old", "uses"),
    [("D1", "C", 4), ("B1.1.1", "C", 4), ("B2.1", "S", 2), ("B1.1", "?", 2)],
)
def test_a_new_name_reaches_every_use(path, old, uses):
    text = words(edits.renamed(*at(path), "Frail", "ab")).replace(",", " ").replace("(", " ")
    assert text.split().count("Frail") == uses and old not in text.split()


@pytest.mark.parametrize("name", ["S", "a", " "])
def test_a_name_must_be_free(name):
    with pytest.raises(ValueError, match="taken|empty"):
        edits.renamed(*at("D1"), name, "ab")


@pytest.mark.parametrize(
    ("before", "side", "value", "after"),
    [
        ("a > 0.5", 0, 0.3, "a > 0.3"),
        ("a < 0.5", 0, 0.0, "a < 0"),
        ("0 <= a <= 1", 0, 0.25, "0.25 ≤ a ≤ 1"),
        ("0 < a < 1", 1, 0.25, "0 < a < 0.25"),
        ("n = 1", 0, 2.0, "n = 2"),
        ("a > b", 0, 0.1, "a − b > 0.1"),
        ("g <= P", 0, 1.0, 'g ≤ "Q"'),
        ("S >= 1", 0, 0.0, "S ≥ 0"),
    ],
)
def test_a_moved_threshold_keeps_its_sign(before, side, value, after):
    formula = at("B1.1", f"IF {before} THEN 1 ELSE 0 WHERE S := +1 if a > 0")[1].formula
    assert formula_line(thresholds.moved(formula, thresholds.sides(formula)[side], value)) == after


def test_thresholds_cannot_cross():
    interval = Range("a", 1, 2)
    with pytest.raises(ValueError, match="cannot pass"):
        thresholds.moved(interval, thresholds.sides(interval)[0], 3)


@pytest.mark.parametrize(
    ("test", "step"), [("b > 0.5", 0.005), ("n >= 2", 1), ("day > 1970-03-01", 2 * 86400)]
)
def test_a_histogram_has_the_rows_that_come_to_the_branch(test, step):
    examples = examples_of(lambda a, b, *_: b > 0.5)
    found = histogram(*at("B2.1", f"IF a > 0.5 THEN 1 IF {test} THEN 1 ELSE 0"), examples)
    left = examples.y[examples.frame.column("a") <= 0.5]
    assert found.counts.sum(axis=0).tolist() == np.bincount(left).tolist()
    assert found.step == pytest.approx(step)


@given(decision_lists(), rows)
def test_any_threshold_has_a_histogram_and_can_be_typed(rules, rows):
    examples = Examples(frame_of(rows), CLASSES, np.arange(len(rows)) % 3, np.ones(len(rows)))
    for node in filter(thresholds.has_threshold, Outline(rules).nodes):
        found = histogram(rules, node, examples)
        assert 1 <= len(found.counts) <= 60 and (np.diff(found.edges) > 0).all()
        write = thresholds.value_writer(node.formula)
        for value in *found.ticks(5), *(side.value for side in thresholds.sides(node.formula)):
            assert thresholds.typed_value(node.formula, write(value)) == value


@pytest.mark.parametrize(
    ("text", "path", "concept", "best"),
    [
        (
            "IF a > 0.5 THEN 1 ELSE 0",
            "B1.1",
            lambda a, b, n, g, _: (a > 0.5) & (n >= 2),
            "AND n ≥ 2",
        ),
        (
            "IF a > 0.5 THEN 1 ELSE 0",
            "B1",
            lambda a, b, n, g, _: (a > 0.5) | (g == 1),
            'OR g = "Q"',
        ),
        ("IF n > 3 THEN 1 ELSE 0", "B1.1", lambda a, b, n, g, _: n <= 1, "instead, n ≤ 1"),
        ("ALWAYS 0", "B1", lambda *x: x[4] >= 90 * 86400, 'IF day ≥ 1970-04-01 THEN "1"'),
        ("ALWAYS 0", "B1", lambda a, b, n, g, _: g != 2, 'IF g ≠ "R" THEN "1"'),
        (
            "IF S >= 2 THEN 1 ELSE 0 WHERE S := +1 if a > 0.5, +1 if b > 0.5",
            "S1",
            lambda a, b, n, g, _: 1 * (a > 0.5) + (b > 0.5) + (g == 0) >= 2,
            '+1 if g = "P"',
        ),
    ],
)
def test_the_missing_condition_is_suggested_first(text, path, concept, best):
    examples = examples_of(concept)
    first, *_ = suggestions(*at(path, text, examples), examples)
    assert (first.text, first.unit) == (best, "rows")
    assert (first.rules.predict(first.rules.truth(examples.frame)) == examples.y).all()


@settings(max_examples=40)
@given(decision_lists(), rows, st.data())
def test_a_gain_is_what_the_edit_sets_right(rules, rows, data):
    frame, y = frame_of(rows), np.arange(len(rows)) % 3
    rules, examples = replace(rules, goal=None), Examples(frame, CLASSES, y, np.ones(len(y)))

    def right(rules):
        return sum(np.array(labels_of(rules, rows)) == np.array(CLASSES)[y])

    found = suggestions(rules, some_node(data, rules), examples)
    assert [each.gain for each in found] == sorted((each.gain for each in found), reverse=True)
    for each in found:
        assert each.unit == "bits" or each.gain == right(each.rules) - right(rules)


def test_no_condition_is_suggested_where_dropping_does_as_well():
    examples = examples_of(lambda a, *_: a > 0.5)
    rules, node = at("B1.1.2", "IF a > 0.5 AND b > 0.5 THEN 1 ELSE 0", examples)
    assert suggestions(rules, node, examples) == []


def test_tiers_of_one_class_gain_bits():
    examples = examples_of(lambda a, b, n, g, day: (a > 0.5) & (g == 0) & (b > 0.7))
    first, *_ = suggestions(*at("B1.1", "IF a > 0.5 THEN 0 ELSE 0", examples), examples)
    assert first.unit == "bits" and first.text.startswith("AND")


@pytest.mark.parametrize(
    ("goal", "is_dearer"),
    [
        (None, False),
        (Goal("miss_cost", 5), True),
        (Goal("balanced"), True),
        (Goal("min_recall", 0.7), True),
    ],
)
def test_a_goal_prices_a_miss(goal, is_dearer):
    examples = examples_of(lambda a, b, *_: a * b > 0.6)
    rules, node = at("B1.1", "IF a > 0.5 THEN 1 ELSE 0", examples)
    (instead, *_), _ = stakes_at(replace(rules, goal=goal, focus=1), node, examples)
    assert (instead.if_true.max() > -2 * instead.if_true.min()) == is_dearer
