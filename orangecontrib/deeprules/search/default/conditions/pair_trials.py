"""Whether cutting the difference or ratio of two columns beats cutting the columns."""

import numpy as np

from .label_sets import entropy

#: The bins in which a column is tried, and a pair.
_BINS, _PAIR_BINS = 12, 32


def column_bins(values: np.ndarray, n_bins: int = _BINS) -> np.ndarray:
    """Each value's bin, of about equally full ones."""
    cuts = np.sort(values)[np.arange(1, n_bins) * len(values) // n_bins, None]
    return (values > cuts).view(np.uint8).sum(axis=0, dtype=np.uint8).astype(np.intp)


def savings(
    pair: np.ndarray,
    bins: tuple[np.ndarray, np.ndarray],
    is_target: np.ndarray,
    weights: np.ndarray,
    is_interval: bool,
) -> tuple[float, float]:
    """The bits saved by the best cut or interval of a `pair`'s values, and by the best two cuts
    of its columns, which are given as `column_bins`."""
    line = np.bincount(2 * column_bins(pair, _PAIR_BINS) + is_target, weights, 2 * _PAIR_BINS)
    below = line.reshape(-1, 2).cumsum(axis=0)
    grid = np.bincount((bins[0] * _BINS + bins[1]) * 2 + is_target, weights, 2 * _BINS**2)
    corner = grid.reshape(_BINS, _BINS, 2).cumsum(axis=0).cumsum(axis=1)
    first, second, total = corner[:, -1:], corner[-1:], corner[-1, -1]

    def saved(*parts: np.ndarray) -> float:
        """By the best of some ways to part the rows, each part given as […, class]."""
        counts = np.array([*parts, total - sum(parts)]).clip(0)
        return entropy(*total) - entropy(counts[..., 0], counts[..., 1]).sum(axis=0).min()

    apart = saved(corner, first - corner, second - corner)
    if not is_interval:
        return saved(below), apart
    together, *alone = (
        saved(np.abs(each - each[:, None])) for each in (below, first[:, 0], second[0])
    )
    return together, max(apart, *alone)
