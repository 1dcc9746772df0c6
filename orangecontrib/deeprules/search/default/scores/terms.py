"""Terms, the items of a score while it is sought: their rows, their prices and their neighbours.

A term is a conjunction of literals. With negative points it stands for the opposite disjunction.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..conditions.candidates import Candidates
from ..costs import Costs
from ..kernels.arrays import FORBIDDEN
from .logistic import Fit, Logistic

Term = tuple[int, ...]

#: How far a threshold is tried from where it is, in cuts.
_SHIFTS = (-6, -2, -1, 1, 2, 6)
#: The price of a term that must stay, which no step can make up for.
_LOCKED = -1e6


class Bounds(NamedTuple):
    longest_term: int
    #: The conditions from this one on are whole formulas, which join no term.
    n_plain: int
    #: [condition]: 1 or -1 if the target's probability may only rise, or fall, where it is true.
    slopes: np.ndarray
    #: Terms that must stay.
    locked: Collection[Term] = ()


class Facts(NamedTuple):
    """What a term must gain with negative points and with positive ones, and its size."""

    down: float
    up: float
    size: int


class Terms:
    """All terms on the rows of `flat`, which is the fit of the intercept alone."""

    def __init__(
        self, candidates: Candidates, logistic: Logistic, flat: Fit, bounds: Bounds, costs: Costs
    ) -> None:
        self._bits, self._logistic, self._present = candidates.bits, logistic, flat.sets[0]
        self._bounds, self._tuning = bounds, costs.tuning
        n = len(self._bits)
        self._family, self._sizes = candidates.family[:n].tolist(), candidates.sizes[:n].tolist()
        self._starts = np.flatnonzero(np.diff(candidates.family[:n], prepend=-2))
        self._can_say = (candidates.prices[:, :n] < FORBIDDEN).T.ravel().tolist()
        self._slopes = np.outer(bounds.slopes[:n], [1, -1]).ravel().tolist()
        #: [condition]: the nats that name it.
        self.naming = candidates.naming_bits[:n] * np.log(2)
        proofs, self._leanings = self._proofs(flat)
        relative = candidates.prices[:, :n].min(axis=0)
        # A weak item harms a score far less than a weak condition does a formula.
        thrift = min(costs.settings.thrift, costs.settings.thrift**3)
        self._prices = relative * (proofs * thrift + costs.size_price)
        self._facts: dict[Term, Facts] = {}

    def _proofs(self, flat: Fit) -> tuple[np.ndarray, list[float]]:
        """What each condition must gain, and which way each literal leans alone, from -1 to 1.

        A column that says something alone is likely to matter, so its conditions need less proof.
        """
        tuning = self._tuning
        gains, signs = (each[:, 0] for each in self._split_gains(flat, self._present[None]))
        lengths = np.diff(self._starts, append=len(gains))
        best = np.repeat(np.maximum.reduceat(gains, self._starts), lengths)
        naming = self.naming / np.where(np.arange(len(best)) < self._bounds.n_plain, 1, self._sizes)
        belief = np.clip((best - tuning.doubt * naming) / (naming + 1), 0, 1)
        strict = np.maximum(naming - tuning.leniency, tuning.item_price)
        leanings = np.outer(signs * np.minimum(gains / (naming + 1), 1), [1, -1])
        return belief * tuning.item_price + (1 - belief) * strict, leanings.ravel().tolist()

    def facts(self, term: Term) -> Facts:
        if term not in self._facts:
            tuning, is_whole = self._tuning, term[-1] >> 1 >= self._bounds.n_plain
            size = sum(self._sizes[literal >> 1] for literal in term)
            down = up = tuning.term_price * ((size if is_whole else len(term)) - 1)
            for literal in term:
                price = self._prices.item(literal >> 1)
                leaning, slope = self._leanings[literal], self._slopes[literal]
                down += price + tuning.contrary_price * max(leaning, 0) + FORBIDDEN * (slope > 0)
                up += price + tuning.contrary_price * max(-leaning, 0) + FORBIDDEN * (slope < 0)
            can_say = any(all(self._can_say[each ^ flip] for each in term) for flip in (0, 1))
            if term in self._bounds.locked:
                down = up = _LOCKED
            elif not can_say or (is_whole and len(term) > 1):
                down = up = FORBIDDEN
            self._facts[term] = Facts(down, up, size)
        return self._facts[term]

    def rows(self, terms: Sequence[Term]) -> np.ndarray:
        """[term, word]"""
        rows = np.tile(self._present, (len(terms), 1))
        for position in range(max(map(len, terms), default=0)):
            which = [index for index, term in enumerate(terms) if len(term) > position]
            literals = np.array([terms[index][position] for index in which])
            rows[which] &= self._bits[literals >> 1] ^ -(literals & 1)[:, None]
        return rows

    def neighbours(self, term: Term) -> Iterator[Term]:
        """The term without a literal, with its opposite, or with a nearby one on its column."""
        for literal in term:
            rest = [other for other in term if other != literal]
            if rest:
                yield tuple(rest) if len(rest) > 1 else (rest[0] & ~1,)
                yield joined(rest, literal ^ 1)
            for shift in _SHIFTS:
                near = (literal >> 1) + shift
                if 0 <= near < len(self._bits) and self._family[near] == self._family[literal >> 1]:
                    yield joined(rest, literal + 2 * shift)

    def promising(self, fit: Fit, items: Sequence[Term]) -> Iterator[Term]:
        """Single conditions, and the `items` with one literal more, that look best to a scan."""
        bounds, tuning = self._bounds, self._tuning
        bases: list[Term] = [()]
        for term in items:
            if len(term) < bounds.longest_term and term[0] >> 1 < bounds.n_plain:
                bases += [term, (term[0] ^ 1,)] if len(term) == 1 else [term]
        gains = self._split_gains(fit, self.rows(bases))[0] - self._prices[:, None]
        gains[bounds.n_plain :, 1:] = -np.inf
        starts = [*self._starts.tolist(), len(gains)]
        by_family = np.maximum.reduceat(gains, self._starts)
        for base, own, families in zip(bases, gains.T, by_family.T, strict=True):
            best = np.argsort(-families, kind="stable")
            for family in best[: tuning.leads_per_item if base else tuning.leads].tolist():
                start, stop = starts[family : family + 2]
                literal = 2 * (start + int(own[start:stop].argmax()))
                yield joined(base, literal)
                if base:
                    yield joined(base, literal + 1)

    def _split_gains(self, fit: Fit, regions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[condition, region]: about the nats that splitting the region gains, and in which way."""
        total, all_sizes = self._logistic.residuals(fit.planes, self._present[None], regions)
        inside, sizes = self._logistic.residuals(fit.planes, self._bits, regions)
        share = sizes / (all_sizes + 1e-9)
        excess = inside - share * total
        # A residual's expected size is twice its variance.
        return excess**2 / (sizes * (1 - share) + 2 * self._logistic.ridge), np.sign(excess)


def joined(literals: Sequence[int], literal: int) -> Term:
    return tuple(sorted({*literals, literal}))
