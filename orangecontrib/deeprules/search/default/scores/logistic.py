"""Ridge logistic regression whose features are sets of rows."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import HALF, LOW
from .kernels.planes import DIGITS, FRACTION, FULL, SECOND, split_margins, sum_planes

#: Weights are whole multiples of one over this, so that a row's loss can be looked up.
_GRID = 64
_MARGINS = np.arange(-14 * _GRID, 14 * _GRID + 1) / _GRID
_LOSS_UNIT = 2.0**-24
_LOSSES = np.rint(np.logaddexp(0, -_MARGINS) / _LOSS_UNIT).astype(np.int64)
_RESIDUALS = 1 / (1 + np.exp(_MARGINS))
#: A row's residual, and four times its variance.
_NUMBERS = np.array([_RESIDUALS, 4 * _RESIDUALS * (1 - _RESIDUALS)])
_CODES = [1, 1 << SECOND] @ np.rint(_NUMBERS * (FULL << FRACTION)).astype(np.int64)
_MOST_STEPS, _LONGEST_STEP = 12, 4
#: Nats that are not worth another step.
_TOLERANCE = 0.1


class Fit(NamedTuple):
    #: [feature, word]. The first holds all rows, and so its weight is the intercept.
    sets: np.ndarray
    weights: np.ndarray
    #: In nats, with the ridge's penalty.
    loss: float
    #: [digit, word]: each row's residual, and then its variance.
    planes: np.ndarray
    #: [feature, feature]: the loss's second derivatives, and their inverse.
    curvature: np.ndarray
    covariance: np.ndarray
    #: Where Newton's method would go next, which the grid or the tolerance kept it from.
    step: np.ndarray


class Widened(NamedTuple):
    #: [set]: its weight, and the loss's curvature along it, when the other weights follow.
    weight: np.ndarray
    curvature: np.ndarray
    #: [set, feature]: by how much each other weight falls as its own rises.
    explained: np.ndarray
    #: [set]: whether it is a sum of the features already.
    is_said: np.ndarray


class Logistic:
    """One kind of row against the other. `word_weight` is negative for the other kind."""

    def __init__(self, word_weight: np.ndarray, total_weight: float, ridge: float) -> None:
        self._word_weight, self.ridge = word_weight, ridge
        # The finest whole steps in which the sum over all rows still fits half a tally.
        steps = 2 ** (HALF - 2) / FULL / total_weight
        self._whole = np.rint(np.abs(word_weight) * steps).astype(np.int64)
        self._tallies = self._whole << (HALF * (word_weight > 0))
        self._unit = 1 / (steps * FULL)
        self._cells = np.empty(64, np.int64)

    def fit(self, sets: np.ndarray, weights: np.ndarray) -> Fit:
        """Newton's method from the given weights, halving any step that overshoots."""
        ridge = np.full(len(sets), self.ridge)
        ridge[0] = 1e-3
        best, step = None, np.zeros(len(sets))
        for _ in range(_MOST_STEPS):
            whole = np.rint((weights + step) * _GRID).astype(np.int64)
            planes = np.empty((2 * DIGITS, sets.shape[1]), np.int64)
            loss = _LOSS_UNIT * split_margins(
                sets, whole, self._word_weight, _LOSSES, _CODES, self._cells, planes
            )
            trial = whole / _GRID
            loss += ridge @ trial**2 / 2
            if best is not None and loss >= best.loss:
                step = step / 2
                if np.abs(step).max() < 2 / _GRID:
                    break
                continue
            weights = trial
            gradient = self.residuals(planes, sets, sets[:1])[0][:, 0] - ridge * weights
            curvature = self.variances(planes, sets, sets) + np.diag(ridge)
            covariance = np.linalg.inv(curvature)
            step = covariance @ gradient
            best = Fit(sets, weights, loss, planes, curvature, covariance, step)
            if step @ gradient < 2 * _TOLERANCE + 1e-4 * loss:
                break
        assert best is not None
        return best

    def widened(self, fit: Fit, sets: np.ndarray) -> Widened:
        """What each of some further sets would do to a fit, by a quadratic model of the loss."""
        shared = self.variances(fit.planes, sets, fit.sets)
        residual, size = (each[:, 0] for each in self.residuals(fit.planes, sets, fit.sets[:1]))
        explained = shared @ fit.covariance
        own = np.maximum(shared[:, 0] - (explained * shared).sum(axis=1), 0)
        # Where a small group is far from what was expected, the loss soon curves more steeply.
        curvature = own * np.sqrt(np.maximum(size / (2 * shared[:, 0] + 1e-3), 1)) + self.ridge
        is_said = own < 1.05 * self.ridge * (explained[:, 1:] ** 2).sum(axis=1)
        return Widened((residual - shared @ fit.step) / curvature, curvature, explained, is_said)

    def refit(self, fit: Fit, added: np.ndarray | None, dropped: int | None) -> Fit:
        """With one more [1, word] set, one fewer, or both, from where the old fit points."""
        sets, weights, covariance = fit.sets, fit.weights + fit.step, fit.covariance
        if added is not None:
            weight, curvature, explained, _ = self.widened(fit, added)
            change = np.append(-explained, 1)
            sets = np.concatenate([sets, added])
            weights = np.append(weights, 0) + weight.clip(-_LONGEST_STEP, _LONGEST_STEP) * change
            covariance = np.outer(change, change) / curvature
            covariance[:-1, :-1] += fit.covariance
        if dropped is not None:
            kept, ties = np.arange(len(sets)) != dropped, covariance[dropped]
            sets, weights = sets[kept], (weights - ties * weights[dropped] / ties[dropped])[kept]
        return self.fit(sets, weights)

    def residuals(
        self, planes: np.ndarray, left: np.ndarray, right: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """[left, right]: the sum of the residuals of the rows in both, and that of their sizes."""
        sums = np.empty((len(left), len(right)), np.int64)
        sum_planes(left, right, planes[:DIGITS], self._tallies, sums)
        up, down = (sums >> HALF) * self._unit, (sums & LOW) * self._unit
        return up - down, up + down

    def variances(self, planes: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """[left, right]: the sum of the variances of the rows in both."""
        sums = np.empty((len(left), len(right)), np.int64)
        sum_planes(left, right, planes[DIGITS:], self._whole, sums)
        return sums * (self._unit / 4)


def warm_up() -> None:
    Logistic(np.array([1.0, -1.0] * 4), 8, 1).fit(np.ones((1, 8), np.int64), np.zeros(1))
