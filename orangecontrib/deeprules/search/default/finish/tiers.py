"""Tiers of risk: branches are split while their rows differ by more than chance."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....logic.formula import (
    ALWAYS,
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
from ..costs import Costs, Draft, entropy
from ..directions import BOTH, Directions
from ..kernels.arrays import FORBIDDEN
from ..scores.cards import Card

#: The best splits by gain, of which the cheapest to say is taken.
_FINALISTS = 4
#: No split makes a formula deeper than this, or one more where there are no scores.
_DEEPEST = 3
#: A formula of up to this many conditions is written again rather than named.
_REPEATED = 2


class Split(NamedTuple):
    profit: float
    #: The new branch's formula and rows, and the formula that the old branch keeps.
    formula: Formula
    rows: np.ndarray
    rest: Formula


class Tests(NamedTuple):
    """Formulas to split by. Number 2i is true on `bits[i]`, and 2i + 1 on the other rows."""

    bits: np.ndarray
    #: [test, 2]
    prices: np.ndarray
    formula: Callable[[int], Formula]


class Splitter:
    """Splits by the totals of `cards`, by the formulas' own parts, and by any `candidates`."""

    def __init__(
        self,
        costs: Costs,
        formulas: Sequence[Formula],
        cards: Sequence[Card],
        candidates: Candidates | None,
        poll: Callable[[], None],
        spare: Sequence[Formula] = (),
    ) -> None:
        """`spare` formulas are not in the list, and may be split by at their full size."""
        self._costs, self._formulas, self._cards = costs, list(formulas), cards
        self._candidates, self._poll, self._spare = candidates, poll, spare
        self._directions = Directions(costs.settings.directions, costs.training.examples.frame)

    def drafts(self) -> Iterator[Draft]:
        """The list as it is, and then after each split, the most profitable first."""
        costs, formulas = self._costs, [*self._formulas, ALWAYS]
        taken, tables, later = self._branches()
        yield Draft.of(formulas[:-1], np.array(tables))
        if not costs.settings.uses("tiers"):
            return
        splits = [self._best(*each) for each in zip(formulas, taken, tables, later, strict=True)]
        while True:
            if costs.decider.has_floor:
                yield from self._at_floor(formulas, taken, np.array(tables), later)
            if not any(splits):
                return
            index = max(range(len(splits)), key=lambda i: (splits[i] or [0])[0])
            _, formula, rows, rest = splits[index]  # type: ignore[misc]
            here = slice(index, index + 1)
            left, beyond = taken[index] & ~rows, later[index]
            formulas[here], taken[here] = [formula, rest], [rows, left]
            tables[here], later[here] = (
                costs.tables(np.array([rows, left])),
                [left | beyond, beyond],
            )
            yield Draft.of(formulas[:-1], np.array(tables))
            splits[here] = [
                self._best(formulas[i], taken[i], tables[i], later[i]) for i in (index, index + 1)
            ]

    def at_floor(self) -> Iterator[Draft]:
        taken, tables, later = self._branches()
        return self._at_floor([*self._formulas, ALWAYS], taken, np.array(tables), later)

    def _branches(self) -> tuple[list[np.ndarray], list[np.ndarray], list[np.ndarray]]:
        """Each branch's rows, their table, and the rows of the branches after it."""
        taken = self._costs.routed(self._formulas)
        later = self._costs.present & ~np.bitwise_or.accumulate(taken)
        return taken, list(self._costs.tables(np.array(taken))), list(later)

    def _at_floor(
        self,
        formulas: list[Formula],
        taken: list[np.ndarray],
        table: np.ndarray,
        later: list[np.ndarray],
    ) -> Iterator[Draft]:
        """The list with the branch at a goal's floor split so as to meet it most closely."""
        costs, decider = self._costs, self._costs.decider
        expected = costs.expected(Draft.of(formulas[:-1], table))
        index, flagged = decider.marginal(expected)
        rows, own, options = taken[index], table[index], []
        for tests in self._tests:
            inside = costs.tables(tests.bits & rows)
            sides = np.stack([inside, own - inside], axis=1).reshape(-1, len(own))
            gains = entropy(own) - entropy(sides) - entropy(own - sides)
            # The best of many splits flatters its rows, so each is drawn toward the whole branch.
            trust = (1 - costs.tuning.part_proof / np.maximum(gains, 1e-9))[:, None]
            even = sides.sum(axis=1, keepdims=True) * expected[index] / max(own.sum(), 1e-12)
            found = trust * sides * expected[index] / np.maximum(own, 1e-12) + (1 - trust) * even
            regrets = decider.regrets(flagged + found, expected.sum(axis=0))
            is_riskier = sides[:, decider.focus] * own.sum() > own[decider.focus] * sides.sum(
                axis=1
            )
            regrets[~is_riskier | (2 * gains < tests.prices.ravel())] = np.inf
            if np.isfinite(regrets[number := int(regrets.argmin())]):
                bits = tests.bits[number >> 1] ^ -(number & 1)
                split = Split(np.inf, tests.formula(number), bits, formulas[index])
                options.append(self._worded(split, rows, later[index], is_riskier=True))
        for _, formula, _, rest in filter(None, options):
            yield costs.draft([*formulas[:index], formula, rest, *formulas[index + 1 :]][:-1])

    def _best(
        self, formula: Formula, rows: np.ndarray, table: np.ndarray, later: np.ndarray
    ) -> Split | None:
        """The best split of one branch, whose `rows` come before the `later` ones."""
        costs, whole = self._costs, entropy(table)
        if whole <= costs.size_price + costs.tuning.part_proof:
            return None
        self._poll()
        seen, focus = np.flatnonzero(table), costs.decider.focus
        best: Split | None = None
        for tests in self._tests:
            inside = costs.tables(tests.bits & rows)
            gains = whole - entropy(inside[:, seen]) - entropy((table - inside)[:, seen])
            is_riskier = inside[:, focus] * table.sum() > table[focus] * inside.sum(axis=1)
            sides = np.c_[is_riskier, ~is_riskier]
            # Of two ways to say one split, the one that names the riskier rows wins.
            profits = (gains[:, None] - tests.prices + 0.05 * costs.size_price * sides).ravel()
            for number in np.argsort(-profits, kind="stable")[:_FINALISTS].tolist():
                if profits[number] > (best.profit if best else 0):
                    test, bits = tests.formula(number), tests.bits[number >> 1] ^ -(number & 1)
                    split = Split(profits[number], test, bits, formula)
                    worded = self._worded(split, rows, later, sides.item(number))
                    if worded and (best is None or worded.profit > best.profit):
                        best = worded
        return best

    def _worded(
        self, split: Split, rows: np.ndarray, later: np.ndarray, is_riskier: bool
    ) -> Split | None:
        """The split as a branch, if it still pays and keeps within the limits."""
        profit, test, bits, old = split
        new, settings = test, self._costs.settings
        if isinstance(old, Or) and test in old.children:
            old = operator(1, (child for child in old.children if child != test))
        elif (bits & later).any():
            new, repeated = And((old, test)), 1
            if isinstance(old, And) and Total in map(type, old.children):
                new, repeated = And((*old.children, test)), len(old.children)
            elif (
                depth(old, test) <= 1
                and not scores(new)
                and (size := count_conditions(old)) <= _REPEATED
            ):
                new, repeated = simplify(new), size
            profit -= repeated * self._costs.size_price
            if depth(new) > min(_DEEPEST + (not settings.at_least), settings.depth_limit):
                return None
        slope = self._directions.slope(new)
        if profit <= 0 or slope == BOTH or self._directions.slope(test) == (-1) ** is_riskier:
            return None
        return Split(profit, new, rows & bits, old)

    @cached_property
    def _tests(self) -> list[Tests]:
        costs, tuning, found = self._costs, self._costs.tuning, []
        thrift = max(costs.settings.thrift, 1)
        operators = [each for each in self._formulas if isinstance(each, Operator)]
        own = dict.fromkeys(part for each in operators for part in each.children)
        nodes: list[Formula] = [
            node for node in (*own, *self._spare) if not isinstance(node, Total)
        ]
        rows = [costs.training.covered(node) for node in nodes]
        sizes = [1 if isinstance(n, Operator) and n in own else count_conditions(n) for n in nodes]
        proofs = [tuning.part_proof + math.log(len(self._formulas) + 1)] * len(nodes)
        for card in self._cards:
            for least in card.levels(costs)[0][:-1].tolist():
                nodes.append(Total(card.score, least))
                rows.append(card.reaching(least))
                sizes.append(1)
                proofs.append(tuning.total_proof)
        if nodes:
            price = np.array(sizes) * costs.size_price + np.array(proofs) * thrift
            prices = np.c_[price, np.full(len(nodes), np.inf)]
            found.append(Tests(np.array(rows), prices, lambda number: nodes[number >> 1]))
        if (candidates := self._candidates) is not None:
            n, n_places = len(candidates.bits), len(self._formulas) + 1
            n_classes = int(np.count_nonzero(costs.totals))
            # A gain is half a chi-squared, which grows with the classes that it is spread over.
            margin = tuning.split_margin + math.log(n_places) + min(n_classes - 2, 8)
            proof = (candidates.naming_bits[:n] * math.log(2) + margin) * thrift
            relative = candidates.prices[:, :n].T
            prices = np.where(relative < FORBIDDEN, relative * costs.size_price, np.inf)
            found.append(Tests(candidates.bits, prices + proof[:, None], candidates.formula))
        return found
