"""How often a model's conditions come back when it is learned again from most of the rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..logic.conditions import Comparison, Condition, Range
from ..logic.formula import Formula, columns, conditions
from ..logic.frame import Frame
from ..logic.history import Report
from ..logic.text import bound, count_text, duration_text, formula_line, number_text
from ..search.examples import Examples
from .printing import aligned
from .resampling import N_FOLDS, Part, Prepare, folds, step_of

#: Each round of folds gives five subsamples, of four fifths of the rows.
_ROUNDS = 4
#: Conditions on the same columns are near if their truths correlate this well, either way.
_NEAR = 0.7
#: Of more rows than this, evenly spaced ones tell whether conditions are near.
_ROWS = 20_000

#: Gives a formula of a model in the columns and units that the model's text uses.
Restate = Callable[[Any, Formula], Formula]


@dataclass(frozen=True)
class Recurrence:
    """One of the model's conditions. Each side of an interval has its own."""

    condition: Formula
    #: The share of subsamples whose model has it, its opposite, or one near either.
    share: float
    #: The share whose model uses its columns in any way.
    column_share: float
    #: The lowest and the highest of the near conditions' thresholds, if they have any.
    thresholds: tuple[float, float] | None

    @property
    def text(self) -> str:
        return formula_line(self.condition)

    @property
    def thresholds_text(self) -> str:
        cut = _only_cut(self.condition)
        if cut is None or self.thresholds is None:
            return ""
        is_duration = isinstance(cut, Comparison) and cut.is_time
        return " to ".join(
            duration_text(side) if is_duration else number_text(side, cut.is_time)
            for side in dict.fromkeys(self.thresholds)
        )


class Stability(list[Recurrence]):
    """In the order of the model's text. It prints as a table.

    >>> from orangecontrib.deeprules import DeepRuleEstimator
    >>> age = np.linspace(20, 70, 100)[:, None]
    >>> (found,) = DeepRuleEstimator().stability(age, age[:, 0] > 50)
    >>> found.share, all(48 < side < 52 for side in found.thresholds)
    (1.0, True)
    """

    n_subsamples = 0

    def table(self) -> list[list[str]]:
        """A row of titles, and one for each condition."""

        def times(share: float) -> str:
            return count_text(round(share * self.n_subsamples), self.n_subsamples)

        rows = [[e.text, times(e.share), e.thresholds_text, times(e.column_share)] for e in self]
        return [["Condition", "Returns", "Threshold", "Column used"], *rows]

    def __str__(self) -> str:
        return aligned(self.table()) if self else "The model has no conditions."


class _Split(NamedTuple):
    """A condition in the user's terms, and its truth on the rows that are compared."""

    condition: Formula
    columns: frozenset[str]
    truth: np.ndarray


def stability(
    examples: Examples,
    prepare: Prepare,
    report: Report,
    model: Any = None,
    restate: Restate = lambda _, formula: formula,
) -> Stability:
    """Compare the learner's model with those of twenty subsamples.

    `examples` are the rows before any preprocessing. `model` is the one that the learner gives on
    them, if it is at hand.
    """
    from ..search.default.learn import learn

    n_steps = _ROUNDS * N_FOLDS + 1
    rows = np.arange(0, len(examples.y), len(examples.y) // _ROWS + 1)
    whole = prepare(Part.weighing(examples.weights))
    if model is None:
        model = whole.as_model(learn(whole.examples, whole.settings, step_of(report, 0, n_steps)))
    own = _splits(model, whole.read(rows), restate)
    if not own:
        return Stability()
    matches: list[list[_Split]] = [[] for _ in own]
    used: list[set[str]] = []
    for step, fold in enumerate(folds(examples, whole.settings.random_state, _ROUNDS), 1):
        sample, settings, as_model, read = prepare(fold.training)
        other = as_model(learn(sample, settings, step_of(report, step, n_steps)))
        others = _splits(other, read(rows), restate)
        used.append({name for split in others for name in split.columns})
        for split, found in zip(own, matches, strict=True):
            if match := _nearest(split, others):
                found.append(match)
    result = Stability(_recurrence(*each, used) for each in zip(own, matches, strict=True))
    result.n_subsamples = len(used)
    return result


def _splits(model: Any, frame: Frame, restate: Restate) -> list[_Split]:
    truth = model.rules.truth(frame)
    sides = dict.fromkeys(s for each in conditions(*model.rules.formulas) for s in _sides(each))
    stated = ((restate(model, side), truth(side)) for side in sides)
    return [_Split(formula, frozenset(columns(formula)), rows) for formula, rows in stated]


def _sides(condition: Condition) -> list[Condition]:
    if not isinstance(condition, Range | Comparison) or condition.size == len(condition.columns):
        return [condition]
    return [replace(condition, high=None), replace(condition, low=None)]


def _nearest(split: _Split, others: list[_Split]) -> _Split | None:
    """The nearest of the others, if it is near. One that splits the rows alike is the same."""
    alike = [other for other in others if other.columns == split.columns]
    if any((other.truth != split.truth).sum() in (0, len(split.truth)) for other in alike):
        return split
    scored = [(abs(_correlation(split.truth, other.truth)), other) for other in alike]
    likeness, nearest = max(scored, key=lambda each: each[0], default=(0.0, None))
    return nearest if likeness >= _NEAR else None


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    p, q = first.mean(), second.mean()
    spread = (p * (1 - p) * q * (1 - q)) ** 0.5
    return float(((first & second).mean() - p * q) / spread) if spread else 0.0


def _recurrence(split: _Split, matches: list[_Split], used: list[set[str]]) -> Recurrence:
    own = _only_cut(split.condition)
    cuts = [_only_cut(match.condition) for match in matches] if own else []
    # A ratio's threshold says nothing about a difference's.
    values = [_threshold(cut) for cut in cuts if cut and _unbounded(cut) == _unbounded(own)]
    n_subsamples = max(len(used), 1)
    return Recurrence(
        split.condition,
        len(matches) / n_subsamples,
        sum(split.columns <= names for names in used) / n_subsamples,
        (min(values), max(values)) if values else None,
    )


def _only_cut(formula: Formula) -> Range | Comparison | None:
    """The formula's one-sided comparison with a number, if it has no other."""
    cuts = [each for each in conditions(formula) if isinstance(each, Range | Comparison)]
    return cuts[0] if len(cuts) == 1 and None in (cuts[0].low, cuts[0].high) else None


def _unbounded(cut: Any) -> Condition:
    return replace(cut, low=None, high=None)


def _threshold(cut: Range | Comparison) -> float:
    side = cut.high if cut.low is None else cut.low
    assert side is not None
    return bound(side)[0]
