"""Giving no result where SQLite would misread a column without a word.

It takes an absent column's name in double quotes for text, and any text for some number. MySQL
takes all such names for text, but refuses each of these guards.
"""

from collections.abc import Iterable

from ..writing.columns import Column, number_of
from .dialects import PORTABLE, find_dialect

#: All that numbers, infinities and the marks of a blank are made of.
_NUMERIC = " 0123456789.eE+-?~NAanIifty"


def guard_lines(columns: Iterable[tuple[Column, str]], may_be_absent: bool) -> list[str]:
    """The first WHENs of a CASE, which give NULL or an error. Each column has its quoted name."""
    lines = []
    for column, name in columns:
        is_numeric = column.labels is None
        if is_numeric:
            lines.append(f"WHEN {_is_unreadable(name, column.is_time)} THEN NULL")
        # An absent column's name is unreadable too, unless it looks like a value.
        looks_like_value = column.is_time or not column.name.strip(_NUMERIC)
        if may_be_absent and (looks_like_value or not is_numeric):
            lines.append(_absence_line(column, name))
    return ["/* No result where a column cannot be read. */", *lines] if lines else []


def for_sqlite_alone(sql: str) -> str | None:
    """A line that is a comment to DuckDB and PostgreSQL, where comments nest, if it can be one."""
    return None if "/*" in sql or "*/" in sql else f"/* SQLite only: /**/ {sql} -- */"


def _is_unreadable(name: str, is_time: bool) -> str:
    text = f"{name} || ''"
    is_other = f"TRIM({text}, '{_NUMERIC}') <> ''"
    if not is_time:
        return f"{name} <> 0 + {name} AND {is_other}"
    is_not_iso = f"TRIM({text}) NOT LIKE '____-__%' AND TRIM({text}) NOT LIKE '__:__%'"
    return f"{is_not_iso} AND ({is_other} OR {text} LIKE '%.%.%' OR {text} LIKE '%_-%-%')"


def _absence_line(column: Column, name: str) -> str:
    values = (*(column.labels or ()), *column.blanks)
    if column.name not in values and number_of(column.name) is None:
        return f"WHEN {PORTABLE.phrase('text', name)} = {PORTABLE.string(column.name)} THEN NULL"
    # A cell may hold its column's name, so only a name in backticks can tell.
    name = find_dialect("sqlite").identifier(column.name)
    if line := for_sqlite_alone(f"WHEN CAST(NULL AS TEXT) = {name} THEN NULL"):
        return line
    raise ValueError(f"SQL for the column {name} needs a table or a dialect.")
