"""How much a model's predictions depend on each column."""

import numpy as np

from ..logic.formula import columns
from ..logic.frame import Frame
from ..logic.rules import DecisionList
from ..logic.weights import mean_one_weights
from .data.learning import LearningSet

# Small tables are repeated up to the fewest rows, and large ones sampled down to the most.
_FEWEST_ROWS, _MOST_ROWS = 3_000, 20_000


def column_importances(rules: DecisionList, data: LearningSet) -> np.ndarray:
    """For each column, how far the class probabilities move when its values are shuffled.

    A row's move is the probability that passes to other classes, from 0 to 1; the result is the
    weighted mean. Columns that no formula uses score 0.
    """
    importances = np.zeros(len(data.frame.attributes))
    used = columns(*rules.all_formulas)
    if not used:
        return importances
    random = np.random.default_rng(0)
    rows = random.choice(len(data.y), min(len(data.y), _MOST_ROWS), replace=False)
    rows = np.resize(rows, max(len(rows), _FEWEST_ROWS))
    donors, weights = random.permutation(len(rows)), mean_one_weights(data.weights[rows])
    matrix = np.array([data.frame.column(name)[rows] for name in used]).T
    frame = Frame([data.frame.attribute(name) for name in used], matrix)
    before = rules.probabilities(rules.truth(frame))
    for index, name in enumerate(used):
        values = matrix[:, index].copy()
        matrix[:, index] = values[donors]
        moved = np.abs(rules.probabilities(rules.truth(frame)) - before)
        matrix[:, index] = values
        importances[data.frame.positions[name]] = (weights @ moved).sum() / (2 * len(rows))
    return importances
