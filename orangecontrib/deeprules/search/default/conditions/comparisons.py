"""Which differences and ratios of two columns say clearly more than the columns do.

All pairs are screened at once, by the covariances of values and of logarithms with each class.
The best few are then tried: one cut of the pair must beat the best cut of each column together.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ....logic.conditions import Comparison
from ....logic.frame import Attribute
from ...examples import Examples
from ..sampling import stratified
from ..tuning.conditions import ConditionTuning
from .label_sets import entropy

MAX_COLUMNS = 300
#: The rows that are looked at: at most, at least, and times the columns squared.
_ROWS, _LEAST_ROWS, _WORK = 5000, 1000, 10_000_000
_CLASSES = 32
#: The bins in which a column is tried, and a pair.
_BINS, _PAIR_BINS = 12, 32
#: A ratio is of columns with more cuts than this. Ratings and small counts are only subtracted.
_RATIO_CUTS = 10


class ComparisonScreen:
    """Keeps a sample of each numeric column that is added, of about `n_columns`."""

    def __init__(self, examples: Examples, n_columns: int, tuning: ConditionTuning) -> None:
        self._incomparable, self._tuning = examples.incomparable, tuning
        size = min(max(_WORK // max(n_columns, 1) ** 2, _LEAST_ROWS), _ROWS)
        self._rows = stratified(examples.y, size)
        self._y, self._weights = examples.y[self._rows], examples.weights[self._rows]
        totals = np.bincount(self._y, self._weights)
        classes = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _CLASSES)]
        self._classes = classes[:1] if len(classes) == 2 else classes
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

    @property
    def _naming_bits(self) -> float:
        """What it takes to name a pair and a class."""
        return math.log2(len(self._values) ** 2 * len(self._classes))

    @np.errstate(all="ignore")
    def comparisons(self, poll: Callable[[], None]) -> list[Comparison]:
        """Comparisons without sides, at most one for a pair of columns."""
        hopes = sorted([*self._hopes(is_ratio=False), *self._hopes(is_ratio=True)], reverse=True)
        best: dict[frozenset[int], tuple[float, Comparison]] = {}
        for _, left, right, is_ratio, target in hopes[: self._tuning.comparisons_tried]:
            poll()
            pair, advantage = (
                frozenset((left, right)),
                self._advantage(left, right, is_ratio, target),
            )
            if advantage > best.get(pair, (0,))[0]:
                (column, _, is_time), other = self._attributes[left], self._attributes[right].name
                best[pair] = advantage, Comparison(column, other, None, None, is_ratio, is_time)
        return [comparison for _, comparison in best.values()]

    def _hopes(self, is_ratio: bool) -> Iterator[tuple[float, int, int, bool, int]]:
        """The pairs that correlate most with a class beyond their columns, with that class."""
        columns = np.flatnonzero(np.array(self._may_divide, bool) | (not is_ratio))
        if len(columns) < 2:
            return
        values = np.array([self._values[index] for index in columns])
        weights = self._weights / self._weights.sum()
        if is_ratio:
            least = np.where(values > 0, values, np.inf).min(axis=1, keepdims=True)
            values = np.log(np.maximum(values, least / 2))
        means = values @ weights
        values -= means[:, None]
        weighted = values * weights
        covariance = weighted @ values.T
        variance = covariance.diagonal()
        lefts, rights = np.nonzero(np.triu(self._are_alike(columns, means, variance, is_ratio), 1))

        members = (self._y == self._classes[:, None]).astype(float)
        shares = (members @ weights)[:, None]
        slopes = members @ weighted.T / np.sqrt(shares * (1 - shares))
        alone = slopes**2 / variance
        spread = variance[lefts] + variance[rights] - 2 * covariance[lefts, rights]
        spread[spread < 1e-12 * variance[lefts]] = np.inf
        gains = (slopes[:, lefts] - slopes[:, rights]) ** 2 / spread
        gains = np.nan_to_num(gains - np.maximum(alone[:, lefts], alone[:, rights]))
        # About the bits that a line saves.
        bits = gains.max(axis=0) * self._weights.sum() / math.log(4)
        for pair in np.argsort(-bits, kind="stable")[: self._tuning.comparisons_tried].tolist():
            if bits[pair] > self._naming_bits / 2:
                left, right = lefts[pair], rights[pair]
                # A part goes over its whole, and an earlier time is taken from a later one.
                lead = (means[left] - means[right]) / math.sqrt(spread[pair])
                if lead > 0.25 if is_ratio else lead < -0.25:
                    left, right = right, left
                target = self._classes.item(gains[:, pair].argmax())
                yield bits[pair], columns.item(left), columns.item(right), is_ratio, target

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

    def _advantage(self, left: int, right: int, is_ratio: bool, target: int) -> float:
        """The bits that the pair's best cut saves beyond what it must."""
        first, second = self._values[left], self._values[right]
        is_target = self._y == target
        pair = _quantile_bins(first / second if is_ratio else first - second, _PAIR_BINS)
        line = np.bincount(2 * pair + is_target, self._weights, 2 * _PAIR_BINS)
        below = line.reshape(-1, 2).cumsum(axis=0)
        for index in {left, right} - self._bins.keys():
            self._bins[index] = _quantile_bins(self._values[index], _BINS)
        cells = (self._bins[left] * _BINS + self._bins[right]) * 2 + is_target
        grid = np.bincount(cells, self._weights, 2 * _BINS**2).reshape(_BINS, _BINS, 2)
        corner = grid.cumsum(axis=0).cumsum(axis=1)
        rows, columns, total = corner[:, -1:], corner[-1:], corner[-1, -1]
        quarters = corner, rows - corner, columns - corner, total - rows - columns + corner
        plain = entropy(*total)
        together, apart = plain - _least_bits((below, total - below)), plain - _least_bits(quarters)
        needed = self._tuning.comparison_gain * apart + self._tuning.comparison_margin
        # Of two equally good forms, the difference is the plainer.
        return together - needed - self._naming_bits - is_ratio


def _least_bits(parts: tuple[np.ndarray, ...]) -> float:
    """Of ways to part the rows, given as [part][…, class], the bits that the best leaves."""
    counts = np.array(parts).clip(0)
    return entropy(counts[..., 0], counts[..., 1]).sum(axis=0).min()


def _quantile_bins(values: np.ndarray, n_bins: int) -> np.ndarray:
    ordered = np.sort(values)
    cuts = ordered[np.arange(1, n_bins) * len(values) // n_bins, None]
    return (values > cuts).view(np.uint8).sum(axis=0, dtype=np.uint8).astype(np.intp)
