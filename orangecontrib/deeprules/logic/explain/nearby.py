"""Numbers on either side of edges, as plain as the column's own."""

import math
from collections.abc import Sequence
from fractions import Fraction

_DAY, _YEAR = 86_400, 365 * 86_400
# A step is no finer than this digit of the largest number concerned, unless a gap is.
_DIGITS = 3
# What a distance grows by if the number is not plain, or is negative where the old one was not.
_ODD = 1.0


def nearby_numbers(
    edges: Sequence[float], old: float, written: Sequence[float], is_time: bool
) -> dict[float, float]:
    """Each of the sorted edges and its two neighbours, with their distances from `old`.

    >>> list(nearby_numbers([60], 63, [60], False)), list(nearby_numbers([0.5], 0.25, [], False))
    ([59.0, 60.0, 61.0], [0.49, 0.5, 0.51])
    """
    edges = [float(edge) for edge in edges] or [0.0]
    distances = {}
    for index, edge in enumerate(edges):
        step = _time_step(old, edge) if is_time else _step(edge, [old, *written[:20]])
        below = edges[index - 1] if index else -math.inf
        above = edges[index + 1] if index + 1 < len(edges) else math.inf
        for value in _beside(edge, below, step), edge, _beside(edge, above, step):
            if math.isfinite(value):
                oddness = _ODD * (value < 0 and not old < 0)
                if _decimal(value) % step:
                    oddness += _ODD + len(repr(value)) / 100
                distances[value] = _distance(old, value, is_time) + oddness
    return distances


def _decimal(value: float) -> Fraction:
    """The number as it is written."""
    return Fraction(repr(float(value)))


def _time_step(old: float, edge: float) -> Fraction:
    time = old if math.isfinite(old) else edge
    return Fraction(next((unit for unit in (_DAY, 60) if time % unit == 0), 1))


def _step(edge: float, examples: Sequence[float]) -> Fraction:
    """A power of ten, of at most 1, in which the examples are written."""
    known = [each for each in examples if math.isfinite(each)]
    size = abs(edge) or max(map(abs, known), default=0) or 1
    finest = max(0, _DIGITS - 1 - math.floor(math.log10(size)))
    enough = (n for n in range(finest) if all(round(each, n) == each for each in known))
    return Fraction(1, 10 ** next(enough, finest))


def _beside(edge: float, limit: float, step: Fraction) -> float:
    """The first multiple of the step, or else of a finer one, between an edge and a limit."""
    way = 1 if limit > edge else -1
    while step > math.ulp(edge):
        value = float(way * (way * _decimal(edge) // step + 1) * step)
        if min(edge, limit) < value < max(edge, limit):
            return value
        step = Fraction(1) if step > 1 else step / 10
    return math.nextafter(edge, limit)


def _distance(old: float, new: float, is_time: bool) -> float:
    """From 0 to about 1, and growing with the difference, so that columns can be compared."""
    gap = abs(new - old)
    if not math.isfinite(gap):
        # The smallest number is nearest to a blank, and the outermost to an infinity.
        remoteness = abs(new) if math.isnan(old) else -new * math.copysign(1, old)
        return 1 + 1e-6 * math.atan(remoteness)
    return gap / (gap + (_YEAR if is_time else abs(old) or 1))
