"""A formula's last touches: exact thresholds, and no condition to spare.

One-sided conditions stay so, and a polished formula may be polished again on other rows.
"""

from collections.abc import Callable, Collection

import numpy as np

from ....logic.formula import ALWAYS, NEVER, And, AtLeast, Formula, Operator, Or, operator
from ....logic.rewrite.simplify import flatten
from ..conditions.candidates import Move
from ..training import Training
from .draft import Description, Draft
from .label_moves import affirmed, refit_sets
from .threshold_moves import Thresholds

__all__ = ["Description", "better_thresholds", "polish"]


def polish(
    description: Description,
    training: Training,
    present: np.ndarray,
    settled: Collection[str] | None,
    poll: Callable[[], None],
) -> Description | None:
    """The formula fitted to the rows that are `present`, unless nothing is left of it.

    Thresholds stay as they are in the `settled` columns or, given None, in all.
    """
    if description.formula in (ALWAYS, NEVER) or not training.is_mixed(present, description.target):
        return None
    draft = Draft(description, training, present, poll)
    refit_sets(draft)
    if settled is not None:
        thresholds = Thresholds(draft, settled)
        thresholds.refine()
        if thresholds.drop_patches():
            thresholds.refine()
    draft.prune()
    formula = draft.formula

    def rows_of(part: Formula) -> bytes:
        return (training.covered(part) & present).tobytes()

    while (single := _one_vote_each(formula, rows_of)) != formula:
        draft = Draft(description._replace(formula=single), training, present, poll)
        draft.prune()
        formula = draft.formula
    formula = flatten(affirmed(formula, training))
    return None if formula in (ALWAYS, NEVER) else description._replace(formula=formula)


def _one_vote_each(formula: Formula, rows_of: Callable[[Formula], bytes]) -> Formula:
    """The formula with a repeated voter of each `at least k` said once, in front of it."""
    if not isinstance(formula, Operator):
        return formula
    k, children = formula.k, [_one_vote_each(child, rows_of) for child in formula.children]
    voters = list(map(rows_of, children)) if isinstance(formula, AtLeast) else []
    for voter, rows in zip(children, voters, strict=False):
        if (votes := voters.count(rows)) > 1:
            rest = [child for child, own in zip(children, voters, strict=True) if own != rows]
            return flatten(Or((And((voter, operator(k - votes, rest))), operator(k, rest))))
    return operator(k, children)


def better_thresholds(
    description: Description,
    training: Training,
    present: np.ndarray,
    settled: Collection[str],
    poll: Callable[[], None],
) -> list[Move]:
    """The moves of thresholds that save much, for `Candidates.with_cuts`."""
    worth = description.tuning.move_share * description.limits.condition_price
    return Thresholds(Draft(description, training, present, poll), settled).refine(worth)
