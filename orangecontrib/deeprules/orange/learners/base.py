"""What both learners share: their place in Orange."""

import copy
import inspect
import math
import warnings
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from Orange.classification import Learner
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.preprocess.score import LearnerScorer

from ...core.importance import column_importances
from ...core.parameters import check_choice, check_integer, check_number, check_type
from ...logic.history import Generation, Progress, Report
from ...logic.rules import DecisionList
from ...search.examples import Examples
from ...search.first_fit import short_collections
from ..classifier import DeepRuleClassifier
from .misread import misread_notice
from .rounding import shorten_thresholds
from .training import to_examples


class FormulaLearner(Learner, LearnerScorer):
    """Fits a `DeepRuleClassifier`. A fit leaves the learner and the table as they were.

    A subclass stores each constructor argument as an attribute, `target_class` and `random_state`
    among them, and implements `_check_parameters` and `_search`.
    """

    __returns__ = DeepRuleClassifier
    name = "Deep Rules"
    supports_weights = True
    supports_sparse_data = True
    feature_type = Variable
    class_type = DiscreteVariable

    target_class: str | None
    random_state: int | None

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
        history: list[Generation] = []

        def tell(progress: Progress) -> None:
            if progress.generation is not None:
                history.append(progress.generation)
            if progress_callback is not None:
                progress_callback(progress.done, progress.status)
            if report is not None:
                report(progress)

        self._check_integer("random_state", 0, optional=True)
        self._check_parameters()
        if isinstance(data, Instance):
            data = Table.from_list(data.domain, [data])
        check_type("data", data, Table, "an Orange Table")
        self._check_data(data)
        if notice := misread_notice(data):
            warnings.warn(notice, stacklevel=2)
        tell(Progress(0.0))
        preprocessed = self.preprocess(data, lambda *_: tell(Progress(0.0)))
        self._check_data(preprocessed)
        examples = to_examples(preprocessed)
        with short_collections(type(self)):
            found = self._with_plain_numbers()._search(examples, tell)
        rules = shorten_thresholds(found, preprocessed.domain, examples.frame)

        # What Orange's own call sets. That one cannot pass the callback on to the search.
        model = DeepRuleClassifier(preprocessed.domain, rules, tuple(history))
        model.name = self.name
        model.original_domain = data.domain
        model.original_data = data
        model.used_vals = [np.flatnonzero(np.bincount(examples.y))]
        tell(Progress(1.0))
        return model

    def fit_storage(self, data: Table) -> DeepRuleClassifier:
        return self(data)

    def incompatibility_reason(self, domain: Domain) -> str | None:
        targets = domain.class_vars
        if not targets:
            return "The data has no target. Choose a categorical column as the target."
        if len(targets) > 1:
            names = ", ".join(f"'{target.name}'" for target in targets)
            return f"The data has several targets ({names}). Choose one of them."
        if not targets[0].is_discrete:
            return (
                f"The target '{targets[0].name}' is numeric, and rules need a categorical one. "
                "Discretize it, or choose another."
            )
        if self.target_class is not None and self.target_class not in targets[0].values:
            labels = ", ".join(map(repr, targets[0].values[:10]))
            more = ", …" if len(targets[0].values) > 10 else ""
            return (
                f"target_class must be a class of '{targets[0].name}' ({labels}{more}), "
                f"not {self.target_class!r}."
            )
        return None

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's arguments, from which Parameter Fitter builds its variants."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def score(self, data: Table) -> tuple[np.ndarray, tuple[Variable, ...]]:
        """For Rank: how far the predictions move when a column's values are shuffled."""
        model = self(data)
        examples = to_examples(data.transform(model.domain))
        return column_importances(model.rules, examples), model.domain.attributes

    def _check_parameters(self) -> None:
        """Raise a ValueError that names an invalid parameter and its range."""
        raise NotImplementedError

    def _search(self, examples: Examples, report: Report) -> DecisionList:
        raise NotImplementedError

    def _with_plain_numbers(self) -> "FormulaLearner":
        """A copy without NumPy's scalars, whose arithmetic overflows."""
        learner = copy.copy(self)
        for name, value in self.params.items():
            if isinstance(value, np.generic):
                setattr(learner, name, value.item())
        return learner

    def _target(self, examples: Examples) -> int | None:
        """The number of `target_class`, if one is set."""
        return None if self.target_class is None else examples.classes.index(self.target_class)

    def _check_data(self, data: Table) -> None:
        # This comes first, as Orange takes the columns of a file without rows for numeric ones.
        if not len(data):
            raise ValueError("The data has no rows.")
        if reason := self.incompatibility_reason(data.domain):
            raise ValueError(reason)

    def _check_integer(
        self, name: str, low: int, high: float = math.inf, optional: bool = False
    ) -> None:
        check_integer(name, getattr(self, name), low, high, optional)

    def _check_number(self, name: str, low: float, high: float = math.inf) -> None:
        check_number(name, getattr(self, name), low, high)

    def _check_choice(self, name: str, choices: Collection[Any]) -> None:
        check_choice(name, getattr(self, name), choices)

    def _check_flag(self, name: str) -> None:
        self._check_choice(name, (True, False))
