"""One formula as a tree whose leaves each have a condition of their own, open to change."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....logic.formula import Formula, count_conditions
from ..evolve.genome import decode, encode
from ..evolve.runner import Job, Runner
from ..kernels.arrays import CARE, TILE, Limits, Loss, Rows
from ..kernels.breeding import EVALUATE, PRUNE
from ..kernels.tables import price_coverages
from ..training import Task, Training
from ..tuning.conditions import ConditionTuning


class Description(NamedTuple):
    """A class's formula, and the terms on which it was found."""

    target: int
    formula: Formula
    loss: Loss
    limits: Limits
    tuning: ConditionTuning = ConditionTuning()


class Draft:
    """A description's formula among the rows that are `present`. `state` is its tree, judged."""

    def __init__(
        self,
        description: Description,
        training: Training,
        present: np.ndarray,
        poll: Callable[[], None],
    ) -> None:
        self.description, self.training, self.poll = description, training, poll
        tree, self.leaves = encode(description.formula)
        bits = np.empty((len(self.leaves), len(present)), np.int64)
        for index, leaf in enumerate(self.leaves):
            poll()
            bits[index] = training.covered(leaf)
        weight, loss = training.weigh(present, description.target)
        loss = description.loss._replace(total=loss.total, unit=loss.unit)
        price = description.tuning.keep_share * description.limits.condition_price
        limits = description.limits._replace(condition_price=price, gate_price=0.0)
        sizes = np.array([count_conditions(leaf) for leaf in self.leaves], np.int64)
        # Nothing is grown here, so nothing reads tiles.
        rows = Rows(bits, np.empty((0, TILE), np.int64), present, weight, sizes)
        self._task = Task(rows, loss, limits, np.full((2, 2, len(bits)), price, np.float32))
        self._runner = Runner(len(bits), poll)
        self.judge(tree)

    @property
    def formula(self) -> Formula:
        return decode(self.state.tree, lambda literal: self.leaves[literal >> 1])

    def judge(self, tree: np.ndarray) -> None:
        self.state = self._runner.run(self._task, Job(EVALUATE, tree))

    def prune(self) -> None:
        """Remove what does not pay."""
        self.state = self._runner.run(self._task, Job(PRUNE, self.state.tree))

    def put(self, number: int, leaf: Formula, tree: np.ndarray | None = None) -> None:
        """Change a leaf, of the present tree or of an earlier one."""
        if leaf != self.leaves[number]:
            self.leaves[number] = leaf
            self._task.rows.by_condition[number] = self.training.covered(leaf)
            self._task.rows.sizes[number] = count_conditions(leaf)
        elif tree is None:
            return
        self.judge(self.state.tree if tree is None else tree)

    def care_rows(self, number: int, among: np.ndarray | None = None) -> np.ndarray:
        """The rows, of all or `among` some, on which a leaf decides. A pruned leaf has none."""
        self.poll()
        index = (self.state.tree["literal"] == 2 * number).argmax()
        if index == 0:
            return np.empty(0, np.intp)
        care = self._runner.sets[index, CARE]
        if among is None:
            return self.training.layout.unpack(care).nonzero()[0]
        return among[self.training.layout.unpack(care, among)]

    def tallies(self, rows: np.ndarray) -> np.ndarray:
        return self._task.rows.weight[self.training.layout.position[rows] >> 6]

    def errors_with(self, changes: np.ndarray) -> np.ndarray:
        """The formula's error bits, if the tally of the rows that it covers changed by each."""
        errors = np.empty(len(changes))
        price_coverages(self._task.loss, self.state.covered + changes, errors)
        return errors
