"""Conditions on numbers and times."""

from collections.abc import Iterator

import numpy as np

from ..training import Training
from ..tuning.conditions import ConditionTuning
from .cuts import Cuts
from .families import Family, Wording, rows_up_to
from .quantities import Quantity

#: Among so few cuts, none is rounder than another.
_FEW_CUTS = 10


def cut_families(
    training: Training, values: np.ndarray, chosen: Cuts, tuning: ConditionTuning
) -> Iterator[Family]:
    """`≤` and `>` at each cut. Round ones are a little cheaper."""
    quantity, cuts = chosen.gaps.quantity, chosen.places
    columns = quantity.subject.columns
    price: float | np.ndarray = 1.0 if len(columns) == 1 else tuning.comparison_price
    if len(cuts) > _FEW_CUTS:
        roundness = np.log2(np.fmin(np.fmax(chosen.steps, 1e-300), 1e300))
        roundness -= roundness.sum() / len(cuts)
        price -= tuning.precision_price * np.minimum(np.maximum(roundness, -4), 4)
    at_most, over = (cut_wording(quantity, cuts, is_upper, price) for is_upper in (False, True))
    bits, choices = rows_up_to(training, values, cuts), len(cuts) ** tuning.cut_independence
    family = Family(columns, bits, at_most, over, choices, len(columns), (quantity, cuts))
    if len(columns) == 1 or not (is_undefined := np.isnan(values)).any():
        yield family
    else:  # 0 / 0 is on neither side.
        others = training.layout.pack(~is_undefined) & ~bits
        yield family._replace(complement=None, cuts=None)
        yield family._replace(bits=others, condition=over, complement=None, cuts=None)


def cut_wording(
    quantity: Quantity, cuts: np.ndarray, is_upper: bool, price: float | np.ndarray
) -> Wording:
    return Wording(lambda index: quantity.condition(cuts[index], is_upper), price)
