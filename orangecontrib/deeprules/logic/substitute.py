"""Replacing the conditions of formulas and decision lists."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .formula import And, AtLeast, Concept, Condition, Formula, distinct_nodes
from .rules import DecisionList
from .simplify import join, spliced


def substitute(
    formulas: Sequence[Formula], replacement: Callable[[Condition], Formula]
) -> list[Formula]:
    """The formulas with each condition replaced. Parts without a change keep their shape."""
    done: dict[Formula, Formula] = {}
    for node in distinct_nodes(*formulas):
        if isinstance(node, Condition):
            done[node] = replacement(node)
        elif isinstance(node, Concept):
            body = done[node.body]
            done[node] = node if body == node.body else Concept(node.name, body)
        elif (children := tuple(done[child] for child in node.children)) == node.children:
            done[node] = node
        elif isinstance(node, AtLeast):
            done[node] = AtLeast(node.k, children)
        elif all(
            isinstance(done[c], Condition) or not isinstance(c, Condition) for c in node.children
        ):
            done[node] = type(node)(children)
        else:
            is_and = isinstance(node, And)
            done[node] = join(spliced(children, is_and), is_and)
    return [done[formula] for formula in formulas]


def substitute_rules(
    rules: DecisionList, replacement: Callable[[Condition], Formula]
) -> DecisionList:
    formulas = rules.all_formulas
    done = dict(zip(formulas, substitute(formulas, replacement), strict=True))
    branches = (replace(branch, formula=done[branch.formula]) for branch in rules.branches)
    grades = (
        replace(grade, terms=tuple((done[node], weight) for node, weight in grade.terms))
        for grade in rules.grades
    )
    return DecisionList(rules.classes, tuple(branches), tuple(grades))
