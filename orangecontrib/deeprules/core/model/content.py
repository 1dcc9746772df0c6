"""What a model consists of, and how it reads."""

from collections.abc import Sequence
from functools import cached_property
from numbers import Real
from typing import Any

from ...formats import html
from ...logic import text
from ...logic.conditions import Condition
from ...logic.formula import Formula, columns, count_conditions, depth
from ...logic.history import Generation
from ...logic.lineage.column import Column
from ...logic.lineage.restating import Restatement
from ...logic.rules import DecisionList
from ..parameters import check_type


class ModelContent:
    """`rules` speak of `columns`, which the search saw after any preprocessing.

    Text and exports speak of the columns that those were derived from.
    """

    name = "Deep Rules"

    def __init__(
        self,
        columns: Sequence[Column],
        target: str,
        rules: DecisionList,
        history: tuple[Generation, ...] = (),
    ) -> None:
        self.columns = columns
        self.target = target
        self.rules = rules
        self.history = history

    @property
    def classes(self) -> tuple[str, ...]:
        return self.rules.classes

    @property
    def n_conditions(self) -> int:
        return count_conditions(*self.rules.formulas)

    @property
    def depth(self) -> int:
        return depth(*self.rules.formulas)

    @cached_property
    def used_columns(self) -> list[Column]:
        by_name = {column.name: column for column in self.columns}
        return [by_name[name] for name in columns(*self.rules.all_formulas)]

    @property
    def origins(self) -> list[Column]:
        """The columns of the original table that the model needs."""
        return self._restatement.origins

    @property
    def restated(self) -> DecisionList:
        """`rules` in the columns and units of the original table."""
        return self._restatement.rules

    def restate(self, formula: Formula) -> Formula:
        """A formula of `rules` or `history`, in the columns and units of the original table."""
        return self._restatement.formula(formula)

    def condition_text(self, condition: Condition) -> str:
        """A condition of `rules` in the words of `str(model)`."""
        return text.formula_line(self.restate(condition))

    @property
    def notes(self) -> tuple[str, ...]:
        """A line for each column whose values the text gives otherwise than the user's table."""
        derived = (
            f"{text.name_text(column.name)} is a derived column: "
            + (
                "the model needs it beside the original ones."
                if column.is_handmade
                else "its values are those after preprocessing."
            )
            for column in self.origins
            if column.is_handmade or not column.is_given
        )
        zoned = (
            f"{text.name_text(column.name)} is given in UTC, not in the table's time zone."
            for column in self.origins
            if column.clock.zone
        )
        return (*derived, *zoned)

    def to_text(self, width: float = text.WIDTH) -> str:
        """The whole model, which `from_text` reads back."""
        check_type("width", width, Real, "a number")
        return text.rules_text(self.restated, self.target, width, self.notes)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.target!r}, n_conditions={self.n_conditions}>"

    def _repr_html_(self) -> str:
        return html.to_html(self.restated, self.target, self.notes)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))

    @cached_property
    def _restatement(self) -> Restatement:
        return Restatement(self.columns, self.rules)
