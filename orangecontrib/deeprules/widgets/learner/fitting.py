"""What runs on the widget's worker thread."""

import time
from typing import NamedTuple

from Orange.data import Table
from Orange.widgets.utils.concurrent import TaskState

from ...logic.history import Generation, Progress
from ...orange.classifier import DeepRuleClassifier
from ...orange.learners.base import FormulaLearner

_SECONDS_BETWEEN_NEWS = 0.15


class News(NamedTuple):
    """A fit's progress, with all generations that ended since the last news."""

    done: float
    status: str
    generations: list[Generation]


class Fit(NamedTuple):
    model: DeepRuleClassifier
    #: Written here, as a large model's text would hold up the canvas.
    text: str


class _Cancelled(Exception):
    pass


def fit(learner: FormulaLearner, data: Table, state: TaskState) -> Fit | None:
    """Sends `News` at a pace that the canvas can follow, however often the search reports."""
    generations: list[Generation] = []
    due = 0.0

    def report(progress: Progress) -> None:
        nonlocal generations, due
        if state.is_interruption_requested():
            raise _Cancelled
        if progress.generation is not None:
            generations.append(progress.generation)
        if time.monotonic() >= due:
            state.set_partial_result(News(progress.done, progress.status, generations))
            generations, due = [], time.monotonic() + _SECONDS_BETWEEN_NEWS

    try:
        model = learner(data, report=report)
    except _Cancelled:
        return None
    return Fit(model, str(model))
