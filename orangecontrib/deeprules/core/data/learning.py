"""The rows that a model is learned from or counted on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...logic.frame import Attribute, Frame
from ...logic.lineage.column import Column
from ...logic.lineage.translating import Translation
from ...logic.rules import DecisionList
from ...logic.typical import typical_values
from ...logic.weights import mean_one_weights
from ..parameters import check_type
from .tables import read_classes, read_table


@dataclass(frozen=True)
class LearningSet:
    """At least one row, each with a class and a positive weight."""

    columns: Sequence[Column]
    frame: Frame
    target: str
    classes: tuple[str, ...]
    #: Each row's class number, and its weight as given.
    y: np.ndarray
    weights: np.ndarray
    #: The names of the columns that the table itself says are in order.
    ordered: tuple[str, ...] = ()
    #: The names of the user's columns that preprocessing has removed.
    removed: frozenset[str] = frozenset()

    @classmethod
    def of(cls, data: Any, y: Any, weights: Any = None) -> "LearningSet":
        """From a pandas frame, an array or a sparse matrix, and labels of any kind."""
        columns, frame, ordered = read_table(data)
        classes = read_classes(y, len(frame))
        target = classes.attribute.name
        while target in frame.positions:
            target += "_"
        rows, numbers, weights = usable_rows(classes.whole(), weights, target)
        frame = frame if rows is None else frame.take(rows)
        return cls(
            columns, frame, target, classes.attribute.labels or (), numbers, weights, ordered
        )

    @cached_property
    def translation(self) -> Translation:
        return Translation(self.columns)

    def parse(self, text: str) -> DecisionList:
        """Rules on the user's own columns, with their shares not yet counted."""
        from ...logic.parse import parse

        check_type("text", text, str, "a model's text")
        measure = partial(typical_values, self.frame, weights=mean_one_weights(self.weights))
        typical = partial(self.translation.typical, measure=measure)
        target = Attribute(self.target, self.classes)
        return parse(text, self.translation.attributes, target, typical)

    def written(self, text: str) -> DecisionList:
        """Rules on `columns`, with the shares of these rows."""
        rules = self.translation.rules(self.parse(text))
        return rules.recounted(self.frame, self.y, mean_one_weights(self.weights))


def usable_rows(
    y: np.ndarray, weights: Any, target: str
) -> tuple[np.ndarray | None, np.ndarray, np.ndarray]:
    """The rows that have a class and some weight, or None for all; their classes; their weights."""
    if not len(y):
        raise ValueError("The data has no rows.")
    usable = ~np.isnan(y)
    if not usable.any():
        raise ValueError(f"No row has a class: '{target}' is missing throughout.")
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, float)
    if weights.shape != y.shape:
        raise ValueError(f"Weights must be one for each of {len(y):,} rows, not {weights.shape}.")
    if not 0 <= weights.min() <= weights.max() < np.inf:
        row = np.flatnonzero(~((weights >= 0) & (weights < np.inf)))[0]
        raise ValueError(
            f"Weights must be finite and not negative, but row {row + 1} has {weights[row]}."
        )
    usable &= weights > 0
    if not usable.any():
        raise ValueError("Every row that has a class has a weight of zero.")
    if usable.all():
        return None, y.astype(np.intp), weights
    rows = np.flatnonzero(usable)
    return rows, y[rows].astype(np.intp), weights[rows]
