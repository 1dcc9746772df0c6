"""A formula's last touches: exact thresholds, and no condition to spare."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...logic.formula import ALWAYS, NEVER, Formula, Range
from ...logic.simplify import simplify
from ..thresholds import gaps_of, short_threshold
from .crew import Individual, Job, run
from .genome import decode, encode
from .kernels.arrays import CARE, GATE, REMOVED, TILE, VALUE, Code, Rows, Rules, new_workspace
from .kernels.breeding import EVALUATE, PRUNE
from .kernels.tables import price_coverages
from .training import Task, Training

#: A threshold may cost this many bits more than the best one, to be central and short.
_TOLERANCE = 3.0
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
        for index, literal in enumerate(self._state.tree["literal"].tolist()):
            leaf = None if literal == GATE else self._leaves[literal >> 1]
            if isinstance(leaf, Range) and leaf.column not in settled:
                self._poll()
                better = self._best_threshold(index, leaf)
                if better != leaf:
                    self._leaves[literal >> 1] = better
                    self._task.rows.by_condition[literal >> 1] = self._training.covered(better)
                    self._state = self._run(EVALUATE, self._state.tree)

    def _best_threshold(self, index: int, leaf: Range) -> Range:
        layout = self._training.layout
        rows = np.flatnonzero(layout.unpack(self._work.sets[index, CARE]))
        order, values, gaps = gaps_of(self._training.truth.column(leaf.column)[rows])
        if not len(gaps):
            return leaf
        running = self._task.rows.weight[layout.position[rows[order]] >> 6].cumsum()
        true = running[gaps] if leaf.low is None else running[-1] - running[gaps]
        costs = np.empty(len(gaps))
        tallies = self._state.tree["true"]
        price_coverages(self._task.code, tallies[0] - tallies[index] + true, costs)

        # The middle of the likely places is a safer guess than the single best one.
        best = costs.argmin()
        belief = np.exp2(np.maximum(costs[best] - costs, -60)).cumsum()
        first, last = gaps[belief.searchsorted((0.25 * belief[-1], 0.75 * belief[-1]))]
        threshold = short_threshold(values[first], values[last + 1], leaf.is_time)
        if costs[values[gaps].searchsorted(threshold, "right") - 1] > costs[best] + _TOLERANCE:
            threshold = short_threshold(values[gaps[best]], values[gaps[best] + 1], leaf.is_time)
        return replace(leaf, high=threshold) if leaf.low is None else replace(leaf, low=threshold)
