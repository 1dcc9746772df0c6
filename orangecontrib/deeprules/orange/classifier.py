"""The model, as Orange sees it."""

from typing import Any

import numpy as np
import pandas as pd
from Orange.classification import Model
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError

from ..core.data.reading import Finder
from ..core.model.model import RuleModel
from ..core.model.privacy import Withholding
from ..formats.json.document import Stored
from ..formats.json.plain import from_plain, to_plain
from ..formats.json.versions import VERSION, check_version
from ..logic.evaluate import label_numbers
from ..logic.history import Generation
from ..logic.lineage.column import Column
from ..logic.lineage.origins import origins_of
from ..logic.rules import DecisionList
from .concepts import concept_variables
from .encoding import attribute, columns_of, variables_of
from .pickling import restored, stored_domains
from .prediction import as_data, class_labels, renumbered
from .reading import TableFinder
from .training import learning_set


class DeepRuleClassifier(RuleModel, Model):
    """A decision list of nested formulas.

    `rules` speak of the columns of `domain`, which the learner saw after any preprocessing. Text
    and exports speak of the columns that those were derived from.

    >>> iris = Table("iris")
    >>> text = 'IF petal length <= 2.5 THEN "Iris-setosa" ELSE "Iris-virginica"'
    >>> model = DeepRuleClassifier.from_text(text, iris)
    >>> model.predict_labels(iris[0]), model.rules.branches[0].counts
    ('Iris-setosa', (50, 0, 0))
    """

    # Pickles name the class by its public path.
    __module__ = "orangecontrib.deeprules"
    _column_error = DomainTransformationError

    def __init__(
        self, domain: Domain, rules: DecisionList, history: tuple[Generation, ...] = ()
    ) -> None:
        Model.__init__(self, domain)
        super().__init__(columns_of(domain.attributes), domain.class_var.name, rules, history)
        self.original_data: Table | None = None

    @classmethod
    def from_text(cls, text: str, data: Table) -> "DeepRuleClassifier":  # type: ignore[override]
        """A written model, with the columns of the data and its shares counted there.

        A slip raises a ValueError that gives its line and column.
        """
        rules = learning_set(data).written(text)
        return cls(data.domain, rules).fitted_on(data)

    @classmethod
    def of(cls, model: RuleModel) -> "DeepRuleClassifier":
        """Any model as one of Orange's, such as an estimator's `model_`."""
        if isinstance(model, cls):
            return model
        return cls._of_stored(
            Stored(model.name, model.columns, model.target, model.rules, model.history)
        )

    def fitted_on(self, data: Table) -> "DeepRuleClassifier":
        """Set what Orange's learners do on the models that they give."""
        self.original_domain, self.original_data = data.domain, data
        counts = np.array([branch.counts for branch in self.rules.branches]).sum(axis=0)
        self.used_vals = [np.flatnonzero(counts) if counts.any() else np.arange(len(self.classes))]
        return self

    def with_rules(self, rules: DecisionList) -> "DeepRuleClassifier":
        model = type(self)(self.domain, rules)
        model.name, model.original_domain = self.name, self.original_domain
        model.original_data, model.used_vals = self.original_data, self.used_vals
        return model

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        """Predict a table, a row, a pandas frame, or an array of the values of `domain`.

        Classes are numbered as in the table's own class variable, if it has one.
        """
        if ret not in (self.Value, self.Probs, self.ValueProbs):
            raise ValueError("ret must be Value, Probs or ValueProbs.")
        finder, labels, rules = self._finder(data), self.classes, self.rules
        if isinstance(finder, TableFinder):
            labels = class_labels(finder.data.domain, self.target, labels)
        if labels != self.classes:
            own = self._reader.compute(finder, rules.predict, rules.probabilities)
            both = renumbered(own[0], own[1], self.classes, labels)
            return both if ret == self.ValueProbs else both[ret == self.Probs]
        jobs = [lambda truth: rules.predict(truth).astype(float), rules.probabilities]
        if ret == self.ValueProbs:
            return tuple(self._reader.compute(finder, *jobs))
        return self._reader.compute(finder, jobs[ret == self.Probs])[0]

    def predict(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        return self(X, self.ValueProbs)

    def predict_storage(self, data: Table | Instance) -> tuple[np.ndarray, ...]:
        jobs = self.rules.predict, self.rules.probabilities
        outcomes, probabilities = self._reader.compute(TableFinder(data), *jobs)
        return outcomes.astype(float), probabilities

    def data_to_model_domain(self, data: Table, progress_callback: Any = None) -> Table:
        """Unlike Orange's, this reads the columns in use as a call of the model does."""
        frame, table = self.frame(data), data.transform(self.domain)
        if data.domain is self.domain or table.is_sparse():
            return table
        table = table.copy()
        with table.unlocked(table.X):
            for name, labels, _ in frame.attributes:
                values = frame.column(name)
                if labels is not None:
                    codes = self.domain[name].get_mapping_from(DiscreteVariable(name, labels))
                    values = np.r_[codes, np.nan, np.nan][label_numbers(values, labels)]
                table.X[:, self.domain.index(name)] = values
        return table

    def concept_variables(self) -> list[Variable]:
        """The intermediate concepts, as columns that any table can be transformed to."""
        return concept_variables(self, [*self.domain, *self.original_domain])

    def __copy__(self) -> "DeepRuleClassifier":
        twin = super().__copy__()
        twin.original_data = None
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """Only what is listed here is stored, so the training rows never are."""
        withholding = Withholding(self)
        domains = [self.domain, self.original_domain]
        domain, original = stored_domains(domains, self.used_columns, withholding)
        return {
            "version": VERSION,
            "name": self.name,
            "domain": domain,
            "original_domain": original,
            "used_vals": self.used_vals and [each.tolist() for each in self.used_vals],
            **to_plain(self.rules, withholding.history(), limited=False),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        domain = restored(state["domain"])
        content = from_plain(state, [*map(attribute, domain.attributes)], limited=False)
        DeepRuleClassifier.__init__(self, domain, *content)
        self.name = state["name"]
        self.original_domain = restored(state["original_domain"])
        self.used_vals = state["used_vals"] and [np.array(each) for each in state["used_vals"]]

    @classmethod
    def _of_stored(cls, stored: Stored) -> "DeepRuleClassifier":
        target = DiscreteVariable(stored.target, stored.rules.classes)
        model = cls(Domain(variables_of(stored.columns), target), stored.rules, stored.history)
        model.name = stored.name
        model.original_domain = Domain([each.native for each in origins_of(model.columns)])
        return model

    def _finder(self, data: Any) -> Finder:
        if isinstance(data, pd.DataFrame | pd.Series):
            return super()._finder(data)
        return TableFinder(*as_data(data, self.domain, self.original_domain))

    @property
    def _target_column(self) -> Column:
        return columns_of(self.domain.class_vars)[0]
