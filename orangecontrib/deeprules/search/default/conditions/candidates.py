"""The conditions that a search may use, as bitsets."""

import copy
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....logic.conditions import Comparison, Missing, OneOf, Range, SameLabel
from ....logic.formula import Formula, columns, count_conditions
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

    columns: tuple[str, ...]
    bits: np.ndarray
    condition: Wording
    complement: Wording | None
    #: About how many independent chances to fit noise they have between them.
    choices: float = 1
    #: The numeric column, if they are its cuts.
    cuts_of: str | None = None
    #: What each adds to `n_conditions`.
    size: int = 1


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
                families.append(self._pair_family(left, right, equal))
                choices.append(2 * max(n_tried, n_columns))
        self._label_bins.clear()

        self._families: list[Family] = []
        self._name_bits: list[float] = []
        self._add(families, np.log2(choices).tolist())

    def with_formulas(self, formulas: Sequence[Formula]) -> tuple["Candidates", list[int]]:
        """A copy in which any formulas follow as further conditions, and their literals."""
        families = {formula: self._formula_family(formula) for formula in formulas}
        literals = {formula: 2 * number for number, formula in enumerate(families, len(self.bits))}
        typical = float(self.naming_bits[: len(self.bits)].mean()) if len(self.bits) else 1.0
        extended = copy.copy(self)
        extended._add(list(families.values()), [each.size * typical for each in families.values()])
        return extended, [literals[formula] for formula in formulas]

    def _formula_family(self, formula: Formula) -> Family:
        size, bits = count_conditions(formula), self.training.covered(formula)
        other, complement = _opposite(formula), None
        is_allowed = self._negation or not isinstance(other, OneOf | SameLabel)
        if (
            other
            and is_allowed
            and (self.training.covered(other) ^ bits == self.training.all_rows).all()
        ):
            complement = Wording(lambda _: other, size * _NEGATION)
        wording = Wording(lambda _: formula, size)
        return Family(tuple(columns(formula)), bits[None], wording, complement, size=size)

    def _add(self, new: list[Family], name_bits: list[float]) -> None:
        families = [*self._families, *new]
        self._name_bits = [*self._name_bits, *name_bits]
        counts = [len(each.bits) for each in families]
        self._starts = [0, *accumulate(counts)]
        self.bits = aligned_words(sum(counts), self.training.layout.n_words)
        self._families = []
        for start, family in zip(self._starts, families, strict=False):
            own = self.bits[start : start + len(family.bits)]
            own[:] = family.bits
            self._families.append(family._replace(bits=own))
        self.tiles = to_tiles(self.bits)

        counts.append(-len(self.bits) % TILE)
        sides = [(each.condition, each.complement) for each in families]
        prices = [[side.price if side else FORBIDDEN for side in both] for both in sides]
        #: [negated, condition], relative to a plain condition's.
        self.prices = np.repeat([*prices, [FORBIDDEN] * 2], counts, axis=0).T.copy()
        #: [condition]: the bits that tell it from the others that could fit noise as well.
        self.naming_bits = np.repeat([*self._name_bits, 0.0], counts)
        #: [condition]: what it adds to `n_conditions`.
        self.sizes = np.repeat([*(each.size for each in families), 1], counts)
        numbers: dict[tuple[str, ...], int] = {}
        kinds = [numbers.setdefault(each.columns, len(numbers)) for each in families]
        #: [condition]: one number for all that read the same columns, and -1 in the filling.
        self.family = np.repeat([*kinds, -1], counts)

    def formula(self, literal: int) -> Formula:
        family = bisect_right(self._starts, literal >> 1) - 1
        wording = (
            self._families[family].complement if literal & 1 else self._families[family].condition
        )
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
        for start, family in zip(self._starts, self._families, strict=False):
            if family.cuts_of == column:
                number = start + index
                self.bits[number] = self.training.covered(self.formula(2 * number))
                self.tiles[number // TILE, number % TILE :: TILE] = self.bits[number]

    def _column_families(self, attribute: Attribute, n_columns: int) -> Iterator[Family]:
        name = attribute.name
        values, is_blank = self.training.read(name)
        table, fewest, most = _CUTS if attribute.labels is None else _LABELS
        limit = min(max(table // n_columns, fewest), most)
        if attribute.labels is None:
            yield self._thresholds(attribute, values, limit)
        else:
            yield self._equalities(name, attribute.labels, values, limit)
        if is_blank is not None:
            is_missing, is_known = Missing(name), Missing(name, True)
            wordings = Wording(lambda _: is_missing), Wording(lambda _: is_known, _NEGATION)
            yield Family((name,), self.training.layout.pack(is_blank)[None], *wordings, choices=2)

    def _bins(self, values: np.ndarray, cuts: np.ndarray, n_bins: int) -> np.ndarray:
        """The rows in each bin, and then those with a missing value."""
        layout = self.training.layout
        bins = np.zeros((n_bins + 1, layout.n_words), np.int64)
        mark_bins(values, cuts, layout.position, bins)
        return bins

    def _thresholds(self, attribute: Attribute, values: np.ndarray, limit: int) -> Family:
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
        return Family((name,), np.bitwise_or.accumulate(bins[:-2]), at_most, over, choices, name)

    def _equalities(
        self, name: str, labels: tuple[str, ...], values: np.ndarray, limit: int
    ) -> Family:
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
            return Family((name,), bins[used[:-1]], Wording(equals), other)
        differs = Wording(lambda index: equals(index, True), _NEGATION)
        choices = len(used) if is_whole else n_labels
        return Family(
            (name,), bins[used], Wording(equals), differs if self._negation else None, choices
        )

    def _pair_family(self, left: str, right: str, equal: np.ndarray) -> Family:
        n_labels = len(self.training.examples.frame.attribute(left).labels or ())
        price = 1 + _PARITY / max(n_labels - 1, 1)
        same = Wording(lambda _: SameLabel(left, right), price)
        different = Wording(lambda _: SameLabel(left, right, True), price * _NEGATION)
        return Family((left, right), equal[None], same, different if self._negation else None)


def _opposite(formula: Formula) -> Formula | None:
    if isinstance(formula, OneOf | Missing | SameLabel):
        return replace(formula, negated=not formula.negated)
    if isinstance(formula, Range | Comparison) and None in (formula.low, formula.high):
        return replace(formula, low=formula.high, high=formula.low)
    return None
