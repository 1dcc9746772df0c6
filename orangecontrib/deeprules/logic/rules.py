"""A model's content: a decision list of formulas, with its probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .evaluate import Truth
from .formula import ALWAYS, Formula

# How far a predicted class stays ahead of the next one, as a ratio of probabilities.
_LEAD = 1.001


@dataclass(frozen=True)
class Branch:
    """IF `formula` THEN class number `outcome`."""

    formula: Formula
    outcome: int
    #: Smoothed class shares of the training rows that took this branch.
    shares: tuple[float, ...]


@dataclass(frozen=True)
class Grade:
    """The log-odds of class number `outcome` against the classes that are graded after it."""

    outcome: int
    intercept: float
    #: Subformulas of the decision list, and what each adds where it is true.
    terms: tuple[tuple[Formula, float], ...] = ()


@dataclass(frozen=True)
class DecisionList:
    """A row takes the first branch whose formula it satisfies. The last formula is `ALWAYS`."""

    classes: tuple[str, ...]
    branches: tuple[Branch, ...]
    #: Each class takes its part of the probability that those before it left; the last takes the
    #: rest. Without grades, a row's probabilities are its branch's shares.
    grades: tuple[Grade, ...] = ()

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

    @property
    def confidences(self) -> tuple[float, ...]:
        """Each branch's probability of its own class."""
        return tuple(self._shares[np.arange(len(self.branches)), self._outcomes].tolist())

    @cached_property
    def _outcomes(self) -> np.ndarray:
        return np.array([branch.outcome for branch in self.branches])

    @cached_property
    def _shares(self) -> np.ndarray:
        shares = np.array([branch.shares for branch in self.branches], float)
        return keep_first(shares, self._outcomes)

    def predict(self, truth: Truth) -> np.ndarray:
        """Each row's class number."""
        return self._outcomes.take(route(self.formulas, truth))

    def probabilities(self, truth: Truth) -> np.ndarray:
        """A row of class probabilities for each row, the predicted class the most probable."""
        if self.grades:
            return keep_first(self._graded(truth), self.predict(truth))
        return self._shares.take(route(self.formulas, truth), axis=0)

    def _graded(self, truth: Truth) -> np.ndarray:
        estimates = np.zeros((len(truth.frame), len(self.classes)))
        left = np.ones(len(truth.frame))
        for grade in self.grades[:-1]:
            log_odds = np.full(len(left), grade.intercept)
            for node, weight in grade.terms:
                log_odds += truth(node) * weight
            chance = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
            estimates[:, grade.outcome] = left * chance
            left = left * (1 - chance)
        estimates[:, self.grades[-1].outcome] = left
        return estimates


def route(formulas: tuple[Formula, ...], truth: Truth) -> np.ndarray:
    """For each row, the position of the first formula that it satisfies, or `len(formulas)`."""
    taken = np.zeros(len(truth.frame), np.min_scalar_type(len(formulas)))
    waiting = np.ones(len(taken), bool)
    for formula in formulas:
        waiting &= ~truth(formula)
        taken += waiting.view(np.uint8)
    return taken.astype(np.intp)


def keep_first(estimates: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Clip rows of probabilities, in place, so that each row's outcome is the most probable."""
    own = estimates[np.arange(len(estimates)), outcomes]
    behind = np.flatnonzero((estimates * _LEAD > own[:, None]).sum(axis=1) > (own > 0))
    if len(behind):
        clipped = estimates[behind]
        clipped[np.arange(len(behind)), outcomes[behind]] = clipped.max(axis=1) * _LEAD
        estimates[behind] = clipped / clipped.sum(axis=1, keepdims=True)
    return estimates
