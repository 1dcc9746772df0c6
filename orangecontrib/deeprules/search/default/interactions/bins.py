"""Each column as a few bins of rows: its labels, or ranges that hold about equally many."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ....logic.frame import Attribute
from ..kernels.arrays import to_tiles
from ..kernels.simd import aligned_words
from ..kernels.tables import mark_bins
from ..training import Training

RANGES = 8
#: Rarer labels than a column's most frequent so many are in no bin.
MAX_LABELS = 64
#: The values that quantiles are estimated from.
_QUANTILE_ROWS = 1024
_NO_CUTS = np.empty(0)


def quantile_cuts(values: np.ndarray, n_ranges: int) -> np.ndarray:
    """Up to `n_ranges` - 1 values, each the last of a range."""
    sample = np.sort(values[:: len(values) // _QUANTILE_ROWS + 1])
    cuts = sample[(np.arange(1, n_ranges) * len(sample) - 1) // n_ranges]
    is_top = cuts == sample[-1]
    if is_top.any():  # Many rows share the highest value, so they are cut off from below.
        cuts[is_top] = sample[max(sample.searchsorted(sample[-1]) - 1, 0)]
    return cuts[np.r_[True, cuts[1:] > cuts[:-1]]]


def frequent_labels(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The codes of the labels that get bins, and each row's position among them, or NaN."""
    codes = np.fmax(values, 0).astype(np.intp)
    sizes = np.bincount(codes)
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MAX_LABELS)])
    positions = np.full(len(sizes), np.nan)
    positions[kept] = np.arange(len(kept))
    return kept, positions[codes]


class Bins:
    """The bins of the columns that vary, one column after the other."""

    def __init__(
        self, training: Training, attributes: Sequence[Attribute], poll: Callable[[], None]
    ) -> None:
        self.attributes: list[Attribute] = []
        blocks = [np.empty((0, training.layout.n_words), np.int64)]
        for attribute in attributes:
            poll()
            block = _column_bins(training, attribute)
            if len(block) > 1:
                self.attributes.append(attribute)
                blocks.append(block)
        #: [column]: its first bin, and at the end the number of bins.
        self.starts = np.cumsum([len(block) for block in blocks], dtype=np.int64)
        self.counts = np.diff(self.starts)
        #: [bin]: its column.
        self.column = np.repeat(np.arange(len(self.counts), dtype=np.int64), self.counts)
        #: [bin, word]
        self.bits = np.concatenate(blocks, out=aligned_words(len(self.column), blocks[0].shape[1]))
        self.is_numeric = np.array([each.labels is None for each in self.attributes], bool)

    @cached_property
    def tiles(self) -> np.ndarray:
        return to_tiles(self.bits)

    def halves(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Ways to part each column's bins in two: their rows, their columns, and their ranks.

        They are Walsh functions, so any effect of a column shows in some of them. Rank 0 is a
        numeric column's median, or every other label; each column has up to three or seven.
        """
        position = np.arange(len(self.column)) - self.starts[self.column]
        counts, is_numeric = self.counts[self.column], self.is_numeric[self.column]
        # Quarters are numbered so that the lowest bit is the upper half.
        quarter = np.array([0, 2, 1, 3])[position * 4 // counts]
        code = np.where(is_numeric & (counts > 3), quarter, position % 8)
        highest = np.maximum.reduceat(code, self.starts[:-1])
        sets, columns, ranks = [], [], []
        for mask in range(1, 8):
            has_it = np.flatnonzero(highest >= 1 << mask.bit_length() - 1)
            if len(has_it):
                is_odd = np.array([(number & mask).bit_count() % 2 for number in range(8)])[code]
                sets.append(np.add.reduceat(self.bits * is_odd[:, None], self.starts[:-1])[has_it])
                columns.append(has_it)
                ranks.append(np.full(len(has_it), mask - 1))
        return np.concatenate(sets), np.concatenate(columns), np.concatenate(ranks)


def _column_bins(training: Training, attribute: Attribute) -> np.ndarray:
    values, _ = training.read(attribute.name)
    cuts, n_bins = _NO_CUTS, len(attribute.labels or ())
    if attribute.labels is None:
        cuts = quantile_cuts(values, RANGES)
        n_bins = len(cuts) + 1
    elif n_bins > MAX_LABELS:
        kept, values = frequent_labels(values)
        n_bins = len(kept)
    bins = np.zeros((n_bins + 1, training.layout.n_words), np.int64)
    mark_bins(values, cuts, training.layout.position, bins)
    return bins[:-1][bins[:-1].any(axis=1)]
