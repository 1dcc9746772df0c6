"""The model that both adapters give."""

from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ...formats.json.document import Stored, from_document, read_json, to_document
from ...formats.json.fields import damaged
from ...logic.evaluate import label_numbers
from ...logic.explain import Explanation, Source, explain
from ...logic.frame import Attribute
from ...logic.lineage.column import Column
from ...logic.lineage.origins import origins_of
from ...logic.rules import DecisionList
from ...logic.weights import mean_one_weights
from ..data.kinds import ColumnError, as_kind
from ..data.labels import is_stand_in
from ..data.learning import LearningSet, usable_rows
from ..data.reading import Finder, Reader, TableFrame
from ..data.tables import RowFinder, read_classes
from ..node_stats import node_table
from ..parameters import check_type
from ..quality import Confusion
from .exports import Exports

M = TypeVar("M", bound="RuleModel")


class RuleModel(Exports):
    """A decision list of nested formulas, for pandas frames, arrays, lists and dictionaries.

    Where classes are needed, `y` gives them, or else the data's column of the target's name.

    >>> people = pd.DataFrame({"age": [30, 45, 70, 80], "risk": ["low", "low", "high", "low"]})
    >>> model = RuleModel.from_text('IF age > 60 THEN "high" ELSE "low"', people, "risk")
    >>> model.predict_labels({"age": 65}), model.branches(people).tolist()
    ('high', [1, 1, 0, 0])
    >>> RuleModel.from_json(model.to_json()).rules == model.rules
    True
    """

    # Pickles name the class by its public path.
    __module__ = "orangecontrib.deeprules"

    @classmethod
    def from_text(
        cls, text: str, data: Any, y: Any = None, sample_weight: Any = None
    ) -> "RuleModel":
        """A written model, with its shares counted on the data. `y` may name one of its columns.

        A slip raises a ValueError that gives its line and column.
        """
        if y is None:
            raise TypeError("from_text needs y: the rows' classes, or the name of their column.")
        if isinstance(y, str) and isinstance(data, pd.DataFrame):
            data, y = data.drop(columns=y), data[y]
        rows = LearningSet.of(data, y, sample_weight)
        return cls(rows.columns, rows.target, rows.written(text))

    @classmethod
    def from_json(cls: type[M], source: str | bytes) -> M:
        """Raises a ValueError for JSON that is damaged, too large or of a newer format."""
        check_type("source", source, str | bytes | bytearray, "a file's content, as text or bytes")
        model = cls._of_stored(read_json(source))
        if not all(column.is_given for column in model.origins):
            raise damaged("its rules cannot be stated on the columns of the original table")
        return model

    def with_rules(self: M, rules: DecisionList) -> M:
        """A model of the same name and `columns`, with other rules on them."""
        return self._of_stored(Stored(self.name, self.columns, self.target, rules, ()))

    def counted(self: M, data: Any, y: Any = None, sample_weight: Any = None) -> M:
        """The same formulas and classes, with the shares and counts of these rows."""
        finder = self._finder(data)
        numbers = self._class_numbers(finder, y)
        numbers = np.where(numbers < len(self.classes), numbers, np.nan)
        weights = finder.weights if sample_weight is None else sample_weight
        rows, numbers, weights = usable_rows(numbers, weights, self.target)
        frame = self._reader.frame(finder)
        rules = self.rules.recounted(
            frame if rows is None else frame.take(rows), numbers, mean_one_weights(weights)
        )
        # What the search expected of its own rows says nothing of these.
        goal = rules.goal and rules.goal._replace(reached=None)
        return self.with_rules(replace(rules, goal=goal, remarks=()))

    def frame(self, data: Any) -> TableFrame:
        """The columns that `rules` use, found in or computed from any table."""
        return self._reader.frame(self._finder(data))

    def predict_labels(self, data: Any) -> Any:
        """Each row's class as text."""
        return np.array(self.classes, object)[self._compute(data, self.rules.predict)]

    def probabilities(self, data: Any) -> np.ndarray:
        """[row, class], in the order of `classes`."""
        return self._compute(data, self.rules.probabilities)

    def branches(self, data: Any) -> np.ndarray:
        """The position of each row's branch in the decision list, from 0."""
        return self._compute(data, self.rules.route)

    def class_numbers(self, data: Any, y: Any = None) -> np.ndarray:
        """Each row's true class as a position in `classes`; one past the last for any other."""
        return self._class_numbers(self._finder(data), y)

    def nodes(self, data: Any, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """A row for each node, with its rows, precision and recall, and how much it matters."""
        finder = self._finder(data)
        weights = finder.weights if sample_weight is None else np.asarray(sample_weight, float)
        frame, numbers = self._reader.frame(finder), self._class_numbers(finder, y)
        return node_table(self.rules, frame, numbers, weights, self.restate)

    def confusion(self, data: Any, y: Any = None, sample_weight: Any = None) -> Confusion:
        """How the rows' predicted classes compare with their true ones."""
        finder = self._finder(data)
        weights = finder.weights if sample_weight is None else np.asarray(sample_weight, float)
        predicted = self.rules.predict(self.rules.truth(self._reader.frame(finder)))
        numbers = self._class_numbers(finder, y)
        return Confusion.of(self.classes, numbers, predicted, "given", self.rules.focus, weights)

    def explain(self, row: Any) -> Explanation:
        """The row's class, conditions that fix it, and the least changes that give another."""
        finder = self._finder(row)
        if finder.n_rows != 1:
            raise ValueError(f"An explanation is of one row, not of {finder.n_rows:,}.")
        frame, origins, source = self._reader.frame(finder), self.origins, None
        if any(column.source for column in self.used_columns):
            try:
                original = Reader(origins, ()).frame(finder)
            except self._column_error:
                original = None
            source = Source(self.restated, self.restate, original)
        return explain(self.rules, frame, self.target, [*map(_nameable, origins)], source)

    def __getstate__(self) -> dict[str, Any]:
        return to_document(self._stored(), limited=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = self._of_stored(from_document(state, limited=False)).__dict__

    def __copy__(self: M) -> M:
        twin = object.__new__(type(self))
        twin.__dict__ = dict(self.__dict__)
        return twin

    def __deepcopy__(self: M, _memo: dict) -> M:
        """Rules and columns never change, so a copy shares them."""
        return self.__copy__()

    #: What the finder raises for a column that is absent or unfit.
    _column_error: type[Exception] = ColumnError

    @classmethod
    def _of_stored(cls: type[M], stored: Stored) -> M:
        model = cls(stored.columns, stored.target, stored.rules, stored.history)
        model.name = stored.name
        return model

    def _finder(self, data: Any) -> Finder:
        return RowFinder(data, self._inputs)

    @cached_property
    def _inputs(self) -> dict[str, int]:
        return {column.name: index for index, column in enumerate(origins_of(self.columns))}

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.used_columns, self.rules.all_formulas, self.rules.typical)

    @property
    def _target_column(self) -> Column:
        return Column(Attribute(self.target, self.classes))

    def _compute(self, data: Any, job: Any) -> np.ndarray:
        return self._reader.compute(self._finder(data), job)[0]

    def _class_numbers(self, finder: Finder, y: Any) -> np.ndarray:
        target, other = self._target_column, len(self.classes)
        if y is not None:
            found = as_kind(read_classes(y, finder.n_rows), target.attribute)
        else:
            try:
                found = finder.find(target)
            except (ColumnError, self._column_error):
                return np.full(finder.n_rows, other)
        numbers = {label: number for number, label in enumerate(self.classes)}
        labels = found.attribute.labels or ()
        recoded = np.array([*(numbers.get(label, other) for label in labels), other, other])
        return recoded[label_numbers(found.whole(), labels)]


def _nameable(column: Column) -> Attribute:
    """Without stand-ins, which no row can be changed to."""
    labels = column.labels and tuple(each for each in column.labels if not is_stand_in(each))
    return column.attribute._replace(labels=labels)
