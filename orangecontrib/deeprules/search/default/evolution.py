"""The genetic algorithm: a few fit and different formulas, crossed and mutated."""

from collections.abc import Callable, Iterable

import numpy as np

from .crew import Crew, Individual, Job
from .genome import constant
from .kernels.breeding import CROSS, DROP, IMPROVE, SPROUT, VOTE, RELAX
from .settings import Settings
from .task import Task

_IMMIGRATE = -1


class Population:
    """The fittest formulas so far for one class, the best first."""

    def __init__(
        self,
        crew: Crew,
        task: Task,
        settings: Settings,
        rng: np.random.Generator,
        two_sided: bool,
        on_generation: Callable[[Individual], None],
    ) -> None:
        self.crew, self.task, self.settings, self.rng = crew, task, settings, rng
        self.on_generation = on_generation
        self.starts = (constant(False), constant(True, two_sided))
        self.members: list[Individual] = []
        c, d, s, v, r, i = settings.ops
        m = settings.uses("mutation")
        shares = {CROSS: c * settings.uses("crossover"), DROP: d * m, SPROUT: s * m, VOTE: v * settings.at_least * m, RELAX: r, _IMMIGRATE: i * m}
        self._operations = [operation for operation, share in shares.items() for _ in range(share)]

    @property
    def best(self) -> Individual:
        return self.members[0]

    def found(self, heads: Iterable[np.ndarray] = ()) -> None:
        """Start from "never" and from "always", each improved greedily, and as a vote."""
        jobs = [Job(IMPROVE, tree) for tree in (*heads, *self.starts)]
        if self.settings.at_least:
            jobs += [Job(VOTE, tree, None, self._seed()) for tree in self.starts]
        self._admit(jobs)

    def reprice(self, task: Task) -> None:
        members, self.task, self.members = self.members, task, []
        self._admit([Job(IMPROVE, member.tree) for member in members])

    def breed(self) -> int:
        """Make one generation, and return the work that it took."""
        jobs = []
        for first, second, partner, choice in self.rng.random((self.settings.children, 4)).tolist():
            n_members = len(self.members)
            parent = int(min(first, second) * n_members)  # A tournament of two.
            donor = (parent + 1 + int(partner * (n_members - 1))) % n_members
            operation = self._operations[int(choice * len(self._operations))]
            tree = self.members[parent].tree
            if operation == _IMMIGRATE:
                operation = VOTE if self.settings.at_least and partner < 0.5 else SPROUT
                tree = self.starts[first < second]
            jobs.append(Job(operation, tree, self.members[donor].tree, self._seed()))
        return self._admit(jobs)

    def _seed(self) -> int:
        return self.rng.bit_generator.random_raw() >> 1

    def _admit(self, jobs: list[Job]) -> int:
        children = self.crew.run_all([self.task] * len(jobs), jobs)
        # Children go first, so that the population drifts along plateaus.
        ranked = sorted(children + self.members, key=lambda one: (round(one.cost, 3), one.depth))
        different: dict[int, Individual] = {}
        for individual in ranked:
            different.setdefault(individual.covered, individual)
        self.members = list(different.values())[: self.settings.population]
        self.on_generation(self.best)
        return sum(child.work for child in children)

    def evolve(self, patience: float, spare_work: float, reprice: Callable[[Individual], Task | None]) -> None:
        s = self.settings
        if not s.uses("evolution"):
            return
        stale, stale_work, mark = 0, 0, self.best.cost
        for _ in range(int(200 * s.stamina)):
            if task := reprice(self.best):
                self.reprice(task)
                stale, stale_work, mark = 0, 0, self.best.cost
            stale_work += self.breed()
            stale += s.children
            best = self.best
            if best.cost < mark - 0.1 * self.task.rules.condition_price:
                stale, stale_work, mark = 0, 0, best.cost
            elif stale >= max(patience, best.size * (s.x or 0.6)) * s.stamina:
                nearly_exact = best.errors < best.price
                if not nearly_exact or stale_work > spare_work * s.stamina or stale > (s.y or 1) * best.size**2 * s.stamina:
                    break
