"""Rules on derived columns, restated exactly in the columns that the user started from."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from ..cells import cells_formula, column_frame, thresholds
from ..conditions import Comparison, Condition, LabelRange, Missing, OneOf, SameLabel
from ..evaluate import Truth
from ..formula import And, Formula, Or, columns, conditions
from ..rewrite.simplify import flatten
from ..rewrite.transform import substitute, substitute_rules
from ..rules import DecisionList
from .column import Column
from .cuts import origin_cuts
from .derived import from_origin, origin_cells
from .origins import origins_of, traceable
from .units import unscaled


class Restatement:
    """A decision list, and any other formula on its columns, in the columns' origins."""

    def __init__(self, known: Sequence[Column], rules: DecisionList) -> None:
        self._rules, used = rules, columns(*rules.all_formulas)
        pairs = (each for each in conditions(*rules.all_formulas) if isinstance(each, Comparison))
        compared = {name for each in pairs for name in each.columns}
        self._columns = traceable(known, used, compared)
        #: The columns that the restated rules name. One may itself be a computed column.
        self.origins = origins_of(self._columns[name] for name in used)
        self._typical = dict(rules.typical)
        self._origin_typical = self._choose_typical(used, compared)
        self.condition = cache(self._condition)

    @cached_property
    def rules(self) -> DecisionList:
        if all(column.source is None for column in self._columns.values()):
            return self._rules
        restated = substitute_rules(self._rules, self.condition)
        used = columns(*restated.all_formulas)
        typical = (each for each in self._origin_typical.items() if each[0] in used)
        return replace(restated, typical=tuple(typical))

    def formula(self, formula: Formula) -> Formula:
        return substitute([formula], self.condition)[0]

    def origin(self, name: str) -> Column:
        return self._columns[name].origin

    def _choose_typical(self, used: list[str], compared: set[str]) -> dict[str, float | str]:
        """What the origins' blanks stand for. Where none is chosen, formulas spell blanks out."""
        chosen: dict[str, float | str | None] = {}
        # Conditions on these are taken over as they are, so they must read blanks alike.
        for name in sorted(used, key=lambda n: n not in compared and bool(self._columns[n].source)):
            column, typical = self._columns[name], self._typical.get(name)
            if column.source is None:
                chosen.setdefault(name, typical)
            elif not math.isnan(filled := _filled_in(column)):
                if name in compared:
                    chosen.setdefault(column.origin.name, filled)
            elif (value := origin_value(column, typical)) is not None or name in compared:
                chosen.setdefault(column.origin.name, value)
        origins = (self.origin(name).name for name in used)
        return {name: value for name in origins if (value := chosen.get(name)) is not None}

    def _condition(self, condition: Condition) -> Formula:
        if all(self._columns[name].source is None for name in condition.columns):
            return condition
        origins = [self.origin(name).name for name in condition.columns]
        if isinstance(condition, Comparison):
            return replace(condition, column=origins[0], other=origins[1])
        if isinstance(condition, SameLabel):
            return flatten(self._same_label(condition))
        formula = self._by_cells(condition)
        if not isinstance(condition, LabelRange):
            return formula
        ordered, inside = replace(condition, column=origins[0]), set(condition.as_set().labels)

        def as_range(each: Condition) -> Condition:
            is_same = isinstance(each, OneOf) and not each.negated and set(each.labels) == inside
            return ordered if is_same else each

        return substitute([formula], as_range)[0]

    def _by_cells(self, condition: Condition) -> Formula:
        column, cuts = self._columns[condition.column], thresholds([condition])
        is_numeric = column.origin.labels is None
        typical = self._typical.get(column.name)
        cells = origin_cells([column], () if is_numeric else [condition], origin_cuts(column, cuts))
        filling = {} if typical is None else {column.name: typical}
        truth = Truth(from_origin(column, cells, cuts), filling.items())
        return cells_formula(cells, truth(condition), self._origin_typical.get(column.origin.name))

    def _same_label(self, condition: SameLabel) -> Formula:
        """Spell out the labels that preprocessing moves, and compare the origins for the rest."""
        left, right, negated = condition.column, condition.other, condition.negated
        if not self._columns[right].is_all_labels:
            left, right = right, left
        origins = self.origin(left).name, self.origin(right).name
        # Whether a label that was not seen in training gets through to both columns.
        is_open = self._columns[left].is_all_labels
        labels = self._moved_labels(left, right) if is_open else self._columns[left].labels or ()
        cases = tuple(
            And((self.condition(OneOf(left, (x,))), self.condition(OneOf(right, (x,), negated))))
            for x in labels
        )
        if not is_open:
            return Or(cases)
        rest: Formula = SameLabel(*origins, negated)
        if not labels:
            return rest
        if negated:
            if origins[1] not in self._origin_typical:
                rest = Or((rest, Missing(origins[1])))
            rest = And((rest, self._by_cells(OneOf(right, (), negated=True))))
        return Or((And((rest, OneOf(origins[0], labels, negated=True))), *cases))

    def _moved_labels(self, *names: str) -> tuple[str, ...]:
        moved = (
            label
            for name in names
            for column in self._columns[name].lineage
            for label in column.labels or ()
            if self.condition(OneOf(name, (label,))) != OneOf(self.origin(name).name, (label,))
        )
        return tuple(dict.fromkeys(moved))


def _filled_in(column: Column) -> float:
    """What a blank of the origin becomes."""
    blank = column_frame(column.origin.attribute, [math.nan])
    return from_origin(column, blank).column(column.name).item()


def origin_value(column: Column, value: float | str | None) -> float | str | None:
    """A value of the column as one of its origin, where it is the same thing to the user."""
    if value is None or column.source is None:
        return value
    if column.is_all_numbers:
        return unscaled(column, np.array([value])).item()
    if not isinstance(value, str) or column.origin.labels is None:
        return None
    origin = column_frame(column.origin.attribute._replace(labels=(value,)), [0])
    return value if Truth(from_origin(column, origin))(OneOf(column.name, (value,)))[0] else None
