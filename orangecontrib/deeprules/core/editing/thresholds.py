"""A node's thresholds on the scale of what it measures, with a histogram of its rows."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...logic.conditions import Comparison, LabelRange, Range, just_under
from ...logic.evaluate import Truth, label_numbers
from ...logic.formula import Formula, Total
from ...logic.rules import DecisionList, class_table
from ...logic.text import bound, duration_text, label_text, name_text, number_text, quantity_text
from ...logic.text.words import UNITS
from ...search.examples import Examples
from ..outline import Node

Measured = Range | Comparison | Total | LabelRange

_MOST_BARS = 50
#: The share of rows at each end that the outer bars take in, so that outliers do not set the scale.
_TAIL = 0.005


class Side(NamedTuple):
    """A threshold as it is printed."""

    value: float
    is_lower: bool
    #: Whether the value itself satisfies it.
    is_included: bool


class Histogram(NamedTuple):
    edges: np.ndarray
    #: [bar, class]: numbers of rows.
    counts: np.ndarray
    #: Thresholds move by multiples of this.
    step: float
    #: If all values are multiples of some unit, that unit. Bars then have values in their middle.
    unit: float


def has_threshold(node: Node) -> bool:
    return isinstance(node.formula, Measured) and not node.is_outcome


def sides(formula: Measured) -> list[Side]:
    """The lower side first. The two sides of `x = 5` have one value."""
    if isinstance(formula, Range | Comparison):
        ends = ((formula.low, True), (formula.high, False))
        bounds = [(*bound(end), is_lower) for end, is_lower in ends if end is not None]
        return [Side(value, is_lower, is_under == is_lower) for value, is_under, is_lower in bounds]
    if isinstance(formula, Total):
        numbers = formula.least, formula.most
    else:
        first, last = (
            None if end is None else formula.order.index(end)
            for end in (formula.first, formula.last)
        )
        numbers = first, last
    return [Side(float(n), not index, True) for index, n in enumerate(numbers) if n is not None]


def moved(formula: Measured, side: Side, value: float) -> Formula:
    """The same test with one threshold elsewhere. Its sign stays, so the value prints as given.

    >>> from orangecontrib.deeprules.logic.text import formula_text
    >>> adult = Range("age", just_under(18))
    >>> formula_text(moved(adult, sides(adult)[0], 21))
    'age ≥ 21'
    """
    old = sides(formula)
    is_point = len(old) == 2 and old[0].value == old[1].value
    new = [each._replace(value=value) if is_point or each == side else each for each in old]
    if new[0].value > new[-1].value:
        raise ValueError("The lower threshold cannot pass the upper one.")
    low, high = (
        next((s for s in new if s.is_lower == is_lower), None) for is_lower in (True, False)
    )
    if isinstance(formula, Total):
        return replace(
            formula, least=low and math.ceil(low.value), most=high and int(high.value // 1)
        )
    if isinstance(formula, LabelRange):
        first, last = (end and formula.order[int(end.value)] for end in (low, high))
        return replace(formula, first=first, last=last)
    return replace(formula, low=low and _stored(low), high=high and _stored(high))


def _stored(side: Side) -> float:
    return just_under(side.value) if side.is_included == side.is_lower else side.value


def scale_name(formula: Measured) -> str:
    if isinstance(formula, Range | Comparison):
        return quantity_text(formula)
    return name_text(formula.score.name if isinstance(formula, Total) else formula.column)


def value_writer(formula: Measured) -> Callable[[float], str]:
    if isinstance(formula, LabelRange):
        return lambda position: label_text(formula.order[int(position)])
    if isinstance(formula, Comparison) and formula.is_time:
        return duration_text
    return partial(number_text, is_time=isinstance(formula, Range) and formula.is_time)


def histogram(rules: DecisionList, node: Node, examples: Examples) -> Histogram:
    """Of the rows that come to the node's branch. The scale takes in its thresholds."""
    formula, truth = node.formula, rules.truth(examples.frame)
    assert isinstance(formula, Measured)
    values = _measure(formula, truth)
    rows = (rules.route(truth) >= node.section.position) & ~np.isnan(values)
    values, finite = values[rows], values[rows & np.isfinite(values)]
    ends = [side.value for side in sides(formula) if math.isfinite(side.value)]
    if isinstance(formula, LabelRange):
        ends = [0, len(formula.order) - 1]
    elif len(finite):
        ends += np.quantile(finite, [_TAIL, 1 - _TAIL], method="nearest").tolist()
    low, high = np.clip([min(ends, default=0), max(ends, default=0)], -1e300, 1e300).tolist()
    is_time = isinstance(formula, Range | Comparison) and formula.is_time
    units = UNITS.values() if is_time else [1]
    unit = next((each for each in units if not np.fmod(finite, each).any()), 0)
    extent = max(high - low, abs(high) * 1e-9) or unit or 1
    width, step = (max(_round(extent / n, is_time), unit) for n in (_MOST_BARS, _MOST_BARS * 5))
    first = math.floor(low / width) * width - unit / 2
    edges = first + width * np.arange(math.floor((high - first) / width) + 2)
    bars = np.clip((values - first) / width, 0, len(edges) - 2).astype(np.intp)
    counts = class_table(bars, examples.y[rows], (len(edges) - 1, len(examples.classes)))
    return Histogram(edges, counts, step, unit)


def snapped(value: float, step: float) -> float:
    """The nearest multiple, with no noise in its last digits."""
    return float(f"{round(value / step) * step:.15g}")


def _round(size: float, is_time: bool) -> float:
    """The least of 1, 2, 5, 10, 20… that is not under a size. Times count in their own units."""
    unit = next((each for each in UNITS.values() if each <= 10 * size), 1) if is_time else 1
    size = max(size / unit, 1 if is_time else 1e-300)
    power = 10.0 ** math.floor(math.log10(size))
    return unit * next(power * factor for factor in (1, 2, 5, 10) if power * factor >= size)


def _measure(formula: Measured, truth: Truth) -> np.ndarray:
    if isinstance(formula, Total):
        return truth.points(formula.score).astype(float)
    if not isinstance(formula, LabelRange):
        return truth.quantity(formula)
    labels = truth.frame.attribute(formula.column).labels or ()
    positions = {label: position for position, label in enumerate(formula.order)}
    table = np.array([*(positions.get(label, np.nan) for label in labels), np.nan, np.nan])
    return table[label_numbers(truth.column(formula.column), labels)]
