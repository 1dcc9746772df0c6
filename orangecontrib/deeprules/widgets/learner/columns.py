"""One list of columns, for the learner's `directions` and `ordered`."""

from typing import Any

from AnyQt.QtCore import QSortFilterProxyModel, Qt
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QLabel,
    QLineEdit,
    QListView,
    QRadioButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Variable
from Orange.widgets.utils.itemmodels import VariableListModel
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner

from ...logic.text import label_text

_DIRECTIONS = {None: "May move either way", "up": "Never falls  ↗", "down": "Never rises  ↘"}
#: After the name of a column that has something set. A direction implies an order.
_MARKS = {None: "(ordered)", "up": "↗", "down": "↘"}
_SHOWN_CHARACTERS = 120


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _label() -> QLabel:
    label = QLabel(textFormat=Qt.PlainText, wordWrap=True)
    label.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
    return label


class _Columns(VariableListModel):
    """The widget's settings name columns of any table. Here they apply to those of one."""

    def __init__(self, master: OWBaseLearner) -> None:
        super().__init__()
        self._master = master

    def is_ordered(self, column: Variable) -> bool:
        return column.is_discrete and column.name in self._master.ordered

    def can_grow(self, column: Variable) -> bool:
        return column.is_continuous or self.is_ordered(column)

    def direction(self, column: Variable) -> str | None:
        return self._master.directions.get(column.name) if self.can_grow(column) else None

    def words(self, column: Variable) -> str:
        """What is set for a column."""
        return ", ".join(
            filter(None, ["ordered" * self.is_ordered(column), self.direction(column)])
        )

    def data(self, index: Any, role: int = Qt.DisplayRole) -> Any:
        column = self[index.row()] if index.isValid() else None
        if column is not None and role in (Qt.DisplayRole, Qt.FontRole) and self.words(column):
            bold = QFont()
            bold.setBold(True)
            return (
                bold if role == Qt.FontRole else f"{column.name} {_MARKS[self.direction(column)]}"
            )
        return super().data(index, role)


class ColumnList(QWidget):
    """What is set for a column that the data lacks is kept, and waits for data that has it."""

    def __init__(self, master: OWBaseLearner) -> None:
        super().__init__()
        self._master = master
        self._columns = _Columns(master)
        self._shown = QSortFilterProxyModel(self, filterCaseSensitivity=Qt.CaseInsensitive)
        self._shown.setSourceModel(self._columns)
        search = QLineEdit(placeholderText="Filter…", clearButtonEnabled=True)
        search.textChanged.connect(self._shown.setFilterFixedString)
        self.view = QListView(uniformItemSizes=True, accessibleName="Columns")
        self.view.setSelectionMode(QListView.ExtendedSelection)
        self.view.setEditTriggers(QListView.NoEditTriggers)
        self.view.setTextElideMode(Qt.ElideMiddle)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.view.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Ignored)
        self.view.setModel(self._shown)
        self.view.selectionModel().selectionChanged.connect(self._show_selected)
        self.ordered = QCheckBox("Labels are in order", clicked=self._set_ordered)
        self.ordered.setToolTip(
            "<p>Allows ≤ and ≥, and a direction. Edit Domain reorders labels.</p>"
        )
        self._order, self._heading = _label(), _label()
        self.directions = {way: QRadioButton(text) for way, text in _DIRECTIONS.items()}
        self._group = QButtonGroup(self, buttonClicked=self._set_direction)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        for part in (
            search,
            self.view,
            self._heading,
            *self.directions.values(),
            self.ordered,
            self._order,
        ):
            layout.addWidget(part)
        layout.setStretchFactor(self.view, 1)
        for button in self.directions.values():
            self._group.addButton(button)

    def offer(self, domain: Domain | None) -> None:
        """Without a domain, the columns are those that have something set."""
        master = self._master
        columns = [
            (DiscreteVariable if name in master.ordered else ContinuousVariable)(name)
            for name in dict.fromkeys([*master.ordered, *master.directions])
        ]
        self._columns[:] = columns if domain is None else domain.attributes
        self._show_selected()

    def name_target(self, label: str | None) -> None:
        target = "the target class" if label is None else _cut(label_text(label), 24)
        self._heading.setText(f"As the column grows, the probability of {target}:")

    def parameters(self) -> dict[str, Any]:
        columns = self._columns
        directions = {each.name: way for each in columns if (way := columns.direction(each))}
        ordered = [each.name for each in columns if columns.is_ordered(each)]
        return {"directions": directions or None, "ordered": ordered or None}

    def describe(self) -> list[str]:
        columns = self._columns
        return [f"{each.name} ({words})" for each in columns if (words := columns.words(each))]

    def unmatched(self) -> list[str]:
        """The saved names that apply to no column here."""
        matched = {each.name for each in self._columns if self._columns.words(each)}
        return sorted({*self._master.directions, *self._master.ordered} - matched)

    def _selected(self) -> list[Variable]:
        rows = self.view.selectionModel().selectedRows()
        return [self._columns[self._shown.mapToSource(row).row()] for row in rows]

    def _show_selected(self) -> None:
        selected = self._selected()
        labelled = [each for each in selected if each.is_discrete]
        self.ordered.setEnabled(bool(labelled))
        self.ordered.setChecked(bool(labelled) and all(map(self._columns.is_ordered, labelled)))
        order = " < ".join(labelled[0].values[:_SHOWN_CHARACTERS]) if len(labelled) == 1 else ""
        self._order.setText(_cut(order, _SHOWN_CHARACTERS) if selected else "Select a column.")
        self._order.setEnabled(self.ordered.isChecked())
        ways = set(map(self._columns.direction, selected))
        # An exclusive group would not let every button be off.
        self._group.setExclusive(False)
        for way, button in self.directions.items():
            button.setEnabled(bool(selected))
            button.setChecked(ways == {way})
        self._group.setExclusive(True)

    def _set_ordered(self, is_ordered: bool) -> None:
        names = {each.name for each in self._selected() if each.is_discrete}
        if is_ordered:
            self._store({}, {*self._master.ordered, *names})
        else:
            self._store(dict.fromkeys(names), {*self._master.ordered} - names)

    def _set_direction(self) -> None:
        """Labels can only grow in an order, so a direction gives them theirs."""
        way = next(way for way, button in self.directions.items() if button.isChecked())
        selected = self._selected()
        labelled = {each.name for each in selected if each.is_discrete and way}
        self._store({each.name: way for each in selected}, {*self._master.ordered, *labelled})

    def _store(self, changes: dict[str, str | None], ordered: set[str]) -> None:
        master = self._master
        master.directions = {
            name: way for name, way in (master.directions | changes).items() if way
        }
        master.ordered = sorted(ordered)
        self.view.viewport().update()
        self._show_selected()
        master.settings_changed()
