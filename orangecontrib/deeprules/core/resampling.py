"""Learning again from some of the rows: folds, and what an adapter must do for each."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..logic.frame import Frame
from ..logic.history import Progress, Report
from ..logic.rules import DecisionList
from ..search.default.settings import Settings
from ..search.evidence import are_counts, copy_groups
from ..search.examples import Examples

N_FOLDS = 5


class Part(NamedTuple):
    """Some rows by their numbers, each with the weight that it has here."""

    rows: np.ndarray
    weights: np.ndarray

    @classmethod
    def weighing(cls, weights: np.ndarray) -> "Part":
        """The rows of positive weight."""
        rows = np.flatnonzero(weights > 0)
        return cls(rows, weights[rows])


class Fold(NamedTuple):
    training: Part
    test: Part


class Prepared(NamedTuple):
    """A part, ready for the search. Any preprocessing has seen that part alone."""

    examples: Examples
    settings: Settings
    #: Gives the model that a fit would return for these rules. It has them as `.rules`.
    as_model: Callable[[DecisionList], Any]
    #: Gives any rows of the whole table, by their numbers, in the columns of such a model.
    read: Callable[[np.ndarray], Frame]


Prepare = Callable[[Part], Prepared]


def unprocessed(
    examples: Examples, settings: Settings, as_model: Callable[[DecisionList], Any]
) -> Prepare:
    """For a learner that has no preprocessors."""

    def prepare(part: Part) -> Prepared:
        own = examples if len(part.rows) == len(examples.y) else examples.take(part.rows)
        return Prepared(own._replace(weights=part.weights), settings, as_model, examples.frame.take)

    return prepare


def folds(examples: Examples, seed: int | None, repeats: int = 1) -> Iterator[Fold]:
    """Stratified folds: five, or as many from two up as can each hold two classes.

    Copies of a row stay together, and a frequency table's counts are split at random.
    """
    is_counted = are_counts(examples)
    sizes = np.bincount(examples.y, examples.weights if is_counted else None, 2)
    n_folds = int(np.clip(np.sort(sizes)[-2], 2, N_FOLDS))
    # A table that was generated from the same seed must not be split by its own values.
    random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[n_folds]))
    groups = None if is_counted else copy_groups(examples)
    for _ in range(repeats):
        if groups is None:
            held = random.multinomial(examples.weights.astype(np.int64), [1 / n_folds] * n_folds).T
        else:
            numbers = _deal(examples.y, groups, random) % n_folds
            held = np.array([examples.weights * (numbers == n) for n in range(n_folds)])
        for weights in held.astype(float):
            fold = Fold(Part.weighing(examples.weights - weights), Part.weighing(weights))
            if len(fold.training.rows) and len(fold.test.rows):
                yield fold


def _deal(y: np.ndarray, groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each row, its group's place when the groups are shuffled and then sorted by class."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    return np.lexsort((random.random(len(first)), y[first])).argsort()[group]


def step_of(report: Report, step: int, n_steps: int) -> Report:
    """Reports one of several fits as its share of the whole."""
    return lambda progress: report(
        Progress((step + min(progress.done, 1)) / n_steps, progress.status)
    )
