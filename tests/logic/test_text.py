import math
from html.parser import HTMLParser

import pytest
from exported import run_text
from hypothesis import given
from hypothesis import strategies as st
from strategies import domain_of, model_of

from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.formula import And, AtLeast, Concept, Or
from orangecontrib.deeprules.logic.frame import Attribute
from orangecontrib.deeprules.logic.text import (
    condition_text,
    formula_line,
    formula_text,
    probability_text,
)

RED = OneOf("colour", ("red",))
WARM = Concept("C1", Or((RED, Range("x", 3))))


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
    ],
)
def test_conditions_read_one_way(condition, text):
    assert condition_text(condition) == text


def test_a_decision_list_is_indented_and_defines_each_concept_once():
    vote = AtLeast(2, (WARM, Missing("shade"), And((RED, Range("x", None, 0)))))
    assert model_of(WARM, And((Range("x", -2.5), vote))).to_text(40).splitlines() == [
        "IF C1",
        'THEN y = "<15.75" (80%)',
        "ELSE IF",
        "    x > -2.5",
        "    AND at least 2 of (",
        "        C1,",
        "        shade is missing,",
        '        colour = "red" AND x ≤ 0',
        "    )",
        'THEN y = "o\'clock" (80%)',
        'ELSE y = "no" (80%)',
        "",
        "WHERE",
        'C1 := colour = "red" OR x > 3',
    ]


def test_a_broken_part_of_at_least_is_enclosed_wherever_it_stands():
    long = And((RED, Range("x", None, 0)))
    lines = formula_text(AtLeast(2, (long, RED, long)), 20).splitlines()
    part = ["    (", '        colour = "red"', "        AND x ≤ 0", "    )"]
    assert lines == ["at least 2 of (", *part[:-1], "    ),", '    colour = "red",', *part, ")"]


@given(st.text(min_size=1).filter(lambda name: name != "y"), st.text())
def test_any_name_and_label_read_back(name, label):
    model = model_of(OneOf(name, (label,)), domain=domain_of([Attribute(name, (label,))], "01"))
    assert run_text(str(model), [{name: label}, {name: label + " "}]) == ["1", "0"]


@given(st.floats(allow_nan=False) | st.floats(-1e10, 1e10), st.booleans())
def test_a_threshold_prints_exactly(threshold, is_time):
    domain = domain_of([Attribute("x", None, is_time)], "01")
    model = model_of(Range("x", None, threshold, is_time), domain=domain)
    above = math.nextafter(threshold, math.inf)
    expected = ["1", "0" if above > threshold else "1"]
    assert run_text(str(model), [{"x": threshold}, {"x": above}]) == expected


def test_a_line_is_cut_to_length():
    assert formula_line(WARM.body, 12) == 'colour = "r…'


def test_a_probability_is_not_rounded_to_certainty():
    assert [probability_text(each) for each in (0.9999, 1, 0.255)] == [">99.9%", "100%", "25.5%"]


def test_a_notebook_shows_nested_operators_and_markup_as_text():
    class Page(HTMLParser):
        texts, tags = [], set()
        handle_data = texts.append

        def handle_starttag(self, tag, attrs):
            self.tags.add(tag)

    name = "<script>alert(1)</script>"
    formula = And((Or((OneOf(name, ("<img>",)), Missing(name))), Missing(name, True)))
    domain = domain_of([Attribute(name, ("<img>",))])
    Page().feed(model_of(formula, domain=domain)._repr_html_())
    assert Page.texts[:4] == ["IF", "ALL of", "ANY of", f'`{name}` = "<img>"']
    assert Page.tags == {"div", "b", "details", "summary"}
