"""What stands beside the drawing: the formula's text, and a row's explanation."""

import re
from bisect import bisect_left

import numpy as np
from AnyQt.QtCore import QModelIndex, QSignalBlocker, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QFont, QFontDatabase, QSyntaxHighlighter, QTextCharFormat, QTextCursor
from AnyQt.QtWidgets import (
    QHeaderView,
    QLabel,
    QSplitter,
    QTableView,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from .picture import Picture, counted
from .row_list import RowList
from .theme import Theme
from .tooltips import explanation_html

_QUOTED_OR_KEYWORD = re.compile(
    r'"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`'
    r"|\b(IF|THEN|ELSE|ALWAYS|WHERE|AND|OR|at least \d+ of)\b"
)
# Bold keywords and hanging lines would stall the window in a longer text.
_LONGEST_DRESSED = 100_000
_DEEPEST_HANG = 24


class _Keywords(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Bold)
        # Qt counts a character beyond 16 bits as two.
        for match in _QUOTED_OR_KEYWORD.finditer(re.sub("[\U00010000-\U0010ffff]", "__", text)):
            if match[1]:
                self.setFormat(match.start(), len(match[1]), bold)


class FormulaText(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        font = QFontDatabase.systemFont(QFontDatabase.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * 0.95)
        self.setFont(font)
        self._keywords = _Keywords(self)

    def show_text(self, text: str) -> None:
        is_dressed = len(text) <= _LONGEST_DRESSED
        self._keywords.setDocument(self.document() if is_dressed else None)
        # Half the indentation leaves deep formulas room in a narrow panel.
        self.setPlainText(re.sub(r"(?m)^( +)\1", r"\1", text))
        if is_dressed:
            self._hang_lines()

    def _hang_lines(self) -> None:
        """What is left of a line that is too long goes on under its start, not at the margin."""
        cursor, block = QTextCursor(self.document()), self.document().begin()
        space = self.fontMetrics().horizontalAdvance(" ")
        cursor.beginEditBlock()
        while block.isValid():
            line, style = block.text(), block.blockFormat()
            style.setLeftMargin(space * min(len(line) - len(line.lstrip()) + 4, _DEEPEST_HANG))
            style.setTextIndent(-style.leftMargin())
            cursor.setPosition(block.position())
            cursor.setBlockFormat(style)
            block = block.next()
        cursor.endEditBlock()


class RowPanel(QSplitter):
    """An explanation, over the list of rows to pick from."""

    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(Qt.Vertical, childrenCollapsible=False)
        self.explanation = QTextEdit(readOnly=True)
        self.caption = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        self.list = RowList(self)
        self.table = QTableView(wordWrap=False, alternatingRowColors=True, tabKeyNavigation=False)
        self.table.setSelectionBehavior(QTableView.SelectRows)
        self.table.setSelectionMode(QTableView.SingleSelection)
        self.table.setHorizontalScrollMode(QTableView.ScrollPerPixel)
        self.table.setModel(self.list)
        self.table.horizontalHeader().setResizeContentsPrecision(30)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.Fixed)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.selectionModel().currentRowChanged.connect(self._pick)
        self._picker = QWidget()
        layout = QVBoxLayout(self._picker)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.caption)
        layout.addWidget(self.table)
        self.addWidget(self.explanation)
        self.addWidget(self._picker)

    def list_rows(self, picture: Picture | None, rows: np.ndarray | None) -> None:
        """List the rows of the selected nodes, or all if there are none."""
        self.list.set_rows(picture, rows)
        among = "" if rows is None else " of the selection"
        self.caption.setText(f"Pick from {counted(len(self.list.rows), 'row')}{among}:")
        self.table.resizeColumnsToContents()
        self.show_trace(picture)

    def show_trace(self, picture: Picture | None) -> None:
        trace = picture.trace if picture else None
        self.explanation.setHtml(explanation_html(trace, Theme(self.palette())) if trace else "")
        rows = self.list.rows
        position = bisect_left(rows, trace.row) if trace else len(rows)
        with QSignalBlocker(self):
            if trace and position < len(rows) and rows[position] == trace.row:
                self.table.selectRow(position)
            else:
                self.table.selectionModel().clear()

    def _pick(self, current: QModelIndex) -> None:
        if current.isValid():
            self.row_picked.emit(int(self.list.rows[current.row()]))
