"""The conditions that a search may use, as bitsets."""

import copy
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

import numpy as np

from ....logic.formula import Formula
from ..kernels.arrays import FORBIDDEN, TILE, to_tiles
from ..kernels.simd import aligned_words
from ..settings import Settings
from ..training import Training
from .families import Family, formula_family
from .numbers import cut_wording
from .offering import Offer
from .quantities import Quantity

#: A quantity, and a better place for one of its cuts.
Move = tuple[Quantity, float]


class Candidates:
    """All conditions on one table. Literal 2i is condition i, and 2i + 1 its complement.

    They never change. A copy with other conditions keeps their numbers, so trees stay valid.
    """

    def __init__(self, training: Training, settings: Settings, poll: Callable[[], None]) -> None:
        self.training, self._negation = training, settings.negation
        self._is_allowed: Callable[[Formula], bool] | None = None
        offer = Offer(training, settings, poll)
        #: The numeric columns that have a cut in every gap between their values.
        self.fully_cut = offer.fully_cut
        self.has_thresholds = any(n_cuts > 1 for n_cuts in offer.n_cuts.values())
        self.has_coarse_cuts = self.has_thresholds and len(self.fully_cut) < len(offer.n_cuts)
        #: The literals on single columns that the language can say.
        self.n_literals = sum(
            len(each.bits) * (1 + bool(each.complement)) for each in offer.singles
        )
        families, n_columns = offer.singles + offer.pairs, len(training.examples.frame.attributes)
        self._lay_out(families, np.log2([n_columns * each.choices for each in families]).tolist())

    def formula(self, literal: int) -> Formula:
        number = bisect_right(self._starts, literal >> 1) - 1
        family = self._families[number]
        wording = family.complement if literal & 1 else family.condition
        assert wording is not None
        return wording.formula((literal >> 1) - self._starts[number])

    def only(self, is_allowed: Callable[[Formula], bool]) -> "Candidates":
        """A copy, and copies of it, in which other literals than the allowed are forbidden."""
        restricted = copy.copy(self)
        restricted._is_allowed, restricted.prices = is_allowed, self.prices.copy()
        restricted._forbid(0)
        return restricted

    def with_formulas(self, formulas: Sequence[Formula]) -> tuple["Candidates", list[int]]:
        """A copy in which any formulas follow as further conditions, and their literals."""
        new = {each: formula_family(self.training, each, self._negation) for each in formulas}
        literals = {formula: 2 * number for number, formula in enumerate(new, len(self.bits))}
        typical = float(self.naming_bits[: len(self.bits)].mean()) if len(self.bits) else 1.0
        names = [each.size * typical for each in new.values()]
        extended = copy.copy(self)
        extended._lay_out([*self._families, *new.values()], [*self._family_names, *names])
        extended.prices[:, : len(self.bits)] = self.prices[:, : len(self.bits)]
        extended._forbid(len(self.bits))
        return extended, [literals[formula] for formula in formulas]

    def with_cuts(self, moves: Iterable[Move]) -> "Candidates":
        """A copy in which the nearest cut has gone to each of the places."""
        moved = copy.copy(self)
        moved._families = list(self._families)
        moved.bits, moved.tiles = aligned_words(*self.bits.shape), aligned_words(*self.tiles.shape)
        moved.bits[:], moved.tiles[:] = self.bits, self.tiles
        for quantity, place in moves:
            for number, family in enumerate(moved._families):
                if family.cuts and family.cuts[0].subject == quantity.subject:
                    moved._move(number, place)
        return moved

    def _forbid(self, first: int) -> None:
        """Forbid what is not allowed, from a condition on."""
        if self._is_allowed is not None:
            for literal in range(2 * first, 2 * len(self.bits)):
                place = literal & 1, literal >> 1
                if self.prices[place] < FORBIDDEN and not self._is_allowed(self.formula(literal)):
                    self.prices[place] = FORBIDDEN

    def _move(self, number: int, place: float) -> None:
        family = self._families[number]
        assert family.cuts is not None
        quantity, cuts = family.cuts[0], family.cuts[1].copy()
        with np.errstate(over="ignore"):
            index = int(np.abs(cuts - place).argmin())
        cuts[index] = place
        condition, price = self._starts[number] + index, family.condition.price
        self.bits[condition] = self.training.covered(quantity.condition(place, is_upper=False))
        self.tiles[condition // TILE, condition % TILE :: TILE] = self.bits[condition]
        self._families[number] = family._replace(
            bits=self.bits[self._starts[number] : self._starts[number + 1]],
            condition=cut_wording(quantity, cuts, False, price),
            complement=cut_wording(quantity, cuts, True, price),
            cuts=(quantity, cuts),
        )

    def _lay_out(self, families: list[Family], names: list[float]) -> None:
        """Number the families' conditions, each family's named by so many bits."""
        counts = [len(each.bits) for each in families]
        n_conditions, filling = sum(counts), -sum(counts) % TILE
        self._starts, self._family_names = [0, *accumulate(counts)], names
        self._families: list[Family] = []
        self.bits = aligned_words(n_conditions, self.training.layout.n_words)
        #: [negated, condition], relative to a plain condition's. Forbidden ones fill the last tile.
        self.prices = np.full((2, n_conditions + filling), FORBIDDEN)
        for start, family in zip(self._starts, families, strict=False):
            own = slice(start, start + len(family.bits))
            self.bits[own], self.prices[0, own] = family.bits, family.condition.price
            if family.complement:
                self.prices[1, own] = family.complement.price
            self._families.append(family._replace(bits=self.bits[own]))
        self.tiles = to_tiles(self.bits)

        counts.append(filling)
        #: [condition]: the bits that tell it from the others that could fit noise as well.
        self.naming_bits = np.repeat([*names, 0.0], counts)
        #: [condition]: what it adds to `n_conditions`.
        self.sizes = np.repeat([*(each.size for each in families), 1], counts)
        numbers: dict[tuple[str, ...], int] = {}
        kinds = [numbers.setdefault(each.columns, len(numbers)) for each in families]
        #: [condition]: one number for all that read the same columns, and -1 in the filling.
        self.family = np.repeat([*kinds, -1], counts)
