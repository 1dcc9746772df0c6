"""Models of rising size, each with what cross-validation says of it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..logic.formula import count_conditions
from ..logic.history import Report
from ..logic.rules import DecisionList
from ..search.default.settings import Settings
from ..search.examples import Examples
from .estimates import (
    ACCURACY,
    AUC,
    COST,
    GOAL_MEASURES,
    PRECISION,
    RECALL,
    Estimate,
    estimate_text,
)
from .printing import aligned
from .quality import Confusion
from .resampling import N_FOLDS, Part, Prepare, folds, step_of
from .validation import Validation

#: Every size up to this one is tried, and a few larger ones.
_SMALL, _N_LARGER = 7, 5
#: The largest size is at least this, and at least `_PAST` times the default model's.
_LARGE, _PAST = 20, 2


@dataclass(frozen=True, repr=False, eq=False)
class Point:
    """A model learned from all rows, with estimates for new rows from models of its size."""

    model: Any
    #: What to change in the learner to make it give this model. Empty for the default.
    parameters: dict[str, int]
    #: By the measures' names. Recall and precision are those of the target class.
    estimates: dict[str, Estimate]
    #: Of each row, by the model of the fold that held it out.
    confusion: Confusion
    #: Whether it is the smallest model within one standard error of the best.
    is_suggested: bool = False

    @property
    def n_conditions(self) -> int:
        return count_conditions(*self.model.rules.formulas)

    @property
    def is_default(self) -> bool:
        """Whether it is the model that the learner gives as it is."""
        return not self.parameters

    @property
    def accuracy(self) -> float:
        return self.estimates[ACCURACY].value

    @property
    def accuracy_error(self) -> float:
        return self.estimates[ACCURACY].error

    @property
    def auc(self) -> float:
        return self.estimates[AUC].value

    @property
    def auc_error(self) -> float:
        return self.estimates[AUC].error

    @property
    def recall(self) -> float:
        return self.estimates[RECALL].value

    @property
    def precision(self) -> float:
        return self.estimates[PRECISION].value

    @property
    def goal(self) -> Estimate | None:
        """The goal's own measure: cost per row, balanced accuracy, recall or precision."""
        goal = self.model.rules.goal
        return goal and self.estimates[GOAL_MEASURES[goal.kind][0]]

    @property
    def meets_goal(self) -> bool:
        """Whether it is within one standard error of any recall or precision that was asked for."""
        goal, reached = self.model.rules.goal, self.goal
        if not (reached and goal.kind.startswith("min_")):
            return True
        return bool(reached.value + np.nan_to_num(reached.error) >= goal.value)

    def __repr__(self) -> str:
        return (
            f"<Point n_conditions={self.n_conditions}, "
            f"accuracy={self.accuracy:.3f}, auc={self.auc:.3f}>"
        )


class Frontier(list[Point]):
    """Points by size. It prints as a table.

    >>> from orangecontrib.deeprules import DeepRuleEstimator
    >>> x = np.random.default_rng(0).random((300, 2))
    >>> points = DeepRuleEstimator().frontier(x, (x > 0.3).all(axis=1))
    >>> points[0].n_conditions, points.suggested().n_conditions, points.default.accuracy > 0.95
    (1, 2, True)
    """

    @property
    def default(self) -> Point:
        return next(point for point in self if point.is_default)

    @property
    def measures(self) -> list[str]:
        """The measures worth showing. The first is the one that `is_suggested` goes by."""
        goal = self.default.model.rules.goal
        return list(
            dict.fromkeys([*(GOAL_MEASURES[goal.kind][::-1] if goal else ()), AUC, ACCURACY])
        )

    def suggested(self, measure: str | None = None) -> Point:
        """The smallest model within one standard error of the best, of those that meet the goal."""
        measure = measure or self.measures[0]
        known = [point for point in self if not math.isnan(point.estimates[measure].value)]
        points = [point for point in known if point.meets_goal] or known
        if not points:
            return self.default
        values, errors = np.array([point.estimates[measure] for point in points]).T
        merits = -values if measure == COST else values
        return points[(merits >= merits.max() - np.nan_to_num(errors[merits.argmax()])).argmax()]

    def table(self, measure: str | None = None) -> list[list[str]]:
        """A row of titles, and one for each point. `measure` is the one to suggest by."""
        measures, suggested = self.measures, self.suggested(measure)
        rows = [["Conditions", *measures, ""]]
        for point in self:
            marks = ["default"] * point.is_default + ["suggested"] * (point is suggested)
            texts = (estimate_text(name, point.estimates[name]) for name in measures)
            rows.append([f"{point.n_conditions:,}", *texts, ", ".join(marks)])
        return rows

    def __str__(self) -> str:
        return aligned(self.table())


def frontier(examples: Examples, prepare: Prepare, report: Report, default: Any = None) -> Frontier:
    """From one condition to well past the default model, within the settings' own limits.

    `examples` are the rows before any preprocessing. `default` is the model that the learner gives
    on them, if it is at hand.
    """
    from ..search.default.learn import learn
    from ..search.default.path import learn_path

    n_steps = N_FOLDS + 2
    whole = prepare(Part.weighing(examples.weights))
    if default is None:
        default = whole.as_model(learn(whole.examples, whole.settings, step_of(report, 0, n_steps)))
    rules: DecisionList = default.rules
    size = count_conditions(*rules.formulas)
    limits = size_limits(size, whole.settings)
    path = learn_path(whole.examples, whole.settings, limits, step_of(report, 1, n_steps))

    # For each size, the first limit that gave it. The default stands in for any model of its size.
    found: dict[int, tuple[int | None, Any]] = {size: (None, default)}
    for limit, each in zip(limits, path, strict=True):
        if each.formulas and (own_size := count_conditions(*each.formulas)) not in found:
            found[own_size] = limit, whole.as_model(each)
    validation = Validation(examples, prepare, rules)
    limits = sorted({limit for limit, _ in found.values() if limit})
    for step, fold in enumerate(folds(examples, whole.settings.random_state), 2):
        validation.add(fold, limits, step_of(report, step, n_steps))

    points = Frontier()
    for _, (most, model) in sorted(found.items()):
        parameters = {} if most is None else {"max_conditions": most, "simplicity": 1}
        figures = validation.estimates(most), validation.confusion(most)
        points.append(Point(model, parameters, *figures))
    suggested = points.suggested()
    return Frontier(replace(point, is_suggested=point is suggested) for point in points)


def size_limits(default_size: int, settings: Settings) -> list[int]:
    """
    >>> size_limits(6, Settings())
    [1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 16, 20]
    """
    largest = min(max(_LARGE, _PAST * default_size), settings.max_conditions or math.inf)
    larger = np.geomspace(_SMALL, largest, _N_LARGER + 1).round().astype(int).tolist()
    return sorted(size for size in {*range(1, _SMALL), *larger} if size <= largest)
