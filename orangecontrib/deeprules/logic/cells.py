"""A column's values in groups that conditions cannot tell apart.

What holds for one value of each group holds for every value, so questions about all values
become questions about a small frame.
"""

import math
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from .conditions import Condition, LabelRange, Missing, OneOf, Range
from .evaluate import Truth
from .formula import ALWAYS, And, Formula, operator
from .frame import Attribute, Frame


def thresholds(conditions: Iterable[Condition]) -> list[float]:
    ranges = (condition for condition in conditions if isinstance(condition, Range))
    return sorted({side for each in ranges for side in (each.low, each.high) if side is not None})


def mentioned_labels(conditions: Iterable[Condition]) -> list[str]:
    named = (each for each in conditions if isinstance(each, OneOf | LabelRange))
    return [x for each in named for x in (each.labels if isinstance(each, OneOf) else each.order)]


def column_frame(attribute: Attribute, values: Iterable[float]) -> Frame:
    return Frame([attribute], np.fromiter(values, float)[:, None])


def number_cells(name: str, cuts: Iterable[float], is_time: bool = False) -> Frame:
    """The upper end of each interval between the cuts, in order, and then a missing value."""
    return column_frame(Attribute(name, None, is_time), [*sorted({*cuts, math.inf}), math.nan])


def label_cells(name: str, labels: Iterable[str]) -> Frame:
    """Each label, then one that stands for all others, and then a missing value."""
    distinct = tuple(dict.fromkeys(labels))
    other = max(distinct, key=len, default="") + "?"
    return column_frame(Attribute(name, (*distinct, other)), [*range(len(distinct) + 1), math.nan])


def cells_formula(cells: Frame, holds: np.ndarray, typical: float | str | None = None) -> Formula:
    """The plainest formula that is true in just those cells where `holds` is.

    It is for a model in which a blank stands for `typical`.
    """
    name = cells.attributes[0].name
    *known, missing = holds.tolist()
    if all(known):
        return ALWAYS if missing else Missing(name, negated=True)
    found = _ranges(cells, known) if cells.attributes[0].labels is None else _sets(cells, known)
    formula = operator(1, found)
    if missing == (typical is not None and Truth(cells, [(name, typical)])(formula)[-1]):
        return formula
    if missing:
        return operator(1, [*found, Missing(name)])
    return And((formula, Missing(name, negated=True)))


def _ranges(cells: Frame, holds: list[bool]) -> list[Formula]:
    name, _, is_time = cells.attributes[0]
    ends = [None, *cells.column(name)[:-2].tolist(), None]
    runs = (list(run) for inside, run in groupby(range(len(holds)), holds.__getitem__) if inside)
    return [Range(name, ends[run[0]], ends[run[-1] + 1], is_time) for run in runs]


def _sets(cells: Frame, holds: list[bool]) -> list[Formula]:
    name, labels, _ = cells.attributes[0]
    negated = holds[-1]
    listed = [label for label, inside in zip(labels or (), holds, strict=True) if inside != negated]
    return [OneOf(name, tuple(listed), negated)] if listed else []
