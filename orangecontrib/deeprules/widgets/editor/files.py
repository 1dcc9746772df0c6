"""Opening and saving rules."""

from contextlib import suppress
from pathlib import Path

from AnyQt.QtWidgets import QFileDialog, QWidget

from ...core.files import write_whole
from ...formats.json.document import MAX_JSON_LENGTH
from ...logic.parse import MAX_LENGTH
from ...orange.classifier import DeepRuleClassifier
from .draft import Aim, Draft, Sheet, Start, has_figures

_TEXT, _JSON = "Text (*.txt)", "JSON model (*.json)"


class Dialogs:
    """They open where the last one left off."""

    def __init__(self, parent: QWidget) -> None:
        self._parent, self._folder = parent, Path.home()

    def ask_to_open(self) -> str | None:
        dialog = QFileDialog(self._parent, "Open a Rule", str(self._folder))
        dialog.setFileMode(QFileDialog.ExistingFile)
        dialog.setNameFilters(["Rules (*.txt *.json)", "All files (*)"])
        return self._ask(dialog)

    def ask_to_save(self, has_model: bool) -> str | None:
        dialog = QFileDialog(self._parent, "Save the Rule", str(self._folder))
        dialog.setAcceptMode(QFileDialog.AcceptSave)
        dialog.setNameFilters([_TEXT, _JSON] if has_model else [_TEXT])
        # The dialog adds the suffix itself, so that it asks before that file is replaced.
        dialog.setDefaultSuffix("txt")
        dialog.filterSelected.connect(
            lambda chosen: dialog.setDefaultSuffix("json" if chosen == _JSON else "txt")
        )
        dialog.selectFile("rule")
        return self._ask(dialog)

    def _ask(self, dialog: QFileDialog) -> str | None:
        path = dialog.selectedFiles()[0] if dialog.exec() else None
        dialog.deleteLater()
        if path:
            self._folder = Path(path).parent
        return path


def open_rule(path: str, sheet: Sheet | None) -> Start:
    """Raises an OSError, or a ValueError for a file that is damaged, no text or too long."""
    if _is_json(path):
        return Start.of(DeepRuleClassifier.from_json(_read(path, MAX_JSON_LENGTH)))
    text = _read(path, MAX_LENGTH)
    if sheet is not None and has_figures(text):
        with suppress(ValueError):  # The editor will show the slip.
            return Start.of(Draft(text, sheet, Aim()).model)
    return Start(text)


def save_rule(path: str, text: str, draft: Draft | None) -> None:
    """A text file gets the text as it was typed, valid or not."""
    if not _is_json(path):
        write_whole(path, text.rstrip("\n") + "\n")
    elif draft is None:
        raise ValueError("Only a valid rule, with data, can be saved as JSON.")
    else:
        draft.model.save(path)


def _is_json(path: str) -> bool:
    return Path(path).suffix.lower() == ".json"


def _read(path: str, limit: int) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise ValueError("It is not UTF-8 text. Save it again as UTF-8.") from None
    if len(text) > limit:
        raise ValueError(f"It is longer than the limit of {limit:,} characters.")
    return text
