"""Finding the columns that formulas use in whatever table a user brings, without copying it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from ...logic.cells import thresholds
from ...logic.evaluate import Truth, Typical
from ...logic.formula import Formula, conditions, distinct_nodes
from ...logic.frame import Attribute, Frame, Rows
from ...logic.lineage.column import Column
from ...logic.lineage.cuts import source_cuts
from ...logic.lineage.derived import derivation
from .kinds import Values

# Rows are evaluated in blocks, whose columns and truths stay in the processor's cache.
_BLOCK_BYTES = 2**24
_FEWEST_ROWS, _MOST_ROWS = 1024, 32_768


class Finder:
    """Finds columns' values in one table. A subclass knows one kind of table."""

    n_rows: int
    #: Whether the table was given as one bare row, which is to get one bare result.
    is_single = False
    #: The rows' weights, if the table has any.
    weights: np.ndarray | None = None

    def find(self, column: Column, cuts: Sequence[float] = ()) -> Values:
        """Raises a `ColumnError`. Derived values are exact on which side of `cuts` they lie."""
        if column.source is None:
            return self.stored(column)
        source = self.find(column.source, source_cuts(column, cuts))
        meaning, derive = derivation(column, source.attribute, cuts)
        return Values(meaning, lambda rows: derive(source.read(rows)))

    def stored(self, column: Column) -> Values:
        """The table's own column of that name, as the same kind."""
        raise NotImplementedError


class TableFrame(Frame):
    """A frame that reads each column from its table when asked, and has no matrix of its own."""

    def __init__(self, found: dict[str, Values], rows: range | np.ndarray) -> None:
        super().__init__([values.attribute for values in found.values()], None)
        self._found = found
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def attribute(self, name: str) -> Attribute:
        return self._found[name].attribute

    def column(self, name: str) -> np.ndarray:
        rows = self._rows
        if isinstance(rows, range) and rows.step == 1:
            return self._found[name].read(slice(rows.start, rows.stop))
        return self._found[name].read(np.asarray(rows, np.intp))

    def take(self, rows: Rows) -> "TableFrame":
        taken = self._rows[rows] if isinstance(rows, slice) else np.asarray(self._rows)[rows]
        return TableFrame(self._found, taken)


class Reader:
    """Evaluates some formulas, which use just these `columns`, on any table."""

    def __init__(
        self, columns: Sequence[Column], formulas: Sequence[Formula], typical: Typical = ()
    ) -> None:
        self.columns, self.typical = columns, typical
        row_bytes = 1 + len(distinct_nodes(*formulas)) + 8 * len(columns)
        self._block_rows = min(max(_BLOCK_BYTES // row_bytes, _FEWEST_ROWS), _MOST_ROWS)
        by_column = defaultdict(list)
        for condition in conditions(*formulas):
            by_column[condition.column].append(condition)
        self._cuts = [thresholds(by_column[column.name]) for column in columns]

    def frame(self, finder: Finder) -> TableFrame:
        found = map(finder.find, self.columns, self._cuts)
        return TableFrame({each.attribute.name: each for each in found}, range(finder.n_rows))

    def compute(self, finder: Finder, *jobs: Callable[[Truth], np.ndarray]) -> list[np.ndarray]:
        """Each job's results for all rows."""
        frame = self.frame(finder)
        if len(frame) <= self._block_rows:
            truth = Truth(frame, self.typical)
            return [job(truth)[0] if finder.is_single else job(truth) for job in jobs]
        results: list[np.ndarray] = []
        for rows, block in frame.blocks(self._block_rows):
            truth = Truth(block, self.typical)
            parts = [job(truth) for job in jobs]
            results = results or [np.empty((len(frame), *p.shape[1:]), p.dtype) for p in parts]
            for result, part in zip(results, parts, strict=True):
                result[rows] = part
        return results
