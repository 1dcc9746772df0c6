"""Finding a table's equal rows, and the observations that they stand for."""

from typing import NamedTuple

import numpy as np

from .draws import MEAN_EQUALS, MOST_EQUALS, Kinds, count_draws
from .equal_rows import row_keys
from .examples import Examples

#: Of more rows than this, a sample first shows whether the repeats need a closer look. Its size is
#: that many times their number's root, as the equal pairs in it go with its square.
_MANY_ROWS, _SAMPLE = 20_000, 30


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
    if len(weights) > _MANY_ROWS and _looks_independent(examples, may_count):
        return None
    keys, pattern = np.unique(row_keys(examples.frame), return_inverse=True)
    if len(keys) == len(weights) and not may_count:
        return None
    cells = pattern * len(examples.classes) + examples.y
    _, first, kind, n_rows = np.unique(
        cells, return_index=True, return_inverse=True, return_counts=True
    )
    # In a frequency table each kind comes once.
    is_counted = may_count and len(first) == len(weights)
    counts = weights[first].astype(np.int64) if is_counted else n_rows
    draws = count_draws(
        examples.frame, Kinds(first, examples.y[first], pattern[first], counts), is_counted
    )
    return None if np.array_equal(draws, n_rows) else Repeats(kind, first, draws)


def _looks_independent(examples: Examples, may_count: bool) -> bool:
    """Whether in each class a sample's rows coincide no more than independent columns would."""
    rng = np.random.default_rng(0)
    sizes = np.bincount(examples.y)
    chances = _SAMPLE * np.sqrt(len(examples.y) / sizes.clip(1)) / np.sqrt(sizes).sum()
    rows = np.flatnonzero(rng.random(len(examples.y), np.float32) < chances[examples.y])
    frame, y = examples.frame.take(rows), examples.y[rows]
    keys = row_keys(frame) + y.astype(np.uint64)
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    seen = np.bincount(y, minlength=len(sizes))
    pairs = np.bincount(y[first], counts * (counts - 1), len(sizes))
    equals = pairs / seen.clip(1) / chances.clip(max=1)
    is_rare = equals.max() < MEAN_EQUALS and counts.max() <= MOST_EQUALS
    if is_rare and not may_count:
        return True
    by_chance, part = (
        float(len(examples.y)),
        frame.take(np.arange(0, len(rows), len(rows) // 2000 + 1)),
    )
    for attribute in frame.attributes:
        shares = np.unique(part.column(attribute.name), return_counts=True)[1] / len(part)
        if (by_chance := by_chance * float(shares @ shares)) < MEAN_EQUALS / 10:
            return is_rare
    return not may_count and equals.max() < 1.5 * by_chance + MEAN_EQUALS
