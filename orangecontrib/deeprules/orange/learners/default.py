"""The default learner."""

from typing import Any

from ...logic.history import Report
from ...logic.rules import DecisionList
from ...search.default.settings import Settings
from ...search.examples import Examples
from .base import FormulaLearner


class DeepRuleLearner(FormulaLearner):
    """Finds a short nested formula for each class but one.

    Parameters
    ----------
    max_conditions, max_depth
        Limits on the model's `n_conditions` and `depth`.
    target_class
        The class that the first formula describes. By default the learner chooses.
    negation
        Whether conditions may use `≠` and `not in`.
    at_least
        Whether formulas may use `at least k of`.
    compare_columns
        Whether conditions may compare categorical columns that have the same labels.
    random_state
        The seed. One seed gives one model.
    simplicity
        From 1, more accurate and longer, to 9, simpler.
    effort
        From 1 to 5. Each step searches about three times as long.
    """

    def __init__(
        self,
        max_conditions: int | None = None,
        max_depth: int | None = None,
        target_class: str | None = None,
        negation: bool = True,
        at_least: bool = True,
        compare_columns: bool = True,
        random_state: int | None = 0,
        simplicity: int = 5,
        effort: int = 3,
        preprocessors: Any = None,
        miss_cost: Any = None,
        min_recall: float | None = None,
        min_precision: float | None = None,
        directions: Any = None,
        ordered: Any = None,
        start_from: Any = None,
        locked: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(preprocessors)
        self.max_conditions = max_conditions
        self.max_depth = max_depth
        self.target_class = target_class
        self.negation = negation
        self.at_least = at_least
        self.compare_columns = compare_columns
        self.random_state = random_state
        self.simplicity = simplicity
        self.effort = effort
        self.miss_cost = miss_cost
        self.min_recall = min_recall
        self.min_precision = min_precision
        self.directions = directions
        self.ordered = ordered
        self.start_from = start_from
        self.locked = locked
        self.n_jobs = n_jobs

    @property
    def fitted_parameters(self) -> list:
        return [
            self.FittedParameter("simplicity", "Simplicity", int, 1, 9),
            self.FittedParameter("max_conditions", "Most conditions", int, 1, 50),
            self.FittedParameter("max_depth", "Greatest depth", int, 0, 6),
            self.FittedParameter("effort", "Effort", int, 1, 5),
        ]

    def _check_parameters(self) -> None:
        self._check_integer("max_conditions", 1, optional=True)
        self._check_integer("max_depth", 0, optional=True)
        self._check_integer("simplicity", 1, 9)
        self._check_integer("effort", 1, 5)
        for name in ("negation", "at_least", "compare_columns"):
            self._check_flag(name)

    def _search(self, examples: Examples, report: Report) -> DecisionList:
        from ...search.default.learn import learn

        return learn(examples, self._settings(examples), report)

    def _settings(self, examples: Examples) -> Settings:
        return Settings(
            max_conditions=self.max_conditions,
            max_depth=self.max_depth,
            target=self._target(examples),
            negation=bool(self.negation),
            at_least=bool(self.at_least),
            compare_columns=bool(self.compare_columns),
            random_state=self.random_state,
            simplicity=self.simplicity,
            effort=self.effort,
            miss_cost=self.miss_cost,
            min_recall=self.min_recall,
            min_precision=self.min_precision,
            directions=tuple(
                (name, 1 if way == "up" else -1) for name, way in (self.directions or {}).items()
            ),
            ordered=tuple(self.ordered or ()),
            start_from=self.start_from and self.start_from.rules,
            locked=tuple(self.locked or ()),
            n_jobs=self.n_jobs,
        )
