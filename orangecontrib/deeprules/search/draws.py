"""How many of a table's equal rows are independent draws, and not copies of one row.

Repeats are draws where chance explains them: the columns allow few different rows, or equal rows
differ in class as often as noise would have them. Copies never do.
"""

import math
from typing import NamedTuple

import numpy as np

from ..logic.frame import Frame
from ..logic.rules import class_table
from .equal_rows import Space

#: Repeats are let be if a row has fewer equals than this on average, and none has over that many.
MEAN_EQUALS, MOST_EQUALS = 0.5, 9
#: So few distinct rows are all that there are; and so few, if they fill their space.
_HANDFUL, _TRUTH_TABLE = 20, 128
#: Rows that take up this share of their space fill it.
_FULL = 0.55
#: The counts of fewer kinds may share a factor by chance, or as round numbers.
_KINDS_FOR_A_FACTOR = 8
#: So many rows that are equal by chance and never differ in class show that there is no noise.
_CLEAN_COINCIDENCES = 15
#: The least share of rows that occur once, where independent rows do not fill their space.
_SINGLES = 0.25
#: Among equal rows, a class with at most this share is a stray one.
_STRAY = 0.15


class Kinds(NamedTuple):
    """Rows with equal values and one class are of one kind. Each array has an entry for each."""

    #: Its first row.
    first: np.ndarray
    y: np.ndarray
    #: A number from 0 up, which kinds share if they differ only in class.
    pattern: np.ndarray
    counts: np.ndarray

    def take(self, chosen: np.ndarray) -> "Kinds":
        first, y, pattern, counts = (each[chosen] for each in self)
        return Kinds(first, y, np.unique(pattern, return_inverse=True)[1], counts)


def count_draws(frame: Frame, kinds: Kinds, are_weights: bool) -> np.ndarray:
    """How many of each kind's counts, of rows or given as weights, are independent."""
    first, y, pattern, counts = kinds
    classes = (np.flatnonzero(y == each) for each in np.unique(y))
    suspects = [own for own in classes if _are_many(counts[own])]
    if not suspects:
        return counts
    n_patterns = pattern.max() + 1
    if are_weights and n_patterns == len(counts) > _TRUTH_TABLE and _are_survey_weights(counts):
        return np.ones_like(counts)

    space, draws = Space(frame, first[np.unique(pattern, return_index=True)[1]]), counts.copy()
    # Rows without any amount, such as those of idle accounts, lie in a small space of their own.
    is_bare = space.has_no_amount(first)
    if is_bare.any() and not is_bare.all():
        for part in is_bare, ~is_bare:
            draws[part] = count_draws(frame, kinds.take(part), are_weights)
        return draws

    for own in suspects:
        if len(own) >= _KINDS_FOR_A_FACTOR:
            draws[own] //= np.gcd.reduce(counts[own])
    size = space.size(enough=float(n_patterns) ** 2)
    if n_patterns <= _HANDFUL or n_patterns >= _FULL * size:
        is_written_out = n_patterns <= _TRUTH_TABLE and draws.sum() < 2 * max(n_patterns, _HANDFUL)
        return counts if is_written_out else draws

    table = class_table(pattern, y, (n_patterns, y.max() + 1), draws)
    mixed = table[np.count_nonzero(table, axis=1) > 1]
    is_clean = not len(mixed) and _coincidences(n_patterns, size) >= _CLEAN_COINCIDENCES
    if is_clean or 2 * len(mixed) > n_patterns or _has_strays(mixed):
        return draws
    is_noisy = len(mixed) > 0 and _disagree_as_neighbours_do(table, space)
    for own in suspects:
        # An oversampled class has few rows that occur once.
        has_singles = np.mean(draws[own] == 1) >= _SINGLES
        if not (has_singles and (is_noisy or _is_chance(draws[own], size * len(own) / n_patterns))):
            draws[own] = 1
    return draws


def _are_many(counts: np.ndarray) -> bool:
    return counts.max() > MOST_EQUALS or counts @ (counts - 1) >= MEAN_EQUALS * counts.sum()


def _are_survey_weights(counts: np.ndarray) -> bool:
    """Of rows that all differ: counts would be small for some, or else more even."""
    return counts.min() > MOST_EQUALS and counts.var() > 10 * counts.mean()


def _is_chance(counts: np.ndarray, size: float) -> bool:
    """Whether rows drawn from a space of this size would repeat somewhat as these do."""
    expected, repeated = _coincidences(len(counts), size), counts.sum() - len(counts)
    return repeated <= min(len(counts) + 2 * expected, 10 * expected)


def _coincidences(n_distinct: int, size: float) -> float:
    """How many rows drawn from a space repeat an earlier one, until so many are distinct."""
    return -size * math.log1p(-n_distinct / size) - n_distinct


def _has_strays(mixed: np.ndarray) -> bool:
    """Given [pattern, class] counts: whether a few rows often stray from many, as slight noise
    makes them. Two rows that coincide would be copied alike, unless one class is copied more."""
    lopsided = mixed[mixed.max(axis=1) >= (1 - _STRAY) * mixed.sum(axis=1)]
    return len(lopsided) >= max(len(mixed) / 3, 4) and len(set(lopsided.argmax(axis=1))) > 1


def _disagree_as_neighbours_do(table: np.ndarray, space: Space) -> bool:
    """Given [pattern, class] counts: whether equal rows disagree nearly as often as like rows."""
    totals = table.sum(axis=1)
    repeated, n = table[totals > 1], totals[totals > 1]
    agreement = (repeated * (repeated - 1)).sum(axis=1) / (n * (n - 1))
    return 1 - agreement.mean() >= 0.5 * space.disagreement(table / totals[:, None])
