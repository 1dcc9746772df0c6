"""Who is crossed with whom. Pairs come in blocks, as two arrays of positions."""

from collections.abc import Iterator

import numpy as np

BLOCK = 16_384

Pairs = tuple[np.ndarray, np.ndarray]


def all_pairs(size: int) -> Iterator[Pairs]:
    """Every two individuals, once."""
    before = np.cumsum(np.arange(size))  # How many pairs the individuals up to each one form.
    for start in range(0, before[-1], BLOCK):
        numbers = np.arange(start, min(start + BLOCK, before[-1]))
        second = np.searchsorted(before, numbers, side="right")
        yield numbers - before[second - 1], second


def tournament_pairs(
    fitness: np.ndarray, n_offspring: int, tournament_size: int, random: np.random.Generator
) -> Iterator[Pairs]:
    """Each individual with `n_offspring` others, each the best of a random draw."""
    size = len(fitness)
    n_pairs = size * n_offspring if size > 1 else 0
    # In a draw larger than the population, the best would hardly ever meet anyone but itself.
    drawn = min(tournament_size, size)
    for start in range(0, n_pairs, BLOCK):
        first = np.arange(start, min(start + BLOCK, n_pairs)) % size
        second = first.copy()
        while len(alone := np.flatnonzero(first == second)):
            draws = random.integers(size, size=(len(alone), drawn))
            second[alone] = draws[np.arange(len(alone)), fitness[draws].argmax(axis=1)]
        yield first, second
