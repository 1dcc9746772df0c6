"""The published method's parameters, and the limits on what it attempts."""

from typing import NamedTuple

COVERAGES = ("bitset", "nlist")
#: The lowest and highest value of each integer parameter.
RANGES = {
    "generations": (0, 1_000),
    "population_size": (1, 10_000),
    "tournament_size": (1, 100),
    "n_offspring": (1, 100),
    "exhaustive_generations": (0, 1_000),
}

MAX_SELECTORS = 200_000
#: The selectors that an exhaustive generation crosses: 200 million pairs.
MAX_EXHAUSTIVE_SELECTORS = 20_000
#: Rows times individuals, as bitsets: 1 GB for a population.
MAX_BITS = 8_000_000_000
#: Rows times the selectors that a row satisfies, or times the population, as N-lists.
MAX_NLIST_ENTRIES = 30_000_000
#: A formula can double in each generation. Parents whose child might pass these are not crossed.
MAX_CONDITIONS = 5_000
MAX_DEPTH = 30


class Settings(NamedTuple):
    """As `ClassicDeepRuleLearner` describes them."""

    generations: int
    population_size: int
    tournament_size: int
    n_offspring: int
    exhaustive_generations: int
    max_similarity: float
    metric: str
    m: float
    cost: float
    coverage: str
    random_state: int | None
