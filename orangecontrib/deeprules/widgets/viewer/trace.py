"""One row's way through the drawing: what is true of it, and what decided its class."""

from Orange.data import Table

from ...logic.conditions import Condition
from ...logic.evaluate import Truth
from ...logic.formula import Concept, Formula, Operator, columns, distinct_nodes
from ...logic.text import name_text
from .outline import Node, Outline


class Trace:
    def __init__(self, outline: Outline, data: Table, row: int) -> None:
        self.row, self._instance, self._model = row, data[row], outline.model
        self.explanation = self._model.explain(self._instance)
        self._truth = Truth(self._model.frame(data[row : row + 1]))
        taken = self.explanation.branch
        self.taken = outline.branches[taken]
        #: The branches after the row's own, which it never came to.
        self.unreached = set(outline.branches[taken + 1 :])
        #: The explanation's conditions where they matter, the nodes above them, and the outcome.
        self.deciding = self._deciding(outline)
        self.deciding_in_taken = {node for node in self.deciding if node.section is self.taken}

    def is_true(self, node: Node) -> bool:
        if node.is_outcome:
            return node.section is self.taken
        return bool(self._truth(node.formula)[0])

    def values_text(self, node: Node) -> str:
        """The row's values in a condition's columns; nothing for any other node."""
        if not isinstance(node.formula, Condition):
            return ""
        return self._model.values_text(node.formula, self._instance)

    def short_values(self, node: Node) -> str:
        """The same, without the column's name where the condition has only one."""
        text, names = self.values_text(node), columns(node.formula)
        if len(names) == 1 and text.startswith(start := f"{name_text(names[0])} "):
            return "is " + text.removeprefix(start).removeprefix("= ").removeprefix("is ")
        return text

    def _deciding(self, outline: Outline) -> set[Node]:
        # What the explanation's conditions settle, whatever the others may be.
        reasons = (*self.explanation.reasons, *self.explanation.implied)
        settled: dict[Formula, bool | None] = {each.condition: each.holds for each in reasons}
        for formula in distinct_nodes(*outline.rules.formulas):
            if isinstance(formula, Condition):
                settled.setdefault(formula, None)
            elif isinstance(formula, Operator):
                parts = [settled[child] for child in formula.children]
                is_short = len(parts) - parts.count(False) < formula.k
                is_met = parts.count(True) >= formula.k
                settled[formula] = is_met if is_met or is_short else None
            else:
                settled[formula] = settled[formula.body]

        roots = (section.root for section in outline.branches if section not in self.unreached)
        waiting = [root for root in roots if root and settled[root.formula] is not None]
        deciding = {self.taken.outcome} if self.taken.outcome else set()
        while waiting:
            deciding.add(node := waiting.pop())
            verdict = settled[node.formula]
            waiting += (child for child in node.children if settled[child.formula] == verdict)
            if isinstance(node.formula, Concept):
                root = outline.definitions[node.formula].root
                waiting += [root] if root and root not in deciding else []
        return deciding
