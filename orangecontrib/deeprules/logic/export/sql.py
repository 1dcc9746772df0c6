"""A decision list as one SQL expression, in words that SQLite and DuckDB share.

Nothing is negated as a whole, so SQL's unknown does the work of false.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from ..formula import (
    And,
    AtLeast,
    Concept,
    Condition,
    Formula,
    Missing,
    OneOf,
    Operator,
    Range,
    SameLabel,
    columns,
    distinct_nodes,
)
from ..frame import Attribute
from ..rules import DecisionList
from ..text import EPOCH, bound, number_text

MAX_CONDITIONS = 200_000
# SQLite's parser holds 100 symbols, and expressions 1,000 levels high. The rest is left for the
# conditions themselves and for the query around them.
_MAX_STACK = 70
_MAX_HEIGHT = 900
_LONGEST_CHAIN = 32
_MICROSECOND = timedelta(microseconds=1)


class _Code(NamedTuple):
    text: str
    #: The outermost operator, if it needs parentheses inside another.
    joiner: str = ""
    #: What it takes to read: symbols on the parser's stack, and levels of the expression.
    stack: int = 0
    height: int = 0
    n_conditions: int = 1

    def enclosed(self) -> "_Code":
        return self._replace(text=f"({self.text})", joiner="", stack=self.stack + 1)


def to_sql(rules: DecisionList, attributes: Sequence[Attribute], table: str | None = None) -> str:
    """A CASE expression that gives the class label. `table` qualifies the columns' names."""
    _check_names(columns(*rules.formulas))
    meanings = {attribute.name: attribute for attribute in attributes}
    prefix = "" if table is None else _quoted(table, '"') + "."
    codes: dict[Formula, _Code] = {}
    for node in distinct_nodes(*rules.formulas):
        if isinstance(node, Condition):
            codes[node] = _condition(node, meanings[node.column], prefix)
        elif isinstance(node, Concept):
            codes[node] = codes[node.body]
        else:
            codes[node] = _operator(node, [codes[child] for child in node.children])
    tests = [codes[formula] for formula in rules.formulas]
    _check_size(tests)
    *labels, default = (_quoted(rules.classes[branch.outcome]) for branch in rules.branches)
    lines = [
        f"WHEN {test.text}\n    THEN {label}" for test, label in zip(tests, labels, strict=True)
    ]
    lines.append(f"ELSE {default}" if lines else f"WHEN 1 = 1 THEN {default}")
    return "\n  ".join(["CASE", *lines]) + "\nEND"


def _check_names(names: list[str]) -> None:
    seen: dict[bytes, str] = {}
    for name in names:
        other = seen.setdefault(name.encode(errors="replace").lower(), name)
        if other != name:
            raise ValueError(f"SQL cannot tell the columns '{other}' and '{name}' apart.")


def _check_size(codes: list[_Code]) -> None:
    if sum(code.n_conditions for code in codes) > MAX_CONDITIONS:
        raise ValueError(
            f"The model is too long for SQL: over {MAX_CONDITIONS:,} conditions, with its "
            "concepts written out. Export it to Python instead."
        )
    if any(code.stack > _MAX_STACK or code.height > _MAX_HEIGHT for code in codes):
        raise ValueError(
            "The model is nested too deeply for SQL parsers. Limit its depth, or export it to "
            "Python instead."
        )


def _operator(formula: Operator, parts: list[_Code]) -> _Code:
    if not parts:
        return _Code("1 = 1" if formula.k <= 0 else "1 = 0")
    _check_size(parts)
    if isinstance(formula, AtLeast):
        counted = [
            _Code(f"CASE WHEN {text} THEN 1 ELSE 0 END", "", stack + 3, height + 1, size)
            for text, _, stack, height, size in parts
        ]
        total = _joined("+", counted)
        return total._replace(
            text=f"{total.text} >= {formula.k}", joiner="", height=total.height + 1
        )
    joiner = "AND" if isinstance(formula, And) else "OR"
    # AND binds more tightly than OR; its parentheses are only for the reader, who has long given
    # up when the parser is about to.
    bare = ("", "AND") if max(part.stack for part in parts) > 12 else ("",)
    return _joined(joiner, [part if part.joiner in bare else part.enclosed() for part in parts])


def _joined(joiner: str, parts: list[_Code]) -> _Code:
    """Parts in a row, grouped so that the parser neither nests nor chains too far."""
    deepest = max(range(len(parts)), key=lambda index: parts[index].stack)
    if parts[deepest].stack > 12 and len(parts) > 1:
        # The parser keeps nothing while it reads a first operand.
        rest = _joined(joiner, parts[:deepest] + parts[deepest + 1 :])
        parts = [parts[deepest], rest.enclosed() if len(parts) > 2 else rest]
    while len(parts) > _LONGEST_CHAIN:
        starts = range(0, len(parts), _LONGEST_CHAIN)
        parts = [_chain(joiner, parts[i : i + _LONGEST_CHAIN]).enclosed() for i in starts]
    return _chain(joiner, parts)


def _chain(joiner: str, parts: list[_Code]) -> _Code:
    if len(parts) == 1:
        return parts[0]
    is_long = sum(len(part.text) for part in parts) > 72
    return _Code(
        ("\n      " if is_long else " ").join(
            [parts[0].text, *(f"{joiner} {p.text}" for p in parts[1:])]
        ),
        joiner,
        max(part.stack + 2 * bool(index) for index, part in enumerate(parts)),
        max(part.height + len(parts) - max(index, 1) for index, part in enumerate(parts)),
        sum(part.n_conditions for part in parts),
    )


def _quoted(text: str, quote: str = "'") -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError(f"SQL cannot hold one of the characters of {text!r}.")
    return quote + text.replace(quote, quote * 2) + quote


def _condition(condition: Condition, attribute: Attribute, prefix: str) -> _Code:
    name = prefix + _quoted(condition.column, '"')
    match condition:
        case OneOf(_, (label,), negated):
            return _Code(f"{name} {'<>' if negated else '='} {_quoted(label)}")
        case OneOf(_, labels, negated):
            listed = ", ".join(map(_quoted, labels))
            return _Code(f"{name} {'NOT IN' if negated else 'IN'} ({listed})")
        case SameLabel(_, other, negated):
            other = prefix + _quoted(other, '"')
            return _Code(f"{name} {'<>' if negated else '='} {other}")
        case Missing(_, negated):
            if attribute.is_time:
                name = f"NULLIF(LOWER(CAST({name} AS TEXT)), 'nan')"
            elif attribute.labels is None:
                name = _without_nan(name)
            return _Code(f"{name} IS {'NOT NULL' if negated else 'NULL'}")
        case Range():
            numbers = _number_tests(condition, name)
            if not attribute.is_time:
                return _Code(" AND ".join(numbers), "AND" if len(numbers) > 1 else "")
            text = f"CAST({name} AS TEXT)"
            dates = " AND ".join(_date_tests(condition, text))
            seconds = " AND ".join(_number_tests(condition, f"CAST({name} AS DOUBLE PRECISION)"))
            return _Code(f"CASE WHEN {text} LIKE '____-__-__%' THEN {dates} ELSE {seconds} END")


def _without_nan(name: str) -> str:
    """DuckDB ranks NaN above every number, whereas to the model it is missing."""
    return f"NULLIF(CAST({name} AS DOUBLE PRECISION), 'NaN')"


def _number_tests(condition: Range, name: str) -> list[str]:
    tests = []
    if condition.low is not None:
        low, strict = bound(condition.low)
        operand = _without_nan(name) if condition.high is None else name
        tests.append(f"{operand} {'>=' if strict else '>'} {_number(low)}")
    if condition.high is not None:
        high, strict = bound(condition.high)
        tests.append(f"{name} {'<' if strict else '<='} {_number(high)}")
    return tests


def _number(value: float) -> str:
    """A literal that each engine reads as exactly this float."""
    if math.isinf(value):
        return "9e999" if value > 0 else "-9e999"
    if value.is_integer() and abs(value) <= 2**24:
        return str(int(value))
    if abs(value) < 1e-250:  # SQLite misreads the smallest numbers.
        return f"({_number(value * 2.0**400)} * {_number(2.0**-400)})"
    text = number_text(value)
    # SQLite rounds twice, which goes wrong for a decimal about halfway between two floats.
    spacing = abs(value - math.nextafter(value, 0))
    if abs(Fraction(text) - Fraction(value)) > spacing * 0.45:
        return f"{value:.17e}"
    # Without an exponent, DuckDB would compute in decimals.
    return text if "e" in text else f"{text}e0"


def _date_tests(condition: Range, text: str) -> list[str]:
    """Dates as ISO text, which sorts as they do, and which every engine's date types give."""
    text = f"REPLACE(REPLACE({text}, 'T', ' '), 'Z', '')"
    sides = ((">=", condition.low), ("<", condition.high))
    return [f"{text} {sign} '{_first_after(side)}'" for sign, side in sides if side is not None]


def _first_after(seconds: float) -> str:
    """The first microsecond past a time, cut so that no way of writing it sorts before this."""

    def in_seconds(count: int) -> float:
        return (datetime.min + count * _MICROSECOND - EPOCH).total_seconds()

    times = range((datetime.max - datetime.min) // _MICROSECOND + 1)
    first = bisect_right(times, seconds, key=in_seconds)
    if first == len(times):
        return "9999-99"
    text = (datetime.min + first * _MICROSECOND).isoformat(" ")
    return text.rstrip("0") if "." in text else re.sub("( 00)?(:00)*$", "", text)
