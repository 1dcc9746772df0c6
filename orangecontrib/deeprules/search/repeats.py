"""Whether equal rows are independent observations, or copies of one."""

import math
from typing import NamedTuple

import numpy as np

from ..logic.rules import class_table
from .equal_rows import Space, row_keys
from .examples import Examples

#: Repeats are let be if a row has fewer equals than this on average, and none has that many.
_MEAN_EQUALS, _MOST_EQUALS = 0.5, 9
#: Of more rows than this, a sample first shows whether the repeats need a closer look.
_SAMPLE_ROWS = 30_000
#: So few distinct rows are all that there are; and so few, if they fill their space.
_HANDFUL, _TRUTH_TABLE = 20, 128
#: Rows that take up this share of their space fill it.
_FULL = 0.55
#: So many rows that are equal by chance and never differ in class show that there is no noise.
_CLEAN_COINCIDENCES = 15
#: The least share of rows that occur once, where independent rows do not fill their space.
_SINGLES = 0.25


class Repeats(NamedTuple):
    """A table's kinds of row. Rows of one kind have equal values and one class."""

    #: Each row's kind.
    kind: np.ndarray
    #: Each kind's first row, and the number of independent observations that it stands for.
    first: np.ndarray
    draws: np.ndarray


def find_repeats(examples: Examples) -> Repeats | None:
    """None, if each row is one observation whatever its weight."""
    weights = examples.weights
    may_count = 1 < weights.max() < 2**53 and bool((weights == np.rint(weights)).all())
    if len(weights) > 2 * _SAMPLE_ROWS and _looks_independent(examples, may_count):
        return None
    _, pattern = np.unique(row_keys(examples.frame), return_inverse=True)
    cells = pattern * len(examples.classes) + examples.y
    _, first, kind, n_rows = np.unique(cells, True, True, True)
    # In a frequency table each kind comes once.
    is_counted = may_count and len(first) == len(weights)
    counts = weights[first].astype(np.int64) if is_counted else n_rows
    draws = _draws(examples, first, pattern[first], counts, is_counted)
    return None if np.array_equal(draws, n_rows) else Repeats(kind, first, draws)


def _looks_independent(examples: Examples, may_count: bool) -> bool:
    """Whether in each class a sample's rows coincide no more than independent columns would."""
    rng = np.random.default_rng(0)
    sizes = np.bincount(examples.y)
    chances = _SAMPLE_ROWS / np.sqrt(sizes.clip(1)) / np.sqrt(sizes).sum()
    rows = np.flatnonzero(rng.random(len(examples.y), np.float32) < chances[examples.y])
    frame, y = examples.frame.take(rows), examples.y[rows]
    keys = row_keys(frame) + y.astype(np.uint64)
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    seen = np.bincount(y, minlength=len(sizes))
    pairs = np.bincount(y[first], counts * (counts - 1), len(sizes))
    equals = pairs / seen.clip(1) / chances.clip(max=1)
    is_rare = equals.max() < _MEAN_EQUALS and counts.max() <= _MOST_EQUALS
    if is_rare and not may_count:
        return True
    by_chance, part = float(len(examples.y)), frame.take(np.arange(0, len(rows), 16))
    for attribute in frame.attributes:
        shares = np.unique(part.column(attribute.name), return_counts=True)[1] / len(part)
        if (by_chance := by_chance * (shares @ shares)) < _MEAN_EQUALS / 10:
            return is_rare
    return not may_count and equals.max() < 1.5 * by_chance + _MEAN_EQUALS


def _draws(
    examples: Examples, first: np.ndarray, pattern: np.ndarray, counts: np.ndarray, is_counted: bool
) -> np.ndarray:
    """How many of each kind's `counts` are independent. Kinds of one `pattern` differ in class."""
    y, n_patterns = examples.y[first], pattern.max() + 1
    classes = [np.flatnonzero(y == each) for each in np.unique(y)]
    suspects = [kinds for kinds in classes if _are_many(counts[kinds])]
    if not suspects:
        return counts

    space = Space(examples.frame, first[np.unique(pattern, return_index=True)[1]])
    size = space.size(enough=float(n_patterns) ** 2)
    is_full = n_patterns <= _HANDFUL or n_patterns >= _FULL * size
    is_uneven = counts.min() > _MOST_EQUALS and counts.var() > 10 * counts.mean()
    if is_counted and is_uneven and n_patterns == len(counts) > _TRUTH_TABLE:
        return np.ones_like(counts)  # Survey weights: counts would be more even, or show noise.

    draws = counts.copy()
    for kinds in suspects:
        # A few kinds may share a factor by chance.
        draws[kinds] //= np.gcd.reduce(counts[kinds] if len(kinds) >= 8 else counts)
    if is_full:
        is_written_out = n_patterns <= _TRUTH_TABLE and draws.sum() < max(2 * n_patterns, 32)
        return counts if is_written_out else draws

    n_mixed = np.count_nonzero(np.bincount(pattern) > 1)
    is_clean = not n_mixed and _coincidences(n_patterns, size) >= _CLEAN_COINCIDENCES
    if is_clean or 2 * n_mixed > n_patterns:
        return draws
    is_noisy = n_mixed > 0 and _disagree_as_neighbours_do(space, pattern, y, draws)
    for kinds in suspects:
        own = draws[kinds]
        has_singles = np.mean(own == 1) >= _SINGLES
        if not (has_singles and (is_noisy or _is_chance(own, size * len(kinds) / n_patterns))):
            draws[kinds] = 1
    return draws


def _are_many(counts: np.ndarray) -> bool:
    return counts.max() > _MOST_EQUALS or counts @ (counts - 1) >= _MEAN_EQUALS * counts.sum()


def _is_chance(counts: np.ndarray, size: float) -> bool:
    """Whether rows drawn from a space of this size would repeat somewhat as these do."""
    expected, repeated = _coincidences(len(counts), size), counts.sum() - len(counts)
    return repeated <= min(len(counts) + 2 * expected, 10 * expected)


def _coincidences(n_distinct: int, size: float) -> float:
    """How many rows drawn from a space repeat an earlier one, until so many are distinct."""
    return -size * math.log1p(-n_distinct / size) - n_distinct


def _disagree_as_neighbours_do(
    space: Space, pattern: np.ndarray, y: np.ndarray, counts: np.ndarray
) -> bool:
    """Copies never disagree on the class. Independent rows do, nearly as often as like rows."""
    table = class_table(pattern, y, (pattern.max() + 1, y.max() + 1), counts)
    totals = table.sum(axis=1)
    repeated, n = table[totals > 1], totals[totals > 1]
    agreement = (repeated * (repeated - 1)).sum(axis=1) / (n * (n - 1))
    return 1 - agreement.mean() >= 0.5 * space.disagreement(table / totals[:, None])
