"""`column = column`, for categorical columns with the same labels."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from ....logic.conditions import SameLabel
from ..training import Training
from ..tuning.conditions import ConditionTuning
from .families import NEGATION, Family, Wording
from .screening import surprise

#: A column is compared with this many of the like columns that follow it.
PAIR_REACH = 64
#: All pairs of this many like columns are tried. Of more, this many pairs, or one per column.
_FREE_COLUMNS, _MANY_PAIRS = 10, 48


def pair_families(
    training: Training,
    equalities: Sequence[Family],
    negation: bool,
    tuning: ConditionTuning,
    poll: Callable[[], None],
) -> Iterator[Family]:
    """Comparisons among the columns whose own conditions are `equalities`."""
    frame = training.examples.frame
    groups: dict[frozenset[str], list[Family]] = defaultdict(list)
    for family in equalities:
        groups[frozenset(frame.attribute(family.columns[0]).labels or ())].append(family)
    n_tried = sum(len(each) * min(len(each) // 2, PAIR_REACH) for each in groups.values())
    choices = 2 * max(n_tried / len(frame.attributes), 1)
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
            pairs = pairs[_may_be_parities(training, *codes[0, pairs.T], tuning)]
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


def _may_be_parities(
    training: Training, left: np.ndarray, right: np.ndarray, tuning: ConditionTuning
) -> np.ndarray:
    """For [pair, word] of two-label columns, whether their agreement is more than an AND.

    Where one of the four combinations is rare, `a = b` only says cheaply what `a AND b` means.
    """
    cells = np.array([~left & ~right, left & right, left & ~right, ~left & right])
    counts = training.class_counts(cells & training.all_rows)
    sizes = counts.sum(axis=2, keepdims=True)
    is_even = (sizes.min(axis=0) >= tuning.even_share * sizes.sum(axis=0))[:, 0]
    rates = (counts + 0.5) / (sizes + 1)
    variances = rates * (1 - rates) / (sizes + 1)
    # [agreeing combination, disagreeing one, pair, class]
    z = (rates[:2, None] - rates[2:]) / np.sqrt(variances[:2, None] + variances[2:])
    return is_even | (np.maximum(z.min(axis=(0, 1)), -z.max(axis=(0, 1))) > tuning.reversal).any(
        axis=1
    )
