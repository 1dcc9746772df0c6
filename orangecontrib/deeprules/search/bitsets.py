"""Sets of rows as bits, laid out so that counting them by class and weight is a popcount."""

import numpy as np

WORD = 64
#: The integer that stands for a weight of one. Integer sums do not depend on their order.
WEIGHT_UNIT = 1 << 20
_EXACT_LEVELS = 64
_LEVELS_PER_DOUBLING = 8


def weight_levels(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's level, and each level's integer weight.

    Up to 64 different weights are kept as they are. More are grouped within 9% of each other.
    """
    if weights.min() == weights.max():
        return np.zeros(len(weights), np.intp), np.array(
            [round(weights[0] * WEIGHT_UNIT)], np.int64
        )
    integers = np.maximum(np.rint(weights * WEIGHT_UNIT), 1)
    distinct, levels = np.unique(integers, return_inverse=True)
    if len(distinct) > _EXACT_LEVELS:
        groups = np.rint(np.log2(distinct) * _LEVELS_PER_DOUBLING)
        levels = np.unique(groups, return_inverse=True)[1][levels]
    return levels, np.rint(np.bincount(levels, integers) / np.bincount(levels)).astype(np.int64)


def coarse_weights(y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Like weights of one class, replaced by their mean until a layout has little padding."""
    if weights.min() == weights.max():
        return weights
    n_classes, logs = int(y.max()) + 1, np.log2(weights)
    logs -= logs.min()
    most = n_classes + max(_EXACT_LEVELS, len(y) // (2 * WORD))
    step = 1 / _LEVELS_PER_DOUBLING
    while True:
        groups = (logs / step).astype(np.intp) * n_classes + y
        sizes = np.bincount(groups)
        if np.count_nonzero(sizes) <= most:
            return (np.bincount(groups, weights) / sizes.clip(1))[groups]
        step *= 2


class RowLayout:
    """Gives each row a bit, so that all rows in a 64-bit word share their class and weight.

    Empty words at the end bring their number to a `multiple`.
    """

    def __init__(self, y: np.ndarray, weights: np.ndarray, multiple: int = 1) -> None:
        levels, level_weights = weight_levels(weights)
        groups = y * len(level_weights) + levels
        sizes = np.bincount(groups)
        words = -(-sizes // WORD)
        words[-1] += -words.sum() % multiple
        padding = words * WORD - sizes
        order = np.argsort(groups.astype(np.min_scalar_type(len(sizes))), kind="stable")
        word_groups = np.repeat(np.arange(len(sizes)), words)

        self.n_words = len(word_groups)
        self.word_class = word_groups // len(level_weights)
        #: In units of 1 / WEIGHT_UNIT.
        self.word_weight = level_weights[word_groups % len(level_weights)]
        #: Each row's bit.
        self.position = np.empty(len(y), np.intp)
        self.position[order] = np.arange(len(y)) + np.repeat(np.cumsum(padding) - padding, sizes)

    def pack(self, mask: np.ndarray) -> np.ndarray:
        """A boolean for each row, as int64 words. Bits of no row are zero."""
        spread = np.zeros(self.n_words * WORD, bool)
        spread[self.position] = mask
        return np.packbits(spread, bitorder="little").view(np.int64)

    def unpack(self, words: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A boolean for each row, or for some."""
        bits = np.unpackbits(words.view(np.uint8), bitorder="little").view(bool)
        return bits[self.position[rows]]
