"""A decision list as one SQL expression, in words that SQLite and DuckDB share.

Nothing is negated as a whole, so SQL's unknown does the work of false.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..logic.conditions import Condition, Range
from ..logic.formula import And, AtLeast, Concept, Formula, Operator, columns, distinct_nodes
from ..logic.frame import Attribute
from ..logic.rules import DecisionList
from .sql_conditions import condition_lines, quoted

#: Each dialect's name, with its title.
DIALECTS = {
    "sqlite": "SQLite",
    "duckdb": "DuckDB",
    "postgresql": "PostgreSQL",
    "mysql": "MySQL",
    "sqlserver": "SQL Server",
    "bigquery": "BigQuery",
    "snowflake": "Snowflake",
    "spark": "Spark",
}
MAX_CONDITIONS = 200_000
# SQLite's parser holds 100 symbols, and expressions 1,000 levels high. The rest is left for the
# query around the expression.
_MAX_STACK = 76
_MAX_HEIGHT = 900
# The most symbols that a condition on a time takes, and any other.
_TIME_STACK, _CONDITION_STACK = 32, 10
_LONGEST_CHAIN = 32
_WIDTH = 72


class _Code(NamedTuple):
    #: A label may hold a line break, so lines stay apart until all are indented.
    lines: list[str]
    #: The outermost operator, if it needs parentheses inside another.
    joiner: str
    #: What it takes to read: symbols on the parser's stack, and levels of the expression.
    stack: int
    height: int = 0
    n_conditions: int = 1

    def between(self, before: str, after: str, space: str = " ") -> list[str]:
        if len(self.lines) == 1:
            return [space.join([before, *self.lines, after])]
        return [before, *_indented(self.lines), after]

    def enclosed(self) -> "_Code":
        return self._replace(lines=self.between("(", ")", ""), joiner="", stack=self.stack + 1)

    def counted(self) -> "_Code":
        lines = self.between("CASE WHEN", "THEN 1 ELSE 0 END")
        return _Code(lines, "", self.stack + 3, self.height + 1, self.n_conditions)


def to_sql(
    rules: DecisionList,
    attributes: Sequence[Attribute],
    table: str | None = None,
    dialect: str | None = None,
    probability_of: str | None = None,
    score: str | bool | None = None,
    branch: bool = False,
) -> str:
    """A CASE expression that gives the class label. `table` qualifies the columns' names."""
    if dialect or probability_of is not None or score or branch:
        raise NotImplementedError
    _check_names(columns(*rules.formulas))
    meanings = {attribute.name: attribute for attribute in attributes}
    prefix = quoted(table, '"') + "." if table else ""
    conditions = {
        node: _condition(node, meanings[node.column], prefix)
        for node in distinct_nodes(*rules.formulas)
        if isinstance(node, Condition)
    }
    for tight in False, True:
        if (tests := _tests(rules.formulas, conditions, tight)) is not None:
            break
    else:
        raise ValueError(
            "The model is nested too deeply for SQL parsers. Limit its depth, or export it to "
            "Python instead."
        )
    *labels, default = (quoted(rules.classes[branch.outcome]) for branch in rules.branches)
    lines = []
    for test, label in zip(tests, labels, strict=True):
        lines += test.between("WHEN", f"THEN {label}")
    lines.append(f"ELSE {default}" if lines else f"WHEN 1 = 1 THEN {default}")
    return "\n".join(["CASE", *_indented(lines), "END"])


def _check_names(names: list[str]) -> None:
    seen: dict[bytes, str] = {}
    for name in names:
        other = seen.setdefault(name.encode(errors="replace").lower(), name)
        if other != name:
            raise ValueError(f"SQL cannot tell the columns '{other}' and '{name}' apart.")


def _check_length(codes: Iterable[_Code]) -> None:
    if sum(code.n_conditions for code in codes) > MAX_CONDITIONS:
        raise ValueError(
            f"The model is too long for SQL: over {MAX_CONDITIONS:,} conditions, with its "
            "concepts written out. Export it to Python instead."
        )


def _indented(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def _condition(condition: Condition, attribute: Attribute, prefix: str) -> _Code:
    lines = condition_lines(condition, attribute, prefix)
    if attribute.is_time:
        return _Code(lines, "", _TIME_STACK)
    is_interval = isinstance(condition, Range) and None not in (condition.low, condition.high)
    return _Code(lines, "AND" if is_interval else "", _CONDITION_STACK)


def _tests(
    formulas: Sequence[Formula], conditions: dict[Condition, _Code], tight: bool
) -> list[_Code] | None:
    """The formulas' code, or None if it would overflow the parser.

    `tight` code spares the parser at the reader's cost: an operator's deepest part comes first,
    and an AND inside an OR has no parentheses.
    """
    codes: dict[Formula, _Code] = {}
    for node in distinct_nodes(*formulas):
        if isinstance(node, Condition):
            code = conditions[node]
        elif isinstance(node, Concept):
            code = codes[node.body]
        else:
            code = _operator(node, [codes[child] for child in node.children], tight)
        if code.stack > _MAX_STACK or code.height > _MAX_HEIGHT:
            return None
        codes[node] = code
    _check_length(codes[formula] for formula in formulas)
    return [codes[formula] for formula in formulas]


def _operator(formula: Operator, parts: list[_Code], tight: bool) -> _Code:
    if not parts:
        return _Code(["1 = 1" if formula.k <= 0 else "1 = 0"], "", _CONDITION_STACK)
    _check_length(parts)
    if isinstance(formula, AtLeast):
        total = _joined("+", [part.counted() for part in parts], tight)
        lines = [*total.lines, f">= {formula.k}"]
        return total._replace(lines=lines, joiner=">=", height=total.height + 1)
    joiner = "AND" if isinstance(formula, And) else "OR"
    bare = ("", "AND", ">=") if tight else ("", joiner)
    parts = [part if part.joiner in bare else part.enclosed() for part in parts]
    return _joined(joiner, parts, tight)


def _joined(joiner: str, parts: list[_Code], tight: bool) -> _Code:
    """Parts in a row, grouped so that the parser does not chain too far."""
    if tight and len(parts) > 1:
        # The parser keeps nothing while it reads a first operand.
        deepest = max(range(len(parts)), key=lambda index: parts[index].stack)
        rest = _joined(joiner, parts[:deepest] + parts[deepest + 1 :], tight=False)
        parts = [parts[deepest], rest.enclosed() if len(parts) > 2 else rest]
    while len(parts) > _LONGEST_CHAIN:
        starts = range(0, len(parts), _LONGEST_CHAIN)
        parts = [_chain(joiner, parts[i : i + _LONGEST_CHAIN]).enclosed() for i in starts]
    return _chain(joiner, parts)


def _chain(joiner: str, parts: list[_Code]) -> _Code:
    if len(parts) == 1:
        return parts[0]
    lines = [*parts[0].lines]
    for part in parts[1:]:
        lines += [f"{joiner} {part.lines[0]}", *part.lines[1:]]
    if len(lines) == len(parts) and sum(map(len, lines)) <= _WIDTH:
        lines = [" ".join(lines)]
    return _Code(
        lines,
        joiner,
        max(part.stack + 2 * bool(index) for index, part in enumerate(parts)),
        max(part.height + len(parts) - max(index, 1) for index, part in enumerate(parts)),
        sum(part.n_conditions for part in parts),
    )
