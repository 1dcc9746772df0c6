"""A formula's last touches: exact thresholds, and no condition to spare."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....logic.conditions import Range
from ....logic.formula import ALWAYS, NEVER, And, AtLeast, Formula, Operator, Or, operator
from ....logic.rewrite.simplify import flatten, simplify
from ...thresholds import gaps_of
from ..evolve.genome import decode, encode
from ..evolve.runner import Individual, Job, Runner
from ..kernels.arrays import CARE, TILE, Limits, Loss, Rows
from ..kernels.breeding import EVALUATE, PRUNE
from ..kernels.tables import price_coverages
from ..training import Task, Training
from .threshold_costs import ThresholdCosts

#: The share of its price that a condition must still earn. It is about the least that any paid.
_KEEP = 0.6
#: The share of a condition's price that a cut must save to be moved during the search.
_WORTH = 0.7


class Description(NamedTuple):
    """A class's formula, and the terms on which it was found."""

    target: int
    formula: Formula
    loss: Loss
    limits: Limits


def polish(
    description: Description,
    training: Training,
    present: np.ndarray,
    settled: Collection[str] | None,
    poll: Callable[[], None],
) -> Description | None:
    """The formula fitted to the rows that are `present`, unless nothing is left of it.

    Thresholds stay as they are in the `settled` columns or, given None, in all.
    """
    if description.formula in (ALWAYS, NEVER) or not training.is_mixed(present, description.target):
        return None
    draft = _Draft(description, training, present, poll)
    if settled is not None:
        draft.refine_thresholds(settled)
        if draft.drop_patches(settled):
            draft.refine_thresholds(settled)
    formula = draft.prune()

    def rows_of(part: Formula) -> bytes:
        return (training.covered(part) & present).tobytes()

    while (single := _one_vote_each(formula, rows_of)) != formula:
        formula = _Draft(description._replace(formula=single), training, present, poll).prune()
    formula = simplify(formula)
    return None if formula in (ALWAYS, NEVER) else description._replace(formula=formula)


def _one_vote_each(formula: Formula, rows_of: Callable[[Formula], bytes]) -> Formula:
    """The formula with a repeated voter of each `at least k` said once, in front of it."""
    if not isinstance(formula, Operator):
        return formula
    k, children = formula.k, [_one_vote_each(child, rows_of) for child in formula.children]
    voters = list(map(rows_of, children)) if isinstance(formula, AtLeast) else []
    for voter, rows in zip(children, voters, strict=False):
        if (votes := voters.count(rows)) > 1:
            rest = [child for child, own in zip(children, voters, strict=True) if own != rows]
            return flatten(Or((And((voter, operator(k - votes, rest))), operator(k, rest))))
    return operator(k, children)


def better_thresholds(
    description: Description,
    training: Training,
    present: np.ndarray,
    settled: Collection[str],
    poll: Callable[[], None],
) -> list[tuple[str, float]]:
    """The columns and thresholds that save much when they are moved to their best places."""
    moves = _Draft(description, training, present, poll).refine_thresholds(settled)
    price = description.limits.condition_price
    return [(column, threshold) for column, threshold, saved in moves if saved > _WORTH * price]


class _Draft:
    """One formula as a tree whose leaves each have a condition of their own, open to change."""

    def __init__(
        self,
        description: Description,
        training: Training,
        present: np.ndarray,
        poll: Callable[[], None],
    ) -> None:
        self._training, self._poll = training, poll
        tree, self._leaves = encode(description.formula)
        bits = np.empty((len(self._leaves), len(present)), np.int64)
        for index, leaf in enumerate(self._leaves):
            poll()
            bits[index] = training.covered(leaf)
        weight, loss = training.weigh(present, description.target)
        loss = description.loss._replace(total=loss.total, unit=loss.unit)
        price = _KEEP * description.limits.condition_price
        limits = description.limits._replace(condition_price=price, gate_price=0.0)
        # Nothing is grown here, so nothing reads tiles.
        sizes = np.ones(len(bits), np.int64)
        rows = Rows(bits, np.empty((0, TILE), np.int64), present, weight, sizes)
        self._task = Task(rows, loss, limits, np.full((2, 2, len(bits)), price, np.float32))
        self._runner = Runner(len(bits), poll)
        self._state = self._run(EVALUATE, tree)

    def _run(self, operation: int, tree: np.ndarray) -> Individual:
        return self._runner.run(self._task, Job(operation, tree))

    def prune(self) -> Formula:
        """Remove what does not pay, and return the rest."""
        self._state = self._run(PRUNE, self._state.tree)
        return decode(self._state.tree, lambda literal: self._leaves[literal >> 1])

    def refine_thresholds(self, settled: Collection[str]) -> list[tuple[str, float, float]]:
        """Move each threshold, outside the `settled` columns, to its best place.

        Return for each its column, its new value and the bits that it saved.
        """
        moves = []
        for number, leaf in self._movable(settled):
            if places := self._places(number, leaf):
                threshold, errors = places.central(leaf.is_time), self._state.errors
                self._put(number, _moved(leaf, threshold))
                moves.append((leaf.column, threshold, errors - self._state.errors))
        return moves

    def drop_patches(self, settled: Collection[str]) -> bool:
        """Remove conditions that only made up for a coarse cut, and say whether there were any."""
        if not self._state.is_nearly_exact:
            return False
        size = self._state.size
        self._state = self._run(PRUNE, self._state.tree)
        for number, leaf in self._movable(settled):
            if places := self._places(number, leaf):
                before, column = self._state, self._training.truth.column(leaf.column)
                self._put(number, _moved(leaf, places.loosest(leaf, column)))
                self._state = self._run(PRUNE, self._state.tree)
                if self._state.size == before.size:
                    self._state = before
                    self._put(number, leaf)
        return self._state.size < size

    def _movable(self, settled: Collection[str]) -> list[tuple[int, Range]]:
        leaves = enumerate(self._leaves)
        return [(n, f) for n, f in leaves if isinstance(f, Range) and f.column not in settled]

    def _put(self, number: int, leaf: Range) -> None:
        if leaf != self._leaves[number]:
            self._leaves[number] = leaf
            self._task.rows.by_condition[number] = self._training.covered(leaf)
            self._state = self._run(EVALUATE, self._state.tree)

    def _places(self, number: int, leaf: Range) -> ThresholdCosts | None:
        """What the formula costs with a leaf's threshold in each gap that makes a difference."""
        self._poll()
        tree, layout = self._state.tree, self._training.layout
        index = (tree["literal"] == 2 * number).argmax()
        if index == 0:  # It has been pruned.
            return None
        rows = layout.unpack(self._runner.sets[index, CARE]).nonzero()[0]
        order, values, gaps = gaps_of(self._training.truth.column(leaf.column)[rows])
        if not len(gaps):
            return None
        running = self._task.rows.weight[layout.position[rows[order]] >> 6].cumsum()
        true = running[gaps] if leaf.low is None else running[-1] - running[gaps]
        costs = np.empty(len(gaps))
        price_coverages(self._task.loss, tree["true"][0] - tree["true"][index] + true, costs)
        return ThresholdCosts(values[gaps], values[gaps + 1], costs)


def _moved(leaf: Range, threshold: float) -> Range:
    return replace(leaf, high=threshold) if leaf.low is None else replace(leaf, low=threshold)
