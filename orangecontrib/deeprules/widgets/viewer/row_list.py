"""The list from which the user picks a row to explain."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import Any

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from AnyQt.QtWidgets import QApplication

from ...logic.formula import columns
from .picture import Picture
from .theme import Hue, Theme

_PAGE = 500
# Columns are made wide enough for this many cells in all, and for this many labels each.
_MEASURED_CELLS, _MEASURED = 10_000, 10


class RowList(QAbstractTableModel):
    """Each row's predicted and true class, its name if it has one, and the values in use."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        #: The rows' numbers in the data, ascending.
        self.rows: Sequence[int] | np.ndarray = ()
        self._picture: Picture | None = None
        self._variables: list = []
        self._predictions: dict[int, np.ndarray] = {}

    def set_rows(self, picture: Picture | None, rows: np.ndarray | None = None) -> None:
        """List some of a picture's rows, by default all."""
        self.beginResetModel()
        self._picture, self.rows, self._variables, self._predictions = picture, (), [], {}
        if picture and picture.data is not None:
            domain = picture.data.domain
            self.rows = range(len(picture.data)) if rows is None else rows
            # A table that is already preprocessed has the derived columns, and not their sources.
            used = columns(*picture.model.restated.formulas)
            if not all(name in domain for name in used):
                used += columns(*picture.outline.rules.formulas)
            labels = [variable.name for variable in domain.metas if variable.is_string][:1]
            names = dict.fromkeys([picture.model.domain.class_var.name, *labels, *used])
            self._variables = [domain[name] for name in names if name in domain]
        self.endResetModel()

    def longest_texts(self) -> Iterator[list[str]]:
        """For each column, the texts to make room for: labels, or else the first rows' values."""
        assert self._picture and self._picture.data is not None
        page = self._picture.data[
            np.asarray(self.rows[: _MEASURED_CELLS // self.columnCount() + 1], np.intp)
        ]
        yield nlargest(_MEASURED, self._picture.outline.rules.classes, key=len)
        for variable in self._variables:
            if variable.is_discrete:
                texts = variable.values
            else:
                texts = map(variable.str_val, page.get_column(variable))
            yield nlargest(_MEASURED, texts, key=len)

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return 1 + len(self._variables)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role != Qt.DisplayRole:
            return None
        if orientation == Qt.Vertical:
            return str(self.rows[section] + 1)
        return self._variables[section - 1].name if section else "Predicted"

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if role == Qt.DisplayRole:
            return self._cell(index.row(), index.column())
        if role == Qt.ForegroundRole and index.column() == 0 and self._is_wrong(index.row()):
            return Theme(QApplication.palette()).ink(Hue.FALSE)
        return None

    def _cell(self, position: int, column: int) -> str:
        assert self._picture and self._picture.data is not None
        model, data = self._picture.model, self._picture.data
        if column:
            return str(data[int(self.rows[position]), self._variables[column - 1]])
        page, offset = divmod(position, _PAGE)
        if page not in self._predictions:
            rows = np.asarray(self.rows[page * _PAGE : (page + 1) * _PAGE])
            self._predictions[page] = model.predict_labels(data[rows])
        return self._predictions[page][offset]

    def _is_wrong(self, position: int) -> bool:
        assert self._picture and self._picture.data is not None
        model, row = self._picture.model, int(self.rows[position])
        (number,) = model.class_numbers(self._picture.data[row : row + 1])
        classes = model.rules.classes
        return number < len(classes) and classes[number] != self._cell(position, 0)
