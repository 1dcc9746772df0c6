"""The Deep Rule Editor widget."""

from concurrent.futures import CancelledError
from copy import copy
from html import escape

from AnyQt.QtCore import QSize, QTimer
from Orange.classification import Learner
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..logic.history import Progress
from ..orange.classifier import DeepRuleClassifier
from ..orange.learners.written import WrittenRuleLearner
from . import icon_path
from .background import BackgroundMixin
from .editor.draft import Draft, Sheet, Start, bare_text, own_comments
from .editor.files import Dialogs, open_rule, save_rule
from .editor.form import Form
from .editor.workbench import Workbench
from .viewer.report import figure_html, text_html
from .window import take_hinted_size

# Milliseconds. The window follows each edit at once, but the outputs wait for a pause in typing.
_PAUSE = 400


class OWDeepRuleEditor(OWWidget, BackgroundMixin):
    name = "Deep Rule Editor"
    description = "Write a rule or edit a learned one, and see at once how well it does."
    icon = icon_path("DeepRuleEditor-symbolic")
    priority = 25
    keywords = "deep rule editor, formula, write, edit, threshold, score, expert"

    want_control_area = False

    class Inputs:
        data = Input("Data", Table)
        model = Input("Model", DeepRuleClassifier)

    class Outputs:
        model = Output("Model", DeepRuleClassifier, dynamic=False)
        learner = Output("Learner", Learner, dynamic=False)

    class Error(OWWidget.Error):
        unfit_data = Msg("{}")
        invalid_text = Msg("The text is invalid, so no model is sent. {}")
        failed = Msg("{}")

    class Warning(OWWidget.Warning):
        edits_kept = Msg("A new model arrived, and your text was kept. Reset to Input takes it.")

    class Information(OWWidget.Information):
        no_data = Msg("Connect data, on which the rule is read and counted.")
        nothing_better = Msg("The search found no better rule.")

    settings_version = 1
    text = Setting("", schema_only=True)
    #: The text of the last Model input. While `text` is the same, a new model replaces it.
    input_text = Setting("", schema_only=True)
    #: The texts of the parts that Improve keeps.
    locks = Setting([], schema_only=True)

    def __init__(self) -> None:
        OWWidget.__init__(self)
        BackgroundMixin.__init__(self)
        self.data: Table | None = None
        self.model: DeepRuleClassifier | None = None
        self.form = form = Form(self)
        self.bench = Workbench(form, self.text, self.locks)
        self._dialogs = Dialogs(self)
        self._send_timer = QTimer(self, singleShot=True, interval=_PAUSE, timeout=self._send)
        self.mainArea.layout().addWidget(form)
        self.bench.changed.connect(self._on_changed)
        self.bench.tools.refused.connect(self.Error.failed)
        form.open.clicked.connect(self._ask_to_open)
        form.save.clicked.connect(self._ask_to_save)
        form.reset.clicked.connect(lambda: self.bench.write(self.input_text))
        form.improve.clicked.connect(lambda: self._stop() if self.task else self.improve())
        self._show_buttons()
        form.editor.setFocus()
        take_hinted_size(self)

    def sizeHint(self) -> QSize:
        return QSize(1200, 720)

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data, self.bench.sheet = data, None
        self.Error.unfit_data.clear()
        try:
            self.bench.sheet = None if data is None else Sheet(data)
        except ValueError as error:
            self.Error.unfit_data(error)

    @Inputs.model
    def set_model(self, model: DeepRuleClassifier | None) -> None:
        self.model = model
        self.Warning.edits_kept.clear()
        if model is None:
            return
        self.bench.start = start = Start.of(model)
        previous, self.input_text = self.input_text, start.text
        if self.text.strip() in ("", previous):
            self.bench.write(start.text)
        elif start.text not in (previous, self.text):
            self.Warning.edits_kept()

    def handleNewSignals(self) -> None:
        self._stop()
        self.bench.restart()
        self._send()

    def setCaption(self, caption: str) -> None:
        """The outputs take the widget's title as their name."""
        super().setCaption(caption)
        if hasattr(self, "bench") and self.bench.draft:
            self._send()

    def _on_changed(self) -> None:
        if self.text != self.bench.text:
            self._send_timer.start()
        self.text, self.locks = self.bench.text, self.bench.locks
        self.Error.failed.clear()
        self.Warning.edits_kept.clear()
        self.Information.nothing_better.clear()
        self._stop()

    def _stop(self) -> None:
        """End any search, as what it started from is gone."""
        if self.task:
            self.cancel()
        self.setInvalidated(self._send_timer.isActive())
        self._show_buttons()

    def _show_buttons(self) -> None:
        self.form.improve.setText("Stop" if self.task else "Improve")
        self.form.reset.setEnabled(self.model is not None and self.text != self.input_text)
        self.form.save.setEnabled(bool(self.text))

    def _send(self) -> None:
        self._send_timer.stop()
        self.bench.catch_up()
        self.Information.no_data(shown=self.data is None)
        self.Error.invalid_text(self.bench.fault, shown=bool(self.bench.fault))
        model = learner = None
        if self.bench.draft is not None:
            model = copy(self.bench.draft.model)
            learner = WrittenRuleLearner(copy(model))
            is_renamed = self.captionTitle not in (None, "", self.name)
            model.name = learner.name = self.captionTitle if is_renamed else "Edited Rule"
            model.instances = self.data
        self.Outputs.model.send(model)
        self.Outputs.learner.send(learner)
        self.setInvalidated(self.task is not None)

    def improve(self) -> None:
        bench = self.bench
        bench.catch_up()
        if bench.draft is None:
            return
        self.Error.failed.clear()
        self.Information.nothing_better.clear()
        if bench.baseline is None:
            bench.start = bench.start._replace(text=self.text)
            bench.restart()
        self.start(_improve, bench.draft, self.locks)
        self._show_buttons()

    def on_done(self, model: DeepRuleClassifier) -> None:
        assert self.bench.draft
        self._show_buttons()
        if bare_text(model) == bare_text(self.bench.draft.model):
            self.Information.nothing_better()
        else:
            self.bench.rewrite(model)
        if self._send_timer.isActive():
            self._send()

    def on_exception(self, error: Exception) -> None:
        self._show_buttons()
        self.Error.failed(f"The search failed. {str(error) or 'Out of memory.'}")

    def _ask_to_open(self) -> None:
        if path := self._dialogs.ask_to_open():
            self.open_file(path)

    def _ask_to_save(self) -> None:
        if path := self._dialogs.ask_to_save(self.bench.draft is not None):
            self.save_file(path)

    def open_file(self, path: str) -> None:
        """Without a Model input, the rule in the file becomes the one to compare with."""
        self.Error.failed.clear()
        try:
            opened = open_rule(path, self.bench.sheet)
        except (OSError, ValueError) as error:
            self.Error.failed(f"The file was not opened. {error}")
            return
        if self.model is None:
            self.bench.start = opened
        self.bench.write(opened.text)
        self.handleNewSignals()

    def save_file(self, path: str) -> None:
        self.Error.failed.clear()
        self.bench.catch_up()
        try:
            save_rule(path, self.text, self.bench.draft)
        except (OSError, ValueError) as error:
            self.Error.failed(f"The rule was not saved. {error}")

    def send_report(self) -> None:
        self.bench.catch_up()
        draft, start = self.bench.draft, self.bench.start.text
        texts = {"Rule": self.text}
        if draft is not None and (picture := self.form.drawing.picture):
            self.report_items([("Conditions", draft.model.n_conditions)])
            self.report_raw(self.form.confusion.report_html())
            self.report_raw(figure_html(picture))
            texts["Rule"] = "\n".join([*own_comments(self.text), str(draft.model)])
            texts["Locked"] = "\n".join(draft.present(self.locks))
        elif self.bench.fault:
            self.report_items([("Invalid text", escape(self.bench.fault))])
        texts["Starting rule"] = "" if start == self.text else start
        for title, text in texts.items():
            if text:
                self.report_raw(title, text_html(text))

    def onDeleteWidget(self) -> None:
        self._send_timer.stop()
        self.bench.shutdown()
        self.shutdown()
        super().onDeleteWidget()


def _improve(draft: Draft, locks: list[str], state: TaskState) -> DeepRuleClassifier:
    def report(progress: Progress) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(100 * progress.done)

    return draft.improved(locks, report)
