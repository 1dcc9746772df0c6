"""From rows and weights as they are given to what they prove.

A weight says how much a row matters, and a row is one observation. Neither a heavy weight nor a
copy makes it more than that, while a count in a frequency table does.
"""

import numpy as np

from ..logic.weights import mean_one_weights
from .examples import Examples
from .repeats import find_repeats

#: A frequency table is written out to at most so many rows, and cells.
_MAX_ROWS, _MAX_CELLS = 1_000_000, 20_000_000
#: The most by which a row may outweigh a plain one: within its class, and by its class.
_HEAVIEST = 2.0
#: In each class, so many rows (but at most a tenth) share the highest weight.
_TOP_ROWS = 30
#: How far a class's weights may be from the largest class's, or from balancing the two.
_TILT = 5.0


def as_evidence(examples: Examples) -> Examples:
    """The examples to search on: a row for each observation, and weights that sum to evidence.

    Extreme weights are tempered, so shares and decisions must come from the examples as given.

    >>> from orangecontrib.deeprules.logic.frame import Attribute, Frame
    >>> frame = Frame([Attribute("smoker", ("no", "yes"))], np.array([[0.0], [0], [1], [1]]))
    >>> counted = Examples(frame, ("ill", "well"), np.arange(4) % 2, np.array([9.0, 80, 21, 10]))
    >>> as_evidence(counted).class_weights().tolist()
    [30.0, 90.0]
    """
    return in_rows(observations(examples))


def observations(examples: Examples) -> Examples:
    """Copies merged into one heavier row, and counts written out. Classes keep their shares."""
    repeats = find_repeats(examples)
    if repeats is None:
        return _relative(examples)
    kind, first, draws = repeats
    room = max(min(_MAX_ROWS, _MAX_CELLS // max(len(examples.frame.attributes), 1)), len(kind))
    draws = np.ceil(draws * min(room / draws.sum(dtype=float), 1)).astype(np.intp)
    weights = np.bincount(kind, examples.weights) / draws
    order = first.argsort()
    kinds = np.repeat(order, draws[order])
    return _relative(examples.take(first[kinds])._replace(weights=weights[kinds]))


def _relative(examples: Examples) -> Examples:
    weights = examples.weights
    return (
        examples if (weights == 1).all() else examples._replace(weights=mean_one_weights(weights))
    )


def copy_groups(examples: Examples) -> np.ndarray:
    """A number for each row, which only copies of one observation share."""
    rows, repeats = np.arange(len(examples.y)), find_repeats(examples)
    if repeats is None:
        return rows
    # Of a kind's rows, in their order, each observation has an equal part.
    kind, _, draws = repeats
    sizes, order = np.bincount(kind), kind.argsort(kind="stable")
    rank = np.empty_like(rows)
    rank[order] = rows - np.repeat(sizes.cumsum() - sizes, sizes)
    draws = np.minimum(draws, sizes)
    return (draws.cumsum() - draws)[kind] + rank * draws[kind] // sizes[kind]


def are_counts(examples: Examples) -> bool:
    """Whether the weights count observations, as a frequency table's do."""
    repeats = find_repeats(examples)
    return repeats is not None and repeats.draws.sum(dtype=float) > len(examples.y)


def in_rows(examples: Examples) -> Examples:
    """Independent rows, with weights under which chance gains as little as it does with none."""
    if examples.weights.min() == examples.weights.max():
        return _relative(examples)
    y, weights, sizes = examples.y, examples.weights.copy(), np.bincount(examples.y)
    classes = np.split(y.astype(np.int32).argsort(kind="stable"), sizes.cumsum()[:-1])
    classes = [rows for rows in classes if len(rows)]
    totals = np.array([weights[rows].sum() for rows in classes])
    for rows in classes:
        weights[rows] = _trimmed(weights[rows])
    evidence = np.array([weights[rows].sum() for rows in classes])

    totals = _tempered(totals, evidence)
    factors = totals / evidence
    if len(classes) > 1:
        shares = totals / totals.sum()
        # What a split by chance saves, as a multiple of what it would among plain rows.
        factors /= factors @ (1 - shares) / (len(classes) - 1)
        # Where heavy rows outweigh the rest, a chance pocket without them saves much more.
        heaviest = np.interp(shares, (0.5, 0.75), (_HEAVIEST, 1))
        factors /= max((factors / heaviest).max(), 1)
    else:
        factors[:] = 1
    for rows, factor in zip(classes, factors, strict=True):
        weights[rows] *= factor
    return examples._replace(weights=weights)


def _trimmed(weights: np.ndarray) -> np.ndarray:
    """One class's weights, none extreme, summing to their effective number of rows (Kish's)."""
    ordered = np.sort(weights)
    top = ordered[-1 - min(_TOP_ROWS, len(weights) // 10)]
    ordered = np.minimum(ordered[:: len(weights) // 4096 + 1], top)
    scale = 1 / top
    for _ in range(20):
        capped = np.minimum(scale * ordered, _HEAVIEST)
        scale *= capped.sum() / (capped @ capped)
    return np.minimum(scale * np.minimum(weights, top), _HEAVIEST)


def _tempered(totals: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """Classes' total weights, within bounds that leave the lightest some evidence."""
    largest = evidence.argmax()
    even = evidence * totals[largest] / evidence[largest]
    return totals.clip(even / _TILT, _TILT * (totals[largest] if len(totals) == 2 else even))
