"""Where numbers are cut for the search. Polishing later moves thresholds to any gap."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...examples import Examples
from ...scales import Scale
from ..sampling import stratified
from ..tuning.conditions import ConditionTuning
from .quantities import Quantity

_ROWS = 10_000
#: The runs of one class that get cuts at their ends: usually, and where most rows lie in runs.
_RUNS, _BANDS = 2, 1000
_MANY_RUNS, _FEW_SHORT = 40, 0.15


class Gaps(NamedTuple):
    """The stretches of a quantity that each get a cut."""

    quantity: Quantity
    below: np.ndarray
    above: np.ndarray
    #: Whether they are all the gaps between its values.
    is_complete: bool = False
    #: Whether most rows lie in long runs of one class, between them.
    has_bands: bool = False


class Cuts(NamedTuple):
    gaps: Gaps
    #: Rising thresholds, and the long step that each is a multiple of.
    places: np.ndarray
    steps: np.ndarray


def round_cuts(many: Sequence[Gaps]) -> list[Cuts]:
    """The roundest place in each gap. All on one scale are found at once, which is much quicker."""
    by_scale: dict[Scale, list[int]] = defaultdict(list)
    for index, gaps in enumerate(many):
        by_scale[gaps.quantity.scale].append(index)
    found = {}
    for scale, indices in by_scale.items():
        below = np.concatenate([many[index].below for index in indices])
        above = np.concatenate([many[index].above for index in indices])
        (places, steps), start = scale.cuts_and_steps(below, above), 0
        for index in indices:
            own = slice(start, start := start + len(many[index].below))
            found[index] = Cuts(many[index], places[own], steps[own])
    return [found[index] for index in range(len(many))]


class CutChooser:
    """Spreads cuts over the rows, more densely in the tails and where a small class lies."""

    def __init__(self, examples: Examples, tuning: ConditionTuning) -> None:
        self._all_y, self._tuning = examples.y, tuning
        rows = stratified(examples.y, _ROWS)
        self._sees_all = len(rows) == len(examples.y)
        self._rows = slice(None) if self._sees_all else rows
        self._y, weights = examples.y[rows], examples.weights[rows]
        self._weights = weights / np.sqrt(np.bincount(self._y, weights))[self._y]
        sizes = np.bincount(self._y, minlength=len(examples.classes))
        self._class_bits = np.log2(len(self._y) / np.maximum(sizes, 1))

    def choose(self, quantity: Quantity, values: np.ndarray, number: int) -> Gaps:
        """Rising stretches for about `number` cuts, and for more at the ends of bands."""
        least = values.min() if quantity.scale.step == 1 else np.nan
        if abs(least) < 2**50 and values.max() <= least + number:
            seen = np.bincount((values - least).astype(np.intp)).nonzero()[0] + least
            return Gaps(quantity, seen[:-1], seen[1:], is_complete=True)
        order, ordered, gaps = quantity.gaps(values[self._rows])
        if len(gaps) <= number:
            seen, step = np.append(ordered[gaps], ordered[-1:]), 1
            if not self._sees_all:
                missed = np.unique(values[~(np.isin(values, seen) | np.isnan(values))])
                step = len(missed) // number + 1
                seen = np.union1d(seen, missed[::step])
            return Gaps(quantity, seen[:-1], seen[1:], is_complete=step == 1)

        bounds = _bounds(gaps, len(order))
        first, last = self._windows(self._even(order, bounds, number), len(gaps))
        below, above = ordered[gaps[first]], ordered[gaps[last] + 1]
        ends = self._run_ends(self._y[order], bounds)
        if (has_bands := len(ends) > 2 * _RUNS) and not self._sees_all:
            order, ordered, gaps = quantity.gaps(values)
            ends = self._run_ends(self._all_y[order], _bounds(gaps, len(order)))
        if len(ends):
            # A run's end takes the place of any cut whose stretch it is in.
            lows, highs = ordered[gaps[ends]], ordered[gaps[ends] + 1]
            is_free = lows.searchsorted(above) <= highs.searchsorted(below, "right")
            below, above = (
                np.sort(np.append(*both))
                for both in ((below[is_free], lows), (above[is_free], highs))
            )
        return Gaps(quantity, below, above, has_bands=has_bands)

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
        # Noise makes mostly runs of a row or two. Many runs with few such are clean bands.
        if _MANY_RUNS < len(lengths) <= 2 * _BANDS and np.mean(lengths <= 2) < _FEW_SHORT:
            return edges[1:-1] - 1
        bits = lengths * self._class_bits[classes]
        runs = (bits > math.log2(len(y)) + self._tuning.run_bits).nonzero()[0]
        if not len(runs):
            return runs
        if len(runs) <= _RUNS or 2 * lengths[runs].sum() < len(y):
            runs = runs[np.argsort(-bits[runs], kind="stable")[:_RUNS]]
            ends = np.union1d(edges[runs], edges[runs + 1])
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
