"""A column's values as bitsets."""

import numpy as np

from ...jit import kernel
from .arrays import Code
from .fitness import error_bits


@kernel
def mark_bins(values: np.ndarray, cuts: np.ndarray, position: np.ndarray, bins: np.ndarray) -> None:
    """Set each row's bit in one of `bins`: the last for a missing value, else the one whose number
    is the count of `cuts` below the value or, with no cuts, the value itself."""
    for row in range(len(values)):
        value = values[row]
        number = 0
        if value != value:
            number = len(bins) - 1
        elif len(cuts) == 0:
            number = int(value)
        else:
            for index in range(len(cuts)):
                number += value > cuts[index]
        bins[number, position[row] >> 6] |= 1 << (position[row] & 63)


@kernel
def price_coverages(code: Code, covered: np.ndarray, bits: np.ndarray) -> None:
    for index in range(len(covered)):
        bits[index] = error_bits(code, covered[index])
