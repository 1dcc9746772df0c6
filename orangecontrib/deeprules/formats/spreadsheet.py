"""A decision list as the formula of one cell, for Excel and LibreOffice."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from numbers import Integral

from ..logic.frame import Attribute
from ..logic.rules import DecisionList
from ..logic.text import moment
from .writing.code import Code, atom, operands
from .writing.columns import DAY, Column, columns_of
from .writing.results import ExpressionWriter, Tiers
from .writing.writer import Cases, Side

#: Excel's limits. It counts characters as UTF-16 does.
MAX_LENGTH, MAX_LEVELS, MAX_ARGUMENTS, MAX_TEXT = 8192, 64, 255, 255
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384

_ADVICE = "Limit the model's size, or export it to SQL or Python instead."
# Before this day, Excel's calendar is wrong or absent.
_FIRST_DATE = datetime(1904, 1, 1)
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def to_spreadsheet(
    rules: DecisionList,
    attributes: Sequence[Attribute],
    header: Iterable[str],
    row: int = 2,
    probability_of: str | None = None,
    score: str | bool | None = None,
    branch: bool = False,
) -> str:
    """The formula for row number `row` of a sheet whose columns, from A, are named by `header`.

    It gives the class or, if asked, one class's probability, a score or the branch.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> from orangecontrib.deeprules.logic.formula import ALWAYS
    >>> from orangecontrib.deeprules.logic.rules import Branch
    >>> branches = Branch(Range("age", 24), 1, (0.2, 0.8)), Branch(ALWAYS, 0, (0.9, 0.1))
    >>> print(to_spreadsheet(DecisionList(("no", "yes"), branches), [Attribute("age")], ["age"]))
    =IF(IF(OR(TRIM($A2)={"","?",".","~","NA","nan"}),FALSE,$A2+0>24),"yes","no")
    """
    if isinstance(header, str) or not isinstance(header, Iterable):
        raise TypeError(f"header must be a list of column names, not {type(header).__name__}.")
    if isinstance(row, bool) or not isinstance(row, Integral) or not 1 <= row <= MAX_ROWS:
        raise ValueError(f"row must be an integer from 1 to {MAX_ROWS:,}, not {row!r}.")
    columns = columns_of(rules, attributes)
    names = ["" if name is None else str(name) for name in header]
    cells = {name: atom(f"${_letters(_position(name, names))}{row}") for name in columns}
    writer = _SheetWriter(columns, cells)
    formula = f"={writer.choice(*writer.result(rules, probability_of, score, branch))}"
    _check_length(_length(formula))
    if _levels(formula) > MAX_LEVELS:
        raise ValueError(f"The formula would nest over Excel's {MAX_LEVELS} levels. {_ADVICE}")
    return formula


def _position(name: str, header: list[str]) -> int:
    found = [at for at, each in enumerate(header) if each == name]
    # Orange drops the spaces around a name.
    found = found or [at for at, each in enumerate(header) if each.strip() == name]
    if not found:
        raise ValueError(f"The header has no column '{name}', which the model needs.")
    if len(found) > 1:
        raise ValueError(f"The header has {len(found)} columns named '{name}'.")
    if found[0] >= MAX_COLUMNS:
        raise ValueError(f"The column '{name}' lies past a sheet's {MAX_COLUMNS:,} columns.")
    return found[0]


def _letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise ValueError(f"The formula would be over Excel's {MAX_LENGTH:,} characters. {_ADVICE}")


def _levels(formula: str) -> int:
    depth = deepest = 0
    for character in re.sub('"[^"]*"', "", formula):
        depth += (character == "(") - (character == ")")
        deepest = max(deepest, depth)
    return deepest


def _listed(parts: Sequence[Code], separator: str = ",") -> str:
    texts = [*map(str, parts)]
    _check_length(sum(map(len, texts)))
    return separator.join(texts)


def _call(function: str, *arguments: Code) -> Code:
    return atom(f"{function}({_listed(arguments)})")


def _array(values: Sequence[Code]) -> Code:
    return atom(f"{{{_listed(values)}}}")


class _SheetWriter(ExpressionWriter):
    def __init__(self, columns: dict[str, Column], cells: dict[str, Code]) -> None:
        super().__init__(columns)
        self._cells = cells

    def text(self, text: str) -> Code:
        if _UNWRITABLE.search(text):
            raise ValueError(f"A formula cannot hold one of the characters of {text!r}.")
        if _length(text) > MAX_TEXT:
            raise ValueError(f"The label '{text[:30]}…' is over Excel's {MAX_TEXT} characters.")
        return atom('"{}"'.format(text.replace('"', '""')))

    def number(self, number: float) -> Code:
        return atom(str(super().number(number)).upper())

    def time(self, column: Column, seconds: float) -> Code:
        """In days. Dates come from DATE, which knows the day that the workbook counts from."""
        days, rest = divmod(seconds, DAY)
        date = moment(days * DAY)
        if column.is_time_of_day:
            day = self.number(days)
        elif date is None or date < _FIRST_DATE:
            day = self.infix("+", [atom("DATE(1970,1,1)"), self.number(days)])
        else:
            day = atom(f"DATE({date.year},{date.month},{date.day})")
        fraction = self.infix("/", [self.number(rest), self.number(DAY)])
        return self.infix("+", [day, fraction]) if rest else day

    def constant(self, holds: bool) -> Code:
        return atom(str(holds).upper())

    def infix(self, operator: str, parts: Sequence[Code]) -> Code:
        if len(parts) == 1:
            return parts[0]
        return atom(_listed(operands(operator, parts), operator), operator)

    def joined(self, tests: Sequence[Code], is_and: bool) -> Code:
        if len(tests) > MAX_ARGUMENTS:
            tests = [*tests[: MAX_ARGUMENTS - 1], self.joined(tests[MAX_ARGUMENTS - 1 :], is_and)]
        return _call("AND" if is_and else "OR", *tests) if len(tests) > 1 else tests[0]

    def choice(self, cases: Cases, default: Code) -> Code:
        for test, value in reversed(cases):
            default = _call("IF", test, value, default)
        return default

    def lookup(self, total: Code, tiers: Tiers) -> Code:
        starts = [self.number(totals[0]) for totals, _ in tiers]
        return _call("LOOKUP", total, _array(starts), _array([value for _, value in tiers]))

    def exp(self, power: Code) -> Code:
        return _call("EXP", power)

    def greatest(self, values: Sequence[Code]) -> Code:
        return _call("MAX", *values) if len(values) > 1 else values[0]

    def is_blank(self, column: Column, negated: bool) -> Code:
        if column.labels is not None:
            return self.is_among(column, [], negated, not negated)
        marks = _array([*map(self.text, column.blanks)])
        is_blank = _call("OR", self.infix("=", [self._text_of(column), marks]))
        return _call("NOT", is_blank) if negated else is_blank

    def is_among(
        self, column: Column, labels: Sequence[str], negated: bool, on_blank: bool
    ) -> Code:
        cell, lists_blank = self._cells[column.name], on_blank != negated
        texts = [*map(self.text, [*labels, *(column.blanks if lists_blank else ())])]
        test = self.constant(False)
        if texts:
            test = _call("EXACT", self._text_of(column), _array(texts) if texts[1:] else texts[0])
            test = _call("OR", test) if texts[1:] else test
        if numbers := [
            self.number(column.numbers[each]) for each in labels if each in column.numbers
        ]:
            is_listed = _call("OR", self.infix("=", [self._number_of(column), _array(numbers)]))
            test = self.choice([(_call("ISTEXT", cell), test)], is_listed)
        if numbers or "" not in column.blanks:
            test = self.choice([(_call("ISBLANK", cell), self.constant(lists_blank))], test)
        return _call("NOT", test) if negated else test

    def is_same(self, column: Column, other: Column, negated: bool) -> Code:
        test = _call("EXACT", self._label_of(column), self._label_of(other))
        return self.if_valued([column, other], _call("NOT", test) if negated else test)

    def is_within(self, column: Column, sides: Sequence[Side], on_blank: bool) -> Code:
        value = self._number_of(column)
        tests = []
        for sign, number in sides:
            pair = [value, self.time(column, number) if column.is_time else self.number(number)]
            if column.is_time and number % DAY:
                pair = [self.elapsed(*pair), self.number(0)]
            tests.append(self.infix(sign, pair))
        return self.choice(
            [(self.is_blank(column, False), self.constant(on_blank))], self.all(tests)
        )

    def value(self, column: Column) -> Code:
        if not isinstance(typical := column.typical, int | float):
            return self._number_of(column)
        literal = self.time(column, typical) if column.is_time else self.number(typical)
        return self.choice([(self.is_blank(column, False), literal)], self._number_of(column))

    def if_valued(self, columns: Sequence[Column], test: Code) -> Code:
        blanks = [self.is_blank(each, False) for each in columns if each.typical is None]
        return self.choice([(self.any(blanks), self.constant(False))] if blanks else [], test)

    def elapsed(self, later: Code, earlier: Code) -> Code:
        """A fraction of a day is inexact, and a sheet's times go no finer than milliseconds."""
        seconds = self.infix("*", [self.difference(later, earlier), self.number(DAY)])
        return _call("ROUND", seconds, self.number(3))

    def _number_of(self, column: Column) -> Code:
        """Adding reads a number or a date that is stored as text. Other text gives #VALUE!."""
        return self.infix("+", [self._cells[column.name], self.number(0)])

    def _text_of(self, column: Column) -> Code:
        cell = self._cells[column.name]
        # TRIM also shortens the spaces inside.
        is_kept = column.is_verbatim or any("  " in label for label in column.labels or ())
        return atom(f'{cell}&""', "&") if is_kept else _call("TRIM", cell)

    def _label_of(self, column: Column) -> Code:
        stored = [
            (self.infix("=", [self._number_of(column), self.number(number)]), self.text(label))
            for label, number in column.stand_ins.items()
        ]
        label = self._text_of(column)
        if stored:
            is_text = _call("ISTEXT", self._cells[column.name])
            label = self.choice([(is_text, label), *stored], label)
        if isinstance(column.typical, str):
            return self.choice([(self.is_blank(column, False), self.text(column.typical))], label)
        return label
