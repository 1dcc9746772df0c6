"""A formula's last touches, on all rows: exact thresholds, and no condition to spare."""

from dataclasses import replace

import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import Formula, Range
from ..bitsets import RowLayout
from ..thresholds import short_threshold
from .crew import Crew, Individual, Job
from .genome import decode, encode
from .kernels.arrays import CARE, GATE, REMOVED, Code, Rows, Rules
from .kernels.binning import price_coverages
from .kernels.breeding import EVALUATE, PRUNE
from .task import Task

#: A threshold may cost this many bits more than the best one, to be central and short.
_TOLERANCE = 3.0


class Draft:
    """One formula as a tree whose leaves each have a condition of their own, open to change."""

    def __init__(
        self,
        formula: Formula,
        crew: Crew,
        truth: Truth,
        layout: RowLayout,
        present: np.ndarray,
        weight: np.ndarray,
        code: Code,
        rules: Rules,
        prices=None,
    ) -> None:
        self.crew, self.truth, self.layout = crew, truth, layout
        tree, self.leaves = encode(formula)
        bits = np.stack([layout.pack(truth(leaf)) for leaf in self.leaves])
        prices = np.full((2, 2, len(bits)), rules.condition_price, np.float32)
        # Nothing is grown here, so nothing reads the bits by word.
        rows = Rows(bits, bits, present, weight)
        self.task = Task(rows, code, rules._replace(max_size=len(bits)), prices)
        self.state = self.crew.run(self.task, Job(EVALUATE, tree))

    @property
    def formula(self) -> Formula:
        return decode(self.state.tree, lambda literal: self.leaves[literal >> 1])

    def prune(self, max_size: int) -> Individual:
        """Remove what does not pay, what repeats a sibling, and whatever exceeds `max_size`."""
        rules = self.task.rules
        task = self.task._replace(rules=rules._replace(max_size=min(max_size, rules.max_size)))
        while True:
            self.state = self.crew.run(task, Job(PRUNE, self.state.tree))
            repeat = self._repeated_sibling()
            if repeat is None:
                return self.state
            self.state.tree["parent"][repeat] = REMOVED

    def _repeated_sibling(self) -> int | None:
        tree, seen = self.state.tree, set()
        sets = self.crew.workspace(self.task).sets
        for index, parent in enumerate(tree["parent"].tolist()[1:], 1):
            key = parent, sets[index, 0].tobytes()
            if key in seen:
                return index
            seen.add(key)
        return None

    def refine_thresholds(self, settled: set[str]) -> None:
        """Move each threshold, outside the `settled` columns, to its best place."""
        row_tallies = self.task.rows.weight[self.layout.position >> 6]
        for index, literal in enumerate(self.state.tree["literal"].tolist()):
            leaf = None if literal == GATE else self.leaves[literal >> 1]
            if isinstance(leaf, Range) and leaf.column not in settled:
                better = self._best_threshold(index, leaf, row_tallies)
                if better != leaf:
                    self.leaves[literal >> 1] = better
                    self.task.rows.by_condition[literal >> 1] = self.layout.pack(self.truth(better))
                    self.state = self.crew.run(self.task, Job(EVALUATE, self.state.tree))

    def _best_threshold(self, index: int, leaf: Range, row_tallies: np.ndarray) -> Range:
        care = self.crew.workspace(self.task).sets[index, CARE]
        rows = np.flatnonzero(self.layout.unpack(care))
        values = self.truth.column(leaf.column)[rows]
        order = np.argsort(values)
        values = values[order]
        known = np.searchsorted(values, np.nan)
        gaps = np.flatnonzero(values[1:known] > values[: max(known - 1, 0)])
        if not len(gaps):
            return leaf
        running = np.cumsum(row_tallies[rows[order]])
        true = running[gaps] if leaf.low is None else running[known - 1] - running[gaps]
        costs = np.empty(len(gaps))
        tallies = self.state.tree["true"]
        price_coverages(self.task.code, tallies[0] - tallies[index] + true, costs)

        # The middle of the likely places is a safer guess than the single best one.
        lowest = costs.min()
        belief = np.cumsum(np.exp2(np.maximum(lowest - costs, -60)))
        first, last = gaps[np.searchsorted(belief, (0.25 * belief[-1], 0.75 * belief[-1]))]
        threshold = short_threshold(values[first], values[last + 1], leaf.is_time)
        if costs[np.searchsorted(values[gaps], threshold, "right") - 1] > lowest + _TOLERANCE:
            gap = gaps[costs.argmin()]
            threshold = short_threshold(values[gap], values[gap + 1], leaf.is_time)
        return replace(leaf, high=threshold) if leaf.low is None else replace(leaf, low=threshold)
