"""What an explanation finds about a row, in the words and units that the user knows."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..conditions import Condition, Missing
from ..evaluate import Truth
from ..formula import Formula, Score, columns, conditions
from ..frame import Frame
from ..rules import DecisionList
from ..text import cell_text, formula_line, name_text, value_text

_LONGEST_ITEM = 200


class Source(NamedTuple):
    """A model that was fitted behind preprocessors, and its row, in the user's own columns."""

    rules: DecisionList
    #: Puts one of the model's formulas into those columns.
    restate: Callable[[Formula], Formula]
    #: None if only the preprocessed values are known.
    row: Frame | None


class Reason(NamedTuple):
    condition: Condition
    holds: bool
    #: The condition, and the row's values in its columns, as text.
    text: str
    values: str

    def __str__(self) -> str:
        return verdict_line(self.holds, self.text, self.values)


class Item(NamedTuple):
    """An item of a score. The row gets its points if it holds."""

    formula: Formula
    holds: bool
    text: str
    values: str
    points: int


class Points(NamedTuple):
    """A score's name, and the row's sum."""

    name: str
    total: int
    items: tuple[Item, ...]


class Blank(NamedTuple):
    """A missing value that an explanation rests on."""

    column: str
    #: The number or label that stood in for it, if any did.
    typical: float | str | None
    text: str

    def __str__(self) -> str:
        return self.text


class Cell(NamedTuple):
    """A row's value in one column, and the typical value if that stands in for it, as text."""

    text: str
    stand_in: str = ""


def values_text(cells: Mapping[str, Cell], formula: Formula) -> str:
    """A row's values in a formula's columns, as the formula reads them."""
    compared = _compared(formula)
    own = ((cells[name], name in compared) for name in columns(formula))
    return ", ".join(
        f"{cell.text}, so {cell.stand_in}" if cell.stand_in and is_compared else cell.text
        for cell, is_compared in own
    )


def _compared(*formulas: Formula) -> set[str]:
    """The columns whose values matter, and not only whether there are any."""
    tests = (each for each in conditions(*formulas) if not isinstance(each, Missing))
    return {name for each in tests for name in each.columns}


def verdict_line(holds: bool, text: str, values: str = "", width: int = 0) -> str:
    return ("true:  " if holds else "false: ") + with_values(text, values, width)


def with_values(text: str, values: str, width: int) -> str:
    """The values follow `width` characters of the text, unless they only repeat it."""
    return text if values in ("", text) else f"{text:<{width}}   ({values})"


class Findings:
    """Words what is true of one row."""

    def __init__(self, rules: DecisionList, row: Frame, source: Source | None = None) -> None:
        self.truth: Truth = rules.truth(row)
        self._restate = source.restate if source else lambda formula: formula
        #: The model and the row whose values are shown.
        self.rules, self.row, self.remark = rules, row, ""
        if source and source.row is not None:
            self.rules, self.row = source.rules, source.row
        elif source:
            self.remark = " after preprocessing"
        self._typical = dict(self.rules.typical)
        self.cells = {name: self._cell(name) for name in columns(*self.rules.formulas)}

    def holds(self, formula: Formula) -> bool:
        return bool(self.truth(formula)[0])

    def values(self, formula: Formula) -> str:
        """The row's values in a formula's columns."""
        return values_text(self.cells, self._shown(formula))

    def reason(self, condition: Condition) -> Reason:
        text = formula_line(self._restate(condition))
        return Reason(condition, self.holds(condition), text, self.values(condition))

    def points(self, score: Score) -> Points:
        items = []
        for item, points in zip(score.items, score.points, strict=True):
            text = formula_line(self._restate(item), _LONGEST_ITEM)
            items.append(Item(item, self.holds(item), text, self.values(item), points))
        return Points(score.name, int(self.truth.points(score)[0]), tuple(items))

    def blanks(self, *formulas: Formula) -> tuple[Blank, ...]:
        """The row's missing values in the formulas' columns."""
        shown = [*map(self._shown, formulas)]
        compared = _compared(*shown)
        tested = {each.column for each in conditions(*shown) if isinstance(each, Missing)}
        blanks = []
        for name in columns(*shown):
            if math.isnan(self.row.column(name)[0]):
                typical = self._typical.get(name) if name in compared else None
                meaning = "the model tests for that" if name in tested else "conditions on it fail"
                if typical is not None:
                    meaning = f"its typical value, {self.cells[name].stand_in}, stands in"
                blanks.append(Blank(name, typical, f"{name_text(name)} is missing; {meaning}"))
        return tuple(blanks)

    def _shown(self, formula: Formula) -> Formula:
        return formula if self.remark else self._restate(formula)

    def _cell(self, name: str) -> Cell:
        value, attribute = self.row.column(name)[0], self.row.attribute(name)
        text = cell_text(value, attribute) + self.remark
        if math.isnan(value) and name in self._typical:
            return Cell(text, value_text(self._typical[name], attribute.is_time))
        return Cell(text)
