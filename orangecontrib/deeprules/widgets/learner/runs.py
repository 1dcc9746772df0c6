"""A fit's generations, grouped by the population that they belong to."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...logic.history import Generation


class Run(NamedTuple):
    title: str
    generations: list[Generation]


class Runs(list[Run]):
    """A class that the search comes back to has several runs."""

    def __init__(self) -> None:
        super().__init__()
        self._latest: dict[str, list[Generation]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, generations: Iterable[Generation]) -> None:
        for generation in generations:
            target = generation.target
            if target not in self._latest or generation.number <= self._latest[target][-1].number:
                self._counts[target] += 1
                count = self._counts[target]
                self._latest[target] = []
                title = target if count == 1 else f"{target} (run {count})"
                self.append(Run(title, self._latest[target]))
            self._latest[target].append(generation)
