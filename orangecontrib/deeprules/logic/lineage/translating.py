"""What users say of their own columns, said of the preprocessed columns that a table has."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..cells import cells_formula, column_frame, label_cells, number_cells
from ..conditions import Comparison, Condition, LabelRange, Missing, OneOf, Range, SameLabel
from ..evaluate import Truth, Typical
from ..formula import ALWAYS, NEVER, Formula, columns, operator
from ..frame import Attribute, Frame
from ..rewrite.transform import substitute, substitute_rules
from ..rules import DecisionList
from ..text import formula_line
from .column import Column
from .cuts import origin_cuts
from .derived import from_origin, origin_cells
from .origins import incomparable, traceable
from .restating import origin_value
from .steps import Impute
from .units import scaled_range


class Translation:
    """A name is that of an origin or, failing that, of one of the columns themselves."""

    def __init__(self, known: Sequence[Column]) -> None:
        traced = traceable(known)
        self._incomparable = incomparable(known)
        #: For each name, the columns that tell of it, the least derived first.
        self.derived: dict[str, list[Column]] = {}
        for column in sorted(traced.values(), key=lambda each: len(each.lineage)):
            self.derived.setdefault(column.origin.name, []).append(column)
        own = {
            name: Column(each.attribute)
            for name, each in traced.items()
            if name not in self.derived
        }
        self.derived |= {name: [column] for name, column in own.items()}
        self.attributes = [*map(_origin_attribute, self.derived.values())]

    def rules(self, rules: DecisionList) -> DecisionList:
        """Raises a ValueError that names a condition which the columns cannot tell."""
        translated = substitute_rules(rules, lambda each: self._condition(each, rules.typical))
        used = set(columns(*translated.all_formulas))
        typical = (
            (column.name, result)
            for name, value in rules.typical
            for column in self.derived.get(name, ())
            if column.name in used and (result := _derived_value(column, value)) is not None
        )
        return replace(translated, typical=tuple(typical))

    def formula(self, formula: Formula, typical: Typical) -> Formula:
        return substitute([formula], lambda each: self._condition(each, typical))[0]

    def typical(self, names: Iterable[str], measure: Callable[[list[str]], Typical]) -> Typical:
        """Of the named origins, as far as what `measure` finds in the columns tells."""
        nearest = {self.derived[name][0].name: self.derived[name][0] for name in names}
        found = ((nearest[name], value) for name, value in measure(list(nearest)))
        values = ((column.origin.name, origin_value(column, value)) for column, value in found)
        return tuple((name, value) for name, value in values if value is not None)

    def _condition(self, condition: Condition, typical: Typical) -> Formula:
        nearest = [self.derived[name][0] for name in condition.columns]
        if all(column.source is None for column in nearest):
            return condition
        if isinstance(condition, Comparison | SameLabel):
            if all(map(self._is_comparable, nearest)):
                return replace(condition, column=nearest[0].name, other=nearest[1].name)
            raise _untold(condition)
        derived = self.derived[condition.column]
        for column in derived:
            if isinstance(condition, Range) and column.is_all_numbers:
                return scaled_range(column, condition)
            if isinstance(condition, OneOf | LabelRange) and _keeps_labels(column):
                return replace(condition, column=column.name)
            if isinstance(condition, Missing) and column.is_all_numbers and not _is_imputed(column):
                return replace(condition, column=column.name)
        grouped = [column for column in derived if not column.is_all_numbers]
        if grouped and (formula := _by_cells(condition, grouped, typical)) is not None:
            return formula
        if isinstance(condition, Missing):  # The blanks have been filled in.
            return ALWAYS if condition.negated else NEVER
        raise _untold(condition)

    def _is_comparable(self, column: Column) -> bool:
        is_numeric = column.labels is None
        return column.name not in self._incomparable if is_numeric else _keeps_labels(column)


def _origin_attribute(derived: list[Column]) -> Attribute:
    """With its labels in the table's order, and with those that preprocessing adds."""
    nearest = derived[0]
    if nearest.origin.labels is None or nearest.source is None:
        return nearest.origin.attribute
    cells = origin_cells(derived)
    labels = (cells.attributes[0].labels or ())[:-1]
    if nearest.is_all_labels:
        codes = from_origin(nearest, cells).column(nearest.name)[: len(labels)]
        labels = tuple(labels[index] for index in codes.argsort(kind="stable"))
    return nearest.origin.attribute._replace(labels=labels)


def _untold(condition: Condition) -> ValueError:
    return ValueError(
        f"The data has '{condition.column}' only after preprocessing, which cannot tell whether "
        f"{formula_line(condition, 200)}. Give the original data."
    )


def _is_imputed(column: Column) -> bool:
    return any(isinstance(each.step, Impute) for each in column.lineage)


def _keeps_labels(column: Column) -> bool:
    """Whether each label of the origin stays itself."""
    labels = column.origin.labels
    if labels is None or not column.is_all_labels or {*labels} != {*(column.labels or ())}:
        return False
    origin = column_frame(column.origin.attribute, range(len(labels)))
    codes = {label: code for code, label in enumerate(column.labels or ())}
    return from_origin(column, origin).column(column.name).tolist() == [*map(codes.get, labels)]


def _derived_value(column: Column, value: float | str) -> float | str | None:
    attribute = column.origin.attribute
    if isinstance(value, str):
        attribute, value = attribute._replace(labels=(value,)), 0
    frame = from_origin(column, column_frame(attribute, [value]))
    result, labels = frame.column(column.name).item(), frame.attributes[0].labels
    if math.isnan(result):
        return None
    return result if labels is None else labels[int(result)]


def _by_cells(condition: Condition, derived: list[Column], typical: Typical) -> Formula | None:
    """The fewest of the columns' values that together hold just the condition's own cells."""
    origin, is_about_blanks = derived[0].origin, isinstance(condition, Missing)
    cells = origin_cells(derived, [condition], [c for d in derived for c in origin_cuts(d, ())])
    holds = Truth(cells, typical)(condition)
    # Unseen labels, and blanks that were filled in, go the way that the preprocessing sends them.
    is_binding = np.arange(len(cells)) < len(origin.labels or cells)
    is_binding[-1] = is_about_blanks
    options = []
    for column in derived:
        frame = from_origin(column, cells)
        values = frame.column(column.name)
        keys = np.unique(values, return_inverse=True)[1]
        inside = ~np.isin(keys, keys[is_binding & ~holds]) & np.isin(keys, keys[holds])
        options.append((column, frame, inside & (is_about_blanks | ~np.isnan(values))))
    left, parts = holds & is_binding, []
    for column, frame, inside in sorted(options, key=lambda option: -option[2].sum()):
        if (left & inside).any():
            parts.append(_values_formula(column, frame, inside))
            left &= ~inside
    return None if left.any() else operator(1, parts)


def _values_formula(column: Column, frame: Frame, inside: np.ndarray) -> Formula:
    """A formula on the column that is true in the frame's rows `inside`."""
    attribute = frame.attributes[0]
    values = frame.column(attribute.name)
    is_blank = np.isnan(values)
    blank = bool((inside & is_blank).any())
    if attribute.labels is None:
        known = np.unique(values[~is_blank])
        cells = number_cells(attribute.name, [(a + b) / 2 for a, b in pairwise(known.tolist())])
        return cells_formula(cells, np.array([*np.isin(known, values[inside]), blank]))
    listed = np.isin(np.arange(len(attribute.labels)), values[inside])
    # A label beyond the column's own is an unseen one that got through.
    own, unseen = np.split(listed, [len(column.labels or ())])
    other = unseen[-1] if len(unseen) else own.all()
    return cells_formula(
        label_cells(column.name, column.labels or ()), np.array([*own, other, blank])
    )
