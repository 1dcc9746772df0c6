"""Which of very many possible conditions are worth a place among the candidates."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
import scipy.sparse as sp

from ....logic.frame import Attribute
from ...examples import Examples
from ..training import Training

MAX_SPARSE_COLUMNS = 1500
#: A column is compared with this many of the like columns that follow it.
PAIR_REACH = 64
#: All pairs of this many like columns are kept. Of more, this many pairs, or one per column.
_FREE_COLUMNS, _MANY_PAIRS = 10, 48
#: How much more a pair must say than either of its columns, as a squared z-score.
_PAIR_SURPRISE = 10
#: The most frequent labels of a column that are looked at.
_LABELS_SCREENED = 10_000


def _surprise(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """[…, class]: how far each class's count in each set is from chance, as a squared z-score."""
    shares = totals / totals.sum()
    sizes = counts.sum(axis=-1, keepdims=True)
    variance = sizes * (1 - sizes / totals.sum()) * shares * (1 - shares)
    return (counts - sizes * shares) ** 2 / (variance + 0.25)


def _most_telling(sets: sp.spmatrix, examples: Examples, limit: int) -> np.ndarray:
    """The `limit` columns of [row, set] that say most, taking turns among the classes."""
    n_rows, shape = len(examples.y), (len(examples.y), len(examples.classes))
    by_class = sp.csr_matrix((examples.weights, examples.y, np.arange(n_rows + 1)), shape)
    surprise = _surprise((sets.T @ by_class).toarray(), examples.class_weights())
    surprise = surprise[:, examples.class_weights() > 0]
    ranks = np.argsort(np.argsort(-surprise, axis=0, kind="stable"), axis=0).min(axis=1)
    return np.sort(np.argsort(ranks, kind="stable")[:limit])


def telling_columns(examples: Examples) -> list[Attribute]:
    """All columns or, of a wide sparse table, those whose non-zeros say most about some class."""
    frame = examples.frame
    if not frame.is_sparse or len(frame.attributes) <= MAX_SPARSE_COLUMNS:
        return list(frame.attributes)
    best = _most_telling(frame.matrix != 0, examples, MAX_SPARSE_COLUMNS)
    return [frame.attributes[index] for index in best]


def telling_labels(
    values: np.ndarray, n_labels: int, examples: Examples, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """The codes of up to `limit` labels that say most about some class, and the values as
    positions among those, with one position more for all other labels."""
    rows = np.flatnonzero(~np.isnan(values))
    codes = values[rows].astype(np.intp)
    sizes = np.bincount(codes, minlength=n_labels)
    frequent = np.argsort(-sizes, kind="stable")[:_LABELS_SCREENED]
    frequent = np.sort(frequent[sizes[frequent] > 1])
    sets = sp.csc_matrix((np.ones(len(rows)), (rows, codes)), (len(values), len(sizes)))
    kept = frequent[_most_telling(sets[:, frequent], examples, limit)]
    positions = np.full(len(sizes), len(kept))
    positions[kept] = np.arange(len(kept))
    recoded = values.copy()
    recoded[rows] = positions[codes]
    return kept, recoded


def column_pairs(
    training: Training, label_bins: dict[str, np.ndarray], poll: Callable[[], None]
) -> Iterator[tuple[str, str, np.ndarray, int]]:
    """Pairs of columns with the same labels, the rows on which they agree, and about how many
    pairs they were chosen from."""
    groups: dict[frozenset[str], list[str]] = defaultdict(list)
    for name in label_bins:
        groups[frozenset(training.examples.frame.attribute(name).labels or ())].append(name)
    n_tried = sum(len(names) * min(len(names) // 2, PAIR_REACH) for names in groups.values())
    for labels, names in groups.items():
        if len(names) > 1:
            codes = _shared_codes(training, names, labels, poll)
            bins = [label_bins[name] for name in names]
            known = training.all_rows & ~np.array([each[-1] for each in bins])
            if len(names) <= _FREE_COLUMNS:
                pairs = list(combinations(range(len(names)), 2))
            else:
                pairs = _telling_pairs(training, codes, known, bins, poll)
            for left, right in pairs:
                equal = _agreement(codes, known, left, right)
                yield names[left], names[right], equal, n_tried


def _shared_codes(
    training: Training, names: list[str], labels: frozenset[str], poll: Callable[[], None]
) -> np.ndarray:
    """[digit, column, word]: the binary digits of each cell's label, numbered alike in all."""
    frame, numbers = training.examples.frame, {label: i for i, label in enumerate(sorted(labels))}
    codes = np.empty(
        ((len(labels) - 1).bit_length(), len(names), training.layout.n_words), np.int64
    )
    for column, name in enumerate(names):
        poll()
        own = np.array([numbers[label] for label in frame.attribute(name).labels or ()])
        cells = own.take(np.fmax(training.read(name)[0], 0).astype(np.intp), mode="clip")
        for digit, bits in enumerate(codes):
            bits[column] = training.layout.pack(cells & (1 << digit))
    return codes


def _agreement(
    codes: np.ndarray, known: np.ndarray, left: int | slice, right: int | slice
) -> np.ndarray:
    return known[left] & known[right] & ~np.bitwise_or.reduce(codes[:, left] ^ codes[:, right])


def _telling_pairs(
    training: Training,
    codes: np.ndarray,
    known: np.ndarray,
    bins: list[np.ndarray],
    poll: Callable[[], None],
) -> list[tuple[int, int]]:
    """Of many pairs of columns, those that say more than any label of either does."""
    totals, n_columns = training.examples.class_weights(), len(bins)
    alone = np.array([_surprise(training.class_counts(each), totals).max(axis=0) for each in bins])
    found = []
    for distance in range(1, min(n_columns, PAIR_REACH + 1)):
        poll()
        equal = _agreement(codes, known, slice(-distance), slice(distance, None))
        together = _surprise(training.class_counts(equal), totals)
        gain = (together - np.maximum(alone[:-distance], alone[distance:])).max(axis=1)
        lefts = np.flatnonzero(gain > _PAIR_SURPRISE).tolist()
        found += [(-gain[left], left, left + distance) for left in lefts]
    return sorted((left, right) for _, left, right in sorted(found)[: max(_MANY_PAIRS, n_columns)])
