"""The model that a search starts from, and the parts of it that must stay."""

from collections.abc import Iterable

from ...logic.formula import Formula, distinct_nodes
from ...logic.lineage.column import Column
from ...logic.rewrite.transform import unify
from ...logic.rules import Branch, DecisionList
from ...logic.text import formula_line, label_text
from ...logic.weights import mean_one_weights
from ..data.kinds import absent, kind, unfit
from ..data.learning import LearningSet
from ..model.content import ModelContent
from .task import Task


def starting_point(
    task: Task, start: ModelContent | str, locked: Iterable[Formula | str]
) -> tuple[DecisionList, tuple[Formula, ...]]:
    """Both on the columns and classes of the task's examples, with the shares of its rows."""
    data = task.data
    if isinstance(start, str):
        start = ModelContent(
            [*map(Column, data.translation.attributes)], data.target, data.parse(start)
        )
    parts = [_part(each, start, data) for each in locked]
    rules = start.rules
    present = {column.name: column for column in data.columns}
    if any(present.get(column.name) != column for column in start.used_columns):
        _check_columns(start, data)
        rules = data.translation.rules(start.restated)
        parts = [data.translation.formula(start.restate(p), start.restated.typical) for p in parts]
    rules = _in_classes(rules, data).recounted(data.frame, data.y, mean_one_weights(data.weights))
    return task.units.unscale_rules(rules), tuple(map(task.units.unscale_formula, parts))


def _part(locked: Formula | str, start: ModelContent, data: LearningSet) -> Formula:
    """The subformula of the start that is meant."""
    nodes = distinct_nodes(*start.rules.formulas)
    if locked in nodes:
        return locked  # type: ignore[return-value]
    stated = [*map(start.restate, nodes)]
    wanted = locked
    if isinstance(wanted, str):
        by_text = {formula_line(each): each for each in stated}
        label = label_text(data.classes[0])
        wanted = (
            by_text.get(wanted) or data.parse(f"IF {wanted} THEN {label} ELSE {label}").formulas[0]
        )
    *candidates, wanted = unify([*stated, wanted])
    if wanted not in candidates:
        raise ValueError(
            f"locked holds {formula_line(wanted, 200)}, which is no part of start_from."
        )
    # A concept comes after its body, and holds it.
    return dict(zip(candidates, nodes, strict=True))[wanted]


def _check_columns(start: ModelContent, data: LearningSet) -> None:
    present = {attribute.name: attribute for attribute in data.translation.attributes}
    for column in start.origins:
        if column.name not in present:
            raise absent(column.name)
        if kind(present[column.name]) != kind(column.attribute):
            raise unfit(kind(present[column.name]), column.attribute)


def _in_classes(rules: DecisionList, data: LearningSet) -> DecisionList:
    """The formulas and their classes alone, numbered as in the data."""
    numbers = {label: number for number, label in enumerate(data.classes)}
    branches = []
    for branch in rules.branches:
        if (label := rules.classes[branch.outcome]) not in numbers:
            raise ValueError(
                f"start_from predicts {label!r}, which is no class of '{data.target}'."
            )
        branches.append(Branch(branch.formula, numbers[label], ()))
    focus = None if rules.focus is None else numbers.get(rules.classes[rules.focus])
    return DecisionList(data.classes, tuple(branches), typical=rules.typical, focus=focus)
