"""The published method as an Orange learner."""

from typing import Any

from ...core.fit.task import Task, with_counts_and_typical
from ...core.parameters import check_choice, check_integer, check_number, plain
from ...logic.history import Progress, Report
from ...logic.rules import DecisionList
from ...logic.weights import mean_one_weights
from ...search.classic.metrics import METRICS
from ...search.classic.settings import COVERAGES, RANGES, Settings
from ...search.first_fit import short_collections
from .base import FormulaLearner


class ClassicDeepRuleLearner(FormulaLearner):
    """The genetic algorithm of Beck, Fürnkranz and Huynh (2022).

    Args:
        generations: How many times the population is crossed and thinned.
        population_size: How many formulas survive a generation.
        tournament_size: A partner is the best of this many formulas, drawn at random.
        n_offspring: How many partners a formula gets in a generation.
        exhaustive_generations: In this many first generations, every pair is crossed.
        max_similarity: Parents with a higher Jaccard similarity have no children.
        metric: The fitness: "m-estimate", "precision", "laplace", "entropy", "cosine",
            "linear-cost" or "relative-cost".
        m: The m-estimate's parameter. Low values favour precision, high ones coverage.
        coverage: "bitset" or "nlist". Both give the same model.
        target_class: The label of the class to describe first. Without one, it is the second of
            two classes, or the rarest of more.
        random_state: The seed, or None for a new one in each fit.
        cost: What a covered positive gains in the cost metrics; a negative loses `1 - cost`.

    >>> from Orange.data import Table
    >>> model = ClassicDeepRuleLearner(generations=2)(Table("titanic"))
    >>> [generation.number for generation in model.history]
    [0, 1, 2]
    """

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
        cost: float = 0.5,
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
        self.cost = cost
        self.coverage = coverage
        self.target_class = target_class
        self.random_state = random_state

    @property
    def fitted_parameters(self) -> list:
        # Parameter Fitter at once tries the whole range. Without a maximum, it ends at our value.
        return [
            self.FittedParameter(name, label, int, RANGES[name][0])
            for name, label in (
                ("generations", "Generations"),
                ("population_size", "Population size"),
                ("tournament_size", "Tournament size"),
                ("n_offspring", "Offspring"),
                ("exhaustive_generations", "Exhaustive generations"),
            )
        ]

    def _check_parameters(self) -> None:
        check_integer("random_state", self.random_state, 0, optional=True)
        for name, (low, high) in RANGES.items():
            check_integer(name, getattr(self, name), low, high)
        check_number("max_similarity", self.max_similarity, 0, 1)
        check_number("m", self.m, 0)
        check_number("cost", self.cost, 0, 1)
        check_choice("metric", self.metric, METRICS)
        check_choice("coverage", self.coverage, COVERAGES)

    def _search(self, task: Task, report: Report) -> DecisionList:
        settings = Settings(*(plain(getattr(self, name)) for name in Settings._fields))
        examples = task.examples._replace(weights=mean_one_weights(task.examples.weights))
        with short_collections(ClassicDeepRuleLearner):
            from ...search.classic.covering import learn

            rules = learn(examples, task.class_number(self.target_class), settings, report)
        return with_counts_and_typical(rules, examples, lambda: report(Progress(1.0)))
