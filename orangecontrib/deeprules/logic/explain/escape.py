"""At least how many of a row's columns must change before it gets another class."""

import math
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ..formula import Formula
from ..rules import DecisionList
from .choices import Choices
from .gates import gates, margin, supports


class _Flip(NamedTuple):
    """What it takes to give a formula the other truth value."""

    #: At least this many of these columns must change.
    cost: int
    columns: frozenset[int]
    #: How far the most promising of them must move, and which it is.
    distance: float
    lead: int


class Escape:
    """Numbered gates over the conditions, of which the last says that the class is another."""

    def __init__(self, rules: DecisionList, outcome: int, choices: Choices) -> None:
        self._movers = choices.movers()
        numbers: dict[Formula, int] = {test: index for index, test in enumerate(choices.tests)}
        self._gates: list[tuple[list[int], tuple[int, ...], int]] = []
        for node, (parts, weights, least) in gates(*rules.formulas).items():
            numbers[node] = self._add([numbers[part] for part in parts], weights, least)

        # From the end of the list: a row escapes by a branch of another class, or by passing
        # those of its own class and escaping later.
        later = self._add([], (), int(rules.branches[-1].outcome == outcome))
        for is_own, run in groupby(rules.branches[-2::-1], lambda each: each.outcome == outcome):
            tests = [numbers[branch.formula] for branch in run]
            later = self._add([*tests, later], (*[-1 if is_own else 1] * len(tests), 1), 1)
        #: The work of one bound.
        self.size = len(self._movers) + sum(4 + len(parts) for parts, _, _ in self._gates)

    def _add(self, parts: list[int], weights: tuple[int, ...], least: int) -> int:
        self._gates.append((parts, weights, least))
        return len(self._movers) + len(self._gates) - 1

    def bound(self, holds: list[bool], decided: frozenset[int]) -> tuple[float, int]:
        """Given the conditions' truth: the bound, and the undecided column to try next."""
        flips = [_condition_flip(movers, decided) for movers in self._movers]
        for parts, weights, least in self._gates:
            verdict, spare = margin(weights, least, [holds[part] for part in parts])
            movable = [
                (flip, abs(weight))
                for part, weight in zip(parts, weights, strict=True)
                if (flip := flips[part]) and supports(weight, holds[part], verdict)
            ]
            holds.append(verdict)
            flips.append(_gate_flip(movable, spare + 1))
        if holds[-1]:
            return 0, -1
        return (flip.cost, flip.lead) if (flip := flips[-1]) else (math.inf, -1)


def _condition_flip(movers: list[tuple[float, int]], decided: frozenset[int]) -> _Flip | None:
    free = [mover for mover in movers if mover[1] not in decided]
    return _Flip(1, frozenset(column for _, column in free), *free[0]) if free else None


def _gate_flip(parts: list[tuple[_Flip, int]], needed: int) -> _Flip | None:
    """Of parts with their weights, some whose weights add up to `needed` must flip."""
    spare = sum(weight for _, weight in parts) - needed
    if spare < 0:
        return None
    if len(parts) == 1:
        return parts[0][0]
    lead = min(parts, key=lambda pair: (pair[0].cost / min(pair[1], needed), pair[0].distance))[0]
    cost = _dearest_needed(parts, needed)
    if any(weight < needed for _, weight in parts):
        unavoidable = [flip for flip, weight in parts if weight > spare]
        cost = max(cost, _apart(unavoidable), _most_useful(parts, needed))
    columns = frozenset().union(*(flip.columns for flip, _ in parts))
    return _Flip(cost, columns, lead.distance, lead.lead)


def _dearest_needed(parts: list[tuple[_Flip, int]], needed: int) -> int:
    """Even the cheapest parts that are enough cost as much as the dearest of them."""
    costs = iter(sorted((flip.cost, weight) for flip, weight in parts))
    while needed > 0:
        cost, weight = next(costs)
        needed -= weight
    return cost


def _apart(flips: list[_Flip]) -> int:
    """The costs of flips that have no column in common add up."""
    total, taken = 0, set[int]()
    for flip in sorted(flips, key=lambda flip: len(flip.columns) / flip.cost**2):
        if taken.isdisjoint(flip.columns):
            total += flip.cost
            taken |= flip.columns
    return total


def _most_useful(parts: list[tuple[_Flip, int]], needed: float) -> int:
    """A change earns at most its share of each part that it helps. Count the best that suffice."""
    earnings: dict[int, float] = defaultdict(float)
    for flip, weight in parts:
        for column in flip.columns:
            earnings[column] += weight / flip.cost
    number, left = 0, needed
    for earned in sorted(earnings.values(), reverse=True):
        number, left = number + 1, left - earned
        if left <= 1e-9 * needed:
            break
    return number
