"""Individuals: formulas that are crossed by AND and OR, flattened, and never pruned."""

from typing import NamedTuple

from ...logic.conditions import Condition
from ...logic.formula import And, Formula, Or


class Individual(NamedTuple):
    #: Sorts alphabetically, by the selectors in reading order.
    order: tuple
    formula: Formula
    parts: tuple["Individual", ...]
    size: int
    depth: int


def single(condition: Condition, rank: int) -> Individual:
    """`rank` is the condition's place in the alphabetical order of the selectors."""
    return Individual((rank,), condition, (), 1, 0)


def crossover(first: Individual, second: Individual, is_and: bool) -> Individual:
    kind = And if is_and else Or
    operands = {
        part.formula: part
        for parent in (first, second)
        for part in (parent.parts if isinstance(parent.formula, kind) else (parent,))
    }
    parts = tuple(sorted(operands.values()))
    orders, formulas, _, sizes, depths = zip(*parts, strict=True)
    return Individual(
        (orders[0][0], is_and, orders), kind(formulas), parts, sum(sizes), max(depths) + 1
    )
