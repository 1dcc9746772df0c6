"""Thresholds that people can read."""

import math
import sys

# A day, an hour, a minute and a second.
_TIME_STEPS = (86400, 3600, 60, 1)


def short_threshold(below: float, above: float, is_time: bool = False) -> float:
    """A short decimal `t`, or a round time, with `below ≤ t < above`, near the gap's middle."""
    below, above = float(below), float(above)
    if math.isinf(below) or math.isinf(above):
        largest = sys.float_info.max
        if math.isfinite(below):
            return below
        return 0.0 if above > 0 else max(above - max(1.0, abs(above)), -largest)
    middle = below / 2 + above / 2
    # The outer parts of a wide gap are poor guesses at where the classes part.
    reach = (above / 2 - below / 2) * 0.6
    if is_time:
        for step in _TIME_STEPS:
            rounded = float(round(middle / step) * step)
            if below <= rounded < above:
                return rounded
    if below.is_integer() and above == below + 1:
        return below
    first = -math.floor(math.log10(max(abs(below), abs(above)))) - 1
    for digits in range(max(first, -307), first + 18):
        rounded = round(middle, digits) + 0.0
        if abs(rounded - middle) <= reach and below <= rounded < above:
            return rounded
        if round(below, digits) == below and round(above, digits) == above:
            break  # The data has no more digits than these, so the threshold needs none.
    return below
