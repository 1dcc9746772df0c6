"""Times as seconds since 1970, in SQL that has no type for them.

SQLite has none, and shares no function of dates with DuckDB and PostgreSQL. So a time is read from
its text: ISO 8601, which is also what those two make of their own types.
"""

from ..writing.code import indented
from ..writing.columns import DAY
from .dialects import MARKS, PORTABLE, Dialect
from .guard import for_sqlite_alone


def seconds_lines(name: str, dialect: Dialect, has_dates: bool) -> list[str]:
    """A CASE for the column `name`, which is quoted. A blank gives NULL."""
    is_portable = dialect is PORTABLE
    text = f"TRIM({name} || '')" if is_portable else f"TRIM({name})"
    days = _days(text) if is_portable else [f"STRFTIME('%s', SUBSTR({text} || '-01', 1, 10))"]
    lines = [f"WHEN {text} LIKE '____-__%' THEN", *indented([*days, *_clock(text, 12)])]
    if not has_dates:
        lines += [f"WHEN {text} LIKE '__:__%' THEN 0", *indented(_clock(text, 1))]
    # PostgreSQL casts a date to a number only through text, where SQLite keeps 15 digits.
    if is_portable and (line := for_sqlite_alone(f"WHEN TYPEOF({name}) = 'real' THEN {name}")):
        lines.append(line)
    number = dialect.phrase("real", text if is_portable else name)
    lines.append(f"WHEN {mark_test(name, negated=True)} THEN {number}")
    return ["CASE", *indented(lines), "END"]


def mark_test(name: str, negated: bool) -> str:
    """Whether a time is NaN, or the mark of a blank."""
    return f"TRIM({name} || '', '{MARKS}') {'<>' if negated else '='} ''"


def _integer(text: str) -> str:
    return f"CAST({text} AS INTEGER)"


def _days(text: str) -> list[str]:
    """The seconds up to the date, by the Gregorian calendar's rules for years from March."""
    months = f"(12 * {_integer(f'SUBSTR({text}, 1, 4)')} + {_integer(f'SUBSTR({text}, 6, 2)')} - 3)"
    day = _integer(f"SUBSTR({text} || '-01', 9, 2)")

    def floor(dividend: str, divisor: int) -> str:
        # The engines agree neither on integer division nor on FLOOR.
        return f"ROUND(({dividend} + 0.5) / {divisor} - 0.5)"

    terms = [
        f"{day} - 719499",
        f"+ {floor(f'367 * {months} + 367', 12)}",
        f"- 2 * {floor(months, 12)}",
        f"+ {floor(months, 4 * 12)}",
        f"- {floor(months, 100 * 12)}",
        f"+ {floor(months, 400 * 12)}",
    ]
    return [f"{DAY} * (", *indented(terms), ")"]


def _clock(text: str, start: int) -> list[str]:
    """Adds the time of day at position `start`, if there is one, less its offset from UTC."""
    hours, minutes = (_integer(f"'0' || SUBSTR({text}, {at}, 2)") for at in (start, start + 3))
    rest = f"SUBSTR({text}, {start + 5})"
    zone = f"LTRIM({rest}, '0123456789:. Z')"
    hhmm = _integer(f"SUBSTR(REPLACE({zone}, ':', '') || '00', 1, 5)")
    seconds = f"REPLACE({rest} || '$', {zone} || '$', '')"
    return [
        f"+ 3600 * {hours} + 60 * {minutes}",
        # 3600 · hh + 60 · mm, with the offset's sign.
        f"- 36 * {hhmm}",
        f"- 24 * ({hhmm} % 100)",
        f"+ CAST('0' || TRIM({seconds}, ': Z') AS DOUBLE PRECISION)",
    ]
