"""Formulas as the statements and expressions of one Python function."""

import builtins
import keyword
import re
from collections.abc import Sequence
from dataclasses import replace

from ...logic.formula import Formula, Score
from ...logic.text import moment, number_text
from ..writing.code import Code, around, atom, indented
from ..writing.columns import BLANKS, Column
from ..writing.writer import Cases, Writer

# Deeper parts become variables, as Python's parser has its limits.
_DEEPEST = 24
_RESERVED = frozenset(
    [*keyword.kwlist, *dir(builtins), "row", "name", "math", "branch", "score", "predict"]
)


def whole(code: Code) -> list[str]:
    """The code's lines for a statement, which can only be broken inside parentheses."""
    return [*(code.enclosed() if code.operator and len(code.lines) > 1 else code).lines]


class PythonWriter(Writer):
    """Users' text appears only in string literals. `needs` gathers the helpers and modules used."""

    def __init__(self, columns: dict[str, Column], needs: set[str], adds_up: bool = False) -> None:
        """Unless it `adds_up` scores itself, it calls the function `score` for them."""
        super().__init__(columns)
        self.statements: list[str] = []
        self._needs = needs
        self._adds_up = adds_up
        self._variables: dict[Code, Code] = {}
        self._taken = set(_RESERVED)

    def points(self, score: Score) -> Code:
        if self._adds_up:
            return super().points(score)
        return self.named(score.name, atom(f"score(row, {score.name!r})"))

    def text(self, text: str) -> Code:
        return atom(repr(str(text)))

    def number(self, number: float) -> Code:
        text = str(super().number(number))
        return atom(f"float({text!r})" if "inf" in text else text)

    def time(self, column: Column, seconds: float) -> Code:
        if moment(seconds) is None:
            return self.number(seconds)
        return self.call("_seconds", repr(number_text(seconds, is_time=True)))

    def constant(self, holds: bool) -> Code:
        return atom(str(holds))

    def infix(self, operator: str, parts: Sequence[Code]) -> Code:
        return super().infix("==" if operator == "=" else operator.lower(), parts)

    def choice(self, cases: Cases, default: Code) -> Code:
        for test, value in reversed(cases):
            parts = value, test, default
            if all(len(part.lines) == 1 for part in parts):
                lines = [f"({value} if {test} else {default})"]
            else:
                inside = [*value.lines, *test.between("if", "else"), *default.lines]
                lines = ["(", *indented(inside), ")"]
            default = around(lines, parts, 3)
        return default

    def exp(self, power: Code) -> Code:
        return self.call("math.exp", str(power))

    def call(self, function: str, *arguments: str) -> Code:
        self._needs.add(function.partition(".")[0])
        return atom(f"{function}({', '.join(arguments)})")

    def named(self, name: str, code: Code) -> Code:
        if code not in self._variables:
            stem = "_".join(re.findall("[a-z0-9]+", name.lower()))[:40]
            name = stem if stem[:1].isalpha() else f"x{stem}"
            while name in self._taken:
                name = f"{name}_{len(self._variables)}"
            self._taken.add(name)
            first, *rest = whole(code)
            self.statements += [f"{name} = {first}", *rest]
            self._variables[code] = atom(name)
        return self._variables[code]

    def finished(self, formula: Formula, code: Code) -> Code:
        return self.named("part", code) if code.stack > _DEEPEST else code

    def is_blank(self, column: Column, negated: bool) -> Code:
        given = self.value(replace(column, typical=None))
        if column.labels is not None:
            return atom(f"{given} is {'not ' * negated}None", "is")
        return atom(f"{'not ' * negated}{self.call('math.isnan', str(given))}", "is")

    def is_among(
        self, column: Column, labels: Sequence[str], negated: bool, on_blank: bool
    ) -> Code:
        listed: list[str | None] = [*map(str, labels)]
        if negated and column.typical is None:
            listed.append(None)
        if len(listed) == 1:
            return self.infix("!=" if negated else "=", [self.value(column), atom(repr(*listed))])
        return self.infix(
            "not in" if negated else "in", [self.value(column), atom(repr((*listed,)))]
        )

    def is_same(self, column: Column, other: Column, negated: bool) -> Code:
        labels = self.value(column), self.value(other)
        return self.call("_differ" if negated else "_same", *map(str, labels))

    def value(self, column: Column) -> Code:
        """A label too."""
        arguments = ["row", repr(column.name)]
        if isinstance(column.typical, str):
            arguments.append(f"typical={self.text(column.typical)}")
        elif column.typical is not None:
            typical = column.typical
            literal = self.time(column, typical) if column.is_time else self.number(typical)
            arguments.append(f"typical={literal}")
        if stored := {number: str(label) for label, number in column.stand_ins.items()}:
            arguments.append(f"stored={stored!r}")
        if kept := tuple(mark for mark in BLANKS if mark not in column.blanks):
            arguments.append(f"kept={kept!r}")
        if column.is_verbatim:
            arguments.append("trim=False")
        reader = "_label" if column.labels is not None else "_time" if column.is_time else "_number"
        return self.named(column.name, self.call(reader, *arguments))
