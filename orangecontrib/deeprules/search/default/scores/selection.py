"""Which items a score gets: terms are added, swapped and dropped while that pays.

A *term* is a conjunction of literals. With negative points it stands for the opposite disjunction.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from ..conditions.candidates import Candidates
from ..kernels.arrays import FORBIDDEN
from ..tuning.scores import ScoreTuning
from .logistic import Fit, Logistic

Term = tuple[int, ...]

#: How far a threshold is tried from where it is, in cuts.
_SHIFTS = (-6, -2, -1, 1, 2, 6)
#: Proposals that a scan of all rows gives, that one of a term's rows gives, and that are kept.
_SINGLES, _PER_TERM, _KEPT = 16, 3, 40
#: Proposals in a row that may fail when fitted, before the estimates are taken to be spent.
_FAILURES = 3
#: The price of a term that must stay, which no step can make up for.
_LOCKED = -1e6


class Selection(NamedTuple):
    terms: tuple[Term, ...]
    fit: Fit
    size: int


class Bounds(NamedTuple):
    size: int
    longest_term: int
    #: The conditions from this one on are whole formulas, which join no term.
    n_plain: int
    #: What any condition costs, in nats, for being one more to read.
    size_price: float
    #: A factor on what conditions must prove.
    thrift: float
    #: [condition]: 1 or -1 if the target's probability may only rise, or fall, where it is true.
    slopes: np.ndarray
    #: Terms that must stay.
    locked: Collection[Term] = ()


class Selector:
    """The search for one score's items among the rows that are `present`."""

    def __init__(
        self,
        candidates: Candidates,
        logistic: Logistic,
        start: Fit,
        bounds: Bounds,
        tuning: ScoreTuning,
        poll: Callable[[], None],
    ) -> None:
        self._bits, self._logistic, self._present = candidates.bits, logistic, start.sets[0]
        self._bounds, self._tuning, self._poll = bounds, tuning, poll
        n = len(self._bits)
        self._family, self._sizes = candidates.family[:n].tolist(), candidates.sizes[:n].tolist()
        self._starts = np.flatnonzero(np.diff(candidates.family[:n], prepend=-2))
        self._can_say = (candidates.prices[:, :n] < FORBIDDEN).T.ravel().tolist()
        self._slopes = (bounds.slopes[:n, None] * [1, -1]).ravel().tolist()
        self.now = Selection((), start, 0)
        #: The best selection that was seen of each size.
        self.by_size = {0: self.now}
        #: [condition]: in nats, the bits that name it.
        self.naming = candidates.naming_bits[:n] * np.log(2)
        self._prices, self._leanings = self._price_conditions(candidates.prices[:, :n].min(axis=0))
        self._price_list = self._prices.tolist()
        self._facts: dict[Term, tuple[float, float, int]] = {}
        self._proposals: dict[Term, None] = {}
        self._scanned: set[Term] = set()
        self._refused: set[Term] = set()
        self._turned: set[Term] = set()

    def run(self, first: list[Term]) -> None:
        """Search until no step pays even after a new scan of every term's rows."""
        for given in first:
            self.now = self._changed(self.now, given, None)
            self._note(self.now)
        rescans, failures = self._tuning.rescans, 0
        for _ in range(4 * self._bounds.size + 8):
            self._poll()
            self._propose()
            term, dropped, gain = self._best_step()
            if gain > 0 and self._take(term, dropped):
                failures = 0
            elif gain > 0 and failures < _FAILURES:
                failures += 1
            elif any(self._take(*step) for step in self._turns()):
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
            fit = selection.fit
            sizes = [self._about(term)[2] for term in selection.terms]
            worth = (fit.weights**2 / fit.covariance.diagonal())[1:] / sizes
            selection = self._changed(selection, None, int(worth.argmin()))
            self._note(selection)

    def _price_conditions(self, relative: np.ndarray) -> tuple[np.ndarray, list[float]]:
        """[condition]: what it must gain, and which way it leans by itself, from -1 to 1.

        A column that says something alone is likely to matter, so its conditions need less proof.
        """
        tuning = self._tuning
        gains, signs = self._split_gains(self._present[None])
        lengths = np.diff(self._starts, append=len(gains))
        best = np.repeat(np.maximum.reduceat(gains[:, 0], self._starts), lengths)
        naming = self.naming / np.where(np.arange(len(best)) < self._bounds.n_plain, 1, self._sizes)
        belief = np.clip((best - tuning.doubt * naming) / (naming + 1), 0, 1)
        strict = np.maximum(naming + tuning.strict_margin, tuning.item_price)
        proof = belief * tuning.item_price + (1 - belief) * strict
        leanings = signs[:, 0] * np.minimum(gains[:, 0] / (naming + 1), 1)
        prices = relative * (proof * self._bounds.thrift + self._bounds.size_price)
        return prices, (leanings[:, None] * [1, -1]).ravel().tolist()

    def _split_gains(self, regions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[condition, region]: about the nats that splitting the region gains, and in which way."""
        planes, logistic = self.now.fit.planes, self._logistic
        total, all_sizes = logistic.residuals(planes, self._present[None], regions)
        inside, sizes = logistic.residuals(planes, self._bits, regions)
        share = sizes / (all_sizes + 1e-9)
        excess = inside - share * total
        # A residual's expected size is twice its variance.
        return excess**2 / (sizes * (1 - share) + 2 * logistic.ridge), np.sign(excess)

    def _propose(self) -> None:
        """Scan all rows, and those of each new term and of what is left of it without a literal."""
        bases: list[Term] = [()]
        for term in self.now.terms:
            if term not in self._scanned:
                self._scanned.add(term)
                self._proposals.update(dict.fromkeys(self._neighbours(term)))
                if len(term) < self._bounds.longest_term and term[0] >> 1 < self._bounds.n_plain:
                    bases += [term, (term[0] ^ 1,)] if len(term) == 1 else [term]
        gains = self._split_gains(self._rows_of(bases))[0] - self._prices[:, None]
        gains[self._bounds.n_plain :, 1:] = -np.inf
        stops = [*self._starts[1:].tolist(), len(gains)]
        by_family = np.maximum.reduceat(gains, self._starts)
        for base, own, families in zip(bases, gains.T, by_family.T, strict=True):
            for family in np.argsort(-families)[: _PER_TERM if base else _SINGLES].tolist():
                start = self._starts.item(family)
                literal = 2 * (start + int(own[start : stops[family]].argmax()))
                for each in (literal, literal + 1) if base else (literal,):
                    self._proposals[tuple(sorted({*base, each}))] = None

    def _neighbours(self, term: Term) -> Iterator[Term]:
        for literal in term:
            rest = [other for other in term if other != literal]
            if rest:
                yield tuple(rest) if len(rest) > 1 else (rest[0] & ~1,)
                yield tuple(sorted({*rest, literal ^ 1}))
            for shift in _SHIFTS:
                near = (literal >> 1) + shift
                if 0 <= near < len(self._bits) and self._family[near] == self._family[literal >> 1]:
                    yield tuple(sorted({*rest, literal + 2 * shift}))

    def _turns(self) -> Iterator[tuple[Term, int]]:
        """Swaps that say the same with smaller weights, where one item undoes much of another.

        With 3 points for a and -3 for (a and b), that is 3 for (a and not b).
        """
        terms, weights = self.now.terms, self.now.fit.weights[1:].tolist()
        known = dict(zip(terms, weights, strict=True))
        known.update({(term[0] ^ 1,): -known[term] for term in terms if len(term) == 1})
        for index, term in enumerate(terms):
            for literal in term:
                rest = tuple(other for other in term if other != literal)
                turned, base = tuple(sorted({*rest, literal ^ 1})), known.get(rest, 0)
                if abs(base + weights[index]) < 0.8 * abs(base) and turned not in self._turned:
                    self._turned.add(turned)
                    yield turned, index

    def _rows_of(self, terms: list[Term]) -> np.ndarray:
        rows = np.tile(self._present, (len(terms), 1))
        for position in range(max(map(len, terms), default=0)):
            which = [index for index, term in enumerate(terms) if len(term) > position]
            literals = np.array([terms[index][position] for index in which])
            rows[which] &= self._bits[literals >> 1] ^ -(literals & 1)[:, None]
        return rows

    def _about(self, term: Term) -> tuple[float, float, int]:
        """A term's price with negative points and with positive ones, and its size."""
        if (known := self._facts.get(term)) is None:
            tuning = self._tuning
            size = sum(self._sizes[literal >> 1] for literal in term)
            is_whole = term[-1] >> 1 >= self._bounds.n_plain
            price = tuning.term_price * ((size if is_whole else len(term)) - 1)
            down = up = price + sum(self._price_list[literal >> 1] for literal in term)
            for literal in term:
                leaning, slope = self._leanings[literal], self._slopes[literal]
                down += tuning.contrary_price * max(leaning, 0) + FORBIDDEN * (slope > 0)
                up += tuning.contrary_price * max(-leaning, 0) + FORBIDDEN * (slope < 0)
            can_say = any(all(self._can_say[each ^ flip] for each in term) for flip in (0, 1))
            if not can_say or (is_whole and len(term) > 1):
                down = up = FORBIDDEN
            if term in self._bounds.locked:
                down = up = _LOCKED
            known = self._facts[term] = down, up, size
        return known

    def _prices_of(self, terms: tuple[Term, ...], weights: np.ndarray) -> list[float]:
        signs = (weights[1:] > 0).tolist()
        return [self._about(term)[is_up] for term, is_up in zip(terms, signs, strict=True)]

    def _best_step(self) -> tuple[Term | None, int | None, float]:
        """The term to add and the item to drop that gain most, by a quadratic model of the loss."""
        terms, fit, size = self.now
        weights, spread = (fit.weights + fit.step)[1:], fit.covariance.diagonal()[1:]
        refunds = np.array(self._prices_of(terms, fit.weights))
        drops = refunds - weights**2 / (2 * spread)
        if len(drops) and drops.max() > 0 and terms[drops.argmax()] not in self._refused:
            return None, int(drops.argmax()), drops.max()

        new = [each for each in self._proposals if each not in self._refused and each not in terms]
        if not new:
            return None, None, 0.0
        down, up, sizes = np.array([self._about(term) for term in new]).T
        rows, logistic = self._rows_of(new), self._logistic
        shared = logistic.variances(fit.planes, rows, fit.sets)
        residual, magnitude = (
            each[:, 0] for each in logistic.residuals(fit.planes, rows, fit.sets[:1])
        )
        explained = shared @ fit.covariance
        own = np.maximum(shared[:, 0] - (explained * shared).sum(axis=1), 0)
        # Where a small group is far from what was expected, the loss soon curves more steeply.
        steeper = np.sqrt(np.maximum(magnitude / (2 * shared[:, 0] + 1e-3), 1))
        curvature = own * steeper + logistic.ridge
        weight = (residual - shared @ fit.step) / curvature
        added = weight**2 * curvature / 2 - np.where(weight > 0, up, down)

        moved = weights - explained[:, 1:] * weight[:, None]
        lost = moved**2 / (2 * (spread + explained[:, 1:] ** 2 / curvature[:, None]))
        gains = np.column_stack([added[:, None] + refunds - lost - self._tuning.swap_price, added])
        # A term that the items already say would only share their penalty. It may replace one.
        gains[own < 1.05 * logistic.ridge * (explained[:, 1:] ** 2).sum(axis=1), -1] = -np.inf
        freed = [*(self._about(term)[2] for term in terms), 0]
        gains[size + sizes[:, None] - freed > self._bounds.size] = -np.inf
        ranking = np.argsort(-gains.max(axis=1), kind="stable").tolist()
        self._proposals = dict.fromkeys(new[index] for index in ranking[:_KEPT])
        dropped = int(gains[ranking[0]].argmax())
        return new[ranking[0]], dropped if dropped < len(terms) else None, gains[ranking[0]].max()

    def _changed(self, old: Selection, term: Term | None, dropped: int | None) -> Selection:
        terms, sets, weights = list(old.terms), old.fit.sets, old.fit.weights + old.fit.step
        covariance = old.fit.covariance
        if term is not None:
            rows, logistic = self._rows_of([term]), self._logistic
            shared = logistic.variances(old.fit.planes, rows, sets)[0]
            explained = covariance @ shared
            residual, magnitude = logistic.residuals(old.fit.planes, rows, sets[:1])
            curvature = max(shared[0] - explained @ shared, 0) + logistic.ridge
            curvature *= max(magnitude.item() / (2 * shared[0] + 1e-3), 1) ** 0.5
            change = np.append(-explained, 1)
            terms, sets = [*terms, term], np.concatenate([sets, rows])
            weight = np.clip((residual.item() - shared @ old.fit.step) / curvature, -4, 4)
            weights = np.append(weights, 0) + weight * change
            covariance = np.outer(change, change) / curvature
            covariance[:-1, :-1] += old.fit.covariance
        if dropped is not None:
            kept = np.arange(len(sets)) != dropped + 1
            ties = covariance[dropped + 1]
            weights = (weights - ties * weights[dropped + 1] / ties[dropped + 1])[kept]
            sets = sets[kept]
            del terms[dropped]
        size = sum(self._about(each)[2] for each in terms)
        return Selection(tuple(terms), self._logistic.fit(sets, weights), size)

    def _take(self, term: Term | None, dropped: int | None) -> bool:
        """Make a step if it truly pays. Otherwise it is not proposed again."""
        changed = self._changed(self.now, term, dropped)
        # A turn leaves an item to be dropped, so it may cost a little by itself.
        allowance = self._tuning.contrary_price if term in self._turned else -0.01
        if self._cost(changed) >= self._cost(self.now) + allowance:
            self._refused.add(self.now.terms[dropped or 0] if term is None else term)
            return False
        self.now = changed
        self._note(changed)
        return True

    def _cost(self, selection: Selection) -> float:
        return selection.fit.loss + sum(self._prices_of(selection.terms, selection.fit.weights))

    def _note(self, selection: Selection) -> None:
        rival = self.by_size.get(selection.size)
        if self._cost(selection) < (self._cost(rival) if rival else FORBIDDEN):
            self.by_size[selection.size] = selection
