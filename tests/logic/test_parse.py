import math
import pickle
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from strategies import ATTRIBUTES, CLASSES, decision_lists, holds, labels_of, rows

from orangecontrib.deeprules.logic.conditions import Comparison, Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.formula import ALWAYS, Concept, Or, Score, Total, conditions
from orangecontrib.deeprules.logic.frame import Attribute
from orangecontrib.deeprules.logic.parse import MAX_LENGTH, MAX_NESTING, ParseError, parse
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.logic.text import formula_line, rules_text

Y = Attribute("y", CLASSES)
STATUS = Attribute("status", ("good", "bad"))
COLUMNS = [
    *map(Attribute, ["age", "debt", "income", "max HR", "width (cm)", "days in care", "km/h"]),
    *map(Attribute, ["Rate", "rate", "patient's age"]),
    Attribute("opened", is_time=True),
    Attribute("closed", is_time=True),
    Attribute("smoker", ("no", "yes")),
    Attribute("insured", ("no", "yes")),
    Attribute("sugar > 120", ("0", "1")),
    Attribute("rooms", ("10", "2", "3")),
    Attribute("grade", ("A", "B", "C")),
    Attribute("job", ("self employed", "not known", "it's odd", "R&D", "smoker")),
]


def sixty(names):
    return tuple((name, 60.0) for name in names)


def read(formula, rest="", typical=None):
    return parse(f"IF {formula} THEN bad ELSE good\n{rest}", COLUMNS, STATUS, typical)


def rules_of(*formulas):
    branches = (Branch(formula, 1, (0.5, 0.5)) for formula in formulas)
    return DecisionList(STATUS.labels, (*branches, Branch(ALWAYS, 0, (0.5, 0.5))))


class TestLaws:
    @given(decision_lists(), rows, st.sampled_from([20, 88, math.inf]), st.booleans())
    def test_what_a_model_prints_reads_back(self, rules, rows, width, is_bare):
        again = parse(rules_text(rules, "y", width, ["A note."], is_bare), ATTRIBUTES, Y, sixty)
        assert labels_of(again, rows) == labels_of(rules, rows)
        assert [*map(formula_line, again.formulas)] == [*map(formula_line, rules.formulas)]
        assert again.focus == (None if is_bare else rules.focus)

    @given(st.lists(st.text(), min_size=6, max_size=6, unique=True), st.text())
    @example(["a / b", "a", "b", "a - b", "where", "always"], "b")
    @example(["sum of points", "a #1", "any of", "blanks stand for", "nan", "x between 1"], "1")
    @example(["a 'b", "c' d", "infinity", "a 2", "elif", "A 'B"], "5%)")
    @example(["a/b", "a", "b", "b-a", "a-", "at most 2 of"], "")
    def test_any_names_and_labels_read_back(self, names, label):
        first, second, third, fourth, concept, score = names
        columns = [*map(Attribute, names[:3]), Attribute(fourth, (label, label + " "))]
        ratio = Comparison(second, third, 1, is_ratio=True)
        items = Range(first, 1), ratio, Comparison(first, second, 0), Comparison(third, second, 2)
        named = Concept(concept, Or((OneOf(fourth, (label,)), Missing(first))))
        rules = rules_of(named, Total(Score(score, items, (1, 2, -3, 4)), 1))
        target = STATUS._replace(name=concept)
        assert parse(rules_text(rules, concept), columns, target).formulas == rules.formulas

    @given(st.floats(allow_nan=False) | st.floats(-1e10, 1e10), st.booleans(), st.booleans())
    def test_any_threshold_reads_back(self, threshold, is_time, is_pair):
        names = ("closed", "opened") if is_time else ("debt", "income")
        kind, names = (Comparison, names) if is_pair else (Range, names[:1])
        rules = rules_of(kind(*names, high=threshold, is_time=is_time))
        assert parse(rules_text(rules, "status"), COLUMNS, STATUS).formulas == rules.formulas

    @given(st.decimals(-(10**9), 10**9, places=6), st.sampled_from("<≤>≥="))
    def test_a_typed_threshold_prints_as_typed(self, number, sign):
        typed = f"age {sign} {number.normalize() + 0:f}"
        assert formula_line(read(typed).formulas[0]) == typed

    @given(decision_lists(), rows)
    def test_not_is_true_of_just_the_other_rows(self, rules, rows):
        _, _, rest = rules_text(rules, "y").partition("\n\n")
        # The difference and the ratio of two infinities are no number, and satisfy nothing.
        rows = [row for row in rows if not math.isinf(row["x"] or 0)]
        for formula in rules.formulas:
            again = parse(
                f"IF NOT ({formula_line(formula)}) THEN no ELSE no\n{rest}", ATTRIBUTES, Y
            )
            for row in rows:
                was_true = holds(formula, row, rules.typical)
                assert holds(again.formulas[0], row, again.typical) != was_true

    @given(decision_lists(), st.data())
    def test_damaged_text_is_read_or_refused_at_a_place_in_it(self, rules, data):
        text = rules_text(rules, "y", is_bare=True)
        start = data.draw(st.integers(0, len(text)))
        junk = st.sampled_from([*"()[]{}\"'`,<=/-#\\\n", "NOT ", " if ", "1e999", "C1", "Score"])
        text = text[:start] + data.draw(junk | st.text(max_size=3)) + text[start:][start % 7 :]
        try:
            assert parse(text, ATTRIBUTES, Y).classes == CLASSES
        except ParseError as error:
            assert 0 <= error.start <= error.end <= len(text)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("age<=5", "age ≤ 5"),
        ("AGE >= +.5", "age ≥ 0.5"),
        ("5 < age", "age > 5"),
        ("age > −1e3", "age > -1000"),
        ("income > 50 000", "income > 50000"),
        ("65 > age >= 18", "18 ≤ age < 65"),
        ("age between 18 and 65 and smoker", '18 ≤ age ≤ 65 AND smoker = "yes"'),
        ("age == 3", "age = 3"),
        ("age = '3'", "age = 3"),
        ("age != 3", "age < 3 OR age > 3"),
        ("age in (1,200)", "age = 1 OR age = 200"),
        ("max\u00a0hr > 1", "max HR > 1"),
        ('"max HR" > 1', "max HR > 1"),
        ("patient’s age > 1", "patient's age > 1"),
        ("Rate > rate", "Rate > rate"),
        ("width (cm) > 1 and days in care < 2", "`width (cm)` > 1 AND `days in care` < 2"),
        ("sugar > 120 = 1", '`sugar > 120` = "1"'),
        ("`sugar > 120` is true", '`sugar > 120` = "1"'),
        ("debt/income > 45%", "debt / income > 0.45"),
        ("km/h/age > 1", "km/h / age > 1"),
        ("debt - income <= 0", "debt ≤ income"),
        ("debt < age < income", "age > debt AND age < income"),
        ("closed-opened < 2 weeks", "closed − opened < 14 days"),
        ("opened >= '2024/1/31'", "opened ≥ 2024-01-31"),
        ("opened < 2024-01-31T18:30+01:00", "opened < 2024-01-31 17:30:00"),
        ("smoker = YES", 'smoker = "yes"'),
        ("smoker = 1", 'smoker = "yes"'),
        ("smoker <> insured", "smoker ≠ insured"),
        ("job = smoker", 'job = "smoker"'),
        ("job is not self employed", 'job ≠ "self employed"'),
        ("job = not known", 'job = "not known"'),
        ("job in [R&D, 'it's odd']", 'job in {"R&D", "it\'s odd"}'),
        ("job not in {“R&D”, ‘it’s odd’,}", 'job not in {"R&D", "it\'s odd"}'),
        ("rooms = 2.0", 'rooms = "2"'),
        ("rooms >= 3", 'rooms in {"10", "3"}'),
        ("grade < c", 'grade ≤ "B"'),
        ("grade > C", "FALSE"),
        ("age is null || debt is not missing", "age is missing OR debt is known"),
        ("age > 1 or age > 2 && age > 3", "age > 1 OR (age > 2 AND age > 3)"),
        ("not age > 1 and smoker", '(age ≤ 1 OR age is missing) AND smoker = "yes"'),
        ("not not age > 1", "age > 1"),
        ("any of (age > 1,2 < debt)", "age > 1 OR debt > 2"),
        ("none of (age is missing, debt is known)", "age is known AND debt is missing"),
        ("age > 1  # agreed, (in May)\n", "age > 1"),
    ],
)
def test_what_people_type(typed, printed):
    assert formula_line(read(typed).formulas[0]) == printed


@pytest.mark.parametrize(
    "text",
    [
        "if age > 5 then bad else good",
        "\ufeffIF age > 5\r\nTHEN Status = 'BAD'\r\nELSE status is “good”\r\n",
        "IF age > 5\rTHEN: bad\rOTHERWISE: good",
        "If (age > 5), then bad; else good;",
        "old = age > 5\nIF OLD THEN bad ELSE good",
        "IF old THEN bad ELSE good where old := age > 5",
        "IF s >= 2 THEN bad ELSE good WHERE s := 2 points if age > 5, −1 if age < 0",
        "IF age > 9 THEN bad\nIF age > 7 THEN bad ELIF age > 5 THEN bad ELSE good",
        "IF exactly 1 of (age > 5, age > 99) THEN bad ELSE good",
        "IF at most 1 of (age > 5, age > 0, age > 99) THEN good ELSE bad",
    ],
)
def test_forms_of_one_rule(text):
    rules = parse(text, COLUMNS, STATUS)
    assert labels_of(rules, [{"age": 5}, {"age": 6}]) == ["good", "bad"]


@pytest.mark.parametrize("classes", [("0", "1"), ("1.0", "0.0"), ("Yes", "No"), ("false", "true")])
def test_then_1_else_0(classes):
    rules = parse("IF age > 5 THEN 1 ELSE 0", COLUMNS, Attribute("y", classes))
    assert labels_of(rules, [{"age": 6}])[0] in ("1", "1.0", "Yes", "true")


def test_text_of_release_1_keeps_its_meaning():
    columns = [*COLUMNS, Attribute("debt / income"), Attribute("city where born", ("a",))]
    text = """IF C1 AND debt / income > 0.5
THEN status = "bad" (>99.9%)
ELSE status = "good" (88%)

WHERE
C1 := city where born = "a" OR smoker ≠ insured

debt / income is a derived column: its values are those after preprocessing.
`days in care` is given in UTC, not in the table's time zone.
"""
    rules = parse(text, columns, STATUS, sixty)
    assert rules.typical == ()
    assert conditions(*rules.formulas) == [
        OneOf("city where born", ("a",)),
        SameLabel("smoker", "insured", True),
        Range("debt / income", 0.5),
    ]


def test_blanks_are_typical_values_only_where_the_text_is_silent():
    tests = "not age > 1 and debt > 1 and income > 1 and (rate > 1 or rate is missing)"
    rules = read(tests, "blanks stand for debt = 5\nblanks fail conditions on income", sixty)
    assert rules.typical == (("age", 60), ("debt", 5))
    assert formula_line(rules.formulas[0]).startswith("age ≤ 1 AND")


def test_a_stated_order_replaces_the_tables():
    rules = read("grade >= A", "grade is ordered C < A < B")
    assert labels_of(rules, [{"grade": each} for each in "ABC"]) == ["bad", "bad", "good"]


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("▸", "no rule"),
        ("▸age > 5", "Write IF"),
        ("IF ▸aeg > 5 THEN bad ELSE good", "Did you mean age?"),
        ("IF ▸smokr = insured THEN bad ELSE good", "Did you mean smoker?"),
        ("IF ▸'smokr' = yes THEN bad ELSE good", "Did you mean smoker?"),
        ("IF 5 < ▸aeg THEN bad ELSE good", "Did you mean age?"),
        ("IF debt / ▸incme > 1 THEN bad ELSE good", "Did you mean income?"),
        ("IF debt > ▸incme THEN bad ELSE good", "Did you mean income?"),
        ("IF width (cm) > 1 AND\n▸aeg > 1 THEN bad ELSE good", "Did you mean age?"),
        ("IF age > 5\r\nAND job = ▸'self-employd' THEN bad ELSE good", '"self employed"?'),
        ("\ufeffIF age > 5 THEN ▸bda ELSE good", 'Did you mean "bad"?'),
        ("IF age > 5 THEN ▸1 ELSE 0", "status has no label '1'"),
        ("IF age > 5 THEN ▸state = bad ELSE good", "The target is status"),
        ("IF ▸status = bad THEN bad ELSE good", "is the target"),
        ("IF ▸RATE > 5 THEN bad ELSE good", "could be Rate or rate"),
        ("IF age > 5 ▸ADN debt < 2 THEN bad ELSE good", "Did you mean AND?"),
        ("IF age > 5 ▸THNE status = bad ELSE good", "Did you mean THEN?"),
        ("IF age > 5\n▸debt < 2 THEN bad ELSE good", "Expected THEN, AND or OR"),
        ("IF age > 5 AND ▸THEN bad ELSE good", "Expected a condition"),
        ("IF age > 5 THEN bad▸\n", "a last ELSE"),
        ("IF ▸(age > 5 THEN bad ELSE good", "never closed"),
        ("IF age in (1, 5▸] THEN bad ELSE good", "closes none"),
        ("IF age in ▸[1, 5] THEN bad ELSE good", "interval"),
        ('IF job = ▸"R&D THEN bad ELSE good', "quote is not closed"),
        ("IF income > ▸50,000 THEN bad ELSE good", "no commas"),
        ("IF ▸age THEN bad ELSE good", "needs a sign"),
        ("IF 1 < ▸age > 5 THEN bad ELSE good", "same way"),
        ("IF debt > ▸0.4 * income THEN bad ELSE good", "ratio or a difference"),
        ("IF opened > ▸2020 THEN bad ELSE good", "not a date"),
        ("IF opened > ▸01/02/2020 THEN bad ELSE good", "not a date"),
        ("IF opened > ▸2020-02-30 THEN bad ELSE good", "not a date"),
        ("IF closed - opened > ▸180 THEN bad ELSE good", "180 days"),
        ("IF age > ▸opened THEN bad ELSE good", "both hold numbers"),
        ("IF ▸at least 3 of (smoker, insured) THEN bad ELSE good", "only 2"),
        ("IF a THEN bad ELSE good WHERE\na := b\nb := ▸a", "in terms of itself"),
        ("IF a THEN bad ELSE good WHERE\na := smoker\n▸a := insured", "defined twice"),
        ("IF s > 1 THEN bad ELSE good WHERE s := ▸+0.5 if smoker", "whole numbers"),
        ("IF ▸aeg > 1 THEN bad ELSE good\nBLANKS stand for aeg = 1", "Did you mean age?"),
        ("IF age > 1 THEN bad ELSE good\nBLANKS stand for age = ▸old", "not a number"),
        ("ALWAYS good\ngrade is ordered A ▸> B", "from the lowest up"),
        ("IF ▸__import__ = 1 THEN bad ELSE good", "No column"),
    ],
)
def test_a_slip_gets_its_place_and_cause(marked, words):
    with pytest.raises(ParseError) as caught:
        parse(marked.replace("▸", ""), COLUMNS, STATUS)
    error = pickle.loads(pickle.dumps(caught.value))
    before = marked.partition("▸")[0].lstrip("\ufeff").split("\n")
    assert words in str(error)
    assert (error.line, error.column) == (len(before), len(before[-1]) + 1)


def chain_of_concepts(length, step=1):
    lines = [f"c{n} := c{n + 1} AND c{n + 1}" for n in range(length)]
    return "\n".join([*lines, f"c{length} := smoker"][::step])


@pytest.mark.parametrize(
    ("formula", "rest", "words"),
    [
        ("smoker" + " " * MAX_LENGTH, "", "the limit is"),
        ("(" * 5000 + "smoker" + ")" * 5000, "", "nest"),
        ("age > " + "1" * 1_100_000, "", "not a number"),
        ("NOT " * 5000 + "smoker", "", "nest"),
        ("c0", chain_of_concepts(2000), "nest"),
        ("smoker", chain_of_concepts(2000, -1), "nest"),
        ("exactly 1 of (insured, " * 40 + "smoker" + ")" * 40, "", "at most"),
    ],
    ids=["long", "brackets", "digits", "nots", "concepts", "unused concepts", "doubling"],
)
def test_text_past_a_limit_is_refused(formula, rest, words):
    with pytest.raises(ParseError, match=words):
        read(formula, rest)


def test_text_at_the_limits_is_read_and_printed():
    nested = "smoker"
    for level in range(MAX_NESTING - 1):
        nested = f"age > {level} {'AND' if level % 2 else 'OR'} ({nested})"
    for rules in read(nested), read("NOT c0", chain_of_concepts(45)):
        text = rules_text(rules, "status")
        assert rules_text(parse(text, COLUMNS, STATUS), "status") == text


def test_lark_is_loaded_only_to_read():
    code = "import sys, orangecontrib.deeprules.logic.parse; assert 'lark' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
