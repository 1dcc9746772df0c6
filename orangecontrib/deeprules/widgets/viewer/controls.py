"""The viewer's window: a bar of controls over the drawing, texts beside it, and rows below."""

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSpinBox,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ..confusion import ConfusionTable
from .explanation_panel import ExplanationPanel
from .export_menu import ExportMenu
from .interaction import InteractiveView
from .picture import Picture, counted
from .row_picker import RowPicker
from .scene import Drawing
from .text_panel import TextPanel
from .view import AS_FITS, UNLIMITED

_DEPTHS = {
    AS_FITS: "As fits",
    **{depth: counted(depth, "level") for depth in range(1, 10)},
    UNLIMITED: "Unlimited",
}


class Controls(QSplitter):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Vertical, parent, childrenCollapsible=False)
        self.drawing = Drawing(self)
        left, right = QWidget(), QWidget()
        self.view = InteractiveView(self.drawing, left)
        self.view.setAccessibleName("Drawing of the model")
        self.text, self.confusion = TextPanel(), ConfusionTable()
        self.explanation, self.row_picker = ExplanationPanel(right), RowPicker()
        self.explanation.hide()
        self.texts = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self.texts.addTab(self.text, "Model")
        sides = QSplitter(Qt.Horizontal)
        for side, bar, body in (
            (left, self._view_bar(), self.view),
            (right, self._text_bar(), self.texts),
        ):
            layout = QVBoxLayout(side)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(4)
            layout.addLayout(bar)
            layout.addWidget(body, 1)
            sides.addWidget(side)
        right.layout().addWidget(self.confusion)
        sides.setCollapsible(0, False)
        sides.setStretchFactor(0, 1)
        sides.setSizes([800, 330])
        self.addWidget(sides)
        self.addWidget(self.row_picker)
        self.setStretchFactor(0, 1)
        self.setSizes([560, 135])

    def _view_bar(self) -> QHBoxLayout:
        self.depth = QComboBox(toolTip="How many levels of each formula are open")
        for limit, name in _DEPTHS.items():
            self.depth.addItem(name, limit)
        self.target = QComboBox(
            toolTip="The class whose share, precision and recall the nodes show",
            sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
            minimumContentsLength=9,
            minimumWidth=50,
        )
        self.explain = QCheckBox("Explain row", toolTip="Show why one row gets its class")
        self.row = QSpinBox(minimum=1, keyboardTracking=False, alignment=Qt.AlignRight)
        bar = QHBoxLayout()
        bar.addStrut(self.depth.sizeHint().height() + 4)
        for caption, control in ("Depth:", self.depth), ("Class:", self.target):
            bar.addWidget(QLabel(caption))
            bar.addWidget(control)
            bar.addSpacing(6)
        bar.addWidget(self.explain)
        bar.addWidget(self.row)
        bar.addStretch()
        for button in self.view.zoom_buttons():
            bar.addWidget(button)
        return bar

    def _text_bar(self) -> QHBoxLayout:
        self.copy = QPushButton("Copy Text", toolTip="Copy the model's text", autoDefault=False)
        self.export = QPushButton("Export", autoDefault=False)
        self.export_menu = ExportMenu(self.export)
        self.export.setMenu(self.export_menu)
        bar = QHBoxLayout()
        bar.addStrut(self.depth.sizeHint().height() + 4)
        bar.addStretch()
        bar.addWidget(self.copy)
        bar.addWidget(self.export)
        return bar

    def show_picture(self, picture: Picture | None) -> None:
        """Offer the choices that a new picture allows."""
        self.text.show_model(picture.model if picture else None)
        self.target.clear()
        self.target.addItem("All")
        if picture:
            self.target.addItems(picture.outline.rules.classes)
            self.show_target(picture.target)
        for control in self.depth, self.target, self.copy, self.export:
            control.setEnabled(picture is not None)
        with QSignalBlocker(self.row):
            self.row.setValue(1)
        self.row_picker.list_rows(picture, None)
        self.show_figures(picture)

    def show_figures(self, picture: Picture | None) -> None:
        """Follow the counts, and the class in focus."""
        self.confusion.show_confusion(picture.confusion if picture else None)
        self.export_menu.offer(picture)

    def show_target(self, target: int | None) -> None:
        self.target.setCurrentIndex(0 if target is None else target + 1)

    def show_depth(self, limit: int) -> None:
        self.depth.setCurrentIndex(self.depth.findData(limit))

    def show_trace(self, picture: Picture | None) -> None:
        n_rows = len(picture.data) if picture and picture.data is not None else 0
        trace = picture.trace if picture else None
        self.explain.setEnabled(n_rows > 1)
        self.explain.setChecked(trace is not None)
        self.row.setEnabled(n_rows > 1 and trace is not None)
        with QSignalBlocker(self.row):
            self.row.setMaximum(max(1, n_rows))
            if trace:
                self.row.setValue(trace.row + 1)
        self.row_picker.setVisible(trace is not None)
        self.refresh()
        self.row_picker.show_trace(picture)
        if trace is None:
            self.texts.removeTab(1)
        elif self.texts.count() == 1:
            self.texts.setCurrentIndex(self.texts.addTab(self.explanation, "Explanation"))
        self.explanation.show_trace(trace)
