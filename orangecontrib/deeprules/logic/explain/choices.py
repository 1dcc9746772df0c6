"""The values that are worth trying in each of a row's columns."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..cells import mentioned_labels, thresholds
from ..conditions import Comparison, Condition, LabelRange, Missing
from ..evaluate import Truth
from ..formula import conditions
from ..frame import Attribute, Frame
from ..rules import DecisionList
from ..text import bound
from .edges import Line, comparison_lines, project
from .nearby import nearby_numbers

# Distances, where a number that moves from or to zero has 1.
_OTHER_LABEL, _UNTRAINED_LABEL, _BLANK = 1.0, 3.0, 5.0


class Options(NamedTuple):
    """New values for one column, nearest first."""

    values: np.ndarray
    distances: np.ndarray
    #: [value, condition on the column]
    holds: np.ndarray


class Choices:
    """Columns and conditions go by their numbers, and a row is an array of values and codes.

    A value is made blank only where the model speaks of blanks in its column.
    """

    def __init__(self, rules: DecisionList, row: Frame, trained: Sequence[Attribute]) -> None:
        self._rules, self._numbers = rules, row.positions
        self.tests = conditions(*rules.formulas)
        self.tests_of: list[list[int]] = [[] for _ in row.attributes]
        for index, test in enumerate(self.tests):
            for column in self._columns(test):
                self.tests_of[column].append(index)
        self.row, self.attributes = row.matrix[0].copy(), list(row.attributes)
        self._trained: dict[int, frozenset[str]] = {}
        known = {attribute.name: attribute.labels for attribute in trained}
        for column, attribute in enumerate(row.attributes):
            if attribute.labels is not None:
                self._add_labels(column, attribute.labels, known.get(attribute.name) or ())
        truth = self.truth(self.row[None])
        self.holds = np.array([truth(test)[0] for test in self.tests], bool)
        #: False once some values that might matter were too many to list.
        self.is_complete = True
        self._alone: dict[int, Options] = {}

    def truth(self, rows: np.ndarray) -> Truth:
        return self._rules.truth(Frame(self.attributes, rows))

    def changed(self, row: np.ndarray) -> np.ndarray:
        """The columns in which a row differs from the given one."""
        return np.flatnonzero((row != self.row) & ~(np.isnan(row) & np.isnan(self.row)))

    def options(self, column: int, row: np.ndarray, decided: frozenset[int]) -> Options:
        """One value for each effect that the column can have, whatever undecided ones become."""
        if column in self._alone:
            return self._alone[column]
        options = self._options(column, row, decided)
        if not self._partners(column):
            self._alone[column] = options
        return options

    def movers(self) -> list[list[tuple[float, int]]]:
        """For each condition, the columns that may flip it, each after the distance to go."""
        found: list[list[tuple[float, int]]] = [[] for _ in self.tests]
        every = frozenset(range(len(self.row)))
        for column, tests in enumerate(self.tests_of):
            _, distances, holds = self.options(column, self.row, every)
            for test, flips in zip(tests, (holds != self.holds[tests]).T, strict=True):
                if flips.any() or len(self.tests[test].columns) > 1:
                    found[test].append((float(distances[flips].min(initial=_BLANK)), column))
        return [sorted(each) for each in found]

    def _add_labels(self, column: int, own: tuple[str, ...], trained: tuple[str, ...]) -> None:
        """The row's table may lack labels that the model knows."""
        known = [*trained, *mentioned_labels(self._tests(column))]
        labels = tuple(dict.fromkeys([*own, *known]))
        self.attributes[column] = self.attributes[column]._replace(labels=labels)
        self._trained[column] = frozenset(known if trained else labels)
        if self.row[column] >= len(own):
            self.row[column] = -1

    def _columns(self, test: Condition) -> set[int]:
        return {self._numbers[name] for name in test.columns}

    def _tests(self, column: int) -> list[Condition]:
        return [self.tests[index] for index in self.tests_of[column]]

    def _partners(self, column: int) -> set[int]:
        """The columns that it is compared with."""
        pairs = (test for test in self._tests(column) if len(test.columns) > 1)
        return {other for test in pairs for other in self._columns(test)} - {column}

    def _options(self, column: int, row: np.ndarray, decided: frozenset[int]) -> Options:
        attribute, tests = self.attributes[column], self._tests(column)
        truth = self.truth(row[None])
        if attribute.labels is None:
            edges = self._edges(column, truth, decided)
            old, typical = truth.column(attribute.name)[0], truth.typical.get(attribute.name)
            written = _written_numbers(tests, typical)
            distances = nearby_numbers(edges, float(old), written, attribute.is_time)
            if math.isnan(row[column]) and typical is not None:
                distances[float(old)] = 0
        else:
            edges = list(map(float, range(len(attribute.labels))))
            distances = dict(zip(edges, self._label_distances(column), strict=True))
        if any(isinstance(test, Missing) for test in tests):
            distances[math.nan] = _BLANK
        values = np.array([row[column], *sorted(distances, key=distances.__getitem__)])
        rows = np.tile(row, (len(values), 1))
        rows[:, column] = values
        holds = np.array([*map(self.truth(rows), tests)], bool).T
        # With an undecided partner, values differ by more than what they make true now.
        cells = np.zeros(len(values), int)
        if self._partners(column) - decided:
            cells = np.searchsorted(edges, values) + np.searchsorted(edges, values, "right")
            cells[np.isnan(values)] = -1
        first: dict[tuple, int] = {}
        for index, (cell, own) in enumerate(zip(cells, holds, strict=True)):
            first.setdefault((cell, own.tobytes()), index)
        kept = list(first.values())[1:]
        ordered = np.array([0, *sorted(distances.values())])
        return Options(values[kept], ordered[kept], holds[kept])

    def _label_distances(self, column: int) -> Iterator[float]:
        labels, code = self.attributes[column].labels or (), self.row[column]
        orders = (test.order for test in self._tests(column) if isinstance(test, LabelRange))
        ranks = {label: rank for rank, label in enumerate(next(orders, ()))}
        old = ranks.get(labels[int(code)]) if code >= 0 else None
        for label in labels:
            if old is not None and label in ranks:
                yield _OTHER_LABEL * abs(ranks[label] - old) / (len(ranks) - 1 or 1)
            else:
                yield _OTHER_LABEL if label in self._trained[column] else _UNTRAINED_LABEL

    def _edges(self, column: int, truth: Truth, decided: frozenset[int]) -> list[float]:
        """The values at which something changes that the undecided columns can then reach."""
        linked = [column]
        for each in linked:
            linked += sorted(self._partners(each) - decided - set(linked))
        names = [self.attributes[each].name for each in linked]
        lines: set[Line] = set()
        for each, name in zip(linked, names, strict=True):
            tests = self._tests(each)
            cuts = [bound(threshold)[0] for threshold in thresholds(tests)]
            # An undecided column may also keep its value.
            cuts += [] if each == column else [float(truth.column(name)[0])]
            lines.update(Line(((name, 1.0),), cut) for cut in cuts)
            for test in tests:
                if isinstance(test, Comparison):
                    others = (other for other in test.columns if other not in names)
                    fixed = {other: float(truth.column(other)[0]) for other in others}
                    lines.update(comparison_lines(test, fixed))
        edges, is_complete = project(lines, names[:0:-1])
        self.is_complete &= is_complete
        return edges


def _written_numbers(tests: list[Condition], typical: float | str | None) -> list[float]:
    """Numbers of the model that show how finely a column is measured."""
    differences = (each for each in tests if isinstance(each, Comparison) and not each.is_ratio)
    sides = [side for each in differences for side in (each.low, each.high) if side is not None]
    # A half may only lie midway between two whole numbers.
    numbers = (bound(side)[0] for side in (*thresholds(tests), *sides))
    written = [number for number in numbers if number % 1 != 0.5]
    return written if typical is None or isinstance(typical, str) else [*written, typical]
