"""How the widgets run their work on another thread."""

from typing import Any

from AnyQt.QtCore import QObject, Signal
from Orange.widgets.utils.concurrent import ConcurrentMixin, ConcurrentWidgetMixin, TaskState


class _Forgetful(ConcurrentMixin):
    def _connect_signals(self, state: TaskState) -> None:
        super()._connect_signals(state)
        # Orange would keep every task, and so its tables, as long as the widget lives.
        state.watcher.done.connect(state.deleteLater)


class BackgroundMixin(_Forgetful, ConcurrentWidgetMixin):
    """For the work that a widget's outputs wait for."""


class SideJob(QObject, _Forgetful):
    """Work that holds up no output. A new start cancels the last, whose result never arrives."""

    progressed = Signal(object)
    finished = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        QObject.__init__(self, parent)
        ConcurrentMixin.__init__(self)

    def on_partial_result(self, result: Any) -> None:
        self.progressed.emit(result)

    def on_done(self, result: Any) -> None:
        self.finished.emit(result)

    def on_exception(self, error: Exception) -> None:
        self.failed.emit(error)
