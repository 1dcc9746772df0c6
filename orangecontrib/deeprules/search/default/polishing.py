"""A formula's last touches: exact thresholds, and no condition to spare."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...logic.formula import ALWAYS, NEVER, Formula, Range
from ...logic.simplify import simplify
from ..thresholds import gaps_of
from .crew import Individual, Job, run
from .genome import decode, encode
from .kernels.arrays import CARE, REMOVED, TILE, VALUE, Code, Rows, Rules, new_workspace
from .kernels.breeding import EVALUATE, PRUNE
from .kernels.tables import price_coverages
from .places import Places
from .training import Task, Training

#: The share of its price that a condition must still earn. It is about the least that any paid.
_KEEP = 0.6


class Description(NamedTuple):
    """A class's formula, and the terms on which it was found."""

    target: int
    formula: Formula
    code: Code
    rules: Rules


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
    draft.prune()
    formula = simplify(draft.formula)
    return None if formula in (ALWAYS, NEVER) else description._replace(formula=formula)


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
        weight, code = training.weigh(present, description.target)
        code = description.code._replace(total=code.total, unit=code.unit)
        price = _KEEP * description.rules.condition_price
        rules = description.rules._replace(condition_price=price, gate_price=0.0)
        # Nothing is grown here, so nothing reads tiles.
        rows = Rows(bits, np.empty((0, TILE), np.int64), present, weight)
        self._task = Task(rows, code, rules, np.full((2, 2, len(bits)), price, np.float32))
        self._work = new_workspace(len(tree), len(present), len(bits))
        self._state = self._run(EVALUATE, tree)

    def _run(self, operation: int, tree: np.ndarray) -> Individual:
        return run(self._task, Job(operation, tree), self._work, self._poll)

    @property
    def formula(self) -> Formula:
        return decode(self._state.tree, lambda literal: self._leaves[literal >> 1])

    def prune(self) -> None:
        """Remove what does not pay, and what is true on the same rows as a sibling."""
        self._state = self._run(PRUNE, self._state.tree)
        while repeat := self._repeated_sibling():
            self._state.tree["parent"][repeat] = REMOVED
            self._state = self._run(PRUNE, self._state.tree)

    def _repeated_sibling(self) -> int | None:
        seen = set()
        for index, parent in enumerate(self._state.tree["parent"].tolist()[1:], 1):
            key = parent, self._work.sets[index, VALUE].tobytes()
            if key in seen:
                return index
            seen.add(key)
        return None

    def refine_thresholds(self, settled: Collection[str]) -> None:
        """Move each threshold, outside the `settled` columns, to its best place."""
        for number, leaf in self._movable(settled):
            if places := self._places(number, leaf):
                self._put(number, _moved(leaf, places.central(leaf.is_time)))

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

    def _places(self, number: int, leaf: Range) -> Places | None:
        """What the formula costs with a leaf's threshold in each gap that makes a difference."""
        self._poll()
        tree, layout = self._state.tree, self._training.layout
        index = (tree["literal"] == 2 * number).argmax()
        if index == 0:  # It has been pruned.
            return None
        rows = layout.unpack(self._work.sets[index, CARE]).nonzero()[0]
        order, values, gaps = gaps_of(self._training.truth.column(leaf.column)[rows])
        if not len(gaps):
            return None
        running = self._task.rows.weight[layout.position[rows[order]] >> 6].cumsum()
        true = running[gaps] if leaf.low is None else running[-1] - running[gaps]
        costs = np.empty(len(gaps))
        price_coverages(self._task.code, tree["true"][0] - tree["true"][index] + true, costs)
        return Places(values[gaps], values[gaps + 1], costs)


def _moved(leaf: Range, threshold: float) -> Range:
    return replace(leaf, high=threshold) if leaf.low is None else replace(leaf, low=threshold)
