"""Which of very many possible conditions are worth a place among the candidates."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from ...logic.frame import Attribute, Frame
from ..bitsets import RowLayout
from ..examples import Examples

MAX_SPARSE_COLUMNS = 1500
#: A column is compared with this many of the like columns that follow it.
PAIR_REACH = 64
#: Up to this many pairs are all kept, whatever they say alone.
_FREE_PAIRS = 48


def choose_cuts(
    values: np.ndarray, weights: np.ndarray, limit: int
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The values below and above up to `limit` cuts, and whether no gap was left out."""
    order = np.argsort(values)
    ordered = values[order]
    known = np.searchsorted(ordered, np.nan)
    gaps = np.flatnonzero(ordered[1:known] > ordered[: max(known - 1, 0)])
    complete = len(gaps) <= limit
    if not complete:
        # The root keeps a very common value, such as zero, from using up the cuts.
        mass = np.cumsum(np.sqrt(np.add.reduceat(weights[order[:known]], np.append(0, gaps + 1))))
        marks = np.searchsorted(mass, np.arange(1, limit + 1) * (mass[-1] / (limit + 1)))
        gaps = gaps[np.unique(np.minimum(marks, len(gaps) - 1))]
    return ordered[gaps], ordered[gaps + 1], complete


def _surprise(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """[set, class]: how far each class's count in each set is from chance, as a squared z-score."""
    shares = totals / totals.sum()
    sizes = counts.sum(axis=1, keepdims=True)
    variance = sizes * (1 - sizes / totals.sum()) * shares * (1 - shares)
    return (counts - sizes * shares) ** 2 / (variance + 0.25)


def _class_counts(bits: np.ndarray, layout: RowLayout) -> np.ndarray:
    starts = np.flatnonzero(np.diff(layout.word_class, prepend=-1))
    weights = layout.word_weight / layout.word_weight.mean()
    return np.add.reduceat(np.bitwise_count(bits.view(np.uint64)) * weights, starts, axis=-1)


def _best_for_each_class(surprise: np.ndarray, limit: int) -> np.ndarray:
    ranks = np.argsort(np.argsort(-surprise, axis=0, kind="stable"), axis=0).min(axis=1)
    return np.sort(np.argsort(ranks, kind="stable")[:limit])


def most_telling(bits: np.ndarray, layout: RowLayout, all_rows: np.ndarray, limit: int) -> np.ndarray:
    """The positions of the `limit` sets that say most about some class."""
    surprise = _surprise(_class_counts(bits, layout), _class_counts(all_rows, layout))
    return _best_for_each_class(surprise, limit)


def telling_columns(examples: Examples) -> list[Attribute]:
    """All columns or, of a wide sparse table, those whose non-zeros say most about some class."""
    frame = examples.frame
    if not frame.is_sparse or len(frame.attributes) <= MAX_SPARSE_COLUMNS:
        return list(frame.attributes)
    by_class = np.zeros((len(frame), len(examples.classes)))
    by_class[np.arange(len(frame)), examples.y] = examples.weights
    surprise = _surprise((frame.matrix != 0).T @ by_class, examples.class_weights())
    return [frame.attributes[index] for index in _best_for_each_class(surprise, MAX_SPARSE_COLUMNS)]


def column_pairs(
    frame: Frame,
    label_bits: dict[str, np.ndarray],
    layout: RowLayout,
    all_rows: np.ndarray,
    poll: Callable[[], None],
) -> Iterator[tuple[str, str, np.ndarray]]:
    """Pairs of columns with the same labels, and the rows on which they agree.

    Of many pairs, only those are kept that say more about the class than either column does.
    """
    groups = defaultdict(list)
    for name, bins in label_bits.items():
        labels = frame.attribute(name).labels or ()
        groups[frozenset(labels)].append((name, bins[np.argsort(labels)]))
    totals = _class_counts(all_rows, layout)
    for group in groups.values():
        if len(group) < 2:
            continue
        names = [name for name, _ in group]
        bins = np.stack([bits for _, bits in group])
        keep_all = len(names) * (len(names) - 1) // 2 <= _FREE_PAIRS
        alone = _surprise(_class_counts(bins.reshape(-1, layout.n_words), layout), totals)
        alone = alone.reshape(len(names), -1, len(totals)).max(axis=1)
        found = []
        for distance in range(1, min(len(names), PAIR_REACH + 1)):
            poll()
            equal = np.bitwise_or.reduce(bins[:-distance] & bins[distance:], axis=1)
            together = _surprise(_class_counts(equal, layout), totals)
            gain = (together - np.maximum(alone[:-distance], alone[distance:])).max(axis=1)
            for left in np.flatnonzero(keep_all | (gain > 10)):
                found.append((gain[left], left, left + distance, equal[left].copy()))
        found.sort(key=lambda pair: -pair[0])
        for _, left, right, equal in sorted(found[: max(_FREE_PAIRS, len(names))], key=lambda p: p[1:3]):
            yield names[left], names[right], equal
