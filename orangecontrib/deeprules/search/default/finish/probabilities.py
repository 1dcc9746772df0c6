"""Probabilities: each branch's, and for each class a logistic model over its formula's nodes."""

from collections.abc import Callable
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController

from ....logic.evaluate import Truth
from ....logic.formula import ALWAYS, Formula, concepts, distinct_nodes
from ....logic.grades import Grade
from ....logic.rules import Branch, route
from ...examples import Examples

#: The most rows of each kind (of the class or not, covered or not) that a grade is fitted to.
_ROWS_PER_KIND = 1500
# Penalties on squared weights. The whole formula has earned more trust than its parts.
_RIDGE, _FORMULA_RIDGE, _INTERCEPT_RIDGE = 1.0, 0.05, 0.001

# BLAS's threads gain nothing on such small systems, and then spin on the cores that the next search
# needs. Their number is the whole process's, so only one fit at a time may change it.
_blas, _blas_lock = ThreadpoolController().select(user_api="blas"), Lock()


def majority_branches(
    formulas: tuple[Formula, ...], examples: Examples, truth: Truth
) -> tuple[Branch, ...]:
    """A branch for each formula and a default one, each naming its rows' majority class."""
    n_classes = len(examples.classes)
    cells = route(formulas, truth) * n_classes + examples.y
    counts = np.bincount(cells, examples.weights, (len(formulas) + 1) * n_classes)
    counts = counts.reshape(-1, n_classes)
    # One imagined row, split as all rows are, smooths the shares and breaks ties.
    smoothed = counts + counts.sum(axis=0) / counts.sum()
    shares = smoothed / smoothed.sum(axis=1, keepdims=True)
    # It must not outvote real rows of little weight. `DecisionList` keeps the outcome first.
    outcomes = (shares * (counts == counts.max(axis=1, keepdims=True))).argmax(axis=1).tolist()
    return tuple(
        Branch(formula, outcome, tuple(row.tolist()))
        for formula, outcome, row in zip((*formulas, ALWAYS), outcomes, shares, strict=True)
    )


def fit_grades(
    formulas: dict[int, Formula], examples: Examples, truth: Truth, poll: Callable[[], None]
) -> tuple[Grade, ...]:
    """Grades for the classes that have formulas, in their order, and then for the others."""
    if not formulas:
        return ()
    totals = examples.class_weights()
    order = [*formulas, *(c for c in np.flatnonzero(totals).tolist() if c not in formulas)]
    grades = []
    left = np.ones(len(examples.y), bool)
    for position, target in enumerate(order[:-1]):
        if target in formulas:
            poll()
            own = examples.y == target
            grades.append(_fit_grade(target, formulas[target], own, left, examples.weights, truth))
            left &= ~own
        else:
            odds = totals[target] / totals[order[position + 1 :]].sum()
            grades.append(Grade(target, round(float(np.log(odds)), 4)))
    return (*grades, Grade(order[-1], 0.0))


def _fit_grade(
    target: int,
    formula: Formula,
    own: np.ndarray,
    left: np.ndarray,
    weights: np.ndarray,
    truth: Truth,
) -> Grade:
    covered = truth(formula)
    kinds = [np.flatnonzero(left & a & b) for a in (own, ~own) for b in (covered, ~covered)]
    steps = [len(kind) // _ROWS_PER_KIND + 1 for kind in kinds]
    rows = np.concatenate([kind[::step] for kind, step in zip(kinds, steps, strict=True)])
    weights = np.concatenate(
        [weights[k[::step]] * step for k, step in zip(kinds, steps, strict=True)]
    )

    bodies = {concept.body for concept in concepts(formula)}
    nodes = [node for node in distinct_nodes(formula) if node not in bodies]
    features = np.array([*(truth(node)[rows] for node in nodes), np.ones(len(rows), bool)])
    ridge = [_FORMULA_RIDGE if node == formula else _RIDGE for node in nodes]
    with _blas_lock, _blas.limit(limits=1):
        solution = _logistic(features, own[rows], weights, np.array([*ridge, _INTERCEPT_RIDGE]))
    # Rounding hides the last bits, in which linear algebra libraries differ.
    *terms, intercept = solution.round(3).tolist()
    return Grade(target, intercept, tuple(zip(nodes, terms, strict=True)))


def _logistic(
    features: np.ndarray, y: np.ndarray, weights: np.ndarray, ridge: np.ndarray
) -> np.ndarray:
    """Ridge logistic regression on [feature, row] booleans, by Newton's method."""
    # Equal rows are merged, found by a random linear hash of their bytes.
    packed = np.packbits(features, axis=0).astype(np.uint64)
    keys = np.random.default_rng(0).integers(1 << 63, size=len(packed), dtype=np.uint64) @ packed
    _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
    x = features[:, first].astype(float)
    total, positive = np.bincount(pattern, weights), np.bincount(pattern, weights * y)

    solution, log_odds = np.zeros(len(x)), np.zeros(len(total))
    penalty = np.diag(ridge)
    for _ in range(30):
        chance = 0.5 + 0.5 * np.tanh(log_odds / 2)
        gradient = x @ (positive - total * chance) - ridge * solution
        scaled = x * np.sqrt(total * chance * (1 - chance))
        step = np.linalg.solve(scaled @ scaled.T + penalty, gradient)
        if step @ gradient < 0.05:
            return solution + step
        solution += step
        log_odds = solution @ x
    return solution
