"""The rows that a threshold divides, by class."""

import math
from typing import NamedTuple

import numpy as np

from ...logic.conditions import Comparison, LabelRange, Range
from ...logic.evaluate import Truth, label_numbers
from ...logic.formula import Total
from ...logic.rules import DecisionList, class_table
from ...logic.text.words import UNITS
from ...search.examples import Examples
from ..outline import Node
from .thresholds import Measured, sides

_MOST_BARS = 50
#: The share of rows at each end that the outer bars take in, so that outliers do not set the scale.
_TAIL = 0.005


class Histogram(NamedTuple):
    edges: np.ndarray
    #: [bar, class]: numbers of rows.
    counts: np.ndarray
    #: Thresholds move by multiples of this.
    step: float
    #: If all values are multiples of some unit, that unit. Bars then have values in their middle.
    unit: float
    is_time: bool

    def ticks(self, most: int) -> list[float]:
        """About so many round values on the scale, or fewer."""
        low, high = self.edges[[0, -1]].tolist()
        gap = max(_round((high - low) / most, self.is_time), self.unit)
        multiples = range(math.ceil(low / gap), math.floor(high / gap) + 1)
        return [snapped(multiple * gap, gap) for multiple in multiples]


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
    return Histogram(edges, counts, step, unit, is_time)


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
