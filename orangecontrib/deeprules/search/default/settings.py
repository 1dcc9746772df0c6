"""What a fit is asked for."""

from dataclasses import dataclass

#: The most conditions, and operators on top of each other, in one class's formula.
MAX_SIZE = 500
MAX_DEPTH = 10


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
    #: Names from `PARTS` to do without, which shows what each is worth.
    without: frozenset[str] = frozenset()

    base: float = 9.5
    lcoef: float = 0.8
    h: float = 1.2
    kc: float = 20
    gate: float = 0.4
    prior: float = 0.25
    share: float = 0.5
    exact: float = 0.9
    exact_gate: float = 0.1
    noise: float = 0.001
    pair: float = 1.0
    population: int = 4
    children: int = 8
    ops: tuple = (3, 3, 2, 2, 0, 1)
    patience: float = 24
    clean: float = 2e8
    tiers: float = 0
    cuts: int = 48
    x: float = 0
    y: float = 0

    @property
    def depth_limit(self) -> int:
        return MAX_DEPTH if self.max_depth is None else min(self.max_depth, MAX_DEPTH)

    @property
    def stamina(self) -> float:
        """How long to search, as a multiple of the default."""
        return 3.0 ** (self.effort - 3)

    def uses(self, part: str) -> bool:
        assert part in PARTS
        return part not in self.without


PARTS = (
    "evolution",
    "crossover",
    "mutation",
    "grown terms",
    "exact fit",
    "exact thresholds",
    "price by direction",
    "price by noise",
    "class order",
    "factoring",
    "concepts",
    "grading",
)
