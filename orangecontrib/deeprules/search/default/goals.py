"""Which class a group of rows is given, by the analyst's goal."""

from typing import NamedTuple

import numpy as np

from ...logic.rules import Goal
from ..examples import Examples
from .settings import Settings

#: No class weighs more than this many times another.
_HIGHEST_STAKE = 1e4
#: What a figure counts for once it is past its floor.
_MINOR = 0.1


def rarest(sizes: np.ndarray) -> int:
    """The smallest class with rows. Of equal ones the last, which is mostly "yes" or "1"."""
    return len(sizes) - 1 - int(np.where(sizes > 0, sizes, np.inf)[::-1].argmin())


class Decider(NamedTuple):
    goal: Goal | None
    #: The class that the goal is about.
    focus: int
    #: [class]: what a wrong answer for one of its rows costs.
    stakes: np.ndarray

    @classmethod
    def of(cls, settings: Settings, examples: Examples) -> "Decider":
        sizes = examples.class_weights()
        focus = rarest(sizes) if settings.target is None else settings.target
        goal, stakes = None, np.ones(len(sizes))
        # Of a class without rows nothing can be reached.
        reached = None if sizes[focus] else 0.0
        if settings.miss_cost == "balanced":
            goal, stakes = Goal("balanced"), sizes.max() / np.where(sizes > 0, sizes, sizes.max())
        elif settings.miss_cost is not None:
            goal, stakes[focus] = Goal("miss_cost", settings.miss_cost), settings.miss_cost
        elif settings.min_recall is not None:
            goal = Goal("min_recall", settings.min_recall, reached)
        elif settings.min_precision is not None:
            goal = Goal("min_precision", settings.min_precision, reached)
        return cls(goal, focus, stakes)

    @property
    def has_floor(self) -> bool:
        """Whether there is a least recall or precision to work toward."""
        goal = self.goal
        return goal is not None and goal.kind.startswith("min_") and goal.reached is None

    @property
    def search_stakes(self) -> np.ndarray:
        """The stakes within what a search can weigh."""
        return self.stakes.clip(1 / _HIGHEST_STAKE, _HIGHEST_STAKE)

    def merged(self, sides: np.ndarray, sizes: np.ndarray) -> "Decider":
        """The same for two sides, 0 and 1, into which classes of these `sizes` are merged."""
        stakes = np.bincount(sides, self.stakes * (sizes + 1e-9)) / np.bincount(sides, sizes + 1e-9)
        return Decider(self.goal if sides[self.focus] else None, 1, stakes)

    def outcomes(self, expected: np.ndarray) -> np.ndarray:
        """[group]: its class, given the [group, class] rows to expect."""
        if not self.has_floor:
            return (expected * self.stakes).argmax(axis=1)
        outcomes = np.where(np.arange(expected.shape[1]) == self.focus, -1, expected).argmax(axis=1)
        order = np.argsort(-self._rates(expected), kind="stable")
        outcomes[order[: self.n_flagged(expected[order])]] = self.focus
        return outcomes

    def n_flagged(self, expected: np.ndarray) -> int:
        """How many of the first groups meet the floor best, or else come nearest to it."""
        assert self.goal is not None and self.goal.value is not None
        floor = self.goal.value - 1e-9
        found, rates = expected[:, self.focus].cumsum(), self._rates(expected)
        if self.goal.kind == "min_recall":
            # A group that is mostly of the class is flagged anyway: a floor is no ceiling.
            enough = int((found >= floor * found[-1]).argmax()) + 1
            precision = found[enough - 1] / max(expected[:enough].sum(), 1e-12)
            return enough + int(np.cumprod(rates[enough:] > max(precision, 0.5)).sum())
        precisions = found / np.maximum(expected.sum(axis=1).cumsum(), 1e-12)
        meeting = np.flatnonzero((precisions >= floor) & (rates > 0))
        return int(meeting[-1] if len(meeting) else precisions.argmax()) + 1

    def reached(self, expected: np.ndarray, outcomes: np.ndarray) -> Goal | None:
        """The goal, with the recall or the precision that these classes give."""
        if self.goal is None or not self.has_floor:
            return self.goal
        flagged = expected[outcomes == self.focus]
        whole = expected[:, self.focus] if self.goal.kind == "min_recall" else flagged
        figure = flagged[:, self.focus].sum() / max(whole.sum(), 1e-12)
        return self.goal._replace(reached=round(float(figure), 8))

    def marginal(self, expected: np.ndarray) -> tuple[int, np.ndarray]:
        """The group within which the floor lies, and the [class] rows of the riskier groups."""
        assert self.goal is not None
        order = np.argsort(-self._rates(expected), kind="stable")
        n_above = min(self.n_flagged(expected[order]), len(order) - 1)
        if self.goal.kind == "min_recall" or self.regret(expected) > 1:
            n_above = self.n_flagged(expected[order]) - 1
        return order.item(n_above), expected[order[:n_above]].sum(axis=0)

    def regret(self, expected: np.ndarray) -> float:
        flagged = expected[self.outcomes(expected) == self.focus].sum(axis=0)
        return self.regrets(flagged[None], expected.sum(axis=0)).item()

    def regrets(self, flagged: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """For each way of flagging [way, class] rows, the precision that a least recall gives up,
        or the reverse. It is above 1 where the floor is missed."""
        assert self.goal is not None and self.goal.value is not None
        held, traded = flagged[:, self.focus] / totals[self.focus], self._rates(flagged)
        if self.goal.kind == "min_precision":
            held, traded = traded, held
        shortfall = self.goal.value - held
        return np.where(
            shortfall > 1e-9, 1 + shortfall, 1 - (traded + _MINOR * held) / (1 + _MINOR)
        )

    def deciding_rate(self, expected: np.ndarray) -> float:
        """Between the lowest rate of a flagged group and the highest of another."""
        rates, is_flagged = self._rates(expected), self.outcomes(expected) == self.focus
        return float(rates[is_flagged].min(initial=1) + rates[~is_flagged].max(initial=0)) / 2

    def at_rate(self, rate: float) -> "Decider":
        """The same goal, with the stakes at which flagging starts to pay at this rate."""
        stakes, rate = np.ones(len(self.stakes)), min(max(rate, 0.01), 0.95)
        stakes[self.focus] = (1 - rate) / rate
        return self._replace(stakes=stakes)

    def _rates(self, expected: np.ndarray) -> np.ndarray:
        return expected[:, self.focus] / np.maximum(expected.sum(axis=1), 1e-12)
