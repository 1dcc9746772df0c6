"""The menu of a model's exports."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QFileDialog, QMenu, QWidget

from ...core.files import write_whole
from ...formats.sql import DIALECTS
from ...logic.text import label_text, name_text
from ...orange.classifier import DeepRuleClassifier
from .picture import Picture
from .spreadsheet_dialog import SpreadsheetDialog

# Of more classes than this, only the probability of the one in focus is offered.
_MOST_CLASSES = 8


class ExportMenu(QMenu):
    """An export is made before its file is asked for, so a refusal comes first."""

    #: What went wrong, or None.
    finished = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._folder = Path.home()

    def offer(self, picture: Picture | None) -> None:
        for action in self.actions():
            if action.menu():
                action.menu().deleteLater()
        self.clear()
        if picture is None:
            return
        model = picture.model
        self.addAction("Text…", partial(self._save, model, "Text", "txt"))
        sql, sheet = self.addMenu("SQL"), self.addMenu("Spreadsheet Formula")
        for title, options in _results(picture):
            # In a menu, one ampersand marks a shortcut.
            title = " ".join(title.replace("&", "&&").split())
            dialects = sql.addMenu(title)
            for dialect, name in DIALECTS.items():
                save = partial(self._save, model, "SQL", "sql", dialect=dialect, **options)
                dialects.addAction(f"{name}…", save)
            sheet.addAction(f"{title}…", partial(self._show_formula, picture, options))
        self.addAction("Python…", partial(self._save, model, "Python", "py"))
        self.addAction("JSON…", partial(self._save, model, "JSON", "json"))

    def _save(self, model: DeepRuleClassifier, name: str, suffix: str, **options: Any) -> None:
        try:
            text = model.export(f".{suffix}", **options)
            if path := self._ask(name, suffix):
                write_whole(path, text)
        except (ValueError, OSError) as error:
            self.finished.emit(error)
        else:
            self.finished.emit(None)

    def _ask(self, name: str, suffix: str) -> str | None:
        dialog = QFileDialog(self.parentWidget(), f"Export as {name}", str(self._folder))
        dialog.setAcceptMode(QFileDialog.AcceptSave)
        dialog.setNameFilter(f"{name} (*.{suffix})")
        # The dialog adds the suffix itself, so that it asks before that file is replaced.
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"rules.{suffix}")
        path = dialog.selectedFiles()[0] if dialog.exec() else None
        if path:
            self._folder = Path(path).parent
        dialog.deleteLater()
        return path

    def _show_formula(self, picture: Picture, options: dict[str, Any]) -> None:
        dialog = SpreadsheetDialog(picture, options, self.parentWidget())
        dialog.exec()
        dialog.deleteLater()


def _results(picture: Picture) -> Iterator[tuple[str, dict[str, Any]]]:
    """What an expression can give, and the arguments that ask for it."""
    outline = picture.outline
    classes = outline.rules.classes
    if len(classes) > _MOST_CLASSES:
        classes = (classes[picture.stated(outline.branches[0])],)
    yield "Class", {}
    for label in classes:
        yield f"Probability of {label_text(label)}", {"probability_of": label}
    for score in outline.scores:
        yield f"Points of {name_text(score.name)}", {"score": score.name}
    yield "Branch", {"branch": True}
