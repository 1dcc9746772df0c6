"""A pane for a result that takes several fits: its progress, and a button to stop or start it."""

from collections.abc import Callable
from typing import Any

from AnyQt.QtCore import Qt, Signal
from AnyQt.QtWidgets import QLabel, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from ..background import SideJob
from .fitting import News, failure_text


class RequestPane(QStackedWidget):
    """Shows `content` once `work` has given a result. A subclass draws it in `show_result`."""

    result_changed = Signal()

    def __init__(
        self, content: QWidget, work: Callable[..., Any], working: str, waiting: str, action: str
    ) -> None:
        super().__init__()
        self._work, self._working, self._waiting, self._action = work, working, waiting, action
        self._arguments: tuple = ()
        self.result: Any = None
        self.job = SideJob(self)
        self.job.progressed.connect(self._show_news)
        self.job.finished.connect(self._set_result)
        self.job.failed.connect(self._show_failure)
        self.message = QLabel(textFormat=Qt.PlainText, wordWrap=True, alignment=Qt.AlignCenter)
        self.button = QPushButton(autoDefault=False, visible=False, clicked=self._stop_or_start)
        cover = QWidget()
        layout = QVBoxLayout(cover)
        layout.addStretch()
        layout.addWidget(self.message)
        layout.addWidget(self.button, alignment=Qt.AlignHCenter)
        layout.addStretch()
        self.addWidget(cover)
        self.addWidget(content)

    def offer(self, *arguments: Any) -> None:
        """Drop any result, and be ready to work on the arguments, if there are any."""
        self.job.cancel()
        self._arguments = arguments
        self._set_result(None)
        self._say(self._waiting if arguments else "", self._action)

    def start(self) -> None:
        self.job.start(self._work, *self._arguments)
        self._say(self._working, "Stop")

    def show_result(self) -> None:
        raise NotImplementedError

    def _stop_or_start(self) -> None:
        if self.job.task is None:
            self.start()
        else:
            self.offer(*self._arguments)

    def _show_news(self, news: News) -> None:
        self.message.setText(f"{self._working} {news.done:.0%}")

    def _show_failure(self, error: Exception) -> None:
        self._say(f"Learning from a part of the rows failed. {failure_text(error)}", "Try Again")

    def _say(self, message: str, action: str) -> None:
        self.message.setText(message)
        self.button.setText(action)
        self.button.setVisible(bool(message))

    def _set_result(self, result: Any) -> None:
        self.result = result
        self.show_result()
        self.setCurrentIndex(int(result is not None))
        self.result_changed.emit()
