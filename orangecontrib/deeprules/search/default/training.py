"""The rows that a decision list is learned from, as bits and tallies."""

import math
from typing import NamedTuple

import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import Formula
from ...logic.typical import typical_values
from ..bitsets import WEIGHT_UNIT, RowLayout, coarse_weights
from ..examples import Examples
from .kernels.arrays import HALF, Limits, Loss, Rows
from .kernels.simd import LANES, aligned_words
from .kernels.tables import count_groups


class Task(NamedTuple):
    """One class against the rest, in the kernels' terms: the leading arguments of `breed`."""

    rows: Rows
    loss: Loss
    limits: Limits
    #: [dual, negated, condition]
    prices: np.ndarray


def truth_of(examples: Examples) -> Truth:
    """An evaluator that reads each blank as its column's typical value."""
    frame = examples.frame
    with np.errstate(all="ignore"):
        has_blanks = np.isnan(np.ones(len(frame), frame.matrix.dtype) @ frame.matrix)
    names = [frame.attributes[index].name for index in np.flatnonzero(has_blanks)]
    return Truth(frame, typical_values(frame, names, examples.weights))


class Training:
    """Examples with a bit for each row. Their `truth` names a typical value for all blanks."""

    def __init__(self, examples: Examples, truth: Truth | None = None) -> None:
        self.examples, self.truth = examples, truth or truth_of(examples)
        self.layout = RowLayout(examples.y, coarse_weights(examples.y, examples.weights), LANES)
        self.all_rows = self.layout.pack(np.ones(len(examples.y), bool))
        self._word_weight = self.layout.word_weight / WEIGHT_UNIT

    def read(self, name: str) -> tuple[np.ndarray, np.ndarray | None]:
        """A column as conditions read it, and its blanks if it has both those and values.

        Unlike `truth`, this keeps nothing, so it may go through all columns of a wide table.
        """
        passing = Truth(self.examples.frame)
        passing.typical = self.truth.typical
        values, given = passing.column(name), passing.given(name)
        return np.array(values, float), None if values is given else np.isnan(given)

    def covered(self, formula: Formula) -> np.ndarray:
        return self.layout.pack(self.truth(formula))

    def class_counts(self, sets: np.ndarray) -> np.ndarray:
        """[…, class]: the weight of each class in sets of rows, given as […, word]."""
        counts = np.zeros((*sets.shape[:-1], len(self.examples.classes)))
        flat_sets = np.ascontiguousarray(sets).reshape(-1, sets.shape[-1])
        flat_counts = counts.reshape(-1, counts.shape[-1])
        count_groups(flat_sets, self.layout.word_class, self._word_weight, flat_counts)
        return counts

    def n_rows(self, present: np.ndarray, target: int) -> int:
        return np.unpackbits(present[self.layout.word_class == target].view(np.uint8)).sum().item()

    def is_mixed(self, present: np.ndarray, target: int) -> bool:
        """Whether `present` holds rows of the target and of other classes."""
        is_target = self.layout.word_class == target
        return bool(present[is_target].any() and present[~is_target].any())

    def weigh(self, present: np.ndarray, target: int) -> tuple[np.ndarray, Loss]:
        """The tally of a row in each word, and the plain entropy code, for mixed rows."""
        sizes = np.zeros(len(present))
        count_groups(present[None], np.arange(len(sizes)), np.ones(len(sizes)), sizes[None])
        is_target = self.layout.word_class == target
        # The finest steps in which all rows still fit half a tally.
        step = 2.0 ** math.ceil(math.log2((self._word_weight * sizes).sum() / 2 ** (HALF - 3)))
        steps = np.maximum(np.rint(self._word_weight / step), 1) * (sizes > 0)
        tallies = aligned_words(len(sizes))
        np.left_shift(steps.astype(np.int64), HALF * is_target, out=tallies)
        total = int(tallies @ sizes.astype(np.int64))
        unit = step
        if self.examples.lightened:
            # A sample's small class has light rows, yet they prove as much as any.
            smaller = is_target if 2 * sizes[is_target].sum() <= sizes.sum() else ~is_target
            classes = self.layout.word_class[smaller & (sizes > 0)]
            unit /= np.take(self.examples.lightened, classes).max()
        return tallies, Loss(total, float(unit), 0.0, False)
