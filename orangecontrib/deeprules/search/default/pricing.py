"""What a condition costs, in the bits of the errors that it must put right."""

import math

import numpy as np

from .candidates import Candidates
from .kernels.arrays import FORBIDDEN, HALF, LOW, MAX_VOTERS, Code, Rows, Rules
from .settings import Settings
from .task import Task, weigh


class Pricing:
    """The prices for describing one class among the rows that are `present`."""

    def __init__(
        self,
        candidates: Candidates,
        present: np.ndarray,
        target: int,
        settings: Settings,
        max_size: int,
        majority: bool,
    ) -> None:
        self.settings, self.max_size = settings, max_size
        s = settings
        weight, self.code = weigh(candidates.layout, present, target, s.share, majority)
        self.rows = Rows(candidates.by_word, candidates.bits, present, weight)
        sides = [side * self.code.unit for side in (self.code.total >> HALF, self.code.total & LOW)]
        #: The bits that the classes take with no formula.
        self.class_bits = sum(side * math.log2(sum(sides) / side) for side in sides)
        self.naming_bits = math.log2(max(candidates.n_literals, 2))
        n_classes = len(np.unique(candidates.layout.word_class))
        self.thrift = 1.2 ** (settings.simplicity - 5)
        usual = s.base + s.lcoef * (self.naming_bits - 9) + s.h * (math.log2(self.class_bits + 1) - 9)
        usual *= max(0.45, 1 / (1 + (n_classes - 2) / s.kc))
        self.usual = max(usual, 2.5) * self.thrift
        self.exact = min(self.usual, s.exact * (self.naming_bits + 1) * self.thrift)

        relative = 1 + 0.002 * candidates.is_negative + s.pair / 9 * candidates.is_pair
        self._lean = np.zeros(len(candidates.bits))
        if settings.uses("price by direction"):
            self._lean = s.prior * self._correlations()
        self._relative = np.where(candidates.is_expressible, relative, FORBIDDEN)

    def _correlations(self) -> np.ndarray:
        counts = np.bitwise_count((self.rows.by_condition & self.rows.present).view(np.uint64))
        tallies = np.einsum("cw,w->c", counts, self.rows.weight)
        p, n = (tallies >> HALF).astype(float), (tallies & LOW).astype(float)
        all_p, all_n = self.code.total >> HALF, self.code.total & LOW
        spread = np.sqrt((p + n + 1) * (all_p + all_n - p - n + 1) * all_p * all_n)
        correlation = (p * all_n - n * all_p) / spread
        return correlation / max(np.abs(correlation).max(), 0.2)

    def with_noise(self, price: float, errors: float) -> float:
        if not self.settings.uses("price by noise"):
            return price
        return price + self.settings.noise * errors * self.thrift**3

    def task(self, price: float, gate: float, lean: bool = True, code: Code | None = None) -> Task:
        leaning = np.stack([-self._lean, self._lean]) * lean + self.settings.prior / 2 * lean
        prices = price * (np.stack([self._relative, self._relative[::-1]]) + leaning)
        rules = make_rules(self.settings, self.max_size, price, gate)
        return Task(self.rows, code or self.code, rules, prices.astype(np.float32))


def make_rules(settings: Settings, max_size: int, price: float, gate: float) -> Rules:
    longest = 8 if settings.uses("grown terms") else 1
    return Rules(max_size, settings.depth_limit, settings.at_least, longest, float(price), float(gate * price))
