"""Formulas for hidden interactions, brought into a population and crossed with its members."""

import copy
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ....logic.formula import (
    ALWAYS,
    NEVER,
    Formula,
    columns,
    count_conditions,
    depth,
)
from ....logic.rewrite.factor import factor
from ....logic.rewrite.transform import join, transform
from ..interactions.parities import MAX_ORDER
from ..interactions.regions import Region, doubtful_regions
from ..interactions.scanner import Lead, Scanner
from ..interactions.selection import Selection
from ..kernels.arrays import VALUE
from ..kernels.breeding import ADOPT, EVALUATE, IMPROVE, PRUNE
from ..settings import MAX_SIZE
from .genome import constant, decode, negated, with_dual
from .outcome import Outcome
from .planting import plant, reworded
from .population import Population
from .pricing import Pricing
from .reading import gathered
from .runner import Job
from .tangles import dominant_columns, has_repeats, tangles

_ROUNDS = 5
#: Fewer bits than this cannot tell an interaction from chance.
_FEWEST_BITS = 40
#: Of one scan's leads, so many are crossed with the best formula one by one.
_CROSSED = 6


class Discovery:
    """Adds what a `Scanner` finds to a population, which stays as it was if that is no gain."""

    def __init__(self, population: Population, scanner: Scanner) -> None:
        self._population, self._scanner = population, scanner
        self._settings, self._target = population.pricing.settings, population.pricing.target
        self._tuning = self._settings.tuning.evolution
        self._training = population.pricing.candidates.training

    def explore(self) -> bool:
        """Scan what the best formula leaves, until that gives nothing. Say whether it gave much."""
        population = self._population
        errors = population.best.errors
        for number in range(_ROUNDS):
            if not any(self._adopt(leads) for leads in self._leads(is_first=number == 0)):
                break
        saved = errors - population.best.errors
        return saved > self._tuning.nothing_share * errors

    def untangle(self) -> None:
        """Write the parts that use a few columns over and over anew, from their tables."""
        if not has_repeats(self._population.best.tree, self._population.pricing.candidates):
            return
        outcome, frame = Outcome.of(self._population), self._training.examples.frame
        whole, is_dual = outcome.formula, outcome.described != self._target
        for tangle in tangles(whole, frame):
            if_true, if_false = (
                self._training.covered(_replaced(whole, tangle, value)) for value in (ALWAYS, NEVER)
            )
            care = (if_true ^ if_false) & outcome.pricing.present
            group = [frame.attribute(name) for name in columns(tangle)]
            leads = [
                Lead(_replaced(whole, tangle, formula), is_dual != is_opposite)
                for formula, is_opposite in self._scanner.describe(group, care, outcome.described)
                if count_conditions(formula) < count_conditions(tangle)
                and (tangle is whole or not is_opposite)
            ]
            if self._adopt([[lead] for lead in leads], is_whole=True):
                self.untangle()
                return

    def tabulate(self) -> None:
        """Write a table of very few columns down as it is."""
        pricing, attributes = self._population.pricing, self._scanner.bins.attributes
        if 0 < len(attributes) <= MAX_ORDER:
            leads = self._scanner.describe(attributes, pricing.present, self._target)
            self._adopt([leads], is_whole=True)

    def _leads(self, is_first: bool) -> Iterator[list[list[Lead]]]:
        """For one scan after another, each group of columns' leads."""
        scanner, target, best = self._scanner, self._target, self._population.best
        class_bits = self._population.pricing.class_bits
        explains_nothing = class_bits - best.errors < self._tuning.nothing_share * class_bits
        # A weak formula may be chance, which would only split the evidence, or a strong column.
        regions = self._regions(constant(False)) if explains_nothing else []
        regions += self._regions(best.tree) if best.size else []
        works = [self._work(region.bits, explains_nothing) for region in regions]
        tables = [scanner.tables(r.rows, target, w) for r, w in zip(regions, works, strict=True)]
        if is_first and (
            best.size >= self._tuning.selector_size or any(map(scanner.has_selector, tables))
        ):
            yield self._selection()
        if group := dominant_columns(
            self._population.best.tree, self._population.pricing.candidates
        ):
            yield [scanner.describe(group, self._population.pricing.present, target)]
        # Where a climb has found something, a faint or a simple interaction is not worth the time.
        least_bits = self._tuning.least_prices * self._population.price
        for (rows, bits), work, table in zip(regions, works, tables, strict=True):
            share = max(self._tuning.least_interaction, least_bits / bits) * (not explains_nothing)
            pairs = scanner.pairs(table, share * bits)
            for groups in chain([pairs], scanner.groups(rows, target, work, share)):
                described = [scanner.describe(group, rows, target) for group in groups]
                yield [leads for leads in described if explains_nothing or not _is_one_term(leads)]

    def _regions(self, tree: np.ndarray) -> list[Region]:
        population, tuning = self._population, self._tuning
        population.runner.run(population.task, Job(EVALUATE, tree))
        pricing, nodes = population.pricing, population.runner.sets[: len(tree), VALUE]
        least = max(min(tuning.scan_share * pricing.class_bits, tuning.scan_bits), _FEWEST_BITS)
        return doubtful_regions(self._training, pricing.present, self._target, nodes, least)

    def _work(self, bits: float, explains_nothing: bool) -> float:
        """Ordinary tables, on which a climb gets far, get less of it than puzzling ones."""
        tuning = self._tuning
        groups = min(tuning.groups_per_bit * bits, tuning.most_groups)
        return groups * self._settings.stamina * (tuning.puzzle_factor if explains_nothing else 1)

    def _selection(self) -> list[list[Lead]]:
        """A tree of selectors, among the rows that the formula's strongest conditions leave."""
        population, pricing = self._population, self._population.pricing
        price = self._tuning.nothing_share * pricing.class_bits / 2
        task = pricing.task(pricing.usual._replace(price=price), 0)
        core = population.runner.run(task, Job(PRUNE, population.best.tree))
        for rows, bits in self._regions(core.tree)[:1]:
            scanner, work = self._scanner, self._work(bits, explains_nothing=True)
            if scanner.has_selector(scanner.tables(rows, self._target, work)):
                # A split brings three conditions, and should save twice their price.
                splits = min(pricing.max_size // 3, int(bits / population.price / 6))
                tree = Selection(
                    pricing.candidates, scanner, self._target, work, self._climb, splits
                )
                return [[Lead(tree.grow(rows))]]
        return []

    def _climb(self, rows: np.ndarray) -> Formula:
        """A formula for some of the rows, at the prices that hold for all."""
        population = self._population
        pricing = population.pricing.changed(present=rows)
        task = pricing.task(population.tariff._replace(direction=0), population.best.errors / 2)
        jobs = [Job(IMPROVE, constant(value)) for value in (False, True)]
        best = min(population.runner.run_all(task, jobs), key=lambda one: one.cost)
        return decode(best.tree, pricing.candidates.formula)

    def _adopt(self, groups: list[list[Lead]], is_whole: bool = False) -> bool:
        """Try the leads alone and, unless each `is_whole`, crossed. Say whether any paid."""
        leads = [lead for group in groups[:_CROSSED] for lead in group]
        if not leads:
            return False
        crosses = self._settings.uses("crossover") and not is_whole
        unions = self._unions([group[0] for group in groups if group]) if crosses else []
        trial = copy.copy(self._population)
        pricing, trees = self._planted([*unions, *leads])
        trial.pricing, before = pricing, trial.best.tree
        evaluated = trial.runner.run_all(
            pricing.task(trial.tariff, 0), [Job(EVALUATE, tree) for tree in trees]
        )
        trees = [each.tree for each in evaluated]
        errors = min(each.errors for each in (trial.best, *evaluated))
        # With a union, the leads alone would each climb the long way to the same formula.
        first = min(evaluated[: len(unions)], key=lambda one: one.errors, default=None)
        if first and first.is_nearly_exact:
            trees, crosses = trees[: len(unions)], False
        trial.reprice(trial.tariff, trees, errors)
        for tree in trees * crosses:
            parents = before, trial.best.tree
            trial.admit([Job(ADOPT, with_dual(each, tree["dual"][0]), tree) for each in parents])
        cost = trial.runner.run(trial.task, Job(EVALUATE, before)).cost
        if trial.best.cost > cost - trial.price / 2:
            return False
        self._population.become(trial)
        return True

    def _unions(self, leads: list[Lead]) -> list[Lead]:
        """The OR and the AND of like leads, without what does not pay, and factored."""
        like = [lead.formula for lead in leads if lead.is_opposite == leads[0].is_opposite]
        if len(like) < 2:
            return []
        is_opposite = leads[0].is_opposite
        joined = [Lead(join(like, is_and), is_opposite) for is_and in (False, True)]
        pricing, trees = self._planted(joined, may_turn=True)
        task, runner = pricing.task(self._population.tariff, 0), self._population.runner
        task = task._replace(limits=task.limits._replace(max_size=10 * MAX_SIZE))
        best = min(runner.run_all(task, [Job(EVALUATE, t) for t in trees]), key=lambda t: t.cost)
        pruned = runner.run(task, Job(PRUNE, best.tree))
        union = decode(pruned.tree, pricing.candidates.formula)
        forms = [union, gathered(union)] if self._settings.at_least else [union]
        return [Lead(factor(form), is_opposite) for form in dict.fromkeys(forms)]

    def _planted(
        self, leads: Sequence[Lead], may_turn: bool = False
    ) -> tuple[Pricing, list[np.ndarray]]:
        pricing = self._population.pricing
        formulas = reworded([lead.formula for lead in leads], pricing.candidates)
        candidates, trees = plant(formulas, pricing.candidates)
        is_dual = may_turn or self._population.may_turn
        trees = [
            with_dual(negated(tree), is_dual) if lead.is_opposite else tree
            for lead, tree in zip(leads, trees, strict=True)
        ]
        return pricing if candidates is pricing.candidates else pricing.changed(candidates), trees


def _is_one_term(leads: list[Lead]) -> bool:
    """Whether they say no more than one AND or OR of their columns, which a climb can find."""
    formulas = [lead.formula for lead in leads]
    return all(depth(one) <= 1 and count_conditions(one) == len(columns(one)) for one in formulas)


def _replaced(whole: Formula, part: Formula, new: Formula) -> Formula:
    return transform([whole], lambda old, node: new if old == part else node)[0]
