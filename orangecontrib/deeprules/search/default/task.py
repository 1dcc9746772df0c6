"""One class against the rest, in the kernels' terms."""

import math
from typing import NamedTuple

import numpy as np

from ..bitsets import WEIGHT_UNIT, RowLayout
from .kernels.arrays import HALF, LOW, Code, Rows, Rules


class Task(NamedTuple):
    """The leading arguments of `breed`."""

    rows: Rows
    code: Code
    rules: Rules
    #: [dual, negated, condition]
    prices: np.ndarray


def weigh(
    layout: RowLayout, present: np.ndarray, target: int, accuracy_share: float, majority: bool
) -> tuple[np.ndarray, Code]:
    """The tally of a row in each word, and the code. Both sides must have rows `present`."""
    sizes = np.bitwise_count(present.view(np.uint64)).astype(np.int64)
    is_target = layout.word_class == target
    weight = layout.word_weight / WEIGHT_UNIT
    # The finest steps in which all rows still fit half a tally.
    step = 2.0 ** math.ceil(math.log2((weight * sizes).sum() / 2 ** (HALF - 3)))
    steps = np.maximum(np.rint(weight / step), 1).astype(np.int64) * (sizes > 0)
    tallies = steps << (HALF * is_target)
    total = int(tallies @ sizes)
    # Evidence comes in rows, not in weights: an average row of the smaller side counts as one.
    n_target, n_rest = sizes[is_target].sum(), sizes[~is_target].sum()
    unit = n_target / (total >> HALF) if n_target <= n_rest else n_rest / (total & LOW)
    return tallies, Code(total, float(unit), accuracy_share, majority)
