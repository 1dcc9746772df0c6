"""Trying many changed rows at once, which is quicker than reasoning about each."""

import numpy as np

from ..rules import DecisionList
from .choices import Choices

# Rows that are tried together take no more cells than this, of values or of eight truths.
_MOST_CELLS = 5_000_000
_SAMPLED_ROWS, _ROUNDS = 2000, 12


class Trials:
    """Tries each column's values as they matter while all other columns stay."""

    def __init__(self, rules: DecisionList, outcome: int, choices: Choices, size: int) -> None:
        self._rules, self._outcome, self._choices = rules, outcome, choices
        every = frozenset(range(len(choices.row)))
        listed = [choices.options(column, choices.row, every) for column in sorted(every)]
        #: Each possible change's column, value and distance. The last value stands for none.
        self._columns = np.repeat(sorted(every), [len(options.values) for options in listed])
        self._values = np.concatenate([*(options.values for options in listed), [np.nan]])
        self._distances = np.concatenate([*(options.distances for options in listed), [0]])
        self._most_rows = _MOST_CELLS // (len(every) + size // 8) + 1

    @property
    def can_try_singles(self) -> bool:
        return len(self._columns) <= self._most_rows

    def single(self) -> np.ndarray | None:
        """The row with the nearest one change that gives another class."""
        picks = np.full((len(self._columns), len(self._choices.row)), -1)
        picks[np.arange(len(picks)), self._columns] = np.arange(len(picks))
        best = self._best(picks)
        return None if best is None else self._rows(best[None])[0]

    def sampled(self) -> np.ndarray | None:
        """A row of another class, by changing it at random and then undoing what is not needed."""
        random, n_columns = np.random.default_rng(0), len(self._choices.row)
        shape = min(_SAMPLED_ROWS, self._most_rows), n_columns
        sizes = np.bincount(self._columns, minlength=n_columns)
        starts, best = sizes.cumsum() - sizes, None
        for _ in range(_ROUNDS):
            fresh = np.where(sizes, random.integers(starts, starts + sizes.clip(1), shape), -1)
            shares = random.random((shape[0], 1))
            if best is None:
                picks = np.where(random.random(shape) < shares, fresh, -1)
            else:
                picks = np.where(random.random(shape) < shares, best, -1)
                picks = np.where(random.random(shape) < 1 / n_columns, fresh, picks)
                picks[0] = best
            best = self._best(picks)
        return None if best is None else self._rows(best[None])[0]

    def _rows(self, picks: np.ndarray) -> np.ndarray:
        """A pick is the number of a change, or -1 for none."""
        return np.where(picks < 0, self._choices.row, self._values[picks])

    def _best(self, picks: np.ndarray) -> np.ndarray | None:
        """Of the rows of picks that give another class, the one with fewest and nearest changes."""
        picks = picks[self._rules.predict(self._choices.truth(self._rows(picks))) != self._outcome]
        distances = self._distances[picks].sum(axis=1)
        return picks[np.lexsort((distances, (picks >= 0).sum(axis=1)))[0]] if len(picks) else None
