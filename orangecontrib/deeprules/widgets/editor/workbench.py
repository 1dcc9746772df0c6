"""Keeping the drawing, the confusion table and the node's tools in step with the text."""

from contextlib import suppress

from AnyQt.QtCore import QObject, QTimer
from AnyQt.QtCore import pyqtSignal as Signal

from ...core.quality import Confusion
from ...logic.parse import ParseError
from ...logic.parse.completion import Completions, completions
from ...logic.rules import DecisionList
from ...logic.text import definitions
from ...orange.classifier import DeepRuleClassifier
from ..viewer.picture import counted
from .draft import Draft, Sheet, Start, bare_text, own_comments
from .form import Form
from .node_tools import NodeTools


class Workbench(QObject):
    """The text is the one source of truth: an edit at a node rewrites it, and so can be undone."""

    #: `text` or `locks` has changed. `draft` follows a moment later, or on `read`.
    changed = Signal()

    def __init__(self, form: Form, text: str, locks: list[str]) -> None:
        super().__init__(form)
        self.form, self.tools = form, NodeTools(form.panel)
        self.text = text
        #: The texts of the parts that a search must keep. Some may be parts no longer.
        self.locks = locks
        self.sheet: Sheet | None = None
        self.start = Start(text)
        self.baseline: Confusion | None = None
        #: The model of the text, or else any fault in the text.
        self.draft: Draft | None = None
        self.fault = ""
        self._slip: tuple[int, int] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0, timeout=self.read)

        form.editor.setPlainText(text)
        form.editor.complete = self._completions
        form.editor.textChanged.connect(self._on_typed)
        form.drawing.node_selected.connect(self._show_node)
        form.drawing.counted.connect(self._show_confusion)
        form.drop.triggered.connect(self.tools.drop)
        self.tools.edited.connect(self._on_node_edited)
        self.tools.locked.connect(self.set_locked)
        self.read()

    def restart(self) -> None:
        """After `sheet` or `start` has been set."""
        self.baseline = None
        if self.sheet is not None:
            with suppress(ValueError):  # It may be of other columns.
                model = Draft(self.start.text, self.sheet, self.start.aim).model
                self.baseline = model.confusion(self.sheet.data)
        self.form.drawing.show_model(None)
        self.read()
        self.form.drawing.fit_legibly()

    def write(self, text: str) -> None:
        if text != self.text:
            self.form.editor.replace_text(text)

    def rewrite(self, model: DeepRuleClassifier, keeps_paths: bool = False) -> None:
        """Show the outcome of an edit that was not typed. The user's comments stay."""
        if not keeps_paths:
            self.form.drawing.select(None)
        self.write("\n".join([*own_comments(self.text), bare_text(model)]))
        self.read()

    def catch_up(self) -> None:
        if self._timer.isActive():
            self.read()

    def read(self) -> None:
        self._timer.stop()
        self.draft, self.fault, self._slip = None, "", None
        if self.sheet is not None and self.text.strip():
            try:
                self.draft = Draft(self.text, self.sheet, self.start.aim)
            except ValueError as error:
                self.fault = str(error)
                self._slip = (error.start, error.end) if isinstance(error, ParseError) else None
        self.form.show_staleness(bool(self.fault))
        self.form.improve.setEnabled(self.draft is not None)
        self._show_status()
        if self.draft is not None:
            self.form.drawing.show_model(self.draft.model, self.draft.sheet.data)
            return
        if not self.fault:
            self.form.drawing.show_model(None)
        self._show_node()
        self._show_confusion()

    def set_locked(self, lines: list[str], is_locked: bool) -> None:
        self.locks = [each for each in self.locks if each not in lines] + lines * is_locked
        self.tools.show_locks(self.locks)
        self._show_status()
        self.changed.emit()

    def shutdown(self) -> None:
        self._timer.stop()
        self.tools.job.shutdown()

    def _on_typed(self) -> None:
        # Qt also reports a change of colours.
        if (text := self.form.editor.toPlainText()) != self.text:
            self.text = text
            self._timer.start()
            self.changed.emit()

    def _on_node_edited(self, rules: DecisionList, keeps_paths: bool) -> None:
        before = self.draft
        assert before
        self.rewrite(before.model_of(rules), keeps_paths)
        if keeps_paths and self.draft and self.locks:
            # The old texts stay locked too, for when the edit is undone.
            lines = self.draft.lines.items()
            self.set_locked([new for at, new in lines if before.lines.get(at) in self.locks], True)

    def _show_status(self) -> None:
        locks, summary = self.draft.present(self.locks) if self.draft else [], ""
        if self.draft is not None:
            summary = counted(self.draft.model.n_conditions, "condition")
            summary += f", {counted(len(locks), 'part')} locked" if locks else ""
        self.form.editor.mark(self._slip, locks)
        self.form.show_status(self.fault or summary, bool(self.fault))

    def _show_confusion(self) -> None:
        picture = self.form.drawing.picture
        self.form.confusion.show_confusion(picture.confusion if picture else None, self.baseline)

    def _show_node(self) -> None:
        node, picture = self.form.drawing.selected_node, self.form.drawing.picture
        colours = picture.colours if picture else []
        self.tools.select(self.draft, node.path if node else None, self.locks, colours)

    def _completions(self, before: str) -> Completions:
        if self.sheet is None:
            return Completions(0, [])
        outline = self.form.drawing.outline
        names = [each.name for each in definitions(outline.rules)] if outline else []
        return completions(before, self.sheet.attributes, self.sheet.target, names)
