"""What both searches learn from."""

from typing import NamedTuple

import numpy as np

from ..logic.frame import Frame

MAX_CLASSES = 1_000


class Examples(NamedTuple):
    """At least one row, each with a class and a positive weight."""

    frame: Frame
    classes: tuple[str, ...]
    #: Each row's class number.
    y: np.ndarray
    #: As given, unless `evidence.as_evidence` has made them evidence.
    weights: np.ndarray
    #: Numeric columns that no `Comparison` may name.
    incomparable: frozenset[str] = frozenset()
    #: In a sample, each class's weights as a share of what its rows prove. Empty for all ones.
    lightened: tuple[float, ...] = ()

    def class_weights(self) -> np.ndarray:
        return np.bincount(self.y, self.weights, len(self.classes))

    def classes_with_rows(self) -> list[int]:
        """Their numbers. More than `MAX_CLASSES` are refused."""
        present = np.flatnonzero(self.class_weights()).tolist()
        if len(present) > MAX_CLASSES:
            raise ValueError(
                f"The target has {len(present):,} classes, and the limit is {MAX_CLASSES:,}. "
                "Is it an identifier?"
            )
        return present

    def take(self, rows: np.ndarray) -> "Examples":
        return self._replace(
            frame=self.frame.take(rows), y=self.y[rows], weights=self.weights[rows]
        )
