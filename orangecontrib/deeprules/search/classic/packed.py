"""Coverage as packed bitsets: a bit for each row, counted by popcount."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..bitsets import RowLayout
from ..jit import kernel, popcount
from .coverage import Coverage, Cross, Poll, Task
from .selectors import covered_rows
from .settings import MAX_BITS


class Runs(NamedTuple):
    """Stretches of words whose rows share their class and weight."""

    #: Each run's first word, and then the number of words.
    starts: np.ndarray
    is_positive: np.ndarray
    weight: np.ndarray


@kernel
def set_bits(rows: np.ndarray, position: np.ndarray, words: np.ndarray) -> None:
    for row in rows:
        words[position[row] >> 6] |= 1 << (position[row] & 63)


@kernel
def count_shared_bits(
    bitsets: np.ndarray, runs: Runs, first: np.ndarray, second: np.ndarray, counts: np.ndarray
) -> None:
    for pair in range(len(first)):
        for run in range(len(runs.weight)):
            left = bitsets[first[pair], runs.starts[run] : runs.starts[run + 1]]
            right = bitsets[second[pair], runs.starts[run] : runs.starts[run + 1]]
            shared = 0
            for word in range(len(left)):
                shared += popcount(left[word] & right[word])
            counts[pair, runs.is_positive[run]] += shared * runs.weight[run]


class BitsetCoverage(Coverage):
    def __init__(self, task: Task, poll: Poll) -> None:
        super().__init__(task, poll)
        n_rows, n_individuals = len(task.frame), max(len(task.selectors), task.population_size)
        if n_rows * n_individuals > MAX_BITS:
            raise ValueError(
                f"{n_rows:,} rows times {n_individuals:,} individuals pass the published method's "
                f"limit of {MAX_BITS:,}. Use fewer rows or columns, or a smaller population."
            )
        layout = RowLayout(task.is_positive.astype(np.intp), task.weights)
        changes = (np.diff(layout.word_class) != 0) | (np.diff(layout.word_weight) != 0)
        starts = np.flatnonzero(np.r_[True, changes, True])
        self._runs = Runs(starts, layout.word_class[starts[:-1]], layout.word_weight[starts[:-1]])
        self._bitsets = np.zeros((len(task.selectors), layout.n_words), np.int64)
        for index, rows in enumerate(covered_rows(task.selectors, task.frame)):
            poll()
            set_bits(rows, layout.position, self._bitsets[index])

    def advance(self, crosses: Sequence[Cross]) -> None:
        parents = self._bitsets
        self._bitsets = np.empty((len(crosses), parents.shape[1]), np.int64)
        for (first, second, is_and), words in zip(crosses, self._bitsets, strict=True):
            self.poll()
            (np.bitwise_and if is_and else np.bitwise_or)(parents[first], parents[second], words)

    def _work_per_pair(self) -> int:
        return self._bitsets.shape[1]

    def _count_both(self, first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> None:
        count_shared_bits(self._bitsets, self._runs, first, second, counts)
