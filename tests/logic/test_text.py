import math
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import branches_taken, run_text
from strategies import CLASSES, branch_of, decision_lists, frame_of, holds, labels_of, rows

from orangecontrib.deeprules.formats.html import to_html
from orangecontrib.deeprules.logic.conditions import (
    Comparison,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from orangecontrib.deeprules.logic.formula import ALWAYS, And, AtLeast, Concept, Or, Score, Total
from orangecontrib.deeprules.logic.grades import Grade
from orangecontrib.deeprules.logic.rules import Branch, DecisionList, Goal
from orangecontrib.deeprules.logic.text import (
    condition_text,
    formula_line,
    formula_text,
    goal_text,
    label_text,
    rules_text,
)

RED = OneOf("colour", ("red",))
WARM = Concept("C1", Or((RED, Range("x", 3))))
RISK = Score("Risk", (Range("age", 60), WARM, Missing("pulse")), (10, 2, -1))
DAY = 86400


def rules_of(*formulas, **fields):
    """IF any of the formulas THEN "1" ELSE "0"."""
    branches = [Branch(formula, 1, (0.2, 0.8)) for formula in formulas]
    return DecisionList(("0", "1"), (*branches, Branch(ALWAYS, 0, (0.9, 0.1))), **fields)


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        (OneOf("fasting blood sugar > 120", ("1",)), '`fasting blood sugar > 120` = "1"'),
        (OneOf("a", ("b",)), 'a = "b"'),
        (SameLabel("a", "b"), "a = b"),
        (SameLabel("a", "1", True), "a ≠ `1`"),
        (OneOf("a", ("b, c", "d"), True), 'a not in {"b, c", "d"}'),
        (OneOf("a\nOR b", ("\u202e",)), '`a\\nOR b` = "\\u202e"'),
        (Missing("salt and pepper"), "`salt and pepper` is missing"),
        (Missing("温度", True), "温度 is known"),
        (Range("petal length", 2.45, 5), "2.45 < petal length ≤ 5"),
        (Range("x", 0.1 + 0.2), "x > 0.30000000000000004"),
        (Range("x", None, math.nextafter(5, 0)), "x < 5"),
        (Range("x", math.nextafter(0, -1)), "x ≥ 0"),
        (Range("day", 86400, 90000.5, True), "1970-01-02 < day ≤ 1970-01-02 01:00:00.500000"),
        (Range("day", 1e300, None, True), "day > 1e+300"),
        (Range("x", None, just_under(0.1234567890123)), "x < 0.1234567890123"),
        (Range("x", 0.00002), "x > 0.00002"),
        (Range("x", 0), "x > 0"),
        (Range("ascites", just_under(1), 1), "ascites = 1"),
        (Range("day", just_under(DAY), None, True), "day ≥ 1970-01-02"),
        (Comparison("debt", "income", 0), "debt > income"),
        (Comparison("debt", "income", None, just_under(0)), "debt < income"),
        (Comparison("debt", "income", 0, is_ratio=True), "debt / income > 0"),
        (Comparison("debt", "income", 0.45, is_ratio=True), "debt / income > 0.45"),
        (Range("debt / income", 0.45), "`debt / income` > 0.45"),
        (Comparison("a", "b", 0, 180 * DAY, is_time=True), "0 days < a − b ≤ 180 days"),
        (Comparison("a", "b", just_under(5400), is_time=True), "a − b ≥ 90 minutes"),
        (LabelRange("grade", ("A", "B", "C"), last="B"), 'grade ≤ "B"'),
        (LabelRange("grade", ("A", "B", "C"), "B", "C"), '"B" ≤ grade ≤ "C"'),
    ],
)
def test_conditions_read_one_way(condition, text):
    assert condition_text(condition) == text


def test_a_decision_list_is_indented_and_defines_each_concept_once():
    vote = AtLeast(2, (WARM, Missing("shade"), And((RED, Range("x", None, 0)))))
    rules = rules_of(WARM, And((Range("x", -2.5), vote)))
    assert rules_text(rules, "y", 40).splitlines() == [
        "IF C1",
        'THEN y = "1" ("1": 80%)',
        "ELSE IF",
        "    x > -2.5",
        "    AND at least 2 of (",
        "        C1,",
        "        shade is missing,",
        '        colour = "red" AND x ≤ 0',
        "    )",
        'THEN y = "1" ("1": 80%)',
        'ELSE y = "0" ("1": 10%)',
        "",
        "WHERE",
        'C1 := colour = "red" OR x > 3',
        "",
        "BLANKS fail conditions on colour, x",
        "",
        "# Percentages are estimated",
        "# probabilities.",
    ]


def test_tiers_of_a_score_take_a_line_each_and_state_one_class():
    rules = DecisionList(
        ("good", "bad"),
        (
            Branch(Missing("id"), 1, (0.1, 0.9), (0, 4)),
            Branch(Total(RISK, 11), 1, (0.3, 0.7), (18, 52)),
            Branch(Total(RISK, 2), 0, (0.6, 0.4), (1200, 300)),
            Branch(ALWAYS, 0, (0.95, 0.05), (0, 0)),
        ),
        typical=(("age", 55.0), ("colour", "red")),
        focus=1,
        is_weighted=True,
        remarks=("Two lines\nare one.",),
    )
    assert rules_text(rules, "y", notes=["A note."]).splitlines() == [
        "IF id is missing",
        'THEN y = "bad" ("bad": 4 of 4, 100%; est. 90%)',
        'ELSE IF Risk ≥ 11 THEN y = "bad"  ("bad": 52 of 70, 74.3%; est. 70%)',
        'ELSE IF Risk ≥ 2  THEN y = "good" ("bad": 300 of 1,500, 20%; est. 40%)',
        'ELSE                   y = "good" ("bad": no rows; est. 5%)',
        "",
        "WHERE",
        'C1 := colour = "red" OR x > 3',
        "Risk := sum of points",
        "    +10 if age > 60",
        "     +2 if C1",
        "     -1 if pulse is missing",
        "",
        'BLANKS stand for age = 55, colour = "red"',
        "BLANKS fail conditions on x",
        "",
        "# Two lines\\nare one.",
        "# Counts are of training rows; est. is the estimated probability, from weighted rows.",
        "# A note.",
    ]
    assert 'ELSE IF Risk ≥ 2\nTHEN y = "good"' in rules_text(rules, "y", 60)
    assert not {"#", "%"} & set(rules_text(rules, "y", is_bare=True))


def test_branches_of_one_class_state_the_risk_of_the_other():
    branches = Branch(RED, 0, (0.829, 0.171)), Branch(ALWAYS, 0, (0.969, 0.031))
    lines = rules_text(DecisionList(("No", "Yes"), branches), "y").splitlines()
    assert lines[1:3] == ['THEN y = "No" ("Yes": 17.1%)', 'ELSE y = "No" ("Yes": 3.1%)']


def test_of_many_classes_the_larger_shares_and_the_decided_one_are_given():
    branch = Branch(ALWAYS, 4, (0.01, 0.3, 0.6, 0.07, 0.02))
    text = rules_text(DecisionList(tuple("abcde"), (branch,), focus=1), "y")
    assert text.startswith('ALWAYS y = "e" ("b": 30%, "c" 60%, "d" 7%, "e" 2%)')
    assert "left out where under 5%" in text


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        (Goal("miss_cost", 5.0), 'a missed row of "1" costs as much as 5 false alarms'),
        (Goal("balanced"), "balanced classes"),
        (Goal("min_recall", 0.7, 0.72), 'Goal: a recall of at least 70% for "1". It is met'),
        (Goal("min_precision", 0.9, 0.625), "not met: a precision of at least 90% .* 62.5% on new"),
    ],
)
def test_a_goal_is_stated(goal, words):
    rules = rules_of(RED, focus=1, goal=goal)
    assert re.search(words, goal_text(rules))
    assert goal_text(rules) in rules_text(rules, "y", math.inf)


@given(decision_lists(), rows, st.sampled_from([30, 88, math.inf]))
def test_a_stranger_works_out_every_class_and_probability(rules, rows, width):
    text = rules_text(rules, "y", width)
    assert run_text(text, rows) == labels_of(rules, rows)
    if rules.grades:
        return
    for row, (label, figures) in zip(rows, branches_taken(text, rows), strict=True):
        branch = rules.branches[branch_of(rules, row)]
        figures = re.sub(r"\d+ of \d+, [\d.]+%; est. |no rows; est. ", "", figures[1:])
        stated = dict(re.findall(r'("[^"]*"|^):? ?([\d.]+)%', figures))
        found = [stated.get(label_text(each)) or stated[""] for each in CLASSES]
        assert np.array(found, float) / 100 == pytest.approx(branch.shares, abs=0.00051)
        assert rules.focus is not None or label_text(label) not in stated


@given(rows)
def test_the_grades_of_an_old_model_give_its_probabilities(rows):
    terms = {"C1": WARM, "x > 3": Range("x", 3)}
    grades = Grade(1, -1.5, tuple(zip(terms.values(), (2.25, -0.125), strict=True))), Grade(0, 0)
    rules = rules_of(WARM, grades=grades)
    text = rules_text(rules, "y")
    start = float(re.search(r'# "1" against "0": (\S+)', text)[1])
    added = re.findall(r"# +(\S+) if (.*)", text)
    odds = [start + sum(float(w) for w, term in added if holds(terms[term], row)) for row in rows]
    expected = rules.probabilities(rules.truth(frame_of(rows)))[:, 1]
    assert 1 / (1 + np.exp(-np.array(odds))) == pytest.approx(expected)


def test_a_broken_part_of_at_least_is_enclosed_wherever_it_stands():
    long = And((RED, Range("x", None, 0)))
    lines = formula_text(AtLeast(2, (long, RED, long)), 20).splitlines()
    part = ["    (", '        colour = "red"', "        AND x ≤ 0", "    )"]
    assert lines == ["at least 2 of (", *part[:-1], "    ),", '    colour = "red",', *part, ")"]


@given(st.text(min_size=1).filter(lambda name: name != "y"), st.text())
def test_any_name_and_label_read_back(name, label):
    text = rules_text(rules_of(OneOf(name, (label,))), "y")
    assert run_text(text, [{name: label}, {name: label + " "}]) == ["1", "0"]


@given(st.floats(allow_nan=False) | st.floats(-1e10, 1e10), st.booleans())
def test_a_threshold_prints_exactly(threshold, is_time):
    text = rules_text(rules_of(Range("x", None, threshold, is_time)), "y")
    above = math.nextafter(threshold, math.inf)
    expected = ["1", "0" if above > threshold else "1"]
    assert run_text(text, [{"x": threshold}, {"x": above}]) == expected


def test_a_line_is_cut_to_length():
    assert formula_line(WARM.body, 12) == 'colour = "r…'


def test_a_notebook_shows_nested_operators_and_markup_as_text():
    class Page(HTMLParser):
        texts, tags = [], set()
        handle_data = texts.append

        def handle_starttag(self, tag, attrs):
            self.tags.add(tag)

    name = "<script>alert(1)</script>"
    formula = And((Or((OneOf(name, ("<img>",)), Missing(name))), Missing(name, True)))
    score = Score(name, (LabelRange(name, ("<a>", "<u>"), "<u>"),), (2,))
    rules = rules_of(formula, Total(score, 1), typical=((name, "<a>"),), remarks=("<p>",))
    Page().feed(to_html(rules, "<table>", ["<br>"]))
    assert Page.texts[:4] == ["IF", "ALL of", "ANY of", f'`{name}` = "<img>"']
    assert {"+2 if", f'`{name}` ≥ "<u>"'} <= set(Page.texts)
    assert Page.tags == {"div", "b", "i", "details", "summary"}
