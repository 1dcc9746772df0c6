"""What thresholds are put on: a column, or the difference or ratio of two."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....logic.conditions import Comparison, Range, just_under
from ...scales import Kind, Scale
from ...thresholds import gaps_of

#: Results of arithmetic that are so near each other, for their size, differ only by rounding.
_ROUNDING = 1e-9


class Quantity(NamedTuple):
    #: A condition on it, without sides.
    subject: Range | Comparison
    scale: Scale
    #: Whether to say `= 0` of a count, and also `= 1` of a column that holds nothing else.
    points: tuple[int, ...] = ()
    #: Whether it is a ratio of amounts, so that `a / b > 1` is `a > b`.
    is_share: bool = False

    @classmethod
    def of(cls, condition: Range | Comparison, values: np.ndarray) -> "Quantity":
        """What a condition is about, given its values on all rows."""
        has_sides, is_plain = (
            (condition.low, condition.high) != (None, None),
            isinstance(condition, Range),
        )
        subject = replace(condition, low=None, high=None) if has_sides else condition
        kind: Kind = "number" if not condition.is_time else "time" if is_plain else "duration"
        scale = Scale.of(values, kind)
        # 3.3 − 1.1 is not quite 2.2, so no threshold should be.
        scale = scale if is_plain or scale.step >= 1 else Scale(kind)
        is_ratio = isinstance(condition, Comparison) and condition.is_ratio
        return cls(subject, scale, is_share=is_ratio and bool(values.min() >= 0))

    def gaps(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The order of the known values, those values in order, and the positions before a rise."""
        order, ordered, gaps = gaps_of(values)
        if isinstance(self.subject, Comparison):
            below, above = ordered[gaps], ordered[gaps + 1]
            gaps = gaps[np.isinf(below) | (above > below + _ROUNDING * np.abs(below))]
        return order, ordered, gaps

    def condition(self, cut: float, is_upper: bool) -> Range | Comparison:
        """The condition that holds above a cut, or else up to it."""
        subject, side = self.subject, self.scale.side(float(cut), is_upper)
        if 0 <= cut < 1 and int(is_upper) in self.points:
            return replace(subject, low=just_under(is_upper), high=float(is_upper))
        if isinstance(subject, Comparison) and self.is_share and cut in (1, just_under(1)):
            subject, side = replace(subject, is_ratio=False), 0.0 if cut == 1 else just_under(0)
        elif isinstance(subject, Comparison) and cut in (0, just_under(0)):
            side = float(cut)  # `a > b` says more than `a − b ≥ 1`.
        return replace(subject, low=side) if is_upper else replace(subject, high=side)
