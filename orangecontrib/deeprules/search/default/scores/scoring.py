"""One class's scores: the best one, and the best of each smaller size."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ....logic.formula import (
    AtLeast,
    Formula,
    Operator,
    Score,
    count_conditions,
    depth,
    distinct_nodes,
    scores,
)
from ....logic.rewrite.transform import unify
from ..conditions.candidates import Candidates
from ..costs import Costs
from .cards import FEWEST_ITEMS, Card, make_card, whole_points
from .logistic import Logistic
from .selection import Selection, Selector
from .terms import Bounds, Terms

#: The greatest depth of an item.
_ITEM_DEPTH = 2
#: Nats that a score must gain beyond those that name its conditions.
_SIGNIFICANCE = 3.0


class Scoring:
    """Searches for a score that tells the second of `costs`' two classes from the first.

    It begins with the items of `start`, and the parts of the `hints` may become items. It rises
    (`slope` 1) or falls (-1) as columns move the way that the directions say.
    """

    def __init__(
        self,
        name: str,
        candidates: Candidates,
        costs: Costs,
        slope: int,
        poll: Callable[[], None],
        hints: Sequence[Formula] = (),
        start: Score | None = None,
        longest_term: int | None = None,
    ) -> None:
        self._name, self._costs = name, costs
        settings, tuning = costs.settings, costs.tuning
        room = min(settings.depth_limit - 1, _ITEM_DEPTH)
        nested = [
            node for node in distinct_nodes(*hints) if _can_be_item(node, room, tuning.longest_part)
        ]
        n_plain = len(candidates.bits)
        directions = costs.directions
        given = list(dict.fromkeys(start.items)) if start else []
        literals: list[int] = []
        if nested or given:
            candidates, literals = candidates.with_formulas([*given, *nested])
        locks = set(unify(settings.locked))
        first = {(literal,): item for literal, item in zip(literals, given, strict=False)}
        self._locked = {t for t, item in first.items() if locks.intersection(distinct_nodes(item))}
        self._candidates = directions.restrict(candidates, None)
        longest = (longest_term or tuning.longest_term) if room else 1
        bounds = Bounds(
            longest, n_plain, slope * directions.of_candidates(candidates), self._locked
        )
        stakes = costs.decider.stakes**tuning.stake_power
        stakes /= (stakes**2 / costs.totals).sum() / (stakes / costs.totals).sum()
        totals = costs.totals * stakes
        word_weight = costs.word_weight * (stakes * [-1, 1])[costs.word_class]
        logistic = Logistic(word_weight, totals.sum(), tuning.ridge)
        flat = logistic.fit(costs.present[None], np.log(totals[1:] / totals[0]))
        self._terms = Terms(self._candidates, logistic, flat, bounds, costs)
        most = round(tuning.most_conditions * max(settings.brevity**-0.5, 1))
        self._selector = Selector(self._terms, logistic, flat, tuning, most, poll)
        self._cards: dict[int, Card | None] = {}
        self._selector.run(list(first))

    @cached_property
    def card(self) -> Card | None:
        """None unless it has enough items, and says more than noise can."""
        return self._card(self._selector.now) if self._is_real() else None

    @cached_property
    def plainest(self) -> Card | None:
        """One point for each of the strongest items."""
        return self._card(self._selector.now, 1) if self._is_real() else None

    @property
    def proof(self) -> float:
        """What the best card's items owe to chance, by how likely their columns were to matter."""
        return self._selector.price - self._costs.size_price * self._selector.now.size

    def savings(self) -> dict[int, float]:
        """For each size up to the best card's that has enough items: the nats that they save."""
        if not self._is_real():
            return {}
        selector = self._selector
        selector.shrink()
        return {
            size: selector.by_size[0].fit.loss - each.fit.loss
            for size, each in selector.by_size.items()
            if len(each.terms) >= FEWEST_ITEMS and size <= selector.now.size
        }

    def card_of(self, size: int) -> Card | None:
        """The card of one of the sizes in `savings`."""
        if size not in self._cards:
            self._cards[size] = self._card(self._selector.by_size[size])
        return self._cards[size]

    def _card(self, selection: Selection, most: int | None = None) -> Card | None:
        tuning = self._costs.tuning
        price = tuning.points_price * (1 + self._costs.size_price / 4)
        price *= tuning.floor_points_share if self._costs.decider.has_floor else 1
        points = whole_points(selection, most or tuning.most_points, price)
        return make_card(self._name, selection, points, self._candidates, self._locked)

    def _is_real(self) -> bool:
        naming, seen = self._terms.naming, self._selector.by_size
        return bool(self._selector.now.terms) and any(
            seen[0].fit.loss - fit.loss
            > _SIGNIFICANCE + sum(naming[literal >> 1] for term in terms for literal in term)
            for terms, fit, _ in seen.values()
        )


def _can_be_item(node: Formula, room: int, longest: int) -> bool:
    """Counting inside counting is hard to read, so a vote is no item."""
    return (
        isinstance(node, Operator)
        and 0 < depth(node) <= room
        and (count_conditions(node) <= longest or bool(scores(node)))
        and not any(isinstance(each, AtLeast) for each in distinct_nodes(node))
    )
