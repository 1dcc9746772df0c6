"""From an Orange table to the rows that a search learns from."""

import numpy as np
from Orange.data import Table

from ...search.examples import Examples
from ..encoding import to_frame


def to_examples(data: Table) -> Examples:
    """The rows that have a class and some weight. X is copied only if others must be dropped."""
    target = data.domain.class_var
    y = data.get_column(target)
    usable = ~np.isnan(y)
    if not usable.any():
        raise ValueError(f"No row has a class: '{target.name}' is missing throughout.")
    weights = np.asarray(data.W, float).ravel() if data.has_weights() else np.ones(len(y))
    if not 0 <= weights.min() <= weights.max() < np.inf:
        row = np.flatnonzero(~((weights >= 0) & (weights < np.inf)))[0]
        raise ValueError(
            f"Weights must be finite and not negative, but row {row + 1} has {weights[row]}."
        )
    usable &= weights > 0
    if not usable.any():
        raise ValueError("Every row that has a class has a weight of zero.")

    frame = to_frame(data)
    if not usable.all():
        rows = np.flatnonzero(usable)
        frame, y, weights = frame.take(rows), y[rows], weights[rows]
    return Examples(frame, tuple(target.values), y.astype(np.intp), _relative(weights))


def _relative(weights: np.ndarray) -> np.ndarray:
    """Positive weights, scaled to a mean of one."""
    if weights.min() == weights.max():
        return np.ones(len(weights))
    # Single precision drops the last bits, in which multiples of the same weights differ.
    ratios = np.maximum((weights / weights.max()).astype(np.float32), np.finfo(np.float32).tiny)
    return ratios.astype(float) / ratios.mean(dtype=float)
