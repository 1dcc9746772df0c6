"""Dropping, replacing, adding and naming."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...logic.formula import (
    And,
    AtLeast,
    Concept,
    Formula,
    Operator,
    Or,
    Score,
    Total,
    distinct_nodes,
    operator,
    parts,
    with_parts,
)
from ...logic.rewrite.transform import join, operands
from ...logic.rules import Branch, DecisionList
from ...logic.text import definitions, name_text
from ..outline import Node

#: What a node becomes. None drops it.
New = Formula | None


def can_be_dropped(node: Node) -> bool:
    """All can but the default branch."""
    return node.section.root is not None


def dropped(rules: DecisionList, node: Node) -> DecisionList:
    """The rules without a node, and without whatever that leaves empty.

    >>> from orangecontrib.deeprules.core.outline import Outline
    >>> from orangecontrib.deeprules.logic.frame import Attribute
    >>> from orangecontrib.deeprules.logic.parse import parse
    >>> from orangecontrib.deeprules.logic.text import formula_text
    >>> text = "IF a > 1 AND (a < 5 OR a > 9) THEN 1 ELSE 0"
    >>> rules = parse(text, [Attribute("a")], Attribute("y", ("0", "1")))
    >>> formula_text(dropped(rules, Outline(rules).by_path["B1.1.2.2"]).formulas[0])
    'a > 1 AND a < 5'
    """
    if node.is_score and node.section.score:
        return _with_definition(rules, node.section.score, None)
    return replaced(rules, node, None)


def replaced(rules: DecisionList, node: Node, new: New) -> DecisionList:
    """The rules with another formula at a node. A definition changes for all of its uses."""
    section = node.section
    while (parent := node.parent) is not None:
        children: list[New] = [new if each is node else each.formula for each in parent.children]
        if parent.is_score and section.score:
            return _with_definition(rules, section.score, _score_of(section.score, children))
        node, new = parent, _rebuilt(parent.formula, children)
    if section.concept:
        concept = Concept(section.concept.name, new) if new else None
        return _with_definition(rules, section.concept, concept)
    formulas: list[New] = [*rules.formulas]
    formulas[section.position] = new
    return _with_formulas(rules, formulas)


def joined(rules: DecisionList, node: Node, other: Formula, is_and: bool) -> DecisionList:
    """The rules with `node AND other`, or `node OR other`, in place of the node."""
    return replaced(rules, node, join([*operands(node.formula, is_and), other], is_and))


def with_part(rules: DecisionList, node: Node, part: Formula) -> DecisionList:
    """The rules with one more part in an `at least k of`."""
    assert isinstance(node.formula, AtLeast)
    return replaced(rules, node, AtLeast(node.formula.k, (*node.formula.children, part)))


def with_item(rules: DecisionList, score: Score, item: Formula, points: int) -> DecisionList:
    longer = Score(score.name, (*score.items, item), (*score.points, points))
    return _with_definition(rules, score, longer)


def with_branch(rules: DecisionList, formula: Formula, outcome: int) -> DecisionList:
    """The rules with one more branch before the default."""
    *earlier, default = rules.branches
    return replace(rules, branches=(*earlier, Branch(formula, outcome, default.shares), default))


def definition_of(node: Node) -> Concept | Score | None:
    """The concept or the score that a node uses or, if it is the top of one, defines."""
    if node.parent is None and node.section.branch is None:
        return node.section.concept or node.section.score
    if isinstance(node.formula, Total):
        return node.formula.score
    return node.formula if isinstance(node.formula, Concept) else None


def renamed(rules: DecisionList, node: Node, name: str, columns: Collection[str]) -> DecisionList:
    """The rules with a new name for a node's concept or score. Any other node becomes a concept."""
    old = definition_of(node)
    if not name.strip():
        raise ValueError("A name cannot be empty.")
    if name in columns or any(each.name == name for each in definitions(rules) if each != old):
        raise ValueError(f"The name {name_text(name)} is taken.")
    if old is None:
        return replaced(rules, node, Concept(name, node.formula))
    return _with_definition(rules, old, replace(old, name=name))


def _with_definition(
    rules: DecisionList, old: Concept | Score, new: Concept | Score | None
) -> DecisionList:
    done: dict[Formula, New] = {}
    for node in distinct_nodes(*rules.formulas):
        if node == old and not isinstance(new, Score):
            done[node] = new
        elif isinstance(node, Total) and node.score == old and not isinstance(new, Concept):
            done[node] = replace(node, score=new) if new else None
        else:
            done[node] = _rebuilt(node, [done[part] for part in parts(node)])
    return _with_formulas(rules, [done[formula] for formula in rules.formulas])


def _with_formulas(rules: DecisionList, formulas: Sequence[New]) -> DecisionList:
    pairs = zip(rules.branches, formulas, strict=False)
    kept = (replace(branch, formula=formula) for branch, formula in pairs if formula)
    return replace(rules, branches=(*kept, rules.branches[-1]), grades=())


def _rebuilt(formula: Formula, new: Sequence[New]) -> New:
    """A node over other parts. Without a part, `at least k of` asks for as many if it can."""
    kept = [part for part in new if part]
    if tuple(new) == parts(formula):
        return formula
    if not kept:
        return None
    if isinstance(formula, And | Or):
        is_and = isinstance(formula, And)
        return join([each for part in kept for each in operands(part, is_and)], is_and)
    if isinstance(formula, Operator):
        return operator(min(formula.k, len(kept)), kept)
    if isinstance(formula, Total) and (score := _score_of(formula.score, new)):
        return replace(formula, score=score)
    return with_parts(formula, kept)


def _score_of(score: Score, items: Sequence[New]) -> Score | None:
    kept = [(item, points) for item, points in zip(items, score.points, strict=True) if item]
    return Score(score.name, *zip(*kept, strict=True)) if kept else None
