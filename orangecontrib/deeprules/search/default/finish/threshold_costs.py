"""Where one threshold goes, given what the formula costs with it in each gap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...scales import Scale
from ..tuning.conditions import ConditionTuning


class ThresholdCosts(NamedTuple):
    """The gaps in which a threshold can lie, and the error bits with it there."""

    below: np.ndarray
    above: np.ndarray
    costs: np.ndarray

    def choose(self, scale: Scale, in_use: Sequence[float], tuning: ConditionTuning) -> float:
        """A likely place that is central, round or already `in_use`, as far as the costs allow.

        The middle of the likely places is a safer guess than the single best one.
        """
        below, above, costs = self
        best = costs.argmin()
        belief = np.exp2(np.maximum(costs[best] - costs, -60)).cumsum()
        first, last = belief.searchsorted((0.25 * belief[-1], 0.75 * belief[-1]))
        central, cheapest = scale.cuts(below[[first, best]], above[[last, best]]).tolist()
        span = float(above[-1]) - float(below[0])
        # Without noise any place in the best gap is as cheap, but its edges are poor guesses.
        rounder = scale.roundings(central, span)
        if first == last:
            rounder = rounder[(rounder < below[first]) | (rounder >= above[first])]
        options = np.concatenate((in_use, [central, cheapest], rounder))
        bits = tuning.round_bits * scale.precision(options, span)
        bits[: len(in_use)] = 0
        bits[len(in_use) + 1] += tuning.central_bits
        leeway = min(costs[best] / tuning.noisy_bits, 1) + 1e-9
        return options.item((self._costs_at(options) + leeway * bits).argmin())

    def _costs_at(self, thresholds: np.ndarray) -> np.ndarray:
        gaps = self.below.searchsorted(thresholds, "right") - 1
        return np.where((gaps >= 0) & (thresholds < self.above[gaps]), self.costs[gaps], np.inf)

    def loosest(self, scale: Scale, values: np.ndarray, is_upper: bool) -> float:
        """The end of the best gap at which the condition holds for most of the values."""
        best = self.costs.argmin()
        below, above = self.below[best], self.above[best]
        if is_upper:
            above = values[values > below].min()
        else:
            below = values[values < above].max()
        return scale.cuts(np.array([below]), np.array([above])).item()
