"""Ranges on dates that are ISO text, or a date type that an engine turns into such text."""

import re
from bisect import bisect_right
from datetime import datetime, timedelta

from ..logic.conditions import Range
from ..logic.text import EPOCH

DAY = 86_400
_MICROSECOND = timedelta(microseconds=1)
_TIMES = range((datetime.max - datetime.min) // _MICROSECOND + 1)


def date_test(condition: Range, text: str) -> str:
    """For times in UTC, whose text sorts as they do."""
    text = f"REPLACE(REPLACE({text}, 'T', ' '), 'Z', '')"
    return " AND ".join(f"{text} {sign} {_iso(first)}" for sign, first in _bounds(condition))


def zoned_lines(condition: Range, text: str) -> list[str]:
    """A WHEN and its THEN, for times that end in an offset from UTC."""
    lines = [f"WHEN {text} LIKE '____-__-__%:%+%' OR {text} LIKE '____-__-__%:%-%'"]
    for index, (sign, first) in enumerate(_bounds(condition)):
        lines.append("AND" if index else "THEN")
        lines += [f"  {line}" for line in _zoned_test(text, sign, first)]
    return lines


def _bounds(condition: Range) -> list[tuple[str, int]]:
    """Each side's comparison, and the first microsecond past it, counted from year one."""

    def in_seconds(count: int) -> float:
        return (datetime.min + count * _MICROSECOND - EPOCH).total_seconds()

    return [
        (sign, bisect_right(_TIMES, side, key=in_seconds))
        for sign, side in ((">=", condition.low), ("<", condition.high))
        if side is not None
    ]


def _zoned_test(text: str, sign: str, first: int) -> list[str]:
    """Compares the seconds since the start of the bound's day.

    The engines share no function that reads an offset. It is under a day, so only the days next
    to the bound's need to be told apart.
    """
    day, rest = divmod(first, DAY * 10**6)
    days = [
        f"WHEN {text} < {_iso((day + step + 1) * DAY * 10**6)} THEN {step}" for step in range(-2, 2)
    ]
    zone = f"LTRIM(SUBSTR({text}, 12), '0123456789:. ')"
    hhmm = f"CAST(SUBSTR(REPLACE({zone}, ':', '') || '00', 1, 5) AS INTEGER)"
    seconds = f"RTRIM(RTRIM(SUBSTR({text}, 17), '0123456789:'), '+- ')"
    return [
        f"{DAY} * CASE {' '.join(days)} ELSE 2 END",
        f"+ 3600 * CAST(SUBSTR({text}, 12, 2) AS INTEGER)"
        f" + 60 * CAST(SUBSTR({text}, 15, 2) AS INTEGER)",
        f"+ CAST('0' || LTRIM({seconds}, ':') AS DOUBLE PRECISION)",
        # 3600 · hh + 60 · mm, with the offset's sign.
        f"- 36 * {hhmm}",
        f"- 24 * ({hhmm} % 100)",
        # Halfway between two microseconds, rounding cannot matter.
        f"{sign} {(rest - 0.5) / 10**6:.7f}",
    ]


def _iso(count: int) -> str:
    """A microsecond as a literal, cut so that no way of writing it sorts before this."""
    if count not in _TIMES:
        return "'0000'" if count < 0 else "'9999-99'"
    text = (datetime.min + count * _MICROSECOND).isoformat(" ")
    cut = text.rstrip("0") if "." in text else re.sub("( 00)?(:00)*$", "", text)
    return f"'{cut}'"
