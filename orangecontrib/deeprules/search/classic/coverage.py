"""What the evolution asks of a way to count covered rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...logic.conditions import OneOf
from ...logic.frame import Attribute, Frame
from ..bitsets import weight_levels
from .selectors import Selector

#: Called between short pieces of work. It raises to cancel.
Poll = Callable[[], None]

# The words or nodes that one call of a kernel reads, which bounds the wait for a cancellation.
_WORK_PER_CALL = 4_000_000


class Task(NamedTuple):
    """One class to tell from the others."""

    frame: Frame
    is_positive: np.ndarray
    weights: np.ndarray
    selectors: list[Selector]
    population_size: int


class Cross(NamedTuple):
    """The AND or OR of two individuals, by their positions. A survivor is crossed with itself."""

    first: int
    second: int
    is_and: bool


class Coverage(ABC):
    """The rows that each individual of one population covers. The first holds the selectors.

    A count is two integers: the weight of negative and of positive rows, in `WEIGHT_UNIT`s.
    """

    def __init__(self, task: Task, poll: Poll) -> None:
        self.poll = poll
        levels, level_weights = weight_levels(task.weights)
        self._row_weights = level_weights.astype(np.int64)[levels]
        positive = self._row_weights[task.is_positive].sum()
        #: The count of all rows.
        self.totals = np.array([self._row_weights.sum() - positive, positive])

    @classmethod
    def warm_up(cls) -> None:
        """Compile the kernels, by running them on one row."""
        frame = Frame([Attribute("", ("",))], np.zeros((1, 1)))
        task = Task(frame, np.ones(1, bool), np.ones(1), [Selector(OneOf("", ("",)), 0, 1)], 1)
        coverage = cls(task, lambda: None)
        coverage.count_both(np.arange(1), np.arange(1))
        coverage.advance([Cross(0, 0, True), Cross(0, 0, False)])

    def count_both(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """For each pair of individuals, the count of the rows that both cover."""
        counts = np.zeros((len(first), 2), np.int64)
        step = _WORK_PER_CALL // self._work_per_pair() + 1
        for start in range(0, len(first), step):
            self.poll()
            pairs = slice(start, start + step)
            self._count_both(first[pairs], second[pairs], counts[pairs])
        return counts

    @abstractmethod
    def advance(self, crosses: Sequence[Cross]) -> None:
        """Replace the population with these crosses of its individuals."""

    @abstractmethod
    def _work_per_pair(self) -> int: ...

    @abstractmethod
    def _count_both(self, first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> None: ...
