"""A node's importance: the predictions that change if it is left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..logic.evaluate import Truth
from ..logic.formula import And, Concept, Formula, Operator, Score, Total, distinct_nodes, parts
from .outline import Node, Outline


def can_be_left_out(node: Node) -> bool:
    """All can but the default branch, a whole definition and a whole score.

    A branch's whole formula goes with its branch.
    """
    section = node.section
    return section.root is not None and (node.parent is not None or section.branch is not None)


class Omissions:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        #: The concepts and scores that each subformula rests on.
        self._named_in: dict[Formula, frozenset[Concept | Score]] = {}
        for node in distinct_nodes(*outline.rules.formulas):
            named = node.score if isinstance(node, Total) else node
            own = frozenset([named] if isinstance(named, Concept | Score) else [])
            self._named_in[node] = own.union(*(self._named_in[part] for part in parts(node)))

    def changes(self, truth: Truth, reach: Sequence[np.ndarray]) -> np.ndarray:
        """For each node, a number of rows. `reach` marks the rows that come to each branch."""
        changes = np.zeros(len(self._outline.nodes), np.int64)
        for top, stakes in self._stakes(truth, reach):
            changes[top.index] = np.count_nonzero(stakes & truth(top.formula))
            if outcome := top.section.outcome:
                changes[outcome.index] = changes[top.index]
            _count_below(top, stakes, truth, changes)
        return changes

    def _stakes(
        self, truth: Truth, reach: Sequence[np.ndarray]
    ) -> Iterator[tuple[Node, np.ndarray]]:
        """For each formula and each item, the rows whose prediction changes if its truth does."""
        outline, rules = self._outline, self._outline.rules
        predicted = np.full(len(truth.frame), rules.outcomes[-1], np.int32)
        for section in reversed(outline.branches[:-1]):
            assert section.root and section.branch
            yield section.root, reach[section.position] & (predicted != section.branch.outcome)
            np.putmask(predicted, truth(section.root.formula), section.branch.outcome)
        for section in outline.sections:
            if section.root and not section.branch:
                for top in section.root.children if section.score else [section.root]:
                    yield top, rules.predict(_Denial(truth, top, self._named_in)) != predicted


def _count_below(top: Node, stakes: np.ndarray, truth: Truth, changes: np.ndarray) -> None:
    """Count for the nodes under `top`, whose truth decides the predictions of `stakes`."""
    if not isinstance(top.formula, Operator) or not stakes.any():
        return
    k, n_parts = top.formula.k, len(top.children)
    n_true = np.zeros(len(stakes), np.min_scalar_type(n_parts))
    for child in top.children:
        n_true += truth(child.formula).view(np.uint8)
    none_to_spare, one_short = stakes & (n_true == k), stakes & (n_true == k - 1)
    for child in top.children:
        holds, fails = none_to_spare & truth(child.formula), one_short & ~truth(child.formula)
        # Without a part, ALL asks for one less, while ANY and "at least" ask for as many.
        changes[child.index] = np.count_nonzero(fails if isinstance(top.formula, And) else holds)
        if child.children:
            _count_below(child, holds | fails, truth, changes)


class _Denial(Truth):
    """The truth as it would be if a concept's body, or a score's item, said the opposite."""

    def __init__(
        self, truth: Truth, node: Node, named_in: dict[Formula, frozenset[Concept | Score]]
    ) -> None:
        super().__init__(truth.frame)
        self._truth, self._node, self._named_in = truth, node, named_in
        self._denied = node.section.concept or node.section.score
        self._total: np.ndarray | None = None

    def __call__(self, formula: Formula) -> np.ndarray:
        if formula == self._denied:
            return ~self._truth(formula)
        is_affected = self._denied in self._named_in[formula]
        return super().__call__(formula) if is_affected else self._truth(formula)

    def points(self, score: Score) -> np.ndarray:
        if score != self._denied:
            return super().points(score)
        if self._total is None:
            total = self._truth.points(score)
            signs = 1 - 2 * self._truth(self._node.formula).astype(total.dtype)
            self._total = total + signs * total.dtype.type(self._node.points)
        return self._total
