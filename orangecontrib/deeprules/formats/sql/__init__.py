"""A decision list as one SQL expression. sqlglot is loaded only when one is written."""

from collections.abc import Iterable, Sequence

from ...logic.frame import Attribute
from ...logic.rules import DecisionList
from ..writing.columns import columns_of
from .dialects import DIALECTS, PORTABLE, find_dialect
from .guard import guard_lines
from .writer import NULL, SqlWriter, TooDeep

__all__ = ["DIALECTS", "to_sql"]


def to_sql(
    rules: DecisionList,
    attributes: Sequence[Attribute],
    table: str | None = None,
    dialect: str | None = None,
    probability_of: str | None = None,
    score: str | bool | None = None,
    branch: bool = False,
) -> str:
    """An expression for the class or, if asked, one class's probability, a score or the branch.

    `table` qualifies the columns' names. Without a `dialect`, it is in words that SQLite, DuckDB
    and PostgreSQL share.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> from orangecontrib.deeprules.logic.formula import ALWAYS
    >>> from orangecontrib.deeprules.logic.rules import Branch
    >>> branches = Branch(Range("age", 24), 1, (0.2, 0.8)), Branch(ALWAYS, 0, (0.9, 0.1))
    >>> print(to_sql(DecisionList(("no", "yes"), branches), [Attribute("age")], dialect="mysql"))
    CASE
      WHEN `age` > 24 THEN 'yes'
      ELSE 'no'
    END
    """
    if not isinstance(table, str | None):
        raise TypeError(f"table must be a name or None, not {type(table).__name__}.")
    chosen, columns = find_dialect(dialect), columns_of(rules, attributes)
    _check_names(columns)

    def write(is_tight: bool) -> str:
        writer = SqlWriter(columns, chosen, table, is_tight)
        cases, default = writer.result(rules, probability_of, score, branch)
        read = [(columns[name], quoted) for name, quoted in writer.names.items()]
        may_be_absent = chosen is PORTABLE and not table
        guards = guard_lines(read, may_be_absent) if chosen.is_for_sqlite else []
        if cases:
            code = writer.case(cases, default, guards)
        elif guards or not default.size:
            code = writer.case([(writer.constant(True), default)], NULL, guards)
        else:
            code = default.enclosed() if default.operator else default
        text = str(writer.checked(code))
        return text if probability_of is None else chosen.phrase("real", text)

    try:
        return write(is_tight=False)
    except TooDeep:
        return write(is_tight=True)


def _check_names(names: Iterable[str]) -> None:
    seen: dict[bytes, str] = {}
    for name in names:
        other = seen.setdefault(name.encode(errors="replace").lower(), name)
        if other != name:
            raise ValueError(f"SQL cannot tell the columns '{other}' and '{name}' apart.")
