"""The Deep Rules widget."""

from html import escape

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QPalette
from Orange.widgets import report
from Orange.widgets.settings import Setting
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Msg

from ..orange.classifier import DeepRuleClassifier
from ..orange.learners.base import FormulaLearner
from ..orange.learners.classic import ClassicDeepRuleLearner
from ..orange.learners.default import DeepRuleLearner
from ..orange.learners.misread import misread_notice
from ..search.classic.metrics import METRICS
from . import icon_path
from .background import BackgroundMixin
from .learner.controls import DEFAULT, PUBLISHED, Controls
from .learner.fitting import Fit, News, fit
from .learner.panel import SearchPanel
from .window import take_hinted_size

_DEFAULTS = ClassicDeepRuleLearner().params | DeepRuleLearner().params


class OWDeepRules(OWBaseLearner, BackgroundMixin):
    name = "Deep Rules"
    description = "Learn a short formula of nested ANDs and ORs."
    icon = icon_path("DeepRules-symbolic")
    priority = 10
    keywords = "deep rules, rule induction, formula, logic, genetic, interpretable, cn2, ripper"

    LEARNER = FormulaLearner
    want_main_area = True
    resizing_enabled = True
    graph_name = "panel.plot.charts"

    learner: FormulaLearner | None
    model: DeepRuleClassifier | None

    settings_version = 1
    # A new widget does not inherit these two from the last one used.
    method = Setting(DEFAULT, schema_only=True)
    target_class = Setting(None, schema_only=True)
    random_state = Setting(_DEFAULTS["random_state"])

    simplicity = Setting(_DEFAULTS["simplicity"])
    limit_conditions = Setting(False)
    max_conditions = Setting(10)
    limit_depth = Setting(False)
    max_depth = Setting(2)
    negation = Setting(_DEFAULTS["negation"])
    at_least = Setting(_DEFAULTS["at_least"])
    compare_columns = Setting(_DEFAULTS["compare_columns"])
    effort = Setting(_DEFAULTS["effort"])

    generations = Setting(_DEFAULTS["generations"])
    exhaustive_generations = Setting(_DEFAULTS["exhaustive_generations"])
    population_size = Setting(_DEFAULTS["population_size"])
    tournament_size = Setting(_DEFAULTS["tournament_size"])
    n_offspring = Setting(_DEFAULTS["n_offspring"])
    max_similarity = Setting(_DEFAULTS["max_similarity"])
    fitness_metric = Setting(_DEFAULTS["metric"])  # Every QWidget has a method `metric`.
    m = Setting(float(_DEFAULTS["m"]))
    cost = Setting(_DEFAULTS["cost"])
    coverage = Setting(_DEFAULTS["coverage"])

    class Warning(OWBaseLearner.Warning):
        stopped = Msg("The search was stopped, so there is no model.")
        absent_class = Msg("The data has no class '{}', so the target class is automatic.")
        misread = Msg("{}")

    def __init__(self) -> None:
        BackgroundMixin.__init__(self)
        OWBaseLearner.__init__(self)
        # Orange's dark palettes leave placeholders black, the learner's name among them.
        palette = QPalette()
        palette.setColor(QPalette.PlaceholderText, Qt.gray)
        self.setPalette(palette)
        take_hinted_size(self)

    def add_main_layout(self) -> None:
        self.form = Controls(self)
        self.panel = SearchPanel()
        self.panel.stop_button.clicked.connect(self.stop)
        self.panel.restart_button.clicked.connect(self.update_model)
        self.mainArea.layout().addWidget(self.panel)

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(900, 600))

    def handleNewSignals(self) -> None:
        target = None if self.data is None else self.data.domain.class_var
        self.form.offer_classes(target.values if target and target.is_discrete else None)
        if self.learner and self.learner.target_class != self.form.parameters()["target_class"]:
            self.learner = None
        super().handleNewSignals()

    def settings_changed(self, *_: object) -> None:
        self.form.show_applicable()
        self.outdated_settings = True
        self.Warning.outdated_learner(shown=not self.auto_apply)
        # With no level stated, a pending change of name would make Apply only resend.
        self.apply_as(self._UPDATE)

    def learner_name_changed(self) -> None:
        # Before the first learner, a pending resend would take the place of making it.
        if self.learner is not None:
            super().learner_name_changed()

    def create_learner(self) -> FormulaLearner:
        learner = ClassicDeepRuleLearner if self.method == PUBLISHED else DeepRuleLearner
        return learner(**self.form.parameters(), preprocessors=self.preprocessors)

    def update_learner(self) -> None:
        super().update_learner()
        self._applied_settings = self.form.describe()
        is_absent = self.form.parameters()["target_class"] != self.target_class
        self.Warning.absent_class(self.target_class, shown=is_absent)
        is_published = self.method == PUBLISHED
        fitness = METRICS[self.fitness_metric].label if is_published else "Fitness (%)"
        self.panel.set_method(fitness, lists_best=is_published)

    def check_data(self) -> bool:
        is_valid = super().check_data()
        notice = None if self.data is None else misread_notice(self.data)
        self.Warning.misread(notice, shown=bool(notice))
        # Orange would blame the target's type, or a single target value.
        if self.data is not None and not len(self.data):
            self.Error.data_error("The data has no rows.")
        elif self.data is not None and np.isnan(self.data.Y).all():
            self.Error.data_error(f"No row has a value of '{self.data.domain.class_var.name}'.")
        return is_valid

    def update_model(self) -> None:
        self.cancel()
        self.model = None
        self.show_fitting_failed(None)
        self.Warning.stopped.clear()
        if self.check_data():
            self.panel.show_start()
            self.start(fit, self.learner, self.data)
        else:
            self.panel.clear("Connect data to see a model." if self.data is None else "")
            self._send_model()

    def stop(self) -> None:
        self._send_model()
        self.cancel()
        self.panel.show_stop()
        self.Warning.stopped()

    def on_partial_result(self, news: News) -> None:
        self.progressBarSet(100 * news.done)
        # The canvas reads a status as a format string.
        self.setStatusMessage(news.status.replace("{", "(").replace("}", ")"))
        self.panel.show_news(news)

    def on_done(self, result: Fit) -> None:
        self.model = result.model
        self.model.name = self.effective_learner_name()
        self.model.instances = self.data
        self.panel.show_fit(result)
        self._send_model()

    def on_exception(self, error: Exception) -> None:
        self.show_fitting_failed("Out of memory." if isinstance(error, MemoryError) else error)
        self.panel.clear("")
        self._send_model()

    def onDeleteWidget(self) -> None:
        # The first apply may still be waiting in the event queue, and must start no fit.
        self.data = None
        self.shutdown()
        super().onDeleteWidget()

    def get_learner_parameters(self) -> list[tuple[str, str]]:
        return self.form.describe() if self.learner is None else self._applied_settings

    def send_report(self) -> None:
        """Orange's own report would take names and labels for HTML."""
        for title, items in (
            ("", [("Name", self.effective_learner_name())]),
            ("Model parameters", self.get_learner_parameters()),
            ("Data", report.describe_data(self.data).items()),
        ):
            if shown := [(label, escape(str(value))) for label, value in items if value]:
                self.report_items(title, shown)
        if self.model is not None:
            text = f"{self.panel.status.text()}\n\n{self.panel.text.toPlainText()}"
            self.report_raw("Model", f'<pre style="white-space: pre-wrap">{escape(text)}</pre>')
            if self.model.history:
                self.report_plot(f"Search for {escape(self.panel.run_combo.currentText())}")
