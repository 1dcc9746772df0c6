"""Where a numeric column is cut for the search. Polishing later moves thresholds to any gap."""

import math

import numpy as np

from ...examples import Examples
from ...thresholds import gaps_of
from ..sampling import stratified

_ROWS = 10_000
#: Beyond the outermost cuts, more cut off a third each, down to this many values.
_TAIL_VALUES = 6
#: Runs of one class that get cuts at their ends: how many, and the bits of surprise that they need
#: beyond those of the longest run that chance gives.
_RUNS, _RUN_BITS = 2, 8


class CutChooser:
    """Spreads cuts over the rows, more densely in the tails and where a small class lies."""

    def __init__(self, examples: Examples) -> None:
        self._rows = stratified(examples.y, _ROWS)
        self._sees_all = len(self._rows) == len(examples.y)
        self._y, weights = examples.y[self._rows], examples.weights[self._rows]
        self._weights = weights / np.sqrt(np.bincount(self._y, weights))[self._y]
        self._class_bits = np.log2(len(self._y) / np.maximum(np.bincount(self._y), 1))

    def choose(self, values: np.ndarray, number: int) -> tuple[np.ndarray, np.ndarray, bool]:
        """The values below and above about `number` cuts, and whether no gap was left out."""
        order, ordered, gaps = gaps_of(values if self._sees_all else values[self._rows])
        is_complete = len(gaps) <= number
        if not is_complete:
            bounds = np.concatenate(([0], gaps + 1, [len(order)]))
            even = self._even(order, bounds, number)
            chosen = {*even, *_tails(even, len(gaps)), *self._run_ends(order, bounds)}
            gaps = gaps[sorted(chosen - {-1, len(gaps)})]
        return ordered[gaps], ordered[gaps + 1], is_complete and self._sees_all

    def _even(self, order: np.ndarray, bounds: np.ndarray, number: int) -> list[int]:
        weights = np.add.reduceat(self._weights[order], bounds[:-1])
        # The root keeps a very common value, such as zero, from using up the cuts.
        mass = (weights / np.sqrt(bounds[1:] - bounds[:-1])).cumsum()
        marks = mass.searchsorted(np.arange(1, number + 1) * (mass[-1] / (number + 1)))
        return np.minimum(marks, len(mass) - 2).tolist()

    def _run_ends(self, order: np.ndarray, bounds: np.ndarray) -> list[int]:
        y = self._y[order]
        lowest = np.minimum.reduceat(y, bounds[:-1])
        is_pure = lowest == np.maximum.reduceat(y, bounds[:-1])
        labels = np.concatenate(([-2], np.where(is_pure, lowest, -1), [-2]))
        edges = (labels[1:] != labels[:-1]).nonzero()[0]
        starts, rows = edges[:-1], bounds[edges]
        bits = (rows[1:] - rows[:-1]) * self._class_bits[lowest[starts]] * is_pure[starts]
        runs = (bits > math.log2(len(y)) + _RUN_BITS).nonzero()[0].tolist()
        runs = sorted(runs, key=bits.item, reverse=True)[:_RUNS]
        return [edges.item(edge) - 1 for run in runs for edge in (run, run + 1)]


def _tails(even: list[int], n_gaps: int) -> list[int]:
    cuts = []
    below, above = even[0] + 1, n_gaps - even[-1]
    while (below := below // 3) >= _TAIL_VALUES:
        cuts.append(below - 1)
    while (above := above // 3) >= _TAIL_VALUES:
        cuts.append(n_gaps - above)
    return cuts
