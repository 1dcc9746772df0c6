"""Which rows each node has, how their classes divide, and how much the node matters.

A node's rows are those that reach its branch and satisfy its subformula; the nodes of a concept's
definition are reached by all rows. Rows are taken a block at a time, which bounds the memory and
lets the work stop and go on.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from Orange.data import Table
from Orange.data.table import DomainTransformationError

from ...logic.evaluate import Truth
from ...logic.formula import And, Concept, Formula, Operator, concepts
from ...orange.classifier import DeepRuleClassifier
from ...orange.reading import Finder
from .outline import Node, Outline, Section

# A block holds a byte for each of its rows and nodes, in a few arrays at a time.
BLOCK_CELLS = 50_000_000
BLOCK_ROWS = 50_000


def class_numbers(model: DeepRuleClassifier, data: Table) -> np.ndarray:
    """Each row's class as the model numbers it; one past the last for any other or none."""
    numbers = {label: number for number, label in enumerate(model.rules.classes)}
    try:
        column = Finder(data).find(model.domain.class_var)
    except DomainTransformationError:
        return np.full(len(data), len(numbers))
    recoded = [numbers.get(label, len(numbers)) for label in column.attribute.labels or ()]
    codes = np.nan_to_num(column.read(slice(0, len(data))), nan=-1).astype(np.intp)
    return np.array([*recoded, len(numbers)]).take(codes)


class Census:
    """The counts of an outline's nodes on a table. They are whole once `count` has ended.

    Arrays have a row for each node. `weights` and `totals` have a column for each of the model's
    classes, and a last one for the rows of any other class or none.
    """

    def __init__(self, outline: Outline, data: Table) -> None:
        self.model, self.outline, self.data = outline.model, outline, data
        shape = len(outline.nodes), len(outline.rules.classes) + 1
        self.rows = np.zeros(shape[0], np.int64)
        self.weights = np.zeros(shape)
        self.totals = np.zeros(shape[1])
        #: The predictions that change without the node: see `can_be_left_out`.
        self.changes = np.zeros(shape[0], np.int64)
        self._block_rows = max(1, min(BLOCK_ROWS, BLOCK_CELLS // shape[0]))
        self._counted = 0

    def count(self) -> Iterator[float]:
        """Count the rows that are left, yielding the share that is done after each block."""
        for block in self._blocks(self._counted):
            self._add(self.data[block])
            self._counted = block.stop
            yield block.stop / len(self.data)

    def rows_of(self, nodes: Sequence[Node]) -> Iterator[np.ndarray]:
        """The numbers of the rows that any of the nodes has, a block at a time."""
        for block in self._blocks(0):
            truth = Truth(self.model.frame(self.data[block]))
            reach = _reach(self.outline, truth)
            found = np.zeros(len(truth.frame), bool)
            for node in nodes:
                found |= reach[node.section] & truth(node.formula)
            yield block.start + np.flatnonzero(found)

    def shares(self, node: Node) -> np.ndarray | None:
        """The weighted shares of the classes among a node's rows of known class."""
        weights = self.weights[node.index, :-1]
        return weights / weights.sum() if weights.any() else None

    def subject(self, node: Node, target: int | None) -> int | None:
        """The class to judge a node by: the target, else its branch's, else its commonest."""
        if target is not None:
            return target
        if node.section.branch:
            return node.section.branch.outcome
        shares = self.shares(node)
        return None if shares is None else int(shares.argmax())

    def precision(self, node: Node, subject: int) -> float:
        shares = self.shares(node)
        return np.nan if shares is None else shares[subject]

    def recall(self, node: Node, subject: int) -> float:
        total = self.totals[subject]
        return self.weights[node.index, subject] / total if total else np.nan

    def _blocks(self, first: int) -> Iterator[slice]:
        for start in range(first, len(self.data), self._block_rows):
            yield slice(start, min(start + self._block_rows, len(self.data)))

    @cached_property
    def _concepts_in(self) -> dict[Formula, set[Concept]]:
        if not self.outline.definitions:
            return {}
        return {node.formula: set(concepts(node.formula)) for node in self.outline.nodes}

    @cached_property
    def _heaviest(self) -> float:
        """Weights are relative to this one, so that their sums stay finite."""
        return _usable(self.data.W).max() or 1.0

    def _add(self, block: Table) -> None:
        # Sorted by class, a class's rows are a slice, and counting a slice is very quick.
        classes = class_numbers(self.model, block)
        order = np.argsort(classes, kind="stable")
        truth = Truth(self.model.frame(block).take(order))
        present, starts = np.unique(classes[order], return_index=True)
        runs = [slice(*ends) for ends in pairwise([*starts, len(order)])]
        weights = _usable(block.W[order]) / self._heaviest if block.has_weights() else None

        def weigh(rows: np.ndarray) -> list | np.ndarray:
            if weights is None:
                return [np.count_nonzero(rows[run]) for run in runs]
            return np.add.reduceat(weights * rows, starts)

        reach = _reach(self.outline, truth)
        for node in self.outline.nodes:
            rows = reach[node.section] & truth(node.formula)
            self.rows[node.index] += np.count_nonzero(rows)
            self.weights[node.index, present] += weigh(rows)
        self.totals[present] += weigh(np.ones(len(order), bool))

        for section, stakes in self._stakes(truth, reach):
            assert section.root
            lost = np.count_nonzero(stakes & truth(section.root.formula))
            for node in (section.root, section.outcome) if section.outcome else ():
                self.changes[node.index] += lost
            self._add_changes(section.root, stakes, truth)

    def _stakes(
        self, truth: Truth, reach: dict[Section, np.ndarray]
    ) -> Iterator[tuple[Section, np.ndarray]]:
        """For each formula, the rows whose prediction changes if its truth does."""
        rules = self.outline.rules
        outcomes = np.array([branch.outcome for branch in rules.branches], np.int32)
        predicted = np.full(len(truth.frame), outcomes[-1])
        for position in reversed(range(len(outcomes) - 1)):
            section = self.outline.branches[position]
            yield section, reach[section] & (predicted != outcomes[position])
            predicted[truth(rules.branches[position].formula)] = outcomes[position]
        for concept, section in self.outline.definitions.items():
            yield section, rules.predict(_Denial(truth, concept, self._concepts_in)) != predicted

    def _add_changes(self, top: Node, stakes: np.ndarray, truth: Truth) -> None:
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
            self.changes[child.index] += np.count_nonzero(
                fails if isinstance(top.formula, And) else holds
            )
            if child.children:
                self._add_changes(child, holds | fails, truth)


def can_be_left_out(node: Node) -> bool:
    """All can but the default branch and a whole definition. A formula goes with its branch."""
    section = node.section
    return section.root is not None and (node.parent is not None or section.branch is not None)


def _usable(weights: np.ndarray) -> np.ndarray:
    """A row whose weight is negative or no number still counts as a row, but weighs nothing."""
    return np.where(np.isfinite(weights) & (weights > 0), weights, 0)


def _reach(outline: Outline, truth: Truth) -> dict[Section, np.ndarray]:
    waiting = np.ones(len(truth.frame), bool)
    reach = dict.fromkeys(outline.definitions.values(), waiting)
    for section, branch in zip(outline.branches, outline.rules.branches, strict=True):
        reach[section] = waiting
        waiting = waiting & ~truth(branch.formula)
    return reach


class _Denial(Truth):
    """The truth as it would be if one concept said the opposite wherever it is used."""

    def __init__(
        self, truth: Truth, concept: Concept, concepts_in: dict[Formula, set[Concept]]
    ) -> None:
        super().__init__(truth.frame)
        self._truth, self._concept, self._concepts_in = truth, concept, concepts_in

    def _evaluate(self, formula: Formula) -> np.ndarray:
        if formula == self._concept:
            return ~self._truth(formula)
        if self._concept in self._concepts_in[formula]:
            return super()._evaluate(formula)
        return self._truth(formula)
