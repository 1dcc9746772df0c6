"""The widget's main area: how the search goes, what it found, and how good that is."""

from collections.abc import Iterable

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)
from orangewidget.utils.combobox import ComboBox

from ...logic.history import Generation
from ..confusion import ConfusionTable
from ..viewer.captions import never_predicted
from .best import BestFormulas, formula_view
from .fitting import Fit, News
from .notes import missed_goal, size_text, unused_limit
from .plot import EvolutionPlot
from .runs import Runs
from .sizes import SizesPane
from .stability import StabilityPane

_SEARCHING = "Searching…"
_CHART_HEIGHT, _LEAST_WIDTH = 236, 380
#: In digits: for two classes, and for more.
_CONFUSION_WIDTHS = 32, 44


class SearchPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._runs = Runs()
        self._fit: Fit | None = None
        self._limit: int | None = None
        self.status = QLabel(textFormat=Qt.PlainText)
        self.notes = QLabel(textFormat=Qt.PlainText, wordWrap=True)
        for label in (self.status, self.notes):
            label.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
        self._buttons = [
            QPushButton(text, autoDefault=False) for text in ("Stop", "Restart", "Use Default Size")
        ]
        self.stop_button, self.restart_button, self.default_button = self._buttons
        self.run_combo = ComboBox(minimumContentsLength=12, toolTip="The class that is plotted.")
        self.run_combo.setSizeAdjustPolicy(ComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.run_combo.activated.connect(self._show_run)
        self._run_label = QLabel("Plot for:")
        self.sizes, self.plot = SizesPane(), EvolutionPlot()
        self.sizes.result_changed.connect(self._show_quality)
        self._charts = QStackedWidget()
        self._charts.setFixedHeight(_CHART_HEIGHT)
        self._charts.addWidget(self.sizes)
        self._charts.addWidget(self.plot)
        self.confusion = ConfusionTable()
        self.text = formula_view()
        self.text.setFrameShape(QFrame.NoFrame)
        self.stability, self.best = StabilityPane(), BestFormulas()
        self.tabs = QTabWidget()
        self.tabs.addTab(self.text, "Model")
        self.tabs.currentChanged.connect(self._mark_generation)
        self.best.generation_changed.connect(self._mark_generation)
        self._lay_out()
        self.set_method(None)
        self.clear("")

    def _lay_out(self) -> None:
        header = QHBoxLayout()
        header.addWidget(self.status, stretch=1)
        for control in (self._run_label, self.run_combo, *self._buttons):
            header.addWidget(control)
        # The chart stays in place while the buttons and the confusion table come and go.
        header.addStrut(self.stop_button.sizeHint().height())
        self._make_room_for(n_classes=2)
        policy = self.confusion.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.confusion.setSizePolicy(policy)
        quality = QHBoxLayout()
        quality.addWidget(self._charts, stretch=1)
        quality.addWidget(self.confusion, alignment=Qt.AlignTop)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 4, 4)
        layout.addLayout(header)
        layout.addLayout(quality)
        layout.addWidget(self.notes)
        layout.addWidget(self.tabs, stretch=1)
        # Beside the widest controls, the window must still shrink to Orange's 800 pixels.
        self.setMinimumWidth(_LEAST_WIDTH)

    @property
    def is_published(self) -> bool:
        return self._charts.currentWidget() is self.plot

    @property
    def graph(self) -> object:
        """The chart on show, for Save Image and the report."""
        return (self.plot if self.is_published else self.sizes.plot).charts

    def set_method(self, fitness_name: str | None) -> None:
        """The published method has a fitness to plot, and the default search has none."""
        self._charts.setCurrentWidget(self.plot if fitness_name else self.sizes)
        self.plot.name_fitness(fitness_name or "")
        tab = (self.best, "Ten Best Formulas") if fitness_name else (self.stability, "Stability")
        if self.tabs.widget(1) is not tab[0]:
            self.tabs.removeTab(1)
            self.tabs.addTab(*tab)

    def clear(self, status: str) -> None:
        self._set_state(status)
        self.text.clear()
        self._fit = None
        self._set_history(())
        self.stability.offer()
        self.sizes.offer()

    def show_start(self) -> None:
        self.clear("")
        self._set_state(_SEARCHING, self.stop_button)

    def show_news(self, news: News) -> None:
        self.status.setText(news.status or _SEARCHING)
        if news.generations and self.is_published:
            self._add(news.generations)
            self._show_run(len(self._runs) - 1)

    def show_stop(self) -> None:
        self._set_state("Stopped.", self.restart_button)

    def show_fit(self, fit: Fit, limit: int | None, is_picked: bool) -> None:
        """`limit` is the user's own on conditions; `is_picked`, whether the chart set the size."""
        model = fit.model
        status = "No formula found: every row gets the same class."
        if model.n_conditions:
            status = f"{size_text(model.n_conditions)}, depth {model.depth}"
            status += "; size picked on the chart" * is_picked
        self._set_state(status, self.default_button if is_picked else None)
        self.text.setPlainText(fit.text)
        self._make_room_for(len(model.classes))
        self._fit, self._limit = fit, None if is_picked else limit
        self._set_history(model.history if self.is_published else ())
        self.sizes.mark_sent(model.rules)
        self._show_quality()

    def _show_quality(self) -> None:
        """By the training rows, until the frontier tells better."""
        fit, point = self._fit, self.sizes.current
        self.confusion.show_confusion(fit and (point.confusion if point else fit.training))
        notes = []
        if fit is not None:
            limit = unused_limit(fit, self._limit, self.sizes.frontier)
            rules = fit.model.rules
            notes = [missed_goal(rules, point), limit, never_predicted(rules)]
            # A constant's text is little else than its remarks.
            notes += rules.remarks if rules.formulas else ()
        self.notes.setText(" ".join(filter(None, notes)))
        self.notes.setVisible(any(notes))

    def _make_room_for(self, n_classes: int) -> None:
        digits = "0" * _CONFUSION_WIDTHS[n_classes > 2]
        self.confusion.setFixedWidth(self.fontMetrics().horizontalAdvance(digits))

    def _set_state(self, status: str, button: QPushButton | None = None) -> None:
        self.status.setText(status)
        for candidate in self._buttons:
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
        self.best.set_generations(self._fit, generations)

    def _mark_generation(self) -> None:
        generation = self.best.generation if self.tabs.currentWidget() is self.best else None
        self.plot.mark(generation.number if generation else None)
