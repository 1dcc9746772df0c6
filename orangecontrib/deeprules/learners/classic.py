"""The published method as an Orange learner."""

from typing import Any

from ..logic.history import Report
from ..logic.rules import DecisionList
from ..search.classic.metrics import METRICS
from ..search.classic.settings import COVERAGES, Settings
from ..search.examples import Examples
from .base import FormulaLearner


class ClassicDeepRuleLearner(FormulaLearner):
    """The genetic algorithm of Beck, Fürnkranz and Huynh (2022)."""

    name = "Classic Deep Rules"

    def __init__(
        self,
        generations: int = 10,
        population_size: int = 100,
        tournament_size: int = 5,
        n_offspring: int = 3,
        exhaustive_generations: int = 1,
        max_similarity: float = 1.0,
        metric: str = "m-estimate",
        m: float = 10,
        coverage: str = "bitset",
        target_class: str | None = None,
        random_state: int | None = 0,
        preprocessors: Any = None,
    ) -> None:
        super().__init__(preprocessors)
        self.generations = generations
        self.population_size = population_size
        self.tournament_size = tournament_size
        self.n_offspring = n_offspring
        self.exhaustive_generations = exhaustive_generations
        self.max_similarity = max_similarity
        self.metric = metric
        self.m = m
        self.coverage = coverage
        self.target_class = target_class
        self.random_state = random_state

    def _check_parameters(self) -> None:
        self._check_choice("metric", METRICS)
        self._check_choice("coverage", COVERAGES)

    def _search(self, examples: Examples, report: Report) -> DecisionList:
        from ..search.classic.covering import learn

        settings = Settings(*(getattr(self, name) for name in Settings._fields))
        return learn(examples, self._target(examples), settings, report)
