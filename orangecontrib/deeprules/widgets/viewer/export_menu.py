"""Asking where to export a model."""

from functools import partial
from pathlib import Path

from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QFileDialog, QMenu, QWidget

_FORMATS = {"txt": "Text", "sql": "SQL", "py": "Python", "json": "JSON"}


class ExportMenu(QMenu):
    path_chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._folder = Path.home()
        for suffix, name in _FORMATS.items():
            self.addAction(f"{name}…", partial(self._ask, suffix))

    def _ask(self, suffix: str) -> None:
        name = _FORMATS[suffix]
        dialog = QFileDialog(self.parentWidget(), f"Export as {name}", str(self._folder))
        dialog.setAcceptMode(QFileDialog.AcceptSave)
        dialog.setNameFilter(f"{name} (*.{suffix})")
        # The dialog adds the suffix itself, so that it asks before that file is replaced.
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"rules.{suffix}")
        if dialog.exec():
            path = dialog.selectedFiles()[0]
            self._folder = Path(path).parent
            self.path_chosen.emit(path)
        dialog.deleteLater()
