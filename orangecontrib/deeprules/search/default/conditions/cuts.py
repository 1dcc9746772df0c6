"""Where numbers are cut for the search. Polishing later moves thresholds to any gap."""

import math
from typing import NamedTuple

import numpy as np

from ...examples import Examples
from ..sampling import stratified
from ..tuning.conditions import ConditionTuning
from .quantities import Quantity

_ROWS = 10_000
#: The runs of one class that get cuts at their ends: usually, and where most rows lie in runs.
_RUNS, _BANDS = 2, 1000


class Cuts(NamedTuple):
    #: Rising thresholds.
    places: np.ndarray
    #: Whether every gap between the values has one.
    is_complete: bool = False
    #: Whether most rows lie in long runs of one class, between them.
    has_bands: bool = False


class CutChooser:
    """Spreads round cuts over the rows, more densely in the tails and where a small class lies."""

    def __init__(self, examples: Examples, tuning: ConditionTuning) -> None:
        self._all_y, self._tuning = examples.y, tuning
        rows = stratified(examples.y, _ROWS)
        self._sees_all = len(rows) == len(examples.y)
        self._rows = slice(None) if self._sees_all else rows
        self._y, weights = examples.y[rows], examples.weights[rows]
        self._weights = weights / np.sqrt(np.bincount(self._y, weights))[self._y]
        sizes = np.bincount(self._y, minlength=len(examples.classes))
        self._class_bits = np.log2(len(self._y) / np.maximum(sizes, 1))

    def choose(self, quantity: Quantity, values: np.ndarray, number: int) -> Cuts:
        """About `number` cuts, and more at the ends of bands."""
        order, ordered, gaps = quantity.gaps(values[self._rows])
        if len(gaps) <= number:
            return self._among_few(quantity, values, np.append(ordered[gaps], ordered[-1:]), number)
        bounds = _bounds(gaps, len(order))
        first, last = self._windows(self._even(order, bounds, number), len(gaps))
        below, above = ordered[gaps[first]], ordered[gaps[last] + 1]
        ends = self._run_ends(self._y[order], bounds)
        if (has_bands := len(ends) > 2 * _RUNS) and not self._sees_all:
            order, ordered, gaps = quantity.gaps(values)
            ends = self._run_ends(self._all_y[order], _bounds(gaps, len(order)))
        if len(ends):
            below, above = (
                np.append(below, ordered[gaps[ends]]),
                np.append(above, ordered[gaps[ends] + 1]),
            )
        return Cuts(np.unique(quantity.scale.cuts(below, above)), has_bands=has_bands)

    def _among_few(
        self, quantity: Quantity, values: np.ndarray, seen: np.ndarray, number: int
    ) -> Cuts:
        """Cuts between the few values that were `seen`, and some of any that were not."""
        step = 1
        if not self._sees_all:
            missed = np.unique(values[~(np.isin(values, seen) | np.isnan(values))])
            step = len(missed) // number + 1
            seen = np.union1d(seen, missed[::step])
        return Cuts(quantity.scale.cuts(seen[:-1], seen[1:]), is_complete=step == 1)

    def _even(self, order: np.ndarray, bounds: np.ndarray, number: int) -> list[int]:
        weights = np.add.reduceat(self._weights[order], bounds[:-1])
        # The root keeps a very common value, such as zero, from using up the cuts.
        mass = (weights / np.sqrt(bounds[1:] - bounds[:-1])).cumsum()
        marks = mass.searchsorted(np.arange(1, number + 1) * (mass[-1] / (number + 1)))
        return np.minimum(marks, len(mass) - 2).tolist()

    def _windows(self, even: list[int], n_gaps: int) -> tuple[np.ndarray, np.ndarray]:
        """The first and last gap in which each even cut, and each in the tails, may lie."""
        marks, below, above = {-1, *even, n_gaps}, even[0] + 1, n_gaps - even[-1]
        while (below := below // 3) >= self._tuning.tail_values:
            marks.add(below - 1)
        while (above := above // 3) >= self._tuning.tail_values:
            marks.add(n_gaps - above)
        places = np.array(sorted(marks))
        reach = ((places[1:] - places[:-1]) * self._tuning.cut_reach).astype(np.intp)
        return places[1:-1] - reach[:-1], places[1:-1] + reach[1:]

    def _run_ends(self, y: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """The gaps at which long runs of one class end, given the classes in the values' order."""
        if len(bounds) > len(y):
            labels = y
        else:
            lowest = np.minimum.reduceat(y, bounds[:-1])
            labels = np.where(lowest == np.maximum.reduceat(y, bounds[:-1]), lowest, -1)
        edges = np.concatenate(([0], (labels[1:] != labels[:-1]).nonzero()[0] + 1, [len(labels)]))
        rows, classes = bounds[edges], labels[edges[:-1]]
        lengths = (rows[1:] - rows[:-1]) * (classes >= 0)
        bits = lengths * self._class_bits[classes]
        runs = (bits > math.log2(len(y)) + self._tuning.run_bits).nonzero()[0]
        if len(runs) <= _RUNS or 2 * lengths[runs].sum() < len(y):
            runs = runs[np.argsort(-bits[runs], kind="stable")[:_RUNS]]
            ends = np.append(edges[runs], edges[runs + 1])
        else:
            # Bands. Where noise breaks one, no cut is needed.
            is_last = np.append(classes[runs[1:]] != classes[runs[:-1]], True)
            is_first = np.append(True, is_last[:-1])
            ends = np.union1d(edges[runs[is_first]], edges[runs[is_last] + 1])
            if len(edges) < 2 * len(runs):  # There is no noise, so short runs are bands too.
                ends = edges
            ends = ends[:: len(ends) // (2 * _BANDS) + 1]
        return ends[(ends > 0) & (ends < len(labels))] - 1


def _bounds(gaps: np.ndarray, n_values: int) -> np.ndarray:
    """Where each stretch of equal values starts, and where the last one ends."""
    return np.concatenate(([0], gaps + 1, [n_values]))
