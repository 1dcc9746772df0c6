"""How good a model's predictions are on some rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..logic.rules import DecisionList, class_table

#: Where the judged rows come from.
RowKind = Literal["training", "cross-validated", "given"]


@dataclass(frozen=True, eq=False)
class Confusion:
    """Rows by their actual and their predicted class. A figure of no rows is NaN.

    >>> y, predicted = np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 1])
    >>> found = Confusion.of(("good", "bad"), y, predicted, "given")
    >>> found.counts.tolist(), found.accuracy, round(found.precision, 2), found.recall
    ([[2, 1], [0, 2]], 0.8, 0.67, 1.0)
    >>> found.caption
    '5 given rows'
    """

    classes: tuple[str, ...]
    #: [actual, predicted]: numbers of rows, whatever their weights.
    counts: np.ndarray
    kind: RowKind
    #: The number of the class that matters most, if one does.
    focus: int | None = None
    #: The same table by weight, if the rows' weights differ. All figures are then weighted.
    weights: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        classes: Sequence[str],
        y: np.ndarray,
        predicted: np.ndarray,
        kind: RowKind,
        focus: int | None = None,
        weights: np.ndarray | None = None,
    ) -> "Confusion":
        """From class numbers. Rows whose `y` is NaN or the number of no class are left out."""
        known = (y >= 0) & (y < len(classes))
        pairs = y[known].astype(np.intp), predicted[known].astype(np.intp)
        shape = len(classes), len(classes)
        weights = relative_weights(None if weights is None else weights[known])
        weighed = None if weights is None else class_table(*pairs, shape, weights)
        return cls(tuple(classes), class_table(*pairs, shape), kind, focus, weighed)

    @classmethod
    def of_branches(
        cls,
        rules: DecisionList,
        counts: np.ndarray,
        kind: RowKind,
        weights: np.ndarray | None = None,
    ) -> "Confusion":
        """From tables of [branch, class]."""

        def by_prediction(table: np.ndarray) -> np.ndarray:
            summed = np.zeros((len(rules.classes),) * 2, table.dtype)
            np.add.at(summed, rules.outcomes, table)
            return summed.T

        weighed = None if weights is None else by_prediction(weights)
        return cls(rules.classes, by_prediction(counts), kind, rules.focus, weighed)

    @classmethod
    def of_training(cls, rules: DecisionList) -> "Confusion | None":
        """From the unweighted counts that a model keeps, if it keeps any."""
        if not all(branch.counts for branch in rules.branches):
            return None
        return cls.of_branches(rules, np.array([b.counts for b in rules.branches]), "training")

    def focused_on(self, label: str | None) -> "Confusion":
        """The same table with another class in focus, or with none if it has no such class."""
        return replace(self, focus=self.classes.index(label) if label in self.classes else None)

    @property
    def n_rows(self) -> int:
        return int(self.counts.sum())

    @property
    def is_weighted(self) -> bool:
        return self.weights is not None

    @property
    def caption(self) -> str:
        """Which rows were judged."""
        return f"{self.n_rows:,} {self.kind} row{'' if self.n_rows == 1 else 's'}"

    @property
    def subject(self) -> int | None:
        """The class of `precision` and `recall`: the focus, or else the rarer of two."""
        if self.focus is not None or len(self.classes) != 2:
            return self.focus
        first, second = self.counts.sum(axis=1)
        return int(second <= first)

    @property
    def accuracy(self) -> float:
        return float(share(self._table.trace(), self._table.sum()))

    @property
    def precisions(self) -> np.ndarray:
        """For each class, the share of its predictions that are right."""
        return share(self._table.diagonal(), self._table.sum(axis=0))

    @property
    def recalls(self) -> np.ndarray:
        """For each class, the share of its rows that are found."""
        return share(self._table.diagonal(), self._table.sum(axis=1))

    @property
    def precision(self) -> float:
        """The subject's or, without one, the mean of the classes that have rows."""
        return self._summary(self.precisions)

    @property
    def recall(self) -> float:
        """The subject's or, without one, the mean of the classes that have rows."""
        return self._summary(self.recalls)

    @property
    def _table(self) -> np.ndarray:
        return self.counts if self.weights is None else self.weights

    def _summary(self, figures: np.ndarray) -> float:
        if self.subject is not None:
            return float(figures[self.subject])
        # Never predicting a class must not raise the mean.
        present = np.nan_to_num(figures[self._table.any(axis=1)])
        return float(present.mean()) if len(present) else math.nan


def share(part: np.ndarray | float, whole: np.ndarray | float) -> np.ndarray:
    """The quotient, which is NaN of nothing."""
    with np.errstate(invalid="ignore"):
        return np.divide(part, whole)


def relative_weights(weights: np.ndarray | None) -> np.ndarray | None:
    """Weights of at most 1, so that their sums stay finite; None if they do not differ.

    A row whose weight is negative or no number still counts as a row, but weighs nothing.
    """
    if weights is None or not weights.size:
        return None
    usable = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
    return usable / usable.max() if np.ptp(usable) else None
