"""Description length: the bits that it takes to correct a formula's predictions."""

import math

from ...jit import subroutine
from .arrays import HALF, LOW, Code


@subroutine
def entropy(a: float, b: float) -> float:
    """The bits that tell `a` things of one kind from `b` of another."""
    if a <= 0 or b <= 0:
        return 0.0
    share = a / (a + b)
    return -a * math.log2(share) - b * math.log2(1 - share)


@subroutine
def error_bits(code: Code, covered: int) -> float:
    """A mix of two codes: the class on each side of the formula, and right against wrong."""
    p, n = (covered >> HALF) * code.unit, (covered & LOW) * code.unit
    missed = ((code.total - covered) >> HALF) * code.unit
    rejected = ((code.total - covered) & LOW) * code.unit
    if p * rejected <= n * missed:  # It must describe the target, not the rest.
        by_side = entropy(p + missed, n + rejected)
    elif code.majority and p < n:
        by_side = p + n + entropy(missed, rejected)
    else:
        by_side = entropy(p, n) + entropy(missed, rejected)
    wrong, right = n + missed, p + rejected
    by_outcome = entropy(wrong, right) if wrong < right else wrong + right
    return by_side + code.accuracy_share * (by_outcome - by_side)


@subroutine
def slopes(code: Code, covered: int) -> tuple[float, float]:
    """About what covering one more unit of the target saves, and of the other classes costs."""
    p, n = (covered >> HALF) * code.unit + 1, (covered & LOW) * code.unit + 1
    missed = ((code.total - covered) >> HALF) * code.unit + 1
    rejected = ((code.total - covered) & LOW) * code.unit + 1
    sides = (missed + rejected) / (p + n)
    outcome = code.accuracy_share * math.log2((p + rejected) / (n + missed))
    saved = (1 - code.accuracy_share) * math.log2(p / missed * sides) + outcome
    lost = (1 - code.accuracy_share) * math.log2(rejected / n / sides) + outcome
    return max(saved, 0.5) * code.unit, max(lost, 0.5) * code.unit
