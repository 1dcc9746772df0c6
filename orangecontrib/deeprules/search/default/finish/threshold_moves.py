"""Moving a draft's thresholds, one at a time, to the best of all gaps."""

from collections.abc import Collection

import numpy as np

from ....logic.conditions import Comparison, Range
from ..conditions.candidates import Move
from ..conditions.quantities import Quantity
from .draft import Draft
from .threshold_costs import ThresholdCosts

#: Among more rows than this, a threshold passes at most that share, and only those are sorted.
_MANY_ROWS, _STRIDE = 50_000, 0.06


class Thresholds:
    """The one-sided conditions of a draft, but for those on `settled` columns."""

    def __init__(self, draft: Draft, settled: Collection[str]) -> None:
        self._draft = draft
        #: By the leaves' numbers: what they compare, and its values.
        self._quantities: dict[int, tuple[Quantity, np.ndarray]] = {}
        known: dict[tuple, tuple[Quantity, np.ndarray]] = {}
        for number, leaf in enumerate(draft.leaves):
            if not isinstance(leaf, Range | Comparison) or None not in (leaf.low, leaf.high):
                continue
            if isinstance(leaf, Comparison) or leaf.column not in settled:
                key = leaf.columns, isinstance(leaf, Comparison) and leaf.is_ratio
                if key not in known:
                    values = np.asarray(draft.training.truth.quantity(leaf), float)
                    known[key] = Quantity.of(leaf, values), values
                self._quantities[number] = known[key]

    def refine(self, worth: float = -np.inf) -> list[Move]:
        """Move each to its best place, if that saves more bits than `worth`."""
        draft = self._draft
        moves: list[Move] = []
        for number, (quantity, _) in self._quantities.items():
            costs = self._costs(number)
            if costs and draft.state.errors - costs.costs.min() > worth:
                in_use = [cut for other, cut in moves if other is quantity]
                cut = costs.choose(quantity.scale, in_use, draft.description.tuning)
                draft.put(number, quantity.condition(cut, self._is_upper(number)))
                moves.append((quantity, cut))
        return moves

    def drop_patches(self) -> bool:
        """Remove conditions that only made up for a coarse cut, and say whether there were any."""
        draft = self._draft
        if not draft.state.is_nearly_exact:
            return False
        size = draft.state.size
        draft.prune()
        for number, (quantity, values) in self._quantities.items():
            if draft.state.size > 1 and (costs := self._costs(number)):
                before, leaf, is_upper = draft.state, draft.leaves[number], self._is_upper(number)
                cut = costs.loosest(quantity.scale, values, is_upper)
                draft.put(number, quantity.condition(cut, is_upper))
                draft.prune()
                if draft.state.size == before.size:
                    draft.put(number, leaf, before.tree)
        return draft.state.size < size

    def _is_upper(self, number: int) -> bool:
        leaf = self._draft.leaves[number]
        return isinstance(leaf, Range | Comparison) and leaf.high is None

    def _costs(self, number: int) -> ThresholdCosts | None:
        """What the formula costs with a leaf's threshold in each gap that makes a difference."""
        draft, (quantity, values) = self._draft, self._quantities[number]
        holds = draft.training.truth(draft.leaves[number])
        rows = draft.care_rows(number, _nearby(values, holds ^ self._is_upper(number)))
        order, ordered, gaps = quantity.gaps(values[rows])
        if not len(gaps):
            return None
        rows = rows[order]
        tallies = draft.tallies(rows)
        running = tallies.cumsum()
        true = running[-1] - running[gaps] if self._is_upper(number) else running[gaps]
        costs = draft.errors_with(true - tallies @ holds[rows])
        return ThresholdCosts(ordered[gaps], ordered[gaps + 1], costs)


def _nearby(values: np.ndarray, is_below: np.ndarray) -> np.ndarray | None:
    """Of very many rows, those that are near a threshold. Otherwise None."""
    if len(values) <= _MANY_ROWS:
        return None
    step = len(values) // 4000
    distinct = np.unique(values[::step])
    place = len(np.unique(values[::step][is_below[::step]]))
    reach = int(_STRIDE * len(distinct)) + 2
    low = distinct[place - reach] if place >= reach else -np.inf
    high = distinct[place + reach] if place + reach < len(distinct) else np.inf
    return np.flatnonzero((values >= low) & ~(values > high))
