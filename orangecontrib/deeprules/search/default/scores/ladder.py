"""Where to cut a score into tiers."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from ....logic.formula import Formula, Total, operator
from ..costs import Costs, Draft, entropy
from .cards import Card

MOST_TIERS = 12


def ladders(card: Card, costs: Costs) -> Iterator[Draft]:
    """The best list of one cut, of two cuts, and so on, while a further cut pays."""
    totals, table = card.levels(costs)
    spans = _span_costs(totals, table, costs)
    cuts = [0]
    if costs.decider.has_floor:
        # Merging totals into tiers moves the estimates a little, so the next cuts are tried too.
        cut = _decisive_cut(card, table, costs)
        cuts = [each for each in (cut - 1, cut, cut + 1) if 0 < each < len(totals)] or cuts
    for cut in cuts:
        allowed = spans.copy()
        allowed[:cut, cut + 1 :] = np.inf
        for ends in _partitions(allowed, costs.tier_price):
            tiers = np.add.reduceat(table, [0, *ends])
            if costs.n_classes == 2 and (np.diff(tiers[:, 1] / tiers.sum(axis=1)) >= 0).any():
                continue  # More points must mean more risk in the counts too.
            leasts = [totals.item(end - 1) for end in ends]
            if len(leasts) > 1:
                formulas = tuple(Total(card.score, least) for least in leasts)
                yield card.draft(formulas, tiers)
            elif (formula := _single_cut(card, leasts[0])) is not None:
                yield Draft.of([formula], tiers)


def _partitions(spans: np.ndarray, price: float) -> Iterator[list[int]]:
    """The places of the best one cut, two cuts, and so on, given each [start, end] span's cost."""
    best, trail = spans[0], []
    for n_cuts in range(1, min(len(spans) - 1, MOST_TIERS)):
        options = best[:, None] + spans
        trail.append(options.argmin(axis=0))
        before, best = best[-1], options.min(axis=0)
        if n_cuts > 1 and before - best[-1] < price:
            return
        places = [len(spans) - 1]
        for starts in reversed(trail):
            places.append(starts.item(places[-1]))
        yield places[:0:-1]


def cheapest_ladder(card: Card | None, costs: Costs) -> Draft | None:
    return min(ladders(card, costs), key=costs, default=None) if card else None


def first_cut(card: Card, view: Costs) -> tuple[Total | None, bool]:
    """Where a score starts to give its class or, with False, where it parts the rows best."""
    totals, table = card.levels(view)
    if len(totals) < 2:
        return None, False
    if cut := min(_decisive_cut(card, table, view), len(totals) - 1):
        return Total(card.score, totals.item(cut - 1)), True
    above = table.cumsum(axis=0)[:-1]
    best = (entropy(above) + entropy(view.totals - above)).argmin()
    return Total(card.score, totals.item(best)), False


def _decisive_cut(card: Card, table: np.ndarray, costs: Costs) -> int:
    """How many of the highest totals are given the second of two classes."""
    if costs.decider.has_floor:
        return costs.decider.n_flagged(costs.expected(card.draft((), table)))
    gains = (table @ (costs.decider.stakes * [-1, 1])).cumsum()
    return int(np.append(0, gains).argmax())


def _single_cut(card: Card, least: int) -> Formula | None:
    """`score ≥ least` in the plainest words, or None if it is an AND or an OR of signed items."""
    points = np.array(card.score.points)
    sizes, needed = np.abs(points), least - points[points < 0].sum()
    if (points == 1).all():
        return operator(least, card.score.items)
    is_logic = sizes.min() >= needed or sizes.sum() - sizes.min() < needed
    return None if is_logic else Total(card.score, least)


def _span_costs(totals: np.ndarray, table: np.ndarray, costs: Costs) -> np.ndarray:
    """[start, end]: the loss of one tier that holds these totals."""
    if costs.n_classes == 2:
        table = _on_curve(totals, table)
    cumulative = np.concatenate([table[:1] * 0, table.cumsum(axis=0)])
    starts, ends = np.nonzero(np.tri(len(cumulative), k=-1, dtype=bool).T)
    tiers = cumulative[ends] - cumulative[starts]
    stakes = costs.decider.stakes * costs.totals.sum() / (costs.decider.stakes @ costs.totals)
    wrong = tiers @ stakes - (tiers * stakes).max(axis=1)
    spans = np.full((len(cumulative), len(cumulative)), np.inf)
    spans[starts, ends] = entropy(tiers) + costs.tuning.error_price * wrong
    if costs.n_classes == 2:
        # Merging totals ties the pairs of rows that they ranked, most of them right.
        others, own = cumulative.T
        area = np.append(0, (table[:, 0] * (own[:-1] + own[1:]) / 2).cumsum())
        tied = area[ends] - area[starts] - tiers[:, 0] * (own[starts] + own[ends]) / 2
        spans[starts, ends] += costs.ranking_worth * tied / (own[-1] * others[-1])
    return spans


def _on_curve(totals: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The table drawn most of the way to a logistic curve, so that no cut follows chance."""
    sizes = table.sum(axis=1)
    x = np.array([np.ones(len(totals)), totals - totals @ sizes / sizes.sum()])
    weights = np.zeros(2)
    for _ in range(12):
        risk = expit(weights @ x)
        curvature = (x * sizes * risk * (1 - risk)) @ x.T + 1e-3 * np.eye(2)
        step = np.linalg.solve(curvature, x @ (table[:, 1] - sizes * risk) - 1e-3 * weights)
        weights += step
        if step @ curvature @ step < 1:
            break
    risk = expit(weights @ x)
    return 0.75 * sizes[:, None] * np.c_[1 - risk, risk] + 0.25 * table
