"""The default learner."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from Orange.classification import Learner
from Orange.data import Table

from ...core.fit.method import DefaultMethod, ignore
from ...core.fit.task import Task
from ...core.frontier import Frontier, frontier
from ...core.model.model import RuleModel
from ...core.resampling import Part, Prepare, Prepared
from ...core.stability import Stability, stability
from ...logic.formula import Formula
from ...logic.history import Report
from ...search.examples import Examples
from ..classifier import DeepRuleClassifier
from ..encoding import to_frame
from ..training import learning_set, usable
from .base import FormulaLearner


class DeepRuleLearner(DefaultMethod, FormulaLearner):
    """Finds a short model of nested formulas and scores.

    Parameters
    ----------
    max_conditions, max_depth
        Limits on the model's `n_conditions` and `depth`.
    target_class
        The class to describe first, and the one that a goal is about. By default, the rarest.
    negation
        Whether conditions may use `≠` and `not in`.
    at_least
        Whether the model may use scores and `at least k of`.
    compare_columns
        Whether conditions may compare two columns of like kind.
    random_state
        The seed. One seed gives one model.
    simplicity
        From 1, longer, to 9, shorter.
    effort
        From 1 to 5: how long to search.
    miss_cost, min_recall, min_precision
        The goal, one at a time: what a missed row of the target class costs if a false alarm costs
        1, or "balanced"; or the recall or the precision to reach on new rows.
    directions
        For columns by name, "up" or "down": how the target's probability may move as they grow.
    ordered
        The names of categorical columns whose labels are in order.
    start_from, locked
        A model or its text to begin at, and formulas of it, or their texts, that must stay.
    n_jobs
        The most threads. By default the search chooses, and -1 allows one for each core.

    Examples
    --------
    >>> model = DeepRuleLearner(max_conditions=1)(Table("titanic"))
    >>> model.predict_labels([["first", "adult", "female"], ["crew", "adult", "male"]]).tolist()
    ['yes', 'no']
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
        miss_cost: float | str | None = None,
        min_recall: float | None = None,
        min_precision: float | None = None,
        directions: Mapping[str, str] | None = None,
        ordered: Collection[str] | None = None,
        start_from: RuleModel | str | None = None,
        locked: Collection[Formula | str] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        Learner.__init__(self, preprocessors)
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

    def frontier(self, data: Table, report: Report | None = None, default: Any = None) -> Frontier:
        """Models from one condition to well past the default, with cross-validated figures.

        `default` is this learner's model of the data, if it is at hand.
        """
        return frontier(*self._resampling(data), report or ignore, default)

    def stability(self, data: Table, report: Report | None = None, model: Any = None) -> Stability:
        """How often each condition returns when the model is learned from subsamples.

        `model` is this learner's model of the data, if it is at hand.
        """
        examples, prepare = self._resampling(data)
        return stability(examples, prepare, report or ignore, model, DeepRuleClassifier.restate)

    def _resampling(self, data: Table) -> tuple[Examples, Prepare]:
        data = self._checked(data)
        numbers = usable(data)[0]
        rows = data if numbers is None else data[numbers]

        def prepare(part: Part) -> Prepared:
            own = rows[part.rows]
            if own.has_weights():
                with own.unlocked_reference():
                    own.W = part.weights
            preprocessed = self.preprocess(own)
            domain, task = preprocessed.domain, Task(learning_set(preprocessed, data.domain))
            return Prepared(
                task.examples,
                self._settings(task),
                lambda rules: self._model(data, domain, task.units.scale_rules(rules)),
                lambda some: to_frame(rows[some].transform(domain)),
            )

        task = Task(learning_set(rows))
        if self.preprocessors:
            return task.examples, prepare
        return task.examples, self._unprocessed(task, partial(self._model, data, data.domain))
