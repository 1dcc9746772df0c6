"""Each generation's ten best formulas."""

from collections.abc import Sequence

from AnyQt.QtCore import Qt, QTimer, Signal
from AnyQt.QtGui import QFontDatabase
from AnyQt.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QPlainTextEdit,
    QSlider,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...logic.formula import count_conditions
from ...logic.history import Generation
from ...logic.text import formula_line, formula_text
from .fitting import Fit

_SHOWN_CHARACTERS = 200
_FIGURES = {
    "Fitness": "By the chosen metric.",
    "Positives": "Covered training rows of the class, of those that earlier branches leave.",
    "Negatives": "Covered training rows of other classes, of those that earlier branches leave.",
    "Conditions": "The formula's size.",
}


def formula_view(placeholder: str = "") -> QPlainTextEdit:
    view = QPlainTextEdit(readOnly=True, placeholderText=placeholder)
    view.setLineWrapMode(QPlainTextEdit.NoWrap)
    view.setFont(QFontDatabase.systemFont(QFontDatabase.FixedFont))
    return view


class BestFormulas(QWidget):
    """Lists how each formula starts, and writes out only the one that the user picks."""

    generation_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._fit: Fit | None = None
        self._generations: Sequence[Generation] = ()
        self.label = QLabel()
        self.label.setMinimumWidth(self.fontMetrics().horizontalAdvance("Generation 000"))
        self.slider = QSlider(Qt.Horizontal, pageStep=1, accessibleName="Generation")
        self.slider.valueChanged.connect(self._list_formulas)
        self.table = QTreeWidget(rootIsDecorated=False, uniformRowHeights=True)
        self.table.setAlternatingRowColors(True)
        self.table.setHeaderLabels([*_FIGURES, "Formula"])
        for column, tip in enumerate(_FIGURES.values()):
            self.table.headerItem().setToolTip(column, tip)
            self.table.header().setSectionResizeMode(column, QHeaderView.ResizeToContents)
        self.table.itemSelectionChanged.connect(self._write_formula)
        self.text = formula_view("Select a formula to read all of it.")
        # One formula for each turn of the event loop, as ten huge ones would hold up the canvas.
        self._lister = QTimer(self, singleShot=True, timeout=self._list_next)

        chooser = QHBoxLayout()
        chooser.addWidget(self.label)
        chooser.addWidget(self.slider)
        splitter = QSplitter(Qt.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self.text)
        splitter.setSizes([300, 160])
        layout = QVBoxLayout(self)
        layout.addLayout(chooser)
        layout.addWidget(splitter)

    @property
    def generation(self) -> Generation | None:
        return self._generations[self.slider.value()] if self._generations else None

    def set_generations(self, fit: Fit | None, generations: Sequence[Generation]) -> None:
        """Offer these generations, and show the last. Only a model can word them in raw units."""
        self._fit, self._generations = fit, generations if fit else ()
        last = max(len(self._generations) - 1, 0)
        self.slider.blockSignals(True)
        self.slider.setRange(0, last)
        self.slider.setValue(last)
        self.slider.blockSignals(False)
        self.slider.setEnabled(last > 0)
        self._list_formulas()

    def _list_formulas(self) -> None:
        generation = self.generation
        self.label.setText(f"Generation {generation.number}" if generation else "Generation")
        self.table.clear()
        self.text.clear()
        self._lister.start()
        self.generation_changed.emit()

    def _list_next(self) -> None:
        row = self.table.topLevelItemCount()
        if self._fit and self.generation and row < len(self.generation.best):
            formula, fitness = self.generation.best[row]
            start = formula_line(self._fit.model.restate(formula), _SHOWN_CHARACTERS)
            negatives, positives = self._fit.coverage[self.generation.target, formula]
            counts = (f"{n:,}" for n in (positives, negatives, count_conditions(formula)))
            item = QTreeWidgetItem([f"{fitness:.4f}", *counts, start])
            for column in range(len(_FIGURES)):
                item.setTextAlignment(column, Qt.AlignRight | Qt.AlignVCenter)
            self.table.addTopLevelItem(item)
            self._lister.start()

    def _write_formula(self) -> None:
        rows = self.table.selectionModel().selectedRows()
        if rows and self._fit and self.generation:
            formula = self.generation.best[rows[0].row()].formula
            self.text.setPlainText(formula_text(self._fit.model.restate(formula)))
