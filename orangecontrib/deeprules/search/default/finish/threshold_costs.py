"""Where one threshold goes, given what the formula costs with it in each gap."""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ....logic.conditions import Range
from ...thresholds import short_threshold

#: A threshold may cost this many bits more than the best one, to be central and short.
_TOLERANCE = 3.0
_DIGIT_BITS = math.log2(10)


class ThresholdCosts(NamedTuple):
    """The gaps in which a threshold can lie, and the error bits with it there."""

    below: np.ndarray
    above: np.ndarray
    costs: np.ndarray

    def central(self, is_time: bool) -> float:
        """The middle of the likely places, which is a safer guess than the single best one."""
        below, above, costs = self
        best = costs.argmin()
        belief = np.exp2(np.maximum(costs[best] - costs, -60)).cumsum()
        first, last = belief.searchsorted((0.25 * belief[-1], 0.75 * belief[-1]))
        threshold = short_threshold(below[first], above[last], is_time)
        if self._cost_at(threshold) > costs[best] + _TOLERANCE:
            threshold = short_threshold(below[best], above[best], is_time)
        return threshold if is_time else self._rounded(threshold)

    def _rounded(self, threshold: float) -> float:
        """Among very many noisy rows, one or two must not turn 0.3 into 0.299999."""
        n_digits = len(Decimal(repr(threshold)).normalize().as_tuple().digits)
        best = self.costs.min()
        for digits in range(1, n_digits - 1):
            rounded = float(f"{threshold:.{digits - 1}e}")
            allowance = min(_DIGIT_BITS * (n_digits - digits), best / 100)
            if self._cost_at(rounded) < best + allowance:
                return rounded
        return threshold

    def _cost_at(self, threshold: float) -> float:
        gap = self.below.searchsorted(threshold, "right") - 1
        return self.costs[gap] if gap >= 0 and threshold < self.above[gap] else np.inf

    def loosest(self, leaf: Range, column: np.ndarray) -> float:
        """The end of the best gap at which the condition holds for most of the column."""
        best = self.costs.argmin()
        below, above = self.below[best], self.above[best]
        if leaf.low is None:
            return short_threshold(column[column < above].max(), above, leaf.is_time)
        return short_threshold(below, column[column > below].min(), leaf.is_time)
