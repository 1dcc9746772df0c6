"""Fitness, from the covered positives `p` and negatives `n` out of all `P` and `N`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import entr


class Metric(NamedTuple):
    label: str
    #: The learner's parameter that is the last argument of `function`, if it uses one.
    parameter: str | None
    #: Higher is better. `p + n`, `P` and `N` are positive.
    function: Callable[[np.ndarray, np.ndarray, float, float, float], np.ndarray]


def _purity(p: np.ndarray, n: np.ndarray) -> np.ndarray:
    """One minus the entropy in bits, negated where negatives prevail."""
    return np.sign(p - n) * (1 - (entr(p / (p + n)) + entr(n / (p + n))) / np.log(2))


METRICS = {
    "m-estimate": Metric(
        "m-estimate", "m", lambda p, n, P, N, m: (p + m * (P / (P + N))) / (p + n + m)
    ),
    "precision": Metric("Precision", None, lambda p, n, P, N, _: p / (p + n)),
    "laplace": Metric("Laplace", None, lambda p, n, P, N, _: (p + 1) / (p + n + 2)),
    "entropy": Metric("Entropy", None, lambda p, n, P, N, _: _purity(p, n)),
    "cosine": Metric("Cosine", None, lambda p, n, P, N, _: p / np.sqrt((p + n) * P)),
    "linear-cost": Metric("Linear cost", "cost", lambda p, n, P, N, c: c * p - (1 - c) * n),
    "relative-cost": Metric(
        "Relative cost", "cost", lambda p, n, P, N, c: c * p / P - (1 - c) * n / N
    ),
}
