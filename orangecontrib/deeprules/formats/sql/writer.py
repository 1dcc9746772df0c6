"""Formulas as SQL expressions of one dialect."""

import math
from collections.abc import Iterable, Sequence

from ...logic.conditions import Condition
from ...logic.formula import Formula
from ..writing.code import Code, around, atom, indented, infix
from ..writing.columns import Column
from ..writing.results import ExpressionWriter, Tiers
from ..writing.writer import Cases, Side, satisfies
from .dialects import Dialect
from .labels import Labels
from .literals import number_literal, time_text
from .seconds import mark_test, seconds_lines

MAX_CONDITIONS = 200_000
# SQLite's parser holds 100 symbols, and expressions 1,000 levels high. The rest is left for the
# query around the expression.
_MAX_STACK, _MAX_HEIGHT = 80, 900
# The most that a condition takes: symbols if it counts seconds, else by its number of columns.
_SECONDS_STACK, _CONDITION_STACK = 39, {1: 10, 2: 22}
_CONDITION_HEIGHT = 40
NULL = atom("NULL")


class TooDeep(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The model is nested too deeply for SQL parsers. Limit its depth, or export it to "
            "Python instead."
        )


class SqlWriter(ExpressionWriter):
    def __init__(
        self, columns: dict[str, Column], dialect: Dialect, table: str | None, is_tight: bool
    ) -> None:
        super().__init__(columns)
        self.dialect = dialect
        self._is_tight = is_tight
        self._prefix = f"{dialect.identifier(table)}." if table else ""
        #: The quoted names of the columns that have been read.
        self.names: dict[str, str] = {}

    def name(self, column: Column) -> str:
        if column.name not in self.names:
            self.names[column.name] = self._prefix + self.dialect.identifier(column.name)
        return self.names[column.name]

    def text(self, text: str) -> Code:
        return atom(self.dialect.string(text))

    def number(self, number: float) -> Code:
        return atom(number_literal(float(number), self.dialect.is_for_sqlite))

    def time(self, column: Column, seconds: float, rounds_up: bool = False) -> Code:
        text = time_text(seconds, rounds_up, column.is_time_of_day)
        if self.dialect.is_for_sqlite:
            return atom(f"{self.number(seconds)} /* {text} */")
        return self.text(text)

    def constant(self, holds: bool) -> Code:
        return atom(f"1 = {int(holds)}", "=")

    def infix(self, operator: str, parts: Sequence[Code]) -> Code:
        _check_size(parts)
        return infix(operator, parts, self._is_tight and any(part.size for part in parts))

    def choice(self, cases: Cases, default: Code) -> Code:
        if len(cases) == 1 and len(cases[0][1].lines) == len(default.lines) == 1:
            ((test, value),) = cases
            lines = test.between("CASE WHEN", f"THEN {value} ELSE {default} END")
            return around(lines, [test, value, default], 3, choices=1)
        return self.case(cases, default) if cases else default

    def case(self, cases: Cases, default: Code, opening: Sequence[str] = ()) -> Code:
        """With each WHEN on a line of its own, after the lines of `opening`."""
        parts = [default, *(part for case in cases for part in case)]
        _check_size(parts)
        lines = [*opening]
        for test, value in cases:
            *start, last = test.between("WHEN", "THEN")
            lines += [*start, *_following(last, value)]
        lines += _following("ELSE", default)
        return around(["CASE", *indented(lines), "END"], parts, 4, choices=1)

    def lookup(self, total: Code, tiers: Tiers) -> Code:
        _, default = max(tiers, key=lambda tier: len(tier[0]))
        whens = [
            f"WHEN {each} THEN {value}"
            for totals, value in tiers
            if value != default
            for each in totals
        ]
        lines = ["CASE", *indented([*total.enclosed().lines, *whens, f"ELSE {default}"]), "END"]
        return around(lines, [total], 2, choices=1)

    def exp(self, power: Code) -> Code:
        return around(power.between("EXP(", ")", ""), [power], 3)

    def finished(self, formula: Formula, code: Code) -> Code:
        if isinstance(formula, Condition):
            is_long = self.dialect.is_for_sqlite and self.columns[formula.column].is_time
            stack = _SECONDS_STACK if is_long else _CONDITION_STACK[len(formula.columns)]
            return code._replace(stack=stack, height=_CONDITION_HEIGHT, size=1)
        return self.checked(code, _MAX_STACK - 4)

    def checked(self, code: Code, stack: int = _MAX_STACK) -> Code:
        is_too_deep = code.stack > stack or code.height > _MAX_HEIGHT
        if is_too_deep or code.choices > self.dialect.most_nested_cases:
            raise TooDeep
        return code

    def is_blank(self, column: Column, negated: bool) -> Code:
        if column.labels is not None:
            return self.is_among(column, [], negated, not negated)
        cell, others = atom(self.name(column)), []
        if not column.is_time:
            others = self._stray_tests(column, self.dialect.strays, negated)
        elif self.dialect.is_for_sqlite:
            others = [atom(mark_test(str(cell), negated), "=")]
        else:
            cell = self._timestamp(column)
        is_null = self.infix("IS", [cell, atom("NOT NULL") if negated else NULL])
        return self.joined([is_null, *others], is_and=negated)

    def is_among(
        self, column: Column, labels: Sequence[str], negated: bool, on_blank: bool
    ) -> Code:
        return Labels(self.dialect, column, self.name(column)).test(labels, negated, on_blank)

    def is_same(self, column: Column, other: Column, negated: bool) -> Code:
        pair = [Labels(self.dialect, each, self.name(each)) for each in (column, other)]
        as_numbers = all(each.are_numerals for each in pair)
        is_verbatim = column.is_verbatim or other.is_verbatim
        values = [each.comparable(self.choice, as_numbers, is_verbatim) for each in pair]
        return self.infix("<>" if negated else "=", values)

    def is_within(self, column: Column, sides: Sequence[Side], on_blank: bool) -> Code:
        """The plain comparison, and only as much about blanks as changes its result."""
        if column.is_time:
            value = self.value(column)
            times = [self.time(column, number, sign in (">=", "<")) for sign, number in sides]
            pairs = zip(sides, times, strict=True)
            return self.all([self.infix(side.sign, [value, time]) for side, time in pairs])
        test = self.compared(self._number_of(column), sides)
        misread = [
            kind
            for kind, value in self.dialect.strays.items()
            if satisfies(value, sides) != on_blank
        ]
        strays = self._stray_tests(column, misread, negated=not on_blank)
        if on_blank:
            return self.any([test, atom(f"{self.name(column)} IS NULL", "IS"), *strays])
        return self.all([test, *strays])

    def value(self, column: Column) -> Code:
        name, typical = self.name(column), column.typical
        assert not isinstance(typical, str)
        if not column.is_time:
            value = self._number_of(column)
            literal = NULL if typical is None else self.number(typical)
            if tests := self._stray_tests(column, self.dialect.strays, negated=True):
                is_number = atom(" AND ".join(map(str, tests)), "AND")
                return self.choice([(is_number, value)], literal)
        elif self.dialect.is_for_sqlite:
            value = Code((*seconds_lines(name, self.dialect, column.has_dates),))
            literal = NULL if typical is None else self.time(column, typical)
        else:
            value = self._timestamp(column)
            # Beside bare text, MySQL and Spark would make text of the time too.
            text = NULL if typical is None else self.time(column, typical)
            literal = self._phrase(_type_of(column), text)
        if typical is None:
            return value
        return around(value.between("COALESCE(", f", {literal})", ""), [value], 3)

    def difference(self, left: Code, right: Code) -> Code:
        """As floats, since whole numbers may overflow and decimals round otherwise."""
        return self.infix("-", [self._phrase("real", left), right])

    def elapsed(self, later: Code, earlier: Code) -> Code:
        if self.dialect.is_for_sqlite:
            return self.infix("-", [later, earlier])
        return self._phrase("elapsed", later, earlier)._replace(operator="/")

    def quotient(self, left: Code, right: Code) -> Code:
        return self.infix("/", [self._phrase("real", left), atom(f"NULLIF({right}, 0)")])

    def computed(self, value: Code, sides: Sequence[Side]) -> Code:
        if self.dialect.strays.get("NaN") == math.inf and satisfies(math.inf, sides):
            value = around(value.between("NULLIF(", ", 'NaN')", ""), [value], 3)
        return self.compared(value, sides)

    def unless_zero(self, is_zero: Code, at_zero: Sequence[Code], test: Code) -> Code:
        """A test is no value in SQL Server. The quotient is NULL there, so OR will do."""
        return self.any([test, *(self.all([is_zero, each]) for each in at_zero)])

    def _phrase(self, name: str, *operands: Code) -> Code:
        return around([self.dialect.phrase(name, *operands)], operands, 0)

    def _number_of(self, column: Column) -> Code:
        return atom(self.dialect.phrase("number", self.name(column)), "+")

    def _timestamp(self, column: Column) -> Code:
        kind = _type_of(column)
        phrase = f"{kind} in UTC" if f"{kind} in UTC" in self.dialect.phrases else kind
        return atom(self.dialect.phrase(phrase, self.name(column)))

    def _stray_tests(self, column: Column, kinds: Iterable[str], negated: bool) -> list[Code]:
        phrases = (f"is {'not ' * negated}{kind}" for kind in kinds)
        return [atom(self.dialect.phrase(phrase, self.name(column)), "IS") for phrase in phrases]


def _type_of(column: Column) -> str:
    return "time of day" if column.is_time_of_day else "timestamp"


def _following(start: str, code: Code) -> list[str]:
    return [f"{start} {code}"] if len(code.lines) == 1 else [start, *indented(code.lines)]


def _check_size(parts: Sequence[Code]) -> None:
    if sum(part.size for part in parts) > MAX_CONDITIONS:
        raise ValueError(
            f"The model is too long for SQL: over {MAX_CONDITIONS:,} conditions, with its "
            "concepts written out. Export it to Python instead."
        )
