"""Every group of a few columns, by how well the exclusive or of their halves follows a class.

Whatever a group says together, and no part of it does, shows in such a parity. It is counted on a
sample with as many rows of the class as of the rest, so a group takes only a few instructions.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ...bitsets import WORD
from ..kernels.scanning import scan_parities
from ..kernels.simd import LANES, aligned_words
from ..training import Training
from .bins import Bins
from .pairs import CAUTION

MAX_ORDER = 6
_SAMPLE = 2 * LANES * WORD
#: A group's margin must be this many times that of each smaller group, and of its own halves.
_BEYOND_PARTS = 1.3
_LARGE_GROUP_THRIFT = 16


class Parities:
    """Scans of one table's columns."""

    def __init__(self, bins: Bins, training: Training, poll: Callable[[], None]) -> None:
        self._training, self._poll = training, poll
        self._sets, self._columns, ranks = bins.halves()
        #: How many halves there are up to each rank. They lie in that order.
        self._up_to_rank = np.cumsum(np.bincount(ranks)).tolist()

    def highest_order(self, work: float) -> int:
        """The size up to which all groups are tried, if each size may take so many of them."""
        sizes = range(2, min(MAX_ORDER, self._up_to_rank[0]) + 1)
        return next((size - 1 for size in sizes if not self._n_halves(size, work)), sizes.stop - 1)

    def hidden_groups(
        self, rows: np.ndarray, target: int, work: float, least: float
    ) -> Iterator[list[tuple[int, ...]]]:
        """For one size after another, the groups of columns that stand out, best first.

        A group's squared correlation with the class must reach `least`, and any one column's.
        """
        sets, classes, n_rows = self._sample(rows, target)
        differing = np.unpackbits((sets ^ classes).view(np.uint8), axis=1).sum(axis=1, dtype=int)
        alone = np.abs(n_rows - 2 * differing)
        smaller = 0
        for order in range(2, self.highest_order(work) + 1):
            self._poll()
            n_sets = self._n_halves(order, work)
            margins, members = best_parities(sets[:n_sets], classes, n_rows, order)
            chance = math.sqrt(2 * n_rows * (math.log(math.comb(n_sets, order)) + CAUTION))
            parts = np.maximum(alone[members].max(axis=1), smaller)
            bar = max(chance, n_rows * math.sqrt(least), alone.max())
            found = np.flatnonzero((margins > bar) & (margins > _BEYOND_PARTS * parts))
            best = members[found[np.argsort(-margins[found], kind="stable")]]
            groups = (tuple(sorted(set(group))) for group in self._columns[best].tolist())
            if hidden := [group for group in dict.fromkeys(groups) if len(group) > 1]:
                yield hidden
            smaller = max(smaller, margins.max())

    def _n_halves(self, order: int, work: float) -> int:
        """As many ranks as can be afforded. Finer ones seldom matter to a large group."""
        first, *finer = self._up_to_rank
        finer_work = work if order <= 3 else work / _LARGE_GROUP_THRIFT
        affordable = [n for n in finer if math.comb(n, order) <= finer_work]
        return max([first, *affordable]) if math.comb(first, order) <= work else 0

    def _sample(self, rows: np.ndarray, target: int) -> tuple[np.ndarray, np.ndarray, int]:
        """The halves and the class on a balanced sample, as bits, and its number of rows."""
        bits = np.flatnonzero(np.unpackbits(rows.view(np.uint8), bitorder="little"))
        is_target = self._training.layout.word_class[bits // WORD] == target
        sides = bits[is_target], bits[~is_target]
        each = min(*map(len, sides), _SAMPLE // 2)
        chosen = np.concatenate([side[np.arange(each) * len(side) // each] for side in sides])
        cells = np.zeros((len(self._sets) + 1, _SAMPLE // (1 + (4 * each <= _SAMPLE))), np.uint8)
        masks = (1 << (chosen & 7)).astype(np.uint8)
        cells[1:, : len(chosen)] = self._sets.view(np.uint8).take(chosen >> 3, axis=1) & masks
        cells[0, :each] = 1
        packed = aligned_words(len(cells), cells.shape[1] // WORD)
        packed[:] = np.packbits(cells, axis=1).view(np.int64)
        return packed[1:], packed[0], len(chosen)


def best_parities(
    sets: np.ndarray, classes: np.ndarray, n_rows: int, order: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each set, the best margin of `order` sets that end with it, and those sets."""
    partial = aligned_words(order, len(classes))
    partial[0] = classes
    margins, members = np.zeros(len(sets), np.int64), np.zeros((len(sets), order), np.int64)
    scan_parities(sets, n_rows, partial, np.empty(order, np.int64), margins, members)
    return margins, members
