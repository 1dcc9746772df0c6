"""The Deep Rule Viewer widget."""

from collections.abc import Iterable
from html import escape

from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QApplication, QTextEdit
from Orange.data import Table
from Orange.data.table import DomainTransformationError
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangewidget.utils.signals import LazyValue

from ..core.node_stats import NodeStats
from ..core.outline import Node
from ..logic.text import goal_text
from ..orange.classifier import DeepRuleClassifier
from ..orange.concepts import with_concepts
from . import icon_path
from .background import BackgroundMixin
from .confusion import confusion_html
from .viewer import outputs
from .viewer.captions import never_predicted
from .viewer.controls import Controls
from .viewer.counting import are_same_rows, training_rows
from .viewer.figure import Figure
from .viewer.outputs import Tables
from .viewer.picture import Picture
from .viewer.report import figure_html, text_html
from .viewer.trace import Trace
from .viewer.view import AS_FITS
from .window import take_hinted_size


class OWDeepRuleViewer(OWWidget, BackgroundMixin):
    name = "Deep Rule Viewer"
    description = "Read a model's formulas and scores, check them against rows, and export them."
    icon = icon_path("DeepRuleViewer-symbolic")
    priority = 20
    keywords = "deep rule viewer, formula, tree, score, explain, confusion, export, sql"

    want_control_area = False
    graph_name = "figure"

    class Inputs:
        model = Input("Model", DeepRuleClassifier)
        data = Input("Data", Table)

    class Outputs:
        selected_data = Output("Selected Data", Table, default=True)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)
        nodes = Output("Nodes", Table, dynamic=False)
        concepts = Output("Data with Concepts", Table, dynamic=False)

    class Error(OWWidget.Error):
        unfit_data = Msg("The rows cannot be counted. {}")
        not_exported = Msg("The model was not exported. {}")

    class Warning(OWWidget.Warning):
        goal_missed = Msg("{}")

    class Information(OWWidget.Information):
        no_rows = Msg("This model keeps no training rows. Connect data to count its nodes' rows.")
        no_classes = Msg("The data has no row of a class that the model knows.")
        never_predicted = Msg("{}")

    settings_version = 2
    depth_limit = Setting(AS_FITS)
    target_class = Setting(None, schema_only=True)
    #: Counted from 0.
    explained_row = Setting(None, schema_only=True)
    #: The fingerprint of the model whose nodes `selection` and `folds` name, by their paths.
    drawn_model = Setting(None, schema_only=True)
    selection = Setting([], schema_only=True)
    folds = Setting(None, schema_only=True)

    def __init__(self) -> None:
        OWWidget.__init__(self)
        BackgroundMixin.__init__(self)
        self.model: DeepRuleClassifier | None = None
        self.data: Table | None = None
        self.picture: Picture | None = None
        self._outputs: outputs.Outputs | None = None
        self._figure = Figure(self)
        #: What was last sent, less what has changed since.
        self._sent = Tables()

        self.form = form = Controls(self)
        self.drawing, self.view = form.drawing, form.view
        self.mainArea.layout().addWidget(form)
        self.limit_depth(self.depth_limit)
        form.depth.activated.connect(lambda index: self.limit_depth(form.depth.itemData(index)))
        form.target.activated.connect(lambda index: self.set_target(index - 1 if index else None))
        form.explain.clicked.connect(lambda on: self.explain(form.row.value() - 1 if on else None))
        form.row.valueChanged.connect(lambda number: self.explain(number - 1))
        form.row_picker.row_picked.connect(self.explain)
        form.copy.clicked.connect(lambda: QApplication.clipboard().setText(str(self.model)))
        form.export_menu.finished.connect(self._on_exported)
        self.drawing.selection_changed.connect(self._on_selection_changed)
        self.view.folds_changed.connect(self._store_folds)
        self._show()
        self.view.setFocus()
        take_hinted_size(self)

    def sizeHint(self) -> QSize:
        return QSize(1200, 720)

    @property
    def figure(self) -> Figure:
        """What Save Image, copying and the report hold."""
        self._figure.show_picture(self.picture, self.view.chosen_folds)
        return self._figure

    @Inputs.model
    def set_model(self, model: DeepRuleClassifier | None) -> None:
        self.model = model

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def handleNewSignals(self) -> None:
        self.cancel()
        self.Error.unfit_data.clear()
        self.Error.not_exported.clear()
        self.Warning.clear()
        self.Information.clear()
        self.picture, self._outputs, self._sent = None, None, Tables()
        if self.model is not None:
            self.picture = self._new_picture(self.model)
            self._outputs, rules = outputs.Outputs(self.picture), self.model.rules
            self.Warning.goal_missed(
                goal_text(rules), shown=bool(rules.goal and rules.goal.is_missed)
            )
            self.Information.never_predicted(text := never_predicted(rules), shown=bool(text))
        self._show()
        self._send_concepts()
        self._start_outputs()

    def _new_picture(self, model: DeepRuleClassifier) -> Picture:
        training = training_rows(model)
        data = self._countable(model, training if self.data is None else self.data)
        picture = Picture(model, data, are_same_rows(data, training))
        if (fingerprint := picture.fingerprint()) != self.drawn_model:
            self.drawn_model, self.selection, self.folds = fingerprint, [], None
        if self.target_class in model.rules.classes:
            picture.target = model.rules.classes.index(self.target_class)
        self._trace(picture)
        return picture

    def _countable(self, model: DeepRuleClassifier, data: Table | None) -> Table | None:
        if data is None:
            self.Information.no_rows()
            return None
        try:
            model.frame(data[:1])
        except DomainTransformationError as error:
            self.Error.unfit_data(error)
            return None
        return data

    def _trace(self, picture: Picture) -> None:
        n_rows = 0 if picture.data is None else len(picture.data)
        row = 0 if n_rows == 1 else self.explained_row
        picture.trace = None
        if row is not None and row < n_rows:
            picture.trace = Trace(picture.outline, picture.model, picture.data, row)

    def _named(self, paths: Iterable[str]) -> list[Node]:
        by_path = self.picture.outline.by_path if self.picture else {}
        return [by_path[path] for path in paths if path in by_path]

    def _show(self) -> None:
        self.form.show_picture(self.picture)
        self.form.show_trace(self.picture)
        folds = self.folds and {node: self.folds[node.path] for node in self._named(self.folds)}
        self.view.show_picture(self.picture, set(self._named(self.selection)), folds)

    def limit_depth(self, limit: int) -> None:
        self.depth_limit = limit
        self.form.show_depth(limit)
        self.view.set_depth_limit(limit)

    def set_target(self, target: int | None) -> None:
        assert self.picture
        self.picture.target, self._sent = target, self._sent._replace(nodes=None)
        self.target_class = None if target is None else self.picture.outline.rules.classes[target]
        self.form.show_target(target)
        self.form.show_figures(self.picture)
        self.view.redraw()
        self._start_outputs()

    def explain(self, row: int | None) -> None:
        assert self.picture
        self.explained_row = row
        self._trace(self.picture)
        self.form.show_trace(self.picture)
        self.view.redraw()
        if (trace := self.picture.trace) and trace.taken.outcome:
            self.view.settle()
            self.view.reveal(trace.taken.outcome)

    def _on_exported(self, error: Exception | None) -> None:
        self.Error.not_exported(error, shown=error is not None)

    def _store_folds(self) -> None:
        folds = self.view.folds
        self.folds = None if folds is None else {node.path: n for node, n in folds.items()}

    def _on_selection_changed(self) -> None:
        nodes = sorted(self.drawing.selected, key=lambda node: node.index)
        self.selection = [node.path for node in nodes]
        self._sent = Tables(self._sent.nodes)
        self._start_outputs()

    def _start_outputs(self) -> None:
        if self.picture is None or self._outputs is None:
            self._send(Tables())
            return
        self.start(self._outputs.make, self._named(self.selection), self.picture.target, self._sent)

    def on_partial_result(self, stats: NodeStats) -> None:
        assert self.picture
        if self.picture.stats is not stats:
            self.picture.stats = stats
            self.Information.no_classes(shown=1 < len(stats.taken) == stats.n_unknown)
            self.form.show_figures(self.picture)
            self.view.redraw()

    def on_done(self, result: Tables) -> None:
        self.form.row_picker.list_rows(self.picture, result.rows)
        self._send(result)

    def on_exception(self, error: Exception) -> None:
        self.Error.unfit_data("Out of memory." if isinstance(error, MemoryError) else error)
        self._outputs = None  # It may have stopped in the middle of a block.
        self._send(Tables())

    def _send(self, result: Tables) -> None:
        before, self._sent = self._sent, result
        if result.annotated is None or result.annotated is not before.annotated:
            self.Outputs.selected_data.send(result.selected)
            self.Outputs.annotated_data.send(result.annotated)
        if result.nodes is None or result.nodes is not before.nodes:
            self.Outputs.nodes.send(result.nodes)

    def _send_concepts(self) -> None:
        """Lazily, as the columns may be larger than the data, and are seldom asked for."""
        table = None
        if self.picture and self.picture.data is not None:
            model, data = self.picture.model, self.picture.data
            table = LazyValue[Table](lambda: with_concepts(model, data), length=len(data))
        self.Outputs.concepts.send(table)

    def copy_to_clipboard(self) -> None:
        """Orange gives Ctrl+C to the image, also when text is selected."""
        focus = self.focusWidget()
        if isinstance(focus, QTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        else:
            super().copy_to_clipboard()

    def send_report(self) -> None:
        if (picture := self.picture) is None:
            return
        target = None if picture.target is None else escape(self.target_class)
        self.report_items(
            [
                ("Conditions", picture.model.n_conditions),
                ("Depth", picture.model.depth),
                ("Counted", picture.source),
                ("Class in focus", target),
            ]
        )
        self.report_raw(confusion_html(picture.confusion))
        self.report_raw(figure_html(picture, self.view.chosen_folds))
        texts = {"Model": str(picture.model)}
        if picture.trace:
            texts[f"Row {picture.trace.row + 1:,}"] = str(picture.trace.explanation)
        for title, text in texts.items():
            self.report_raw(title, text_html(text))

    def onDeleteWidget(self) -> None:
        self.shutdown()
        self.form.explanation.shutdown()
        super().onDeleteWidget()
