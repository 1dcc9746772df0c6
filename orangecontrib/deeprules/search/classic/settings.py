"""The published method's parameters."""

from typing import NamedTuple

COVERAGES = ("bitset", "nlist")


class Settings(NamedTuple):
    generations: int
    population_size: int
    tournament_size: int
    n_offspring: int
    exhaustive_generations: int
    max_similarity: float
    metric: str
    m: float
    coverage: str
    random_state: int | None
