"""Thresholds on a derived column as thresholds on its source, free of rounding noise."""

import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ..conditions import just_under
from .column import Column
from .steps import Discretize, Scale

_SHORT_DIGITS = 12
#: Arithmetic leaves noise of up to this share of its numbers,
_NOISE = 2.0**-48
#: but nothing counts as noise that exceeds this share of the values' spread.
_MOST_NOISE = 1e-9


def source_cuts(column: Column, cuts: Sequence[float]) -> Sequence[float]:
    """Where a numeric source crosses the column's `cuts`, or moves on to its next label."""
    # Only in the user's own units is a short decimal more likely than its neighbours.
    is_tidied = column.source is not None and not column.source.scalings
    if isinstance(column.step, Scale):
        return [_unscaled(cut, column.step, is_tidied) for cut in cuts]
    if isinstance(column.step, Discretize):
        points = column.step.points
        return _borders(points) if is_tidied else [*map(just_under, points)]
    return cuts


def origin_cuts(column: Column, cuts: Sequence[float]) -> Sequence[float]:
    """The same for a numeric origin."""
    for each in column.lineage[:-1]:
        cuts = source_cuts(each, cuts) if each.source and each.source.labels is None else ()
    return cuts


@lru_cache(maxsize=1000)
def _borders(points: tuple[float, ...]) -> list[float]:
    size = max(map(abs, points), default=0.0)
    gap = min((above - below for below, above in pairwise(points)), default=math.inf)
    return [_tidy(just_under(point), min(size * _NOISE, gap * _MOST_NOISE)) for point in points]


@lru_cache(maxsize=10_000)
def _unscaled(cut: float, scale: Scale, is_tidied: bool) -> float:
    """The largest number that is not scaled to above `cut`, but for noise."""
    low, high = -_rank(math.inf), _rank(math.inf)
    while high - low > 1:
        middle = (low + high) // 2
        if (_number(middle) - scale.offset) * scale.factor <= cut:
            low = middle
        else:
            high = middle
    largest, spread = _number(low), 1 / scale.factor
    size = max(abs(largest), abs(scale.offset), spread)
    return _tidy(largest, min(size * _NOISE, spread * _MOST_NOISE)) if is_tidied else largest


def _tidy(cut: float, noise: float) -> float:
    """A cut at or just under a short decimal within `noise`, which stays on its side.

    >>> _tidy(3.3500000000000005, 1e-14), _tidy(3.349999999999998, 1e-14) == just_under(3.35)
    (3.35, True)
    """
    shorter = (float(f"{cut:.{digits}e}") for digits in range(_SHORT_DIGITS))
    short = next((each for each in (0.0, *shorter) if abs(each - cut) <= noise), cut)
    return short if short <= cut else just_under(short)


def _rank(number: float) -> int:
    """A non-negative float's position among all floats."""
    return struct.unpack("q", struct.pack("d", number))[0]


def _number(rank: int) -> float:
    return math.copysign(struct.unpack("d", struct.pack("q", abs(rank)))[0], rank)
