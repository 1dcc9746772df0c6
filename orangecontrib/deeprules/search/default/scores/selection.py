"""Which items a score gets: terms are added, swapped and dropped while that pays."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..kernels.arrays import FORBIDDEN
from ..tuning.scores import ScoreTuning
from .logistic import Fit, Logistic
from .terms import Term, Terms, joined

#: Proposals that are kept from one step to the next.
_KEPT = 40
#: Proposals in a row that may fail when fitted, before the estimates are taken to be spent.
_FAILURES = 3


class Selection(NamedTuple):
    terms: tuple[Term, ...]
    fit: Fit
    size: int


class Step(NamedTuple):
    """A term to add, the position of an item to drop, or both."""

    added: Term | None
    dropped: int | None


class Selector:
    """The search for one score's items, from the `flat` fit of the intercept alone."""

    def __init__(
        self,
        terms: Terms,
        logistic: Logistic,
        flat: Fit,
        tuning: ScoreTuning,
        most_conditions: int,
        poll: Callable[[], None],
    ) -> None:
        self._terms, self._logistic, self._tuning, self._poll = terms, logistic, tuning, poll
        self._most_conditions = most_conditions
        self.now = Selection((), flat, 0)
        #: The best selection that was seen of each size.
        self.by_size = {0: self.now}
        self._proposals: dict[Term, None] = {}
        self._scanned: set[Term] = set()
        self._refused: set[Term] = set()
        self._turned: set[Term] = set()

    def run(self, first: list[Term]) -> None:
        """Search until no step pays even after a new scan of every item's rows."""
        for given in first:
            self.now = self._after(self.now, Step(given, None))
            self._note(self.now)
        rescans, failures = self._tuning.rescans, 0
        for _ in range(4 * self._most_conditions):
            self._poll()
            self._propose()
            step = self._best_drop() or self._best_addition()
            if step and self._take(step):
                failures = 0
            elif step and failures < _FAILURES:
                failures += 1
            elif any(map(self._take, self._turns())):
                failures = 0
            elif rescans:
                rescans, failures = rescans - 1, 0
                self._scanned.clear()
            else:
                break

    def shrink(self) -> None:
        """Note the smaller selections that are left when the least useful items go in turn."""
        selection = self.now
        while len(selection.terms) > 1:
            self._poll()
            fit, sizes = selection.fit, [self._terms.facts(term).size for term in selection.terms]
            worth = (fit.weights**2 / fit.covariance.diagonal())[1:] / sizes
            selection = self._after(selection, Step(None, int(worth.argmin())))
            self._note(selection)

    def _propose(self) -> None:
        new = [term for term in self.now.terms if term not in self._scanned]
        self._scanned.update(new)
        for term in new:
            self._proposals.update(dict.fromkeys(self._terms.neighbours(term)))
        self._proposals.update(dict.fromkeys(self._terms.promising(self.now.fit, new)))

    def _best_drop(self) -> Step | None:
        terms, fit, _ = self.now
        gains = (
            self._prices(self.now)
            - ((fit.weights + fit.step) ** 2 / fit.covariance.diagonal())[1:] / 2
        )
        if terms and gains.max() > 0 and terms[gains.argmax()] not in self._refused:
            return Step(None, int(gains.argmax()))
        return None

    def _best_addition(self) -> Step | None:
        """The proposal that gains most, alone or for an item, by a quadratic model of the loss."""
        terms, fit, size = self.now
        new = [each for each in self._proposals if each not in self._refused and each not in terms]
        if not new:
            return None
        down, up, sizes = np.array([self._terms.facts(term) for term in new]).T
        weight, curvature, explained, is_said = self._logistic.widened(fit, self._terms.rows(new))
        added = weight**2 * curvature / 2 - np.where(weight > 0, up, down)
        moved = ((fit.weights + fit.step) - explained * weight[:, None])[:, 1:]
        spread = (fit.covariance.diagonal() + explained**2 / curvature[:, None])[:, 1:]
        swapped = added[:, None] + self._prices(self.now) - moved**2 / (2 * spread)
        # A term that the items already say would only share their penalty. It may replace one.
        gains = np.column_stack(
            [swapped - self._tuning.swap_price, np.where(is_said, -np.inf, added)]
        )
        freed = [*(self._terms.facts(term).size for term in terms), 0]
        growth = sizes[:, None] - freed
        gains[size + growth > max(self._most_conditions, size)] = -np.inf
        # A long term would gain most at first, by saying badly what several short ones say well.
        gains /= np.where(gains > 0, np.maximum(growth, 1) ** self._tuning.growth_power, 1)
        ranking = np.argsort(-gains.max(axis=1), kind="stable").tolist()
        self._proposals = dict.fromkeys(new[index] for index in ranking[:_KEPT])
        best, dropped = ranking[0], int(gains[ranking[0]].argmax())
        if gains[best, dropped] <= 0:
            return None
        return Step(new[best], dropped if dropped < len(terms) else None)

    def _turns(self) -> Iterator[Step]:
        """Swaps that say the same with smaller weights, where one item undoes much of another.

        With 3 points for a and -3 for (a and b), that is 3 for (a and not b).
        """
        terms, weights = self.now.terms, self.now.fit.weights[1:].tolist()
        known = dict(zip(terms, weights, strict=True))
        known.update({(term[0] ^ 1,): -known[term] for term in terms if len(term) == 1})
        for index, term in enumerate(terms):
            for literal in term:
                rest = tuple(other for other in term if other != literal)
                turned, base = joined(rest, literal ^ 1), known.get(rest, 0)
                if abs(base + weights[index]) < 0.8 * abs(base) and turned not in self._turned:
                    self._turned.add(turned)
                    yield Step(turned, index)

    def _after(self, old: Selection, step: Step) -> Selection:
        terms = [term for index, term in enumerate(old.terms) if index != step.dropped]
        rows = None if step.added is None else self._terms.rows([step.added])
        fit = self._logistic.refit(
            old.fit, rows, None if step.dropped is None else step.dropped + 1
        )
        terms += [step.added] if step.added else []
        return Selection(tuple(terms), fit, sum(self._terms.facts(term).size for term in terms))

    def _take(self, step: Step) -> bool:
        """Make a step if it truly pays. Otherwise it is not proposed again."""
        changed = self._after(self.now, step)
        # A turn leaves an item to be dropped, so it may cost a little by itself.
        allowance = self._tuning.contrary_price if step.added in self._turned else -0.01
        if self._cost(changed) >= self._cost(self.now) + allowance:
            self._refused.add(step.added or self.now.terms[step.dropped or 0])
            return False
        self.now = changed
        self._note(changed)
        return True

    def _prices(self, selection: Selection) -> np.ndarray:
        facts = map(self._terms.facts, selection.terms)
        signed = zip(facts, selection.fit.weights[1:].tolist(), strict=True)
        return np.array([each.up if weight > 0 else each.down for each, weight in signed])

    @property
    def price(self) -> float:
        """What the present items had to gain."""
        return float(self._prices(self.now).sum())

    def _cost(self, selection: Selection) -> float:
        return selection.fit.loss + self._prices(selection).sum()

    def _note(self, selection: Selection) -> None:
        rival = self.by_size.get(selection.size)
        if self._cost(selection) < (self._cost(rival) if rival else FORBIDDEN):
            self.by_size[selection.size] = selection
