"""Formulas as a flat table of plain records, in which each distinct subformula stands once.

Being flat, the table is read and written without recursion.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ...logic.conditions import Condition, Missing, OneOf, Range, SameLabel
from ...logic.formula import And, AtLeast, Concept, Formula, Or, distinct_nodes, parts
from ...logic.frame import Attribute
from .fields import damaged, field, position, read_number, texts, write_number

MAX_NESTING = 200
MAX_WRITTEN_NODES = 1_000_000


def write_nodes(formulas: Iterable[Formula]) -> tuple[list[dict], dict[Formula, int]]:
    """The records, each after its parts, and every subformula's position among them."""
    positions = {node: index for index, node in enumerate(distinct_nodes(*formulas))}
    return [_record(node, positions) for node in positions], positions


def _record(node: Formula, positions: dict[Formula, int]) -> dict[str, Any]:
    match node:
        case OneOf(column, labels, negated):
            return {
                "is": "one of",
                "column": column,
                "labels": list(labels),
                "negated": bool(negated),
            }
        case Range(column, low, high, is_time):
            sides = {"above": low, "at most": high}
            given = {key: write_number(side) for key, side in sides.items() if side is not None}
            return {"is": "range", "column": column, **given, "time": bool(is_time)}
        case Missing(column, negated):
            return {"is": "missing", "column": column, "negated": bool(negated)}
        case SameLabel(column, other, negated):
            return {"is": "same label", "column": column, "other": other, "negated": bool(negated)}
        case Concept(name, body):
            return {"is": "concept", "name": name, "body": positions[body]}
    of = [positions[child] for child in node.children]
    if isinstance(node, AtLeast):
        return {"is": "at least", "k": int(node.k), "of": of}
    return {"is": "all" if isinstance(node, And) else "any", "of": of}


def read_nodes(records: list, attributes: Mapping[str, Attribute]) -> list[Formula]:
    """The formula of each record. Raises a ValueError unless they all fit the attributes."""
    nodes: list[Formula] = []
    # Equal parts become one object, so that no comparison has to descend.
    distinct: dict[Formula, Formula] = {}
    for record in records:
        node = _node(record, nodes)
        if isinstance(node, Condition):
            _check_columns(node, attributes)
        nodes.append(distinct.setdefault(node, node))
    return nodes


def _node(record: Any, nodes: list[Formula]) -> Formula:
    kind = field(record, "is", str)
    if kind in ("all", "any", "at least"):
        of = tuple(nodes[position(index, len(nodes), "of")] for index in field(record, "of", list))
        if kind != "at least":
            return And(of) if kind == "all" else Or(of)
        if not 1 <= field(record, "k", int) <= len(of):
            raise damaged("'k' must lie between one and the number of parts")
        return AtLeast(record["k"], of)
    if kind == "concept":
        body = nodes[position(record.get("body"), len(nodes), "body")]
        return Concept(field(record, "name", str), body)
    column = field(record, "column", str)
    if kind == "range":
        low, high = (
            read_number(record[key], key) if key in record else None for key in ("above", "at most")
        )
        sides = [side for side in (low, high) if side is not None]
        if not sides or any(map(math.isnan, sides)):
            raise damaged("a range has no threshold")
        return Range(column, low, high, field(record, "time", bool))
    negated = field(record, "negated", bool)
    if kind == "one of" and (labels := texts(record, "labels")):
        return OneOf(column, labels, negated)
    if kind == "missing":
        return Missing(column, negated)
    if kind == "same label":
        return SameLabel(column, field(record, "other", str), negated)
    raise damaged(f"a node of the kind {kind[:40]!r} cannot be read")


def _check_columns(condition: Condition, attributes: Mapping[str, Attribute]) -> None:
    other = condition.other if isinstance(condition, SameLabel) else condition.column
    for name in (condition.column, other):
        if name not in attributes:
            raise damaged(f"the column {name[:80]!r} is not described")
        is_numeric = attributes[name].labels is None
        if not isinstance(condition, Missing) and is_numeric != isinstance(condition, Range):
            raise damaged(f"a condition does not suit the column {name[:80]!r}")


def check_limits(nodes: Iterable[Formula], groups: Iterable[Iterable[Formula]]) -> None:
    """Refuse what would overflow the stack, or take too long to write out.

    `nodes` come each after its parts. Each of the `groups` is shown as a whole.
    """
    levels: dict[Formula, int] = {}
    sizes: dict[Formula, int] = {}
    definitions = 0
    for node in nodes:
        levels[node] = max((levels[part] + 1 for part in parts(node)), default=0)
        if levels[node] > MAX_NESTING:
            raise ValueError(f"The model is nested deeper than the limit of {MAX_NESTING} levels.")
        size = 1 + sum(sizes[part] for part in parts(node))
        if isinstance(node, OneOf):
            size = len(node.labels)
        elif isinstance(node, Concept):
            size, definitions = 1, definitions + size
        sizes[node] = size
    if any(
        definitions + sum(map(sizes.__getitem__, group)) > MAX_WRITTEN_NODES for group in groups
    ):
        raise ValueError(
            f"The model is larger than the limit of {MAX_WRITTEN_NODES:,} conditions and operators."
        )
