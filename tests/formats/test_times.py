"""Times reach SQL and Python as text, as seconds and in types of their own."""

import math
from dataclasses import replace
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pytest
from databases import database
from exported import ALL_ENGINES, ENGINES, run_python, run_sql
from strategies import domain_of, labels_of, model_of

from orangecontrib.deeprules.logic.conditions import Comparison, Missing, Range, just_under
from orangecontrib.deeprules.logic.frame import Attribute

DATED = domain_of([Attribute(name, is_time=True) for name in "xz"], "0123")
#: Each engine with each dialect that reads a time in every form.
LENIENT = [*((engine, None) for engine in (*ENGINES, "postgresql")), ("sqlite", "sqlite")]
EVERY = [*LENIENT, *((engine, engine) for engine in ALL_ENGINES[1:])]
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


def run(engine, dialect, model, values, kind="TEXT"):
    kind = kind.replace("TIMESTAMP", "DATETIME(6)") if engine == "mysql" else kind
    return run_sql(engine, model.to_sql(dialect=dialect), [{"x": x} for x in values], {"x": kind})


@pytest.mark.parametrize(("engine", "dialect"), EVERY)
@pytest.mark.parametrize("model", list(dated_models()))
def test_sql_takes_dates_as_text_seconds_and_native_types(model, engine, dialect):
    for kind, forms in FORMS.items():
        if kind == "DOUBLE" and (engine, dialect) not in LENIENT:
            continue
        values = [form(time) for form in forms for time in TIMES]
        labels = run(engine, dialect, model, [*values, None], kind)
        assert labels == [*expected(model, TIMES) * len(forms), "3"]
    days = [MIDNIGHT + timedelta(days=step) for step in (-1, 0, 1)]
    labels = run(engine, dialect, model, [str(day.date()) for day in days], "DATE")
    assert labels == expected(model, days)


@pytest.mark.parametrize(("engine", "dialect"), LENIENT)
def test_a_time_may_be_padded_a_month_or_a_mark_of_a_blank(engine, dialect):
    model = next(dated_models())
    cells = [" 2020-01-06", " 2020-01-05 11:00 ", "2020-02", "2020-01", "?", " ?", "", "NA"]
    assert run(engine, dialect, model, cells) == [*"12103333"]
    assert run_python(model.to_python(), [{"x": cell} for cell in cells]) == [*"12103333"]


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


@pytest.mark.parametrize(("engine", "dialect"), EVERY[:-1])
@pytest.mark.parametrize("model", list(dated_models()))
def test_times_with_an_offset(model, engine, dialect):
    times = [*TIMES, *(NOON + timedelta(hours=hours) for hours in range(-80, 80, 23))]
    zones = [timezone(timedelta(minutes=minutes)) for minutes in (-720, -210, -30, 60, 345, 840)]
    texts, labels = [], []
    for time, label in zip(times, expected(model, times), strict=True):
        for zone in zones:
            texts += written_with_offset(time.replace(tzinfo=timezone.utc).astimezone(zone))
            labels += [label] * (len(texts) - len(labels))
    assert run_python(model.to_python(), [{"x": text} for text in texts]) == labels
    if dialect == "duckdb":  # Before 2.0, it casts no offset that follows the minutes.
        texts, labels = texts[::4], labels[::4]
    assert run(engine, dialect, model, texts) == labels


def written_with_offset(time):
    yield time.isoformat()
    yield str(time).removesuffix(":00")
    yield time.strftime("%Y-%m-%d %H:%M:%S.%f%z")
    yield time.isoformat(timespec="auto" if time.second or time.microsecond else "minutes")


@pytest.mark.parametrize("engine", ["duckdb", "postgresql"])
@pytest.mark.parametrize("model", list(dated_models()))
def test_the_sessions_zone_does_not_matter(model, engine):
    database(engine).run("SET TimeZone = 'America/St_Johns'")
    try:
        for dialect in None, engine:
            for kind in "TIMESTAMPTZ", "TIMESTAMP":
                values = [f"{time}{'Z' * kind.endswith('Z')}" for time in TIMES]
                assert run(engine, dialect, model, values, kind) == expected(model, TIMES)
    finally:
        database(engine).run("RESET TimeZone")


@pytest.mark.parametrize(("engine", "dialect"), EVERY)
def test_a_time_of_day_needs_no_date(engine, dialect):
    model = model_of(Range("x", 12 * 3600, None, True), Range("x", 0, None, True), domain=DATED)
    times = "00:00:00", "09:30", "12:00", "12:00:00", "12:00:01", None
    assert run_python(model.to_python(), [{"x": time} for time in times]) == [*"022210"]
    for kind in "TEXT", "TIME":
        assert run(engine, dialect, model, times, kind) == [*"022210"]


@pytest.mark.parametrize(("engine", "dialect"), EVERY)
@pytest.mark.parametrize("kind", ["TEXT", "DATE"])
def test_days_between_dates_follow_the_calendar(engine, dialect, kind):
    span = 180 * 86400
    within = Comparison("x", "z", just_under(span), span, is_time=True)
    model = model_of(within, Comparison("x", "z", 0, is_time=True), domain=DATED)
    model = model.with_rules(replace(model.rules, typical=(("z", 1577836800.0),)))
    years = 1600, 1899, 1900, 1969, 1999, 2000, 2023, 2024, 2100
    starts = [date(year, month, 28) for year in years for month in range(1, 13)]
    rows = [
        {"x": str(start + timedelta(days)), "z": str(start)}
        for start in starts
        for days in (180, 181, 0)
    ]
    rows += [{"x": "2020-06-29", "z": None}, {"x": None, "z": "2020-01-01"}]
    labels = [*"120" * len(starts), *"10"]
    assert run_python(model.to_python(), rows) == labels
    assert run_sql(engine, model.to_sql(dialect=dialect), rows, {"x": kind, "z": kind}) == labels
