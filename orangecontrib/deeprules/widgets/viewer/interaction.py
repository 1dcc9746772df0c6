"""What the mouse and the keys do to the drawing."""

from AnyQt.QtCore import QPoint, QRect, Qt
from AnyQt.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from AnyQt.QtWidgets import QApplication, QRubberBand, QWidget

from ...core.outline import Node
from .items import NodeItem, RestItem
from .scene import Drawing
from .view import DrawingView
from .zoom import STEP

_EXTEND = Qt.ShiftModifier | Qt.ControlModifier


class InteractiveView(DrawingView):
    def __init__(self, drawing: Drawing, parent: QWidget | None) -> None:
        super().__init__(drawing, parent)
        self.viewport().setMouseTracking(True)
        self._band = QRubberBand(QRubberBand.Rectangle, self.viewport())
        self._pressed_at: QPoint | None = None
        self._dragged_to: QPoint | None = None

    def _activate(self, node: Node) -> None:
        """Fold or open an operator; from a use of a concept or score, go to its definition."""
        if node.children:
            self.set_open(node, node not in self.drawing.opened)
        elif self.picture:
            self._go_to(self.picture.outline.defining(node), Qt.NoModifier)

    def _go_to(self, node: Node | None, modifiers: Qt.KeyboardModifier) -> None:
        """Select a node: with Shift besides the others, and with Ctrl not at all."""
        if node is None:
            return
        self.drawing.move_cursor(node)
        self.reveal(node)
        if modifiers & Qt.ShiftModifier:
            self.drawing.select(self.drawing.selected | {node})
        elif not modifiers & Qt.ControlModifier:
            self.drawing.select({node})

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.LeftButton:
            self._pressed_at, self._dragged_to = event.pos(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            is_over_item = self.drawing.item_at(self.mapToScene(event.pos())) is not None
            self.viewport().setCursor(Qt.PointingHandCursor if is_over_item else Qt.ArrowCursor)
            return
        distance = (event.pos() - self._pressed_at).manhattanLength()
        if self._dragged_to is None:
            if distance < QApplication.startDragDistance():
                return
            self._dragged_to = self._pressed_at
            self._band.setVisible(bool(event.modifiers() & _EXTEND))
        if self._band.isHidden():
            self.viewport().setCursor(Qt.ClosedHandCursor)
            self.pan(self._dragged_to - event.pos())
        self._band.setGeometry(QRect(self._pressed_at, event.pos()).normalized())
        self._dragged_to = event.pos()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None or event.button() != Qt.LeftButton:
            return
        if self._dragged_to is None:
            self._click(event)
        elif not self._band.isHidden():
            area = self.mapToScene(self._band.geometry()).boundingRect()
            self.drawing.select(self.drawing.selected | self.drawing.nodes_in(area))
        self._pressed_at = None
        self._band.hide()
        self.viewport().unsetCursor()

    def _click(self, event: QMouseEvent) -> None:
        drawing, point = self.drawing, self.mapToScene(event.pos())
        item, extends = drawing.item_at(point), event.modifiers() & _EXTEND
        if item is None:
            drawing.move_cursor(None)
            drawing.select(drawing.selected if extends else ())
        elif isinstance(item, RestItem):
            self.set_open(item.node, True)
        elif item.is_on_handle(point):
            self._activate(item.node)
        else:
            drawing.move_cursor(item.node)
            drawing.select(drawing.selected ^ {item.node} if extends else {item.node})

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        item = self.drawing.item_at(self.mapToScene(event.pos()))
        if isinstance(item, NodeItem) and item.node is self.drawing.cursor:
            self._activate(item.node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        drawing, key = self.drawing, event.key()
        cursor = drawing.cursor and drawing.shown_for(drawing.cursor)
        if event.matches(QKeySequence.SelectAll):
            drawing.select(drawing.node_items)
        elif key == Qt.Key_Escape and drawing.selected:
            drawing.select(())
        elif key in (Qt.Key_Plus, Qt.Key_Equal, Qt.Key_Minus):
            self.zoom_by(1 / STEP if key == Qt.Key_Minus else STEP)
        elif key == Qt.Key_0:
            self.fit_whole()
        elif key == Qt.Key_Space and cursor:
            drawing.select(drawing.selected ^ {cursor})
        elif key in (Qt.Key_Return, Qt.Key_Enter) and cursor:
            self._activate(cursor)
        elif key in (Qt.Key_Left, Qt.Key_Right) and cursor:
            self._step_aside(cursor, key == Qt.Key_Right, event.modifiers())
        elif key in (Qt.Key_Up, Qt.Key_Down, Qt.Key_Home, Qt.Key_End) and drawing.node_items:
            nodes = list(drawing.node_items)
            position = nodes.index(cursor) + (1 if key == Qt.Key_Down else -1) if cursor else 0
            position = {Qt.Key_Home: 0, Qt.Key_End: len(nodes)}.get(key, position)
            self._go_to(nodes[min(max(position, 0), len(nodes) - 1)], event.modifiers())
        else:
            super().keyPressEvent(event)

    def _step_aside(self, node: Node, inwards: bool, modifiers: Qt.KeyboardModifier) -> None:
        """As in any tree: right opens and then enters, left folds and then leaves."""
        if node.children and inwards != (node in self.drawing.opened):
            self.set_open(node, inwards)
        elif inwards:
            self._go_to(node.children[0] if node.children else node.section.outcome, modifiers)
        else:
            self._go_to(node.section.root if node.is_outcome else node.parent, modifiers)
