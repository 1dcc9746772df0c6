"""What runs on the widget's worker threads."""

import time
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import NamedTuple

from Orange.data import Table
from Orange.widgets.utils.concurrent import TaskState

from ...core.frontier import Frontier
from ...core.quality import Confusion
from ...core.stability import Stability
from ...logic.history import Generation, Progress, Report
from ...orange.classifier import DeepRuleClassifier
from ...orange.learners.base import FormulaLearner
from ...orange.learners.default import DeepRuleLearner
from .coverage import Coverage, coverage_of_best

_SECONDS_BETWEEN_NEWS = 0.15


class News(NamedTuple):
    """A fit's progress, with all generations that ended since the last news."""

    done: float
    status: str
    generations: list[Generation]


class Fit(NamedTuple):
    """A model with all that is shown of it, which would take the canvas too long to work out."""

    model: DeepRuleClassifier
    text: str
    training: Confusion
    coverage: Coverage


class Sizes(NamedTuple):
    frontier: Frontier
    #: One for each point.
    fits: list[Fit]


def fit(learner: FormulaLearner, data: Table, state: TaskState) -> Fit:
    report = _reporter(state)
    return _described(learner(data, report=report), data, report)


def find_sizes(
    learner: DeepRuleLearner, data: Table, default: DeepRuleClassifier | None, state: TaskState
) -> Sizes:
    report = _reporter(state)
    frontier = learner.frontier(data, report=report, default=default)
    return Sizes(frontier, [_described(point.model, data, report) for point in frontier])


def find_stability(
    learner: DeepRuleLearner, data: Table, model: DeepRuleClassifier, state: TaskState
) -> Stability:
    return learner.stability(data, report=_reporter(state), model=model)


def failure_text(error: Exception) -> str:
    return "Out of memory." if isinstance(error, MemoryError) else str(error)


def _described(model: DeepRuleClassifier, data: Table, report: Report) -> Fit:
    def poll() -> None:
        report(Progress(1.0))

    poll()
    training = replace(model.confusion(data), kind="training")
    coverage = coverage_of_best(model, data, poll)
    if coverage and len(model.classes) == 2:
        # The published method describes a class that need not be the rarer.
        training = training.focused_on(model.history[0].target)
    return Fit(model, str(model), training, coverage)


def _reporter(state: TaskState) -> Report:
    """Sends `News` at a pace that the canvas can follow, however often the search reports."""
    generations: list[Generation] = []
    due = 0.0

    def report(progress: Progress) -> None:
        nonlocal generations, due
        if state.is_interruption_requested():
            raise CancelledError
        if progress.generation is not None:
            generations.append(progress.generation)
        if time.monotonic() >= due:
            state.set_partial_result(News(progress.done, progress.status, generations))
            generations, due = [], time.monotonic() + _SECONDS_BETWEEN_NEWS

    return report
