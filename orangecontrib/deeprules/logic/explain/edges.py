"""Where a column's value matters, when it is compared with others that may change too.

The side of a condition is a line through the values of one or two columns. What the other columns
can reach changes only where such lines meet, so the edges of one column are found by eliminating
the others from each pair of lines.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from ..conditions import Comparison
from ..text import bound

# No more pairs of lines than this are crossed, for one column.
_MOST_PAIRS = 5000


class Line(NamedTuple):
    """The named columns, each times its factor, add up to `value`. The first factor is 1."""

    terms: tuple[tuple[str, float], ...]
    value: float


def comparison_lines(test: Comparison, fixed: Mapping[str, float]) -> Iterator[Line]:
    """The lines at which a comparison changes, with the values of `fixed` columns put in."""
    sides = (bound(side)[0] for side in (test.low, test.high) if side is not None)
    if test.is_ratio:
        equations = [([(test.column, 1.0), (test.other, -side)], 0.0) for side in sides]
        equations += [([(name, 1.0)], 0.0) for name in test.columns]
    else:
        equations = [([(test.column, 1.0), (test.other, -1.0)], side) for side in sides]
    for terms, value in equations:
        known = sum(factor * fixed[name] for name, factor in terms if name in fixed)
        yield from _line([term for term in terms if term[0] not in fixed], value - known)


def project(lines: set[Line], others: Iterable[str]) -> tuple[list[float], bool]:
    """The edges of the one column that is not among the `others`, and whether they are all."""
    is_complete = True
    for name in others:
        through = sorted(line for line in lines if name in dict(line.terms))
        lines = lines.difference(through)
        slanting = [line for line in through if len(line.terms) > 1]
        level = [line for line in through if len(line.terms) == 1]
        pairs = chain(product(slanting, level), combinations(slanting, 2))
        lines.update(line for pair in islice(pairs, _MOST_PAIRS) for line in _without(name, *pair))
        is_complete &= next(pairs, None) is None
    return sorted({line.value + 0.0 for line in lines if math.isfinite(line.value)}), is_complete


def _without(name: str, one: Line, other: Line) -> Iterator[Line]:
    """What holds of the other columns where two lines meet."""
    ratio = dict(one.terms)[name] / dict(other.terms)[name]
    terms = [*one.terms, *((each, -ratio * factor) for each, factor in other.terms)]
    return _line([term for term in terms if term[0] != name], one.value - ratio * other.value)


def _line(terms: list[tuple[str, float]], value: float) -> Iterator[Line]:
    """The equation in its normal form, unless no column is left in it."""
    factors: dict[str, float] = {}
    for name, factor in sorted(terms):
        factors[name] = factors.get(name, 0) + factor
    left = [(name, factor) for name, factor in factors.items() if factor]
    if left and math.isfinite(value):
        unit = left[0][1]
        yield Line(tuple((name, factor / unit) for name, factor in left), value / unit)
