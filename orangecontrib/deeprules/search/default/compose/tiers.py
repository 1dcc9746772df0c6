"""Tiers of risk: branches are split while their rows differ by more than chance."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....logic.formula import ALWAYS, Formula
from ..conditions.candidates import Candidates
from ..costs import Costs, Draft, entropy
from ..scores.cards import Card
from .splits import Limb, Tests, new_tests, own_tests, split

#: The best splits by gain, of which the cheapest to say is taken.
_FINALISTS = 4
#: Of two ways to say one split, that which names the riskier rows wins by this share of a price:
#: less than a negation costs or, if the analyst named the class, more.
_TIE_BREAK = {False: 0.001, True: 0.05}


class _Offer(NamedTuple):
    profit: float = 0.0
    halves: tuple[Limb, ...] = ()


class Splitter:
    """Splits by the totals of `cards`, by the formulas' own parts, and by any `candidates`.

    `spare` formulas are not in the list, and may be split by at their full size. `strictness` is a
    factor on what a new condition must prove.
    """

    def __init__(
        self,
        costs: Costs,
        formulas: Sequence[Formula],
        cards: Sequence[Card],
        candidates: Candidates,
        poll: Callable[[], None],
        spare: Sequence[Formula] = (),
        strictness: float = 1.0,
    ) -> None:
        self._costs, self._formulas, self._cards = costs, formulas, cards
        self._candidates, self._poll, self._spare = candidates, poll, spare
        self._strictness = strictness
        taken = np.array(costs.routed(formulas))
        later = costs.present & ~np.bitwise_or.accumulate(taken)
        self._limbs = list(map(Limb, [*formulas, ALWAYS], taken, costs.tables(taken), later))

    def drafts(self) -> Iterator[Draft]:
        """The list as it is, and then after each split, the most profitable first."""
        limbs, costs = self._limbs, self._costs
        yield _draft(limbs)
        offers = [self._best(limb) for limb in limbs] if costs.settings.uses("tiers") else []
        while offers:
            if costs.decider.has_floor:
                yield from self.at_floor()
            index = max(range(len(offers)), key=lambda each: offers[each].profit)
            if not (halves := offers[index].halves):
                return
            limbs[index : index + 1] = halves
            yield _draft(limbs)
            offers[index : index + 1] = map(self._best, halves)

    def at_floor(self) -> Iterator[Draft]:
        """The list with the branch at a goal's floor split so as to meet it most closely."""
        costs, decider, limbs = self._costs, self._costs.decider, self._limbs
        expected = costs.expected(_draft(limbs))
        index, flagged = decider.marginal(expected)
        limb, proof = limbs[index], costs.tuning.floor_proof
        for tests in self._tests:
            sides, gains, is_riskier = tests.on(limb, costs)
            # A floor that is missed must not be reached by a group that chance picked.
            bar = np.maximum(tests.prices, proof) if decider.regret(expected) > 1 else proof
            (able,) = np.nonzero(is_riskier & (gains > bar) & np.isfinite(tests.prices))
            if not len(able):
                continue
            # The best of many splits flatters its rows, so each is drawn toward the whole branch.
            trust = (1 - proof / gains[able])[:, None]
            own = sides[able] / np.maximum(limb.table, 1e-12)
            even = sides[able].sum(axis=1, keepdims=True) / limb.table.sum()
            found = expected[index] * (trust * own + (1 - trust) * even)
            number = able.item(decider.regrets(flagged + found, expected.sum(axis=0)).argmin())
            if halves := split(limb, tests.formula(number), tests.rows(number), costs):
                yield _draft([*limbs[:index], *halves[:2], *limbs[index + 1 :]])

    def _best(self, limb: Limb) -> _Offer:
        costs, best = self._costs, _Offer()
        if entropy(limb.table) <= costs.size_price + costs.tuning.total_proof:
            return best
        self._poll()
        for tests in self._tests:
            _, gains, is_riskier = tests.on(limb, costs)
            bonus = _TIE_BREAK[costs.settings.target is not None] * costs.size_price
            profits = gains - tests.prices + bonus * is_riskier
            for number in np.argsort(-profits, kind="stable")[:_FINALISTS].tolist():
                if profits[number] <= best.profit:
                    break
                if halves := split(limb, tests.formula(number), tests.rows(number), costs):
                    profit = profits[number] - halves[2] * costs.size_price
                    best = _Offer(profit, halves[:2]) if profit > best.profit else best
        return best

    @cached_property
    def _tests(self) -> list[Tests]:
        own = own_tests(self._costs, self._formulas, self._cards, self._spare)
        new = new_tests(self._costs, self._candidates, len(self._formulas) + 1, self._strictness)
        return [own, new] if own else [new]


def _draft(limbs: Sequence[Limb]) -> Draft:
    return Draft.of([limb.formula for limb in limbs[:-1]], np.array([limb.table for limb in limbs]))
