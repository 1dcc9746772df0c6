"""Which numbers are round in a column, and so make thresholds that people can read."""

import math
import sys
from typing import Literal, NamedTuple

import numpy as np

from ..logic.conditions import just_under

DAY = 86400.0
_CLOCK = (DAY, 3600.0, 60.0, 1.0)
_CLOCK_BITS = 8
_CALENDAR = (("datetime64[Y]", 365.25 * DAY), ("datetime64[M]", 30.44 * DAY))
#: Values are taken to lie on a grid if they have at most so many decimals.
_DECIMALS = 6
#: The outer parts of a wide gap are poor guesses at where the classes part.
_REACH = 0.3
#: Rungs of the ladder 1, 0.5, 0.1, 0.05, …, as a digit and a power of ten.
_DIGITS = np.tile([1.0, 5.0], 9)[:, None]
_POWERS = -((np.arange(len(_DIGITS)) + 1) // 2)[:, None]
#: Powers of ten up to this one are exact.
_EXACT_POWER = 22
_TENS = np.array([float(10**power) for power in range(309)])
_LARGEST = sys.float_info.max / 4

Kind = Literal["number", "time", "duration"]


class Scale(NamedTuple):
    """A kind of value, and the step of the grid that the values lie on, if they do."""

    kind: Kind = "number"
    step: float = 0.0

    @classmethod
    def of(cls, values: np.ndarray, kind: Kind = "number") -> "Scale":
        """
        >>> Scale.of(np.array([3, 17, np.nan])).step, Scale.of(np.array([0.5, 0.25])).step
        (1.0, 0.01)
        """
        if kind != "number":
            with np.errstate(invalid="ignore"):
                steps = (step for step in _CLOCK if not (values % step > 0).any())
                return cls(kind, next(steps, 0.0))
        # What whole numbers allow must hold for every row. Finer steps only guide.
        few = values[:: len(values) // 16 + 1].tolist()
        decimals = 0
        for value in few:
            while decimals <= _DECIMALS and abs(round(value, decimals) - value) > 0:
                decimals += 1
        if decimals == 0 and (is_off := np.floor(values) < values).any():
            return cls.of(values[is_off])
        return cls(kind, 1 / 10**decimals if decimals <= _DECIMALS else 0.0)

    def cuts(self, below: np.ndarray, above: np.ndarray) -> np.ndarray:
        """For each gap a round `t` with `below ≤ t < above`, or one just under a round number.

        >>> Scale().cuts(np.array([1.9, 0.4999, 3.3]), np.array([3, 0.503, 3.4])).tolist()
        [2.5, 0.5, 3.35]
        >>> Scale(step=0.1).cuts(np.array([3.3]), np.array([3.4])).tolist()
        [3.3]
        """
        return self.cuts_and_steps(below, above)[0]

    def cuts_and_steps(self, below: np.ndarray, above: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`cuts`, and the long step that each is a multiple of."""
        low, high = np.maximum(below, -_LARGEST), np.minimum(above, _LARGEST)
        with np.errstate(all="ignore"):
            width = high - low
            # A period begins at a round time, while a round number usually ends a range.
            middle = low + width * (0.51 if self.kind == "time" else 0.49)
            options, steps = self._ladder(middle, 100 * width, 6)
            # A step that is long for the gap would seldom land in it by chance.
            is_good = (steps >= 2 * width) | (steps <= self._plain_step * 1.01)
            is_good |= np.abs(options - middle) <= _REACH * width
        is_good &= (below <= options) & (options <= above)
        best = is_good.argmax(axis=0), np.arange(len(below))
        cuts = np.where(is_good[best], options[best], np.maximum(below, -sys.float_info.max))
        is_strict = cuts > below if self.kind == "time" else cuts == above
        np.nextafter(cuts, -np.inf, out=cuts, where=is_strict)
        return cuts, steps[best]

    def precision(self, thresholds: np.ndarray, span: float) -> np.ndarray:
        """The bits that it takes to say each threshold, among values that lie so far apart."""
        span = min(max(span, sys.float_info.min), _LARGEST)
        with np.errstate(all="ignore"):
            options, steps = self._ladder(thresholds, np.array([10 * span]), len(_DIGITS))
            is_on = (options == thresholds) | (options == np.nextafter(thresholds, np.inf))
            coarsest = np.where(is_on, steps, 0).max(axis=0)
            bits = np.log2(span / coarsest).clip(0, 32)
        # Over months, the time of day is seldom meant.
        return (
            bits + _CLOCK_BITS * (coarsest < DAY)
            if self.kind != "number" and span > 60 * DAY
            else bits
        )

    def roundings(self, threshold: float, span: float) -> np.ndarray:
        """Ever less round thresholds near one, each with its own value on either side."""
        with np.errstate(all="ignore"):
            longest = np.array([10 * min(span, _LARGEST)])
            options, steps = self._ladder(np.array([threshold]), longest, len(_DIGITS))
            options = options[(steps >= self.step * 0.99) & np.isfinite(options)]
            under = np.nextafter(options, -np.inf)
        return np.concatenate((under, options) if self.kind == "time" else (options, under))

    def side(self, cut: float, is_upper: bool) -> float:
        """The cut as a range's side. Whole numbers are `≤ 3` and `≥ 4`, but `> 60`, `< 65`."""
        if self != ("number", 1.0) or abs(cut) > 2**50:
            return cut
        last = math.floor(cut)
        beyond = last if is_upper else last + 1
        is_strict = abs(beyond) >= 10 and beyond % 5 == 0
        return float(last) if is_upper == is_strict else just_under(last + 1.0)

    @property
    def _plain_step(self) -> float:
        """Steps so fine are good anywhere in a gap."""
        return self.step if self.kind == "number" else DAY

    def _ladder(
        self, points: np.ndarray, longest: np.ndarray, n_rungs: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """[rung, point]: the nearest multiples of ever shorter steps, and those steps."""
        if self.kind == "number":
            return _decimal_ladder(points, longest, n_rungs)
        if self.kind == "time":
            rungs = [_calendar_rung(points, *each) for each in _CALENDAR]
        else:
            days, steps = _decimal_ladder(points / DAY, longest / DAY, n_rungs)
            rungs = [(np.where(steps >= 1, days * DAY, np.nan), steps * DAY)]
        clock = np.array(_CLOCK)[:, None]
        rungs += [(np.rint(points / clock) * clock + 0.0, clock)]
        rungs += [_decimal_ladder(points, np.minimum(longest, 1), n_rungs)]
        options, steps = zip(*(np.broadcast_arrays(*rung) for rung in rungs), strict=True)
        return np.vstack(options), np.vstack(steps)


def _decimal_ladder(
    points: np.ndarray, longest: np.ndarray, n_rungs: int
) -> tuple[np.ndarray, np.ndarray]:
    digits, powers = _DIGITS[:n_rungs], np.floor(np.log10(longest)) + _POWERS[:n_rungs]
    tens = _TENS.take(np.abs(powers).astype(np.intp), mode="clip")
    # Dividing by a power of ten rounds as reading a decimal does. Multiplying by 0.1 does not.
    steps = np.where(powers < 0, digits / tens, digits * tens)
    units = np.rint(points / steps) * digits + 0.0
    options = np.where(powers < 0, units / tens, units * tens)
    if not tens.max(initial=0) <= 10.0**_EXACT_POWER:
        options = np.char.mod("%.15g", options).astype(float)
    return options, steps


def _calendar_rung(points: np.ndarray, unit: str, step: float) -> tuple[np.ndarray, np.ndarray]:
    seconds = (points + step / 2).clip(-1e15, 1e15).astype(np.int64).view("datetime64[s]")
    return seconds.astype(unit).astype(seconds.dtype).view(np.int64).astype(float), np.array(step)
