"""Scaled columns in their origins' units, and back."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..conditions import Condition, Range, just_under
from ..formula import Formula
from ..frame import Frame
from ..rewrite.transform import substitute, substitute_rules
from ..rules import DecisionList
from ..text import bound
from .column import Column
from .cuts import origin_cuts

#: Scaling there and back leaves this many digits as they were.
_SURE_DIGITS = 14


def scaled(column: Column, values: np.ndarray) -> np.ndarray:
    for step in column.scalings:
        values = step(values)
    return values


def unscaled(column: Column, values: np.ndarray) -> np.ndarray:
    """The short decimals that are scaled to these values, or else the nearest numbers."""
    if not (scalings := column.scalings):
        return values
    raw = values
    with np.errstate(all="ignore"):
        for step in reversed(scalings):
            raw = raw / step.factor + step.offset
        least = max(abs(scalings[0].offset), 1 / scalings[0].factor)
        size = np.abs(raw[np.isfinite(raw)]).max(initial=least)
        short = raw.round(_SURE_DIGITS - math.ceil(math.log10(size))) + 0.0
        return np.where(scaled(column, short) == values, short, raw)


def scaled_range(column: Column, condition: Range) -> Range:
    """A condition in the origin's units as one on the column."""

    def side(cut: float | None) -> float | None:
        if cut is None:
            return None
        number, is_strict = bound(cut)
        result = scaled(column, np.array([number])).item()
        return just_under(result) if is_strict else result

    high = side(condition.high)
    low = just_under(high) if high is not None and condition.is_point else side(condition.low)
    return Range(column.name, low, high, column.attribute.is_time)


class Units:
    """Lets a search see scaled columns in the units that the user knows, where round is round."""

    def __init__(self, columns: Iterable[Column], is_sparse: bool) -> None:
        self._columns = {
            column.name: column
            for column in columns
            if column.source and column.is_all_numbers and column.scalings
            if not (is_sparse and any(step.offset for step in column.scalings))
        }

    def unscale_frame(self, frame: Frame) -> Frame:
        if not self._columns:
            return frame
        matrix = frame.matrix.copy() if frame.is_sparse else frame.matrix.copy(order="F")
        for name, column in self._columns.items():
            index = frame.positions[name]
            if frame.is_sparse:
                cells = matrix.data[slice(*matrix.indptr[index : index + 2])]
            else:
                cells = matrix[:, index]
            cells[:] = unscaled(column, cells)
        return Frame(frame.attributes, matrix)

    def unscale_formula(self, formula: Formula) -> Formula:
        return substitute([formula], self._unscale)[0]

    def scale_formula(self, formula: Formula) -> Formula:
        return substitute([formula], self._scale)[0] if self._columns else formula

    def unscale_rules(self, rules: DecisionList) -> DecisionList:
        return self._with_typical(substitute_rules(rules, self._unscale), is_scaling=False)

    def scale_rules(self, rules: DecisionList) -> DecisionList:
        if not self._columns:
            return rules
        return self._with_typical(substitute_rules(rules, self._scale), is_scaling=True)

    def _with_typical(self, rules: DecisionList, is_scaling: bool) -> DecisionList:
        convert = scaled if is_scaling else unscaled
        typical = dict(rules.typical)
        for name in typical.keys() & self._columns.keys():
            typical[name] = convert(self._columns[name], np.array([typical[name]])).item()
        return replace(rules, typical=tuple(typical.items()))

    def _scale(self, condition: Condition) -> Condition:
        column = self._columns.get(condition.column)
        is_scaled = column and isinstance(condition, Range)
        return scaled_range(column, condition) if is_scaled else condition  # type: ignore[arg-type]

    def _unscale(self, condition: Condition) -> Condition:
        column = self._columns.get(condition.column)
        if not (column and isinstance(condition, Range)):
            return condition
        low, high = (
            None if cut is None else origin_cuts(column, [cut])[0]
            for cut in (condition.low, condition.high)
        )
        return replace(condition, low=low, high=high)
