"""The viewer's drawing as a part of another widget."""

from collections.abc import Iterator
from time import perf_counter

from AnyQt.QtCore import QTimer
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QWidget
from Orange.data import Table

from ...core.node_stats import NodeStats
from ...core.outline import Node, Outline
from ...orange.classifier import DeepRuleClassifier
from .counting import stats_of
from .interaction import InteractiveView
from .picture import Picture
from .scene import Drawing

# Counting gives way to the window after this many seconds, and then goes on.
_TURN = 0.1


class ModelDrawing(InteractiveView):
    """Draws a model and counts its rows. The counts of a large table follow a little later."""

    #: The selected node, or None unless there is just one.
    node_selected = Signal(object)
    #: `stats` has been set.
    counted = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        drawing = Drawing(parent)
        super().__init__(drawing, parent)
        drawing.setParent(self)
        self.placeholder = ""
        self._counting: tuple[NodeStats, Iterator[float]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0, timeout=self._count_on)
        drawing.selection_changed.connect(lambda: self.node_selected.emit(self.selected_node))

    @property
    def outline(self) -> Outline | None:
        return self.picture.outline if self.picture else None

    @property
    def stats(self) -> NodeStats | None:
        return self.picture.stats if self.picture else None

    @property
    def selected_node(self) -> Node | None:
        selected = self.drawing.selected
        return next(iter(selected)) if len(selected) == 1 else None

    def show_model(self, model: DeepRuleClassifier | None, data: Table | None = None) -> None:
        """The zoom stays, as do the selection and the folds wherever their paths still exist.

        Raises a `DomainTransformationError` if the data lacks a column that the model needs.
        """
        picture, self._counting = None if model is None else Picture(model, data), None
        if picture and data is not None:
            stats = stats_of(picture.outline, picture.model, data)
            self._counting = stats, stats.count()
            picture.stats = self._count_a_turn()
        by_path = picture.outline.by_path if picture else {}
        had_selection = bool(self.drawing.selected)
        selected = {by_path[node.path] for node in self.drawing.selected if node.path in by_path}
        folds = None
        if self.folds is not None and self.outline and picture:
            nodes = self.outline.nodes
            folded = {node.path for node in nodes if node.children and node not in self.folds}
            opened = (node for node in by_path.values() if node.children)
            folds = {node: len(node.children) for node in opened if node.path not in folded}
        self.replace_picture(picture, selected, folds)
        if had_selection:
            self.node_selected.emit(self.selected_node)
        if self.stats:
            self.counted.emit()

    def select(self, path: str | None) -> None:
        node = self.outline.by_path.get(path) if self.outline and path else None
        self.drawing.select([node] if node else [])

    def _count_a_turn(self) -> NodeStats | None:
        """The statistics, if they are whole by the end of it."""
        assert self._counting
        (stats, steps), end = self._counting, perf_counter() + _TURN
        for done in steps:
            if done < 1 and perf_counter() > end:
                self._timer.start()
                return None
        self._counting = None
        return stats

    def _count_on(self) -> None:
        if self._counting and self.picture and (stats := self._count_a_turn()):
            self.picture.stats = stats
            self.redraw()
            self.counted.emit()
