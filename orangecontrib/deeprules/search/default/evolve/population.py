"""The genetic algorithm: a few fit and different formulas, crossed and mutated."""

from collections.abc import Callable, Iterable

import numpy as np

from ..conditions.candidates import Candidates
from ..kernels.arrays import FORBIDDEN
from ..kernels.breeding import CROSS, DROP, IMPROVE, SPROUT, VOTE
from .genome import constant, literals_of
from .pricing import Pricing, Tariff
from .runner import BATCH, Individual, Job, Runner

_CHILDREN = BATCH
#: Not a kernel's operation: the child is grown from a start, and so is unlike the members.
_IMMIGRATE = -1
_MAX_GENERATIONS = 200


class Population:
    """The fittest formulas so far for one class, the best first."""

    def __init__(
        self,
        runner: Runner,
        pricing: Pricing,
        rng: np.random.Generator,
        n_formulas: int,
        on_generation: Callable[[Individual], None],
    ) -> None:
        """The model's `n_formulas` share a fit's work."""
        self.runner, self.pricing, self._rng = runner, pricing, rng
        self._on_generation, self._n_formulas = on_generation, n_formulas
        self._settings = settings = pricing.settings
        self._tuning = settings.tuning.evolution
        #: Whether a tree may be dual, and so stand for the other of two classes.
        self.may_turn = n_formulas == 1 and settings.target is None
        #: What founders and immigrants grow from.
        self.starts = constant(False), constant(True, self.may_turn)
        self.members: list[Individual] = []
        self._stamina = settings.stamina * settings.uses("evolution")
        self._work = 0
        mutates = settings.uses("mutation")
        # The quickest come first. Threads take jobs from the end, and so finish together.
        is_used = {
            SPROUT: mutates,
            CROSS: settings.uses("crossover"),
            VOTE: mutates and settings.at_least,
            DROP: mutates,
            _IMMIGRATE: mutates,
        }
        shares = zip(is_used.items(), self._tuning.shares, strict=True)
        self._operations = [each for (each, used), share in shares for _ in range(share * used)]

    @property
    def best(self) -> Individual:
        return self.members[0]

    @property
    def price(self) -> float:
        return self.task.limits.condition_price

    @property
    def is_noisy(self) -> bool:
        """Whether the best formula leaves much of the class to chance."""
        noise = self._tuning.noisy_share * self.pricing.class_bits
        return self.best.errors > max(noise, self.best.price)

    @property
    def is_spent(self) -> bool:
        work = self._tuning.noisy_work if self.is_noisy else self._tuning.max_work
        return self._work >= work * self._stamina / self._n_formulas**0.5

    def found(self, tariff: Tariff, founders: Iterable[np.ndarray] = ()) -> None:
        """Start from "never" and from "always", each improved greedily, and as a vote."""
        self.tariff, self.members = tariff, []
        self.task = self.pricing.task(tariff, self.pricing.class_bits / 2)
        jobs = [Job(IMPROVE, tree) for tree in (*founders, *self.starts)]
        if self._settings.at_least:
            jobs += [Job(VOTE, tree, None, seed) for seed, tree in enumerate(self.starts, 1)]
        self.admit(jobs)

    def reprice(
        self,
        tariff: Tariff,
        newcomers: Iterable[np.ndarray] = (),
        errors: float | None = None,
    ) -> None:
        """Go on under another tariff, for formulas with so many `errors` or else the best's."""
        self.tariff = tariff
        self.task = self.pricing.task(tariff, self.best.errors if errors is None else errors)
        trees, self.members = [*newcomers, *(member.tree for member in self.members)], []
        self.admit([Job(IMPROVE, tree) for tree in trees])

    def use(self, candidates: Candidates) -> None:
        """Take other candidates with the same numbers. `found` or `reprice` must follow."""
        if candidates is not self.pricing.candidates:
            self.pricing = self.pricing.changed(candidates)

    def become(self, trial: "Population") -> None:
        """Take over the state of a copy, on which something was tried and paid."""
        vars(self).update(vars(trial))

    def look_elsewhere(self) -> bool:
        """Admit formulas grown without the best one's conditions. Say whether one is a match."""
        cost, rivals, class_bits = self.best.cost, [self.best], self.pricing.class_bits
        task = self.task._replace(prices=self.task.prices.copy())
        for _ in range(2):
            literals = np.concatenate([literals_of(rival.tree) for rival in rivals])
            task.prices[..., literals >> 1] = FORBIDDEN
            rivals += self.runner.run_all(task, [Job(IMPROVE, tree) for tree in self.starts])
        self.admit([Job(IMPROVE, rival.tree) for rival in rivals[1:]])
        saved = class_bits - min(rival.cost for rival in rivals[1:])
        is_another_part = cost > saved > self._tuning.close_rival * (class_bits - cost)
        return is_another_part or self.best.cost < cost - self.price

    def evolve(self) -> None:
        """Breed until progress stalls."""
        tuning = self._tuning
        stale, last_work, mark = 0, self._work, self.best.cost
        for _ in range(int(_MAX_GENERATIONS * self._stamina) * bool(self._operations)):
            if self.is_spent:
                break
            if abs(self.tariff.at(self.best.errors) - self.price) > 0.1 * self.price:
                self.reprice(self.tariff)
                stale, mark = 0, self.best.cost
            self._work += self.admit(self._offspring())
            stale += _CHILDREN
            progress = max(tuning.progress * self.price, tuning.noisy_progress * self.best.errors)
            if self.best.cost < mark - progress:
                stale, last_work, mark = 0, self._work, self.best.cost
            elif not self._has_patience(stale, self._work - last_work):
                break

    def _has_patience(self, children: int, work: int) -> bool:
        """Whether to go on after so many children, and words read, without progress."""
        tuning, best, stamina = self._tuning, self.best, self._stamina
        if children < tuning.patience * stamina:
            return True
        if children < tuning.patience_per_condition * best.size * stamina:
            return work < tuning.noisy_work * stamina
        has_time = work < tuning.extra_work * stamina / self._n_formulas
        has_hope = children <= tuning.extra_children * best.size**2 * stamina
        return best.is_nearly_exact and has_time and has_hope

    def _offspring(self) -> list[Job]:
        jobs, members = [], self.members
        for choice, first, second, partner in sorted(self._rng.random((_CHILDREN, 4)).tolist()):
            parent = int(min(first, second) * len(members))  # A tournament of two.
            donor = (parent + 1 + int(partner * (len(members) - 1))) % len(members)
            operation = self._operations[int(choice * len(self._operations))]
            tree = members[parent].tree
            if operation == _IMMIGRATE:
                operation = VOTE if self.task.limits.max_votes and partner < 0.5 else SPROUT
                tree = self.starts[first < second]
            seed = self._rng.bit_generator.random_raw() >> 1
            jobs.append(Job(operation, tree, members[donor].tree, seed))
        return jobs

    def admit(self, jobs: list[Job]) -> int:
        """Let the jobs' children compete with the members, and return the work that they took."""
        children = self.runner.run_all(self.task, jobs)
        # Children go first, so that the population drifts along plateaus.
        ranked = sorted(children + self.members, key=lambda one: (round(one.cost, 4), one.depth))
        different: dict[int, Individual] = {}
        for individual in ranked:
            different.setdefault(individual.covered, individual)
        self.members = list(different.values())[: self._tuning.population]
        self._on_generation(self.best)
        return sum(child.work for child in children)
