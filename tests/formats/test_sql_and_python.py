import math
import random
import sqlite3
from bisect import bisect_left
from datetime import date, datetime, timedelta, timezone

import duckdb
import numpy as np
import pandas as pd
import pytest
from exported import ENGINES, assert_exports_give, run_python, run_sql
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import domain_of, labels_of, model_of

from orangecontrib.deeprules.formats import sql_conditions
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range
from orangecontrib.deeprules.logic.formula import And, AtLeast, Concept, Or
from orangecontrib.deeprules.logic.frame import Attribute

NUMERIC = domain_of([Attribute("x")], "01")
DATED = domain_of([Attribute("x", is_time=True)], "0123")
NUMBERS = [{"x": value} for value in (None, -1.0, 0.25, 2.75, 20.25, 41.5, 900.25, 1e9)]
POSITIVE = Range("x", 0)


def nested(levels, join, formula=POSITIVE):
    for level in range(levels):
        formula = join(level, formula)
    return formula


def alternating(level, inner):
    return (
        And((Range("x", level / 9), inner)) if level % 2 else Or((Range("x", None, level), inner))
    )


def voting(level, inner):
    return AtLeast(2, (Range("x", level), Range("x", None, 2 * level), inner))


@pytest.mark.parametrize(
    "formula",
    [
        Or(tuple(Range("x", i, i + 0.5) for i in range(1500))),
        AtLeast(30, tuple(Range("x", i) for i in range(1100))),
        nested(100, alternating),
        nested(18, voting),
    ],
    ids=["long OR", "long vote", "deep", "deep votes"],
)
def test_long_and_deep_formulas_fit_the_parsers(formula):
    model = model_of(formula, domain=NUMERIC)
    labels = labels_of(model.rules, NUMBERS)
    assert set(labels) == {"0", "1"}
    assert_exports_give(labels, model, NUMBERS)


@pytest.mark.parametrize("join", [alternating, voting])
@pytest.mark.parametrize("domain", [NUMERIC, DATED], ids=["numbers", "times"])
@pytest.mark.parametrize("innermost", [Range("x", -1e-300), Range("x", -1, -1e-300), Missing("x")])
def test_the_deepest_sql_runs_and_deeper_is_refused(join, domain, innermost):
    def deep(levels):
        return model_of(nested(levels, join, innermost), domain=domain)

    def is_refused(levels):
        try:
            deep(levels).to_sql()
        except ValueError as error:
            return "nested too deeply" in str(error)
        return False

    levels = bisect_left(range(200), True, key=is_refused)
    assert 10 < levels < 200
    expression = deep(levels - 1).to_sql()
    for engine in ENGINES:
        assert run_sql(engine, expression, NUMBERS) == labels_of(deep(levels - 1).rules, NUMBERS)
    assert run_python(deep(200).to_python(), NUMBERS) == labels_of(deep(200).rules, NUMBERS)


def test_sql_is_indented_as_the_formula_is_nested():
    domain = domain_of([Attribute("x"), Attribute("colour of the wall", ("red", "tan"))], "01")
    red, tan = (OneOf("colour of the wall", (label,)) for label in ("red", "tan"))
    vote = AtLeast(2, (red, Range("x", None, 2.5), Or((tan, And((red, Range("x", None, 0.1)))))))
    assert model_of(And((Range("x", None, 9), vote)), tan, domain=domain).to_sql() == (
        """CASE
  WHEN
    "x" <= 9
    AND (
      CASE WHEN "colour of the wall" = 'red' THEN 1 ELSE 0 END
      + CASE WHEN "x" <= 2.5 THEN 1 ELSE 0 END
      + CASE WHEN
        "colour of the wall" = 'tan'
        OR ("colour of the wall" = 'red' AND "x" <= 0.1e0)
      THEN 1 ELSE 0 END
      >= 2
    )
  THEN '1'
  WHEN "colour of the wall" = 'tan' THEN '0'
  ELSE '0'
END"""
    )


def test_labels_that_are_numerals_may_come_as_numbers():
    model = model_of(OneOf("legs", ("4",)), domain=domain_of([Attribute("legs", ("2", "4"))], "01"))
    rows = [{"legs": value} for value in (4, 4.0, 2, None)]
    assert run_python(model.to_python(), rows) == ["1", "1", "0", "0"]
    for engine in ENGINES:
        assert run_sql(engine, model.to_sql(), rows) == ["1", "1", "0", "0"]


def test_concepts_that_double_at_each_level_are_refused_in_sql_and_short_in_python():
    formula = nested(40, lambda level, inner: Concept(f"C{level}", Or((inner, inner))))
    model = model_of(formula, domain=NUMERIC)
    with pytest.raises(ValueError, match="too long for SQL"):
        model.to_sql()
    assert run_python(model.to_python(), NUMBERS[:3]) == ["0", "0", "1"]


def test_sqlite_reads_every_number_exactly():
    chance = random.Random(0)
    values = [round(chance.uniform(-9, 9), chance.randrange(1, 17)) for _ in range(10_000)]
    values += [chance.random() * 10.0 ** chance.randrange(-323, 308) for _ in range(10_000)]
    database = sqlite3.connect(":memory:")
    for value in values:
        assert database.execute(f"SELECT {sql_conditions._number(value)}").fetchone() == (value,)
    database.close()


@settings(max_examples=40)
@given(st.floats(allow_nan=False))
def test_thresholds_part_neighbouring_floats(threshold):
    model = model_of(Range("x", threshold), domain=NUMERIC)
    rows = [{"x": math.nextafter(threshold, way)} for way in (-math.inf, threshold, math.inf)]
    assert_exports_give(labels_of(model.rules, rows), model, rows)


@pytest.mark.parametrize("domain", [NUMERIC, DATED])
def test_nan_is_missing(domain):
    model = model_of(Range("x", 0), Missing("x", negated=True), domain=domain)
    expression = model.to_sql().replace('"x"', "CAST('NaN' AS DOUBLE)")
    assert run_sql("duckdb", expression, [{"x": 1}]) == ["0"]
    assert run_python(model.to_python(), [{"x": math.nan}]) == ["0"]


@pytest.mark.parametrize("missing", [pd.NA, pd.NaT, np.float32("nan"), np.datetime64("NaT")])
@pytest.mark.parametrize("meaning", [(None,), (None, True), (("a", "b"),), (("1", "2"),)])
def test_python_takes_a_data_frames_missing_values(missing, meaning):
    model = model_of(Missing("x"), domain=domain_of([Attribute("x", *meaning)], "01"))
    assert run_python(model.to_python(), [{"x": missing}, {"x": 1}]) == ["1", "0"]


NOON = datetime(2020, 1, 5, 12)
MIDNIGHT = NOON.replace(hour=0)
STEPS = (timedelta(0), timedelta(microseconds=1), timedelta(seconds=1), timedelta(days=1))
TIMES = [start + sign * step for start in (NOON, MIDNIGHT) for step in STEPS for sign in (1, -1)]
FORMS = {
    "TEXT": [
        str,
        datetime.isoformat,
        lambda time: time.isoformat(timespec="microseconds") + "Z",
        lambda time: time.isoformat(timespec="microseconds") + "000",
        lambda time: time.replace(tzinfo=timezone.utc).isoformat(),
        lambda time: str(time).removesuffix(" 00:00:00"),
    ],
    "DOUBLE": [lambda time: time.replace(tzinfo=timezone.utc).timestamp()],
    "TIMESTAMP": [str],
}


def dated_models():
    noon, midnight = (time.replace(tzinfo=timezone.utc).timestamp() for time in (NOON, MIDNIGHT))
    for cuts in (noon, midnight), (math.nextafter(noon, 0), math.nextafter(midnight, 0)):
        yield model_of(*(Range("x", cut, None, True) for cut in cuts), Missing("x"), domain=DATED)


def expected(model, times):
    rows = [{"x": time.replace(tzinfo=timezone.utc).timestamp()} for time in times]
    return labels_of(model.rules, rows)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("model", list(dated_models()))
def test_sql_takes_dates_as_text_seconds_and_native_types(model, engine):
    for kind, forms in FORMS.items():
        rows = [{"x": form(time)} for form in forms for time in TIMES] + [{"x": None}]
        labels = run_sql(engine, model.to_sql(), rows, {"x": kind})
        assert labels == [*expected(model, TIMES) * len(forms), "3"]
    days = [MIDNIGHT + timedelta(days=step) for step in (-1, 0, 1)]
    rows = [{"x": str(day.date())} for day in days]
    assert run_sql(engine, model.to_sql(), rows, {"x": "DATE"}) == expected(model, days)


@pytest.mark.parametrize("model", list(dated_models()))
def test_python_takes_dates_as_text_seconds_and_objects(model):
    east = timezone(timedelta(hours=2))
    objects = [
        lambda t: t,
        np.datetime64,
        lambda t: t.replace(tzinfo=timezone.utc).astimezone(east),
    ]
    for form in (*FORMS["TEXT"], *FORMS["DOUBLE"], *objects):
        rows = [{"x": form(time)} for time in TIMES]
        assert run_python(model.to_python(), rows) == expected(model, TIMES)
    assert run_python(model.to_python(), [{"x": date(2020, 1, 5)}]) == expected(model, [MIDNIGHT])


@pytest.mark.parametrize("model", list(dated_models()))
def test_sql_takes_times_with_an_offset(model):
    times = [*TIMES, *(NOON + timedelta(hours=hours) for hours in range(-80, 80, 7))]
    labels = expected(model, times)
    for minutes in -720, -210, -30, 60, 345, 840:
        zone = timezone(timedelta(minutes=minutes))
        zoned = [time.replace(tzinfo=timezone.utc).astimezone(zone) for time in times]
        texts = [text for time in zoned for text in written_with_offset(time)]
        for engine in ENGINES:
            found = run_sql(engine, model.to_sql(), [{"x": text} for text in texts])
            assert found == np.repeat(labels, len(texts) // len(times)).tolist()


def written_with_offset(time):
    yield time.isoformat()
    yield str(time).removesuffix(":00")
    yield time.strftime("%Y-%m-%d %H:%M:%S.%f %z")
    yield time.isoformat(timespec="auto" if time.second or time.microsecond else "minutes")


@pytest.mark.parametrize("model", list(dated_models()))
def test_duckdbs_own_zone_does_not_matter(model):
    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'America/St_Johns'")
        query = f"SELECT {model.to_sql()} FROM (SELECT CAST(? AS TIMESTAMPTZ) AS x)"
        found = [database.execute(query, [f"{time}Z"]).fetchone()[0] for time in TIMES]
    assert found == expected(model, TIMES)


def test_a_time_of_day_needs_no_date():
    model = model_of(Range("x", 12 * 3600, None, True), Range("x", 0, None, True), domain=DATED)
    rows = [{"x": time} for time in ("00:00:00", "09:30", "12:00", "12:00:00", "12:00:01", None)]
    labels = ["0", "2", "2", "2", "1", "0"]
    assert run_python(model.to_python(), rows) == labels
    for engine in ENGINES:
        for kind in "TEXT", "TIME":
            assert run_sql(engine, model.to_sql(), rows, {"x": kind}) == labels


@pytest.mark.parametrize(
    "text",
    [
        '"; DROP TABLE t; --',
        "' OR 1=1 --",
        '"""\nraise SystemExit',
        "\\",
        "%s ? $1 :a",
        "sum",
        "a\n  b",
        "row",
    ],
)
def test_names_and_labels_stay_text(text):
    domain = domain_of([Attribute(text, (text, "b"))], ("no", text))
    model = model_of(Concept(text, AtLeast(1, (OneOf(text, (text,)),))), domain=domain)
    assert_exports_give([text, "no"], model, [{text: text}, {text: "b"}])


def test_names_that_sql_cannot_hold_are_refused():
    domain = domain_of([Attribute("age"), Attribute("Age"), Attribute("a\0")], "01")
    model = model_of(And((Range("age", 1), Range("Age", None, 1))), domain=domain)
    with pytest.raises(ValueError, match="'age' and 'Age'"):
        model.to_sql()
    assert run_python(model.to_python(), [{"age": 2, "Age": 0}]) == ["1"]
    with pytest.raises(ValueError, match="cannot hold"):
        model_of(Range("a\0", 1), domain=domain).to_sql()


def test_an_absent_column_is_an_error():
    model = model_of(Range("x", 0), domain=NUMERIC)
    with pytest.raises(sqlite3.OperationalError, match="t.x"):
        run_sql("sqlite", model.to_sql(table="t"), [{"z": 1}])
    with pytest.raises(KeyError, match="x"):
        run_python(model.to_python(), [{"z": 1}])
