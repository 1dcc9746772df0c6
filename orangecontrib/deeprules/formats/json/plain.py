"""A decision list and its history as lists, dictionaries, text and numbers."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...logic.evaluate import Typical
from ...logic.formula import ALWAYS, Formula, concepts, scores
from ...logic.frame import Attribute
from ...logic.grades import Grade
from ...logic.history import Generation, Ranked
from ...logic.rules import Branch, DecisionList, Goal
from .fields import (
    checked,
    damaged,
    field,
    given,
    optional,
    pair,
    position,
    read_number,
    texts,
    whole,
    write_number,
)
from .limits import check_limits
from .nodes import Node, formula_at, read_nodes, write_nodes
from .versions import check_version, migrated

_GOALS = ("miss_cost", "balanced", "min_recall", "min_precision")
_MAX_COUNT = 2**53


def to_plain(rules: DecisionList, history: Sequence[Generation], limited: bool) -> dict[str, Any]:
    """If `limited`, refuses what `from_plain` would."""
    records, at = write_nodes([*rules.all_formulas, *_ranked(history)])
    if limited:
        _check_limits(list(at), rules, history)
    return {
        "classes": list(rules.classes),
        "branches": [
            {
                "if": at[each.formula],
                "then": int(each.outcome),
                "shares": [*map(float, each.shares)],
                "counts": [*map(int, each.counts)],
            }
            for each in rules.branches
        ],
        "typical": write_typical(rules.typical),
        "focus": None if rules.focus is None else int(rules.focus),
        "goal": rules.goal and _goal_record(rules.goal),
        "weighted": bool(rules.is_weighted),
        "remarks": list(rules.remarks),
        "grades": [
            {
                "class": int(grade.outcome),
                "intercept": float(grade.intercept),
                "terms": [[at[node], float(weight)] for node, weight in grade.terms],
            }
            for grade in rules.grades
        ],
        "nodes": records,
        "history": [
            {
                "target": each.target,
                "number": int(each.number),
                "fitness": write_number(each.fitness),
                "conditions": int(each.n_conditions),
                "best": [[at[formula], write_number(fitness)] for formula, fitness in each.best],
            }
            for each in history
        ],
    }


def _goal_record(goal: Goal) -> dict[str, Any]:
    numbers = given({"value": goal.value, "reached": goal.reached})
    return {"kind": goal.kind} | {key: float(number) for key, number in numbers.items()}


def from_plain(
    record: Any, attributes: Sequence[Attribute], limited: bool
) -> tuple[DecisionList, tuple[Generation, ...]]:
    """Reads a record of any known version. What an older one lacks may be left out of any."""
    version, by_name = check_version(record), {each.name: each for each in attributes}
    nodes = read_nodes(field(record, "nodes", list), by_name)
    rules = _decision_list(record, nodes, by_name)
    history = tuple(_generation(each, nodes) for each in optional(record, "history", list) or ())
    if limited:
        _check_limits(list(dict.fromkeys(nodes)), rules, history)
    names = [each.name for find in (concepts, scores) for each in find(*rules.formulas)]
    if len(set(names)) < len(names):
        raise damaged("two concepts or scores have one name")
    return migrated(rules, version), history


def _decision_list(
    record: dict, nodes: list[Node], attributes: Mapping[str, Attribute]
) -> DecisionList:
    classes = texts(record, "classes")
    branches = tuple(_branch(each, nodes, len(classes)) for each in field(record, "branches", list))
    if not branches or branches[-1].formula != ALWAYS:
        raise damaged("the default branch is absent")
    grades = [_grade(each, nodes, len(classes)) for each in optional(record, "grades", list) or ()]
    if len({grade.outcome for grade in grades}) < len(grades):
        raise damaged("a class is graded twice")
    focus, goal = optional(record, "focus", int), optional(record, "goal", dict)
    if goal is not None and focus is None and goal.get("kind") != "balanced":
        raise damaged("the goal has no 'focus'")
    return DecisionList(
        classes,
        branches,
        tuple(grades),
        read_typical(record, attributes),
        None if focus is None else position(focus, len(classes), "focus"),
        None if goal is None else _goal(goal),
        bool(optional(record, "weighted", bool)),
        tuple(checked(each, str, "remarks") for each in optional(record, "remarks", list) or ()),
    )


def _ranked(history: Sequence[Generation]) -> list[Formula]:
    return [ranked.formula for generation in history for ranked in generation.best]


def _check_limits(nodes: list[Node], rules: DecisionList, history: Sequence[Generation]) -> None:
    singles = ([formula] for formula in (*rules.all_formulas, *_ranked(history)))
    check_limits(nodes, [rules.formulas, *singles])


def _branch(record: Any, nodes: list[Node], n_classes: int) -> Branch:
    shares = tuple(read_number(share, "shares") for share in field(record, "shares", list))
    if len(shares) != n_classes or not (
        all(share >= 0 for share in shares) and math.isclose(sum(shares), 1, abs_tol=1e-6)
    ):
        raise damaged("'shares' must give each class its probability")
    counts = [
        whole(each, "counts", 0, _MAX_COUNT) for each in optional(record, "counts", list) or ()
    ]
    if len(counts) not in (0, n_classes):
        raise damaged("'counts' must give each class its rows")
    formula = formula_at(record.get("if"), nodes, "if")
    return Branch(formula, position(record.get("then"), n_classes, "then"), shares, tuple(counts))


def write_typical(typical: Typical) -> dict[str, Any]:
    return {name: each if isinstance(each, str) else write_number(each) for name, each in typical}


def read_typical(record: dict, attributes: Mapping[str, Attribute]) -> Typical:
    def read(name: str, value: Any) -> float | str:
        if name not in attributes:
            raise damaged(f"the column {name[:80]!r} is not described")
        if attributes[name].labels is not None:
            return checked(value, str, "typical")
        if math.isnan(number := read_number(value, "typical", attributes[name].is_time)):
            raise damaged("a typical value is itself missing")
        return number

    values = optional(record, "typical", dict) or {}
    return tuple((name, read(name, value)) for name, value in values.items())


def _goal(record: dict) -> Goal:
    value, reached = (
        read_number(record[key], key, finite=True) if key in record else None
        for key in ("value", "reached")
    )
    kind = field(record, "kind", str)
    if kind not in _GOALS or (value is None) != (kind == "balanced"):
        raise damaged("the goal cannot be read")
    return Goal(record["kind"], value, reached)


def _grade(record: Any, nodes: list[Node], n_classes: int) -> Grade:
    terms = _scored(record, "terms", nodes, finite=True)
    intercept = read_number(record.get("intercept"), "intercept", finite=True)
    return Grade(position(record.get("class"), n_classes, "class"), intercept, tuple(terms))


def _generation(record: Any, nodes: list[Node]) -> Generation:
    return Generation(
        field(record, "target", str),
        field(record, "number", int),
        read_number(record.get("fitness"), "fitness"),
        field(record, "conditions", int),
        tuple(map(Ranked._make, _scored(record, "best", nodes, finite=False))),
    )


def _scored(record: Any, key: str, nodes: list[Node], finite: bool) -> list[tuple[Formula, float]]:
    pairs = (pair(each, key) for each in field(record, key, list))
    return [
        (formula_at(index, nodes, key), read_number(score, key, finite)) for index, score in pairs
    ]
