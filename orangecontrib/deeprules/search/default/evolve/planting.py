"""Formulas from outside the population, as trees over the candidates."""

from collections.abc import Sequence

import numpy as np

from ....logic.conditions import Condition
from ....logic.formula import Formula, columns, conditions
from ....logic.rewrite.transform import substitute
from ..conditions.candidates import Candidates
from ..kernels.arrays import FORBIDDEN, GATE
from .genome import encode


def plant(
    formulas: Sequence[Formula], candidates: Candidates
) -> tuple[Candidates, list[np.ndarray]]:
    """Candidates that hold all the formulas' leaves, and each formula's tree."""
    encoded = [encode(formula) for formula in formulas]
    leaves = list(dict.fromkeys(leaf for _, own in encoded for leaf in own))
    twins = _twins(leaves, candidates)
    literals = {leaf: twin for leaf, twin in twins.items() if candidates.formula(twin) == leaf}
    if new := [leaf for leaf in leaves if leaf not in literals]:
        candidates, added = candidates.with_formulas(new)
        literals.update(zip(new, added, strict=True))
    for tree, own in encoded:
        tree["literal"][tree["literal"] != GATE] = [literals[leaf] for leaf in own]
    return candidates, [tree for tree, _ in encoded]


def reworded(formulas: Sequence[Formula], candidates: Candidates) -> tuple[Formula, ...]:
    """The formulas with the candidates' own words, wherever those mean the same rows."""
    twins = _twins(conditions(*formulas), candidates)

    def reword(condition: Condition) -> Formula:
        return candidates.formula(twins[condition]) if condition in twins else condition

    return substitute(formulas, reword)


def _twins(leaves: Sequence[Formula], candidates: Candidates) -> dict[Formula, int]:
    """For the leaves that have one, an allowed literal on the same columns and rows."""
    training, twins = candidates.training, {}
    factors = np.random.default_rng(0).integers(1 << 63, size=training.layout.n_words) | 1
    keys = candidates.bits @ factors
    for leaf in leaves:
        rows = training.covered(leaf)
        for negated, bits in enumerate((rows, rows ^ training.all_rows)):
            for number in np.flatnonzero(keys == bits @ factors).tolist():
                literal = 2 * number + negated
                if (
                    candidates.prices[negated, number] < FORBIDDEN
                    and (candidates.bits[number] == bits).all()
                    and columns(twin := candidates.formula(literal)) == columns(leaf)
                    and (leaf not in twins or twin == leaf)
                ):
                    twins[leaf] = literal
    return twins
