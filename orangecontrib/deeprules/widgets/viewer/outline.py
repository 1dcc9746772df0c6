"""A decision list as the viewer's nodes: a tree for each branch and for each concept."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...logic.conditions import Condition
from ...logic.formula import Concept, Formula, Operator, concepts, count_conditions
from ...logic.rules import Branch
from ...logic.text import formula_line, name_text, operator_text
from ...orange.classifier import DeepRuleClassifier


@dataclass(eq=False)
class Node:
    """One place in a formula, or a branch's outcome. Equal subformulas are separate nodes."""

    index: int
    #: `B2` is the second branch's outcome, `B2.1` its formula and `B2.1.3` that one's third part.
    #: `D1` is the first concept's definition. Saved workflows name nodes by their paths.
    path: str
    formula: Formula
    section: "Section" = field(repr=False)
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    #: The number of operators above the node, and of conditions in it, a concept being one.
    level: int = 0
    size: int = 1

    @property
    def is_outcome(self) -> bool:
        return self is self.section.outcome

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent


@dataclass(eq=False)
class Section:
    """A branch, or a concept's definition. The default branch has no root."""

    keyword: str
    branch: Branch | None = None
    #: The probability that the model gives the branch's class.
    confidence: float = math.nan
    concept: Concept | None = None
    root: Node | None = None
    outcome: Node | None = None


class Outline:
    """`nodes` are in reading order: a formula from its root down, and then its outcome."""

    def __init__(self, model: DeepRuleClassifier) -> None:
        self.model = model
        self.rules = rules = model.rules
        self.n_conditions = model.n_conditions
        self._confidences = rules.confidences
        self.nodes: list[Node] = []
        self.branches = [self._branch(position) for position in range(len(rules.branches))]
        self.definitions = {
            concept: self._definition(concept, f"D{number}")
            for number, concept in enumerate(concepts(*rules.formulas), 1)
        }
        self.sections = [*self.branches, *self.definitions.values()]
        self.by_path = {node.path: node for node in self.nodes}

    def label(self, node: Node) -> str:
        """What a node reads on its own."""
        if node.is_outcome and node.section.branch:
            return self.rules.classes[node.section.branch.outcome]
        if isinstance(node.formula, Condition):
            return self.model.condition_text(node.formula)
        if isinstance(node.formula, Operator) and node.children:
            return operator_text(node.formula)
        return formula_line(node.formula)

    def line(self, formula: Formula, length: float = math.inf) -> str:
        """A formula on one line, in the words and units of the model's text."""
        return formula_line(self.model.restate(formula), length)

    def fingerprint(self) -> int:
        """Equal for lists that read alike, as a model and its refit in a reopened workflow do."""
        lines = (f"{node.path} {self.label(node)}" for node in self.nodes)
        return zlib.crc32("\n".join(lines).encode(errors="replace"))

    def _branch(self, position: int) -> Section:
        branch, path = self.rules.branches[position], f"B{position + 1}"
        section = Section("ELSE" if position else "ALWAYS", branch, self._confidences[position])
        if position < len(self.rules.branches) - 1:
            section.keyword = "ELSE IF" if position else "IF"
            section.root = self._tree(branch.formula, f"{path}.1", section)
        section.outcome = Node(len(self.nodes), path, branch.formula, section)
        self.nodes.append(section.outcome)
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
            for number, child in enumerate(formula.children, 1):
                node.children.append(self._tree(child, f"{path}.{number}", section, node))
            node.size = sum(child.size for child in node.children)
        elif not isinstance(formula, Concept):
            node.size = count_conditions(formula)
        return node
