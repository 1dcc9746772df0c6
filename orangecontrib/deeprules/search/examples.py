"""What both searches learn from."""

from typing import NamedTuple

import numpy as np

from ..logic.evaluate import Truth
from ..logic.formula import ALWAYS, Formula
from ..logic.frame import Frame
from ..logic.rules import Branch, route


class Examples(NamedTuple):
    """At least one row, each with a class and a positive weight."""

    frame: Frame
    classes: tuple[str, ...]
    #: Each row's class number.
    y: np.ndarray
    #: Scaled to a mean of one.
    weights: np.ndarray

    def class_weights(self) -> np.ndarray:
        return np.bincount(self.y, self.weights, len(self.classes))

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(self.frame.take(rows), self.classes, self.y[rows], self.weights[rows])


def majority_branches(
    formulas: tuple[Formula, ...], examples: Examples, truth: Truth
) -> tuple[Branch, ...]:
    """A branch for each formula and a default one, each naming its rows' majority class."""
    n_classes = len(examples.classes)
    cells = route(formulas, truth) * n_classes + examples.y
    counts = np.bincount(cells, examples.weights, (len(formulas) + 1) * n_classes)
    counts = counts.reshape(-1, n_classes)
    # One imagined row, split as all rows are, smooths the shares and breaks ties.
    counts += counts.sum(axis=0) / counts.sum()
    shares = counts / counts.sum(axis=1, keepdims=True)
    return tuple(
        Branch(formula, int(row.argmax()), tuple(row.tolist()))
        for formula, row in zip((*formulas, ALWAYS), shares, strict=True)
    )
