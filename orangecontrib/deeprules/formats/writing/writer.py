"""Formulas in terms of the few things that every language can say."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from operator import eq, ge, gt, le, lt
from typing import NamedTuple

from ...logic.conditions import (
    Comparison,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from ...logic.formula import And, AtLeast, Concept, Formula, Or, Score, Total
from ...logic.text import bound, number_text
from .code import Code, atom, infix
from .columns import DAY, Column

_SIGNS = {"=": eq, "<": lt, "<=": le, ">": gt, ">=": ge}

#: Tests in order, each with the value to give if it is the first that holds.
Cases = Sequence[tuple[Code, Code]]


class Side(NamedTuple):
    sign: str
    #: Always finite.
    number: float


def sides_of(low: float | None, high: float | None) -> list[Side]:
    """`low < x ≤ high` as people write it. A side that every number satisfies is left out.

    >>> sides_of(just_under(1), 5)
    [Side(sign='>=', number=1.0), Side(sign='<=', number=5.0)]
    """
    largest = sys.float_info.max
    if low == math.inf:
        return [Side(">", 0), Side("<", 0)]
    if high is not None and math.isfinite(high) and low == just_under(high):
        return [Side("=", high)]
    sides = []
    for signs, side in ((">", ">="), low), (("<=", "<"), high):
        if side is not None and side != math.inf:
            number, is_strict = (-largest, True) if side == -math.inf else bound(side)
            sides.append(Side(signs[is_strict], number))
    return sides


def satisfies(value: float, sides: Sequence[Side]) -> bool:
    return all(_SIGNS[sign](value, number) for sign, number in sides)


class Writer(ABC):
    """Writes a model's formulas in one language, whose subclass gives the words.

    No test is negated as a whole, so SQL's unknown can do the work of false.
    """

    def __init__(self, columns: dict[str, Column]) -> None:
        self.columns = columns
        self._written: dict[Formula | Score, Code] = {}

    def test(self, formula: Formula) -> Code:
        if formula not in self._written:
            self._written[formula] = self.finished(formula, self._test(formula))
        return self._written[formula]

    def points(self, score: Score) -> Code:
        if score not in self._written:
            self._written[score] = self.named(score.name, self.sum(score.items, score.points))
        return self._written[score]

    def sum(self, items: Sequence[Formula], weights: Sequence[float]) -> Code:
        """The weights of those items that are true, added up."""
        terms = [
            self.choice([(test, self.number(weight))], self.number(0))
            for test, weight in zip(map(self.test, items), weights, strict=True)
        ]
        return self.infix("+", terms or [self.number(0)])

    def compared(
        self, value: Code, sides: Sequence[Side], literal: Callable[[float], Code] | None = None
    ) -> Code:
        write = literal or self.number
        return self.all([self.infix(sign, [value, write(number)]) for sign, number in sides])

    def all(self, tests: Sequence[Code]) -> Code:
        return self.joined(tests, is_and=True) if tests else self.constant(True)

    def any(self, tests: Sequence[Code]) -> Code:
        return self.joined(tests, is_and=False) if tests else self.constant(False)

    def _test(self, formula: Formula) -> Code:
        match formula:
            case And(children):
                return self.all([*map(self.test, children)])
            case Or(children):
                return self.any([*map(self.test, children)])
            case AtLeast(k, children):
                return self.compared(self.sum(children, [1] * len(children)), [Side(">=", k)])
            case Concept(name, body):
                return self.named(name, self.test(body))
            case Total(score, least, most):
                low = None if least is None else just_under(least)
                return self.compared(self.points(score), sides_of(low, most))
            case LabelRange():
                return self._test(formula.as_set())
        column = self.columns[formula.column]
        match formula:
            case Missing(_, negated):
                return self.is_blank(column, negated)
            case OneOf(_, listed, negated):
                labels = [*map(column.spelled, listed)]
                on_blank = column.typical is not None and (column.typical in labels) != negated
                return self.is_among(column, labels, negated, on_blank)
            case SameLabel(_, other, negated):
                return self.is_same(column, self.columns[other], negated)
            case Range(_, low, high):
                if not (sides := sides_of(low, high)):
                    return self._has_value(column)
                typical = column.typical
                on_blank = isinstance(typical, int | float) and satisfies(typical, sides)
                return self.is_within(column, sides, on_blank)
            case Comparison():
                return self._comparison(formula, column, self.columns[formula.other])

    def _has_value(self, column: Column) -> Code:
        return self.is_blank(column, True) if column.typical is None else self.constant(True)

    def _comparison(self, condition: Comparison, column: Column, other: Column) -> Code:
        sides = sides_of(condition.low, condition.high)
        if not sides:
            return self.all([self._has_value(column), self._has_value(other)])
        left, right = self.value(column), self.value(other)
        if condition.is_ratio:
            test = self.computed(self.quotient(left, right), sides)
            # Over zero the ratio is infinite, which lies beyond an open side only.
            signs = [sign for sign in (1, -1) if satisfies(sign * math.inf, sides)]
            at_zero = [self.compared(left, [Side(">" if sign > 0 else "<", 0)]) for sign in signs]
            test = self.unless_zero(self.compared(right, [Side("=", 0)]), at_zero, test)
        elif all(n == 0 and (column.is_time or "=" not in sign) for sign, n in sides):
            # Not `x <= y`, which unlike `x - y <= 0` holds of two infinities.
            test = self.compared(left, sides, lambda _: right)
        elif column.is_time:
            test = self.compared(self.elapsed(left, right), sides, self._duration)
        else:
            test = self.computed(self.difference(left, right), sides)
        return self.if_valued([column, other], test)

    def _duration(self, seconds: float) -> Code:
        if seconds % DAY:
            return self.number(seconds)
        return self.infix("*", [self.number(seconds / DAY), atom(f"{DAY}.0")])

    # The words of a language. Those that are not abstract suit most languages.

    @abstractmethod
    def text(self, text: str) -> Code: ...

    def number(self, number: float) -> Code:
        return atom(number_text(number + 0.0))

    @abstractmethod
    def time(self, column: Column, seconds: float) -> Code:
        """A time, in the form that `value` gives the column's."""

    @abstractmethod
    def constant(self, holds: bool) -> Code: ...

    def infix(self, operator: str, parts: Sequence[Code]) -> Code:
        return infix(operator, parts)

    def joined(self, tests: Sequence[Code], is_and: bool) -> Code:
        return self.infix("AND" if is_and else "OR", tests)

    @abstractmethod
    def choice(self, cases: Cases, default: Code) -> Code:
        """Without any cases, this is `default`."""

    @abstractmethod
    def exp(self, power: Code) -> Code: ...

    def greatest(self, values: Sequence[Code]) -> Code:
        cases = [
            (self.all([self.infix(">=", [value, later]) for later in values[at + 1 :]]), value)
            for at, value in enumerate(values[:-1])
        ]
        return self.choice(cases, values[-1])

    def named(self, name: str, code: Code) -> Code:
        """What stands for the code, in a language that has variables."""
        return code

    def finished(self, formula: Formula, code: Code) -> Code:
        """A chance to keep a subformula's code within the language's limits."""
        return code

    @abstractmethod
    def is_blank(self, column: Column, negated: bool) -> Code: ...

    @abstractmethod
    def is_among(
        self, column: Column, labels: Sequence[str], negated: bool, on_blank: bool
    ) -> Code: ...

    @abstractmethod
    def is_same(self, column: Column, other: Column, negated: bool) -> Code: ...

    def is_within(self, column: Column, sides: Sequence[Side], on_blank: bool) -> Code:
        literal = partial(self.time, column) if column.is_time else self.number
        return self.if_valued([column], self.compared(self.value(column), sides, literal))

    @abstractmethod
    def value(self, column: Column) -> Code:
        """A number or a time. A blank gives the typical one, or else fails every comparison."""

    def if_valued(self, columns: Sequence[Column], test: Code) -> Code:
        """For a language that has no value that fails every comparison."""
        return test

    def difference(self, left: Code, right: Code) -> Code:
        return self.infix("-", [left, right])

    def elapsed(self, later: Code, earlier: Code) -> Code:
        """In seconds."""
        return self.difference(later, earlier)

    def quotient(self, left: Code, right: Code) -> Code:
        return self.infix("/", [left, right])

    def computed(self, value: Code, sides: Sequence[Side]) -> Code:
        """Compares a difference or a quotient, which is NaN for two infinities."""
        return self.compared(value, sides)

    def unless_zero(self, is_zero: Code, at_zero: Sequence[Code], test: Code) -> Code:
        """The `test` of a quotient or, if its divisor `is_zero`, any of `at_zero`."""
        return self.choice([(is_zero, self.any(at_zero))], test)
