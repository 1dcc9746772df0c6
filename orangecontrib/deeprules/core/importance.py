"""How much a model's predictions depend on each column."""

import numpy as np

from ..logic.evaluate import Truth
from ..logic.formula import columns
from ..logic.frame import Frame
from ..logic.rules import DecisionList
from ..search.examples import Examples

# Small tables are repeated up to this many rows, and large ones sampled down to it.
_ROWS = 20_000


def column_importances(rules: DecisionList, examples: Examples) -> np.ndarray:
    """For each column, how far the class probabilities move when its values are shuffled.

    A row's move is the probability that passes to other classes, from 0 to 1; the result is the
    weighted mean. Columns that no formula uses score 0.
    """
    importances = np.zeros(len(examples.frame.attributes))
    used = columns(*rules.formulas)
    if not used:
        return importances
    random = np.random.default_rng(0)
    rows = np.resize(random.permutation(len(examples.y)), _ROWS)
    donors = random.permutation(_ROWS)
    matrix = np.array([examples.frame.column(name)[rows] for name in used]).T
    frame = Frame([examples.frame.attribute(name) for name in used], matrix)
    before = rules.probabilities(Truth(frame))
    for index, name in enumerate(used):
        values = matrix[:, index].copy()
        matrix[:, index] = values[donors]
        moved = np.abs(rules.probabilities(Truth(frame)) - before).sum(axis=1) / 2
        matrix[:, index] = values
        importances[examples.frame.positions[name]] = np.average(
            moved, weights=examples.weights[rows]
        )
    return importances
