"""A small whole number for each row, kept as bit planes so that popcounts can add it up."""

import numpy as np

from ....jit import kernel
from ....jit.simd import LANES, add_up, load, popcounts, spread

#: Binary digits of each number, and the largest one.
DIGITS = 5
FULL = (1 << DIGITS) - 1
#: Further digits, which dithering rounds away so that sums stay true.
FRACTION = 6
#: An entry of `codes` holds two numbers, the second this many bits up.
SECOND = 16


@kernel
def split_margins(
    sets: np.ndarray,
    weights: np.ndarray,
    word_weight: np.ndarray,
    losses: np.ndarray,
    codes: np.ndarray,
    cells: np.ndarray,
    planes: np.ndarray,
) -> float:
    """Look each row's margin up in `codes`, write the digits to `planes`, and sum its `losses`.

    A margin is the sum of the whole `weights` of the row's sets, negated where `word_weight` is
    negative, and 0 is the tables' middle. Only the rows of the first set count.
    """
    middle, total = len(losses) // 2, 0.0
    for word in range(len(word_weight)):
        present = sets[0, word]
        if present:
            sign = 1 if word_weight[word] > 0 else -1
            for bit in range(64):
                cells[bit] = middle
            for index in range(len(sets)):
                rows, step = sets[index, word], sign * weights[index]
                for bit in range(64):
                    cells[bit] += step if (rows >> bit) & 1 else 0
            loss = 0
            for bit in range(64):
                entry = np.uint64(min(max(cells[bit], 0), 2 * middle))
                loss += losses[entry] if (present >> bit) & 1 else 0
                dither = (37 * bit + 23 * word) & ((1 << FRACTION) - 1)
                cells[bit] = codes[entry] + dither + (dither << SECOND)
            total += loss * abs(word_weight[word])
        for plane in range(2 * DIGITS):
            shift, digits = FRACTION + plane + (SECOND - DIGITS) * (plane >= DIGITS), 0
            for bit in range(64 if present else 0):
                digits |= ((cells[bit] >> shift) & 1) << bit
            planes[plane, word] = digits & present
    return total


@kernel
def sum_planes(
    left: np.ndarray, right: np.ndarray, planes: np.ndarray, weight: np.ndarray, sums: np.ndarray
) -> None:
    """`sums[i, j]`: over the rows in both `left[i]` and `right[j]`, number times word's weight."""
    for i in range(len(left)):
        for j in range(len(right)):
            total = spread(0)
            for word in range(0, len(weight), LANES):
                both = load(left[i], word) & load(right[j], word)
                number = spread(0)
                for digit in range(DIGITS - 1, -1, -1):
                    number = number + number + popcounts(both & load(planes[digit], word))
                total = total + number * load(weight, word)
            sums[i, j] = add_up(total)
