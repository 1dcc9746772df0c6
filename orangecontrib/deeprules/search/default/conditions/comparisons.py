"""Which differences and ratios of two columns say clearly more than the columns do.

All pairs are screened at once, by the covariances of values and of logarithms with each class.
The best few are then tried.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ....logic.conditions import Comparison
from ....logic.frame import Attribute
from ...examples import Examples
from ..sampling import stratified
from ..tuning.conditions import ConditionTuning
from .pair_trials import column_bins, savings

MAX_COLUMNS = 300
#: The rows that are looked at: at most, at least, and times the columns squared.
_ROWS, _LEAST_ROWS, _WORK = 5000, 1000, 10_000_000
_CLASSES = 32
#: A ratio is of columns with more cuts than this. Ratings and small counts are only subtracted.
_RATIO_CUTS = 10
#: The pairs of each form that are tried for an interval.
_INTERVALS = 1


class _Hope(NamedTuple):
    #: About what the pair saves beyond the better of its columns.
    bits: float
    left: int
    right: int
    is_ratio: bool
    target: int
    is_interval: bool


class ComparisonScreen:
    """Keeps a sample of each numeric column that is added, of about `n_columns`."""

    def __init__(self, examples: Examples, n_columns: int, tuning: ConditionTuning) -> None:
        self._incomparable, self._tuning = examples.incomparable, tuning
        size = min(max(_WORK // max(n_columns, 1) ** 2, _LEAST_ROWS), _ROWS)
        self._rows = stratified(examples.y, size)
        self._y, self._weights = examples.y[self._rows], examples.weights[self._rows]
        totals = np.bincount(self._y, self._weights)
        classes = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _CLASSES)]
        self._classes = classes[1:] if len(classes) == 2 else classes
        self._attributes: list[Attribute] = []
        self._values: list[np.ndarray] = []
        self._may_divide: list[bool] = []
        self._bins: dict[int, np.ndarray] = {}

    def add(self, attribute: Attribute, values: np.ndarray, n_cuts: int, may_divide: bool) -> None:
        if attribute.name not in self._incomparable and len(self._values) < MAX_COLUMNS:
            is_amount = n_cuts > _RATIO_CUTS and not attribute.is_time and values.min() >= 0
            self._attributes.append(attribute)
            self._values.append(values[self._rows])
            self._may_divide.append(may_divide and is_amount)

    def comparisons(self, poll: Callable[[], None]) -> list[Comparison]:
        """Comparisons without sides, at most one for a pair of columns."""
        best: dict[frozenset[int], tuple[float, Comparison]] = {}
        with np.errstate(all="ignore"):
            hopes = sorted(
                [*self._hopes(is_ratio=False), *self._hopes(is_ratio=True)], reverse=True
            )
            for hope in hopes[: self._tuning.comparisons_tried]:
                poll()
                pair, advantage = frozenset((hope.left, hope.right)), self._advantage(hope)
                if advantage > best.get(pair, (0,))[0]:
                    left, right = self._attributes[hope.left], self._attributes[hope.right]
                    form = hope.is_ratio, left.is_time
                    best[pair] = advantage, Comparison(left.name, right.name, None, None, *form)
        return [comparison for _, comparison in best.values()]

    @property
    def _naming_bits(self) -> float:
        """What it takes to name a pair and a class."""
        return math.log2(len(self._values) ** 2 * len(self._classes))

    def _hopes(self, is_ratio: bool) -> Iterator[_Hope]:
        """The pairs along which a class differs most from the others, in its mean or its spread."""
        columns = np.flatnonzero(np.array(self._may_divide, bool) | (not is_ratio))
        if len(columns) < 2:
            return
        values = np.array([self._values[index] for index in columns])
        if is_ratio:
            least = np.where(values > 0, values, np.inf).min(axis=1, keepdims=True)
            values = np.log(np.maximum(values, least / 2))
        total = self._weights.sum()
        weights = self._weights / total
        means = values @ weights
        values -= means[:, None]
        weighted = values * weights
        covariance = weighted @ values.T
        variance = covariance.diagonal()
        lefts, rights = np.nonzero(np.triu(self._are_alike(columns, means, variance, is_ratio), 1))

        def of_pairs(products: np.ndarray) -> np.ndarray:
            """The pairs' squares, from the [column, column] products."""
            return products[lefts, lefts] + products[rights, rights] - 2 * products[lefts, rights]

        def likeliest(
            alone: np.ndarray, together: np.ndarray, n: int, is_interval: bool
        ) -> Iterator[_Hope]:
            """Given the [class, column] and [class, pair] nats that a row saves, doubled."""
            gains = np.nan_to_num(
                together - np.maximum(alone[:, lefts], alone[:, rights]), posinf=0
            )
            bits = gains.max(axis=0) * total / math.log(4)
            for pair in np.argsort(-bits, kind="stable")[:n].tolist():
                if bits[pair] > self._naming_bits * (1 if is_interval else 0.5):
                    left, right = lefts[pair], rights[pair]
                    # A part goes over its whole, and an earlier time is taken from a later one.
                    lead = (means[left] - means[right]) / math.sqrt(spread[pair])
                    if lead > 0.25 if is_ratio else lead < -0.25:
                        left, right = right, left
                    target = self._classes.item(gains[:, pair].argmax())
                    ends = columns.item(left), columns.item(right)
                    yield _Hope(bits[pair], *ends, is_ratio, target, is_interval)

        spread = of_pairs(covariance)
        spread[spread <= 1e-12 * variance[lefts]] = np.inf
        members = self._y == self._classes[:, None]
        shares = (members @ weights)[:, None]
        slopes = members @ weighted.T / np.sqrt(shares * (1 - shares))
        together = (slopes[:, lefts] - slopes[:, rights]) ** 2 / spread
        yield from likeliest(slopes**2 / variance, together, self._tuning.comparisons_tried, False)
        if len(members) == 1:
            own = weighted[:, members[0]] @ values[:, members[0]].T
            alone = _contrast(own.diagonal() / variance, shares)
            yield from likeliest(alone, _contrast(of_pairs(own) / spread, shares), _INTERVALS, True)

    def _are_alike(
        self, columns: np.ndarray, means: np.ndarray, variance: np.ndarray, is_ratio: bool
    ) -> np.ndarray:
        """[column, column]: whether they may well be in one unit."""
        distance = np.abs(means - means[:, None])
        if is_ratio:
            return distance < math.log(self._tuning.like_sizes)
        is_time = np.array([self._attributes[index].is_time for index in columns])
        reach = self._tuning.like_spreads * np.sqrt(np.minimum(variance, variance[:, None]))
        overlap = (distance < reach) & (np.sqrt(np.maximum(variance, variance[:, None])) < reach)
        return np.where(is_time | is_time[:, None], is_time & is_time[:, None], overlap)

    def _advantage(self, hope: _Hope) -> float:
        """The bits that the pair saves beyond what it must."""
        _, left, right, is_ratio, target, is_interval = hope
        for index in {left, right} - self._bins.keys():
            self._bins[index] = column_bins(self._values[index])
        pair = (np.divide if is_ratio else np.subtract)(self._values[left], self._values[right])
        bins = self._bins[left], self._bins[right]
        together, apart = savings(pair, bins, self._y == target, self._weights, is_interval)
        # An interval is one condition more.
        needed = self._tuning.comparison_gain * apart * (1.5 if is_interval else 1)
        # Of two equally good forms, the difference is the plainer.
        return together - needed - self._tuning.comparison_margin - self._naming_bits - is_ratio


def _contrast(part: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Twice the nats that a row saves, if a class with a `share` of them has that `part` of the
    variance of a normal quantity."""
    return share * np.log(share / part) + (1 - share) * np.log((1 - share) / (1 - part))
