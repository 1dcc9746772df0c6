"""What can be done at the selected node."""

from collections.abc import Sequence
from html import escape

from AnyQt.QtCore import Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStackedLayout,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...core.editing import edits, thresholds
from ...core.editing.histogram import Histogram
from ...core.editing.suggestions import Suggestion
from ...core.editing.thresholds import Measured, Side
from ...core.outline import Node
from .threshold_plot import ThresholdPlot

_GAINS = {
    "rows": "Rows that it sets right, less those that it sets wrong",
    "weighted rows": "Rows that it sets right, less those that it sets wrong, "
    "by their weights and the cost of a miss",
    "bits": "No class can change here, so the gain is in the log loss of the probabilities",
}


def button(text: str, tip: str) -> QPushButton:
    return QPushButton(text, toolTip=tip, autoDefault=False)


def plain_label(text: str = "") -> QLabel:
    """It shows markup as it is, and its text does not widen the window."""
    label = QLabel(text, textFormat=Qt.PlainText)
    label.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
    return label


class ThresholdBox(QWidget):
    """The histogram, under fields in which its thresholds can be typed."""

    #: A side, and the text that was typed for it.
    typed = Signal(object, str)

    def __init__(self) -> None:
        super().__init__()
        self.plot, self._name = ThresholdPlot(), plain_label()
        self.fields = [QLineEdit(accessibleName="Threshold", maximumWidth=110) for _ in range(2)]
        self._signs = [QLabel(), QLabel()]
        bar, layout = QHBoxLayout(), QVBoxLayout(self)
        bar.addWidget(self._name, 1)
        for index, field in enumerate(self.fields):
            bar.addWidget(self._signs[index])
            bar.addWidget(field)
            field.editingFinished.connect(lambda index=index: self._on_typed(index))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(bar)
        layout.addWidget(self.plot)
        self.plot.dragged.connect(self._show_value)

    def show_threshold(
        self, formula: Measured, histogram: Histogram, colours: Sequence[QColor]
    ) -> None:
        self._write = thresholds.value_writer(formula)
        self.plot.show_threshold(formula, histogram, colours)
        self._name.setText(f"Threshold of {thresholds.scale_name(formula)}")
        sides = self.plot.sides
        is_point = len(sides) == 2 and sides[0].value == sides[1].value
        for index, (sign, field) in enumerate(zip(self._signs, self.fields, strict=True)):
            is_shown = index < len(sides) - is_point
            sign.setVisible(is_shown)
            field.setVisible(is_shown)
            if is_shown:
                sign.setText("=" if is_point else _sign(sides[index]))
                self._show_value(index, sides[index].value)

    def _show_value(self, index: int, value: float) -> None:
        field = self.fields[index if self.fields[index].isVisibleTo(self) else 0]
        field.setText(self._write(value))

    def _on_typed(self, index: int) -> None:
        field = self.fields[index]
        if field.isModified():
            field.setModified(False)
            self.typed.emit(self.plot.sides[index], field.text())


def _sign(side: Side) -> str:
    return (">≥" if side.is_lower else "<≤")[side.is_included]


class SuggestionBox(QWidget):
    taken = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.suggestions: Sequence[Suggestion] = ()
        self._caption = plain_label()
        self.take = button("Take", "Make the selected change")
        self.list = QTreeWidget(
            accessibleName="Best next conditions",
            rootIsDecorated=False,
            headerHidden=True,
            columnCount=2,
            uniformRowHeights=True,
        )
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeToContents)
        bar, layout = QHBoxLayout(), QVBoxLayout(self)
        bar.addWidget(self._caption, 1)
        bar.addWidget(self.take)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(bar)
        layout.addWidget(self.list)
        self.take.clicked.connect(self._take)
        self.list.itemDoubleClicked.connect(self._take)

    def show_suggestions(self, suggestions: Sequence[Suggestion] | None) -> None:
        """None means that they are still being sought."""
        self.suggestions = suggestions or ()
        is_hopeless = suggestions is not None and not suggestions
        self._caption.setText("No condition gains here" if is_hopeless else "Best next conditions")
        self.take.setEnabled(bool(suggestions))
        self.list.clear()
        for text, gain, unit, _ in self.suggestions:
            number = f"{gain:+,.{0 if unit == 'rows' else 1}f}"
            item = QTreeWidgetItem(
                self.list, [text, f"{number} {'row' if number == '+1' else unit}"]
            )
            item.setToolTip(0, f"<span style='white-space: pre'>{escape(text)}</span>")
            item.setToolTip(1, _GAINS[unit])
            item.setTextAlignment(1, Qt.AlignRight | Qt.AlignVCenter)
        self.list.setCurrentItem(self.list.topLevelItem(0))

    def _take(self) -> None:
        self.taken.emit(self.suggestions[self.list.currentIndex().row()])


class NodePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._title = plain_label()
        font = self._title.font()
        font.setBold(True)
        self._title.setFont(font)
        self.lock = button("Lock", "Keep this part as it is when improving")
        self.lock.setCheckable(True)
        self.lock.toggled.connect(lambda is_on: self.lock.setText("Locked" if is_on else "Lock"))
        self.rename = button("Rename…", "Give this part a name")
        self.drop = button("Drop", "Take this part out of the rule (Delete)")
        self.threshold, self.next = ThresholdBox(), SuggestionBox()
        self._hint = QLabel(
            "Select a node to drop it, lock it, name it or move its threshold,\n"
            "and to see the best next conditions.",
            alignment=Qt.AlignCenter,
            wordWrap=True,
        )
        self._hint.setForegroundRole(QPalette.PlaceholderText)
        self._tools = QWidget()
        bar, boxes, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self._tools)
        bar.addWidget(self._title, 1)
        for each in self.lock, self.rename, self.drop:
            bar.addWidget(each)
        boxes.setSpacing(12)
        boxes.addWidget(self.threshold, 1)
        boxes.addWidget(self.next, 1)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(bar)
        layout.addLayout(boxes)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._hint)
        self._pages.addWidget(self._tools)

    def show_node(self, node: Node | None, title: str = "", has_threshold: bool = False) -> None:
        self._pages.setCurrentWidget(self._tools if node else self._hint)
        self.next.show_suggestions(None)
        if node is None:
            return
        self._title.setText(title)
        self._title.setToolTip(f"<p>{escape(title)}</p>")
        for each in self.lock, self.rename, self.drop:
            each.setEnabled(edits.can_be_dropped(node))
        self.rename.setText("Rename…" if edits.definition_of(node) else "Name…")
        self.threshold.setVisible(has_threshold)
