"""The formula for a cell: what LibreOffice makes of it, and Excel's limits."""

from dataclasses import replace
from datetime import date, datetime, time

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900
from sheets import recalculated
from strategies import domain_of, model_of

from orangecontrib.deeprules.logic.conditions import (
    Comparison,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from orangecontrib.deeprules.logic.formula import AtLeast, Concept, Or
from orangecontrib.deeprules.logic.frame import Attribute

DAY, NEW_YEAR = 86400.0, 1577836800.0


def model(*formulas, labels=None, is_time=False, classes="0123", **typical):
    domain = domain_of([Attribute(name, labels, is_time) for name in "xz"], classes)
    made = model_of(*formulas, domain=domain)
    return made.with_rules(replace(made.rules, typical=tuple(typical.items())))


def which_label(*labels):
    return model(*(OneOf("x", (each,)) for each in labels), Missing("x"), labels=labels)


def assert_sheets_give(cases, **options):
    """A case is a model, the cells of x or pairs of x and z, and their classes."""

    def rows(cells):
        pairs = (cell if isinstance(cell, tuple) else (cell, None) for cell in cells)
        return [{"z": z, "x": x} for x, z in pairs]

    sheets = [(rows(cells), [each.to_spreadsheet]) for each, cells, _ in cases]
    found = [column for (column,) in recalculated(*sheets, **options)]
    assert found == [[*labels] for *_, labels in cases]


def test_numbers_and_labels():
    sides = Range("x", 24), Range("x", None, 0), Missing("x")
    ratios = Comparison("x", "z", 0.45, None, True), Comparison("x", "z", None, -1, True)
    odd = "=1+1", '"), "', "007"
    cases = [
        (model(*sides), [25, 24, 0, " 100", "9", None, "", "?", " NA"], "102103333"),
        (model(*sides, x=30.0), [None, "?", 0], "112"),
        (model(*sides), ["much"], ["#VALUE!"]),
        (model(*ratios), [(1, 2), (45, 100), (1, 0), (-1, 0), (0, 0), (1, None)], "101200"),
        (model(*ratios, z=4.0), [(1, None), (2, None), (None, 1)], "010"),
        (which_label("red", "r*"), ["red", " red", "RED", "r*", "rx", "?", None, 0], "11020330"),
        (which_label("NA", "a  b"), ["NA", "a  b", "a b", "?"], "1203"),
        (which_label("007", "0"), ["007", 7, "7", 0, None, 1], "110230"),
        (which_label("true", "false"), [True, False, "true", "TRUE", None], "12103"),
        (which_label("1.50", "2"), [1.5, "1.50", 2, "2"], "1122"),
        (model(SameLabel("x", "z"), labels=("a", "A")), [("a", "a"), ("a", "A"), None], "100"),
        (model(SameLabel("x", "z"), labels=("true", "false"), z="true"), [True, False], "10"),
        (model(*sides[:2], classes=odd), [30, 0, 1], [odd[1], odd[2], odd[0]]),
    ]  # fmt: skip
    assert_sheets_give(cases)


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_dates_are_the_sheets_dates(epoch):
    later = NEW_YEAR + 8 * 3600 + 20 * 60
    starts = later, just_under(NEW_YEAR), -80 * 365 * DAY
    dated = model(*(Range("x", start, None, True) for start in starts), is_time=True)
    within = model(Comparison("x", "z", high=180 * DAY, is_time=True), is_time=True, z=NEW_YEAR)
    moments = datetime(2020, 1, 1, 8, 20, 1), datetime(2020, 1, 1, 8, 20)
    spans = [(datetime(2020, 6, 29, 8, 20, second), moments[1]) for second in (0, 1)]
    cases = [
        (dated, [*moments, date(2020, 1, 1), date(2019, 12, 31), "2020-01-02", None], "122310"),
        (within, [*spans, date(2020, 6, 29), date(2020, 6, 30), None], "10100"),
        (model(Range("x", 30000, None, True), is_time=True), [time(8, 20), time(8, 20, 1)], "01"),
    ]
    assert_sheets_give(cases, epoch=epoch)


def test_the_header_says_where_the_columns_are():
    both = model(Comparison("x", "z", 1))
    formula = both.to_spreadsheet([" x", None, *map(str, range(700)), "z"], row=7)
    assert "$A7" in formula and "$AAA7" in formula


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((["z"],), ValueError, "no column 'x'"),
        ((["x", "x"],), ValueError, "2 columns named 'x'"),
        (([""] * 16_384 + ["x"],), ValueError, "16,384"),
        (("x,z",), TypeError, "header must be"),
        ((["x"], 0), ValueError, "row must be"),
        ((["x"], 2.5), ValueError, "row must be"),
    ],
)
def test_a_wrong_argument_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        model(Range("x", 0)).to_spreadsheet(*arguments)


def doubled(levels):
    formula = Range("x", 0)
    for level in range(levels):
        formula = Concept(f"C{level}", AtLeast(1, (formula, formula)))
    return formula


@pytest.mark.parametrize(
    ("past_a_limit", "message"),
    [
        (model(Or(tuple(Range("x", i, i + 0.5) for i in range(150)))), "8,192 characters"),
        (model(doubled(40)), "8,192 characters"),
        (model(*(Range("x", -i) for i in range(70))), "64 levels"),
        (which_label("a" * 256, "b"), "255 characters"),
        (which_label("\N{GRINNING FACE}" * 128, "b"), "255 characters"),
        (which_label("a\x01", "b"), "cannot hold"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_excel_cannot_hold_is_refused(past_a_limit, message):
    with pytest.raises(ValueError, match=message):
        past_a_limit.to_spreadsheet(["x"])


def test_a_function_gets_at_most_255_arguments():
    labels = tuple(f"L{number}" for number in range(300))
    many = model(Or(tuple(OneOf("x", (label,)) for label in labels)), labels=labels)
    first, second = many.to_spreadsheet(["x"]).split("OR(")[1:]
    assert (first.count("EXACT"), second.count("EXACT")) == (254, 46)
    assert_sheets_give([(many, ["L0", "L299", "L300"], "110")])
