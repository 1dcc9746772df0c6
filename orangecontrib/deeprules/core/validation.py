"""Cross-validation of models of several sizes at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..logic.history import Report
from ..logic.rules import DecisionList
from ..search.default.goals import rarest
from ..search.evidence import are_counts
from ..search.examples import Examples
from .estimates import Estimate, Trial, estimates, try_on
from .quality import Confusion
from .resampling import Fold, Prepare, step_of


class Validation:
    """Collects, for each limit on conditions, how each fold's model does on its test rows.

    The limit None stands for the learner as it is, whatever size that gives in a fold.
    """

    def __init__(self, examples: Examples, prepare: Prepare, default: DecisionList) -> None:
        self._examples, self._prepare, self._default = examples, prepare, default
        self._is_counted = are_counts(examples)
        # Sums of huge weights would overflow. A frequency table's are numbers of rows.
        self._unit = 1.0 if self._is_counted else examples.weights.max()
        self._trials: dict[int | None, list[Trial]] = defaultdict(list)
        if default.focus is None:
            self._focus = rarest(np.bincount(examples.y, examples.weights / self._unit))
        else:
            self._focus = examples.classes.index(default.classes[default.focus])

    def add(self, fold: Fold, limits: Sequence[int], report: Report) -> None:
        from ..search.default.learn import learn
        from ..search.default.path import learn_path

        examples, default = self._examples, self._default
        own, settings, as_model, read = self._prepare(fold.training)
        if (default.goal or settings.directions) and own.classes == examples.classes:
            # The fold may have another rarest class.
            settings = replace(settings, target=self._focus)
        models: dict[int | None, DecisionList] = {None: learn(own, settings, step_of(report, 0, 2))}
        if limits:
            path = learn_path(own, settings, limits, step_of(report, 1, 2))
            models.update(zip(limits, path, strict=True))
        rows, weights = fold.test
        test = Examples(read(rows), examples.classes, examples.y[rows], weights / self._unit)
        for limit, rules in models.items():
            self._trials[limit].append(try_on(as_model(rules).rules, test))

    def estimates(self, limit: int | None) -> dict[str, Estimate]:
        return estimates(self._trials[limit], self._focus, self._default.goal)

    def confusion(self, limit: int | None) -> Confusion:
        classes, trials = self._examples.classes, self._trials[limit]
        nothing = np.zeros((len(classes), len(classes)))
        counts = sum((trial.confusion(trial.counts) for trial in trials), nothing)
        weights = sum((trial.confusion(trial.weights) for trial in trials), nothing)
        is_weighted = not self._is_counted and np.ptp(self._examples.weights) > 0
        return Confusion(
            classes,
            (weights if self._is_counted else counts).astype(int),
            "cross-validated",
            None if self._default.focus is None else self._focus,
            weights if is_weighted else None,
        )
