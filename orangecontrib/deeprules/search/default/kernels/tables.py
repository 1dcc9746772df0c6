"""The loops over whole columns and tables that surround the breeding."""

import numpy as np

from ...jit import kernel, popcount
from .arrays import Loss, Rows
from .counting import tally_conditions
from .fitness import error_bits


@kernel
def mark_bins(values: np.ndarray, cuts: np.ndarray, position: np.ndarray, bins: np.ndarray) -> None:
    """Set each row's bit in one of `bins`.

    That is the last for a missing value. For others, it is the one whose number is the count of
    `cuts` below the value or, with no cuts, the value itself.
    """
    for row in range(len(values)):
        value = values[row]
        number = 0
        if value != value:
            number = len(bins) - 1
        elif len(cuts) == 0:
            number = min(max(int(value), 0), len(bins) - 2)
        else:
            for index in range(len(cuts)):
                number += value > cuts[index]
        bins[number, position[row] >> 6] |= 1 << (position[row] & 63)


@kernel
def count_groups(
    sets: np.ndarray, word_group: np.ndarray, word_weight: np.ndarray, counts: np.ndarray
) -> None:
    """Add to `counts[set, group]` the weight of the set's rows in the group's words."""
    for index in range(len(sets)):
        for word in range(len(word_group)):
            counts[index, word_group[word]] += popcount(sets[index, word]) * word_weight[word]


@kernel
def tally_present(rows: Rows, occupied: np.ndarray, counts: np.ndarray) -> None:
    tally_conditions(rows, rows.present, occupied, counts)


@kernel
def price_coverages(loss: Loss, covered: np.ndarray, bits: np.ndarray) -> None:
    for index in range(len(covered)):
        bits[index] = error_bits(loss, covered[index])
