"""What the learners that search share: their place in Orange."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from Orange.classification import Learner
from Orange.data import DiscreteVariable, Domain, Table, Variable
from Orange.preprocess.score import LearnerScorer

from ...core.fit.task import Task, unknown_class
from ...core.importance import column_importances
from ...logic.history import Generation, Progress, Report
from ...logic.rules import DecisionList
from ..classifier import DeepRuleClassifier
from ..training import as_table, learning_set, target_fault
from .misread import misread_notice


class RuleLearner(Learner):
    """Gives a `DeepRuleClassifier`. A fit leaves the learner and the table as they were."""

    __returns__ = DeepRuleClassifier
    name = "Deep Rules"
    supports_weights = True
    supports_sparse_data = True

    def fit_storage(self, data: Table) -> DeepRuleClassifier:
        return self(data)

    def fit(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            f"Call a {type(self).__name__} with an Orange Table: learner(table). "
            "For X and y, call DeepRuleEstimator().fit(X, y)."
        )

    def incompatibility_reason(self, domain: Domain) -> str | None:
        return target_fault(domain)

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's arguments, from which Parameter Fitter builds its variants."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}


class FormulaLearner(RuleLearner, LearnerScorer):
    """A subclass stores each constructor argument as an attribute, `target_class` among them.

    It implements `_check_parameters` and `_search`.
    """

    feature_type = Variable
    class_type = DiscreteVariable

    target_class: str | None

    def __call__(
        self,
        data: Table,
        progress_callback: Callable[..., None] | None = None,
        report: Report | None = None,
    ) -> DeepRuleClassifier:
        """Fit a model. Raising from either callback cancels the fit.

        `progress_callback` receives the share that is done and a status text, as is usual in
        Orange; `report` receives the whole `Progress`, with each generation as it ends.
        """

        def tell(progress: Progress) -> None:
            if progress_callback is not None:
                progress_callback(progress.done, progress.status)
            if report is not None:
                report(progress)

        data = self._checked(data)
        if notice := misread_notice(data):
            warnings.warn(notice, stacklevel=2)
        tell(Progress(0.0))
        preprocessed = self.preprocess(data, lambda *_: tell(Progress(0.0)))
        task = Task(learning_set(preprocessed, data.domain))
        model = self._model(data, preprocessed.domain, *task.run(self._search, tell))
        tell(Progress(1.0))
        return model

    def incompatibility_reason(self, domain: Domain) -> str | None:
        return target_fault(domain) or unknown_class(
            self.target_class, domain.class_var.values, domain.class_var.name
        )

    def score(self, data: Table) -> tuple[np.ndarray, tuple[Variable, ...]]:
        """For Rank: how far the predictions move when a column's values are shuffled."""
        model = self(data)
        rows = learning_set(data.transform(model.domain))
        return column_importances(model.rules, rows), model.domain.attributes

    def _check_parameters(self) -> None:
        """Raise a ValueError that names an invalid parameter and its range."""
        raise NotImplementedError

    def _search(self, task: Task, report: Report) -> DecisionList:
        raise NotImplementedError

    def _checked(self, data: Table) -> Table:
        self._check_parameters()
        data = as_table(data)
        if (
            reason := self.incompatibility_reason(data.domain)
            if len(data)
            else "The data has no rows."
        ):
            raise ValueError(reason)
        return data

    def _model(
        self, data: Table, domain: Domain, rules: DecisionList, history: tuple[Generation, ...] = ()
    ) -> DeepRuleClassifier:
        model = DeepRuleClassifier(domain, rules, history).fitted_on(data)
        model.name = self.name
        return model
