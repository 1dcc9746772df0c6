"""The Deep Rules widget."""

from functools import partial
from operator import attrgetter
from textwrap import shorten

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QPalette
from Orange.widgets import gui, report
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
from .background import BackgroundMixin, SideJob
from .learner.controls import DEFAULT, PUBLISHED, SIZE_SETTINGS, Controls
from .learner.fitting import Fit, News, failure_text, fit
from .learner.notes import missed_goal
from .learner.panel import SearchPanel
from .learner.reporting import report_items, report_panel
from .viewer.captions import never_predicted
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
    graph_name = "panel.graph"

    learner: FormulaLearner | None
    model: DeepRuleClassifier | None

    settings_version = 2
    # A new widget does not inherit these from the last one used.
    method = Setting(DEFAULT, schema_only=True)
    target_class = Setting(None, schema_only=True)
    goal = Setting(None, schema_only=True)
    directions: dict[str, str] = Setting({}, schema_only=True)
    ordered: list[str] = Setting([], schema_only=True)
    #: The learner's parameters for the size that was picked on the chart.
    picked: dict[str, int] = Setting({}, schema_only=True)
    chart_measure = Setting(None, schema_only=True)

    random_state = Setting(_DEFAULTS["random_state"])
    miss_cost = Setting(5.0)
    min_recall = Setting(0.7)
    min_precision = Setting(0.6)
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
        absent_columns = Msg("What is set for {} is ignored: the data has no such column.")
        misread = Msg("{}")
        missed_goal = Msg("{}")

    class Information(OWBaseLearner.Information):
        never_predicted = Msg("{}")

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
        self.panel.default_button.clicked.connect(self._use_default_size)
        self.panel.sizes.plot.picked.connect(self.pick)
        self.panel.sizes.result_changed.connect(self._warn_of_model)
        self.panel.sizes.preferred = self.chart_measure
        self.panel.sizes.measure_changed.connect(partial(setattr, self, "chart_measure"))
        self.mainArea.layout().addWidget(self.panel)
        self._misreading = SideJob(self)
        self._misreading.finished.connect(self._show_misread)
        self._size_settings = attrgetter(*SIZE_SETTINGS)(self)

    @gui.deferred
    def commit(self) -> None:
        super().apply()

    def add_bottom_buttons(self) -> None:
        # Orange would patch `apply` and `unconditional_apply` in, and warn of its own way.
        self.apply_button = gui.auto_apply(self.buttonsArea, self)

    def apply(self) -> None:
        self.commit.deferred()

    def unconditional_apply(self) -> None:
        self.commit.now()

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(1040, 680))

    def handleNewSignals(self) -> None:
        before = self.form.parameters()
        self.form.offer(self.data)
        if self.outdated_settings or before != self.form.parameters():
            self.learner = None
        self._misreading.cancel()
        self.Warning.misread.clear()
        if self.data is not None:
            self._misreading.start(lambda data, _: misread_notice(data), self.data)
        super().handleNewSignals()

    def settings_changed(self, *_: object) -> None:
        self.form.show_applicable()
        size_settings = attrgetter(*SIZE_SETTINGS)(self)
        if size_settings != self._size_settings:
            self._size_settings, self.picked = size_settings, {}
        # With no level stated, a pending change of name would make Apply only resend.
        self._apply_change(self._UPDATE)

    def pick(self, index: int) -> None:
        """Use the model of one of the frontier's points, and a learner that gives it."""
        sizes = self.panel.sizes.result
        assert sizes is not None
        self.picked = dict(sizes.frontier[index].parameters)
        self.learner = self._sized(self._unsized)
        self.learner.name = self.effective_learner_name()
        self._show_fit(sizes.fits[index])
        self._apply_change(self._SEND)

    def _use_default_size(self) -> None:
        if frontier := self.panel.sizes.frontier:
            self.pick(frontier.index(frontier.default))
        else:
            self.picked = {}
            self._apply_change(self._UPDATE)

    def _apply_change(self, level: int) -> None:
        self.outdated_settings = True
        self.Warning.outdated_learner(shown=not self.auto_apply)
        self.apply_as(level)

    def learner_name_changed(self) -> None:
        # Before the first learner, a pending resend would take the place of making it.
        if self.learner is not None:
            super().learner_name_changed()

    def create_learner(self) -> FormulaLearner:
        return self._sized(self._create_unsized())

    def _create_unsized(self) -> FormulaLearner:
        learner = ClassicDeepRuleLearner if self.method == PUBLISHED else DeepRuleLearner
        return learner(**self.form.parameters(), preprocessors=self.preprocessors)

    def _sized(self, learner: FormulaLearner) -> FormulaLearner:
        picked = self.picked if isinstance(learner, DeepRuleLearner) else {}
        return type(learner)(**learner.params | picked)

    def update_learner(self) -> None:
        super().update_learner()
        is_published = self.method == PUBLISHED
        # The controls may change again before the next Apply.
        self._unsized, self._applied_settings = self._create_unsized(), self.form.describe()
        self.panel.set_method(METRICS[self.fitness_metric].label if is_published else None)

    def check_data(self) -> bool:
        is_valid = super().check_data()
        is_absent = self.form.parameters()["target_class"] != self.target_class
        self.Warning.absent_class(self.target_class, shown=is_absent)
        absent = [f"'{name}'" for name in self.form.columns.unmatched() if self.method == DEFAULT]
        self.Warning.absent_columns(shorten(", ".join(absent), 200), shown=bool(absent))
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
        self._show_fit(result)
        self._send_model()
        if not self.panel.is_published:
            self.panel.sizes.offer(self._unsized, self.data, None if self._is_sized else self.model)
            self.panel.sizes.start()

    def on_exception(self, error: Exception) -> None:
        self.show_fitting_failed(failure_text(error))
        self.panel.clear("")
        self._send_model()

    @property
    def _is_sized(self) -> bool:
        """Whether the chart has set the applied learner's size."""
        return self.learner is not None and self.learner.params != self._unsized.params

    def _show_fit(self, result: Fit) -> None:
        self.model = model = result.model
        model.name = self.effective_learner_name()
        model.instances = self.data
        self.panel.show_fit(result, self._unsized.params.get("max_conditions"), self._is_sized)
        self.panel.stability.offer(*(self.learner, self.data, model) if model.n_conditions else ())
        self._warn_of_model()

    def _warn_of_model(self) -> None:
        rules = self.model and self.model.rules
        missed = rules and missed_goal(rules, self.panel.sizes.current)
        self.Warning.missed_goal(missed, shown=bool(missed))
        unpredicted = rules and never_predicted(rules)
        self.Information.never_predicted(unpredicted, shown=bool(unpredicted))

    def _show_misread(self, notice: str | None) -> None:
        self.Warning.misread(notice, shown=bool(notice))

    def onDeleteWidget(self) -> None:
        # The first apply may still be waiting in the event queue, and must start no fit.
        self.data = None
        for worker in (self, *self.findChildren(SideJob)):
            worker.shutdown()
        super().onDeleteWidget()

    def get_learner_parameters(self) -> list[tuple[str, str]]:
        if self.learner is None:
            return self.form.describe()
        size = f"at most {self.learner.params['max_conditions']}" if self._is_sized else ""
        return [*self._applied_settings, ("Conditions, as picked on the chart", size)]

    def send_report(self) -> None:
        report_items(self, "", [("Name", self.effective_learner_name())])
        report_items(self, "Model parameters", self.get_learner_parameters())
        report_items(self, "Data", report.describe_data(self.data).items())
        if self.model is not None:
            report_panel(self, self.panel)
