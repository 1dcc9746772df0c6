"""A model's content: a decision list of formulas, with its probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .circuit import Circuit
from .evaluate import Truth
from .formula import ALWAYS, Formula
from .frame import Frame

# How far a predicted class stays ahead of the next one, as a ratio of probabilities.
_LEAD = 1.001
# No graded estimate is certain.
_LONGEST_ODDS = 1e13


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
        if not self.grades:
            return self._shares.take(route(self.formulas, truth), axis=0)
        odds = np.ones((len(self.grades) - 1, len(truth.frame)))
        with np.errstate(over="ignore"):
            for grade, nodes, factors in self._factors:
                code = np.zeros(len(truth.frame), np.uint8)
                for node in nodes:
                    code += code
                    code += truth(node).view(np.uint8)
                odds[grade] *= factors.take(code)
        return self._graded(odds, self.predict(truth))

    def predict_row(self, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
        """Just what `predict` and `probabilities` give for a frame of one row, but sooner."""
        circuit, tests, terms = self._wiring
        truths = circuit(frame)
        branch = [next(index for index, test in enumerate(tests) if truths[test])]
        outcome = self._outcomes.take(branch)
        if not self.grades:
            return outcome, self._shares.take(branch, axis=0)
        odds = [1.0] * (len(self.grades) - 1)
        for (grade, _, factors), positions in zip(self._factors, terms, strict=True):
            code = 0
            for position in positions:
                code += code + truths[position]
            odds[grade] *= factors.item(code)
        return outcome, self._graded(np.array(odds)[:, None], outcome)

    @cached_property
    def _wiring(self) -> tuple[Circuit, list[int], list[list[int]]]:
        """A circuit, and where it gives the branches' formulas and the terms of `_factors`."""
        circuit = Circuit(self.all_formulas)
        tests = [circuit.positions[branch.formula] for branch in self.branches]
        terms = [[circuit.positions[node] for node in nodes] for _, nodes, _ in self._factors]
        return circuit, tests, terms

    @cached_property
    def _factors(self) -> list[tuple[int, list[Formula], np.ndarray]]:
        """Each grade's terms, eight at a time, and what they multiply the odds against it by.

        The factors are listed by the byte that the terms' truths spell.
        """
        groups = []
        for index, grade in enumerate(self.grades[:-1]):
            for start in range(0, len(grade.terms) or 1, 8):
                terms = grade.terms[start : start + 8]
                sums = np.array([0.0 if start else grade.intercept])
                with np.errstate(over="ignore"):
                    for _, weight in reversed(terms):
                        sums = np.concatenate([sums, sums + weight])
                groups.append((index, [node for node, _ in terms], np.exp(-sums.clip(-300, 300))))
        return groups

    def _graded(self, odds: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
        """Probabilities, from the odds against each graded class as [grade, row]."""
        odds.clip(1 / _LONGEST_ODDS, _LONGEST_ODDS, out=odds)
        estimates = np.zeros((len(self.classes), len(outcomes)))
        left = np.ones(len(outcomes))
        for grade, against, whole in zip(self.grades, odds, odds + 1, strict=False):
            np.multiply(np.divide(left, whole, out=estimates[grade.outcome]), against, out=left)
        estimates[self.grades[-1].outcome] = left
        return keep_first(estimates.T, outcomes)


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
    by_class, n_rows = estimates.T, len(estimates)
    own = by_class.take(outcomes * n_rows + np.arange(n_rows))
    n_close = (by_class > own / _LEAD).view(np.uint8).sum(0, np.min_scalar_type(len(by_class)))
    behind = np.flatnonzero(n_close > (own > 0))
    if len(behind):
        clipped = np.ascontiguousarray(estimates[behind])
        clipped[np.arange(len(behind)), outcomes[behind]] = clipped.max(axis=1) * _LEAD
        estimates[behind] = clipped / clipped.sum(axis=1, keepdims=True)
    return estimates
