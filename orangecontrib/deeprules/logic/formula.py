"""The language: conditions, the operators that nest them, and named concepts.

Formulas name columns and labels by their text, so they mean the same on any table.
A condition on a missing value is false, negated or not; only `Missing` sees one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class OneOf:
    """`column = label` or `column in {…}`; negated, `≠` or `not in`."""

    column: str
    labels: tuple[str, ...]
    negated: bool = False


@dataclass(frozen=True)
class Range:
    """`low < column ≤ high`, where None leaves a side open. Times are seconds since 1970, UTC."""

    column: str
    low: float | None = None
    high: float | None = None
    is_time: bool = False


@dataclass(frozen=True)
class Missing:
    """`column is missing`; negated, `column is known`."""

    column: str
    negated: bool = False


@dataclass(frozen=True)
class SameLabel:
    """`column = other`, by the labels' text; negated, `column ≠ other`."""

    column: str
    other: str
    negated: bool = False


class _Nested:
    """A formula with parts. It keeps its hash, as formulas are dictionary keys everywhere."""

    def _fields(self) -> tuple:
        return tuple(getattr(self, name) for name in self.__match_args__)  # type: ignore[attr-defined]

    @cached_property
    def _hash(self) -> int:
        return hash((type(self), self._fields()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: Any) -> bool:
        return self is other or (
            type(self) is type(other)
            and self._hash == other._hash
            and self._fields() == other._fields()
        )

    def __reduce__(self) -> tuple:
        # Hashes of strings differ between processes, so the kept one must not travel.
        return type(self), self._fields()


@dataclass(frozen=True, eq=False)
class And(_Nested):
    """True when all children are."""

    children: tuple["Formula", ...]

    @property
    def k(self) -> int:
        return len(self.children)


@dataclass(frozen=True, eq=False)
class Or(_Nested):
    """True when any child is."""

    children: tuple["Formula", ...]

    @property
    def k(self) -> int:
        return 1


@dataclass(frozen=True, eq=False)
class AtLeast(_Nested):
    """True when `k` or more children are."""

    k: int
    children: tuple["Formula", ...]


@dataclass(frozen=True, eq=False)
class Concept(_Nested):
    """A use of a named subformula. Within one model, one name has one body."""

    name: str
    body: "Formula"


Condition = OneOf | Range | Missing | SameLabel
Operator = And | Or | AtLeast
Formula = Condition | Operator | Concept

ALWAYS = And(())
NEVER = Or(())


def operator(k: int, children: Iterable[Formula]) -> Formula:
    """The plainest formula that is true when `k` or more of `children` are."""
    children = tuple(children)
    if k <= 0:
        return ALWAYS
    if k > len(children):
        return NEVER
    if len(children) == 1:
        return children[0]
    if k == len(children):
        return And(children)
    return Or(children) if k == 1 else AtLeast(k, children)


def parts(formula: Formula) -> tuple[Formula, ...]:
    """An operator's children, a concept's body, or nothing."""
    if isinstance(formula, Operator):
        return formula.children
    return (formula.body,) if isinstance(formula, Concept) else ()


def distinct_nodes(*formulas: Formula) -> list[Formula]:
    """Every subformula once, each after its parts."""
    seen: dict[Formula, None] = {}

    def visit(node: Formula) -> None:
        if node not in seen:
            for part in parts(node):
                visit(part)
            seen[node] = None

    for formula in formulas:
        visit(formula)
    return list(seen)


def concepts(*formulas: Formula) -> list[Concept]:
    """The concepts in use, each after those that it refers to."""
    return [node for node in distinct_nodes(*formulas) if isinstance(node, Concept)]


def columns(*formulas: Formula) -> list[str]:
    """The names of the columns in use, in reading order."""

    def names() -> Iterator[str]:
        for node in distinct_nodes(*formulas):
            if isinstance(node, Condition):
                yield node.column
            if isinstance(node, SameLabel):
                yield node.other

    return list(dict.fromkeys(names()))


def count_conditions(*formulas: Formula) -> int:
    """What a reader reads: a concept's conditions count once, and each further use as one."""
    defined: set[Concept] = set()

    def count(node: Formula) -> int:
        if isinstance(node, OneOf):
            return len(node.labels)
        if isinstance(node, Range):
            return (node.low is not None) + (node.high is not None)
        if isinstance(node, Operator):
            return sum(map(count, node.children))
        if isinstance(node, Concept) and node not in defined:
            defined.add(node)
            return count(node.body)
        return 1

    return sum(map(count, formulas))


def depth(*formulas: Formula) -> int:
    """Zero for a condition, and one more for each operator on the longest way down."""
    depths: dict[Formula, int] = {}
    for node in distinct_nodes(*formulas):
        below = max((depths[part] for part in parts(node)), default=0)
        depths[node] = below + (isinstance(node, Operator) and bool(node.children))
    return max(depths.values(), default=0)
