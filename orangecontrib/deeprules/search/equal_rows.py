"""Rows with equal values: finding them, and how often chance alone would make them."""

import numpy as np

from ..logic.frame import Frame

_BLOCK_CELLS = 1 << 17
#: The most distinct rows, and columns, from which the size of their space is judged.
_ROWS, _COLUMNS = 1000, 200
#: A numeric column of more values than this could also take those between them.
_FEW_VALUES = 16


def row_keys(frame: Frame) -> np.ndarray:
    """A hash of each row's values, the same whether the frame is dense or sparse."""
    n_rows, n_columns = frame.matrix.shape
    factors = np.random.default_rng(0).integers(1 << 63, size=n_columns, dtype=np.uint64) * 2 + 1
    if frame.is_sparse:
        cells = frame.matrix.copy()
        cells.data = _scrambled(cells.data)
        return cells @ factors
    step = _BLOCK_CELLS // max(n_columns, 1) + 1
    blocks = (frame.matrix[start : start + step] for start in range(0, n_rows, step))
    return np.concatenate([_scrambled(block) @ factors for block in blocks])


def _scrambled(values: np.ndarray) -> np.ndarray:
    # Adding zero turns -0 into 0. Short numbers differ only in their high bits.
    bits = np.add(values, 0.0, dtype=float).view(np.uint64)
    bits ^= bits >> np.uint64(32)
    return bits


class Space:
    """The values that some distinct rows are drawn from."""

    def __init__(self, frame: Frame, rows: np.ndarray) -> None:
        self._frame, self._n_rows = frame, len(rows)
        #: The positions in `rows` of those that are looked at.
        self._seen = np.random.default_rng(0).permutation(len(rows))[:_ROWS]
        sample = frame.take(rows[self._seen])
        self._codes: list[np.ndarray] = []
        self._unseen = 1.0
        #: The names of the numeric columns with many values.
        self._amounts: list[str] = []
        for attribute in frame.attributes:
            values, codes = np.unique(sample.column(attribute.name), return_inverse=True)
            if len(values) > 1:
                self._codes.append(codes)
            if attribute.labels is None and len(values) > _FEW_VALUES:
                self._unseen *= _sparseness(values)
                self._amounts.append(attribute.name)
            if len(self._codes) == _COLUMNS:
                break

    def has_no_amount(self, rows: np.ndarray) -> np.ndarray:
        """For any rows of the frame: whether all columns with many values are zero or blank."""
        is_bare = np.ones(len(rows), bool)
        for name in self._amounts:
            is_bare &= ~(np.abs(self._frame.column(name)[rows]) > 0)
            if not is_bare.any():
                break
        return is_bare

    def size(self, enough: float) -> float:
        """How many equally likely rows would coincide as often, up to `enough`.

        Columns may depend on each other, as one-hot columns do. So they are taken in blocks, each
        as large as the rows can fill twice over, and only the blocks count as independent.
        """
        size, waiting, n_seen = self._unseen, self._codes, len(self._seen)
        while waiting and size <= enough:
            block, *others = waiting
            waiting = []
            for codes in others:
                kinds, joined = np.unique(block * n_seen + codes, return_inverse=True)
                if len(kinds) <= max(n_seen / 2, block.max() + 1):
                    block = joined
                else:
                    waiting.append(codes)
            counts = np.bincount(block)
            equal = counts @ (counts - 1) / (n_seen * (n_seen - 1))
            size /= equal + (1 - equal) / self._n_rows
        return min(size, enough)

    def disagreement(self, shares: np.ndarray) -> float:
        """How often rows that are alike differ in class, given the rows' [row, class] shares.

        They are neighbours when sorted, by the order of columns that makes them agree most.
        """
        rates = [1.0]
        for codes in (self._codes, self._codes[::-1]) if self._codes else ():
            ordered = shares[self._seen[np.lexsort(codes)]]
            rates.append(1 - (ordered[1:] * ordered[:-1]).sum(axis=1).mean())
        return min(rates)


def _sparseness(values: np.ndarray) -> float:
    """For each of the sorted values, how many there is room for at their finest spacing."""
    with np.errstate(over="ignore"):
        gaps = np.diff(values[np.isfinite(values)])
        return min(float(np.median(gaps) / gaps.min()), 1e6)
