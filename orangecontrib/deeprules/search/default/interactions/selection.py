"""Concepts in which some columns select which others matter, as an address selects a bit.

The rows are split on the column that most changes what the others say, until none does. What is
left in each part is simple enough for a climb.
"""

from collections.abc import Callable

import numpy as np

from ....logic.formula import ALWAYS, NEVER, Formula, count_conditions
from ....logic.rewrite.transform import join, spliced
from ..conditions.candidates import Candidates
from ..kernels.arrays import FORBIDDEN
from .scanner import Scanner

#: A selector with more conditions than this is split at so many of them, evenly spread.
_MOST_SPLITS = 64


class Selection:
    """Grows one class's tree of selectors. `climb` gives a formula for the class in some rows."""

    def __init__(
        self,
        candidates: Candidates,
        scanner: Scanner,
        target: int,
        work: float,
        climb: Callable[[np.ndarray], Formula],
        max_splits: int,
    ) -> None:
        self._candidates, self._training, self._bins = candidates, candidates.training, scanner.bins
        self._scanner, self._work = scanner, work
        self._target, self._climb, self._splits_left = target, climb, max_splits

    def grow(self, rows: np.ndarray, is_and: bool = False) -> Formula:
        """ORs and ANDs take turns, so that each merges with the one above and adds one level."""
        if not self._training.is_mixed(rows, self._target):
            return ALWAYS if self._training.n_rows(rows, self._target) else NEVER
        condition = self._split(rows) if self._splits_left > 0 else None
        if condition is None:
            return self._climb(rows)
        self._splits_left -= 1
        bits, terms = self._candidates.bits[condition], []
        for negated, side in enumerate((rows & bits, rows & ~bits)):
            guard = self._guard(2 * condition + (negated ^ is_and))
            terms.append(
                join(spliced([guard, self.grow(side, not is_and)], not is_and), not is_and)
            )
        return join(spliced(terms, is_and), is_and)

    def _guard(self, literal: int) -> Formula:
        """The literal or, if the language lacks it, the other conditions on its column."""
        candidates = self._candidates
        if candidates.prices[literal & 1, literal >> 1] < FORBIDDEN:
            return candidates.formula(literal)
        siblings = np.flatnonzero(candidates.family == candidates.family[literal >> 1])
        is_apart = ~(candidates.bits[siblings] & candidates.bits[literal >> 1]).any(axis=1)
        others = [candidates.formula(2 * number) for number in siblings[is_apart].tolist()]
        return join([other for other in others if count_conditions(other) == 1], False)

    def _split(self, rows: np.ndarray) -> int | None:
        """The condition on the best selector after which the other columns say most."""
        tables = self._scanner.tables(rows, self._target, self._work)
        column = tables.selector(1) if tables else None
        if column is None:
            return None
        options = self._candidates_on(self._bins.attributes[column].name)
        if len(options) > 1:
            others = self._bins.bits[self._bins.column != column]
            options.sort(key=lambda option: -self._said(others, rows, option))
        return options[0] if options else None

    def _candidates_on(self, name: str) -> list[int]:
        candidates = self._candidates
        families, firsts = np.unique(candidates.family[: len(candidates.bits)], return_index=True)
        for family, first in zip(families, firsts.tolist(), strict=True):
            if getattr(candidates.formula(2 * first), "columns", None) == (name,):
                own = np.flatnonzero(candidates.family == family).tolist()
                return own[:: len(own) // _MOST_SPLITS + 1]
        return []

    def _said(self, bins: np.ndarray, rows: np.ndarray, condition: int) -> float:
        """The squared excesses of the class in some bins, on both sides of a condition."""
        bits, said = self._candidates.bits[condition], 0.0
        for side in rows & bits, rows & ~bits:
            totals, counts = (self._training.class_counts(sets) for sets in (side, bins & side))
            if not totals.any():
                return -1.0
            sizes, share = counts.sum(axis=1), totals[self._target] / totals.sum()
            said += ((counts[:, self._target] - share * sizes) ** 2 / (sizes + 1)).sum()
        return said
