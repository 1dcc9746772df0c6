"""Round numbers and times."""

import math
from datetime import datetime, timezone

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.text import condition_text
from orangecontrib.deeprules.search.default.conditions.quantities import Quantity
from orangecontrib.deeprules.search.scales import DAY, Scale
from orangecontrib.deeprules.search.thresholds import short_threshold

scales = st.builds(
    Scale, st.sampled_from(["number", "time", "duration"]), st.sampled_from([0, 0.1, 1, DAY])
)


def sides(below, above, scale):
    quantity = Quantity(Range("x", is_time=scale.kind == "time"), scale)
    (cut,) = scale.cuts(np.array([below], float), np.array([above], float))
    return [condition_text(quantity.condition(cut, is_upper)) for is_upper in (False, True)]


def moment(text):
    return datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp()


@pytest.mark.filterwarnings("error")
@given(st.floats(allow_nan=False), st.floats(allow_nan=False), scales)
def test_a_cut_parts_its_two_values(below, above, scale):
    assume(below < above and above > -1e308)
    (cut,) = scale.cuts(np.array([below]), np.array([above]))
    assert below <= cut < above and math.isfinite(cut)
    assert np.isfinite(scale.precision(scale.roundings(cut, above - below), above - below)).all()


@pytest.mark.parametrize(
    ("below", "above", "step", "expected"),
    [
        (0, 1, 1, ["x ≤ 0", "x ≥ 1"]),
        (2, 3, 1, ["x ≤ 2", "x ≥ 3"]),
        (-3, -2, 1, ["x ≤ -3", "x ≥ -2"]),
        (60, 61, 1, ["x ≤ 60", "x > 60"]),
        (64, 65, 1, ["x < 65", "x ≥ 65"]),
        (1900, 2300, 1, ["x ≤ 2000", "x > 2000"]),
        (3.3, 3.4, 0.1, ["x ≤ 3.3", "x > 3.3"]),
        (3.2999999, 3.4000001, 0, ["x ≤ 3.35", "x > 3.35"]),
        (0.44995, 0.4507, 0, ["x ≤ 0.45", "x > 0.45"]),
        (2.61e30, 2.83e30, 0, ["x ≤ 2.7e+30", "x > 2.7e+30"]),
        (2.61e-30, 2.83e-30, 0, ["x ≤ 2.7e-30", "x > 2.7e-30"]),
    ],
)
def test_a_cut_is_round(below, above, step, expected):
    assert sides(below, above, Scale(step=step)) == expected


@pytest.mark.parametrize(
    ("below", "above", "expected"),
    [
        ("2021-03-04", "2021-03-05", "2021-03-05"),
        ("2021-03-27", "2021-04-09", "2021-04-01"),
        ("2020-12-29", "2021-02-20", "2021-01-01"),
        ("2021-03-04 07:30", "2021-03-05 00:10", "2021-03-05"),
        ("2021-03-04 07:30", "2021-03-04 08:10", "2021-03-04 08:00:00"),
    ],
)
def test_a_time_is_cut_where_a_period_begins(below, above, expected):
    assert sides(moment(below), moment(above), Scale("time")) == [
        f"x < {expected}",
        f"x ≥ {expected}",
    ]


def test_one_fraction_among_many_whole_numbers_is_noticed():
    values = np.arange(5000.0)
    values[1234] = 0.25
    assert Scale.of(values).step == 0.01


@given(st.floats(allow_nan=False), st.floats(allow_nan=False), st.booleans())
def test_a_threshold_parts_its_two_values(below, above, is_time):
    assume(below < above and below != -math.inf)
    threshold = short_threshold(below, above, is_time)
    assert below <= threshold < above and math.isfinite(threshold)


@pytest.mark.parametrize(
    ("below", "above", "expected"),
    [(4.97, 5.02, 5), (1, 2, 1.5), (-3, 4, 0), (0.1231, 0.1248, 0.124), (1900, 2300, 2000)],
)
def test_a_threshold_is_short(below, above, expected):
    assert short_threshold(below, above) == expected


def test_a_time_is_cut_at_midnight():
    assert short_threshold(3 * 86400 - 5000, 3 * 86400 + 100, is_time=True) == 3 * 86400
