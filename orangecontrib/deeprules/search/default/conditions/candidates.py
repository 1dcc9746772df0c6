"""The conditions that a search may use, as bitsets."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....logic.conditions import Missing, OneOf, Range, SameLabel
from ....logic.formula import Formula
from ....logic.frame import Attribute
from ...thresholds import short_threshold
from ..kernels.arrays import FORBIDDEN, TILE, to_tiles
from ..kernels.simd import aligned_words
from ..kernels.tables import mark_bins
from ..settings import Settings
from ..training import Training
from .cuts import CutChooser
from .screening import column_pairs, telling_columns, telling_labels

# A column gets its share of a table's candidates, within bounds: (table, fewest, most).
_CUTS = (8_000, 4, 48)
_LABELS = (32_000, 16, 512)

# Prices, relative to a plain condition's. `≠` costs just enough more to lose a tie.
_NEGATION = 1.002
#: What comparing two-label columns costs more: it is a parity, and parities fit anything.
#: With more labels, agreement is less often chance.
_PARITY = 0.6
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
    #: About how many independent chances to fit noise they have between them.
    choices: float = 1
    #: The numeric column, if they are its cuts.
    cuts_of: str | None = None


class Candidates:
    """All conditions on one table. Literal 2i is condition i, and 2i + 1 its complement."""

    def __init__(self, training: Training, settings: Settings, poll: Callable[[], None]) -> None:
        self.training, self._negation = training, settings.negation
        #: The numeric columns that have a cut in every gap between their values.
        self.fully_cut: set[str] = set()
        self.has_thresholds = False
        self._cut_chooser = CutChooser(training.examples)
        #: For each categorical column that varies, the rows with each label kept, and the missing.
        self._label_bins: dict[str, np.ndarray] = {}
        #: For each numeric column, the values below and above its cuts.
        self._gaps: dict[str, tuple[np.ndarray, np.ndarray]] = {}

        attributes = telling_columns(training.examples)
        families: list[Family] = []
        for attribute in attributes:
            poll()
            families += self._column_families(attribute, len(attributes))
        #: The literals on single columns that the language can say.
        self.n_literals = sum(len(each.bits) * (1 + bool(each.complement)) for each in families)
        n_columns = len(training.examples.frame.attributes)
        choices = [n_columns * each.choices for each in families]
        if settings.compare_columns:
            for left, right, equal, n_tried in column_pairs(training, self._label_bins, poll):
                families += self._pair_families(left, right, equal)
                choices += [2 * max(n_tried, n_columns)] * (len(families) - len(choices))
        self._label_bins.clear()

        sizes = [len(each.bits) for each in families]
        self._starts = [0, *accumulate(sizes)]
        self._wordings = [(each.condition, each.complement) for each in families]
        self._cuts_of = [each.cuts_of for each in families]
        self.bits = aligned_words(sum(sizes), training.layout.n_words)
        for start, family in zip(self._starts, families, strict=False):
            self.bits[start : start + len(family.bits)] = family.bits
        del families
        self.tiles = to_tiles(self.bits)

        sizes.append(-len(self.bits) % TILE)
        prices = [[side.price if side else FORBIDDEN for side in both] for both in self._wordings]
        #: [negated, condition], relative to a plain condition's.
        self.prices = np.repeat([*prices, [FORBIDDEN] * 2], sizes, axis=0).T.copy()
        #: [condition]: the bits that tell it from the others that could fit noise as well.
        self.naming_bits = np.repeat(np.log2([*choices, 1]), sizes)

    def formula(self, literal: int) -> Formula:
        family = bisect_right(self._starts, literal >> 1) - 1
        wording = self._wordings[family][literal & 1]
        assert wording is not None
        return wording.formula((literal >> 1) - self._starts[family])

    @property
    def has_coarse_cuts(self) -> bool:
        return self.has_thresholds and len(self.fully_cut) < len(self._gaps)

    def move_cut(self, column: str, threshold: float) -> None:
        """Put a column's nearest cut at a threshold."""
        below, above = self._gaps[column]
        with np.errstate(over="ignore"):
            index = int(np.abs(below - threshold).argmin())
        below[index] = above[index] = threshold
        for start, name in zip(self._starts, self._cuts_of, strict=False):
            if name == column:
                number = start + index
                self.bits[number] = self.training.covered(self.formula(2 * number))
                self.tiles[number // TILE, number % TILE :: TILE] = self.bits[number]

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
            yield Family(missing[None], *wordings, choices=2)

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
        self._gaps[name] = below, above
        self.has_thresholds |= len(below) > 1
        bins = self._bins(values, below if len(below) else np.array([np.inf]), len(below) + 1)

        def cut(index: int) -> float:
            return short_threshold(below[index], above[index], is_time)

        at_most = Wording(lambda index: Range(name, None, cut(index), is_time))
        over = Wording(lambda index: Range(name, cut(index), None, is_time))
        # Neighbouring cuts say much the same.
        choices = max(len(below), 1) ** 0.8
        return Family(np.bitwise_or.accumulate(bins[:-2]), at_most, over, choices, name), bins[-1]

    def _equalities(
        self, name: str, labels: tuple[str, ...], values: np.ndarray, limit: int
    ) -> tuple[Family, np.ndarray]:
        n_labels = len(labels)
        is_whole = n_labels <= limit
        if not is_whole:
            codes, values = telling_labels(values, n_labels, self.training.examples, limit)
            labels = tuple(labels[code] for code in codes)
        # Labels that were left out share one more bin.
        bins = self._bins(values, _NO_CUTS, len(labels) + 1)
        is_used = np.count_nonzero(bins[:-1], axis=1) > 0
        used = np.flatnonzero(is_used[:-1]).tolist()
        if len(used) > 1 or not is_whole:
            self._label_bins[name] = bins

        def equals(index: int, negated: bool = False) -> Formula:
            return OneOf(name, (labels[used[index]],), negated)

        if len(used) <= 2 and not is_used[-1]:  # With two labels, `= b` reads better than `≠ a`.
            other = Wording(lambda index: equals(index + 1))
            return Family(bins[used[:-1]], Wording(equals), other), bins[-1]
        differs = Wording(lambda index: equals(index, True), _NEGATION)
        choices = len(used) if is_whole else n_labels
        family = Family(bins[used], Wording(equals), differs if self._negation else None, choices)
        return family, bins[-1]

    def _pair_families(self, left: str, right: str, equal: np.ndarray) -> Iterator[Family]:
        n_labels = len(self.training.examples.frame.attribute(left).labels or ())
        price = 1 + _PARITY / max(n_labels - 1, 1)
        same = Wording(lambda _: SameLabel(left, right), price)
        different = Wording(lambda _: SameLabel(left, right, True), price * _NEGATION)
        family = Family(equal[None], same, different if self._negation else None)
        return self._split(family, self._label_bins[left][-1] | self._label_bins[right][-1])

    def _split(self, family: Family, missing: np.ndarray) -> Iterator[Family]:
        """Where values are missing, an opposite condition is no complement, and needs its bits."""
        if family.complement is None or not missing.any():
            yield family
        else:
            opposite = self.training.all_rows & ~(family.bits | missing)
            yield family._replace(complement=None)
            yield family._replace(bits=opposite, condition=family.complement, complement=None)
