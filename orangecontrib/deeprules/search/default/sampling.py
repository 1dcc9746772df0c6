"""Samples of large tables."""

import numpy as np

from ..examples import Examples

#: The share of a sample that small classes may take between them, beyond their own.
_SMALL_CLASSES = 0.2


def stratified(y: np.ndarray, size: int, seed: int | None = 0) -> np.ndarray:
    """About `size` rows in order, with more than their share from small classes."""
    if len(y) <= size:
        return np.arange(len(y))
    sizes = np.bincount(y)
    floor = _SMALL_CLASSES * size / np.count_nonzero(sizes)
    chances = np.maximum(size / len(y), floor / np.maximum(sizes, 1))
    # A table that was generated from the same seed must not be sampled by its own values.
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[size]))
    return np.flatnonzero(rng.random(len(y)) < chances[y])


def subset(examples: Examples, rows: np.ndarray) -> Examples:
    """Some rows, weighted so that the classes keep their shares and no row gains evidence."""
    sample = examples.take(rows)
    kept = sample.class_weights()
    factors = np.divide(examples.class_weights(), kept, out=np.zeros(len(kept)), where=kept > 0)
    factors /= factors.max()
    return sample._replace(weights=sample.weights * factors[sample.y], lightened=tuple(factors))
