"""The first population: `column = label`, and `≤` and `>` at a numeric column's deciles."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ...logic.conditions import OneOf, Range
from ...logic.frame import Attribute, Frame
from ..thresholds import short_threshold

_QUANTILES = np.arange(1, 10) / 10


class Selector(NamedTuple):
    condition: OneOf | Range
    #: It covers the rows from `start` up to `stop` when they are sorted by its column.
    start: int
    stop: int


def find_selectors(frame: Frame) -> Iterator[list[Selector]]:
    """Each column's selectors that cover some rows but not all, in alphabetical order."""
    for attribute in sorted(frame.attributes):
        values = np.sort(frame.column(attribute.name))
        values = values[: np.searchsorted(values, np.nan)]
        gaps = np.flatnonzero(values[1:] != values[:-1]) + 1
        if attribute.labels is None:
            yield list(_thresholds(attribute, values, gaps))
            continue
        selectors = [
            Selector(OneOf(attribute.name, (attribute.labels[int(values[start])],)), start, stop)
            for start, stop in pairwise([0, *gaps.tolist(), len(values)])
            if 0 < stop - start < len(frame)
        ]
        yield sorted(selectors, key=lambda selector: selector.condition.labels)  # type: ignore[union-attr]


def covered_rows(selectors: Iterable[Selector], frame: Frame) -> Iterator[np.ndarray]:
    """The numbers of each selector's rows."""
    for column, group in groupby(selectors, lambda selector: selector.condition.column):
        order = np.argsort(frame.column(column))
        for _, start, stop in group:
            yield order[start:stop]


def _thresholds(attribute: Attribute, values: np.ndarray, gaps: np.ndarray) -> Iterator[Selector]:
    if len(gaps) > len(_QUANTILES):
        nearest = np.searchsorted((gaps[:-1] + gaps[1:]) / 2, _QUANTILES * len(values))
        gaps = gaps[np.unique(nearest)]
    for gap in gaps.tolist():
        cut = short_threshold(values[gap - 1], values[gap], attribute.is_time)
        yield Selector(Range(attribute.name, None, cut, attribute.is_time), 0, gap)
        yield Selector(Range(attribute.name, cut, None, attribute.is_time), gap, len(values))
