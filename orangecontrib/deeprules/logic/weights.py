"""Rows' weights, of which only the ratios matter."""

import numpy as np


def mean_one_weights(weights: np.ndarray) -> np.ndarray:
    """Positive weights scaled to a mean of one, the same for any multiple of them."""
    if weights.min() == weights.max():
        return np.ones(len(weights))
    # Single precision drops the last bits, in which multiples of the same weights differ.
    ratios = (weights / weights.max()).astype(np.float32).clip(np.finfo(np.float32).tiny)
    return ratios.astype(float) / ratios.mean(dtype=float)
