"""The model that both learners give."""

import os
from collections.abc import Callable
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from Orange.classification import Model
from Orange.data import Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError

from ..core.parameters import check_type
from ..formats import html, python, sql
from ..formats.json import plain
from ..formats.json.fields import damaged
from ..formats.json.versions import VERSION, check_version
from ..logic import text
from ..logic.conditions import Condition
from ..logic.explain import Explanation, Source, explain
from ..logic.formula import Formula, columns, count_conditions, depth
from ..logic.frame import Attribute
from ..logic.history import Generation
from ..logic.rewrite.transform import substitute, substitute_rules
from ..logic.rules import DecisionList
from . import concepts as features
from .encoding import attribute, utc_offset
from .lineage.sources import Sources
from .prediction import as_data, in_classes_of, predict
from .reading import Data, Finder, Reader, TableFrame
from .storage import files as storage
from .storage.privacy import without_rows


class DeepRuleClassifier(Model):
    """A decision list of nested formulas.

    `rules` speak of the columns of `domain`, which the learner saw after any preprocessing. Text,
    SQL and Python speak of the columns that those were derived from.
    """

    # Pickles name the class by its public path.
    __module__ = "orangecontrib.deeprules"

    name = "Deep Rules"

    def __init__(
        self, domain: Domain, rules: DecisionList, history: tuple[Generation, ...] = ()
    ) -> None:
        super().__init__(domain)
        self.rules = rules
        self.history = history

    @property
    def n_conditions(self) -> int:
        return count_conditions(*self.rules.formulas)

    @property
    def depth(self) -> int:
        return depth(*self.rules.formulas)

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        """Predict a table, a row, or an array of the values of `domain.attributes`.

        Classes are numbered as in the table's own class variable, if it has one.
        """
        if ret not in (self.Value, self.Probs, self.ValueProbs):
            raise ValueError("ret must be Value, Probs or ValueProbs.")
        rows, is_single = as_data(data, self.domain, self.original_domain)
        results = in_classes_of(
            rows.domain, self.domain.class_var, self.rules, self.frame(rows), ret
        )
        if is_single:
            results = tuple(result[0] for result in results)
        return results if ret == self.ValueProbs else results[0]

    def predict(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        return self(X, self.ValueProbs)

    def predict_storage(self, data: Table | Instance) -> tuple[np.ndarray, ...]:
        return predict(self.rules, self.frame(data), self.ValueProbs)

    def predict_labels(self, data: Any) -> np.ndarray:
        """Each row's class as text, whatever class variable the table has."""
        rows, is_single = as_data(data, self.domain, self.original_domain)
        (outcomes,) = predict(self.rules, self.frame(rows), self.Value)
        labels = np.array(self.rules.classes, object)[outcomes.astype(np.intp)]
        return labels[0] if is_single else labels

    def data_to_model_domain(self, data: Table, progress_callback: Any = None) -> Table:
        """Unlike Orange's, this also recodes a table that differs only in its labels' order."""
        self.frame(data[:0])  # Refuses a table that lacks a column.
        return data.transform(self.domain)

    def frame(self, data: Data) -> TableFrame:
        """The columns that `rules` use, found in or computed from any table."""
        return self._reader(data)

    def explain(self, row: Any) -> Explanation:
        """The row's class and probability, and conditions that fix its branch, none to spare."""
        data, _ = as_data(row, self.domain, self.original_domain)
        frame, finder = self.frame(data), Finder(data)
        if len(frame) != 1:
            raise ValueError(f"An explanation is of one row, not of {len(frame):,}.")

        origins = self._sources.origins(self._reader.variables)
        try:
            given = TableFrame({each.name: finder.find(each) for each in origins}, range(1), 1)
        except DomainTransformationError:
            given = None
        source = Source(self._restated, self.restate, given)
        attributes = [attribute(origin) for origin in origins]
        return explain(self.rules, frame, self.domain.class_var.name, attributes, source)

    def branches(self, data: Any) -> np.ndarray:
        """The position of each row's branch in the decision list, from 0."""
        rows, _ = as_data(data, self.domain, self.original_domain)
        return self.rules.route(self.rules.truth(self.frame(rows)))

    def with_rules(self, rules: DecisionList) -> "DeepRuleClassifier":
        """A model with the same name and columns, and other rules on the columns of `domain`."""
        model = type(self)(self.domain, rules)
        model.name, model.original_domain = self.name, self.original_domain
        model.original_data, model.used_vals = self.original_data, self.used_vals
        return model

    def concept_variables(self) -> list[Variable]:
        """The intermediate concepts, as columns that any table can be transformed to."""
        return features.concept_variables(self, [*self.domain, *self.original_domain])

    def condition_text(self, condition: Condition) -> str:
        """A condition of `rules` in the words of `str(model)`."""
        return text.formula_line(self._sources.restate(condition))

    def restate(self, formula: Formula) -> Formula:
        """A formula of `rules` or `history`, in the columns and units of the original table."""
        return substitute([formula], self._sources.restate)[0]

    def values_text(self, condition: Condition, row: Instance) -> str:
        """The row's values in the condition's columns."""
        return self._values_text(condition, Finder(row))

    def _values_text(self, condition: Condition, finder: Finder) -> str:
        texts = []
        for name in columns(condition):
            try:
                column, remark = finder.find(self._sources.origin(name)), ""
            except DomainTransformationError:
                column, remark = finder.find(self.domain[name]), " after preprocessing"
            texts.append(text.cell_text(column.read(slice(0, 1))[0], column.attribute) + remark)
        return ", ".join(texts)

    @property
    def notes(self) -> tuple[str, ...]:
        """A line for each column whose values the text gives otherwise than the user's table."""
        derived = (
            f"{text.name_text(variable.name)} is a derived column: its values are those after "
            "preprocessing."
            for variable in self._untranslated
        )
        zoned = (
            f"{text.name_text(variable.name)} is given in UTC, not in the table's time zone."
            for variable in self._sources.origins(self._reader.variables)
            if utc_offset(variable)
        )
        return (*derived, *zoned)

    def to_text(self, width: float = text.WIDTH) -> str:
        check_type("width", width, Real, "a number")
        formulas = text.rules_text(self._restated, self.domain.class_var.name, width)
        return "\n".join([formulas, "", *self.notes]) if self.notes else formulas

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        target = self.domain.class_var.name
        return f"<DeepRuleClassifier of {target!r}, n_conditions={self.n_conditions}>"

    def _repr_html_(self) -> str:
        return html.to_html(self._restated, self.domain.class_var.name, self.notes)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))

    def to_sql(self, table: str | None = None, preprocessed: bool = False) -> str:
        """One CASE expression that gives the class label. `table` qualifies the columns' names.

        It is for the original table or, if `preprocessed`, for one with the columns of `domain`.
        """
        check_type("table", table, str | None, "a name or None")
        return sql.to_sql(*self._exported(preprocessed), table)

    def to_python(self, preprocessed: bool = False) -> str:
        """Source that defines `predict(row)`, for a mapping of names to labels, numbers or None."""
        return python.to_python(*self._exported(preprocessed))

    def to_json(self) -> str:
        self._check_translatable("Save the model with Save Model or pickle instead.")
        return storage.write_json(storage.Stored(self.name, self.domain, self.rules, self.history))

    @classmethod
    def from_json(cls, source: str | bytes) -> "DeepRuleClassifier":
        """Raises a ValueError for JSON that is damaged, too large or of a newer format."""
        check_type("source", source, str | bytes | bytearray, "a file's content, as text or bytes")
        stored = storage.read_json(source)
        model = cls(stored.domain, stored.rules, stored.history)
        if model._untranslated:
            raise damaged("two columns of the original table have one name")
        model.name = stored.name
        model.original_domain = Domain(model._sources.origins(stored.domain.attributes))
        return model

    def save(self, path: str | os.PathLike) -> None:
        """Export to a .txt, .sql, .py or .json file. A failure leaves an existing file intact."""
        exports: dict[str, Callable[[], str]] = {
            ".txt": self.to_text,
            ".sql": self.to_sql,
            ".py": self.to_python,
            ".json": self.to_json,
        }
        suffix = Path(path).suffix.lower()
        if suffix not in exports:
            raise ValueError(f"The name of '{path}' must end in one of {', '.join(exports)}.")
        storage.write_whole(path, exports[suffix]().rstrip("\n") + "\n")

    def __copy__(self) -> "DeepRuleClassifier":
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"original_data": None}
        return twin

    def __deepcopy__(self, _memo: dict) -> "DeepRuleClassifier":
        """Rules and domains never change, so a copy shares them."""
        return self.__copy__()

    def __getstate__(self) -> dict[str, Any]:
        """Only what is listed here is stored, so the training rows never are."""
        domains = without_rows([self.domain, self.original_domain], self._reader.variables)
        return {
            "version": VERSION,
            "name": self.name,
            "domain": domains[0],
            "original_domain": domains[1],
            "used_vals": self.used_vals and [each.tolist() for each in self.used_vals],
            **plain.to_plain(self.rules, self.history, limited=False),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        attributes = [attribute(variable) for variable in state["domain"].attributes]
        content = plain.from_plain(state, attributes, limited=False)
        DeepRuleClassifier.__init__(self, state["domain"], *content)
        self.name = state["name"]
        self.original_domain = state["original_domain"]
        self.original_data = None
        self.used_vals = state["used_vals"] and [np.array(each) for each in state["used_vals"]]

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.domain, self.rules.all_formulas)

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self.domain.attributes, self._reader.variables)

    @cached_property
    def _restated(self) -> DecisionList:
        return substitute_rules(self.rules, self._sources.restate)

    @cached_property
    def _untranslated(self) -> list[Variable]:
        origins = self._sources.origins(self._reader.variables)
        return [origin for origin in origins if origin.compute_value is not None]

    def _exported(self, preprocessed: bool) -> tuple[DecisionList, list[Attribute]]:
        used = self._reader.variables
        if preprocessed:
            return self.rules, [attribute(variable) for variable in used]
        self._check_translatable("In a script, preprocessed=True exports for a table that has it.")
        return self._restated, [attribute(origin) for origin in self._sources.origins(used)]

    def _check_translatable(self, advice: str) -> None:
        if self._untranslated:
            raise ValueError(
                f"The model uses the derived column '{self._untranslated[0].name}', which the "
                f"export cannot compute from the original data. {advice}"
            )
