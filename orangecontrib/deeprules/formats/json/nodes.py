"""Formulas as a flat table of plain records, in which each distinct subformula stands once.

Being flat, the table is read and written without recursion.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ...logic.conditions import Comparison, Condition, LabelRange, Missing, OneOf, Range, SameLabel
from ...logic.formula import And, AtLeast, Concept, Formula, Or, Score, Total, distinct_nodes
from ...logic.frame import Attribute
from .fields import (
    damaged,
    field,
    given,
    optional,
    position,
    read_number,
    texts,
    whole,
    write_number,
)

#: The most points of a score's item, and the greatest total that one is compared with.
MAX_POINTS = 10**12

Node = Formula | Score


def write_nodes(formulas: Iterable[Formula]) -> tuple[list[dict], dict[Node, int]]:
    """The records, each after its parts, and every subformula's position among them."""
    positions: dict[Node, int] = {}
    for node in distinct_nodes(*formulas):
        if isinstance(node, Total):
            positions.setdefault(node.score, len(positions))
        positions[node] = len(positions)
    return [_record(node, positions) for node in positions], positions


def _record(node: Node, positions: dict[Node, int]) -> dict[str, Any]:
    match node:
        case Concept(name, body):
            return {"is": "concept", "name": name, "body": positions[body]}
        case Score(name, items, points):
            of = [positions[item] for item in items]
            return {"is": "score", "name": name, "of": of, "points": [*map(int, points)]}
        case Total(score, least, most):
            sides = given({"at least": least, "at most": most})
            return {"is": "total", "score": positions[score]} | {
                key: int(side) for key, side in sides.items()
            }
        case And(children) | Or(children) | AtLeast(_, children):
            of = [positions[child] for child in children]
            if isinstance(node, AtLeast):
                return {"is": "at least", "k": int(node.k), "of": of}
            return {"is": "all" if isinstance(node, And) else "any", "of": of}
    kind, details = _details(node)
    return {"is": kind, "column": node.column, **details}


def _details(condition: Condition) -> tuple[str, dict[str, Any]]:
    match condition:
        case OneOf(_, labels, negated):
            return "one of", {"labels": list(labels), "negated": bool(negated)}
        case LabelRange(_, order, first, last):
            return "label range", given({"order": list(order), "first": first, "last": last})
        case Missing(_, negated):
            return "missing", {"negated": bool(negated)}
        case SameLabel(_, other, negated):
            return "same label", {"other": other, "negated": bool(negated)}
    sides = given({"above": condition.low, "at most": condition.high})
    details = {key: write_number(side) for key, side in sides.items()}
    details["time"] = bool(condition.is_time)
    if isinstance(condition, Range):
        return "range", details
    return "ratio" if condition.is_ratio else "difference", {"other": condition.other, **details}


def read_nodes(records: list, attributes: Mapping[str, Attribute]) -> list[Node]:
    """What each record stands for. Raises a ValueError unless they all fit the attributes."""
    nodes: list[Node] = []
    # Equal parts become one object, so that no comparison has to descend.
    distinct: dict[Node, Node] = {}
    for record in records:
        node = _node(record, nodes)
        if isinstance(node, Condition):
            _check_columns(node, attributes)
        nodes.append(distinct.setdefault(node, node))
    return nodes


def formula_at(index: Any, nodes: list[Node], what: str) -> Formula:
    node = nodes[position(index, len(nodes), what)]
    if isinstance(node, Score):
        raise damaged(f"'{what}' refers to a score, which is neither true nor false")
    return node


def _node(record: Any, nodes: list[Node]) -> Node:
    kind = field(record, "is", str)
    if kind == "concept":
        return Concept(field(record, "name", str), formula_at(record.get("body"), nodes, "body"))
    if kind == "total":
        return _total(record, nodes)
    if kind not in ("all", "any", "at least", "score"):
        return _condition(record, kind)
    of = tuple(formula_at(index, nodes, "of") for index in field(record, "of", list))
    if kind == "at least":
        return AtLeast(whole(record.get("k"), "k", 1, len(of)), of)
    if kind != "score":
        return And(of) if kind == "all" else Or(of)
    points = tuple(_points(each, "points") for each in field(record, "points", list))
    if not of or len(points) != len(of):
        raise damaged("a score must have items, and 'points' for each")
    return Score(field(record, "name", str), of, points)


def _points(value: Any, what: str) -> int:
    return whole(value, what, -MAX_POINTS, MAX_POINTS)


def _total(record: dict, nodes: list[Node]) -> Total:
    score = nodes[position(record.get("score"), len(nodes), "score")]
    sides = [
        _points(record[key], key) if key in record else None for key in ("at least", "at most")
    ]
    if not isinstance(score, Score) or sides == [None, None]:
        raise damaged("a total must compare a score with a number")
    return Total(score, *sides)


def _condition(record: dict, kind: str) -> Condition:
    column = field(record, "column", str)
    match kind:
        case "range":
            return Range(column, *_sides(record), field(record, "time", bool))
        case "difference" | "ratio":
            other, is_time = field(record, "other", str), field(record, "time", bool)
            return Comparison(column, other, *_sides(record), kind == "ratio", is_time)
        case "one of" if labels := texts(record, "labels"):
            return OneOf(column, labels, field(record, "negated", bool))
        case "label range":
            order = texts(record, "order")
            first, last = (optional(record, key, str) for key in ("first", "last"))
            if not set() < {first, last} - {None} <= set(order):
                raise damaged("a label range must start or end at a label of its 'order'")
            return LabelRange(column, order, first, last)
        case "missing":
            return Missing(column, field(record, "negated", bool))
        case "same label":
            return SameLabel(column, field(record, "other", str), field(record, "negated", bool))
    raise damaged(f"a node of the kind {kind[:40]!r} cannot be read")


def _sides(record: dict) -> tuple[float | None, float | None]:
    low, high = (
        read_number(record[key], key) if key in record else None for key in ("above", "at most")
    )
    sides = [side for side in (low, high) if side is not None]
    if not sides or any(map(math.isnan, sides)):
        raise damaged("a range has no threshold")
    return low, high


def _check_columns(condition: Condition, attributes: Mapping[str, Attribute]) -> None:
    for name in condition.columns:
        if name not in attributes:
            raise damaged(f"the column {name[:80]!r} is not described")
        is_numeric = attributes[name].labels is None
        needs_numbers = isinstance(condition, Range | Comparison)
        if not isinstance(condition, Missing) and is_numeric != needs_numbers:
            raise damaged(f"a condition does not suit the column {name[:80]!r}")
