"""What a fit is asked for, and the limits on what it attempts."""

from dataclasses import dataclass
from typing import Literal

from ...logic.formula import Formula
from ...logic.rules import DecisionList
from .tuning import Tuning

#: The most conditions, and operators on top of each other, in one class's formula.
MAX_SIZE = 500
MAX_DEPTH = 10

#: The parts of the search that can be switched off, to show what each is worth.
PARTS = (
    "evolution",
    "crossover",
    "mutation",
    "grown terms",
    "exact stage",
    "interactions",
    "price by depth",
    "numeric comparisons",
    "sets of labels",
    "bands",
    "moving cuts",
    "exact thresholds",
    "price by direction",
    "price by noise",
    "class order",
    "test of significance",
    "factoring",
    "scores",
    "tiers",
    "mixtures",
)


@dataclass(frozen=True)
class Settings:
    """`DeepRuleLearner`'s parameters, with the target as a class number."""

    max_conditions: int | None = None
    max_depth: int | None = None
    target: int | None = None
    negation: bool = True
    at_least: bool = True
    compare_columns: bool = True
    random_state: int | None = 0
    simplicity: int = 5
    effort: int = 3
    #: The goal, of which at most one is set. It is about `target`, or else the rarest class.
    miss_cost: float | Literal["balanced"] | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    #: Columns, each with 1 or -1: the target's probability may only rise, or fall, as it grows.
    directions: tuple[tuple[str, int], ...] = ()
    #: Categorical columns whose labels are in order.
    ordered: tuple[str, ...] = ()
    #: A model on the examples' columns and classes, and subformulas of it that must stay.
    start_from: DecisionList | None = None
    locked: tuple[Formula, ...] = ()
    #: The most threads, or None to let the search choose.
    n_jobs: int | None = None
    tuning: Tuning = Tuning()
    #: Names from `PARTS`.
    without: frozenset[str] = frozenset()

    @property
    def size_limit(self) -> int:
        return min(self.max_conditions or MAX_SIZE, MAX_SIZE)

    @property
    def depth_limit(self) -> int:
        return MAX_DEPTH if self.max_depth is None else min(self.max_depth, MAX_DEPTH)

    @property
    def thrift(self) -> float:
        """What a condition must prove, as a multiple of the default.

        A wish for longer models hardly makes chance any smaller, so this falls slowly.
        """
        return (1.2 if self.simplicity > 5 else 1.06) ** (self.simplicity - 5)

    @property
    def brevity(self) -> float:
        """What a condition costs for being one more to read, as a multiple of the default."""
        return 1.6 ** (self.simplicity - 5)

    @property
    def stamina(self) -> float:
        """How long to search, as a multiple of the default."""
        return 3.0 ** (self.effort - 3)

    def uses(self, part: str) -> bool:
        assert part in PARTS
        return part not in self.without
