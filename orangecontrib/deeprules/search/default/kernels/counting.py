"""Popcounts: the loops in which a fit spends its time."""

import numpy as np

from ...jit import popcount, subroutine
from .arrays import Rows


@subroutine
def tally(first: np.ndarray, second: np.ndarray, weight: np.ndarray) -> int:
    """The tally of the rows in both sets."""
    total = 0
    for word in range(len(weight)):
        total += popcount(first[word] & second[word]) * weight[word]
    return total


@subroutine
def intersect(out: np.ndarray, first: np.ndarray, second: np.ndarray, flip: int) -> None:
    """The rows in both sets or, where `flip` is -1, in the first alone."""
    for word in range(len(out)):
        out[word] = first[word] & (second[word] ^ flip)


@subroutine
def fill(out: np.ndarray, value: int) -> None:
    for index in range(len(out)):
        out[index] = value


@subroutine
def add_input(counters: np.ndarray, top: int, value: np.ndarray, flip: int) -> None:
    """Count one more input in `counters[1]` to `counters[top]`."""
    for j in range(top, 0, -1):
        higher, lower = counters[j], counters[j - 1]
        for word in range(len(value)):
            higher[word] |= lower[word] & (value[word] ^ flip)


@subroutine
def next_word(region: np.ndarray, word: int) -> int:
    while word < len(region) and region[word] == 0:
        word += 1
    return word


@subroutine
def tally_conditions(rows: Rows, region: np.ndarray, counts: np.ndarray) -> int:
    """Tally each condition within `region`, and return the number of words read.

    Empty words are skipped, and the rest taken four of one weight at a time.
    """
    by_word, weight, n_words = rows.by_word, rows.weight, len(region)
    fill(counts, 0)
    passes = 0
    a = next_word(region, 0)
    while a < n_words:
        b = next_word(region, a + 1)
        c = next_word(region, b + 1)
        d = next_word(region, c + 1)
        each, mask_a, bits_a = weight[a], region[a], by_word[a]
        if d < n_words and weight[b] == each and weight[c] == each and weight[d] == each:
            mask_b, mask_c, mask_d = region[b], region[c], region[d]
            bits_b, bits_c, bits_d = by_word[b], by_word[c], by_word[d]
            for i in range(len(counts)):
                counts[i] += each * (
                    popcount(bits_a[i] & mask_a)
                    + popcount(bits_b[i] & mask_b)
                    + popcount(bits_c[i] & mask_c)
                    + popcount(bits_d[i] & mask_d)
                )
            passes += 4
            a = next_word(region, d + 1)
        else:
            for i in range(len(counts)):
                counts[i] += each * popcount(bits_a[i] & mask_a)
            passes += 1
            a = b
    return passes * len(counts)
