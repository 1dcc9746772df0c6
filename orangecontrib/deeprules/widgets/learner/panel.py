"""The widget's main area: how the search goes, and what it found."""

from collections.abc import Iterable

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)
from orangewidget.utils.combobox import ComboBox

from ...logic.history import Generation
from ...orange.classifier import DeepRuleClassifier
from .best import BestFormulas, formula_view
from .fitting import Fit, News
from .plot import EvolutionPlot
from .runs import Runs

_SEARCHING = "Searching…"


class SearchPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._runs = Runs()
        self._model: DeepRuleClassifier | None = None
        self.status = QLabel(textFormat=Qt.PlainText)
        self.status.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
        self.stop_button = QPushButton("Stop", autoDefault=False)
        self.restart_button = QPushButton("Restart", autoDefault=False)
        self.run_combo = ComboBox(minimumContentsLength=12, toolTip="The class that is plotted.")
        self.run_combo.setSizeAdjustPolicy(ComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.run_combo.activated.connect(self._show_run)
        self._run_label = QLabel("Plot for:")
        self.plot = EvolutionPlot()
        self.text = formula_view()
        self.text.setFrameShape(QFrame.NoFrame)
        self.best = BestFormulas()
        self.tabs = QTabWidget(tabBarAutoHide=True)
        self.tabs.addTab(self.text, "Model")
        self.tabs.currentChanged.connect(self._mark_generation)
        self.best.generation_changed.connect(self._mark_generation)

        header = QHBoxLayout()
        header.addWidget(self.status, stretch=1)
        for control in (self._run_label, self.run_combo, self.stop_button, self.restart_button):
            header.addWidget(control)
        # The plot stays in place while the buttons come and go.
        header.addStrut(self.stop_button.sizeHint().height())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 4, 4)
        layout.addLayout(header)
        layout.addWidget(self.plot)
        layout.addWidget(self.tabs, stretch=1)
        self.clear("")

    def set_method(self, fitness_name: str, lists_best: bool) -> None:
        self.plot.name_fitness(fitness_name)
        if lists_best:
            self.tabs.addTab(self.best, "Ten Best Formulas")
        else:
            self.tabs.removeTab(1)

    def clear(self, status: str) -> None:
        self._set_state(status)
        self.text.clear()
        self._model = None
        self._set_history(())

    def show_start(self) -> None:
        self.clear("")
        self._set_state(_SEARCHING, self.stop_button)

    def show_news(self, news: News) -> None:
        self.status.setText(news.status or _SEARCHING)
        if news.generations:
            self._add(news.generations)
            self._show_run(len(self._runs) - 1)

    def show_stop(self) -> None:
        self._set_state("Stopped.", self.restart_button)

    def show_fit(self, fit: Fit) -> None:
        count = fit.model.n_conditions
        self._set_state(
            f"{count:,} condition{'s' * (count != 1)}, depth {fit.model.depth}"
            if count
            else "No formula found: every row gets the same class."
        )
        self.text.setPlainText(fit.text)
        self._model = fit.model
        self._set_history(fit.model.history)

    def _set_state(self, status: str, button: QPushButton | None = None) -> None:
        self.status.setText(status)
        for candidate in (self.stop_button, self.restart_button):
            candidate.setVisible(candidate is button)

    def _set_history(self, generations: Iterable[Generation]) -> None:
        self._runs = Runs()
        self.run_combo.clear()
        self._add(generations)
        self._show_run(0)

    def _add(self, generations: Iterable[Generation]) -> None:
        self._runs.add(generations)
        self.run_combo.addItems([run.title for run in self._runs[self.run_combo.count() :]])
        for control in (self._run_label, self.run_combo):
            control.setVisible(bool(self._runs))

    def _show_run(self, index: int) -> None:
        generations = self._runs[index].generations if self._runs else []
        self.run_combo.setCurrentIndex(index)
        self.plot.draw(generations)
        self.best.set_generations(self._model, generations)

    def _mark_generation(self) -> None:
        generation = self.best.generation if self.tabs.currentWidget() is self.best else None
        self.plot.mark(generation.number if generation else None)
