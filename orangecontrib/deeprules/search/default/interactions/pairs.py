"""Every pair of columns as a table of their bins, against what the two say alone."""

import math

import numpy as np

from ..kernels.arrays import HALF, LOW, TILE, Rows
from ..kernels.scanning import scan_tables
from ..kernels.simd import aligned_words
from ..training import Training
from .bins import RANGES, Bins

#: What a pair of bins costs beyond the words that it reads.
_WORDS_PER_CELL = 24
#: A table is counted on no fewer words than this, or not at all.
_FEWEST_WORDS = 16
#: More columns than this would take too much memory, as each pair takes several numbers.
_MOST_COLUMNS = 1200
#: Chance passes a test in one scan of e to this power.
CAUTION = 4.0
_BEYOND_ANY_COLUMN = 1.5
#: A selector's effect on other columns is so many times its own, and this share of all theirs.
_BEYOND_ITSELF, _OF_THE_OTHERS = 10, 0.5


class PairTables:
    """The chi-squares of one class among some rows."""

    def __init__(self, bins: Bins, training: Training, rows: np.ndarray, target: int) -> None:
        weight, loss = training.weigh(rows, target)
        own, others = loss.total >> HALF, loss.total & LOW
        tables = np.zeros((2, len(bins.counts), len(bins.counts)))
        scan_tables(
            Rows(bins.bits, bins.tiles, rows, weight, bins.column),
            bins.column,
            own / (own + others),
            loss.unit,
            aligned_words(2, len(rows)),
            aligned_words(len(bins.tiles) * TILE),
            tables,
        )
        (alone, alone_by_chance), diagonal = tables.diagonal(0, 1, 2).copy(), np.eye(len(tables[0]))
        together, by_chance = tables + tables.transpose(0, 2, 1)
        #: [column]: its chi-square beyond what chance gives.
        self.alone = alone - alone_by_chance + 1
        self._may_select = bins.counts <= RANGES
        # [column, column]: what a pair adds to its columns, beyond chance, and chance's part.
        freedom = np.maximum(by_chance - alone_by_chance - alone_by_chance[:, None] + 1, 1)
        self._excess = (together - alone - alone[:, None] - freedom) * (1 - diagonal)
        self._freedom = freedom * (1 - diagonal)

    def hidden_pairs(self, least: float) -> list[tuple[int, ...]]:
        """The pairs that say more than chance can, and than any one column does, best first.

        Between them they must reach the `least` chi-square.
        """
        margin = self._excess - _chance(self._freedom, self._excess.size / 2)
        is_hidden = (margin > 0) & (self._excess > _BEYOND_ANY_COLUMN * self.alone.max())
        left, right = np.triu(is_hidden, 1).nonzero()
        if self._excess[left, right].sum() <= least:
            return []
        best = np.argsort(-margin[left, right], kind="stable")
        return list(zip(left[best].tolist(), right[best].tolist(), strict=True))

    def selector(self, fewest_partners: int) -> int | None:
        """The column that most changes what others say, if it does so for enough of them.

        It may be too weak to show in any one pair, and yet stand out in their sum.
        """
        n_columns = len(self.alone)
        if n_columns <= fewest_partners:
            return None
        effect = self._excess.sum(axis=1)
        strongest = np.sort(self._excess, axis=1)[:, n_columns - fewest_partners + 1 :].sum(axis=1)
        is_selector = effect - strongest > _chance(self._freedom.sum(axis=1), n_columns)
        is_selector &= effect > np.maximum(
            _BEYOND_ITSELF * self.alone, _OF_THE_OTHERS * self.alone.sum()
        )
        is_selector &= self._may_select
        return int(np.where(is_selector, effect, 0).argmax()) if is_selector.any() else None


def affordable_rows(bins: Bins, rows: np.ndarray, work: float) -> np.ndarray | None:
    """The rows, or those in evenly spread words, on which all tables take so many words."""
    occupied = np.flatnonzero(rows)
    n_words = int(2 * work / len(bins.column) ** 2) - _WORDS_PER_CELL
    if len(bins.counts) > _MOST_COLUMNS:
        return None
    if n_words >= len(occupied):
        return rows
    if n_words < _FEWEST_WORDS:
        return None
    kept, sample = occupied[np.linspace(0, len(occupied) - 1, n_words).astype(int)], 0 * rows
    sample[kept] = rows[kept]
    return sample


def _chance(freedom: np.ndarray, n_tests: float) -> np.ndarray:
    """What no chi-square of so many exceeds its mean by (Laurent and Massart's bound)."""
    exponent = math.log(max(n_tests, 1)) + CAUTION
    return 2 * np.sqrt(freedom * exponent) + 2 * exponent
