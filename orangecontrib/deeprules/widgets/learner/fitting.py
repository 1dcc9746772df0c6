"""What runs on the widget's worker thread."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from Orange.data import Table
from Orange.widgets.utils.concurrent import TaskState

from ...learners.base import FormulaLearner
from ...logic.history import Generation, Progress
from ...model import DeepRuleClassifier

_SECONDS_BETWEEN_NEWS = 0.15

_compiled: set[type] = set()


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


@contextmanager
def _short_collections(kind: type) -> Iterator[None]:
    """Hide the canvas's objects from the garbage collector during a learner's first fit.

    Importing Numba and compiling set off several full collections, and each would stop all threads
    for as long as it takes to visit every object of Orange's.
    """
    if kind in _compiled:
        yield
        return
    gc.freeze()
    try:
        yield
        _compiled.add(kind)
    finally:
        gc.unfreeze()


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
        with _short_collections(type(learner)):
            model = learner(data, report=report)
    except _Cancelled:
        return None
    return Fit(model, str(model))
