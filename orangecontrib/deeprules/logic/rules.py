"""A model's content: a decision list of formulas, with its probabilities."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from .evaluate import Truth, Typical
from .formula import ALWAYS, Formula
from .frame import Frame
from .grades import Grade, graded, keep_first


@dataclass(frozen=True)
class Branch:
    """IF `formula` THEN class number `outcome`, which need not be the most probable."""

    formula: Formula
    outcome: int
    #: Each class's estimated probability for a row that takes this branch.
    shares: tuple[float, ...]
    #: How many training rows of each class took it, whatever their weights. Empty if unknown.
    counts: tuple[int, ...] = ()


class Goal(NamedTuple):
    """What the branches' classes were chosen for, where that is not to be right most often."""

    kind: Literal["miss_cost", "balanced", "min_recall", "min_precision"]
    #: The cost, the recall or the precision that was asked for. "balanced" has none.
    value: float | None = None
    #: The recall or the precision to expect on new rows.
    reached: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.reached is not None and self.value is not None and self.reached < self.value


@dataclass(frozen=True)
class DecisionList:
    """A row takes the first branch whose formula it satisfies. The last formula is `ALWAYS`."""

    classes: tuple[str, ...]
    branches: tuple[Branch, ...]
    #: If there are any, they give the probabilities instead of the branches' shares.
    grades: tuple[Grade, ...] = ()
    #: What blanks stand for, in columns that the formulas use.
    typical: Typical = ()
    #: The number of the class that a goal is about, and whose rate states a risk.
    focus: int | None = None
    goal: Goal | None = None
    #: Whether the shares come from rows of different weights, and so may be far from the counts'.
    is_weighted: bool = False
    #: Sentences for the reader that change no prediction, such as what a search tried in vain.
    remarks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.branches or self.branches[-1].formula != ALWAYS:
            raise ValueError("A decision list must end with a default branch.")

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """The formulas of all branches but the default."""
        return tuple(branch.formula for branch in self.branches[:-1])

    @property
    def all_formulas(self) -> tuple[Formula, ...]:
        """Everything that classes and probabilities depend on."""
        terms = (node for grade in self.grades for node, _ in grade.terms)
        return (*(branch.formula for branch in self.branches), *terms)

    @cached_property
    def outcomes(self) -> np.ndarray:
        """Each branch's class number."""
        return np.array([branch.outcome for branch in self.branches])

    @cached_property
    def shares(self) -> np.ndarray:
        """[branch, class]"""
        return np.array([branch.shares for branch in self.branches], float)

    def truth(self, frame: Frame) -> Truth:
        """An evaluator that reads blanks as this model does."""
        return Truth(frame, self.typical)

    def route(self, truth: Truth) -> np.ndarray:
        """Each row's branch, from 0."""
        return route(self.formulas, truth)

    def predict(self, truth: Truth) -> np.ndarray:
        """Each row's class number."""
        return self.outcomes.take(self.route(truth))

    def probabilities(self, truth: Truth) -> np.ndarray:
        """[row, class]"""
        if self.grades:
            return keep_first(graded(self.grades, len(self.classes), truth), self.predict(truth))
        return self.shares.take(self.route(truth), axis=0)

    def recounted(self, frame: Frame, y: np.ndarray, weights: np.ndarray) -> "DecisionList":
        """The same formulas and classes, with the shares and counts of other rows."""
        taken, shape = self.route(self.truth(frame)), (len(self.branches), len(self.classes))
        counts = class_table(taken, y, shape).tolist()
        shares = smoothed_shares(class_table(taken, y, shape, weights / weights.mean())).tolist()
        branches = tuple(
            replace(branch, shares=tuple(own_shares), counts=tuple(own_counts))
            for branch, own_shares, own_counts in zip(self.branches, shares, counts, strict=True)
        )
        return replace(self, branches=branches, grades=(), is_weighted=bool(np.ptp(weights)))


def route(formulas: tuple[Formula, ...], truth: Truth) -> np.ndarray:
    """For each row, the position of the first formula that it satisfies, or `len(formulas)`."""
    taken = np.zeros(len(truth.frame), np.min_scalar_type(len(formulas)))
    waiting = np.ones(len(taken), bool)
    for formula in formulas:
        waiting &= ~truth(formula)
        taken += waiting.view(np.uint8)
    return taken.astype(np.intp)


def class_table(
    groups: np.ndarray, y: np.ndarray, shape: tuple[int, int], weights: np.ndarray | None = None
) -> np.ndarray:
    """[group, class]: the number of rows, or their weight."""
    return np.bincount(groups * shape[1] + y, weights, shape[0] * shape[1]).reshape(shape)


def smoothed_shares(table: np.ndarray, imagined: float = 1.0) -> np.ndarray:
    """Each group's class shares, with `imagined` rows that are split as all groups' rows are."""
    smoothed = table + imagined * table.sum(axis=0) / table.sum()
    return smoothed / smoothed.sum(axis=1, keepdims=True)
