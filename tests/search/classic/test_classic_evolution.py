"""The evolution against a plain reading of the published steps."""

import math
from itertools import combinations

import numpy as np
import pytest

from orangecontrib.deeprules.logic.conditions import OneOf
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import And, Or, count_conditions, depth
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.search.classic import evolution
from orangecontrib.deeprules.search.classic.coverage import Task
from orangecontrib.deeprules.search.classic.individuals import crossover, single
from orangecontrib.deeprules.search.classic.metrics import METRICS
from orangecontrib.deeprules.search.classic.packed import BitsetCoverage
from orangecontrib.deeprules.search.classic.selectors import find_selectors
from orangecontrib.deeprules.search.classic.settings import Settings

RANDOM = np.random.default_rng(0)
FRAME = Frame(
    [Attribute(name, tuple("xyz")) for name in "abcde"], RANDOM.integers(3, size=(300, 5)) * 1.0
)
IS_POSITIVE = RANDOM.random(300) < 0.4
TRUTH = Truth(FRAME)
SETTINGS = Settings(2, 200, 5, 3, 2, 1.0, "m-estimate", 10, 0.5, "bitset", 0)


def evolve(**changes):
    settings = SETTINGS._replace(**changes)
    selectors = [selector for column in find_selectors(FRAME) for selector in column]
    task = Task(FRAME, IS_POSITIVE, np.ones(len(FRAME)), selectors, settings.population_size)
    coverage = BitsetCoverage(task, lambda: None)
    return list(evolution.Evolution(selectors, coverage, settings, np.random.default_rng(0)))


def m_estimate(formula):
    covered = TRUTH(formula)
    return ((covered & IS_POSITIVE).sum() + 10 * IS_POSITIVE.mean()) / (covered.sum() + 10)


def parents_and_children(individuals, max_similarity):
    formulas = {individual.formula for individual in individuals}
    for a, b in combinations(individuals, 2):
        both, either = crossover(a, b, True).formula, crossover(a, b, False).formula
        if TRUTH(both).sum() / TRUTH(either).sum() <= max_similarity:
            barren = 0, TRUTH(a.formula).sum(), TRUTH(b.formula).sum()
            formulas |= {child for child in (both, either) if TRUTH(child).sum() not in barren}
    return formulas


@pytest.mark.parametrize("size, max_similarity", [(190, 1.0), (190, 0.18), (20, 1.0), (1, 0.0)])
def test_an_exhaustive_generation_keeps_the_fittest_parents_and_children(size, max_similarity):
    populations = evolve(population_size=size, max_similarity=max_similarity)
    assert len(populations[0].individuals) == 15
    for before, after in zip(populations, populations[1:], strict=False):
        candidates = parents_and_children(before.individuals, max_similarity)
        formulas = [individual.formula for individual in after.individuals]
        assert len(set(formulas)) == len(formulas) and set(formulas) <= candidates
        np.testing.assert_allclose(after.fitness, list(map(m_estimate, formulas)))
        np.testing.assert_allclose(after.fitness, sorted(map(m_estimate, candidates))[::-1][:size])


def test_counts_that_are_derived_from_the_parents_equal_those_from_scratch():
    for population in evolve(generations=8, exhaustive_generations=0, population_size=30):
        formulas = [individual.formula for individual in population.individuals]
        np.testing.assert_allclose(population.fitness, list(map(m_estimate, formulas)))
        assert [(i.size, i.depth) for i in population.individuals] == [
            (count_conditions(formula), depth(formula)) for formula in formulas
        ]


def test_crossing_orders_and_flattens():
    a, b, c = (single(OneOf(name, ("x",)), rank) for rank, name in enumerate("abc"))
    flat = And((a.formula, b.formula, c.formula))
    assert crossover(crossover(c, a, True), crossover(b, c, True), True).formula == flat
    nested = Or((And((a.formula, c.formula)), b.formula))
    assert crossover(b, crossover(c, a, True), False).formula == nested


@pytest.mark.parametrize(
    "limit, measure", [("MAX_CONDITIONS", count_conditions), ("MAX_DEPTH", depth)]
)
def test_formulas_stop_growing_at_the_limits(monkeypatch, limit, measure):
    def largest():
        populations = evolve(generations=12, population_size=50)
        return max(measure(i.formula) for p in populations for i in p.individuals)

    assert largest() > 3
    monkeypatch.setattr(evolution, limit, 3)
    assert largest() == 3


@pytest.mark.parametrize(
    "name, argument, expected",
    [
        ("m-estimate", 10, (6 + 10 * 0.25) / 18),
        ("precision", 0, 0.75),
        ("laplace", 0, 0.7),
        ("entropy", 0, 1 + 0.75 * math.log2(0.75) + 0.25 * math.log2(0.25)),
        ("cosine", 0, 6 / math.sqrt(80)),
        ("linear-cost", 0.2, 1.2 - 1.6),
        ("relative-cost", 0.2, 0.2 * 0.6 - 0.8 * 2 / 30),
    ],
)
def test_metrics(name, argument, expected):
    p, n = np.array([[6.0, 6, 2, 0], [2, 0, 6, 6]])
    mixed, pure, poor, wrong = METRICS[name].function(p, n, 10, 30, argument)
    assert mixed == pytest.approx(expected)
    assert pure > mixed > poor > wrong
