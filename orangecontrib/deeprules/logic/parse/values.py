"""Numbers, times and spans of time, as people type them."""

import re
from datetime import datetime, timezone
from decimal import Context, Decimal

from ..conditions import Comparison, Range
from ..text.words import UNITS, moment
from .errors import cited
from .names import folded, unquoted
from .tokens import Token

_NUMBER = re.compile(r"[-+]?(?:inf|(?:\d+(?:[ _]\d{3})*(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,4})?)")
_TIME = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)"
    r"(?:[ t](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,6}))?)?)? ?(?:z|utc|([-+]\d\d:\d\d))?"
)
_SPAN = re.compile(r"(.*\d|.*inf) ?(week|day|hour|minute|second)s?")
_SECONDS = {"week": 7 * UNITS["day"], **UNITS}
_LONGEST_NUMBER = 400
# Wide enough that scaling a typed number is exact.
_EXACT = Context(prec=60)


def as_number(text: str, factor: Decimal | int = 1) -> float | None:
    if len(text) > _LONGEST_NUMBER or not _NUMBER.fullmatch(text := folded(text)):
        return None
    return float(_EXACT.multiply(Decimal(text.replace(" ", "")), factor))


def refuse_arithmetic(term: Token) -> None:
    if re.search(r"\s\+\s|[*×]", term.text):
        raise term.slip("Only a ratio or a difference of two columns can be computed.")


def number(term: Token) -> float:
    text = unquoted(term)
    if (value := as_number(text)) is not None:
        return value
    refuse_arithmetic(term)
    has_comma = re.fullmatch(r"[-+−]?[\d.]+(,[\d.]+)+", text)
    advice = " Write numbers with no commas, as in 1200.5." if has_comma else ""
    raise term.slip(f"{cited(text)} is not a number.{advice}")


def side(quantity: Range | Comparison, term: Token) -> float:
    """A threshold of a column, a ratio or a difference."""
    if isinstance(quantity, Comparison) and quantity.is_ratio:
        return ratio(term)
    if not quantity.is_time:
        return number(term)
    return time(term) if isinstance(quantity, Range) else span(term)


def ratio(term: Token) -> float:
    """A number, or a percentage."""
    text = unquoted(term)
    value = as_number(text[:-1], Decimal("0.01")) if text.endswith("%") else None
    return number(term) if value is None else value


def time(term: Token) -> float:
    """Seconds since 1970 in UTC. They may be given as such only where no date stands for them."""
    text = unquoted(term)
    if (seconds := as_number(text)) is not None and moment(seconds) is None:
        return seconds
    if not (found := _TIME.fullmatch(folded(text))):
        raise term.slip(f"{cited(text)} is not a date such as 2024-01-31, or 2024-01-31 18:30.")
    year, month, day, hour, minute, second, fraction, zone = found.groups("")
    clock = f"{hour:0>2}:{minute:0>2}:{second:0>2}.{fraction:0<6}{zone or '+00:00'}"
    try:
        parsed = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2} {clock}")
    except ValueError as error:
        raise term.slip(f"{cited(text)} is not a date: {error}.") from None
    return (parsed - datetime.fromtimestamp(0, timezone.utc)).total_seconds()


def span(term: Token) -> float:
    """The seconds between two times."""
    text = unquoted(term)
    if as_number(text) == 0:
        return 0.0
    found = _SPAN.fullmatch(folded(text))
    if found and (seconds := as_number(found[1], _SECONDS[found[2]])) is not None:
        return seconds
    raise term.slip(
        f"{cited(text)} is not a number of weeks, days, hours, minutes or seconds, "
        "such as 180 days."
    )
