"""The genetic algorithm: a few fit and different formulas, crossed and mutated."""

from collections.abc import Callable, Iterable

import numpy as np

from ..kernels.arrays import FORBIDDEN, GATE
from ..kernels.breeding import CROSS, DROP, IMPROVE, SPROUT, VOTE
from ..settings import Settings
from .genome import constant
from .pricing import Pricing, Tariff
from .runner import BATCH, Individual, Job, Runner

_SIZE = 4
_CHILDREN = BATCH
#: Not a kernel's operation: the child is grown from a constant, and so is unlike the members.
_IMMIGRATE = -1
_MAX_GENERATIONS = 200
#: Words read, some seconds' worth. Many rows along a slanted boundary would never stop paying.
_MAX_WORK = 8e9
#: A rival that saves this share of what the best does may have found another part of the class,
#: if the best leaves room for one.
_CLOSE = 0.7
#: Children without progress that end an evolution, and that many per condition if that is more.
_PATIENCE, _PATIENCE_PER_CONDITION = 24, 0.6
#: A nearly exact formula is worth more: up to this many words read, and children per size squared.
_EXTRA_WORK, _EXTRA_CHILDREN = 5e7, 3


class Population:
    """The fittest formulas so far for one class, the best first."""

    def __init__(
        self,
        runner: Runner,
        pricing: Pricing,
        settings: Settings,
        rng: np.random.Generator,
        n_formulas: int,
        on_generation: Callable[[Individual], None],
    ) -> None:
        """The model's `n_formulas` share a fit's work."""
        self._runner, self._pricing, self._settings, self._rng = runner, pricing, settings, rng
        self._on_generation = on_generation
        # Of two classes, formulas that start from "always" stand for the other one's.
        self._starts = constant(False), constant(True, n_formulas == 1 and settings.target is None)
        self._members: list[Individual] = []
        self._stamina = settings.stamina * settings.uses("evolution")
        self._extra_work = _EXTRA_WORK * self._stamina / n_formulas
        self._work_left = _MAX_WORK * self._stamina / n_formulas**0.5
        mutates = settings.uses("mutation")
        # The quickest come first. Threads take jobs from the end, and so finish together.
        shares = {
            SPROUT: 2 * mutates,
            CROSS: 3 * settings.uses("crossover"),
            VOTE: 2 * (mutates and settings.at_least),
            DROP: 3 * mutates,
            _IMMIGRATE: 1 * mutates,
        }
        self._operations = [operation for operation, share in shares.items() for _ in range(share)]

    @property
    def best(self) -> Individual:
        return self._members[0]

    @property
    def is_spent(self) -> bool:
        return self._work_left < 0

    def found(self, tariff: Tariff, founders: Iterable[np.ndarray] = ()) -> None:
        """Start from "never" and from "always", each improved greedily, and as a vote."""
        self.tariff = tariff
        self.task = self._pricing.task(tariff, self._pricing.class_bits / 2)
        jobs = [Job(IMPROVE, tree) for tree in (*founders, *self._starts)]
        if self._settings.at_least:
            jobs += [Job(VOTE, tree, None, self._seed()) for tree in self._starts]
        self._admit(jobs)

    def reprice(self, tariff: Tariff) -> None:
        self.tariff, self.task = tariff, self._pricing.task(tariff, self.best.errors)
        members, self._members = self._members, []
        self._admit([Job(IMPROVE, member.tree) for member in members])

    def look_elsewhere(self) -> bool:
        """Admit formulas grown without the best one's conditions. Say whether one is a match."""
        cost, rivals = self.best.cost, [self.best]
        task = self.task._replace(prices=self.task.prices.copy())
        for _ in range(2):
            literals = np.concatenate([rival.tree["literal"] for rival in rivals])
            task.prices[..., literals[literals != GATE] >> 1] = FORBIDDEN
            rivals += self._runner.run_all(task, [Job(IMPROVE, tree) for tree in self._starts])
        self._admit([Job(IMPROVE, rival.tree) for rival in rivals[1:]])
        saved = self._pricing.class_bits - min(rival.cost for rival in rivals[1:])
        is_another_part = cost > saved > _CLOSE * (self._pricing.class_bits - cost)
        return is_another_part or self.best.cost < cost - self.task.limits.condition_price

    def evolve(self) -> None:
        """Breed until progress stalls."""
        stamina = self._stamina
        stale, stale_work, mark = 0, 0, self.best.cost
        for _ in range(int(_MAX_GENERATIONS * stamina)):
            if self.is_spent:
                break
            price = self.task.limits.condition_price
            if abs(self.tariff.at(self.best.errors) - price) > 0.1 * price:
                self.reprice(self.tariff)
                stale, mark = 0, self.best.cost
            work = self._breed()
            self._work_left -= work
            stale_work += work
            stale += _CHILDREN
            best = self.best
            if best.cost < mark - 0.1 * price:
                stale, stale_work, mark = 0, 0, best.cost
            elif stale >= max(_PATIENCE, _PATIENCE_PER_CONDITION * best.size) * stamina:
                has_time = stale_work < self._extra_work
                has_hope = stale <= _EXTRA_CHILDREN * best.size**2 * stamina
                if not (best.is_nearly_exact and has_time and has_hope):
                    break

    def _breed(self) -> int:
        """Make one generation, and return the work that it took."""
        jobs, members = [], self._members
        for choice, first, second, partner in sorted(self._rng.random((_CHILDREN, 4)).tolist()):
            parent = int(min(first, second) * len(members))  # A tournament of two.
            donor = (parent + 1 + int(partner * (len(members) - 1))) % len(members)
            operation = self._operations[int(choice * len(self._operations))]
            tree = members[parent].tree
            if operation == _IMMIGRATE:
                operation = VOTE if self._settings.at_least and partner < 0.5 else SPROUT
                tree = self._starts[first < second]
            jobs.append(Job(operation, tree, members[donor].tree, self._seed()))
        return self._admit(jobs)

    def _seed(self) -> int:
        return self._rng.bit_generator.random_raw() >> 1

    def _admit(self, jobs: list[Job]) -> int:
        children = self._runner.run_all(self.task, jobs)
        # Children go first, so that the population drifts along plateaus.
        ranked = sorted(children + self._members, key=lambda one: (round(one.cost, 3), one.depth))
        different: dict[int, Individual] = {}
        for individual in ranked:
            different.setdefault(individual.covered, individual)
        self._members = list(different.values())[:_SIZE]
        self._on_generation(self.best)
        return sum(child.work for child in children)
