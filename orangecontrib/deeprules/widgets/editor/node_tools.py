"""Carrying out what is asked at the selected node."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError

from AnyQt.QtCore import QObject
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QInputDialog
from Orange.widgets.utils.concurrent import TaskState

from ...core.editing import edits, thresholds
from ...core.editing.histogram import histogram
from ...core.editing.suggestions import Suggestion
from ...core.editing.thresholds import Side
from ...core.outline import Node
from ...logic.rules import DecisionList
from ...logic.text import label_text, name_text
from ..background import SideJob
from .draft import Draft
from .node_panel import NodePanel

_TITLE_LENGTH = 200


class NodeTools(QObject):
    #: New rules, and whether every node is still at its path.
    edited = Signal(object, bool)
    #: The texts of some parts, and whether they are to be locked.
    locked = Signal(object, bool)
    #: Why an edit was not made.
    refused = Signal(str)

    def __init__(self, panel: NodePanel) -> None:
        super().__init__(panel)
        self._panel = panel
        self._at: tuple[Draft, Node] | None = None
        self.job = SideJob(self)
        self.job.finished.connect(panel.next.show_suggestions)
        self.job.failed.connect(lambda error: self.refused.emit(str(error) or "Out of memory."))
        panel.drop.clicked.connect(self.drop)
        panel.rename.clicked.connect(self._ask_name)
        panel.lock.clicked.connect(self._lock)
        panel.threshold.plot.moved.connect(self.move)
        panel.threshold.typed.connect(self.move)
        panel.next.taken.connect(lambda suggestion: self.edited.emit(suggestion.rules, False))

    def select(
        self, draft: Draft | None, path: str | None, locks: Sequence[str], colours: Sequence[QColor]
    ) -> None:
        self.job.cancel()
        node = draft.outline.by_path.get(path or "") if draft else None
        if draft is None or node is None:
            self._at = None
            self._panel.show_node(None)
            return
        self._at = draft, node
        has_threshold = draft.has_threshold(node)
        self._panel.show_node(node, _title(draft, node), has_threshold)
        self.show_locks(locks)
        if has_threshold and isinstance(node.formula, thresholds.Measured):
            rows = histogram(draft.rules, node, draft.examples)
            self._panel.threshold.show_threshold(node.formula, rows, colours)
        self.job.start(_suggest, draft, node)

    def show_locks(self, locks: Sequence[str]) -> None:
        lines = self._at[0].lines_at(self._at[1]) if self._at else []
        self._panel.lock.setChecked(bool(lines) and {*lines} <= {*locks})

    def drop(self) -> None:
        if self._at and edits.can_be_dropped(self._at[1]):
            self._edit(lambda draft, node: edits.dropped(draft.rules, node), False)

    def rename(self, name: str) -> None:
        def edit(draft: Draft, node: Node) -> DecisionList:
            taken = [attribute.name for attribute in draft.sheet.attributes]
            return edits.renamed(draft.rules, node, name.strip(), taken)

        self._edit(edit, bool(self._at and edits.definition_of(self._at[1])))

    def move(self, side: Side, value: float | str) -> None:
        """To a value, or to what was typed for one."""

        def edit(draft: Draft, node: Node) -> DecisionList:
            formula = node.formula
            assert isinstance(formula, thresholds.Measured)
            number = thresholds.typed_value(formula, value) if isinstance(value, str) else value
            return edits.replaced(draft.rules, node, thresholds.moved(formula, side, number))

        self._edit(edit, True)

    def _edit(self, edit: Callable[[Draft, Node], DecisionList], keeps_paths: bool) -> None:
        if self._at is None:
            return
        try:
            rules = edit(*self._at)
        except ValueError as error:
            self.refused.emit(str(error))
        else:
            self.edited.emit(rules, keeps_paths)

    def _ask_name(self) -> None:
        named = self._at and edits.definition_of(self._at[1])
        name, is_given = QInputDialog.getText(
            self._panel, "Name", "Name of this part:", text=named.name if named else ""
        )
        if is_given:
            self.rename(name)

    def _lock(self, is_locked: bool) -> None:
        assert self._at
        self.locked.emit(self._at[0].lines_at(self._at[1]), is_locked)


def _title(draft: Draft, node: Node) -> str:
    section = node.section
    if node.is_score and section.score:
        return f"The score {name_text(section.score.name)}"
    if node.is_outcome:
        rows = f"Branch {section.position + 1}" if section.root else "All other rows"
        return f"{rows}: {label_text(draft.outline.label(node))}"
    return draft.lines[node.path][:_TITLE_LENGTH]


def _suggest(draft: Draft, node: Node, state: TaskState) -> list[Suggestion]:
    def poll() -> None:
        if state.is_interruption_requested():
            raise CancelledError

    return draft.suggestions(node, poll)
