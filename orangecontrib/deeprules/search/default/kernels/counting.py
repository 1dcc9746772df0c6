"""Popcounts: the loops in which a fit spends its time. A set of rows is a whole number of lanes."""

import numpy as np

from ...jit import i64, subroutine
from ...jit.simd import LANES, add_up, load, popcounts, spread, store
from .arrays import TILE, Rows


@subroutine
def tally(first: np.ndarray, second: np.ndarray, weight: np.ndarray) -> int:
    """The tally of the rows in both sets."""
    total = spread(0)
    for word in range(0, len(weight), LANES):
        total = total + popcounts(load(first, word) & load(second, word)) * load(weight, word)
    return add_up(total)


@subroutine
def intersect(out: np.ndarray, first: np.ndarray, second: np.ndarray, flip: int) -> None:
    """The rows in both sets or, where `flip` is -1, in the first alone."""
    for word in range(0, len(out), LANES):
        store(out, word, load(first, word) & (load(second, word) ^ spread(flip)))


@subroutine
def fill(out: np.ndarray, value: int) -> None:
    for word in range(0, len(out), LANES):
        store(out, word, spread(value))


@subroutine
def add_input(counters: np.ndarray, top: int, value: np.ndarray, flip: int) -> None:
    """Count one more input in `counters[1]` to `counters[top]`."""
    for j in range(top, 0, -1):
        higher, lower = counters[j], counters[j - 1]
        for word in range(0, len(value), LANES):
            raised = load(lower, word) & (load(value, word) ^ spread(flip))
            store(higher, word, load(higher, word) | raised)


@subroutine
def tally_conditions(
    rows: Rows, region: np.ndarray, occupied: np.ndarray, counts: np.ndarray
) -> int:
    """Tally each condition within `region`, and return the number of words read.

    Empty words are skipped, and the rest are taken in runs of one weight.
    """
    weight, n_occupied = rows.weight, 0
    for word in range(len(region)):
        occupied[n_occupied] = word
        n_occupied += region[word] != 0
    fill(counts, i64(0))
    start = 0
    while start < n_occupied:
        each, stop = weight[occupied[start]], start + 1
        while stop < n_occupied and weight[occupied[stop]] == each:
            stop += 1
        run = occupied[start:stop]
        for tile in range(len(rows.tiles)):
            bits, first = rows.tiles[tile], tile * TILE
            left = right = spread(0)
            for word in run:
                mask = spread(region[np.uint64(word)])
                left = left + popcounts(load(bits, word * TILE) & mask)
                right = right + popcounts(load(bits, word * TILE + LANES) & mask)
            store(counts, first, load(counts, first) + left * spread(each))
            store(counts, first + LANES, load(counts, first + LANES) + right * spread(each))
        start = stop
    return n_occupied * len(counts)
