"""Putting siblings in the order that a reader expects."""

import math

from ..conditions import Condition, OneOf, Range, SameLabel
from ..formula import Formula, Operator, operator
from ..frame import Frame


def in_reading_order(formula: Formula, frame: Frame) -> Formula:
    """Shallow parts first, and otherwise as the table orders its columns and their values."""
    return _ordered(formula, frame)[1]


def _ordered(formula: Formula, frame: Frame) -> tuple[tuple, Formula]:
    """A sort key, which is a depth and the conditions' places, and the formula in order."""
    if isinstance(formula, Operator):
        parts = sorted((_ordered(child, frame) for child in formula.children), key=lambda p: p[0])
        depth = 1 + max((key[0] for key, _ in parts), default=0)
        places = [place for key, _ in parts for place in key[1]]
        return (depth, places), operator(formula.k, (part for _, part in parts))
    assert isinstance(formula, Condition), "Concepts are named afterwards."
    column = formula.column
    value: float = math.inf
    if isinstance(formula, OneOf):
        position = (frame.attribute(column).labels or ()).index
        formula = OneOf(column, tuple(sorted(formula.labels, key=position)), formula.negated)
        value = position(formula.labels[0])
    elif isinstance(formula, Range):
        value = -math.inf if formula.low is None else formula.low
    elif isinstance(formula, SameLabel):
        value = frame.positions[formula.other]
    return (0, [(frame.positions[column], value)]), formula
