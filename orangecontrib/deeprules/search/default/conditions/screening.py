"""Which of very many possible conditions are worth a place among the candidates."""

import numpy as np
import scipy.sparse as sp

from ....logic.frame import Attribute
from ...examples import Examples

MAX_SPARSE_COLUMNS = 1500
#: The most frequent labels of a column that are looked at.
_LABELS_SCREENED = 10_000


def surprise(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """[…, class]: how far each class's count in each set is from chance, as a squared z-score."""
    shares = totals / totals.sum()
    sizes = counts.sum(axis=-1, keepdims=True)
    variance = sizes * (1 - sizes / totals.sum()) * shares * (1 - shares)
    return (counts - sizes * shares) ** 2 / (variance + 0.25)


def _most_telling(sets: sp.spmatrix, examples: Examples, limit: int) -> np.ndarray:
    """The `limit` columns of [row, set] that say most, taking turns among the classes."""
    n_rows, shape = len(examples.y), (len(examples.y), len(examples.classes))
    by_class = sp.csr_matrix((examples.weights, examples.y, np.arange(n_rows + 1)), shape)
    scores = surprise((sets.T @ by_class).toarray(), examples.class_weights())
    scores = scores[:, examples.class_weights() > 0]
    ranks = np.argsort(np.argsort(-scores, axis=0, kind="stable"), axis=0).min(axis=1)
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
