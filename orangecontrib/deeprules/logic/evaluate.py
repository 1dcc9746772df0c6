"""The truth of formulas on rows, with NumPy alone: the one place that says what they mean."""

from collections.abc import Iterable

import numpy as np

from .conditions import Comparison, LabelRange, Missing, OneOf, Range, SameLabel
from .formula import And, AtLeast, Concept, Formula, Or, Score, Total
from .frame import Frame

#: Columns' names, each with the number or the label that a blank in it stands for.
Typical = tuple[tuple[str, float | str], ...]
#: Up to this many labels, comparing with each is quicker than looking the values up.
_FEW_LABELS = 8


class Truth:
    """`Truth(frame)(formula)` is a boolean per row. Results are kept: do not write to them.

    For a model's formulas use `DecisionList.truth`, which knows what its blanks stand for.
    """

    def __init__(self, frame: Frame, typical: Iterable[tuple[str, float | str]] = ()) -> None:
        self.frame = frame
        self.typical = dict(typical)
        self._known: dict[Formula, np.ndarray] = {}
        self._totals: dict[Score, np.ndarray] = {}
        self._given: dict[str, np.ndarray] = {}
        self._filled: dict[str, np.ndarray] = {}

    def __call__(self, formula: Formula) -> np.ndarray:
        result = self._known.get(formula)
        if result is None:
            result = self._known[formula] = self._evaluate(formula)
        return result

    def points(self, score: Score) -> np.ndarray:
        """Each row's total."""
        if score not in self._totals:
            kind = np.int16 if sum(map(abs, score.points)) < 2**15 else np.int64
            total: np.ndarray = np.zeros(len(self.frame), kind)
            for item, points in zip(score.items, score.points, strict=True):
                total += self(item) * kind(points)
            self._totals[score] = total
        return self._totals[score]

    def given(self, name: str) -> np.ndarray:
        """A column's values, with its blanks."""
        if name not in self._given:
            self._given[name] = np.ascontiguousarray(self.frame.column(name))
        return self._given[name]

    def column(self, name: str) -> np.ndarray:
        """A column's values as conditions read them: with any typical value for its blanks."""
        if name not in self._filled:
            values, typical = self.given(name), self.typical.get(name)
            if typical is not None and (is_blank := np.isnan(values)).any():
                code = self._labels(name).index(typical) if isinstance(typical, str) else typical
                values = np.where(is_blank, code, values)
            self._filled[name] = values
        return self._filled[name]

    def quantity(self, condition: Range | Comparison) -> np.ndarray:
        """The numbers that a condition compares with its sides."""
        values = self.column(condition.column)
        if isinstance(condition, Range):
            return values
        other = self.column(condition.other)
        with np.errstate(all="ignore"):
            # Adding zero turns -0 into 0, which is all that a database knows.
            return values / (other + 0.0) if condition.is_ratio else values - other

    def _evaluate(self, formula: Formula) -> np.ndarray:
        match formula:
            case Range(low=low, high=high) | Comparison(low=low, high=high):
                values = self.quantity(formula)
                if low is None:
                    return values <= high
                return values > low if high is None else (values > low) & (values <= high)
            case OneOf():
                return self._one_of(formula)
            case LabelRange():
                return self._one_of(formula.as_set())
            case Missing(column, negated):
                return np.isnan(self.given(column)) ^ negated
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
            case Total(score, least, most):
                total = self.points(score)
                if least is None:
                    return total <= most
                return total >= least if most is None else (total >= least) & (total <= most)

    def _labels(self, column: str) -> tuple[str, ...]:
        """The frame's labels, and then the typical one if they lack it."""
        labels, typical = self.frame.attribute(column).labels or (), self.typical.get(column)
        return (*labels, typical) if isinstance(typical, str) and typical not in labels else labels

    def _one_of(self, condition: OneOf) -> np.ndarray:
        values, labels = self.column(condition.column), self._labels(condition.column)
        if len(condition.labels) > _FEW_LABELS:
            chosen = set(condition.labels)
            holds = [(label in chosen) != condition.negated for label in labels]
            return np.array([*holds, condition.negated, False])[label_numbers(values, labels)]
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
