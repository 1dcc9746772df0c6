"""The ways to put one new condition at a node, and what each row stands to gain by them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...logic.conditions import Condition
from ...logic.evaluate import Truth
from ...logic.formula import ALWAYS, NEVER, AtLeast, Formula
from ...logic.rules import DecisionList
from ...logic.text import label_text, points_text
from ...search.examples import Examples
from ..outline import Node
from . import edits

_NEW_POINTS = (1, -1, 2, -2)
#: A new branch is tried for this many of the commonest classes among the remaining rows.
_NEW_CLASSES = 5


class Step(NamedTuple):
    #: The edit in words, with braces for the condition.
    wording: str
    apply: Callable[[Formula], DecisionList]


class Stakes(NamedTuple):
    """A step's care set: the rows on which it matters whether the new condition is true."""

    step: Step
    #: What the step gains with a condition that no row satisfies.
    base: float
    #: What each row adds to that by satisfying it. It is zero outside the care set.
    if_true: np.ndarray


def stakes_at(rules: DecisionList, node: Node, examples: Examples) -> tuple[list[Stakes], str]:
    """The stakes of each step at a node, and the unit of their gains.

    Gains are rows set right, by weight and by the cost of a miss. Where no step can change a class,
    as between tiers of one class, they are bits of log loss at the present shares.
    """
    truth, y = rules.truth(examples.frame), examples.y
    weights = examples.weights / examples.weights.mean()
    costs = weights * _miss_costs(rules, examples)[y]
    steps = _steps(rules, node, truth, examples)

    def errors(edited: DecisionList) -> np.ndarray:
        return costs * (edited.predict(truth) != y)

    def bits(edited: DecisionList) -> np.ndarray:
        return -weights * np.log2(edited.shares.clip(1e-9))[edited.route(truth), y]

    if found := _stakes(rules, steps, errors):
        return found, "weighted rows" if np.ptp(costs) else "rows"
    return _stakes(rules, steps, bits), "bits"


def _stakes(
    rules: DecisionList, steps: list[Step], loss: Callable[[DecisionList], np.ndarray]
) -> list[Stakes]:
    present, found = loss(rules).sum(), []
    for step in steps:
        if_false = loss(step.apply(NEVER))
        if (if_true := if_false - loss(step.apply(ALWAYS))).any():
            found.append(Stakes(step, float(present - if_false.sum()), if_true))
    return found


def _steps(rules: DecisionList, node: Node, truth: Truth, examples: Examples) -> list[Step]:
    """Those that leave the rules shorter come first."""
    if node.is_score and node.section.score:
        add = partial(edits.with_item, rules, node.section.score)
        return [Step(f"{points_text(n)} if {{}}", partial(add, points=n)) for n in _NEW_POINTS]
    if node.section.root is None:
        is_left = rules.route(truth) == len(rules.formulas)
        sizes = np.bincount(examples.y[is_left], examples.weights[is_left], len(rules.classes))
        sizes[rules.outcomes[-1]] = 0
        commonest = [int(n) for n in np.argsort(-sizes, kind="stable")[:_NEW_CLASSES] if sizes[n]]
        return [_new_branch(rules, outcome) for outcome in commonest]
    node = node.section.root if node.is_outcome else node
    steps = [
        Step("AND {}", partial(edits.joined, rules, node, is_and=True)),
        Step("OR {}", partial(edits.joined, rules, node, is_and=False)),
    ]
    if isinstance(node.formula, AtLeast):
        return [Step("also count {}", partial(edits.with_part, rules, node)), *steps]
    if isinstance(node.formula, Condition):
        return [Step("instead, {}", partial(edits.replaced, rules, node)), *steps]
    return steps


def _new_branch(rules: DecisionList, outcome: int) -> Step:
    wording = f"IF {{}} THEN {label_text(rules.classes[outcome])}"
    return Step(wording, partial(edits.with_branch, rules, outcome=outcome))


def _miss_costs(rules: DecisionList, examples: Examples) -> np.ndarray:
    """What the goal makes of missing a row of each class."""
    costs, goal = np.ones(len(rules.classes)), rules.goal
    if goal and goal.kind == "balanced":
        sizes = examples.class_weights()
        return np.divide(sizes.mean(), sizes, out=costs, where=sizes > 0)
    if goal is None or rules.focus is None:
        return costs
    risks, is_flagged = rules.shares[:, rules.focus], rules.outcomes == rules.focus
    if goal.kind == "miss_cost":
        costs[rules.focus] = goal.value
    elif is_flagged.any() and not is_flagged.all():
        # A recall or a precision has no cost of its own: take one that gives these decisions.
        cutoff = (risks[is_flagged].min() + risks[~is_flagged].max()) / 2
        costs[rules.focus] = (1 - cutoff) / cutoff
    return costs
