"""`column = column`, for categorical columns with the same labels."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from ....logic.conditions import SameLabel
from ...equal_rows import row_keys
from ...examples import Examples
from ..training import Training
from ..tuning.conditions import ConditionTuning
from .families import NEGATION, Family, Wording
from .screening import surprise

#: A column is compared with this many of the like columns that follow it.
PAIR_REACH = 64
#: All pairs of this many like columns are tried. Of more, this many pairs, or one per column.
_FREE_COLUMNS, _MANY_PAIRS = 10, 48
#: Rows that are this share of the possible ones fill much of their space.
_FILLED = 0.2


def pair_families(
    training: Training,
    equalities: Sequence[Family],
    n_possible: float,
    negation: bool,
    tuning: ConditionTuning,
    poll: Callable[[], None],
) -> Iterator[Family]:
    """Comparisons among the columns whose own conditions are `equalities`.

    The table's columns allow `n_possible` different rows.
    """
    frame = training.examples.frame
    groups: dict[frozenset[str], list[Family]] = defaultdict(list)
    for family in equalities:
        groups[frozenset(frame.attribute(family.columns[0]).labels or ())].append(family)
    n_tried = sum(len(each) * min(len(each) // 2, PAIR_REACH) for each in groups.values())
    choices = 2 * max(n_tried / max(len(frame.attributes), 1), 1)
    for labels, group in groups.items():
        if len(group) < 2:
            continue
        names = [family.columns[0] for family in group]
        codes = _shared_codes(training, names, labels, poll)
        if len(group) <= _FREE_COLUMNS:
            pairs = np.array(list(combinations(range(len(group)), 2)))
        else:
            pairs = _telling_pairs(training, codes, group, tuning, poll)
        if len(labels) == 2 and len(pairs):
            is_reversal, is_even = _combinations(training, codes[0, pairs.T], tuning)
            # In pure logic an agreement may serve as a step, though it says nothing alone.
            is_even &= bool(is_even.any()) and _is_logic(training.examples, n_possible, tuning)
            pairs = pairs[is_reversal | is_even]
        price = 1 + tuning.parity_price / (len(labels) - 1)
        for left, right in pairs.tolist():
            columns, equal = (names[left], names[right]), _agreement(training, codes, left, right)
            same, different = (
                _wording(columns, False, price),
                _wording(columns, True, price * NEGATION),
            )
            yield Family(columns, equal[None], same, different if negation else None, choices)


def _wording(columns: tuple[str, str], negated: bool, price: float) -> Wording:
    return Wording(lambda _: SameLabel(*columns, negated), price)


def _shared_codes(
    training: Training, names: list[str], labels: frozenset[str], poll: Callable[[], None]
) -> np.ndarray:
    """[digit, column, word]: the binary digits of each cell's label, numbered alike in all."""
    frame, numbers = training.examples.frame, {label: i for i, label in enumerate(sorted(labels))}
    n_digits = (len(labels) - 1).bit_length()
    codes = np.empty((n_digits, len(names), training.layout.n_words), np.int64)
    for column, name in enumerate(names):
        poll()
        own = np.array([numbers[label] for label in frame.attribute(name).labels or ()])
        cells = own.take(training.read(name)[0].astype(np.intp), mode="clip")
        for digit, bits in enumerate(codes):
            bits[column] = training.layout.pack(cells & (1 << digit))
    return codes


def _agreement(
    training: Training, codes: np.ndarray, left: int | slice, right: int | slice
) -> np.ndarray:
    return training.all_rows & ~np.bitwise_or.reduce(codes[:, left] ^ codes[:, right])


def _telling_pairs(
    training: Training,
    codes: np.ndarray,
    group: list[Family],
    tuning: ConditionTuning,
    poll: Callable[[], None],
) -> np.ndarray:
    """[pair, 2]: of many pairs of columns, those that say more than any label of either does."""
    totals, n_columns = training.examples.class_weights(), len(group)
    singles = surprise(training.class_counts(np.vstack([each.bits for each in group])), totals)
    starts = np.cumsum([0, *(len(each.bits) for each in group[:-1])])
    alone = np.maximum.reduceat(singles, starts)
    found = []
    for distance in range(1, min(n_columns, PAIR_REACH + 1)):
        poll()
        equal = _agreement(training, codes, slice(-distance), slice(distance, None))
        together = surprise(training.class_counts(equal), totals)
        gain = (together - np.maximum(alone[:-distance], alone[distance:])).max(axis=1)
        lefts = np.flatnonzero(gain > tuning.pair_surprise).tolist()
        found += [(-gain[left], left, left + distance) for left in lefts]
    best = sorted(found)[: max(_MANY_PAIRS, n_columns)]
    return np.array(sorted((left, right) for _, left, right in best))


def _is_logic(examples: Examples, n_possible: float, tuning: ConditionTuning) -> bool:
    """Whether the rows fill much of their space, and equal ones seldom differ in class."""
    if len(examples.y) < _FILLED * n_possible:
        return False
    patterns = np.unique(row_keys(examples.frame), return_inverse=True)[1]
    cells = np.unique(patterns * len(examples.classes) + examples.y, return_counts=True)[1]
    equal, agreeing = (each @ (each - 1) for each in (np.bincount(patterns), cells))
    shares = np.bincount(examples.y) / len(examples.y)
    return bool(equal - agreeing <= tuning.logic_noise * equal * (1 - shares @ shares))


def _combinations(
    training: Training, pairs: np.ndarray, tuning: ConditionTuning
) -> tuple[np.ndarray, np.ndarray]:
    """For [2, pair, word] of two-label columns: whether each reverses the other's effect, and
    whether all four combinations are common. If one is rare, `a = b` says `a AND b` cheaply."""
    left, right = pairs
    cells = np.array([~left & ~right, left & right, left & ~right, ~left & right])
    counts = training.class_counts(cells & training.all_rows)
    sizes = counts.sum(axis=2, keepdims=True)
    is_even = (sizes.min(axis=0) >= tuning.even_share * sizes.sum(axis=0))[:, 0]
    rates = (counts + 0.5) / (sizes + 1)
    variances = rates * (1 - rates) / (sizes + 1)
    # [agreeing combination, disagreeing one, pair, class]
    z = (rates[:2, None] - rates[2:]) / np.sqrt(variances[:2, None] + variances[2:])
    weakest = np.maximum(z.min(axis=(0, 1)), -z.max(axis=(0, 1)))
    return (weakest > tuning.reversal).any(axis=1), is_even
