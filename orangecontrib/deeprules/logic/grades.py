"""Grades: the logistic models that give the probabilities of a model stored in format 1."""

from dataclasses import dataclass

import numpy as np

from .evaluate import Truth
from .formula import Formula

# No graded estimate is certain.
_LONGEST_ODDS = np.log(1e13)
#: How far a predicted class stays ahead of the next one, as a ratio of probabilities.
LEAD = 1.001


@dataclass(frozen=True)
class Grade:
    """The log-odds of class number `outcome` against the classes that are graded after it."""

    outcome: int
    intercept: float
    #: Subformulas of the decision list, and what each adds where it is true.
    terms: tuple[tuple[Formula, float], ...] = ()


def graded(grades: tuple[Grade, ...], n_classes: int, truth: Truth) -> np.ndarray:
    """[row, class]. Each class takes its part of what those before it left; the last, the rest."""
    estimates = np.zeros((len(truth.frame), n_classes))
    left = np.ones(len(estimates))
    for grade in grades[:-1]:
        log_odds = np.full(len(left), grade.intercept)
        with np.errstate(over="ignore"):
            for node, weight in grade.terms:
                log_odds += weight * truth(node)
        against = np.exp(-log_odds.clip(-_LONGEST_ODDS, _LONGEST_ODDS))
        estimates[:, grade.outcome] = left / (against + 1)
        left = estimates[:, grade.outcome] * against
    estimates[:, grades[-1].outcome] = left
    return estimates


def keep_first(estimates: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Clip rows of probabilities, in place, so that each row's outcome is the most probable."""
    own = estimates[np.arange(len(estimates)), outcomes]
    behind = np.flatnonzero((estimates > own[:, None] / LEAD).sum(axis=1) > (own > 0))
    clipped = estimates[behind]
    clipped[np.arange(len(behind)), outcomes[behind]] = clipped.max(axis=1) * LEAD
    estimates[behind] = clipped / clipped.sum(axis=1, keepdims=True)
    return estimates
