"""Keeping portable SQL from reading a column's name as text.

SQLite does so if the column is absent. MySQL does so always, but it has no cast to TEXT, and so
refuses either of the guards.
"""

from collections.abc import Iterable

from ..writing.columns import Column, number_of
from .dialects import PORTABLE, find_dialect


def guard_lines(columns: Iterable[Column]) -> list[str]:
    """The first WHENs of a CASE, which give NULL or an error where a name is read as text."""
    tests, names = [], []
    for column in columns:
        if _may_hold_its_name(column):
            names.append(find_dialect("sqlite").identifier(column.name))
        else:
            name = PORTABLE.phrase("text", PORTABLE.identifier(column.name))
            tests.append(f"WHEN {name} = {PORTABLE.string(column.name)} THEN NULL")
    lines = [*tests]
    for name in names:
        if not (hidden := for_sqlite_alone(f"WHEN CAST(NULL AS TEXT) = {name} THEN NULL")):
            raise ValueError(f"SQL for the column {name} needs a table or a dialect.")
        lines += hidden
    return ["/* No result if a column is absent. */", *lines] if lines else []


def for_sqlite_alone(sql: str) -> list[str]:
    """A line that is a comment to DuckDB and PostgreSQL, where comments nest, if it can be one."""
    return [] if "/*" in sql or "*/" in sql else [f"/* SQLite only: /**/ {sql} -- */"]


def _may_hold_its_name(column: Column) -> bool:
    return (
        column.name in (*(column.labels or ()), *column.blanks)
        or number_of(column.name) is not None
    )
