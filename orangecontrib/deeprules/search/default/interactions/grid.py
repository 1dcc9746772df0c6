"""A class as a table over a few columns: where to cut the numbers, and which cells hold it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from ....logic.conditions import Range
from ....logic.frame import Attribute
from ..conditions.quantities import Quantity
from ..training import Training
from .bins import frequent_labels, quantile_cuts

MAX_CELLS = 5000
_MOST_RANGES, _ROWS_PER_CELL = 16, 12
#: The bits that a cut must save.
_CUT_BITS = 16
_SWEEPS = 3


class Axis(NamedTuple):
    """A column's positions in a table: some of its labels, or the ranges between thresholds."""

    attribute: Attribute
    labels: tuple[str, ...] = ()
    quantity: Quantity | None = None
    thresholds: tuple[float, ...] = ()
    #: Each label's position, if some share one.
    positions: tuple[int, ...] = ()

    @property
    def length(self) -> int:
        return len(set(self.positions or self.labels)) or len(self.thresholds) + 1


class Grid(NamedTuple):
    axes: tuple[Axis, ...]
    #: 1 where the class is frequent, -1 where it is rare, and 0 where there are no rows.
    table: np.ndarray


def fit_grid(
    training: Training, attributes: Sequence[Attribute], rows: np.ndarray, target: int
) -> Grid | None:
    """The table that best tells a class from the rest among some rows, unless it is too large."""
    chosen = np.flatnonzero(training.layout.unpack(rows))
    axes, columns = [], []
    for attribute in attributes:
        name, labels, is_time = attribute
        values = training.read(name)[0]
        if labels is None:
            axes.append(Axis(attribute, (), Quantity.of(Range(name, is_time=is_time), values)))
            columns.append(values[chosen])
        else:
            kept, positions = frequent_labels(values[chosen])
            axes.append(Axis(attribute, tuple(labels[code] for code in kept)))
            columns.append(positions)
    is_whole = ~np.isnan(columns).any(axis=0)
    n_cells, chosen = math.prod(axis.length for axis in axes), chosen[is_whole]
    is_target = training.examples.y[chosen] == target
    if n_cells > MAX_CELLS or is_target.all() or not is_target.any():
        return None
    weight, loss = training.weigh(rows, target)
    tallies = weight[training.layout.position[chosen] >> 6]
    weights = np.where(is_target, tallies >> 32, tallies) * loss.unit
    return _Fitter(axes, [values[is_whole] for values in columns], is_target, weights).fit()


class _Fitter:
    """Takes turns between marking the cells and moving each cut to suit the marks."""

    def __init__(
        self,
        axes: list[Axis],
        columns: list[np.ndarray],
        is_target: np.ndarray,
        weights: np.ndarray,
    ) -> None:
        self._axes, self._columns = axes, columns
        self._sides = weights * is_target, weights * ~is_target
        self._numeric = [number for number, axis in enumerate(axes) if not axis.labels]
        self._codes = [
            values.astype(np.intp) if axis.labels else np.zeros(len(values), np.intp)
            for axis, values in zip(axes, columns, strict=True)
        ]
        room = min(len(weights) / _ROWS_PER_CELL, MAX_CELLS) / math.prod(self._shape)
        # A power of two keeps the median among the cuts.
        n_ranges = 2 ** int(math.log2(max(room, 1)) / max(len(self._numeric), 1))
        for number in self._numeric:
            cuts = quantile_cuts(columns[number], min(max(n_ranges, 2), _MOST_RANGES))
            self._cut(number, cuts.tolist())

    @property
    def _shape(self) -> list[int]:
        return [axis.length for axis in self._axes]

    def fit(self) -> Grid:
        for _ in range(_SWEEPS):
            for number in self._numeric:
                self._drop_cuts(number)
                self._move_cuts(number)
        for number in self._numeric:
            self._drop_cuts(number)
        return Grid(tuple(self._axes), np.sign(self._evidence()[1]).astype(np.int8))

    def _cut(self, number: int, thresholds: list[float]) -> None:
        self._axes[number] = self._axes[number]._replace(thresholds=tuple(thresholds))
        self._codes[number] = np.searchsorted(thresholds, self._columns[number])

    def _evidence(self) -> tuple[np.ndarray, np.ndarray]:
        """The bits that each row, and each cell, saves by being where the class is frequent."""
        cells, size = np.ravel_multi_index(self._codes, self._shape), math.prod(self._shape)
        counts = np.array([np.bincount(cells, side, size) for side in self._sides])
        inside, outside = (np.log2(side / side.sum()) for side in _best_parting(counts) + 0.5)
        for_target, for_rest = inside - outside
        by_cell = for_target * counts[0] + for_rest * counts[1]
        by_row = for_target * self._sides[0] + for_rest * self._sides[1]
        return by_row, by_cell.reshape(self._shape)

    def _slices(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows' evidence, and the cells' as [position on an axis, cell of the other axes]."""
        by_row, by_cell = self._evidence()
        return by_row, np.moveaxis(by_cell, number, 0).reshape(self._shape[number], -1)

    def _drop_cuts(self, number: int) -> None:
        slices, thresholds = self._slices(number)[1], list(self._axes[number].thresholds)
        while len(thresholds) > 1:
            apart = np.maximum(slices, 0).sum(axis=1)
            lost = apart[:-1] + apart[1:] - np.maximum(slices[:-1] + slices[1:], 0).sum(axis=1)
            cut = int(lost.argmin())
            # Among many cells, some differ by chance.
            if lost[cut] > _CUT_BITS + slices.shape[1]:
                break
            slices[cut + 1] += slices[cut]
            slices = np.delete(slices, cut, axis=0)
            del thresholds[cut]
        self._cut(number, thresholds)

    def _move_cuts(self, number: int) -> None:
        by_row, slices = self._slices(number)
        marks, axis = (slices > 0).astype(int), self._axes[number]
        others = [0 * codes if n == number else codes for n, codes in enumerate(self._codes)]
        shape = [1 if n == number else length for n, length in enumerate(self._shape)]
        context, column = np.ravel_multi_index(others, shape), self._columns[number]
        assert axis.quantity is not None
        bounds = [-math.inf, *axis.thresholds, math.inf]
        for cut in range(len(axis.thresholds)):
            gain = by_row * (marks[cut] - marks[cut + 1])[context]
            rows = np.flatnonzero(
                (column > bounds[cut]) & (column <= bounds[cut + 2]) & (gain != 0)
            )
            order, values, gaps = axis.quantity.gaps(column[rows])
            if len(gaps):
                gap = gaps[gain[rows[order]].cumsum()[gaps].argmax()]
                bounds[cut + 1] = axis.quantity.scale.cuts(values[[gap]], values[[gap + 1]]).item()
        self._cut(number, bounds[1:-1])


def _best_parting(counts: np.ndarray) -> np.ndarray:
    """[part, side]: the counts [side, cell] in the two parts that differ most in their shares."""
    order = np.argsort(-(counts[0] + 1e-9) / (counts.sum(axis=0) + 1e-3), kind="stable")
    inside = counts[:, order].cumsum(axis=1)
    both = np.array([inside, np.maximum(inside[:, -1:] - inside, 0)])
    sizes = both.sum(axis=1)
    entropy = xlogy(sizes, sizes).sum(axis=0) - xlogy(both, both).sum(axis=(0, 1))
    return both[:, :, entropy.argmin()]
