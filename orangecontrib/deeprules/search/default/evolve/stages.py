"""One class's formula, from a sketch to its finished form."""

import math
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from ....logic.formula import Concept, Formula, depth
from ....logic.history import Generation
from ....logic.rewrite.transform import transform
from ...reporting import Reporter
from ..conditions.candidates import Candidates
from ..finish.polishing import Description, better_thresholds
from ..interactions.scanner import Scanner
from ..kernels.breeding import EVALUATE, IMPROVE, PRUNE
from ..settings import Settings
from .courses import evolve_exact, evolve_tiny, evolve_usual, keep_shallow, prefer_and_or
from .discovery import Discovery
from .finishing import Finisher
from .genome import constant
from .outcome import Outcome
from .planting import plant
from .population import Population
from .pricing import Pricing, Tariff
from .runner import Individual, Job, Runner
from .significance import exact_size_limit, is_significant

__all__ = ["Describer", "Outcome"]

#: A generation takes the progress bar this part of the way to the class's end.
_STRIDE = 0.06


class Describer:
    """Finds formulas for classes, each among the rows that are `present`, in `max_size`.

    Its candidates grow and their cuts move, but each keeps its number, so earlier trees stay valid.
    """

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
        self._rng, self._reporter, self._tuning = rng, reporter, settings.tuning.evolution
        weights = self.training.examples.class_weights()
        #: The classes that have rows, the smallest first.
        self.classes = [c for c in np.argsort(weights, kind="stable").tolist() if weights[c]]
        self._n_formulas, self._started = len(self.classes) - 1, 0
        self._scanner = Scanner(self.training, settings, reporter.poll)
        self._finisher = Finisher(self._n_formulas == 1 and settings.target is None, reporter.poll)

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

    def sketch(
        self, present: np.ndarray, target: int, max_size: int, founders: Sequence[np.ndarray] = ()
    ) -> Outcome:
        """A formula without evolution. Unless there are founders, interactions are sought too."""
        population = self._population(self._pricing(present, target, max_size))
        is_evident = self._found(population, population.pricing.usual, founders)
        keep_shallow(population)
        return self._outcome(population, is_evident)

    def classify(
        self,
        present: np.ndarray,
        target: int,
        max_size: int,
        founders: Sequence[np.ndarray] = (),
        sketch: Outcome | None = None,
    ) -> Outcome:
        """Evolve a formula that predicts the class, from its `sketch` if there is one."""
        population = self._population(self._pricing(present, target, max_size))
        pricing, discovery = population.pricing, Discovery(population, self._scanner)
        # Without thresholds a class may well follow a rule exactly, and then no price is too low.
        try_exact = not self._candidates.has_thresholds and self._settings.uses("exact stage")
        tariff = pricing.exact if try_exact else pricing.usual
        if sketch is None:
            is_evident = self._found(population, tariff, founders)
        else:
            is_evident, trees = sketch.is_evident, [m.tree for m in (sketch.best, *sketch.rivals)]
            if try_exact:
                population.found(tariff, [*founders, sketch.best.tree])
            else:
                population.reprice(tariff, [*founders, *trees], sketch.best.errors)

        if size := exact_size_limit(self.training, self._tuning):
            if evolve_tiny(population, discovery, size):
                return self._outcome(population, is_evident=True)
            population.found(tariff, founders)
        if not (try_exact and evolve_exact(population, discovery)):
            has_moved, cost = self._sharpen(population), population.best.cost
            evolve_usual(population)
            is_new = population.best.cost < cost - self._tuning.strong_prices * population.price
            if (has_moved or is_new) and not population.is_spent and self._sharpen(population):
                evolve_usual(population)
            discovery.untangle()
            prefer_and_or(population)
        return self._outcome(population, is_evident)

    def improve(
        self,
        present: np.ndarray,
        target: int,
        max_size: int,
        formula: Formula,
        locked: Iterable[Formula] = (),
    ) -> Outcome:
        """Evolve on from any formula for the class, whose `locked` parts stay as they are.

        The result costs no more than the start, if that is within the limits.
        """
        locks = {part: Concept(f"locked {number}", part) for number, part in enumerate(locked)}
        (formula,) = transform([formula], lambda old, node: locks.get(old, node))
        self._candidates, (tree,) = plant([formula], self._candidates)
        population = self._population(self._pricing(present, target, max_size))
        usual = population.pricing.usual
        start = self._runner.run(population.pricing.task(usual, 0), Job(EVALUATE, tree))
        tariff = usual._replace(max_votes=max(usual.max_votes, int(start.tree["votes_below"][0])))
        if start.tree["locked"][0]:
            population.starts = tree, tree
        else:
            population.starts = constant(False), constant(True)
        population.may_turn = False
        population.found(tariff, [tree])
        if not start.tree["locked"][0] and self._settings.uses("interactions"):
            Discovery(population, self._scanner).explore()
        population.evolve()
        # The price may have moved since the start last competed.
        population.admit([Job(PRUNE, tree)])
        outcome = self._outcome(population)
        if depth(outcome.formula) > self._settings.depth_limit:  # A leaf has a depth of its own.
            return outcome._replace(best=self._runner.run(outcome.task, Job(PRUNE, tree)))
        return outcome

    def is_real(self, outcome: Outcome) -> bool:
        """Whether a formula, or one that it leads to, says more about its class than noise can."""
        return outcome.is_evident or is_significant(outcome, self._runner, self._n_formulas)

    def shrink(self, outcome: Outcome) -> list[Individual]:
        """The formula pruned to each size, from none to its own."""
        task, steps = outcome.task, [outcome.best]
        for size in reversed(range(outcome.best.size)):
            smaller = task._replace(limits=task.limits._replace(max_size=size))
            steps.append(self._runner.run(smaller, Job(PRUNE, steps[-1].tree)))
        return steps[::-1]

    def finish(self, outcome: Outcome, present: np.ndarray) -> Description | None:
        """The outcome as a polished formula, unless that is constant."""
        return self._finisher.finish(outcome, present)

    def other_side(self, outcome: Outcome, present: np.ndarray) -> Description | None:
        """Of two classes, the finished formula for the one that `finish` does not describe."""
        return self._finisher.other_side(outcome, present)

    def searched(self) -> str:
        """A sentence for a model that found nothing, on what it has ruled out."""
        return self._scanner.summary(len(self._candidates.bits))

    def _found(self, population: Population, tariff: Tariff, trees: Sequence[np.ndarray]) -> bool:
        """Found a population, and say whether it holds a hidden interaction."""
        population.found(tariff, trees)
        may_scan = not len(trees) and self._settings.uses("interactions")
        return may_scan and Discovery(population, self._scanner).explore()

    def _sharpen(self, population: Population) -> bool:
        """Move cuts to where the best formula's strong core wants them. Say whether any moved.

        Rows between a cut and the true threshold would otherwise be fitted by chance conditions.
        """
        pricing, tuning = population.pricing, self._tuning
        candidates, usual = pricing.candidates, pricing.usual
        is_worth = candidates.has_coarse_cuts and pricing.class_bits > tuning.sharpening_bits
        if not (is_worth and self._settings.uses("moving cuts")):
            return False
        task = pricing.task(usual._replace(price=tuning.strong_prices * usual.price), 0)
        core = self._runner.run(task, Job(IMPROVE, population.best.tree))
        if not core.size or core.errors > pricing.class_bits / 2:
            return False
        task = task._replace(limits=task.limits._replace(condition_price=usual.price))
        draft, poll = Outcome(pricing.target, pricing, task, core).description, self._reporter.poll
        moves = better_thresholds(draft, self.training, pricing.present, candidates.fully_cut, poll)
        if moves:
            population.use(candidates.with_cuts(moves))
            population.reprice(population.tariff, [core.tree, *population.starts])
        return bool(moves)

    def _outcome(self, population: Population, is_evident: bool = False) -> Outcome:
        self._candidates = population.pricing.candidates
        return Outcome.of(population, is_evident)

    def _pricing(self, present: np.ndarray, target: int, max_size: int) -> Pricing:
        return Pricing(self._candidates, self._settings, present, target, max_size)

    def _population(self, pricing: Pricing) -> Population:
        self._started = min(self._started + 1, self._n_formulas)
        label, numbers = self.training.examples.classes[pricing.target], count()

        def record(best: Individual) -> None:
            saved = 100 * (1 - best.cost / pricing.class_bits)
            stride = _STRIDE * max(self._started - self._reporter.steps_done, 0)
            self._reporter.record(Generation(label, next(numbers), saved, best.size), stride)

        return Population(self._runner, pricing, self._rng, self._n_formulas, record)
