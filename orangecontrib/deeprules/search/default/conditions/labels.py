"""Conditions on one categorical column."""

import numpy as np

from ....logic.conditions import LabelRange, OneOf
from ....logic.formula import Formula
from ..training import Training
from .families import NEGATION, Family, Wording, bins_of, rows_up_to
from .screening import telling_labels


def equality_family(
    training: Training, name: str, codes: np.ndarray, limit: int, negation: bool, price: float
) -> Family:
    """`=` and `≠` for each label or, of more than `limit`, for those that say most."""
    labels = training.examples.frame.attribute(name).labels or ()
    n_labels = len(labels)
    if n_labels > limit:
        kept, codes = telling_labels(codes, n_labels, training.examples, limit)
        labels = tuple(labels[code] for code in kept)
    # Labels that were left out share one more bin.
    bins = bins_of(training, codes, len(labels) + 1)
    used, has_others = np.flatnonzero(bins[:-1].any(axis=1)).tolist(), bins[-1].any()

    def equals(index: int, negated: bool = False) -> Formula:
        return OneOf(name, (labels[used[index]],), negated)

    if len(used) <= 2 and not has_others:  # With two labels, `= b` reads better than `≠ a`.
        other = Wording(lambda index: equals(index + 1))
        return Family((name,), bins[used[:-1]], Wording(equals), other)
    differs = Wording(lambda index: equals(index, True), price * NEGATION) if negation else None
    choices = n_labels if n_labels > limit else len(used)
    return Family((name,), bins[used], Wording(equals, price), differs, choices)


def order_family(
    training: Training, name: str, codes: np.ndarray, cuts: np.ndarray, independence: float
) -> Family:
    """`≤` and `≥` at cuts between the codes of labels that are in order. One label alone is `=`."""
    order = training.examples.frame.attribute(name).labels or ()
    lasts = np.floor(cuts).astype(int).tolist()

    def stretch(start: int, stop: int) -> Formula:
        if stop - start == 1:
            return OneOf(name, (order[start],))
        return LabelRange(
            name, order, *((order[start], None) if start else (None, order[stop - 1]))
        )

    up_to = Wording(lambda index: stretch(0, lasts[index] + 1))
    beyond = Wording(lambda index: stretch(lasts[index] + 1, len(order)))
    bits = rows_up_to(training, codes, cuts)
    return Family((name,), bits, up_to, beyond, len(cuts) ** independence)
