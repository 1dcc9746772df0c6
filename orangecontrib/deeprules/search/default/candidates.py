"""The conditions that a search may use, as bitsets."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...logic.formula import Formula, Missing, OneOf, Range, SameLabel
from ...logic.frame import Attribute
from ..bitsets import RowLayout
from ..examples import Examples
from ..thresholds import short_threshold
from .kernels.binning import mark_bins
from .screening import (
    choose_cuts,
    column_pairs,
    most_telling,
    telling_columns,
)
from .settings import Settings

MAX_LABELS = 256
_NO_CUTS = np.empty(0)


class Cut(NamedTuple):
    """A threshold between two values. Only the few that a model uses are ever rounded."""

    column: str
    below: float
    above: float
    upwards: bool


Meaning = Formula | Cut | None


class Block(NamedTuple):
    """Conditions of one family: their bits, and what each and its complement say, if anything."""

    bits: np.ndarray
    meanings: list[Meaning]
    complements: list[Meaning]


class Candidates:
    """All conditions on one table. Literal 2i is condition i, and 2i + 1 its complement."""

    def __init__(
        self, examples: Examples, settings: Settings, rng: np.random.Generator, poll: Callable[[], None]
    ) -> None:
        self.examples, self.settings = examples, settings
        self.layout = RowLayout(examples.y, examples.weights)
        self.all_rows = self.layout.pack(np.ones(len(examples.y), bool))
        self.exhaustive: set[str] = set()
        n = len(examples.y)
        self.sample = slice(None) if n <= 20000 else np.sort(rng.choice(n, 20000, replace=False))
        self.balance = (examples.weights / np.sqrt(examples.class_weights()[examples.y]))[self.sample]
        self._labels: dict[str, np.ndarray] = {}
        attributes = telling_columns(examples)
        self.n_cuts = int(np.clip(8000 // max(len(attributes), 1), 4, settings.cuts))
        self.has_thresholds = False
        blocks = []
        for attribute in attributes:
            poll()
            blocks.extend(self._column_blocks(attribute))
        n_single = sum(len(block.bits) for block in blocks)
        if settings.compare_columns:
            blocks.extend(self._pair_blocks(poll))
        self.meanings: list[Meaning] = [
            meaning
            for block in blocks
            for both in zip(block.meanings, block.complements, strict=True)
            for meaning in both
        ]
        nothing = np.empty((0, self.layout.n_words), np.int64)
        self.bits = np.concatenate([nothing, *(block.bits for block in blocks)])
        self.by_word = np.ascontiguousarray(self.bits.T)
        self.is_expressible = np.array([m is not None for m in self.meanings], bool).reshape(-1, 2).T
        self.is_negative = np.array([getattr(m, "negated", False) for m in self.meanings], bool).reshape(-1, 2).T
        self.is_pair = np.arange(len(self.bits)) >= n_single
        self.n_literals = int(self.is_expressible[:, :n_single].sum())

    def formula(self, literal: int) -> Formula:
        meaning = self.meanings[literal]
        assert meaning is not None
        if not isinstance(meaning, Cut):
            return meaning
        is_time = self.examples.frame.attribute(meaning.column).is_time
        threshold = short_threshold(meaning.below, meaning.above, is_time)
        bounds = (threshold, None) if meaning.upwards else (None, threshold)
        return Range(meaning.column, *bounds, is_time)

    def _bins(self, values: np.ndarray, cuts: np.ndarray, n_bins: int) -> np.ndarray:
        bins = np.zeros((n_bins + 1, self.layout.n_words), np.int64)
        mark_bins(values, cuts, self.layout.position, bins)
        return bins

    def _column_blocks(self, attribute: Attribute) -> Iterator[Block]:
        name = attribute.name
        values = np.array(self.examples.frame.column(name), float)
        if attribute.labels is None:
            below, above, complete = choose_cuts(values[self.sample], self.balance, self.n_cuts)
            if complete and isinstance(self.sample, slice):
                self.exhaustive.add(name)
            bins = self._bins(values, below if len(below) else np.array([np.inf]), len(below) + 1)
            bits = np.bitwise_or.accumulate(bins[:-2])
            gaps = list(zip(below.tolist(), above.tolist(), strict=True))
            meanings: list[Meaning] = [Cut(name, *gap, False) for gap in gaps]
            opposites: list[Meaning] = [Cut(name, *gap, True) for gap in gaps]
            self.has_thresholds |= len(gaps) > 1
        else:
            bins = self._bins(values, _NO_CUTS, len(attribute.labels))
            codes = np.flatnonzero(bins[:-1].any(axis=1))
            redundant = len(codes) <= 2
            if len(codes) > 1 and len(attribute.labels) <= MAX_LABELS:
                self._labels[name] = bins
            if len(codes) > MAX_LABELS:
                codes = codes[most_telling(bins[codes], self.layout, self.all_rows, MAX_LABELS)]
            labels = [attribute.labels[code] for code in codes]
            if redundant:  # With two labels, `= b` reads better than `≠ a`.
                bits = bins[codes[:-1]]
                meanings = [OneOf(name, (label,)) for label in labels[:-1]]
                opposites = [OneOf(name, (label,)) for label in labels[1:]]
            else:
                bits = bins[codes]
                meanings = [OneOf(name, (label,)) for label in labels]
                opposites = [OneOf(name, (label,), True) for label in labels]
                if not self.settings.negation:
                    opposites = [None] * len(labels)
        missing = bins[-1]
        yield from self._with_opposites(bits, meanings, opposites, missing)
        if missing.any() and (missing != self.all_rows).any():
            yield Block(bins[-1:], [Missing(name)], [Missing(name, True)])

    def _with_opposites(
        self, bits: np.ndarray, meanings: list[Meaning], opposites: list[Meaning], missing: np.ndarray
    ) -> Iterator[Block]:
        """An opposite is its condition's complement only where no value is missing."""
        if not missing.any():
            yield Block(bits, meanings, opposites)
            return
        nothing: list[Meaning] = [None] * len(bits)
        yield Block(bits, meanings, nothing)
        if any(opposites):
            yield Block(self.all_rows & ~(bits | missing), opposites, nothing)

    def _pair_blocks(self, poll) -> Iterator[Block]:
        frame = self.examples.frame
        for left, right, equal in column_pairs(frame, self._labels, self.layout, self.all_rows, poll):
            missing = self._labels[left][-1] | self._labels[right][-1]
            opposite = SameLabel(left, right, True) if self.settings.negation else None
            yield from self._with_opposites(equal[None], [SameLabel(left, right)], [opposite], missing)
