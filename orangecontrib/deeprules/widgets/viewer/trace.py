"""One row's explanation, laid onto the drawing's nodes."""

from Orange.data import Table

from ...core.outline import Node, Outline
from ...logic.conditions import Condition
from ...logic.explain.findings import values_text
from ...logic.formula import Formula, Score, Total, columns
from ...logic.text import name_text
from ...orange.classifier import DeepRuleClassifier
from .tiers import signed


class Trace:
    def __init__(self, outline: Outline, model: DeepRuleClassifier, data: Table, row: int) -> None:
        self.row, self._outline = row, outline
        self.explanation = model.explain(data[row])
        self.truth = outline.rules.truth(model.frame(data[row : row + 1]))
        self.taken = outline.branches[self.explanation.branch]
        #: The branches after the row's own, and their scores, which it never came to.
        self.unreached = {each for each in outline.steps if each.position > self.taken.position}
        #: The nodes of the explanation's steps, and the outcome.
        self.deciding = self._deciding()
        self.deciding_in_taken = {node for node in self.deciding if node.section is self.taken}

    def is_true(self, node: Node) -> bool:
        if node.is_outcome:
            return node.section is self.taken
        return bool(self.truth(node.formula)[0])

    def values_text(self, node: Node) -> str:
        """The row's values in a condition's columns, or its total; nothing for any other node."""
        formula = node.formula
        if isinstance(formula, Total):
            return f"{name_text(formula.score.name)} = {self.total_text(formula.score)}"
        if isinstance(formula, Condition):
            return values_text(self.explanation.cells, self._as_given(formula))
        return ""

    def short_values(self, node: Node) -> str:
        """The same, without the name where the node has only that one."""
        text, formula = self.values_text(node), node.formula
        if isinstance(formula, Total):
            return f"is {self.total_text(formula.score)}"
        names = columns(self._outline.restate(formula)) if text else ()
        if len(names) == 1 and text.startswith(start := f"{name_text(names[0])} "):
            return "is " + text.removeprefix(start).removeprefix("= ").removeprefix("is ")
        return text

    def total_text(self, score: Score) -> str:
        return signed(self.truth.points(score)[0])

    def _as_given(self, condition: Condition) -> Formula:
        """A row that is already preprocessed has no values in the original columns."""
        restated = self._outline.restate(condition)
        return restated if self.explanation.cells.keys() >= {*columns(restated)} else condition

    def _deciding(self) -> set[Node]:
        """Of a score's items, those that add to the row's total."""
        outline, steps = self._outline, self.explanation.steps
        reached = outline.branches[: self.taken.position + 1]
        waiting = [node for node in (*(each.root for each in reached), self.taken.outcome) if node]
        deciding: set[Node] = set()
        while waiting:
            if (node := waiting.pop()) in deciding:
                continue
            deciding.add(node)
            waiting += filter(None, [outline.defining(node)])
            for child in node.children:
                agrees = self.is_true(child) == self.is_true(node)
                waiting += [child] if agrees and (node.is_score or child.formula in steps) else []
        return deciding
