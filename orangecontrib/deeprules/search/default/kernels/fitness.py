"""Description length: the bits that it takes to correct a formula's predictions."""

import math

import numpy as np

from ...jit import i64, subroutine
from .arrays import HALF, LOW, Loss

# Most counts are small whole numbers, and looking one up is much quicker than a logarithm.
_X_LOG_X = np.array([0.0, *(x * math.log2(x) for x in range(1, 4096))])


@subroutine
def _x_log_x(x: float) -> float:
    whole = np.uint64(i64(x))
    return _X_LOG_X[whole] if whole < len(_X_LOG_X) and i64(whole) == x else x * math.log2(x)


@subroutine
def entropy(a: float, b: float) -> float:
    """The bits that tell `a` things of one kind from `b` of another."""
    if a <= 0 or b <= 0:
        return 0.0
    return _x_log_x(a + b) - _x_log_x(a) - _x_log_x(b)


@subroutine
def error_bits(loss: Loss, covered: int) -> float:
    """A mix of two codes: the class on each side of the formula, and right against wrong."""
    p, n = (covered >> HALF) * loss.unit, (covered & LOW) * loss.unit
    missed = ((loss.total - covered) >> HALF) * loss.unit
    rejected = ((loss.total - covered) & LOW) * loss.unit
    if p * rejected <= n * missed:  # It must describe the target, not the rest.
        by_side = entropy(p + missed, n + rejected)
    elif loss.majority and p < n:
        by_side = p + n + entropy(missed, rejected)
    else:
        by_side = entropy(p, n) + entropy(missed, rejected)
    wrong, right = n + missed, p + rejected
    by_outcome = entropy(wrong, right) if wrong < right else wrong + right
    return by_side + loss.accuracy_share * (by_outcome - by_side)


@subroutine
def slopes(loss: Loss, covered: int) -> tuple[float, float]:
    """About what covering one more unit of the target saves, and of the other classes costs."""
    p, n = (covered >> HALF) * loss.unit + 1, (covered & LOW) * loss.unit + 1
    missed = ((loss.total - covered) >> HALF) * loss.unit + 1
    rejected = ((loss.total - covered) & LOW) * loss.unit + 1
    sides = (missed + rejected) / (p + n)
    outcome = loss.accuracy_share * math.log2((p + rejected) / (n + missed))
    saved = (1 - loss.accuracy_share) * math.log2(p / missed * sides) + outcome
    lost = (1 - loss.accuracy_share) * math.log2(rejected / n / sides) + outcome
    return max(saved, 0.5) * loss.unit, max(lost, 0.5) * loss.unit
