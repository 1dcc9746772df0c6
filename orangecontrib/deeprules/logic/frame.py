"""Rows as formulas see them: a matrix of numbers, and what its columns mean."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np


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
        index = self.positions[name]
        if not self.is_sparse:
            return self.matrix[:, index]
        stored = slice(*self.matrix.indptr[index : index + 2])
        values = np.zeros(len(self))
        values[self.matrix.indices[stored]] = self.matrix.data[stored]
        return values

    def take(self, rows: np.ndarray | slice) -> "Frame":
        return Frame(self.attributes, self.matrix[rows])
