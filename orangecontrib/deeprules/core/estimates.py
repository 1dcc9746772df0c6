"""What a model's folds say about how it will do on new rows."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..logic.rules import DecisionList, Goal, class_table
from ..search.examples import Examples

ACCURACY, AUC = "Accuracy", "AUC"
RECALL, PRECISION = "Recall", "Precision"
COST, BALANCED = "Cost per row", "Balanced accuracy"

#: For each kind of goal: the measure that it names, and the one to be best in once it is met.
GOAL_MEASURES = {
    "miss_cost": (COST, COST),
    "balanced": (BALANCED, BALANCED),
    "min_recall": (RECALL, PRECISION),
    "min_precision": (PRECISION, RECALL),
}


class Estimate(NamedTuple):
    """NaN where the folds cannot tell, as of the precision of a class that is never predicted."""

    value: float
    #: The standard error, from how far the folds differ.
    error: float


class Trial(NamedTuple):
    """One model on rows that it has not seen."""

    #: Each branch's class number.
    outcomes: np.ndarray
    #: [branch, class]: the number of rows, and their weight.
    counts: np.ndarray
    weights: np.ndarray
    auc: float

    def confusion(self, table: np.ndarray) -> np.ndarray:
        """[actual, predicted], from `counts` or `weights`."""
        return table.T @ np.eye(table.shape[1])[self.outcomes]


def try_on(rules: DecisionList, test: Examples) -> Trial:
    """A preprocessor may have left the model fewer classes than the test rows have."""
    numbers = np.array([test.classes.index(label) for label in rules.classes])
    shares = np.zeros((len(rules.branches), len(test.classes)))
    shares[:, numbers] = rules.shares
    taken = rules.route(rules.truth(test.frame))
    counts, weights = (class_table(taken, test.y, shares.shape, w) for w in (None, test.weights))
    return Trial(numbers[rules.outcomes], counts, weights, auc(shares, weights))


def auc(shares: np.ndarray, table: np.ndarray) -> float:
    """Each class against the rest, weighted by size. Both arguments are [branch, class].

    >>> auc(np.array([[0.9, 0.1], [0.2, 0.8]]), np.array([[3, 1], [1, 3]]))
    0.75
    """
    sizes, totals = table.sum(axis=0), table.sum(axis=1)
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return math.nan
    areas = []
    for target in present:
        rank = np.unique(shares[:, target], return_inverse=True)[1]
        own, rest = (np.bincount(rank, w) for w in (table[:, target], totals - table[:, target]))
        areas.append(_ratio(own @ (rest.cumsum() - rest / 2), own.sum() * rest.sum()))
    return float(np.average(areas, weights=sizes[present]))


def estimates(trials: Sequence[Trial], focus: int, goal: Goal | None) -> dict[str, Estimate]:
    """By measure. AUC is the folds' mean; the others are those of their summed confusion."""
    aucs = [trial.auc for trial in trials if not math.isnan(trial.auc)]
    found = {AUC: Estimate(_ratio(sum(aucs), len(aucs)), _standard_error(aucs))}
    tables = [trial.confusion(trial.weights) for trial in trials]
    for name, measure in _measures(focus, goal).items():
        value = measure(np.sum(tables, axis=0)) if trials else math.nan
        found[name] = Estimate(value, _standard_error(list(map(measure, tables))))
    return found


def measure_text(measure: str, value: float) -> str:
    """
    >>> measure_text(ACCURACY, 0.8351), measure_text(AUC, 0.8351)
    ('83.5%', '0.835')
    """
    if math.isnan(value):
        return "–"
    return f"{value:.3f}" if measure in (AUC, COST) else f"{value:.1%}"


def estimate_text(measure: str, estimate: Estimate) -> str:
    value, error = (measure_text(measure, each) for each in estimate)
    return value if math.isnan(estimate.error) else f"{value} ± {error}"


def _measures(focus: int, goal: Goal | None) -> dict[str, Callable[[np.ndarray], float]]:
    def cost(table: np.ndarray) -> float:
        assert goal and goal.value is not None
        misses = table[focus].sum() - table[focus, focus]
        return _ratio(table.sum() - table.trace() + (goal.value - 1) * misses, table.sum())

    def balanced(table: np.ndarray) -> float:
        sizes = table.sum(axis=1)
        return float(np.mean(table.diagonal()[sizes > 0] / sizes[sizes > 0]))

    measures: dict[str, Callable[[np.ndarray], float]] = {
        ACCURACY: lambda table: _ratio(table.trace(), table.sum()),
        RECALL: lambda table: _ratio(table[focus, focus], table[focus].sum()),
        PRECISION: lambda table: _ratio(table[focus, focus], table[:, focus].sum()),
    }
    if goal and goal.kind == "miss_cost":
        measures[COST] = cost
    elif goal and goal.kind == "balanced":
        measures[BALANCED] = balanced
    return measures


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def _standard_error(values: Sequence[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return float(np.std(known, ddof=1)) / math.sqrt(len(known)) if len(known) > 1 else math.nan
