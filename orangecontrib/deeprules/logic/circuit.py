"""The truth of formulas on a single row, where NumPy's calls would cost more than its work."""

import math
from collections.abc import Sequence

from .formula import Condition, Formula, Missing, OneOf, Operator, Range, distinct_nodes, parts
from .frame import Frame

#: A number, a label, a tuple that holds a code without a label, or None for a missing value.
Value = float | str | tuple[float] | None


class Circuit:
    """Called with a frame, it gives each subformula's truth on the first row, by `positions`."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        nodes = distinct_nodes(*formulas)
        self._conditions = [node for node in nodes if isinstance(node, Condition)]
        nested = [node for node in nodes if not isinstance(node, Condition)]
        self.positions = {node: index for index, node in enumerate([*self._conditions, *nested])}
        self._gates = [
            (node.k if isinstance(node, Operator) else 1, [self.positions[p] for p in parts(node)])
            for node in nested
        ]

    def __call__(self, frame: Frame) -> list[bool]:
        row = {
            name: _value(frame.column(name).item(0), labels) for name, labels, _ in frame.attributes
        }
        truths = [_holds(condition, row) for condition in self._conditions]
        for needed, inputs in self._gates:
            for position in inputs:
                needed -= truths[position]
            truths.append(needed <= 0)
        return truths


def _value(number: float, labels: tuple[str, ...] | None) -> Value:
    if math.isnan(number):
        return None
    if labels is None:
        return number
    return labels[int(number)] if 0 <= number < len(labels) and not number % 1 else (number,)


def _holds(condition: Condition, row: dict) -> bool:
    value = row[condition.column]
    if value is None:
        return isinstance(condition, Missing) and not condition.negated
    if isinstance(condition, Range):
        low, high = condition.low, condition.high
        return (low is None or low < value) and (high is None or value <= high)
    if isinstance(condition, OneOf):
        return (value in condition.labels) != condition.negated
    if isinstance(condition, Missing):
        return condition.negated
    other = row[condition.other]
    return other is not None and (value == other) != condition.negated
