"""The truth of formulas on rows, with NumPy alone."""

import numpy as np

from .formula import And, AtLeast, Concept, Formula, Missing, OneOf, Or, Range, SameLabel
from .frame import Frame


class Truth:
    """`Truth(frame)(formula)` is a boolean per row. Results are kept: do not write to them."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._known: dict[Formula, np.ndarray] = {}
        self._columns: dict[str, np.ndarray] = {}

    def __call__(self, formula: Formula) -> np.ndarray:
        result = self._known.get(formula)
        if result is None:
            result = self._known[formula] = self._evaluate(formula)
        return result

    def column(self, name: str) -> np.ndarray:
        if name not in self._columns:
            self._columns[name] = np.ascontiguousarray(self.frame.column(name))
        return self._columns[name]

    def _evaluate(self, formula: Formula) -> np.ndarray:
        match formula:
            case Range(column, low, high):
                values = self.column(column)
                if low is None:
                    return values <= high
                return values > low if high is None else (values > low) & (values <= high)
            case OneOf():
                return self._one_of(formula)
            case Missing(column, negated):
                return np.isnan(self.column(column)) ^ negated
            case SameLabel():
                return self._same_label(formula)
            case And(children) | Or(children):
                is_and = isinstance(formula, And)
                combine = np.logical_and if is_and else np.logical_or
                result = np.full(len(self.frame), is_and)
                for child in children:
                    combine(result, self(child), out=result)
                return result
            case AtLeast(k, children):
                counts = np.zeros(len(self.frame), np.min_scalar_type(len(children)))
                for child in children:
                    counts += self(child).view(np.uint8)
                return counts >= k
            case Concept(_, body):
                return self(body)

    def _labels(self, column: str) -> tuple[str, ...]:
        return self.frame.attribute(column).labels or ()

    def _one_of(self, condition: OneOf) -> np.ndarray:
        values, labels = self.column(condition.column), self._labels(condition.column)
        listed = np.zeros(len(values), bool)
        for label in condition.labels:
            if label in labels:
                listed |= values == labels.index(label)
        return ~(listed | np.isnan(values)) if condition.negated else listed

    def _same_label(self, condition: SameLabel) -> np.ndarray:
        left, right = self.column(condition.column), self.column(condition.other)
        labels, other_labels = self._labels(condition.column), self._labels(condition.other)
        if labels != other_labels:
            codes = {label: code for code, label in enumerate(labels)}
            recoded = np.array([*(codes.get(label, -1) for label in other_labels), -1, np.nan])
            right = recoded[label_numbers(right, other_labels)]
        return (left < right) | (left > right) if condition.negated else left == right


def label_numbers(values: np.ndarray, labels: tuple[str, ...]) -> np.ndarray:
    """Indices into the labels, followed by one for a code that has no label and one for NaN."""
    inside = np.where((values < 0) | (values > len(labels)), len(labels), values)
    return np.fmin(inside, len(labels) + 1).astype(np.intp)
