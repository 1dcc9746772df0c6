"""Putting siblings in the order that a reader expects."""

import math
from collections.abc import Collection, Sequence
from functools import partial

from ..conditions import Condition, OneOf, Range
from ..formula import Formula, Operator, distinct_nodes, parts, with_parts
from ..frame import Frame
from .transform import transform


def in_reading_order(
    formulas: Sequence[Formula], frame: Frame, kept: Collection[Formula] = ()
) -> tuple[Formula, ...]:
    """Shallow parts first, and otherwise as the table orders its columns and their values.

    The `kept` formulas stay as they are, and so does the order of a score's items.
    """
    untouched = set(distinct_nodes(*kept))
    #: For each node, its depth and its conditions' places.
    keys: dict[Formula, tuple[int, list[tuple]]] = {}

    def ordered(old: Formula, node: Formula) -> Formula:
        if old in untouched:
            node = old
        elif isinstance(node, Operator):
            node = with_parts(node, sorted(node.children, key=keys.__getitem__))
        elif isinstance(node, OneOf):
            labels = sorted(node.labels, key=partial(_position, frame, node))
            node = OneOf(node.column, tuple(labels), node.negated)
        if isinstance(node, Condition):
            keys[node] = 0, [_place(node, frame)]
        else:
            below = [keys[part] for part in parts(node)]
            depth = 1 + max((level for level, _ in below), default=0)
            keys[node] = depth, [place for _, places in below for place in places]
        return node

    return transform(formulas, ordered)


def _position(frame: Frame, condition: OneOf, label: str) -> float:
    labels = frame.attribute(condition.column).labels or ()
    return labels.index(label) if label in labels else math.inf


def _place(condition: Condition, frame: Frame) -> tuple[int, float]:
    first, *others = (frame.positions[name] for name in condition.columns)
    if isinstance(condition, OneOf):
        return first, _position(frame, condition, condition.labels[0])
    if isinstance(condition, Range):
        return first, -math.inf if condition.low is None else condition.low
    return first, others[0] if others else math.inf
