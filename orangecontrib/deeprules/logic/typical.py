"""What a blank stands for: a column's median, or its commonest label."""

from collections.abc import Iterable

import numpy as np

from .evaluate import Typical
from .frame import Frame

#: Of more known values than this, evenly spaced ones are looked at.
_ROWS = 50_000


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
