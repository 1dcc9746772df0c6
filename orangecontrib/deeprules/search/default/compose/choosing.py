"""The cheapest draft that keeps to the analyst's limits, locks and directions."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

from ....logic.conditions import Comparison, OneOf, SameLabel
from ....logic.formula import AtLeast, Total, depth, distinct_nodes
from ....logic.rewrite.transform import unify
from ..costs import Draft, entropy
from ..directions import BOTH
from .assembly import Assembler
from .budget import Budgeter
from .mixtures import mixtures
from .starting import started_drafts

#: The shares of its size to which a formula is cut, to leave more to the tiers.
_SHORTER = (0.3, 0.6)
#: How often the best draft's branch at a goal's floor may be split, to come closer to it.
_FLOOR_SPLITS = 2


def choose(
    assembler: Assembler, budgets: Sequence[int | None], rivals: Sequence[Draft]
) -> list[Draft]:
    """For each number of conditions, or for none, the best draft.

    `rivals` holds an earlier draft for each of the budgets, of which the last is then None.
    """
    costs, cheapest = assembler.costs, _Chooser(assembler)
    rivals = [costs.draft(each.formulas) for each in rivals]
    drafts = list(rivals[-1:])
    drafts += chain(
        started_drafts(assembler), assembler.assemble(assembler.best_parts), mixtures(assembler)
    )
    best = cheapest(drafts)
    budgeter = Budgeter(assembler)
    is_noisy = entropy(best.table).sum() > costs.tuning.tiered_share * costs.nats
    if not costs.settings.at_least and best.size and is_noisy:
        # With no score to rank by, a shorter formula and more tiers may do better.
        sizes = filter(None, (round(best.size * share) for share in _SHORTER))
        drafts += chain(*map(budgeter.drafts, sizes))
        best = cheapest(_saying_something([*drafts, *assembler.assemble([])]))

    for _ in range(_FLOOR_SPLITS * costs.decider.has_floor):
        best = cheapest([best, *assembler.at_floor(best)])

    def within(budget: int | None, rival: Sequence[Draft]) -> Draft:
        if budget is None or best.size <= budget:
            return best
        options = _saying_something([*drafts, *rival, *budgeter.drafts(budget)])
        return cheapest([each for each in options if each.size <= budget])

    return [within(budget, rivals[index : index + 1]) for index, budget in enumerate(budgets)]


def _saying_something(drafts: Iterable[Draft]) -> list[Draft]:
    return [draft for draft in drafts if draft.formulas]


class _Chooser:
    def __init__(self, assembler: Assembler) -> None:
        self._costs, self._settings = assembler.costs, assembler.costs.settings
        self._locked = set(unify(self._settings.locked))
        self._ranks: dict[tuple, tuple[bool, float]] = {}

    def __call__(self, drafts: Sequence[Draft]) -> Draft:
        """The cheapest, if any is allowed, and else a constant."""
        best = min(drafts, key=self._rank, default=None)
        if best is not None and self._rank(best)[1] < math.inf:
            return best
        if self._locked:
            raise ValueError("The locked parts do not fit the limits and the directions.")
        return self._costs.draft([])

    def _rank(self, draft: Draft) -> tuple[bool, float]:
        """A draft whose first branch predicts a `target` that was asked for beats any other."""
        if draft.formulas not in self._ranks:
            decider, rank = self._costs.decider, (True, math.inf)
            if self._is_allowed(draft):
                table, lost = self._costs.directed(draft)
                is_aside = self._settings.target is not None and (
                    decider.outcomes(table)[0] != decider.focus
                )
                rank = bool(is_aside), self._costs(draft) + lost
            self._ranks[draft.formulas] = rank
        return self._ranks[draft.formulas]

    def _is_allowed(self, draft: Draft) -> bool:
        return (
            (not self._locked or self._locked <= set(distinct_nodes(*draft.formulas)))
            and depth(*draft.formulas) <= self._settings.depth_limit
            and all(self._costs.directions.slope(each) != BOTH for each in draft.formulas)
            # Only a start can bring in what the search may not say.
            and (self._settings.start_from is None or self._can_say(draft))
        )

    def _can_say(self, draft: Draft) -> bool:
        settings = self._settings
        return not any(
            (not settings.at_least and isinstance(node, AtLeast | Total))
            or (not settings.negation and isinstance(node, OneOf | SameLabel) and node.negated)
            or (not settings.compare_columns and isinstance(node, Comparison | SameLabel))
            for node in distinct_nodes(*draft.formulas)
        )
