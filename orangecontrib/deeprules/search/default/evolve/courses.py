"""The courses that one population's evolution takes: for a rule, for noise, and for a few rows."""

import copy

from ..kernels.breeding import EVALUATE
from .discovery import Discovery
from .genome import has_votes, negated
from .outcome import Outcome
from .planting import plant
from .population import Population
from .reading import spelled_out
from .runner import Individual, Job
from .significance import NO_ERRORS, is_exact

#: A first formula whose errors take this many times its own price is far from any exact one.
_HOPELESS = 6
#: Evolution may bring a formula without counting down from this many times the cost to beat.
_WITHIN_REACH = 1.25
#: A formula with this many times the bits of error is still as right.
_AS_RIGHT = 1.002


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
    free.members = [population.best]
    free.reprice(usual, [deep])
    if free.best.size < population.best.size or _is_worth_its_depth(free, population.best):
        free.evolve()
        if _is_worth_its_depth(free, population.best):
            population.become(free)


def keep_shallow(population: Population) -> None:
    """Cut a noisy formula down to a plain depth, unless its depth saves much."""
    shallow = population.pricing.shallow
    is_deep = population.best.depth > shallow.max_depth
    if is_deep and population.is_noisy and population.pricing.settings.uses("price by depth"):
        cut = copy.copy(population)
        cut.reprice(shallow)
        if not _is_worth_its_depth(population, cut.best):
            population.become(cut)


def _is_worth_its_depth(population: Population, shallow: Individual) -> bool:
    """Whether the population's best is much better than a shallow formula, or much shorter."""
    tuning, deep = population.pricing.settings.tuning.evolution, population.best
    levels = min(max(deep.depth - tuning.plain_depth, 0), 2)
    toll = levels * (tuning.depth_toll * deep.errors + population.price)
    if deep.size <= tuning.depth_brevity * shallow.size:
        toll = 0
    rival = population.runner.run(population.task, Job(EVALUATE, shallow.tree))
    return deep.cost + toll < rival.cost - 1e-3


def prefer_and_or(population: Population) -> None:
    """Do without counting, if ANDs and ORs say as much in about as many words."""
    best, pricing = population.best, population.pricing
    tuning = pricing.settings.tuning.evolution
    if not has_votes(best.tree) or not (best.is_nearly_exact or best.size <= tuning.plain_size):
        return
    formula = spelled_out(Outcome.of(population).formula)
    candidates, (tree,) = plant([formula], pricing.candidates)
    plain = copy.copy(population)
    plain.use(candidates)
    plain.members = [best]
    tariff = population.tariff._replace(max_votes=0)
    plain.reprice(tariff, [negated(tree) if best.tree["dual"][0] else tree])
    allowance = tuning.plain_words * plain.price
    cost = plain.runner.run(plain.task, Job(EVALUATE, best.tree)).cost + allowance
    is_rule = is_exact(best, pricing.class_bits, tuning)
    if is_rule and cost < plain.best.cost < _WITHIN_REACH * cost:
        plain.evolve()
    if plain.best.cost <= cost and plain.best.errors <= _AS_RIGHT * best.errors + NO_ERRORS:
        population.become(plain)
