"""From a selection's weights to a score with small whole points, worded for a reader."""

from collections.abc import Collection
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ....logic.conditions import OneOf, Range, SameLabel
from ....logic.formula import Formula, Score, columns, conditions, count_conditions
from ....logic.rewrite.simplify import merge_conditions, simplify
from ....logic.rewrite.transform import join
from ..conditions.candidates import Candidates
from ..costs import Costs, Draft
from ..kernels.arrays import FORBIDDEN
from .selection import Selection
from .terms import Term

#: Fewer items are an AND or an OR, wherever they are cut.
FEWEST_ITEMS = 3
#: A combination that is true of more than this share of the rows is better said by its exception.
_USUAL = 0.6


class Item(NamedTuple):
    formula: Formula
    points: int
    rows: np.ndarray


class Card:
    """A score, and each row's total."""

    def __init__(self, name: str, items: list[Item]) -> None:
        # The strongest column first, and the items on one column together, the mildest first.
        strongest: dict[str, int] = {}
        for item in sorted(items, key=lambda item: -abs(item.points)):
            strongest.setdefault(columns(item.formula)[0], len(strongest))

        def place(item: Item) -> tuple:
            column, *others = columns(item.formula)
            return strongest[column], len(others), -int(_unpacked(item.rows).sum())

        self._items = sorted(items, key=place)
        formulas, points, _ = zip(*self._items, strict=True)
        self.score = Score(name, formulas, points)
        self.size = count_conditions(*formulas)

    @cached_property
    def totals(self) -> np.ndarray:
        """[word, bit]"""
        totals = np.zeros(64 * len(self._items[0].rows), np.int16)
        for _, points, rows in self._items:
            totals += _unpacked(rows) * np.int16(points)
        return totals.reshape(-1, 64)

    def draft(self, tiers: tuple[Formula, ...], table: np.ndarray) -> Draft:
        return Draft(tiers, table, self.size + len(tiers), 1, len(self._items), len(tiers))

    def reaching(self, least: int) -> np.ndarray:
        """The rows with that total or more, and bits of no row."""
        return np.packbits(self.totals >= least, bitorder="little").view(np.int64)

    def levels(self, costs: Costs) -> tuple[np.ndarray, np.ndarray]:
        """The totals that the present rows have, falling, and their [total, class] table."""
        top = int(self.totals.max())
        cells = (top - self.totals).astype(np.intp) * costs.n_classes + costs.word_class[:, None]
        weights = _unpacked(costs.present).reshape(-1, 64) * costs.word_weight[:, None]
        length = (top - int(self.totals.min()) + 1) * costs.n_classes
        table = np.bincount(cells.ravel(), weights.ravel(), length).reshape(-1, costs.n_classes)
        seen = np.flatnonzero(table.any(axis=1))
        return top - seen, table[seen]


def _unpacked(rows: np.ndarray) -> np.ndarray:
    return np.unpackbits(rows.view(np.uint8), bitorder="little")


def whole_points(selection: Selection, most: int, points_price: float) -> list[int]:
    """Points in about the weights' ratios, as coarse as the evidence allows."""
    fit = selection.fit
    weights = (fit.weights + fit.step)[1:]
    # Whatever the points are, the intercept and their common scale are fitted again.
    shared = fit.curvature[0, 1:]
    curvature = fit.curvature[1:, 1:] - np.outer(shared, shared) / fit.curvature[0, 0]
    tops = np.arange(0.75, most + 0.49, 0.125)[:, None]
    options = np.rint(weights * tops / np.abs(weights).max())
    bent = options @ curvature
    kept = (bent @ weights) ** 2 / (2 * (bent * options).sum(axis=1))
    prices = points_price * len(weights) * np.log2(np.abs(options).max(axis=1))
    points = options[np.round(prices - kept, 6).argmin()].astype(int)
    return (points // np.gcd.reduce(points)).tolist()


def make_card(
    name: str,
    selection: Selection,
    points: list[int],
    candidates: Candidates,
    locked: Collection[Term],
) -> Card | None:
    """None if too few items have points."""
    given = zip(selection.terms, points, strict=True)
    items = [
        _item(term, own or 1, candidates, term not in locked)
        for term, own in given
        if own or term in locked
    ]
    items = _with_intervals(items) if not locked else items
    return Card(name, items) if len(items) >= FEWEST_ITEMS else None


def _item(term: Term, points: int, candidates: Candidates, may_turn: bool) -> Item:
    """The term or its opposite: the one with fewer negations, or else one condition that earns
    points, or the combination that is the rarer."""
    literals = np.array(term)
    rows = np.bitwise_and.reduce(candidates.bits[literals >> 1] ^ -(literals & 1)[:, None])
    options = []
    for flip in range(1 + may_turn):
        if (candidates.prices[(literals & 1) ^ flip, literals >> 1] < FORBIDDEN).all():
            formula = join([candidates.formula(each ^ flip) for each in term], is_and=not flip)
            formula = simplify(formula) if len(term) > 1 else formula
            options.append(Item(formula, -points if flip else points, rows ^ -flip))

    def awkwardness(item: Item) -> tuple:
        is_usual = len(term) > 1 and _unpacked(item.rows).mean() > _USUAL
        return _negations(item.formula), is_usual, item.points < 0

    return min(options, key=awkwardness)


def _with_intervals(items: list[Item]) -> list[Item]:
    """Equal points for `x > 2` and for `x ≤ 4` are, but for a constant, those of `2 < x ≤ 4`."""
    for first, second in combinations(items, 2):
        is_pair = isinstance(first.formula, Range) and first.points == second.points
        if is_pair and not (~first.rows & ~second.rows).any():
            both = merge_conditions(first.formula, second.formula, is_and=True)
            if isinstance(both, Range) and None not in (both.low, both.high):
                others = [item for item in items if item is not first and item is not second]
                return _with_intervals(
                    [*others, Item(both, first.points, first.rows & second.rows)]
                )
    return items


def _negations(formula: Formula) -> int:
    return sum(isinstance(c, OneOf | SameLabel) and c.negated for c in conditions(formula))
