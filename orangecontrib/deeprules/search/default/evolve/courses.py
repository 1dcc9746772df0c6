"""The courses that one population's evolution takes: for a rule, for noise, and for a few rows."""

import copy

from ..kernels.breeding import EVALUATE, IMPROVE
from .discovery import Discovery
from .genome import has_votes, negated
from .outcome import Outcome
from .planting import plant
from .population import Population
from .reading import spelled_out
from .runner import Job
from .significance import NO_ERRORS, is_exact

#: A first formula whose errors take this many times its own price is far from any exact one.
_HOPELESS = 6
#: Evolution may bring a formula without counting down from this many times the cost to beat.
_WITHIN_REACH = 1.25


def evolve_exact(population: Population, discovery: Discovery) -> bool:
    """Seek a formula with hardly an error, at the population's low tariff. Say if there is one."""
    pricing = population.pricing
    if population.is_noisy and population.best.errors > _HOPELESS * population.best.price:
        return False
    population.evolve()
    if not population.best.is_nearly_exact and population.look_elsewhere():
        population.evolve()
    if not is_exact(population.best, pricing.class_bits, pricing.settings.tuning.evolution):
        return False
    discovery.untangle()
    prefer_and_or(population)
    return True


def evolve_tiny(population: Population, discovery: Discovery, max_size: int) -> bool:
    """Seek the shortest formula without error, whatever it costs. Say if one is short enough."""
    population.found(population.pricing.token, [population.best.tree])
    discovery.tabulate()
    population.evolve()
    if population.best.errors < NO_ERRORS:
        discovery.untangle()
        prefer_and_or(population)
    return population.best.errors < NO_ERRORS and population.best.size <= max_size


def evolve_usual(population: Population) -> None:
    """Evolve at the usual tariff. A noisy formula stays shallow, unless depth saves much."""
    usual, deep = population.pricing.usual, population.best.tree
    if not (population.is_noisy and population.pricing.settings.uses("price by depth")):
        if population.tariff != usual:
            population.reprice(usual)
        population.evolve()
        return
    if population.tariff != population.pricing.shallow:
        population.reprice(population.pricing.shallow)
    population.evolve()
    free = copy.copy(population)
    free.tariff = usual
    free.task = free.pricing.task(usual, 0)._replace(prices=population.task.prices)
    limits = population.task.limits._replace(max_depth=free.task.limits.max_depth)
    free.task = free.task._replace(limits=limits)
    free.admit([Job(IMPROVE, tree) for tree in (deep, population.best.tree)])
    if _is_worth_its_depth(free, population):
        free.evolve()
        population.become(free)


def keep_shallow(population: Population) -> None:
    """Cut a noisy formula down to a plain depth, unless its depth saves much."""
    shallow = population.pricing.shallow
    is_deep = population.best.depth > shallow.max_depth
    if is_deep and population.is_noisy and population.pricing.settings.uses("price by depth"):
        population.reprice(population.tariff)
        cut = copy.copy(population)
        cut.reprice(shallow)
        if not _is_worth_its_depth(population, cut):
            population.become(cut)


def _is_worth_its_depth(deep: Population, shallow: Population) -> bool:
    tuning = deep.pricing.settings.tuning.evolution
    levels = max(deep.best.depth - tuning.plain_depth, 0)
    toll = min(levels, 2) * (tuning.depth_toll * deep.best.errors + deep.price)
    return deep.best.cost + toll < shallow.best.cost - 1e-3


def prefer_and_or(population: Population) -> None:
    """Do without counting, if ANDs and ORs say as much in about as many words."""
    best, pricing = population.best, population.pricing
    if not has_votes(best.tree):
        return
    formula = spelled_out(Outcome.of(population).formula)
    candidates, (tree,) = plant([formula], pricing.candidates)
    plain = copy.copy(population)
    plain.use(candidates)
    plain.members = [best]
    tariff = population.tariff._replace(max_votes=0)
    plain.reprice(tariff, [negated(tree) if best.tree["dual"][0] else tree])
    allowance = pricing.settings.tuning.evolution.plain_words * plain.price
    cost = plain.runner.run(plain.task, Job(EVALUATE, best.tree)).cost + allowance
    if best.is_nearly_exact and cost < plain.best.cost < _WITHIN_REACH * cost:
        plain.evolve()
    if plain.best.cost <= cost and (plain.best.errors < NO_ERRORS or best.errors >= NO_ERRORS):
        population.become(plain)
