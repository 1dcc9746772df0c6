"""Conditions: the tests of one row's values that formulas are made of.

They name columns and labels by their text, so they mean the same on any table. A condition on a
blank is false, negated or not, unless the model names a typical value for the column.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class _Test:
    column: str

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns that it reads."""
        return (self.column,)

    @property
    def size(self) -> int:
        """What it adds to `n_conditions`."""
        return 1


@dataclass(frozen=True)
class OneOf(_Test):
    """`column = label` or `column in {…}`; negated, `≠` or `not in`."""

    labels: tuple[str, ...]
    negated: bool = False

    @property
    def size(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class Range(_Test):
    """`low < column ≤ high`, where None leaves a side open. Times are seconds since 1970, UTC.

    `column ≥ 5` and `column < 5` have the side `just_under(5)`, and `column = 5` has both.
    """

    low: float | None = None
    high: float | None = None
    is_time: bool = False

    @property
    def is_point(self) -> bool:
        """Whether it says `column = high`."""
        return self.high is not None and self.low == just_under(self.high)

    @property
    def size(self) -> int:
        return (self.low is not None) + (self.high is not None) - self.is_point


@dataclass(frozen=True)
class LabelRange(_Test):
    """`first ≤ column ≤ last` by the labels' `order`, where None leaves a side open.

    It is false of a label that `order` lacks.
    """

    order: tuple[str, ...]
    first: str | None = None
    last: str | None = None

    def as_set(self) -> OneOf:
        """The same test, with its labels listed."""
        start = 0 if self.first is None else self.order.index(self.first)
        stop = None if self.last is None else self.order.index(self.last) + 1
        return OneOf(self.column, self.order[start:stop])

    @property
    def size(self) -> int:
        return len({self.first, self.last} - {None})


@dataclass(frozen=True)
class Missing(_Test):
    """`column is missing`; negated, `column is known`. It sees a blank, typical value or not."""

    negated: bool = False


@dataclass(frozen=True)
class _PairTest(_Test):
    other: str

    @property
    def columns(self) -> tuple[str, ...]:
        return self.column, self.other


@dataclass(frozen=True)
class SameLabel(_PairTest):
    """`column = other`, by the labels' text; negated, `column ≠ other`."""

    negated: bool = False


@dataclass(frozen=True)
class Comparison(_PairTest):
    """`low < column − other ≤ high` or, if `is_ratio`, the same of `column / other`.

    Sides are as in `Range`, and `column > other` is a difference above 0. Times differ by seconds.
    As with floats, x / 0 is infinite with the sign of x, and 0 / 0 satisfies nothing.
    """

    low: float | None = None
    high: float | None = None
    is_ratio: bool = False
    is_time: bool = False

    @property
    def size(self) -> int:
        return 1 + (self.low is not None) + (self.high is not None)


Condition = OneOf | Range | LabelRange | Missing | SameLabel | Comparison


def just_under(value: float) -> float:
    """The float before `value`: `x > just_under(5)` is `x ≥ 5`."""
    return math.nextafter(value, -math.inf)
