"""The editor's window: the text and the confusion table, beside the drawing and the node."""

from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtGui import QBrush, QKeySequence, QPalette
from AnyQt.QtWidgets import (
    QAction,
    QGraphicsOpacityEffect,
    QHBoxLayout,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from ..confusion import ConfusionTable
from ..viewer.embedded import ModelDrawing
from ..viewer.theme import Hue, Theme
from .node_panel import NodePanel, button, plain_label
from .text_edit import RuleEdit

_EXAMPLE = """Type a rule, such as

IF age > 60 AND (smoker = yes OR pulse >= 100)
THEN high
ELSE low

Ctrl+Space lists the columns and their labels."""
_STALE_OPACITY = 0.4


class Form(QSplitter):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Horizontal, parent, childrenCollapsible=False)
        self.editor = RuleEdit()
        self.editor.setPlaceholderText(_EXAMPLE)
        self.status = plain_label()
        self.status.setWordWrap(True)
        self.status.setAlignment(Qt.AlignTop)
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.status.setIndent(3)
        self.confusion = ConfusionTable()
        self._dimmer = QGraphicsOpacityEffect(self, opacity=_STALE_OPACITY, enabled=False)
        self.confusion.setGraphicsEffect(self._dimmer)
        self.drawing = ModelDrawing()
        self.drawing.setAccessibleName("Drawing of the rule")
        self.drawing.placeholder = "The rule is drawn here."
        self.panel = NodePanel()
        self.drop = QAction(self, shortcut=QKeySequence.Delete, shortcutContext=Qt.WidgetShortcut)
        self.drawing.addAction(self.drop)

        right = QSplitter(Qt.Vertical, childrenCollapsible=False)
        right.addWidget(self.drawing)
        right.addWidget(self.panel)
        right.setStretchFactor(0, 1)
        right.setSizes([440, 190])
        self._add_side(self._text_bar(), self.editor, self.status, self.confusion)
        self._add_side(self._search_bar(), right)
        self.setSizes([420, 780])
        self._choose_inks()

    def _add_side(self, bar: QHBoxLayout, main: QWidget, *others: QWidget) -> None:
        side = QWidget()
        layout = QVBoxLayout(side)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(bar)
        layout.addWidget(main, 1)
        for widget in others:
            layout.addWidget(widget)
        self.addWidget(side)

    def _text_bar(self) -> QHBoxLayout:
        editor = self.editor
        self.open = button("Open…", "Open a text or a JSON model")
        self.save = button("Save…", "Save the text, or the model as JSON")
        self.undo, self.redo = button("Undo", "Undo the last edit"), button("Redo", "Redo it")
        for own, act, keys, available in (
            (self.undo, editor.undo, QKeySequence.Undo, editor.undoAvailable),
            (self.redo, editor.redo, QKeySequence.Redo, editor.redoAvailable),
        ):
            own.setEnabled(False)
            own.clicked.connect(act)
            available.connect(own.setEnabled)
            action = QAction(self, triggered=act)
            action.setShortcuts(keys)
            self.addAction(action)
        bar = QHBoxLayout()
        bar.addWidget(self.open)
        bar.addWidget(self.save)
        bar.addStretch()
        bar.addWidget(self.undo)
        bar.addWidget(self.redo)
        return bar

    def _search_bar(self) -> QHBoxLayout:
        self.improve = button(
            "Improve", "Search for a better rule from this one, keeping what is locked"
        )
        self.reset = button("Reset to Input", "Replace the text with that of the Model input")
        bar = QHBoxLayout()
        bar.addWidget(self.improve)
        bar.addWidget(self.reset)
        bar.addStretch()
        for tool in self.drawing.zoom_buttons():
            bar.addWidget(tool)
        return bar

    def show_status(self, text: str, is_slip: bool = False) -> None:
        self.status.setText(text)
        self.status.setForegroundRole(QPalette.BrightText if is_slip else QPalette.PlaceholderText)

    def show_staleness(self, is_stale: bool) -> None:
        """While the text is invalid, what was shown of the last valid one stays, dimmed."""
        veil = self.palette().color(QPalette.Active, QPalette.Base)
        veil.setAlphaF(1 - _STALE_OPACITY)
        self.drawing.setForegroundBrush(QBrush(veil) if is_stale else QBrush())
        self.drawing.setEnabled(not is_stale)
        self._dimmer.setEnabled(is_stale)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self._choose_inks()

    def _choose_inks(self) -> None:
        """Orange's dark palette leaves placeholders black."""
        theme, inks = Theme(self.palette(), QPalette.Window), QPalette()
        inks.setColor(QPalette.PlaceholderText, theme.faint_text)
        inks.setColor(QPalette.BrightText, theme.ink(Hue.FALSE))
        for index in range(self.count()):
            self.widget(index).setPalette(inks)
