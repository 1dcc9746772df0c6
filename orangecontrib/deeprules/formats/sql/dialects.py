"""The dialects of SQL: what sqlglot writes for each, and the quirks that it does not know."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

#: All that the marks of a blank are made of, and the text of NaN.
MARKS = " ?.~NAan-"

#: In sqlglot's own SQL, which it translates. `x` and `y` stand for the operands.
_PHRASES = {
    "number": "x",
    "real": "CAST(x AS DOUBLE)",
    "text": "CAST(x AS TEXT)",
    "exact": "x",
    "trimmed": "TRIM(x)",
    "without zeros": "RTRIM(RTRIM(x, '0'), '.')",
    "is NaN": "IS_NAN(x)",
    "is not NaN": "NOT IS_NAN(x)",
    "timestamp": "CAST(x AS TIMESTAMP)",
    "time of day": "CAST(x AS TIME)",
    "elapsed": "TIMESTAMPDIFF(x, y, MICROSECOND) / 1e6",
}


@dataclass(frozen=True, eq=False)
class Dialect:
    title: str
    #: sqlglot's name for it.
    glot: str
    aliases: tuple[str, ...] = ()
    #: Its own words for some of the phrases.
    phrases: Mapping[str, str] = field(default_factory=dict)
    #: The blanks other than NULL that a column of numbers may hold, and what each compares as.
    #: A mark is text such as `?`.
    strays: Mapping[str, float] = field(default_factory=dict)
    #: Whether truth values become the text `true` and `false`.
    has_booleans: bool = True
    #: Whether a label is cast to text even if it cannot be stored as a number.
    casts_labels: bool = False
    #: SQLite has no type for times, which are then compared as seconds, and enforces no other.
    is_for_sqlite: bool = False
    #: Whether `=` ignores the spaces at the end of text, whatever the collation.
    pads_text: bool = False
    most_nested_cases: float = math.inf

    def phrase(self, name: str, *operands: object) -> str:
        """
        >>> find_dialect("bigquery").phrase("real", "`age`")
        'CAST(`age` AS FLOAT64)'
        """
        template = self.phrases.get(name) or _translated(_PHRASES[name], self.glot)
        return re.sub(r"\b[xy]\b", lambda found: str(operands[found[0] == "y"]), template)

    def identifier(self, name: str) -> str:
        from sqlglot import exp

        # SQLite takes an absent column's name for text in double quotes, but not in backticks.
        glot = "mysql" if self is _DIALECTS["sqlite"] else self.glot
        return exp.to_identifier(_checked(name), quoted=True).sql(glot)

    def string(self, text: str) -> str:
        from sqlglot import exp

        text, is_national = _checked(str(text)), self.glot == "tsql"
        literal = exp.National(this=text) if is_national else exp.Literal.string(text)
        return literal.sql(self.glot)


_MARK_IS_ZERO, _NAN_IS_HIGHEST = {"mark": 0.0}, {"NaN": math.inf}
_SQLITE = {"number": "0 + x", "without zeros": _PHRASES["without zeros"]}
_NAN = {"is NaN": "x = 'NaN'::FLOAT", "is not NaN": "x <> 'NaN'::FLOAT"}
_POSTGRESQL = {
    "text": "x::TEXT",
    # The session's zone must not shift a time that has none, nor hide the offset of one that has.
    "timestamp in UTC": "CASE WHEN x::TEXT ~ '.*:.*[-+Z].*' THEN x::TIMESTAMPTZ AT TIME ZONE 'UTC' "
    "ELSE x::TIMESTAMP END",
    "elapsed": "EXTRACT(EPOCH FROM x - y)",
}

#: Words that SQLite, DuckDB and PostgreSQL share.
PORTABLE = Dialect(
    "Portable SQL",
    "postgres",
    phrases=_SQLITE
    | {
        "is NaN": "0e0 + x = 'NaN'",
        "is not NaN": "0e0 + x <> 'NaN'",
        # The first test spares numbers the second, which is slow.
        "is mark": f"(x <> 0 + x AND TRIM(x || '', '{MARKS}') = '')",
        "is not mark": f"(x = 0 + x OR TRIM(x || '', '{MARKS}') <> '')",
    },
    strays=_MARK_IS_ZERO | _NAN_IS_HIGHEST,
    casts_labels=True,
    is_for_sqlite=True,
)

_DIALECTS = {
    "sqlite": Dialect(
        "SQLite",
        "sqlite",
        ("sqlite3",),
        _SQLITE
        | {
            "text": "x || ''",
            # The I is that of Inf.
            "is mark": "x NOT GLOB '*[0-9I]*'",
            "is not mark": "x GLOB '*[0-9I]*'",
        },
        strays=_MARK_IS_ZERO,
        has_booleans=False,
        is_for_sqlite=True,
    ),
    "duckdb": Dialect("DuckDB", "duckdb", (), _POSTGRESQL, _NAN_IS_HIGHEST, casts_labels=True),
    "postgresql": Dialect(
        "PostgreSQL",
        "postgres",
        ("postgres", "pg", "pgsql", "psql"),
        _POSTGRESQL | _NAN,
        _NAN_IS_HIGHEST,
        casts_labels=True,
    ),
    "mysql": Dialect(
        "MySQL",
        "mysql",
        ("mariadb",),
        {
            # Bytes, unlike text, keep their case, their accents and their spaces at the end.
            "exact": "CAST(CONVERT(x USING utf8mb4) AS BINARY)",
            "is mark": "x NOT REGEXP '[0-9]'",
            "is not mark": "x REGEXP '[0-9]'",
            "timestamp": "CAST(x AS DATETIME(6))",
            "time of day": "CAST(x AS TIME(6))",
        },
        strays=_MARK_IS_ZERO,
        has_booleans=False,
    ),
    "sqlserver": Dialect(
        "SQL Server",
        "tsql",
        ("mssql", "tsql", "transactsql", "microsoftsqlserver"),
        {
            "text": "CAST(x AS NVARCHAR(MAX))",
            "exact": "x COLLATE Latin1_General_BIN2",
            "timestamp": "CAST(x AS DATETIMEOFFSET)",
            "elapsed": "DATEDIFF_BIG(MICROSECOND, y, x) / 1e6",
        },
        has_booleans=False,
        pads_text=True,
        most_nested_cases=10,
    ),
    "bigquery": Dialect(
        "BigQuery",
        "bigquery",
        ("bq", "googlesql", "googlebigquery"),
        {"timestamp": "CAST(x AS TIMESTAMP)"},
        {"NaN": math.nan},
    ),
    "snowflake": Dialect("Snowflake", "snowflake", (), _NAN, _NAN_IS_HIGHEST),
    "spark": Dialect("Spark", "spark", ("sparksql", "pyspark", "databricks"), {}, _NAN_IS_HIGHEST),
}

#: Each dialect's name, with its title.
DIALECTS = {name: dialect.title for name, dialect in _DIALECTS.items()}


def find_dialect(name: str | None) -> Dialect:
    """
    >>> find_dialect("SQL Server") is find_dialect("mssql")
    True
    """
    if name is None:
        return PORTABLE
    if not isinstance(name, str):
        raise TypeError(f"dialect must be a name or None, not {type(name).__name__}.")
    key = re.sub("[-_ ]", "", name.lower())
    for own, dialect in _DIALECTS.items():
        if key in (own, *dialect.aliases):
            return dialect
    raise ValueError(f"dialect must be one of {', '.join(map(repr, DIALECTS))}, not {name!r}.")


@cache
def _translated(phrase: str, glot: str) -> str:
    import sqlglot

    return sqlglot.transpile(phrase, write=glot)[0]


def _checked(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError(f"SQL cannot hold one of the characters of {text!r}.")
    return text
