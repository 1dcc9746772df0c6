"""A decision list as nodes with paths: a tree for each branch, each score and each concept."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..logic.formula import (
    ALWAYS,
    Concept,
    Formula,
    Operator,
    Score,
    Total,
    concepts,
    count_conditions,
    scores,
)
from ..logic.rules import Branch, DecisionList
from ..logic.text import formula_line, name_text, operator_text, stated_class


@dataclass(eq=False)
class Node:
    """One place in a formula, a branch's outcome, or a score. Equal subformulas are two nodes."""

    index: int
    #: `B2` is the second branch's outcome, `B2.1` its formula and `B2.1.3` that one's third part.
    #: `D1` is the first concept's definition, `S1` the first score and `S1.2` its second item.
    #: Saved workflows name nodes by their paths.
    path: str
    #: An outcome has its branch's formula, and a score has `ALWAYS`.
    formula: Formula
    section: "Section" = field(repr=False)
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    #: The number of nodes above this one, and of conditions in it, a concept being one.
    level: int = 0
    size: int = 1
    #: What an item of a score adds.
    points: int | None = None

    @property
    def is_outcome(self) -> bool:
        return self is self.section.outcome

    @property
    def is_score(self) -> bool:
        return self.section.score is not None and self.parent is None

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent


@dataclass(eq=False)
class Section:
    """A branch, a score or a concept's definition. The default branch has no root."""

    keyword: str
    branch: Branch | None = None
    concept: Concept | None = None
    score: Score | None = None
    #: The position of the first branch whose rows come to it. All rows come to a definition.
    position: int = 0
    root: Node | None = None
    outcome: Node | None = None


class Outline:
    """`nodes` are in reading order: a formula from its root down, and then its outcome.

    A score stands before the first branch that needs it. `restate` puts a formula into the
    columns and units that the reader knows.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> risk = Score("Risk", (Range("age", 60), Range("pulse", 100)), (2, 1))
    >>> branches = Branch(Total(risk, 2), 1, (0.2, 0.8)), Branch(ALWAYS, 0, (0.9, 0.1))
    >>> list(Outline(DecisionList(("well", "ill"), branches)).by_path)
    ['S1', 'S1.1', 'S1.2', 'B1.1', 'B1', 'B2']
    """

    def __init__(
        self, rules: DecisionList, restate: Callable[[Formula], Formula] = lambda formula: formula
    ) -> None:
        self.rules, self.restate = rules, restate
        self.nodes: list[Node] = []
        self.branches: list[Section] = []
        self.scores: dict[Score, Section] = {}
        #: The branches and the scores, in reading order.
        self.steps: list[Section] = []
        for position, branch in enumerate(rules.branches):
            for score in scores(branch.formula):
                if score not in self.scores:
                    self.scores[score] = self._score(score, position)
                    self.steps.append(self.scores[score])
            self.branches.append(self._branch(position))
            self.steps.append(self.branches[-1])
        self.definitions = {
            concept: self._definition(concept, f"D{number}")
            for number, concept in enumerate(concepts(*rules.formulas), 1)
        }
        self.sections = [*self.steps, *self.definitions.values()]
        self.by_path = {node.path: node for node in self.nodes}

    def label(self, node: Node) -> str:
        """What a node reads on its own."""
        if node.is_outcome and node.section.branch:
            return self.rules.classes[node.section.branch.outcome]
        if node.is_score and node.section.score:
            return name_text(node.section.score.name)
        if isinstance(node.formula, Operator) and node.children:
            return operator_text(node.formula)
        return self.line(node.formula)

    def line(self, formula: Formula, length: float = math.inf) -> str:
        """A formula on one line, in the words and units of the model's text."""
        is_named = isinstance(formula, Concept | Total)
        return formula_line(formula if is_named else self.restate(formula), length)

    def subject(self, section: Section) -> int | None:
        """The class that a branch predicts, or that a score speaks for."""
        rules = self.rules
        if section.branch:
            return section.branch.outcome
        if section.score:
            return stated_class(rules, rules.branches[section.position])
        return None

    def defining(self, node: Node) -> Node | None:
        """For a use of a concept or a score, the root of its definition."""
        if node.is_outcome or not isinstance(node.formula, Concept | Total):
            return None
        if isinstance(node.formula, Total):
            return self.scores[node.formula.score].root
        return self.definitions[node.formula].root

    def _branch(self, position: int) -> Section:
        branch, path = self.rules.branches[position], f"B{position + 1}"
        section = Section("ELSE" if position else "ALWAYS", branch, position=position)
        if position < len(self.rules.branches) - 1:
            section.keyword = "ELSE IF" if position else "IF"
            section.root = self._tree(branch.formula, f"{path}.1", section)
        section.outcome = Node(len(self.nodes), path, branch.formula, section)
        self.nodes.append(section.outcome)
        return section

    def _score(self, score: Score, position: int) -> Section:
        section = Section("ADD UP", score=score, position=position)
        section.root = root = self._tree(ALWAYS, f"S{len(self.scores) + 1}", section)
        self._add_children(root, score.items)
        for item, points in zip(root.children, score.points, strict=True):
            item.points = points
        return section

    def _definition(self, concept: Concept, path: str) -> Section:
        section = Section(f"{name_text(concept.name)} :=", concept=concept)
        section.root = self._tree(concept.body, path, section)
        return section

    def _tree(
        self, formula: Formula, path: str, section: Section, parent: Node | None = None
    ) -> Node:
        node = Node(len(self.nodes), path, formula, section, parent)
        node.level = parent.level + 1 if parent else 0
        self.nodes.append(node)
        if isinstance(formula, Operator):
            self._add_children(node, formula.children)
        elif isinstance(formula, Total):
            node.size = len({formula.least, formula.most} - {None})
        elif not isinstance(formula, Concept):
            node.size = count_conditions(formula)
        return node

    def _add_children(self, node: Node, formulas: tuple[Formula, ...]) -> None:
        for number, child in enumerate(formulas, 1):
            node.children.append(self._tree(child, f"{node.path}.{number}", node.section, node))
        node.size = sum(child.size for child in node.children)
