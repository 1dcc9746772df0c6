"""Rows as formulas see them: a matrix of numbers, and what its columns mean."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

Rows = slice | np.ndarray


class Attribute(NamedTuple):
    """A column's meaning. `labels` is None for numbers and times."""

    name: str
    labels: tuple[str, ...] | None = None
    is_time: bool = False


class Frame:
    """A dense or SciPy CSC matrix. Categorical cells index their labels; NaN is missing."""

    def __init__(self, attributes: Sequence[Attribute], matrix: Any) -> None:
        self.attributes = attributes
        self.matrix = matrix

    def __len__(self) -> int:
        return self.matrix.shape[0]

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {attribute.name: index for index, attribute in enumerate(self.attributes)}

    def attribute(self, name: str) -> Attribute:
        return self.attributes[self.positions[name]]

    def column(self, name: str) -> np.ndarray:
        """One column's values, dense. It may be a view: do not write to it."""
        return read_column(self.matrix, self.positions[name])

    def take(self, rows: Rows) -> "Frame":
        return Frame(self.attributes, self.matrix[rows])

    def blocks(self, n_rows: int, start: int = 0) -> Iterator[tuple[slice, "Frame"]]:
        """So many rows at a time, which bounds what an evaluation keeps."""
        for first in range(start, len(self), n_rows):
            rows = slice(first, min(first + n_rows, len(self)))
            yield rows, self.take(rows)


def by_column(matrix: Any) -> Any:
    """A dense matrix as it is, or a CSC copy of a sparse one with each cell stored once."""
    if isinstance(matrix, np.ndarray):
        return matrix
    matrix = matrix.tocsc().astype(float, copy=True)
    matrix.sum_duplicates()
    return matrix


def read_column(matrix: Any, index: int, rows: Rows = slice(None)) -> np.ndarray:
    """Of a matrix as `by_column` gives it."""
    if isinstance(matrix, np.ndarray):
        return matrix[rows, index]
    if not isinstance(rows, slice) or rows.step not in (None, 1):
        return read_column(matrix, index)[rows]
    start, stop, _ = rows.indices(matrix.shape[0])
    stored = slice(*matrix.indptr[index : index + 2])
    positions, numbers = matrix.indices[stored], matrix.data[stored]
    values = np.zeros(max(stop - start, 0))
    if len(values) < matrix.shape[0]:
        inside = slice(*np.searchsorted(positions, (start, stop)))
        positions, numbers = positions[inside] - start, numbers[inside]
    values[positions] = numbers
    return values
