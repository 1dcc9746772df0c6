"""What a condition costs, in the bits of the errors that it must put right."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..conditions.candidates import Candidates
from ..kernels.arrays import FORBIDDEN, HALF, LOW, Limits, Rows
from ..kernels.simd import aligned_words
from ..kernels.tables import tally_present
from ..settings import MAX_DEPTH, Settings
from ..training import Task

#: A price so low that any row is worth many conditions, and the shortest exact formula is best.
_TOKEN_PRICE = 0.02


class Tariff(NamedTuple):
    price: float
    #: An operator's price, what counting adds to it, and the next one, as shares of a condition's.
    gate: float
    vote: float
    direction: float
    #: What each bit of error adds to the price.
    noise: float
    #: The share of the right-or-wrong code. Without it, a formula may describe a mere risk.
    accuracy_share: float
    #: Whether each condition also pays its own `naming_bits`, less those of a typical one.
    is_by_name: bool = False
    max_depth: int = MAX_DEPTH
    #: The most `at least k` on top of each other.
    max_votes: int = 1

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
        self.candidates, self.settings = candidates, settings
        self.present, self.target, self.max_size = present, target, max_size
        tuning = settings.tuning.evolution
        weight, self._loss = candidates.training.weigh(present, target)
        sizes = candidates.sizes.astype(np.int64)
        self._rows = Rows(candidates.bits, candidates.tiles, present, weight, sizes)
        total, unit = self._loss.total, self._loss.unit
        sides = (total >> HALF) * unit, (total & LOW) * unit
        self.n_rows = sum(sides)
        #: The bits that the classes take with no formula.
        self.class_bits = sum(side * math.log2(sum(sides) / side) for side in sides)

        shares = candidates.training.class_counts(candidates.training.all_rows)
        shares = shares[shares > 0] / shares.sum()
        self._is_multiclass = len(shares) > 2
        extra_classes = max(math.exp(-shares @ np.log(shares)) - 2, 0)
        naming_bits = math.log2(max(candidates.n_literals, 2))
        price = tuning.price + tuning.price_per_literals * (naming_bits - 9)
        price += tuning.price_per_class_bits * (math.log2(self.class_bits + 1) - 9)
        price *= max(1 / (1 + extra_classes / tuning.classes_to_halve), tuning.least_class_factor)
        price = max(price, tuning.lowest_price) * settings.thrift
        noise = tuning.noise_price * settings.thrift**3 * settings.uses("price by noise")
        direction = tuning.direction_price * settings.uses("price by direction")

        self.usual = Tariff(
            price, tuning.gate, tuning.vote, direction, noise, tuning.accuracy_share
        )
        #: For noisy classes, where depth seldom means anything.
        self.shallow = self.usual._replace(max_depth=tuning.plain_depth)
        low_price = min(price, tuning.exact_price * (naming_bits + 1) * settings.thrift)
        #: Low and even, for classes that a formula describes without error.
        self.exact = self.usual._replace(
            price=low_price, gate=tuning.exact_gate, vote=tuning.exact_vote, direction=0
        )
        #: For tables that are too small to pay for anything.
        self.token = self.exact._replace(price=_TOKEN_PRICE, noise=0)
        self._typical_name = float(candidates.naming_bits[: len(candidates.bits)].mean())
        #: The bits that name a condition and its place. Noise seldom pays for them.
        self.strict = Tariff(self._typical_name + tuning.place_bits, 0, 0, 0, 0, 0.0, True)

    def changed(
        self, candidates: Candidates | None = None, present: np.ndarray | None = None
    ) -> "Pricing":
        """The tariffs for the same class, with other conditions or among other rows."""
        rows = self.present if present is None else present
        return Pricing(
            candidates or self.candidates, self.settings, rows, self.target, self.max_size
        )

    def task(self, tariff: Tariff, errors: float) -> Task:
        """The task under a tariff, for formulas that leave about so many bits of error."""
        settings, price = self.settings, tariff.at(errors)
        majority = self._is_multiclass and tariff.accuracy_share > 0
        loss = self._loss._replace(accuracy_share=tariff.accuracy_share, majority=majority)
        tuning = settings.tuning.evolution
        relative = np.array([self.candidates.prices, self.candidates.prices[::-1]])
        if tariff.direction:
            relative += tariff.direction * self._contrariness
        if tariff.is_by_name:
            relative += (self.candidates.naming_bits - self._typical_name) / price
        limits = Limits(
            self.max_size,
            min(tariff.max_depth, settings.depth_limit),
            tariff.max_votes if settings.at_least else 0,
            tuning.longest_term if settings.uses("grown terms") else 1,
            price,
            price * tariff.gate,
            price * tariff.vote,
            float(tuning.give_up),
            float(tuning.promising),
        )
        prices = np.where(relative < FORBIDDEN / 2, price * relative, 4 * FORBIDDEN)
        return Task(self._rows, loss, limits, prices.astype(np.float32))

    @cached_property
    def _contrariness(self) -> np.ndarray:
        """[negated, condition]: from -0.5 for the literal closest to the class, to 1.5."""
        tallies = aligned_words(self.candidates.prices.shape[1])
        tally_present(self._rows, np.empty_like(self._rows.present), tallies)
        p, n = (tallies >> HALF).astype(float), (tallies & LOW).astype(float)
        all_p, all_n = self._loss.total >> HALF, self._loss.total & LOW
        spread = np.sqrt((p + n + 1) * (all_p + all_n - p - n + 1) * all_p * all_n)
        correlation = (p * all_n - n * all_p) / spread
        correlation /= max(np.abs(correlation).max(), 0.2)
        return 0.5 + np.array([-correlation, correlation])
