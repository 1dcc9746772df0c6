"""Keeping the target's probability from moving the wrong way as a column grows.

That holds for every row if each formula only ever turns true, or only ever turns false, as the
columns move their way, and its branch's probability is above, or below, all that follow it.
"""

from collections.abc import Sequence

import numpy as np

from ...logic.conditions import Comparison, Condition, LabelRange, Missing, OneOf, Range
from ...logic.formula import Formula, Total, parts
from ...logic.frame import Frame
from .conditions.candidates import Candidates

#: The slope of a formula that can turn either way.
BOTH = 2


class Directions:
    """Slopes: 1 where moving the columns their way can only make a formula true, -1 where it can
    only make it false, and 0 where it changes nothing."""

    def __init__(self, directions: Sequence[tuple[str, int]], frame: Frame) -> None:
        self._signs, self._frame = dict(directions), frame

    def __bool__(self) -> bool:
        return bool(self._signs)

    def slope(self, formula: Formula) -> int:
        if not self._signs:
            return 0
        if isinstance(formula, Condition):
            return self._condition_slope(formula)
        slopes = [self.slope(part) for part in parts(formula)]
        if not isinstance(formula, Total):
            return _joint(slopes)
        signed = zip(slopes, np.sign(formula.score.points).tolist(), strict=True)
        return _sided(_joint([a * b for a, b in signed]), formula.least, formula.most)

    def of_candidates(self, candidates: Candidates) -> np.ndarray:
        """[condition]: each one's slope. Its complement has the opposite."""
        slopes = np.zeros(len(candidates.sizes), int)
        for index in range(len(candidates.bits) if self._signs else 0):
            slopes[index] = self.slope(candidates.formula(2 * index))
        return slopes

    def restrict(self, candidates: Candidates, slope: int | None) -> Candidates:
        """A copy without the conditions of both slopes, or those that go against `slope`."""
        if not self._signs:
            return candidates
        wrong = BOTH, -slope if slope else BOTH
        return candidates.only(lambda formula: self.slope(formula) not in wrong)

    def _condition_slope(self, condition: Condition) -> int:
        own, *other = (self._signs.get(name, 0) for name in condition.columns)
        if not any((own, *other)) or isinstance(condition, Missing):
            return 0
        match condition:
            case Range(low=low, high=high):
                return _sided(own, low, high)
            case LabelRange(first=first, last=last):
                return _sided(own, first, last)
            case Comparison(low=low, high=high, is_ratio=False):
                return _sided(_joint([own, -other[0]]), low, high)
            case OneOf(column, listed, negated):
                labels = self._frame.attribute(column).labels or ()
                steps = np.diff([int((label in listed) != negated) for label in labels])
                return _joint((own * steps).tolist())
        return BOTH


def _joint(slopes: Sequence[int]) -> int:
    kinds = set(slopes) - {0}
    return BOTH if len(kinds) > 1 or kinds & {BOTH, -BOTH} else sum(kinds)


def _sided(slope: int, low: object, high: object) -> int:
    """The slope of a quantity's comparison with its sides."""
    return _joint([slope * (low is not None), -slope * (high is not None)])


def keep_directions(shares: np.ndarray, slopes: Sequence[int], focus: int) -> np.ndarray:
    """[branch, class] shares, with no sloped branch on the wrong side of a later one."""
    shares = shares.copy()
    for index in reversed(range(len(slopes))):
        later = shares[index + 1 :]
        bound = later[(slopes[index] * later[:, focus]).argmax(), focus]
        if slopes[index] * (bound - shares[index, focus]) > 0:
            shares[index] *= (1 - bound) / max(1 - shares[index, focus], 1e-300)
            shares[index, focus] = bound
    return shares
