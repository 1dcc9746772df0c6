"""How the widgets run their work on another thread."""

from collections.abc import Callable
from typing import Any

from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin


class BackgroundMixin(ConcurrentWidgetMixin):
    def start(self, task: Callable[..., Any], *args: Any) -> None:
        super().start(task, *args)
        # Orange would keep every task, and so its tables, as long as the widget lives.
        self.task.watcher.done.connect(self.task.deleteLater)
