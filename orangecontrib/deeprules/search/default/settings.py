"""What the user chooses, and what is the same for all data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    max_conditions: int | None = None
    max_depth: int | None = None
    target: int | None = None
    negation: bool = True
    at_least: bool = True
    compare_columns: bool = True
    random_state: int | None = 0
    simplicity: int = 5
    effort: int = 3

    price: float = 1.0
    price_base: float = 0.0
    noise_price: float = 0.001
    gate: float = 0.1
    accuracy_share: float = 0.5
    optimism: float = 2.0
    growth_bar: float = -0.8
    longest_term: int = 8
    cuts: int = 32
    population: int = 6
    children: int = 8
    patience: int = 4
    generations: int = 60
    ops: tuple = (3, 3, 2, 1)
    refine: float = 1.0
    prior: float = 0.0
    tiers: int = 1
    order: str = "rare"
    reuse: bool = False
    crowd: bool = False
    progress: float = 0.1
    colwise: float = 0.0
    sample_words: int = 1024
    x: float = 0
    y: float = 0
    z: float = 0
