"""The conditions that a search may use, as bitsets."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...logic.formula import Formula, Missing, OneOf, Range, SameLabel
from ...logic.frame import Attribute
from ..thresholds import short_threshold
from .kernels.arrays import FORBIDDEN, TILE, to_tiles
from .kernels.lanes import aligned_words
from .kernels.tables import mark_bins
from .screening import CutChooser, column_pairs, telling_columns, telling_labels
from .settings import Settings
from .training import Training

# A column gets its share of a table's candidates, within bounds: (table, fewest, most).
_CUTS = (8_000, 4, 48)
_LABELS = (32_000, 16, 512)

# Prices, relative to a plain condition's. `≠` costs just enough more to lose a tie.
_NEGATION = 1.002
_PAIR = 1.11
_NO_CUTS = np.empty(0)


class Wording(NamedTuple):
    """How to say the conditions of a family, by their position in it."""

    formula: Callable[[int], Formula]
    price: float = 1.0


class Family(NamedTuple):
    """Like conditions. Where the language cannot say their complements, `complement` is None."""

    bits: np.ndarray
    condition: Wording
    complement: Wording | None


class Candidates:
    """All conditions on one table. Literal 2i is condition i, and 2i + 1 its complement."""

    def __init__(self, training: Training, settings: Settings, poll: Callable[[], None]) -> None:
        self.training, self._negation = training, settings.negation
        #: The numeric columns that have a cut in every gap between their values.
        self.fully_cut: set[str] = set()
        self.has_thresholds = False
        self._cut_chooser = CutChooser(training.examples)
        self._label_bins: dict[str, np.ndarray] = {}

        self._families: list[Family] = []
        attributes = telling_columns(training.examples)
        for attribute in attributes:
            poll()
            self._families += self._column_families(attribute, len(attributes))
        #: The literals on single columns that the language can say.
        self.n_literals = sum(len(f.bits) * (1 + bool(f.complement)) for f in self._families)
        if settings.compare_columns:
            for pair in column_pairs(training, self._label_bins, poll):
                self._families += self._pair_families(*pair)

        self._starts = [0, *accumulate(len(family.bits) for family in self._families)]
        self.bits = aligned_words(self._starts[-1], training.layout.n_words)
        #: [negated, condition], relative to a plain condition's.
        self.prices = np.full((2, -(-len(self.bits) // TILE) * TILE), FORBIDDEN)
        for start, (bits, condition, complement) in zip(self._starts, self._families, strict=False):
            self.bits[start : start + len(bits)] = bits
            self.prices[0, start : start + len(bits)] = condition.price
            if complement:
                self.prices[1, start : start + len(bits)] = complement.price
        self._wordings = [(family.condition, family.complement) for family in self._families]
        del self._families, self._label_bins
        self.tiles = to_tiles(self.bits)

    def formula(self, literal: int) -> Formula:
        family = bisect_right(self._starts, literal >> 1) - 1
        wording = self._wordings[family][literal & 1]
        assert wording is not None
        return wording.formula((literal >> 1) - self._starts[family])

    def _column_families(self, attribute: Attribute, n_columns: int) -> Iterator[Family]:
        name = attribute.name
        values = np.array(self.training.examples.frame.column(name), float)
        table, fewest, most = _CUTS if attribute.labels is None else _LABELS
        limit = min(max(table // n_columns, fewest), most)
        if attribute.labels is None:
            family, missing = self._thresholds(attribute, values, limit)
        else:
            family, missing = self._equalities(name, attribute.labels, values, limit)
        yield from self._split(family, missing)
        if missing.any() and (missing != self.training.all_rows).any():
            is_missing, is_known = Missing(name), Missing(name, True)
            wordings = Wording(lambda _: is_missing), Wording(lambda _: is_known, _NEGATION)
            yield Family(missing[None], *wordings)

    def _bins(self, values: np.ndarray, cuts: np.ndarray, n_bins: int) -> np.ndarray:
        """The rows in each bin, and then those with a missing value."""
        layout = self.training.layout
        bins = np.zeros((n_bins + 1, layout.n_words), np.int64)
        mark_bins(values, cuts, layout.position, bins)
        return bins

    def _thresholds(
        self, attribute: Attribute, values: np.ndarray, limit: int
    ) -> tuple[Family, np.ndarray]:
        name, _, is_time = attribute
        below, above, is_complete = self._cut_chooser.choose(values, limit)
        if is_complete:
            self.fully_cut.add(name)
        self.has_thresholds |= len(below) > 1
        bins = self._bins(values, below if len(below) else np.array([np.inf]), len(below) + 1)

        def cut(index: int) -> float:
            return short_threshold(below[index], above[index], is_time)

        at_most = Wording(lambda index: Range(name, None, cut(index), is_time))
        over = Wording(lambda index: Range(name, cut(index), None, is_time))
        return Family(np.bitwise_or.accumulate(bins[:-2]), at_most, over), bins[-1]

    def _equalities(
        self, name: str, labels: tuple[str, ...], values: np.ndarray, limit: int
    ) -> tuple[Family, np.ndarray]:
        is_whole = len(labels) <= limit
        if not is_whole:
            codes, values = telling_labels(values, len(labels), self.training.examples, limit)
            labels = tuple(labels[code] for code in codes)
        # Labels that were left out share one more bin.
        bins = self._bins(values, _NO_CUTS, len(labels) + 1)
        is_used = bins[:-1].any(axis=1)
        used = np.flatnonzero(is_used[:-1]).tolist()
        if is_whole and len(used) > 1:
            self._label_bins[name] = bins

        def equals(index: int, negated: bool = False) -> Formula:
            return OneOf(name, (labels[used[index]],), negated)

        if len(used) <= 2 and not is_used[-1]:  # With two labels, `= b` reads better than `≠ a`.
            other = Wording(lambda index: equals(index + 1))
            return Family(bins[used[:-1]], Wording(equals), other), bins[-1]
        differs = Wording(lambda index: equals(index, True), _NEGATION)
        return Family(bins[used], Wording(equals), differs if self._negation else None), bins[-1]

    def _pair_families(self, left: str, right: str, equal: np.ndarray) -> Iterator[Family]:
        same = Wording(lambda _: SameLabel(left, right), _PAIR)
        different = Wording(lambda _: SameLabel(left, right, True), _PAIR * _NEGATION)
        family = Family(equal[None], same, different if self._negation else None)
        return self._split(family, self._label_bins[left][-1] | self._label_bins[right][-1])

    def _split(self, family: Family, missing: np.ndarray) -> Iterator[Family]:
        """Where values are missing, an opposite condition is no complement, and needs its bits."""
        if family.complement is None or not missing.any():
            yield family
        else:
            yield Family(family.bits, family.condition, None)
            yield Family(self.training.all_rows & ~(family.bits | missing), family.complement, None)
