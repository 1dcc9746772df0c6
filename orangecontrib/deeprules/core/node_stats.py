"""Which rows each node has, how their classes divide, and how much the node matters.

A node's rows are those that reach its branch and satisfy its subformula. A score is reached with
the first branch that needs it, and a concept's definition by all rows. Rows are taken a block at a
time, which bounds the memory and lets the work stop and go on.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ..logic.evaluate import Truth
from ..logic.formula import And, AtLeast, Concept, Formula, Or, Score, Total, columns
from ..logic.frame import Frame
from ..logic.rules import DecisionList, class_table
from ..logic.text import label_text
from .omission import Omissions, can_be_left_out
from .outline import Node, Outline
from .quality import Confusion, RowKind, relative_weights, share

# A block holds a byte for each of its rows and nodes, in a few arrays at a time.
BLOCK_CELLS = 50_000_000
BLOCK_ROWS = 50_000

_KINDS = {And: "ALL", Or: "ANY", AtLeast: "at least", Concept: "concept", Total: "total"}
KINDS = ("condition", "ALL", "ANY", "at least", "concept", "outcome", "score", "total")


class NodeStats:
    """The counts of an outline's nodes on some rows. They are whole once `count` has ended.

    Arrays have a row for each node. `counts`, `weights` and `totals` have a column for each of the
    model's classes, and a last one for the rows whose `y` is NaN or the number of no class.
    """

    def __init__(
        self,
        outline: Outline,
        frame: Frame,
        y: np.ndarray | None = None,
        weights: np.ndarray | None = None,
    ) -> None:
        self.outline, self._frame = outline, frame
        n_classes = len(outline.rules.classes)
        y = np.full(len(frame), n_classes) if y is None else y
        known = np.where((y >= 0) & (y < n_classes), y, n_classes)
        self._y = known.astype(np.min_scalar_type(n_classes))
        self.n_unknown = int(np.count_nonzero(self._y == n_classes))
        self._row_weights = relative_weights(weights)
        self.is_weighted = self._row_weights is not None
        shape = len(outline.nodes), n_classes + 1
        self.counts = np.zeros(shape, np.int64)
        #: The same by weight, which is `counts` itself unless the weights differ.
        self.weights = np.zeros(shape) if self.is_weighted else self.counts
        #: The weight of all rows.
        self.totals = np.bincount(self._y, self._row_weights, shape[1])
        #: The predictions that change without the node: see `can_be_left_out`.
        self.changes = np.zeros(shape[0], np.int64)
        #: For each score and each total that its rows have, those rows by class.
        self.by_points: dict[Score, dict[int, np.ndarray]] = {
            score: defaultdict(lambda: np.zeros(shape[1], np.int64)) for score in outline.scores
        }
        #: Each row's branch, from 0.
        self.taken = np.zeros(len(frame), np.min_scalar_type(len(outline.branches)))
        self._omissions = Omissions(outline)
        self._columns = columns(*outline.rules.formulas)
        self._block_rows = max(1, min(BLOCK_ROWS, BLOCK_CELLS // shape[0]))
        self._counted = 0

    def count(self) -> Iterator[float]:
        """Count the rows that are left, yielding the share that is done after each block."""
        for block, frame in self._frame.blocks(self._block_rows, self._counted):
            self._add(block, frame)
            self._counted = block.stop
            yield block.stop / len(self._frame)

    def rows_of(self, nodes: Sequence[Node]) -> Iterator[np.ndarray]:
        """Once counted: the numbers of the rows that any of the nodes has, a block at a time."""
        for block, frame in self._frame.blocks(self._block_rows):
            truth, taken = self.outline.rules.truth(frame), self.taken[block]
            found = np.zeros(len(taken), bool)
            for node in nodes:
                found |= (taken >= node.section.position) & truth(node.formula)
            yield block.start + np.flatnonzero(found)

    def n_rows(self, node: Node) -> int:
        return int(self.counts[node.index].sum())

    def shares(self, node: Node, weighted: bool = True) -> np.ndarray | None:
        """The shares of the classes among a node's rows of known class."""
        amounts = (self.weights if weighted else self.counts)[node.index, :-1]
        return amounts / amounts.sum() if amounts.any() else None

    def subject(self, node: Node, target: int | None = None) -> int | None:
        """The class to judge a node by: the target, else its section's, else its commonest."""
        subject = self.outline.subject(node.section) if target is None else target
        if subject is None and (shares := self.shares(node)) is not None:
            return int(shares.argmax())
        return subject

    def precision(self, node: Node, subject: int) -> float:
        weights = self.weights[node.index]
        return float(share(weights[subject], weights[:-1].sum()))

    def recall(self, node: Node, subject: int) -> float:
        return float(share(self.weights[node.index, subject], self.totals[subject]))

    def confusion(self, kind: RowKind) -> Confusion:
        outcomes = [node.index for node in self.outline.nodes if node.is_outcome]
        weights = self.weights[outcomes, :-1] if self.is_weighted else None
        return Confusion.of_branches(self.outline.rules, self.counts[outcomes, :-1], kind, weights)

    def _add(self, block: slice, frame: Frame) -> None:
        # Sorted by class, a class's rows are a slice, and counting a slice is very quick.
        order = np.argsort(self._y[block], kind="stable")
        y, rules = self._y[block][order], self.outline.rules
        truth = rules.truth(self._reordered(frame, order))
        present, starts = np.unique(y, return_index=True)
        runs = [slice(*ends) for ends in pairwise([*starts, len(order)])]
        weights = None if self._row_weights is None else self._row_weights[block][order]
        self.taken[block][order] = taken = rules.route(truth).astype(self.taken.dtype)
        reach = [taken >= position for position in range(len(rules.branches))]
        for node in self.outline.nodes:
            rows = reach[node.section.position] & truth(node.formula)
            self.counts[node.index, present] += [np.count_nonzero(rows[run]) for run in runs]
            if weights is not None:
                self.weights[node.index, present] += np.add.reduceat(weights * rows, starts)
        for score, section in self.outline.scores.items():
            self._add_points(score, truth, y, reach[section.position])
        self.changes += self._omissions.changes(truth, reach)

    def _reordered(self, rows: Frame, order: np.ndarray) -> Frame:
        matrix = np.empty((len(self._columns), len(order)))
        for values, name in zip(matrix, self._columns, strict=True):
            values[:] = rows.column(name)[order]
        return Frame([rows.attribute(name) for name in self._columns], matrix.T)

    def _add_points(self, score: Score, truth: Truth, y: np.ndarray, rows: np.ndarray) -> None:
        groups, totals = pd.factorize(truth.points(score)[rows])
        table = class_table(groups, y[rows], (len(totals), self.counts.shape[1]))
        for total, counts in zip(totals.tolist(), table, strict=True):
            self.by_points[score][total] += counts


def node_table(
    rules: DecisionList,
    frame: Frame,
    y: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    restate: Callable[[Formula], Formula] = lambda formula: formula,
    target: int | None = None,
) -> pd.DataFrame:
    """A row for each node, with its statistics on the frame's rows, whose class numbers are `y`.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> from orangecontrib.deeprules.logic.formula import ALWAYS
    >>> from orangecontrib.deeprules.logic.frame import Attribute
    >>> from orangecontrib.deeprules.logic.rules import Branch
    >>> branches = Branch(Range("age", 60), 1, (0.2, 0.8)), Branch(ALWAYS, 0, (0.9, 0.1))
    >>> frame = Frame([Attribute("age")], np.array([[50.0], [65], [70]]))
    >>> table = node_table(DecisionList(("well", "ill"), branches), frame, np.array([0, 0, 1]))
    >>> table[["Node", "Text", "Rows", "Precision", "Recall"]]
       Node      Text  Rows  Precision  Recall
    0  B1.1  age > 60     2        0.5     1.0
    1    B1     "ill"     2        0.5     1.0
    2    B2    "well"     1        1.0     0.5
    """
    stats = NodeStats(Outline(rules, restate), frame, y, weights)
    for _ in stats.count():
        pass
    return tabulate(stats.outline, stats, target)


def tabulate(outline: Outline, stats: NodeStats | None, target: int | None = None) -> pd.DataFrame:
    """Without statistics, only what the model itself says is filled in.

    No text begins as a spreadsheet's formula, link or number does: class labels stand in quotes.
    """
    classes = [label_text(label) for label in outline.rules.classes]
    remark = " (weighted)" if stats and stats.is_weighted else ""
    figures = ["Precision", "Recall", *(f"Share of {label}" for label in classes)]
    names = ["Level", "Conditions", "Points", "Rows", "Predictions changed without it"]
    names += ["Probability", *(name + remark for name in figures)]
    numbers = np.full((len(outline.nodes), len(names)), np.nan)
    level, size, points, rows, changes, probability, precision, recall = numbers.T[:8]
    texts = []
    for index, node in enumerate(outline.nodes):
        if node.is_outcome and (branch := node.section.branch):
            probability[index] = branch.shares[branch.outcome]
        else:
            level[index], size[index], points[index] = node.level, node.size, node.points
        subject = outline.subject(node.section) if target is None else target
        if stats:
            rows[index] = stats.n_rows(node)
            if can_be_left_out(node):
                changes[index] = stats.changes[index]
            if (subject := stats.subject(node, target)) is not None:
                precision[index] = stats.precision(node, subject)
                recall[index] = stats.recall(node, subject)
            if (shares := stats.shares(node)) is not None:
                numbers[index, -len(classes) :] = shares
        place = node.path, node.parent.path if node.parent else "", node.section.keyword
        label = "" if subject is None else classes[subject]
        texts.append((*place, _kind(node), _text(outline, node), label))
    described = pd.DataFrame(texts, columns=["Node", "Parent", "Section", "Kind", "Text", "Class"])
    table = described.join(pd.DataFrame(numbers, columns=names))
    return table.astype({"Rows": np.int64}) if stats else table


def _kind(node: Node) -> str:
    if node.is_outcome or node.is_score:
        return "outcome" if node.is_outcome else "score"
    return _KINDS.get(type(node.formula), "condition")


def _text(outline: Outline, node: Node) -> str:
    label = outline.label(node)
    if node.is_outcome:
        return label_text(label)
    # Names are plain words or stand in backticks, so only an interval can begin with a sign.
    return f"({label})" if label.startswith("-") else label
