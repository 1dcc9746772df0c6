"""A class's many bands of one column, as a single condition.

Among hundreds of bands no one of them pays for itself, while all together decide the class.
"""

from collections.abc import Iterator

import numpy as np

from ....logic.formula import Formula, Or, count_conditions, operator
from ..training import Training
from ..tuning.conditions import ConditionTuning
from .families import Family, Wording

#: Fewer bands are found one by one.
_MANY = 8


def band_families(training: Training, cuts: Family, tuning: ConditionTuning) -> Iterator[Family]:
    """For each class, the stretches between a family's cuts in which it is the commonest."""
    assert cuts.complement is not None
    up_to = np.vstack((np.zeros_like(training.all_rows), cuts.bits, training.all_rows))
    commonest = training.class_counts(up_to[1:] ^ up_to[:-1]).argmax(axis=1)
    starts = np.flatnonzero(np.diff(commonest, prepend=-1))
    stops, classes = np.append(starts[1:], len(commonest)), commonest[starts]
    for target in np.flatnonzero(np.bincount(classes) >= _MANY):
        own, bands = classes == target, []
        for start, stop in zip(starts[own].tolist(), stops[own].tolist(), strict=True):
            sides = [cuts.complement.formula(start - 1)] if start else []
            sides += [cuts.condition.formula(stop - 1)] if stop < len(commonest) else []
            bands.append(operator(len(sides), sides))
        rows = np.bitwise_or.reduce(up_to[stops[own]] ^ up_to[starts[own]])
        yield _family(cuts, Or(tuple(bands)), rows, tuning)


def _family(cuts: Family, formula: Formula, rows: np.ndarray, tuning: ConditionTuning) -> Family:
    size = count_conditions(formula)
    wording = Wording(lambda _: formula, tuning.band_price * size)
    return Family(cuts.columns, rows[None], wording, None, size=size)
