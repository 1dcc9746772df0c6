"""The published evolution, the same for both ways of counting coverage."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...logic.formula import Formula
from ..bitsets import WEIGHT_UNIT
from .coverage import Coverage, Cross
from .individuals import Individual, crossover, single
from .metrics import METRICS
from .pairing import Pairs, all_pairs, tournament_pairs
from .selectors import Selector
from .settings import MAX_CONDITIONS, MAX_DEPTH, Settings


class Population(NamedTuple):
    individuals: Sequence[Individual]
    #: A row for each individual: the weight of the negatives and positives that it covers.
    counts: np.ndarray
    fitness: np.ndarray

    def ranking(self) -> np.ndarray:
        """Positions from best to worst: by fitness, then covered positives, then shortness."""
        sizes = np.array([individual.size for individual in self.individuals])
        return np.lexsort((sizes, -self.counts[:, 1], -self.fitness))


class Candidates(NamedTuple):
    """Crosses that are counted but not yet built: most do not survive."""

    first: np.ndarray
    second: np.ndarray
    is_and: np.ndarray
    counts: np.ndarray


class Survivor(NamedTuple):
    #: Fitness, covered positives and a lot that is drawn to break ties.
    merit: tuple[float, int, float]
    cross: Cross
    counts: tuple[int, int]
    individual: Individual


class Evolution:
    """Iterating gives the first population, and then each generation's."""

    def __init__(
        self,
        selectors: Sequence[Selector],
        coverage: Coverage,
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        self.coverage = coverage
        self.settings = settings
        self.random = random
        everyone = np.arange(len(selectors))
        counts = coverage.count_both(everyone, everyone)
        individuals = [single(selector.condition, rank) for rank, selector in enumerate(selectors)]
        self.population = Population(individuals, counts, self._fitness(counts))

    def __iter__(self) -> Iterator[Population]:
        yield self.population
        for generation in range(self.settings.generations):
            exhaustive = generation < self.settings.exhaustive_generations
            survivors = self._fittest(self._candidates(exhaustive))
            self.coverage.advance([survivor.cross for survivor in survivors])
            self.population = Population(
                [survivor.individual for survivor in survivors],
                np.array([survivor.counts for survivor in survivors]),
                np.array([survivor.merit[0] for survivor in survivors]),
            )
            yield self.population

    def _fitness(self, counts: np.ndarray) -> np.ndarray:
        metric = METRICS[self.settings.metric]
        argument = float(getattr(self.settings, metric.parameter)) if metric.parameter else 0.0
        n, p = counts.T / WEIGHT_UNIT
        all_negatives, all_positives = self.coverage.totals / WEIGHT_UNIT
        return metric.function(p, n, all_positives, all_negatives, argument)

    def _pairs(self, exhaustive: bool) -> Iterator[Pairs]:
        fitness, settings = self.population.fitness, self.settings
        if exhaustive:
            return all_pairs(len(fitness))
        return tournament_pairs(
            fitness, settings.n_offspring, settings.tournament_size, self.random
        )

    def _candidates(self, exhaustive: bool) -> Iterator[Candidates]:
        """The parents themselves, and then their children."""
        individuals, counts, _ = self.population
        everyone = np.arange(len(individuals))
        yield Candidates(everyone, everyone, np.ones(len(everyone), bool), counts)

        support = counts.sum(axis=1)
        sizes = np.array([individual.size for individual in individuals])
        shallow = np.array([individual.depth < MAX_DEPTH for individual in individuals])
        for first, second in self._pairs(exhaustive):
            both = self.coverage.count_both(first, second)
            in_both = both[:, 0] + both[:, 1]
            in_either = support[first] + support[second] - in_both
            # If one parent's rows hold the other's, each child has a parent's support.
            fertile = in_both < np.minimum(support[first], support[second])
            fertile &= in_both / in_either <= self.settings.max_similarity
            fertile &= sizes[first] + sizes[second] <= MAX_CONDITIONS
            fertile &= shallow[first] & shallow[second]
            ands, ors = np.flatnonzero(fertile & (in_both > 0)), np.flatnonzero(fertile)
            either = counts.take(first, axis=0) + counts.take(second, axis=0) - both
            pairs = np.concatenate((ands, ors))
            yield Candidates(
                first[pairs],
                second[pairs],
                np.arange(len(pairs)) < len(ands),
                np.concatenate((both.take(ands, axis=0), either.take(ors, axis=0))),
            )

    def _fittest(self, blocks: Iterator[Candidates]) -> list[Survivor]:
        """The best different formulas, `population_size` of them at most."""
        parents, room = self.population.individuals, self.settings.population_size
        heap: list[Survivor] = []  # The weakest is on top.
        kept: set[Formula] = set()
        for block in blocks:
            lowest = heap[0].merit[0] if len(heap) == room else -np.inf
            for merit, cross, counts in self._best_first(block, lowest):
                if len(heap) == room and merit <= heap[0].merit:
                    break
                self.coverage.poll()
                individual = parents[cross.first]
                if cross.first != cross.second:
                    individual = crossover(individual, parents[cross.second], cross.is_and)
                if individual.formula not in kept:
                    kept.add(individual.formula)
                    heapq.heappush(heap, Survivor(merit, cross, counts, individual))
                    if len(heap) > room:
                        kept.remove(heapq.heappop(heap).individual.formula)
        return sorted(heap, reverse=True)

    def _best_first(self, block: Candidates, lowest: float) -> Iterator[tuple]:
        """The merit, cross and counts of each candidate whose fitness is `lowest` or more."""
        fitness = self._fitness(block.counts)
        hopeful = np.flatnonzero(fitness >= lowest)
        lots = self.random.random(len(hopeful))
        for place in np.lexsort((lots, block.counts[hopeful, 1], fitness[hopeful]))[::-1]:
            index = hopeful[place]
            n, p = block.counts[index].tolist()
            cross = Cross(
                block.first.item(index), block.second.item(index), block.is_and.item(index)
            )
            yield (fitness.item(index), p, lots.item(place)), cross, (n, p)
