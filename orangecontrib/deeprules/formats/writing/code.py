"""Pieces of source code, and how operators join them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

_RANKS = {"OR": 0, "AND": 1, "+": 3, "-": 3, "*": 4, "/": 4, "": 5}
_COMPARISON = 2
_LONGEST_CHAIN = 32
_WIDTH = 76


class Code(NamedTuple):
    """An expression, with what a parser needs to read it."""

    #: A label may hold a line break, so lines stay apart until all are indented.
    lines: tuple[str, ...]
    #: The outermost operator, if it may need parentheses inside another.
    operator: str = ""
    #: Symbols on a parser's stack, levels of the expression's tree, and levels of choices.
    stack: int = 0
    height: int = 0
    choices: int = 0
    #: The number of conditions, each as often as it is written.
    size: int = 0

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def between(self, before: str, after: str, space: str = " ") -> list[str]:
        if len(self.lines) == 1:
            return [space.join([before, *self.lines, after])]
        return [before, *indented(self.lines), after]

    def enclosed(self) -> "Code":
        lines = tuple(self.between("(", ")", ""))
        return self._replace(lines=lines, operator="", stack=self.stack + 1)


def atom(text: str, operator: str = "") -> Code:
    return Code((text,), operator)


def around(lines: Iterable[str], parts: Sequence[Code], stack: int, choices: int = 0) -> Code:
    """Code that holds `parts`, with `stack` symbols and `choices` choices of its own."""
    return Code(
        tuple(lines),
        "",
        max(part.stack for part in parts) + stack,
        max(part.height for part in parts) + 1,
        max(part.choices for part in parts) + choices,
        sum(part.size for part in parts),
    )


def indented(lines: Iterable[str], indent: str = "  ") -> list[str]:
    return [indent + line for line in lines]


def operands(operator: str, parts: Sequence[Code], is_tight: bool = False) -> list[Code]:
    """The parts, in parentheses where the parser needs them or, unless `is_tight`, the reader."""
    rank = _rank(operator)

    def is_bare(part: Code, is_first: bool) -> bool:
        if _rank(part.operator) == rank:
            return rank != _COMPARISON and (is_first or operator not in ("-", "/"))
        is_unclear = _rank(part.operator) < _COMPARISON or len(part.lines) > 1
        is_helped = rank < _COMPARISON and bool(part.operator) and is_unclear and not is_tight
        return _rank(part.operator) > rank and not is_helped

    return [part if is_bare(part, not at) else part.enclosed() for at, part in enumerate(parts)]


def infix(operator: str, parts: Sequence[Code], is_tight: bool = False) -> Code:
    """Parts in a row, grouped so that a parser does not chain too far.

    Tight code spares the parser at the reader's cost: the deepest of the parts of an AND, an OR or
    a sum comes first, since a parser keeps nothing while it reads a first operand.

    >>> print(infix("AND", [atom("a"), infix("OR", [atom("b"), atom("c")])]))
    a AND (b OR c)
    """
    if len(parts) == 1:
        return parts[0]
    parts = operands(operator, parts, is_tight)
    if is_tight and _is_listing(operator):
        deepest = parts.pop(max(range(len(parts)), key=lambda index: parts[index].stack))
        rest = _grouped(operator, parts)
        parts = [deepest, rest.enclosed() if len(parts) > 1 else rest]
    return _grouped(operator, parts)


def _rank(operator: str) -> int:
    return _RANKS.get(operator.upper(), _COMPARISON)


def _is_listing(operator: str) -> bool:
    return operator.upper() in ("AND", "OR", "+")


def _grouped(operator: str, parts: list[Code]) -> Code:
    while len(parts) > _LONGEST_CHAIN:
        starts = range(0, len(parts), _LONGEST_CHAIN)
        parts = [_chain(operator, parts[at : at + _LONGEST_CHAIN]).enclosed() for at in starts]
    return _chain(operator, parts)


def _chain(operator: str, parts: list[Code]) -> Code:
    if len(parts) == 1:
        return parts[0]
    is_short = all(len(part.lines) == 1 for part in parts) and (
        sum(len(part.lines[0]) + len(operator) + 2 for part in parts) <= _WIDTH
    )
    lines = [*parts[0].lines]
    for before, part in zip(parts, parts[1:], strict=False):
        follows_list = len(before.lines) > 1 and bool(before.operator)
        if follows_list or (_is_listing(operator) and not is_short):
            lines.append(f"{operator} {part.lines[0]}")
        else:
            lines[-1] += f" {operator} {part.lines[0]}"
        lines += part.lines[1:]
    return around(lines, parts, 0)._replace(
        operator=operator,
        stack=max(part.stack + 2 * bool(at) for at, part in enumerate(parts)),
        height=max(part.height + len(parts) - max(at, 1) for at, part in enumerate(parts)),
    )
