"""Sets of many labels as single conditions.

Where each label has few rows, none pays for a condition of its own, though together they may decide
the class. Labels are then taken to be of two kinds, each with its own rate of the class.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, xlogy

from ....logic.conditions import OneOf
from ....logic.rules import class_table
from ..training import Training
from ..tuning.conditions import ConditionTuning
from .families import NEGATION, Family, Wording

#: Sets are sought in columns of so many labels, and hold at least so many.
MANY_LABELS, SMALLEST_SET = 16, 4
_CLASSES = 64
_ROUNDS = 12


class Split(NamedTuple):
    """Labels parted by their rate of a class."""

    is_high: np.ndarray
    #: The bits that the two kinds save if each label's kind is told, and if it is not.
    apparent: float
    true: float


def split_labels(own: np.ndarray, others: np.ndarray) -> Split:
    """Fit a mixture of two rates to each label's weight of the class, and of the others.

    A label of one row saves nothing truly, so neither does an identifier.
    """
    sizes = own + others
    is_seen = sizes > 0
    own, others = own[is_seen], others[is_seen]
    high = 0.05 + 0.9 * (own * others.sum() > others * own.sum())
    for _ in range(_ROUNDS):
        kinds = np.array([1 - high, high])
        hits, misses = kinds @ own + 0.01, kinds @ others + 0.01
        rates, priors = hits / (hits + misses), (kinds.sum(axis=1) + 0.5) / (len(own) + 1)
        nats = np.outer(np.log(rates), own) + np.outer(np.log1p(-rates), others)
        nats += np.log(priors)[:, None]
        high = expit(nats[1] - nats[0])
    is_high = np.zeros(len(sizes), bool)
    is_high[is_seen] = inside = high > 0.5
    plain = entropy(own.sum(), others.sum())
    sides = (entropy(own[side].sum(), others[side].sum()) for side in (inside, ~inside))
    return Split(is_high, plain - sum(sides), plain + np.logaddexp(*nats).sum() / np.log(2))


def entropy(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The bits that tell `a` things of one kind from `b` of another."""
    return (xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b)) / np.log(2)


def set_families(
    training: Training, name: str, codes: np.ndarray, negation: bool, tuning: ConditionTuning
) -> Iterator[Family]:
    """For each class that the column says much about, the labels that go with it."""
    examples, labels = training.examples, training.examples.frame.attribute(name).labels or ()
    if len(labels) < MANY_LABELS or np.isnan(codes).any():
        return
    numbers, totals = codes.astype(np.intp).clip(0, len(labels) - 1), examples.class_weights()
    classes = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _CLASSES)]
    ranks = np.full(len(totals), len(classes))
    ranks[classes] = np.arange(len(classes))
    shape = len(labels), len(classes) + 1
    table = class_table(numbers, ranks[examples.y], shape, examples.weights)
    sizes = table.sum(axis=1)
    for own in table.T[: 1 if len(classes) == 2 else -1]:
        others = (sizes - own).clip(0)
        needed = tuning.set_margin + tuning.set_share * entropy(own.sum(), others.sum())
        if entropy(own.sum(), others.sum()) - entropy(own, others).sum() < needed:
            continue
        is_high, apparent, true = split_labels(own, others)
        small, large = sorted((is_high, ~is_high & (sizes > 0)), key=np.count_nonzero)
        for side in [small] if negation else [small, large]:
            listed = tuple(labels[code] for code in np.flatnonzero(side))
            bits = tuning.label_bits * len(listed)
            if len(listed) >= SMALLEST_SET and true > needed + bits:
                price = 1 + (max(apparent - true, 0) + bits) / tuning.condition_bits
                rows = training.layout.pack(side[numbers])
                yield _set_family(OneOf(name, listed), rows, price, negation)


def _set_family(condition: OneOf, rows: np.ndarray, price: float, negation: bool) -> Family:
    inside = Wording(lambda _: condition, price)
    outside = Wording(lambda _: OneOf(condition.column, condition.labels, True), price * NEGATION)
    complement = outside if negation else None
    return Family(condition.columns, rows[None], inside, complement, size=condition.size)
