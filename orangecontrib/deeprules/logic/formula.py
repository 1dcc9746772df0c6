"""The language: the operators that nest conditions, named concepts, and scores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .conditions import Condition


class _Nested:
    """A formula with parts. It keeps its hash, as formulas are dictionary keys everywhere."""

    def _fields(self) -> tuple:
        return tuple(getattr(self, name) for name in self.__match_args__)  # type: ignore[attr-defined]

    @cached_property
    def _hash(self) -> int:
        return hash((type(self), self._fields()))

    @cached_property
    def _depth(self) -> int:
        below = parts(self)  # type: ignore[arg-type]
        return depth(*below) + (bool(below) and not isinstance(self, Concept))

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


@dataclass(frozen=True, eq=False)
class Score(_Nested):
    """A named number: the sum of the `points` of those `items` that are true."""

    name: str
    items: tuple["Formula", ...]
    #: Whole numbers, of either sign.
    points: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Total(_Nested):
    """`least ≤ score ≤ most`, where None leaves a side open. Its parts are the score's items."""

    score: Score
    least: int | None = None
    most: int | None = None


Operator = And | Or | AtLeast
Formula = Condition | Operator | Concept | Total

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
    """An operator's children, a score's items, a concept's body, or nothing."""
    if not isinstance(formula, _Nested):
        return ()
    if isinstance(formula, Total):
        return formula.score.items
    return (formula.body,) if isinstance(formula, Concept) else formula.children


def with_parts(formula: Formula, new: Sequence[Formula]) -> Formula:
    """The same node over other parts, one for each of its own."""
    if tuple(new) == parts(formula):
        return formula
    match formula:
        case And() | Or():
            return type(formula)(tuple(new))
        case AtLeast(k):
            return AtLeast(k, tuple(new))
        case Concept(name):
            return Concept(name, new[0])
        case Total(score, least, most):
            return Total(Score(score.name, tuple(new), score.points), least, most)
    return formula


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


def scores(*formulas: Formula) -> list[Score]:
    """The scores in use, each after those that it refers to."""
    totals = (node for node in distinct_nodes(*formulas) if isinstance(node, Total))
    return list(dict.fromkeys(total.score for total in totals))


def conditions(*formulas: Formula) -> list[Condition]:
    """The tests of columns in use, in reading order."""
    return [node for node in distinct_nodes(*formulas) if isinstance(node, Condition)]


def columns(*formulas: Formula) -> list[str]:
    """The names of the columns in use, in reading order."""
    return list(dict.fromkeys(name for each in conditions(*formulas) for name in each.columns))


def count_conditions(*formulas: Formula, as_named: bool = False) -> int:
    """What a reader reads.

    A concept's conditions count once, and each further use as one. A score's items count once, and
    each number that it is compared with as one. If `as_named`, so do repeated operators, which are
    yet to become concepts.

    >>> from orangecontrib.deeprules.logic.conditions import OneOf, Range
    >>> risk = Score("Risk", (Range("age", 60), OneOf("smoker", ("yes",))), (2, 1))
    >>> count_conditions(Total(risk, 3), Total(risk, 1))
    4
    """
    defined: set[Formula | Score] = set()

    def count(node: Formula) -> int:
        if not isinstance(node, _Nested):
            return node.size
        if isinstance(node, Operator) and not (as_named and node.children):
            return sum(map(count, node.children))
        named = node.score if isinstance(node, Total) else node
        is_new = named not in defined
        defined.add(named)
        inside = sum(map(count, parts(node))) if is_new else 0
        if isinstance(node, Total):
            return inside + len({node.least, node.most} - {None})
        return inside if is_new else 1

    return sum(map(count, formulas))


def depth(*formulas: Formula) -> int:
    """Zero for a condition, and one more for each operator or score on the longest way down."""
    deepest = 0
    for formula in formulas:
        if isinstance(formula, _Nested):
            deepest = max(deepest, formula._depth)
    return deepest
