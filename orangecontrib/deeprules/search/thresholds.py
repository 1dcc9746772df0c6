"""Thresholds that people can read."""

import sys

import numpy as np

# A day, an hour, a minute and a second.
_TIME_STEPS = (86400, 3600, 60, 1)
_LARGEST = sys.float_info.max


def gaps_of(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The order of the known values, those values in order, and the positions before a rise."""
    order = values.argsort()
    ordered = values[order]
    n_known = ordered.searchsorted(np.nan)
    ordered = ordered[:n_known]
    return order[:n_known], ordered, (ordered[1:] > ordered[:-1]).nonzero()[0]


def short_threshold(below: float, above: float, is_time: bool = False) -> float:
    """A short decimal `t`, or a round time, with `below ≤ t < above`, near the gap's middle.

    It equals `below` only if that is a round time, or no number lies between the two.
    """
    below, above = max(float(below), -_LARGEST), min(float(above), _LARGEST)
    middle = below / 2 + above / 2
    for step in _TIME_STEPS if is_time else ():
        rounded = float(round(middle / step) * step)
        if below <= rounded < above:
            return rounded
    # The outer parts of a wide gap are poor guesses at where the classes part.
    reach = (above / 2 - below / 2) * 0.6
    if abs(middle) <= reach:
        return 0.0
    for digits in range(17):
        rounded = float(f"{middle:.{digits}e}")
        if abs(rounded - middle) <= reach and below < rounded < above:
            return rounded
    return below
