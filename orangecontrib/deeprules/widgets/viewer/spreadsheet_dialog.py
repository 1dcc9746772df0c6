"""The dialog that gives a model as one cell's formula, for the user's own sheet."""

import re
from typing import Any

from AnyQt.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from ...logic.formula import columns
from .picture import Picture

_LAST_ROW = 1_048_576


class SpreadsheetDialog(QDialog):
    """The formula follows the header as it is typed or pasted, or says why there is none."""

    def __init__(self, picture: Picture, options: dict[str, Any], parent: QWidget) -> None:
        super().__init__(parent, windowTitle="Spreadsheet Formula")
        self._model, self._options = picture.model, options
        self._formula = ""
        self.header = QPlainTextEdit("\n".join(_likely_header(picture)), tabChangesFocus=True)
        self.header.setToolTip("A name on each line, or the header row as copied from the sheet")
        self.row = QSpinBox(minimum=1, maximum=_LAST_ROW, value=2)
        self.formula = QPlainTextEdit(readOnly=True)
        buttons = QDialogButtonBox(QDialogButtonBox.Cancel, rejected=self.reject)
        self.copy = buttons.addButton("Copy Formula", QDialogButtonBox.AcceptRole)
        buttons.accepted.connect(self._copy)
        form = QFormLayout(self, rowWrapPolicy=QFormLayout.WrapAllRows)
        form.addRow("The sheet's columns, from A on. You can paste its header row:", self.header)
        form.addRow("The row that the formula will stand in:", self.row)
        form.addRow("Formula, to paste into a cell of that row and fill down:", self.formula)
        form.addRow(buttons)
        self.resize(560, 460)
        self.header.textChanged.connect(self._update)
        self.row.valueChanged.connect(self._update)
        self._update()

    def _update(self) -> None:
        # Qt's plain text would turn no-break spaces in names and labels into spaces.
        header = re.split("[\t\N{PARAGRAPH SEPARATOR}]", self.header.document().toRawText())
        try:
            self._formula = self._model.to_spreadsheet(
                header, row=self.row.value(), **self._options
            )
        except ValueError as error:
            self.formula.setPlainText(str(error))
            self.copy.setEnabled(False)
        else:
            self.formula.setPlainText(self._formula)
            self.copy.setEnabled(True)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._formula)
        self.accept()


def _likely_header(picture: Picture) -> list[str]:
    """The data's columns, and then any others that the formula needs."""
    own = [] if picture.data is None else [variable.name for variable in picture.data.domain]
    return list(dict.fromkeys([*own, *columns(*picture.model.restated.formulas)]))
