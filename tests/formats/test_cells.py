"""Cells as other readers than Orange's leave them, in the types that tables give them."""

import math
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from databases import database
from exported import ALL_ENGINES, assert_exports_give, run_python, run_sql
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import domain_of, labels_of, model_of

from orangecontrib.deeprules.formats.sql.literals import number_literal
from orangecontrib.deeprules.logic.conditions import Comparison, Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.frame import Attribute

NUMERIC = domain_of([Attribute("x"), Attribute("z")], "0123")
PORTABLE = [(engine, None) for engine in ALL_ENGINES[:3]]
EVERY = [*PORTABLE, *((engine, engine) for engine in ALL_ENGINES)]
on_every_engine = pytest.mark.parametrize(("engine", "dialect"), EVERY)


def with_typical(model, **typical):
    return model.with_rules(replace(model.rules, typical=tuple(typical.items())))


def which_label(*labels):
    """Class 1 for the first label, 2 for the second, 3 for a blank and 0 for any other."""
    tests = (OneOf("x", (label,)) for label in labels[:2])
    return model_of(*tests, Missing("x"), domain=domain_of([Attribute("x", labels)], "0123"))


def assert_gives(labels, model, cells, engine, dialect, kind=None):
    rows = [cell if isinstance(cell, dict) else {"x": cell} for cell in cells]
    assert run_python(model.to_python(), rows) == [*labels]
    types = kind if isinstance(kind, dict) else kind and dict.fromkeys(rows[0], kind)
    assert run_sql(engine, model.to_sql(dialect=dialect), rows, types) == [*labels]


@on_every_engine
def test_labels_are_exact_but_for_the_spaces_around_them(engine, dialect):
    cells = "Köln", " Köln", "a\\b ", "köln", "Koln", "A\\B", "?", " ?", "", "NA", "na", None
    assert_gives("112000333303", which_label("Köln", "a\\b"), cells, engine, dialect)


@on_every_engine
def test_what_training_knew_as_labels_stays_labels(engine, dialect):
    assert_gives("12033", which_label("NA", ""), ["NA", "", "a", "?", None], engine, dialect)
    assert_gives("12003", which_label("a", "a "), ["a", "a ", " a", "a  ", None], engine, dialect)
    assert_gives("1120", which_label(" a", " b"), [" a", "a", " b", "c"], engine, dialect)
    assert_gives("120", which_label("1", "1.0"), ["1", "1.0", "01"], engine, dialect)


@on_every_engine
@pytest.mark.parametrize("kind", ["INTEGER", "DOUBLE", "DECIMAL(6, 2)"])
def test_numerals_may_come_as_numbers(engine, dialect, kind):
    for labels in ("4", "10"), ("4.0", "10.0"), ("004", "+10"):
        assert_gives("1203", which_label(*labels), [4, 10, 40, None], engine, dialect, kind)


@on_every_engine
def test_truth_words_may_come_as_truth_values(engine, dialect):
    for labels in ("TRUE", "FALSE"), ("true", "false"), ("True", "False"):
        assert_gives("123", which_label(*labels), [True, False, None], engine, dialect, "BOOLEAN")


@pytest.mark.parametrize("engine", ["duckdb", "postgresql"])
@pytest.mark.parametrize("labels", [("yes", "no"), ("1", "0")])
def test_a_loader_may_take_other_words_for_truth_values(engine, labels):
    sql, rows = which_label(*labels).to_sql(dialect=engine), [{"x": True}, {"x": False}]
    assert run_sql(engine, sql, rows, {"x": "BOOLEAN"}) == ["1", "2"]


@on_every_engine
def test_columns_of_different_types_have_the_same_label(engine, dialect):
    domain = domain_of([Attribute(name, ("1", "4", "10")) for name in "xz"], "0123")
    model = model_of(SameLabel("x", "z"), SameLabel("x", "z", negated=True), domain=domain)
    pairs = (4, 4.0), (10, 10.0), (1, 10.0), (10, None), (None, 4.0)
    rows = [{"x": x, "z": z} for x, z in pairs]
    types = {"x": "INTEGER", "z": "DOUBLE"}
    assert_gives("11210", with_typical(model, z="10"), rows, engine, dialect, types)


@pytest.mark.parametrize("column", ["CHAR(6)", "TEXT CHARACTER SET latin1", "ENUM('Köln', 'b')"])
def test_mysqls_types_of_text(column):
    assert_gives("12", which_label("Köln", "b"), ["Köln", "b"], "mysql", "mysql", column)


@pytest.mark.parametrize("typical", [{}, {"x": -3.0}, {"x": 3.0}, {"x": 30.0}])
@pytest.mark.parametrize(
    "formula", [Range("x", 24), Range("x", None, 24), Range("x", -5, -1), Comparison("x", "z", 1)]
)
def test_nan_and_marks_among_numbers_are_blanks(formula, typical):
    model = with_typical(model_of(formula, Missing("x"), domain=NUMERIC), **typical)
    labels = labels_of(model.rules, [{"x": x, "z": 1.0} for x in (9, 100, -2.5, None, None, None)])
    rows = [{"x": x, "z": 1.0} for x in ("9", " 100", "-2.5", "?", "", " NA")]
    for engine, dialect in ("sqlite", None), ("sqlite", "sqlite"), ("mysql", "mysql"):
        assert_gives(labels, model, rows, engine, dialect)
    assert_gives(labels, model, rows, "sqlite", None, "DOUBLE")
    rows = [{"x": x, "z": 1.0} for x in (9, 100, -2.5, "NaN", "NaN", None)]
    for engine in "duckdb", "postgresql":
        for dialect in None, engine:
            rows = [row | {"x": row["x"] and str(row["x"])} for row in rows]
            assert_gives(labels, model, rows, engine, dialect, "DOUBLE")


@on_every_engine
@pytest.mark.parametrize("kind", ["INTEGER", "DECIMAL(12, 2)", "DOUBLE"])
def test_ratios_and_differences_are_those_of_floats(engine, dialect, kind):
    above, below = (Comparison("x", "z", *sides, True) for sides in ((0.45, None), (None, -1)))
    model = model_of(above, below, Comparison("x", "z", 3e9), domain=NUMERIC)
    pairs = (1, 2), (45, 100), (1, 0), (-1, 0), (0, 0), (-3, 2), (2 * 10**9, -(2 * 10**9) - 1)
    assert_gives("1012023", model, [{"x": x, "z": z} for x, z in pairs], engine, dialect, kind)


def test_sqlite_reads_every_number_exactly():
    chance = random.Random(0)
    values = [round(chance.uniform(-9, 9), chance.randrange(1, 17)) for _ in range(10_000)]
    values += [chance.random() * 10.0 ** chance.randrange(-323, 308) for _ in range(10_000)]
    for value in values:
        assert database("sqlite").run(f"SELECT {number_literal(value, True)}") == [(value,)]


@settings(max_examples=40)
@given(st.floats(allow_nan=False))
def test_thresholds_part_neighbouring_floats(threshold):
    model = model_of(Range("x", threshold), Range("x", None, threshold), domain=NUMERIC)
    rows = [{"x": math.nextafter(threshold, way)} for way in (-math.inf, threshold, math.inf)]
    assert_exports_give(labels_of(model.rules, rows), model, rows)


@pytest.mark.parametrize("missing", [pd.NA, pd.NaT, np.float32("nan"), np.datetime64("NaT")])
@pytest.mark.parametrize("meaning", [(None,), (None, True), (("a", "b"),), (("1", "2"),)])
def test_python_takes_a_data_frames_missing_values(missing, meaning):
    model = model_of(Missing("x"), domain=domain_of([Attribute("x", *meaning)], "01"))
    assert run_python(model.to_python(), [{"x": missing}, {"x": 1}]) == ["1", "0"]


def test_python_names_the_column_that_is_absent_or_holds_no_number():
    source = model_of(Range("x", 0), domain=NUMERIC).to_python()
    assert run_python(source, [{" x": 1}]) == ["1"]
    with pytest.raises(KeyError, match="x"):
        run_python(source, [{"z": 1}])
    with pytest.raises(ValueError, match="'x' holds '1,5'"):
        run_python(source, [{"x": "1,5"}])
