"""The default search's upper pane: the frontier, found in the background."""

from AnyQt.QtCore import Signal
from AnyQt.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget
from orangewidget.utils.combobox import ComboBox

from ...core.frontier import Frontier, Point
from ...logic.rules import DecisionList
from .fitting import Sizes, find_sizes
from .request import RequestPane
from .sizes_plot import SizesPlot


class SizesPane(RequestPane):
    measure_changed = Signal(str)

    def __init__(self) -> None:
        self.plot = SizesPlot()
        self.measure_combo = ComboBox(accessibleName="Measure")
        self.measure_combo.setSizeAdjustPolicy(ComboBox.AdjustToContents)
        self.measure_combo.activated.connect(self._change_measure)
        hint = QLabel("Cross-validated. Click a point to use its model.")
        hint.setToolTip(
            "<p>Bars show one standard error. The suggested model is the smallest within one "
            "standard error of the best.</p>"
        )
        hint.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
        content = QWidget()
        header = QHBoxLayout()
        header.addWidget(self.measure_combo)
        header.addWidget(hint, stretch=1)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(header)
        layout.addWidget(self.plot)
        super().__init__(
            content,
            find_sizes,
            "Cross-validating models of other sizes…",
            "Models of other sizes were not tried.",
            "Try Them",
        )
        self.result: Sizes | None
        #: The measure to show, if the frontier has it.
        self.preferred: str | None = None
        self._sent: DecisionList | None = None

    @property
    def frontier(self) -> Frontier | None:
        return self.result and self.result.frontier

    @property
    def current(self) -> Point | None:
        """The point of the model that is sent."""
        return next((p for p in self.frontier or () if p.model.rules == self._sent), None)

    def mark_sent(self, rules: DecisionList | None) -> None:
        self._sent = rules
        point = self.current
        self.plot.mark_current(self.frontier.index(point) if self.frontier and point else None)

    def show_result(self) -> None:
        measures = self.frontier.measures if self.frontier else []
        self.measure_combo.clear()
        self.measure_combo.addItems(measures)
        if self.preferred in measures:
            self.measure_combo.setCurrentText(self.preferred)
        self._draw()

    def _change_measure(self) -> None:
        self.preferred = self.measure_combo.currentText()
        self.measure_changed.emit(self.preferred)
        self._draw()

    def _draw(self) -> None:
        self.plot.draw(self.result, self.measure_combo.currentText())
        self.mark_sent(self._sent)
