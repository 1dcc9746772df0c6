"""The picking of the row to explain."""

from bisect import bisect_left

import numpy as np
from AnyQt.QtCore import QModelIndex, QSignalBlocker, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QHeaderView, QLabel, QTableView, QVBoxLayout, QWidget

from .picture import Picture, counted
from .row_list import RowList

_CELL_PADDING, _WIDEST = 10, 600


class RowPicker(QWidget):
    """The rows to pick from, under a caption."""

    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.caption = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        self.list = RowList(self)
        self._is_measured = False
        self.table = QTableView(wordWrap=False, alternatingRowColors=True, tabKeyNavigation=False)
        self.table.setSelectionBehavior(QTableView.SelectRows)
        self.table.setSelectionMode(QTableView.SingleSelection)
        self.table.setHorizontalScrollMode(QTableView.ScrollPerPixel)
        self.table.setModel(self.list)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.verticalHeader().setHighlightSections(False)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.Fixed)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.selectionModel().currentRowChanged.connect(self._pick)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.caption)
        layout.addWidget(self.table)

    def list_rows(self, picture: Picture | None, rows: np.ndarray | None) -> None:
        """List the rows of the selected nodes, or all if there are none."""
        self.list.set_rows(picture, rows)
        self._is_measured = False
        among = "" if rows is None else " of the selection"
        self.caption.setText(f"Pick from {counted(len(self.list.rows), 'row')}{among}:")
        self.show_trace(picture)

    def show_trace(self, picture: Picture | None) -> None:
        trace = picture.trace if picture else None
        if trace and not self._is_measured:
            self._measure_columns()
        rows = self.list.rows
        position = bisect_left(rows, trace.row) if trace else len(rows)
        with QSignalBlocker(self):
            if trace and position < len(rows) and rows[position] == trace.row:
                self.table.selectRow(position)
            else:
                self.table.selectionModel().clear()

    def _measure_columns(self) -> None:
        """Qt would measure the rows in sight, and cut the longer labels further down."""
        header, metrics = self.table.horizontalHeader(), self.table.fontMetrics()
        for column, texts in enumerate(self.list.longest_texts()):
            widths = (metrics.horizontalAdvance(text) + _CELL_PADDING for text in texts)
            header.resizeSection(
                column, min(max([header.sectionSizeHint(column), *widths]), _WIDEST)
            )
        self._is_measured = True

    def _pick(self, current: QModelIndex) -> None:
        if current.isValid():
            self.row_picked.emit(int(self.list.rows[current.row()]))
