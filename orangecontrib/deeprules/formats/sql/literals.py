"""Numbers and times as literals that an engine reads exactly."""

import math
import sys
from datetime import datetime, timedelta
from fractions import Fraction

from ...logic.text import EPOCH, number_text

_MICROSECOND = timedelta(microseconds=1)


def number_literal(value: float, is_for_sqlite: bool) -> str:
    """
    >>> number_literal(0.45, True), number_literal(0.1 + 0.2, False)
    ('0.45', '0.30000000000000004e0')
    """
    if math.isinf(value):
        return "9e999" if value > 0 else "-9e999"
    text = number_text(value + 0.0)
    is_short = sum(map(str.isdigit, text)) <= sys.float_info.dig and "e" not in text
    if is_for_sqlite and value:
        if abs(value) < 1e-250:  # SQLite misreads the smallest numbers.
            factors = (number_literal(each, True) for each in (value * 2.0**400, 2.0**-400))
            return f"({' * '.join(factors)})"
        # SQLite rounds more than once, which goes wrong about halfway between two floats.
        spacing = abs(value - math.nextafter(value, 0))
        if abs(Fraction(text) - Fraction(value)) > spacing * (0.499 if is_short else 0.45):
            return f"{value:.17e}"
    # Without an exponent it is a decimal, which becomes the nearest float only if it is short.
    return text if is_short or "e" in text else f"{text}e0"


def time_text(seconds: float, rounds_up: bool, is_time_of_day: bool) -> str:
    """In UTC, at the microsecond below or above.

    >>> time_text(86400, False, False), time_text(3600.0000001, True, True)
    ('1970-01-02', '01:00:00.000001')
    """
    count = round(Fraction(seconds) * 10**6)
    if (count / 10**6 < seconds) if rounds_up else (count / 10**6 > seconds):
        count += 1 if rounds_up else -1
    first = EPOCH if is_time_of_day else datetime.min
    low, high = ((end - EPOCH) // _MICROSECOND for end in (first, datetime.max))
    time = EPOCH + min(max(count, low), high) * _MICROSECOND
    return str(time.time()) if is_time_of_day else str(time).removesuffix(" 00:00:00")
