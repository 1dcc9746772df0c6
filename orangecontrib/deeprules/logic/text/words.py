"""Names, labels, numbers and times as text.

Labels always stand in "double quotes", so `a = "b"` is never taken for `a = b`. A name stands
in `backticks` when it could be read as anything but a name.
"""

import math
import re
import sys
from datetime import datetime, timedelta
from decimal import Decimal

from ..frame import Attribute

EPOCH = datetime(1970, 1, 1)
#: The units in which times differ, as seconds.
UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}

_PLAIN_NAME = re.compile(r"[^\W\d][\w./%#'-]*(?: [\w./%#'-]+)*")
_RESERVED = re.compile(
    r"(?<![^ ])(?:(?:and|or|not|in|is|if|then|else|elif|elseif|otherwise|where|least|true|false|inf"
    r"|blanks (?:stand|fail)|sum of|[/-])(?![^ ])|between -?\d|#)",
    re.IGNORECASE,
)


def _quoted(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    return quote + visible(text) + quote


def visible(text: str) -> str:
    """Escape line breaks and invisible characters, which would let text pass for a formula."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def name_text(name: str) -> str:
    """The name of a column, a concept or a score.

    >>> print(name_text("max HR"), name_text("sugar > 120"))
    max HR `sugar > 120`
    """
    is_plain = _PLAIN_NAME.fullmatch(name) and not _RESERVED.search(name)
    return name if is_plain else _quoted(name, "`")


def label_text(label: str) -> str:
    return _quoted(label, '"')


def moment(seconds: float) -> datetime | None:
    """The time in UTC, or None if no date and time of day stand for exactly this number."""
    try:
        result = EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        return None
    return result if (result - EPOCH).total_seconds() == seconds else None


def number_text(value: float, is_time: bool = False) -> str:
    """The shortest text that reads back as exactly this value.

    >>> number_text(5.0), number_text(0.00002), number_text(86400, is_time=True)
    ('5', '0.00002', '1970-01-02')
    """
    if is_time and (time := moment(value)):
        return time.isoformat(" ").removesuffix(" 00:00:00")
    text = repr(float(value))
    return f"{Decimal(text):f}" if 1e-9 <= abs(value) < 1e-4 else text.removesuffix(".0")


def duration_text(seconds: float) -> str:
    """A difference of times, in the largest unit that divides it.

    >>> duration_text(180 * 86400), duration_text(3600), duration_text(0.5)
    ('180 days', '1 hour', '0.5 seconds')
    """
    unit = next((unit for unit, size in UNITS.items() if seconds % size == 0), "second")
    number = seconds / UNITS[unit]
    return f"{number_text(number)} {unit}{'' if abs(number) == 1 else 's'}"


def value_text(value: float | str, is_time: bool = False) -> str:
    """A label, a number or a time."""
    return label_text(value) if isinstance(value, str) else number_text(value, is_time)


def bound(threshold: float) -> tuple[float, bool]:
    """`x ≤ threshold` as people write it: a number, and whether `x` must be strictly below it.

    >>> bound(5), bound(4.999999999999999)
    ((5.0, False), (5.0, True))
    """
    above = math.nextafter(threshold, math.inf) + 0.0
    # Of two neighbouring floats, at most one has so few digits. Those next to zero are apart.
    is_short = float(f"{above:.{sys.float_info.dig}g}") == above
    is_plainer = above == 0 or (is_short and sys.float_info.min < abs(above) < math.inf)
    return (above, True) if is_plainer else (float(threshold), False)


def cell_text(value: float, attribute: Attribute) -> str:
    """A column's name and one of its values."""
    name = name_text(attribute.name)
    if math.isnan(value):
        return f"{name} is missing"
    if attribute.labels is None:
        return f"{name} = {number_text(value, attribute.is_time)}"
    if 0 <= value < len(attribute.labels):
        return f"{name} = {label_text(attribute.labels[int(value)])}"
    return f"{name} has an unseen label"
