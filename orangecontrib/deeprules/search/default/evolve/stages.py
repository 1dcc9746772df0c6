"""One class's formula: evolved, factored and polished."""

import math
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from ....logic.formula import Formula, depth
from ....logic.history import Generation
from ....logic.rewrite.factor import factor
from ...reporting import Reporter
from ..conditions.candidates import Candidates
from ..finish.polishing import Description, better_thresholds, polish
from ..kernels.breeding import IMPROVE, PRUNE
from ..settings import Settings
from ..training import Task
from .genome import constant, decode
from .population import Population
from .pricing import Pricing
from .runner import Individual, Job, Runner

#: Bits that a formula must save beyond its strict price. Each halves the chance that noise does.
_SIGNIFICANCE = 2.0
#: Each condition of a formula for a mere risk must bring this share of all that can be saved.
_RISK_SHARE = 0.04
#: A generation takes the progress bar this part of the way to the class's end.
_STRIDE = 0.06
#: The exact stage's formula stands if its errors take under this share of its price.
_FEW_ERRORS = 0.3
#: Cuts are moved for classes that take this many bits, by conditions worth this many prices.
_SHARPENING_BITS, _STRONG = 500, 3


class Outcome(NamedTuple):
    """The end of one class's evolution."""

    target: int
    pricing: Pricing
    task: Task
    best: Individual
    #: Whether it holds a hidden interaction, or is the exact formula of a tiny table.
    is_evident: bool = False


class Describer:
    """Finds formulas for classes, each among the rows that are `present`, in `max_size`."""

    def __init__(
        self,
        candidates: Candidates,
        runner: Runner,
        settings: Settings,
        rng: np.random.Generator,
        reporter: Reporter,
    ) -> None:
        self.training = candidates.training
        self._candidates, self._runner, self._settings = candidates, runner, settings
        self._rng, self._reporter = rng, reporter
        weights = self.training.examples.class_weights()
        #: The classes that have rows, the smallest first.
        self.classes = [c for c in np.argsort(weights, kind="stable").tolist() if weights[c]]
        self._started = 0

    def easiest_first(self) -> list[int]:
        """`classes`, by the share of their bits that is left after a search without evolution."""
        limit, job = self._settings.size_limit, Job(IMPROVE, constant(False))
        costs, ranks = {}, {}
        for target in self.classes:
            pricing = self._pricing(self.training.all_rows, target, limit)
            costs[target] = round(self._runner.run(pricing.task(pricing.usual, 0), job).cost, 3)
            ranks[target] = round(costs[target] / pricing.class_bits, 5)
        # The last needs no formula, so it is the one whose formula would cost most.
        ranks[max(reversed(costs), key=costs.__getitem__)] = math.inf
        return sorted(ranks, key=ranks.__getitem__)

    def formula(self, outcome: Outcome) -> Formula:
        """The outcome's formula for its own class, as it was found."""
        tree = outcome.best.tree.copy()
        tree["dual"] = 0
        return decode(tree, self._candidates.formula)

    def sketch(
        self, present: np.ndarray, target: int, max_size: int, founders: Iterable[np.ndarray] = ()
    ) -> Outcome:
        """A formula without evolution, in a small part of the time that `classify` takes."""
        pricing = self._pricing(present, target, max_size)
        population = self._population(pricing, target)
        population.found(pricing.usual, founders)
        return Outcome(target, pricing, population.task, population.best)

    def classify(
        self, present: np.ndarray, target: int, max_size: int, founders: Iterable[np.ndarray] = ()
    ) -> Outcome:
        """Evolve a formula that predicts the class."""
        pricing = self._pricing(present, target, max_size)
        population = self._population(pricing, target)
        # Without thresholds a class may well follow a rule exactly, and then no price is too low.
        try_exact = not self._candidates.has_thresholds and self._settings.uses("exact stage")
        self._sharpen(pricing, present, target, constant(False))
        population.found(pricing.exact if try_exact else pricing.usual, founders)
        population.evolve()
        best = population.best.tree
        if not population.is_spent and (cores := self._sharpen(pricing, present, target, best)):
            population.reprice(pricing.usual)
            population.found(pricing.usual, cores)
            population.evolve()
        if try_exact and not population.best.is_nearly_exact and population.look_elsewhere():
            population.evolve()
        if try_exact and not _is_exact(population.best, pricing.class_bits):
            population.reprice(pricing.usual)
            population.evolve()
        return Outcome(target, pricing, population.task, population.best)

    def find_risk(
        self, present: np.ndarray, target: int, max_size: int, founders: Iterable[np.ndarray] = ()
    ) -> Outcome:
        """Find a formula under which the class is significantly more frequent, if there is one."""
        pricing = self._pricing(present, target, max_size)
        population = self._population(pricing, target)
        population.found(pricing.strict, founders)
        if not self._is_significant(population.best, pricing):
            nothing = self._runner.run(population.task, Job(PRUNE, constant(False)))
            return Outcome(target, pricing, population.task, nothing)
        price = _RISK_SHARE * (pricing.class_bits - population.best.errors) * self._settings.thrift
        if price > pricing.strict.price:
            population.reprice(pricing.strict._replace(price=price))
        return Outcome(target, pricing, population.task, population.best)

    def is_real(self, outcome: Outcome) -> bool:
        """Whether a formula, or one that it leads to, says more about its class than noise can."""
        task = outcome.pricing.task(outcome.pricing.strict, 0)
        jobs = (
            Job(PRUNE, outcome.best.tree),
            Job(IMPROVE, outcome.best.tree),
            Job(IMPROVE, constant(False)),
        )
        return any(self._is_significant(self._runner.run(task, j), outcome.pricing) for j in jobs)

    def shrink(self, outcome: Outcome) -> list[Individual]:
        """The formula pruned to each size, from none to its own."""
        task, steps = outcome.task, [outcome.best]
        for size in reversed(range(outcome.best.size)):
            smaller = task._replace(limits=task.limits._replace(max_size=size))
            steps.append(self._runner.run(smaller, Job(PRUNE, steps[-1].tree)))
        return steps[::-1]

    def finish(self, outcome: Outcome, present: np.ndarray) -> Description | None:
        """The outcome as a polished formula, unless that is constant."""
        target, _, task, best, _ = outcome
        if not best.size:
            return None
        draft = self._description(target, task, best.tree)
        if self._settings.uses("factoring"):
            factored = factor(draft.formula)
            if depth(factored) <= self._settings.depth_limit:
                draft = draft._replace(formula=factored)
        settled = self._candidates.fully_cut if self._settings.uses("exact thresholds") else None
        return polish(draft, self.training, present, settled, self._reporter.poll)

    def _description(self, target: int, task: Task, tree: np.ndarray) -> Description:
        if tree["dual"][0]:
            (target,) = set(self.classes) - {target}
        return Description(target, decode(tree, self._candidates.formula), task.loss, task.limits)

    def _sharpen(
        self, pricing: Pricing, present: np.ndarray, target: int, tree: np.ndarray
    ) -> list[np.ndarray]:
        """Move cuts to where a formula's strong core wants them. If any moved, return the core.

        Rows between a cut and the true threshold would otherwise be fitted by chance conditions.
        """
        is_worth = self._candidates.has_coarse_cuts and pricing.class_bits > _SHARPENING_BITS
        if not (is_worth and self._settings.uses("moving cuts")):
            return []
        task = pricing.task(pricing.usual._replace(price=_STRONG * pricing.usual.price), 0)
        core = self._runner.run(task, Job(IMPROVE, tree))
        if not core.size or core.errors > pricing.class_bits / 2:
            return []
        draft = self._description(target, task, core.tree)
        draft = draft._replace(limits=draft.limits._replace(condition_price=pricing.usual.price))
        settled = self._candidates.fully_cut
        moves = better_thresholds(draft, self.training, present, settled, self._reporter.poll)
        for column, threshold in moves:
            self._candidates.move_cut(column, threshold)
        return [core.tree] if moves else []

    def _pricing(self, present: np.ndarray, target: int, max_size: int) -> Pricing:
        return Pricing(self._candidates, self._settings, present, target, max_size)

    def _population(self, pricing: Pricing, target: int) -> Population:
        self._started = min(self._started + 1, len(self.classes) - 1)
        label, numbers = self.training.examples.classes[target], count()

        def record(best: Individual) -> None:
            saved = 100 * (1 - best.cost / pricing.class_bits)
            stride = _STRIDE * (self._started - self._reporter.steps_done)
            self._reporter.record(Generation(label, next(numbers), saved, best.size), stride)

        n_formulas = len(self.classes) - 1
        return Population(self._runner, pricing, self._settings, self._rng, n_formulas, record)

    def _is_significant(self, best: Individual, pricing: Pricing) -> bool:
        margin = _SIGNIFICANCE + math.log2(len(self.classes) - 1)
        # A handful of rows can never be that sure, and a formula with no error is all they offer.
        if best.errors < 1e-6:
            margin = -best.size
        return best.size > 0 and best.cost + margin < pricing.class_bits


def _is_exact(best: Individual, class_bits: float) -> bool:
    """Whether a formula is short, and wrong on few rows for its size or on one of many."""
    allowance = 1.5 * math.log2(class_bits) if class_bits > 500 else 1e-6
    return best.errors < max(allowance, _FEW_ERRORS * best.price) and best.price < class_bits / 2
