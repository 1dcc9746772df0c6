"""Rebuilding formulas and decision lists from the bottom up."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ..conditions import Condition
from ..formula import (
    ALWAYS,
    NEVER,
    And,
    Concept,
    Formula,
    Operator,
    Or,
    distinct_nodes,
    operator,
    parts,
    with_parts,
)
from ..rules import DecisionList

#: Gets a node, and the same node over its parts' replacements. Gives its own replacement.
Change = Callable[[Formula, Formula], Formula]


def join(children: list[Formula], is_and: bool) -> Formula:
    return operator(len(children) if is_and else 1, children)


def spliced(children: Iterable[Formula], is_and: bool) -> list[Formula]:
    """The children's operands, each once, or just the constant among them that decides."""
    flat = dict.fromkeys(part for child in children for part in operands(child, is_and))
    decisive = NEVER if is_and else ALWAYS
    return [decisive] if decisive in flat else list(flat)


def operands(formula: Formula, is_and: bool) -> tuple[Formula, ...]:
    """The children of an AND, or of an OR; any other formula is its own only operand."""
    if isinstance(formula, And | Or) and isinstance(formula, And) == is_and:
        return formula.children
    return (formula,)


def transform(formulas: Sequence[Formula], change: Change) -> tuple[Formula, ...]:
    """The formulas after `change` has seen each distinct node once, after its parts."""
    done: dict[Formula, Formula] = {}
    for node in distinct_nodes(*formulas):
        done[node] = change(node, with_parts(node, [done[part] for part in parts(node)]))
    return tuple(done[formula] for formula in formulas)


def transform_rules(rules: DecisionList, change: Change) -> DecisionList:
    done = dict(zip(rules.all_formulas, transform(rules.all_formulas, change), strict=True))
    branches = (replace(branch, formula=done[branch.formula]) for branch in rules.branches)
    grades = (
        replace(grade, terms=tuple((done[node], weight) for node, weight in grade.terms))
        for grade in rules.grades
    )
    return replace(rules, branches=tuple(branches), grades=tuple(grades))


def substitute(
    formulas: Sequence[Formula], replacement: Callable[[Condition], Formula]
) -> tuple[Formula, ...]:
    """The formulas with each condition replaced. Parts without a change keep their shape."""
    return transform(formulas, _substitution(replacement))


def substitute_rules(
    rules: DecisionList, replacement: Callable[[Condition], Formula]
) -> DecisionList:
    return transform_rules(rules, _substitution(replacement))


def _substitution(replacement: Callable[[Condition], Formula]) -> Change:
    def change(old: Formula, new: Formula) -> Formula:
        if isinstance(old, Condition):
            return replacement(old)
        pairs = zip(parts(old), parts(new), strict=True)
        has_grown = any(isinstance(a, Condition) and not isinstance(b, Condition) for a, b in pairs)
        if not (has_grown and isinstance(new, And | Or)):
            return new
        return join(spliced(new.children, isinstance(new, And)), isinstance(new, And))

    return change


def unify(formulas: Sequence[Formula]) -> tuple[Formula, ...]:
    """Write concepts out, and make operators equal that differ only in their children's order."""
    first: dict[tuple, Formula] = {}

    def unified(old: Formula, node: Formula) -> Formula:
        if isinstance(node, Concept):
            return node.body
        if isinstance(node, Operator) and node is not old:
            node = operator(node.k, node.children)
        if not isinstance(node, Operator):
            return node
        return first.setdefault((node.k, frozenset(Counter(node.children).items())), node)

    return transform(formulas, unified)
