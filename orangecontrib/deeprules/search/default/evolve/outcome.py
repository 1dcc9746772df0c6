"""The end of one class's evolution."""

from typing import NamedTuple

from ....logic.formula import Formula
from ..finish.polishing import Description
from ..training import Task
from .genome import decode
from .population import Population
from .pricing import Pricing
from .runner import Individual


class Outcome(NamedTuple):
    """The best formula for a class, and the terms on which it was found."""

    target: int
    pricing: Pricing
    task: Task
    best: Individual
    #: Whether it holds a hidden interaction, or is the exact formula of a tiny table.
    is_evident: bool = False
    #: The other survivors, for an evolution that goes on.
    rivals: tuple[Individual, ...] = ()

    @classmethod
    def of(cls, population: Population, is_evident: bool = False) -> "Outcome":
        pricing, (best, *rivals) = population.pricing, population.members
        return cls(pricing.target, pricing, population.task, best, is_evident, tuple(rivals))

    @property
    def formula(self) -> Formula:
        """It describes the class `described`."""
        return decode(self.best.tree, self.pricing.candidates.formula)

    @property
    def described(self) -> int:
        """The target or, for a dual tree, the other of two classes."""
        if not self.best.tree["dual"][0]:
            return self.target
        weights = self.pricing.candidates.training.examples.class_weights()
        return next(c for c, weight in enumerate(weights) if weight and c != self.target)

    @property
    def description(self) -> Description:
        tuning = self.pricing.settings.tuning.conditions
        return Description(self.described, self.formula, self.task.loss, self.task.limits, tuning)
