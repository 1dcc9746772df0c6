"""Nested formulas as text, broken and indented to fit a width."""

import math
from collections.abc import Iterator

from ..conditions import Condition
from ..formula import And, AtLeast, Concept, Formula, Operator, Or, Total
from .conditions import condition_text, total_text
from .words import name_text

WIDTH = 88
INDENT = "    "


def points_text(points: int) -> str:
    """What an item adds to a score, with its sign."""
    return f"{points:+d}"


def operator_text(formula: Operator) -> str:
    """The heading of an operator's parts."""
    if isinstance(formula, AtLeast):
        return f"at least {formula.k} of"
    return "ALL of" if isinstance(formula, And) else "ANY of"


def _joiner(formula: Operator) -> str:
    return "AND" if isinstance(formula, And) else "OR"


def _pieces(formula: Formula, nested: bool = False) -> Iterator[str]:
    """The formula on one line, lazily, as a long one is given up after its first pieces."""
    if isinstance(formula, Condition):
        yield condition_text(formula)
    elif isinstance(formula, Concept):
        yield name_text(formula.name)
    elif isinstance(formula, Total):
        yield total_text(formula)
    elif isinstance(formula, AtLeast):
        yield f"at least {formula.k} of ("
        for index, child in enumerate(formula.children):
            yield ", " if index else ""
            yield from _pieces(child)
        yield ")"
    elif not formula.children:
        yield "TRUE" if isinstance(formula, And) else "FALSE"
    else:
        yield "(" if nested else ""
        for index, child in enumerate(formula.children):
            yield f" {_joiner(formula)} " if index else ""
            yield from _pieces(child, nested=True)
        yield ")" if nested else ""


def _one_line(formula: Formula, room: float, nested: bool = False) -> str | None:
    """The formula on one line, or None if it is too long and can be broken."""
    line = ""
    for piece in _pieces(formula, nested):
        line += piece
        if len(line) > room and isinstance(formula, Operator) and formula.children:
            return None
    return line


def _lines(
    formula: Formula,
    indent: str,
    width: float,
    before: str = "",
    after: str = "",
    parent: Operator | None = None,
) -> list[str]:
    start = indent + before
    if line := _one_line(formula, width - len(start) - len(after), isinstance(parent, And | Or)):
        return [start + line + after]
    assert isinstance(formula, Operator)
    lines = []
    if isinstance(formula, AtLeast):
        for index, child in enumerate(formula.children, 1):
            comma = "," if index < len(formula.children) else ""
            lines += _lines(child, indent + INDENT, width, after=comma, parent=formula)
        return [f"{start}at least {formula.k} of (", *lines, f"{indent}){after}"]
    enclosed = parent is not None
    for index, child in enumerate(formula.children):
        joiner = f"{_joiner(formula)} " if index else ""
        lines += _lines(child, indent + INDENT * enclosed, width, joiner, parent=formula)
    return [f"{start}(", *lines, f"{indent}){after}"] if enclosed else lines


def formula_text(formula: Formula, width: float = WIDTH) -> str:
    """A formula, broken and indented to fit `width`; `math.inf` gives one line.

    Concepts and scores show as their names.
    """
    return "\n".join(_lines(formula, "", width))


def formula_line(formula: Formula, length: float = math.inf) -> str:
    """A formula on one line, cut to `length` characters."""
    line = ""
    for piece in _pieces(formula):
        line += piece
        if len(line) > length:
            return line[: int(length) - 1] + "…"
    return line


def headed(head: str, formula: Formula, width: float, indent: str = "") -> list[str]:
    """Lines of a formula after some words, or under them if it is too long for that."""
    if line := _one_line(formula, width - len(indent + head) - 1):
        return [f"{indent}{head} {line}"]
    return [indent + head, *_lines(formula, indent + INDENT, width)]


def listed(head: str, items: list[str], width: float, joiner: str = ",") -> list[str]:
    """Lines of some words and a list, which is broken between its items."""
    lines = [head + items[0]]
    for item in items[1:]:
        lines[-1] += joiner
        if len(lines[-1]) + 1 + len(item) + len(joiner) > width:
            lines.append(INDENT + item)
        else:
            lines[-1] += f" {item}"
    return lines
