"""The model's text, beside the drawing."""

import re

from AnyQt.QtCore import QTimer
from AnyQt.QtGui import (
    QFont,
    QFontDatabase,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from AnyQt.QtWidgets import QTextEdit

from ...orange.classifier import DeepRuleClassifier

_QUOTED_OR_KEYWORD = re.compile(
    r'"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`'
    r"|\b(IF|THEN|ELSE|ALWAYS|WHERE|BLANKS|AND|OR|at least \d+ of|sum of points)\b"
)
# In characters.
_LEAST_WIDTH, _HANG, _DEEPEST_HANG = 30, 4, 24


class TextPanel(QTextEdit):
    """The text is broken anew for the width that it has."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        font = QFontDatabase.systemFont(QFontDatabase.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self._model: DeepRuleClassifier | None = None
        self._document: QTextDocument | None = None
        self._width = 0
        self._reflow_timer = QTimer(self, singleShot=True, interval=50, timeout=self._reflow)

    def show_model(self, model: DeepRuleClassifier | None) -> None:
        self._model, self._width = model, self._characters()
        # A document that is on show would be laid out again after each line.
        document = QTextDocument(self, undoRedoEnabled=False, defaultFont=self.font())
        cursor = QTextCursor(document)
        for number, line in enumerate(model.to_text(self._width).split("\n") if model else ()):
            if number:
                cursor.insertBlock()
            self._write(cursor, line)
        self.setDocument(document)
        if self._document:
            self._document.deleteLater()
        self._document = document

    def _write(self, cursor: QTextCursor, line: str) -> None:
        # Half the indentation leaves deep formulas room in a narrow panel.
        indent = (len(line) - len(line.lstrip(" "))) // 2
        line = line[indent:]
        # What is left of a line that is too long goes on under its start, not at the margin.
        hanging = QTextBlockFormat()
        space = self.fontMetrics().horizontalAdvance(" ")
        hanging.setLeftMargin(space * min(indent + _HANG, _DEEPEST_HANG))
        hanging.setTextIndent(-hanging.leftMargin())
        if line.startswith(("ELSE", "WHERE")):
            hanging.setTopMargin(space)
        cursor.setBlockFormat(hanging)
        plain, bold, written = QTextCharFormat(), QTextCharFormat(), 0
        bold.setFontWeight(QFont.Bold)
        if line.startswith("#"):
            plain.setForeground(self.palette().placeholderText())
            cursor.insertText(line, plain)
            return
        for match in _QUOTED_OR_KEYWORD.finditer(line):
            if match[1]:
                cursor.insertText(line[written : match.start()], plain)
                cursor.insertText(match[1], bold)
                written = match.end()
        cursor.insertText(line[written:], plain)

    def _characters(self) -> int:
        room = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        return max(_LEAST_WIDTH, room // self.fontMetrics().horizontalAdvance(" ") - 1)

    def _reflow(self) -> None:
        if self._characters() != self._width:
            self.show_model(self._model)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._reflow_timer.start()
