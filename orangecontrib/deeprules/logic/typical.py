"""What a blank stands for: a column's median, or its commonest label."""

from collections.abc import Iterable, Sequence

import numpy as np

from .conditions import Comparison, Range
from .evaluate import Typical
from .formula import Formula, conditions
from .frame import Frame

#: Of more known values than this, evenly spaced ones are looked at.
_ROWS = 50_000
#: A median with more digits than this is no value that anyone wrote.
_DIGITS = 7


def typical_values(
    frame: Frame, names: Iterable[str], weights: np.ndarray | None = None
) -> Typical:
    """The typical value of each named column that has any value at all."""
    found: list[tuple[str, float | str]] = []
    for name in names:
        values, labels = frame.column(name), frame.attribute(name).labels
        rows = np.flatnonzero(~np.isnan(values))
        rows = rows[:: len(rows) // _ROWS + 1]
        if not len(rows):
            continue
        values, own = values[rows], np.ones(len(rows)) if weights is None else weights[rows]
        if labels is None:
            order = values.argsort()
            below = own[order].cumsum()
            found.append((name, float(values[order[below.searchsorted(below[-1] / 2)]])))
        else:
            found.append((name, labels[np.bincount(values.astype(np.intp), own).argmax()]))
    return tuple(found)


def shortened(typical: Typical, formulas: Sequence[Formula]) -> Typical:
    """Long decimals cut to a few digits, where that changes no condition of the formulas."""
    tests = conditions(*formulas)

    def short(name: str, value: float | str) -> float | str:
        own = [test for test in tests if name in test.columns]
        is_exact = any(isinstance(test, Comparison) or getattr(test, "is_time", 0) for test in own)
        if isinstance(value, str) or is_exact or float(f"{value:.{_DIGITS}g}") == value:
            return value
        ranges = [test for test in own if isinstance(test, Range)]
        sides = [side for test in ranges for side in (test.low, test.high) if side is not None]
        options = (float(f"{value:.{digits}g}") for digits in range(3, 18))
        return next(x for x in options if all((x > side) == (value > side) for side in sides))

    return tuple((name, short(name, value)) for name, value in typical)
