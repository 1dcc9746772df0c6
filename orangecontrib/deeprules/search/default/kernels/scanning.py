"""Exhaustive counts of columns taken together, to find those that say nothing alone."""

import numpy as np

from ...jit import i64, kernel
from ...jit.simd import LANES, add_up, load, popcounts, spread, store
from .arrays import HALF, LOW, TILE, Rows
from .counting import intersect, tally_conditions

#: Added to a cell's variance, so that one or two rows of a rare class are no surprise.
_DAMPING = 0.5


@kernel
def scan_tables(
    bins: Rows,
    column: np.ndarray,
    share: float,
    unit: float,
    scratch: np.ndarray,
    counts: np.ndarray,
    tables: np.ndarray,
) -> None:
    """Add up the chi-square of each pair of columns' table against the target's `share`.

    `column[bin]` rises. For columns a ≤ b, `tables[0, a, b]` gets the chi-square, and
    `tables[1, a, b]` what chance would give. `scratch` is two sets of rows.
    """
    for first in range(len(column)):
        intersect(scratch[0], bins.present, bins.by_condition[first], i64(0))
        tile = first // TILE
        later = Rows(bins.by_condition, bins.tiles[tile:], bins.present, bins.weight, bins.sizes)
        tally_conditions(later, scratch[0], scratch[1], counts[tile * TILE :])
        for second in range(first, len(column)):
            own, others = (counts[second] >> HALF) * unit, (counts[second] & LOW) * unit
            variance = (own + others) * share * (1 - share)
            excess, scale = own - share * (own + others), 1 / (variance + _DAMPING)
            tables[0, column[first], column[second]] += excess * excess * scale
            tables[1, column[first], column[second]] += variance * scale


@kernel
def scan_parities(
    sets: np.ndarray,
    n_rows: int,
    partial: np.ndarray,
    picks: np.ndarray,
    margins: np.ndarray,
    members: np.ndarray,
) -> None:
    """Compare the class, in `partial[0]`, with the exclusive or of every `len(picks)` ≥ 2 sets.

    For each set, `margins` gets the largest difference between the rows that agree and those that
    do not, among the choices that end with it, and `members` gets that choice.
    """
    order, level = len(picks), 0
    picks[0] = -1
    while level >= 0:
        picks[level] += 1
        if picks[level] > len(sets) - order + level:
            level -= 1
            continue
        before, picked, joined = partial[level], sets[picks[level]], partial[level + 1]
        for word in range(0, len(joined), LANES):
            store(joined, word, load(before, word) ^ load(picked, word))
        if level < order - 2:
            level += 1
            picks[level] = picks[level - 1]
            continue
        for last in range(picks[level] + 1, len(sets)):
            differing, closing = spread(0), sets[last]
            for word in range(0, len(joined), LANES):
                differing = differing + popcounts(load(joined, word) ^ load(closing, word))
            margin = abs(n_rows - 2 * add_up(differing))
            if margin > margins[last]:
                margins[last], picks[order - 1] = margin, last
                for position in range(order):
                    members[last, position] = picks[position]
