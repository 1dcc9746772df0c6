"""What a condition costs, in the bits of the errors that it must put right.

The constants were fitted to cross-validated accuracy and size over many tables.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..conditions.candidates import Candidates
from ..kernels.arrays import HALF, LOW, Limits, Rows
from ..kernels.simd import aligned_words
from ..kernels.tables import tally_present
from ..settings import MAX_DEPTH, Settings
from ..training import Task

# The usual price: what it is with 512 literals and 512 bits to explain, and what it gains with
# each doubling of either.
_PRICE, _PER_LITERALS, _PER_CLASS_BITS = 9.5, 0.8, 1.2
_LOWEST_PRICE = 2.5
# With many classes each has few rows, and needs its conditions more. So many more halve the price.
_CLASSES_TO_HALVE, _LEAST_CLASS_FACTOR = 20, 0.45
#: What each bit of error that remains adds to the price: noisy tables get short formulas.
_NOISE_PRICE = 0.001
#: What a condition pays or saves for going against or with its own correlation with the class.
_DIRECTION_PRICE = 0.4
#: The exact stage's price, as a share of the bits that name a literal.
_EXACT = 0.85
#: An operator's price as a share of a condition's: usually, and in the exact stage.
_GATE, _EXACT_GATE = 0.4, 0.1
_ACCURACY_SHARE = 0.5
_LONGEST_TERM = 8
#: The bits for a condition's sign and its place in a formula.
_PLACE_BITS = 2.5


class Tariff(NamedTuple):
    price: float
    #: An operator's price, and the next one, as shares of a condition's.
    gate: float
    direction: float
    #: What each bit of error adds to the price.
    noise: float
    #: The share of the right-or-wrong code. Without it, a formula may describe a mere risk.
    accuracy_share: float
    #: Whether each condition also pays its own `naming_bits`, less those of a typical one.
    is_by_name: bool = False

    def at(self, errors: float) -> float:
        return self.price + self.noise * errors


class Pricing:
    """The tariffs for describing one class among the rows that are `present`."""

    def __init__(
        self,
        candidates: Candidates,
        settings: Settings,
        present: np.ndarray,
        target: int,
        max_size: int,
    ) -> None:
        self._candidates, self._settings, self._max_size = candidates, settings, max_size
        weight, self._loss = candidates.training.weigh(present, target)
        sizes = candidates.sizes.astype(np.int64)
        self._rows = Rows(candidates.bits, candidates.tiles, present, weight, sizes)
        total, unit = self._loss.total, self._loss.unit
        sides = (total >> HALF) * unit, (total & LOW) * unit
        #: The bits that the classes take with no formula.
        self.class_bits = sum(side * math.log2(sum(sides) / side) for side in sides)

        shares = candidates.training.class_counts(candidates.training.all_rows)
        shares = shares[shares > 0] / shares.sum()
        self._is_multiclass = len(shares) > 2
        extra_classes = max(math.exp(-shares @ np.log(shares)) - 2, 0)
        naming_bits = math.log2(max(candidates.n_literals, 2))
        price = _PRICE + _PER_LITERALS * (naming_bits - 9)
        price += _PER_CLASS_BITS * (math.log2(self.class_bits + 1) - 9)
        price *= max(1 / (1 + extra_classes / _CLASSES_TO_HALVE), _LEAST_CLASS_FACTOR)
        price = max(price, _LOWEST_PRICE) * settings.thrift
        noise = _NOISE_PRICE * settings.thrift**3 * settings.uses("price by noise")
        direction = _DIRECTION_PRICE * settings.uses("price by direction")

        self.usual = Tariff(price, _GATE, direction, noise, _ACCURACY_SHARE)
        low_price = min(price, _EXACT * (naming_bits + 1) * settings.thrift)
        #: Low and even, for classes that a formula describes without error.
        self.exact = self.usual._replace(price=low_price, gate=_EXACT_GATE, direction=0)
        self._typical_name = float(candidates.naming_bits[: len(candidates.bits)].mean())
        #: The bits that name a condition and its place. Noise seldom pays for them.
        self.strict = Tariff(self._typical_name + _PLACE_BITS, 0, 0, 0, 0.0, is_by_name=True)

    def task(self, tariff: Tariff, errors: float) -> Task:
        """The task under a tariff, for formulas that leave about so many bits of error."""
        settings, price = self._settings, tariff.at(errors)
        majority = self._is_multiclass and tariff.accuracy_share > 0
        loss = self._loss._replace(accuracy_share=tariff.accuracy_share, majority=majority)
        longest = _LONGEST_TERM if settings.uses("grown terms") else 1
        bounds = self._max_size, settings.depth_limit, MAX_DEPTH * settings.at_least, longest
        relative = np.array([self._candidates.prices, self._candidates.prices[::-1]])
        if tariff.direction:
            relative += tariff.direction * self._contrariness
        if tariff.is_by_name:
            relative += (self._candidates.naming_bits - self._typical_name) / price
        limits = Limits(*bounds, price, price * tariff.gate)
        return Task(self._rows, loss, limits, (price * relative).astype(np.float32))

    @cached_property
    def _contrariness(self) -> np.ndarray:
        """[negated, condition]: from -0.5 for the literal closest to the class, to 1.5."""
        tallies = aligned_words(self._candidates.prices.shape[1])
        tally_present(self._rows, np.empty_like(self._rows.present), tallies)
        p, n = (tallies >> HALF).astype(float), (tallies & LOW).astype(float)
        all_p, all_n = self._loss.total >> HALF, self._loss.total & LOW
        spread = np.sqrt((p + n + 1) * (all_p + all_n - p - n + 1) * all_p * all_n)
        correlation = (p * all_n - n * all_p) / spread
        correlation /= max(np.abs(correlation).max(), 0.2)
        return 0.5 + np.array([-correlation, correlation])
