"""A short formula for a table over a few columns.

The columns are parted in two groups. Cells of the first group that leave the same table over the
second make one term, and both of its factors are written in the same way.
"""

import math
from itertools import combinations, groupby, permutations, product

import numpy as np

from ....logic.conditions import OneOf, SameLabel
from ....logic.formula import ALWAYS, NEVER, Formula, Score, Total, count_conditions, depth
from ....logic.rewrite.transform import join, spliced
from ..evolve.reading import brevity
from ..settings import Settings
from .grid import Axis, Grid

#: The name of every score that is made here, until a model needs to tell two apart.
COUNT = "Count"
#: Of the partings with the fewest terms, so many are written out.
_PARTINGS = 2
_MOST_POINT_CHOICES = 2000
#: The rows of tables that are compared before a grid is given up.
_MOST_COMPARISONS = 30_000


class TooTangled(Exception):
    """The table has no structure that would give it a short formula."""


class Synthesis:
    """Formulas for tables. With `may_count`, parts of them may be totals of points."""

    def __init__(self, settings: Settings, may_count: bool = False) -> None:
        self._settings, self._may_count = settings, may_count
        self._known: dict[tuple[tuple[Axis, ...], bytes], Formula] = {}
        self._comparisons = 0

    def shortest(self, axes: tuple[Axis, ...], table: np.ndarray) -> Formula:
        """A formula that is true where the table holds 1, and false where it holds -1."""
        if table.min() >= 0 or table.max() <= 0:
            return ALWAYS if table.max() > 0 else NEVER
        key = axes, table.tobytes()
        if key not in self._known:
            if len(axes) == 1:
                self._known[key] = self._one_column(axes[0], table.tolist())
            else:
                self._known[key] = self._agreement(axes, table) or self._several(axes, table)
        return self._known[key]

    def cell_by_cell(self, axes: tuple[Axis, ...], table: np.ndarray) -> Formula:
        """The same as an OR of ANDs, for when no more depth is allowed."""
        sides = [
            [self.shortest((axis,), marks) for marks in 2 * np.eye(axis.length, dtype=np.int8) - 1]
            for axis in axes
        ]
        cells = (
            [own[n] for own, n in zip(sides, cell, strict=True)] for cell in np.argwhere(table > 0)
        )
        return join([join(spliced(cell, True), True) for cell in cells], False)

    def _several(self, axes: tuple[Axis, ...], table: np.ndarray) -> Formula:
        parted = self._parted(axes, table)
        size, tuning = count_conditions(parted), self._settings.tuning.evolution
        longest = tuning.count_share * size * (size >= tuning.count_from)
        counted = self._counted(axes, table) if self._may_count and longest > len(axes) else None
        return counted if counted and count_conditions(counted) <= longest else parted

    def _counted(self, axes: tuple[Axis, ...], table: np.ndarray) -> Formula | None:
        """The table as some totals of points for each column, if it depends on nothing else."""
        alike = [_alike(np.moveaxis(table, n, 0).reshape(a.length, -1)) for n, a in enumerate(axes)]
        if math.prod(math.factorial(len(kinds)) for _, kinds in alike) > _MOST_POINT_CHOICES:
            return None
        cells = np.nonzero(table)
        is_inside = table[cells] > 0
        options = []
        for choice in product(*(permutations(range(len(kinds))) for _, kinds in alike)):
            points = [np.take(own, kind) for own, (kind, _) in zip(choice, alike, strict=True)]
            totals = np.sum([own[codes] for own, codes in zip(points, cells, strict=True)], 0)
            inside, outside = set(totals[is_inside].tolist()), set(totals[~is_inside].tolist())
            if inside and outside and inside.isdisjoint(outside):
                options.append(self._count(axes, points, inside, sorted(inside | outside)))
        return min(options, key=brevity, default=None)

    def _count(
        self, axes: tuple[Axis, ...], points: list[np.ndarray], inside: set[int], totals: list[int]
    ) -> Formula:
        items = {
            self.shortest((axis,), np.where(own == number, 1, -1).astype(np.int8)): number
            for axis, own in zip(axes, points, strict=True)
            for number in range(1, own.max() + 1)
        }
        score = Score(COUNT, tuple(items), tuple(items.values()))
        runs = [list(run) for is_in, run in groupby(totals, inside.__contains__) if is_in]
        ends = [
            (None if run[0] == totals[0] else run[0], None if run[-1] == totals[-1] else run[-1])
            if len(run) > 1
            else (run[0], run[0])
            for run in runs
        ]
        return join([Total(score, least, most) for least, most in ends], False)

    def _one_column(self, axis: Axis, marks: list[int]) -> Formula:
        name, quantity = axis.attribute.name, axis.quantity
        if quantity is None:
            marks = [marks[position] for position in axis.positions] or marks
            inside, outside = (
                [label for label, mark in zip(axis.labels, marks, strict=True) if mark == sign]
                for sign in (1, -1)
            )
            if self._settings.negation and len(outside) < len(inside):
                return join([OneOf(name, (label,), True) for label in outside], True)
            return join([OneOf(name, (label,)) for label in inside], False)
        known = [position for position, mark in enumerate(marks) if mark]
        terms: list[list[Formula]] = [[]] if marks[known[0]] > 0 else []
        for before, position in zip(known, known[1:], strict=False):
            if marks[position] > marks[before]:
                terms.append([quantity.condition(axis.thresholds[before], is_upper=True)])
            elif marks[position] < marks[before]:
                terms[-1].append(quantity.condition(axis.thresholds[before], is_upper=False))
        return join([join(sides, True) for sides in terms], False)

    def _agreement(self, axes: tuple[Axis, ...], table: np.ndarray) -> Formula | None:
        if len(axes) != 2 or not self._settings.compare_columns or any(a.positions for a in axes):
            return None
        left, right = (axis.attribute for axis in axes)
        if not left.labels or set(left.labels) != set(right.labels or ()):
            return None
        is_same = np.array([[a == b for b in axes[1].labels] for a in axes[0].labels])
        signs = set(np.where(is_same, table, -table).flat) - {0}
        if signs == {1} or (signs == {-1} and self._settings.negation):
            return SameLabel(left.name, right.name, signs == {-1})
        return None

    def _parted(self, axes: tuple[Axis, ...], table: np.ndarray) -> Formula:
        numbers = range(len(axes))
        partings: list[tuple] = []
        for size in range(1, len(axes)):
            for first in combinations(numbers, size):
                order = [*first, *(number for number in numbers if number not in first)]
                moved = table.transpose(order)
                kind, kinds = _alike(moved.reshape(math.prod(moved.shape[:size]), -1))
                self._comparisons += len(kind)
                if self._comparisons > _MOST_COMPARISONS:
                    raise TooTangled
                rank = len(kinds), abs(2 * size - len(axes)), len(partings)
                partings.append((rank, tuple(axes[n] for n in order), size, kind, kinds))
        options = [
            self._terms(moved[:size], moved[size:], kind, kinds, is_and)
            for _, moved, size, kind, kinds in sorted(partings)[:_PARTINGS]
            for is_and in (False, True)
        ]
        return min(options, key=lambda option: (*brevity(option), depth(option)))

    def _terms(
        self,
        first: tuple[Axis, ...],
        second: tuple[Axis, ...],
        kind: np.ndarray,
        kinds: np.ndarray,
        is_and: bool,
    ) -> Formula:
        """An OR of `first AND second`, or an AND of `first OR second`: a term for each kind."""
        sign, terms = -1 if is_and else 1, []
        for number, pattern in enumerate(kinds):
            # A term may reach into the kinds that hold all of it.
            is_within = (sign * kinds[:, sign * pattern >= 0] > 0).all(axis=1)
            own = np.where(kind == number, sign, np.where(is_within[kind], 0, -sign))
            factors = [
                self.shortest(axes, part.astype(np.int8).reshape([a.length for a in axes]))
                for axes, part in ((first, own), (second, pattern))
            ]
            terms.append(join(spliced(factors, not is_and), not is_and))
        return join(spliced(terms, is_and), is_and)


def compacted(grid: Grid) -> Grid:
    """The grid with one position for the labels of a column that it does not tell apart."""
    axes, table = list(grid.axes), grid.table
    for number, axis in enumerate(axes):
        moved = np.moveaxis(table, number, 0)
        kind, kinds = _alike(moved.reshape(axis.length, -1))
        if axis.labels and len(kinds) < axis.length:
            axes[number] = axis._replace(positions=tuple(kind.tolist()))
            table = np.moveaxis(kinds.reshape(-1, *moved.shape[1:]), 0, number)
    return Grid(tuple(axes), table)


def _alike(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's kind, and each kind's row. Rows of a kind differ only where one has no mark."""
    kind, kinds, n_kinds = np.zeros(len(rows), np.intp), np.zeros_like(rows), 0
    for index, row in enumerate(rows):
        # The first kind that is still empty fits any row.
        kind[index] = ((kinds[: n_kinds + 1] * row).min(axis=1) >= 0).argmax()
        kinds[kind[index]] |= row
        n_kinds = max(n_kinds, kind[index] + 1)
    return kind, kinds[:n_kinds]
