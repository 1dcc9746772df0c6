"""The tests by which a branch may be split in two, and how the new branch is worded."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ....logic.formula import (
    And,
    Formula,
    Operator,
    Or,
    Total,
    count_conditions,
    depth,
    operator,
    scores,
)
from ....logic.rewrite.simplify import simplify
from ..conditions.candidates import Candidates
from ..costs import Costs, entropy
from ..directions import BOTH
from ..kernels.arrays import FORBIDDEN
from ..scores.cards import Card

#: No split makes a formula deeper than this, or one more for a floor or without scores.
_DEEPEST = 3
#: A formula of up to this many conditions is written again rather than named.
_REPEATED = 2


class Limb(NamedTuple):
    """A branch, the rows that take it, their classes, and the rows of the branches after it."""

    formula: Formula
    rows: np.ndarray
    table: np.ndarray
    later: np.ndarray


class Tests(NamedTuple):
    """Test 2i is true on `bits[i]`, and test 2i + 1 on the other rows."""

    bits: np.ndarray
    #: [test]: the nats that it must gain, and its slope under the directions.
    prices: np.ndarray
    slopes: np.ndarray
    formula: Callable[[int], Formula]

    def rows(self, number: int) -> np.ndarray:
        return self.bits[number >> 1] ^ -(number & 1)

    def on(self, limb: Limb, costs: Costs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each test: the [class] rows that it takes from a branch, the nats that this gains,
        and whether they are the riskier ones. One that goes against a direction gains nothing."""
        table, focus, seen = limb.table, costs.decider.focus, np.flatnonzero(limb.table)
        inside = costs.tables(self.bits & limb.rows)
        sides = np.stack([inside, table - inside], axis=1)
        gains = (entropy(table) - entropy(sides[..., seen]).sum(axis=1)).repeat(2)
        sides = sides.reshape(-1, len(table))
        is_riskier = sides[:, focus] * table.sum() > table[focus] * sides.sum(axis=1)
        gains[(np.abs(self.slopes) == BOTH) | (self.slopes == np.where(is_riskier, -1, 1))] = 0
        return sides, gains, is_riskier


def own_tests(
    costs: Costs, formulas: Sequence[Formula], cards: Sequence[Card], spare: Sequence[Formula]
) -> Tests | None:
    """The formulas' outermost parts, the `spare` formulas, and the cards' totals."""
    tuning, directions = costs.tuning, costs.directions
    own = [part for each in formulas if isinstance(each, Operator) for part in each.children]
    nodes = [node for node in dict.fromkeys([*own, *spare]) if not isinstance(node, Total)]
    rows = [costs.training.covered(node) for node in nodes]
    sizes = [1 if isinstance(n, Operator) and n in own else count_conditions(n) for n in nodes]
    proofs = [tuning.part_proof * size + math.log(len(formulas) + 1) for size in sizes]
    tests: list[Formula] = [*nodes]
    for card in cards:
        for least in card.levels(costs)[0][:-1].tolist():
            tests.append(Total(card.score, least))
            rows.append(card.reaching(least))
            sizes.append(1)
            proofs.append(tuning.total_proof)
    if not tests:
        return None
    prices = np.array(sizes) * costs.size_price + np.array(proofs) * costs.settings.thrift
    # These have no opposites.
    prices = np.column_stack([prices, np.full(len(tests), np.inf)]).ravel()
    slopes = np.repeat([directions.slope(test) for test in tests], 2)
    return Tests(np.array(rows), prices, slopes, lambda number: tests[number >> 1])


def new_tests(costs: Costs, candidates: Candidates, n_branches: int, strictness: float) -> Tests:
    """All conditions, at a price that noise seldom pays."""
    n, n_classes = len(candidates.bits), int(np.count_nonzero(costs.totals))
    # A gain is half a chi-squared, which grows with the classes that it is spread over.
    margin = costs.tuning.split_margin + math.log(max(n_branches, 3)) + min(n_classes - 2, 8)
    proofs = (
        (candidates.naming_bits[:n] * math.log(2) + margin)
        * max(costs.settings.thrift, 1)
        * strictness
    )
    relative = candidates.prices[:, :n].T
    prices = np.where(relative < FORBIDDEN, relative * costs.size_price, np.inf) + proofs[:, None]
    slopes = np.outer(costs.directions.of_candidates(candidates)[:n], [1, -1])
    return Tests(candidates.bits, prices.ravel(), slopes.ravel(), candidates.formula)


def split(
    limb: Limb, test: Formula, bits: np.ndarray, costs: Costs
) -> tuple[Limb, Limb, int] | None:
    """The branch's rows that pass a test and those that fail, and how many conditions are said
    again for that. None if the first one's formula would be too deep, or slope both ways."""
    old, new, repeated, settings = limb.formula, test, 0, costs.settings
    if isinstance(old, Or) and test in old.children:
        old = operator(1, (child for child in old.children if child != test))
    elif (bits & limb.later).any():
        new, repeated = _narrowed(old, test)
        deepest = _DEEPEST + (not settings.at_least or costs.decider.has_floor)
        is_deep = depth(new) > min(deepest, settings.depth_limit)
        if is_deep or costs.directions.slope(new) == BOTH:
            return None
    passing, failing = limb.rows & bits, limb.rows & ~bits
    first = Limb(new, passing, costs.tables(passing), failing | limb.later)
    return first, Limb(old, failing, costs.tables(failing), limb.later), repeated


def _narrowed(formula: Formula, test: Formula) -> tuple[Formula, int]:
    both = And((formula, test))
    if isinstance(formula, And) and Total in map(type, formula.children):
        kept = [part for part in formula.children if not _follows_from(part, test)]
        return And((*kept, test)), len(kept)
    if depth(both) <= 2 and not scores(both) and (size := count_conditions(formula)) <= _REPEATED:
        return simplify(both), size
    return both, 1


def _follows_from(first: Formula, second: Formula) -> bool:
    """Whether both are totals of one score, and the second implies the first."""
    if not (isinstance(first, Total) and isinstance(second, Total) and first.score == second.score):
        return False
    return first.most is None and (first.least or 0) <= (second.least or 0)
