"""Whatever the model and the rows, each export gives the class, probability, score and branch."""

import math
from datetime import timedelta

import numpy as np
import pytest
import sqlglot
import strategies
from exported import ALL_ENGINES, python_of, run_sql
from hypothesis import given, settings
from sheets import recalculated
from sqlglot import exp
from strategies import ATTRIBUTES, CLASSES, decision_lists, frame_of

from orangecontrib.deeprules.formats.python import to_python
from orangecontrib.deeprules.formats.spreadsheet import to_spreadsheet
from orangecontrib.deeprules.formats.sql import DIALECTS, to_sql
from orangecontrib.deeprules.formats.sql.dialects import find_dialect
from orangecontrib.deeprules.formats.sql.writer import TooDeep
from orangecontrib.deeprules.logic.formula import scores
from orangecontrib.deeprules.logic.text import EPOCH

TYPES = {each.name: "TEXT" if each.labels else "DOUBLE" for each in ATTRIBUTES}
TIMES = [each.name for each in ATTRIBUTES if each.is_time]


def results(rules, rows):
    """Each thing that can be asked for, as the options that ask for it and the rows' values."""
    truth = rules.truth(frame_of(rows))
    found = [
        ({}, [rules.classes[outcome] for outcome in rules.predict(truth)]),
        ({"branch": True}, rules.route(truth).tolist()),
        ({"probability_of": CLASSES[1]}, pytest.approx(rules.probabilities(truth)[:, 1].tolist())),
    ]
    return found + [({"score": s.name}, truth.points(s).tolist()) for s in scores(*rules.formulas)]


def queries(rules, rows, table=None, dialect=None):
    """The SQL for each of the results. The arithmetic of grades may nest too deeply."""
    for options, values in results(rules, rows):
        try:
            yield to_sql(rules, ATTRIBUTES, table, dialect, **options), values
        except TooDeep:
            assert rules.grades and "probability_of" in options


def dated(rows):
    def moment(seconds):
        return None if seconds is None else EPOCH + timedelta(seconds=seconds)

    return [row | {name: moment(row[name]) for name in TIMES} for row in rows]


def without(rows, values):
    return [{name: None if cell in values else cell for name, cell in row.items()} for row in rows]


@given(decision_lists(), strategies.rows)
def test_python(rules, rows):
    model, truth = python_of(to_python(rules, ATTRIBUTES)), rules.truth(frame_of(rows))
    assert [*map(model["predict"], rows)] == strategies.labels_of(rules, rows)
    assert [*map(model["branch"], rows)] == rules.route(truth).tolist()
    found = [[model["probability"](row, label) for label in CLASSES] for row in rows]
    np.testing.assert_allclose(found, rules.probabilities(truth))
    for score in scores(*rules.formulas):
        assert [model["score"](row, score.name) for row in rows] == truth.points(score).tolist()


@pytest.mark.parametrize("engine", ALL_ENGINES[:3])
@settings(max_examples=15)
@given(decision_lists(), strategies.rows)
def test_portable_sql(engine, rules, rows):
    for sql, values in queries(rules, rows):
        assert run_sql(engine, sql, rows, TYPES) == values


@pytest.mark.parametrize("engine", ALL_ENGINES)
@settings(max_examples=40)
@given(decision_lists(), strategies.rows)
def test_each_dialect_on_its_engine(engine, rules, rows):
    if engine == "mysql":
        rows = without(rows, (math.inf, -math.inf))
    types = TYPES | dict.fromkeys(TIMES, "DATETIME(6)" if engine == "mysql" else "TIMESTAMP")
    stored = [row | {name: row[name] and str(row[name]) for name in TIMES} for row in dated(rows)]
    for sql, values in queries(rules, rows, "t", engine):
        if engine == "mysql":  # Where no name ends in a line break.
            sql = sql.replace("\n`", "`")
            stored = [{name.strip(): cell for name, cell in row.items()} for row in stored]
        assert run_sql(engine, sql, stored, types) == values


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=15)
@given(decision_lists())
def test_each_dialect_parses_with_its_names_and_labels_whole(dialect, rules):
    tree = sqlglot.parse_one(to_sql(rules, ATTRIBUTES, dialect=dialect), find_dialect(dialect).glot)
    assert {name.name for name in tree.find_all(exp.Identifier) if name.quoted} <= TYPES.keys()
    labels = {case.args["true"].name for case in tree.args["ifs"]}
    assert labels <= {*CLASSES, "NULL"}


def test_the_spreadsheet_formula():
    lists = []
    # A sheet has no infinity or empty text, and takes numbers that agree in 15 digits for equal.
    too_close = 0.1 + 0.2, math.nextafter(5, 0), 5.0
    rows = without(strategies.random_rows(0, 25), (math.inf, -math.inf, "", *too_close))

    @settings(max_examples=60)
    @given(decision_lists())
    def collect(rules):
        lists.append(rules)

    def fitting(rules):
        for options, values in results(rules, rows):

            def formula(header, row, options=options):
                return to_spreadsheet(rules, ATTRIBUTES, header, row, **options)

            try:
                formula([*rows[0]], 99)
            except ValueError as error:
                assert "8,192" in str(error)
            else:
                yield formula, values

    collect()
    formulas, values = zip(*(each for rules in lists for each in fitting(rules)), strict=True)
    assert len(formulas) > 150
    (found,) = recalculated((dated(rows), formulas))
    for formula, cells, expected in zip(formulas, found, values, strict=True):
        assert cells == expected, formula([*rows[0]], 2)
