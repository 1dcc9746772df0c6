"""A decision list and its history as lists, dictionaries, text and numbers."""

import math
from collections.abc import Sequence
from typing import Any

from ...logic.formula import ALWAYS, Formula, concepts
from ...logic.frame import Attribute
from ...logic.grades import Grade
from ...logic.history import Generation, Ranked
from ...logic.rules import Branch, DecisionList
from .fields import damaged, field, pair, position, read_number, texts, write_number
from .nodes import check_limits, read_nodes, write_nodes

VERSION = 1


def check_version(record: Any) -> None:
    version = field(record, "version", int)
    if version > VERSION:
        raise ValueError(
            f"The model is stored in format version {version}, and this release of Deep Rules "
            f"reads up to version {VERSION}. Upgrade the add-on."
        )
    if version < 1:
        raise damaged("'version' must be positive")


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
            }
            for each in rules.branches
        ],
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


def from_plain(
    record: Any, attributes: Sequence[Attribute], limited: bool
) -> tuple[DecisionList, tuple[Generation, ...]]:
    nodes = read_nodes(field(record, "nodes", list), {each.name: each for each in attributes})
    classes = texts(record, "classes")
    branches = tuple(_branch(each, nodes, len(classes)) for each in field(record, "branches", list))
    if not branches or branches[-1].formula != ALWAYS:
        raise damaged("the default branch is absent")
    grades = tuple(_grade(each, nodes, len(classes)) for each in field(record, "grades", list))
    if len({grade.outcome for grade in grades}) < len(grades):
        raise damaged("a class is graded twice")
    rules = DecisionList(classes, branches, grades)
    history = tuple(_generation(each, nodes) for each in field(record, "history", list))
    if limited:
        _check_limits(list(dict.fromkeys(nodes)), rules, history)
    names = [concept.name for concept in concepts(*rules.formulas)]
    if len(set(names)) < len(names):
        raise damaged("two concepts have one name")
    return rules, history


def _ranked(history: Sequence[Generation]) -> list[Formula]:
    return [ranked.formula for generation in history for ranked in generation.best]


def _check_limits(nodes: list[Formula], rules: DecisionList, history: Sequence[Generation]) -> None:
    singles = ([formula] for formula in (*rules.all_formulas, *_ranked(history)))
    check_limits(nodes, [rules.formulas, *singles])


def _branch(record: Any, nodes: list[Formula], n_classes: int) -> Branch:
    shares = tuple(read_number(share, "shares") for share in field(record, "shares", list))
    if len(shares) != n_classes or not (
        all(share >= 0 for share in shares) and math.isclose(sum(shares), 1, abs_tol=1e-6)
    ):
        raise damaged("'shares' must give each class its probability")
    formula = nodes[position(record.get("if"), len(nodes), "if")]
    return Branch(formula, position(record.get("then"), n_classes, "then"), shares)


def _grade(record: Any, nodes: list[Formula], n_classes: int) -> Grade:
    terms = _scored(record, "terms", nodes, finite=True)
    intercept = read_number(record.get("intercept"), "intercept", finite=True)
    return Grade(position(record.get("class"), n_classes, "class"), intercept, tuple(terms))


def _generation(record: Any, nodes: list[Formula]) -> Generation:
    return Generation(
        field(record, "target", str),
        field(record, "number", int),
        read_number(record.get("fitness"), "fitness"),
        field(record, "conditions", int),
        tuple(map(Ranked._make, _scored(record, "best", nodes, finite=False))),
    )


def _scored(
    record: Any, key: str, nodes: list[Formula], finite: bool
) -> list[tuple[Formula, float]]:
    pairs = (pair(each, key) for each in field(record, key, list))
    return [
        (nodes[position(index, len(nodes), key)], read_number(score, key, finite))
        for index, score in pairs
    ]
