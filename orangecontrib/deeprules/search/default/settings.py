"""What a fit is asked for, and the limits on what it attempts."""

from dataclasses import dataclass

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
    "moving cuts",
    "exact thresholds",
    "price by direction",
    "price by noise",
    "class order",
    "test of significance",
    "factoring",
    "concepts",
    "grading",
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
        """The price of a condition, as a multiple of the default."""
        return 1.2 ** (self.simplicity - 5)

    @property
    def stamina(self) -> float:
        """How long to search, as a multiple of the default."""
        return 3.0 ** (self.effort - 3)

    def uses(self, part: str) -> bool:
        assert part in PARTS
        return part not in self.without
