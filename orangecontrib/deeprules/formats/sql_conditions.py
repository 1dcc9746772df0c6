"""Conditions as SQL that SQLite and DuckDB both read exactly."""

import math
import re
from fractions import Fraction

from ..logic.cells import thresholds
from ..logic.conditions import Condition, Missing, OneOf, Range, SameLabel
from ..logic.frame import Attribute
from ..logic.text import bound, number_text
from .sql_dates import DAY, date_test, zoned_lines


def quoted(text: str, quote: str = "'") -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError(f"SQL cannot hold one of the characters of {text!r}.")
    return quote + text.replace(quote, quote * 2) + quote


def condition_lines(condition: Condition, attribute: Attribute, prefix: str) -> list[str]:
    """`prefix` stands before each column's name. Only a range on a time takes several lines."""
    name = prefix + quoted(condition.column, '"')
    match condition:
        case OneOf(_, (label,), negated):
            return [f"{name} {'<>' if negated else '='} {quoted(label)}"]
        case OneOf(_, labels, negated):
            return [f"{name} {'NOT IN' if negated else 'IN'} ({', '.join(map(quoted, labels))})"]
        case SameLabel(_, other, negated):
            other = prefix + quoted(other, '"')
            return [f"{name} {'<>' if negated else '='} {other}"]
        case Missing(_, negated):
            if attribute.is_time:
                name = f"NULLIF(LOWER(CAST({name} AS TEXT)), 'nan')"
            elif attribute.labels is None:
                name = _without_nan(name)
            return [f"{name} IS {'NOT NULL' if negated else 'NULL'}"]
        case Range() if attribute.is_time:
            return _time_lines(condition, name)
        case Range():
            return [_number_test(condition, name, _without_nan(name))]


def _without_nan(name: str) -> str:
    """DuckDB ranks NaN above every number, whereas to the model it is missing."""
    return f"NULLIF(CAST({name} AS DOUBLE PRECISION), 'NaN')"


def _number_test(condition: Range, name: str, without_nan: str) -> str:
    tests = []
    if condition.low is not None:
        low, strict = bound(condition.low)
        operand = without_nan if condition.high is None else name
        tests.append(f"{operand} {'>=' if strict else '>'} {_number(low)}")
    if condition.high is not None:
        high, strict = bound(condition.high)
        tests.append(f"{name} {'<' if strict else '<='} {_number(high)}")
    return " AND ".join(tests)


def _number(value: float) -> str:
    """A literal that each engine reads as exactly this float."""
    if math.isinf(value):
        return "9e999" if value > 0 else "-9e999"
    if (value * 4).is_integer() and abs(value) <= 2**22:  # Even single precision holds these.
        return number_text(value + 0.0)
    if abs(value) < 1e-250:  # SQLite misreads the smallest numbers.
        return f"({_number(value * 2.0**400)} * {_number(2.0**-400)})"
    text = number_text(value)
    # SQLite rounds twice, which goes wrong for a decimal about halfway between two floats.
    spacing = abs(value - math.nextafter(value, 0))
    if abs(Fraction(text) - Fraction(value)) > spacing * 0.45:
        return f"{value:.17e}"
    # Without an exponent, DuckDB would compute in decimals.
    return text if "e" in text else f"{text}e0"


def _time_lines(condition: Range, name: str) -> list[str]:
    text, seconds = f"CAST({name} AS TEXT)", f"CAST({name} AS DOUBLE PRECISION)"
    lines = zoned_lines(condition, text)
    lines += [f"WHEN {text} LIKE '____-__-__%'", f"THEN {date_test(condition, text)}"]
    if all(-1 < side <= DAY for side in thresholds([condition])):
        # To Orange, a time without a date is on the first day of 1970.
        dated = f"'1970-01-01 ' || {text}"
        lines += [f"WHEN {text} LIKE '__:__%'", f"THEN {date_test(condition, dated)}"]
    lines.append(f"ELSE {_number_test(condition, seconds, _without_nan(name))}")
    return ["CASE", *(f"  {line}" for line in lines), "END"]
