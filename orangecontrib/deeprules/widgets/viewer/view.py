"""The window on the drawing: which nodes are open, and the layout that suits its size."""

import math

from AnyQt.QtCore import QEvent, Qt, QTimer
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QPainter, QPaintEvent, QPalette, QResizeEvent
from AnyQt.QtWidgets import QWidget

from ...core.outline import Node
from .deck import Deck
from .folding import break_lines, least_height, open_to_depth, open_to_fit
from .layout import Layout, Size
from .picture import Picture
from .scene import Drawing
from .theme import Theme
from .zoom import LEGIBLE, ZoomView

#: Depth limits that are not a number of levels.
AS_FITS, UNLIMITED = 0, -1

_ROOMY = 0.92


class DrawingView(ZoomView):
    folds_changed = Signal()

    def __init__(self, drawing: Drawing, parent: QWidget | None) -> None:
        super().__init__(drawing, parent)
        self.drawing = drawing
        self.picture: Picture | None = None
        self.placeholder = "The model from Deep Rules is drawn here."
        self.depth_limit = AS_FITS
        #: Once the user has folded or opened a node, the open ones; the depth limit then rests.
        self.folds: dict[Node, int] | None = None
        self._refold_timer = QTimer(self, singleShot=True, interval=0, timeout=self._refold)

    def show_picture(
        self, picture: Picture | None, selected: set[Node], folds: dict[Node, int] | None
    ) -> None:
        self.replace_picture(picture, selected, folds)
        self.fit_legibly()

    def replace_picture(
        self, picture: Picture | None, selected: set[Node], folds: dict[Node, int] | None
    ) -> None:
        """Keep the zoom and the place."""
        self.picture, self.folds = picture, folds
        self.drawing.selected, self.drawing.cursor = selected, None
        self.redraw()

    @property
    def chosen_folds(self) -> dict[Node, int] | None:
        """What is open, if the user chose that, and not the size of the window."""
        is_automatic = self.folds is None and self.depth_limit == AS_FITS
        return None if is_automatic else self.drawing.opened

    def redraw(self) -> None:
        """Draw anew, as the picture or the palette has changed."""
        self.drawing.set_picture(self.picture, Theme(self.palette()))
        self._draw()

    def set_depth_limit(self, limit: int) -> None:
        self.depth_limit, self.folds = limit, None
        self._draw()
        self.fit_legibly()
        self.folds_changed.emit()

    def set_open(self, node: Node, is_open: bool) -> None:
        """Open or fold a node, which keeps its place in the window as far as it can."""
        before = self.mapFromScene(self.drawing.node_items[node].card_rect.center())
        self.folds = {key: shown for key, shown in self.drawing.opened.items() if key is not node}
        if is_open:
            self.folds[node] = len(node.children)
        self._draw()
        self.pan(self.mapFromScene(self.drawing.node_items[node].card_rect.center()) - before)
        self.folds_changed.emit()

    def reveal(self, node: Node) -> None:
        self.ensureVisible(self.drawing.node_items[node].card_rect, 20, 20)

    def settle(self) -> None:
        """Take on a new size of the window now, and not when the event loop comes to it."""
        self._refold_timer.stop()
        self._refold()

    def _draw(self) -> None:
        self.drawing.draw(self._layout())
        self.refit()

    def _layout(self) -> Layout | None:
        """Laid out for nearly full size if it then fits, and else for the least legible zoom."""
        if (deck := self.drawing.deck) is None:
            return None
        break_lines(deck, self._room(LEGIBLE))
        opened = self._opened(deck)
        outline, room = deck.picture.outline, self._room(_ROOMY)
        if least_height(len(outline.branches) - 1, opened) <= room.height:
            layout = Layout(outline, opened, deck, room.width)
            if layout.size.height <= room.height:
                return layout
        return Layout(outline, opened, deck, self._room(LEGIBLE).width)

    def _room(self, zoom: float) -> Size:
        window = self.maximumViewportSize()
        return self.drawing.room_in(Size(window.width() / zoom, window.height() / zoom))

    def _opened(self, deck: Deck) -> dict[Node, int]:
        outline, trace = deck.picture.outline, deck.picture.trace
        if self.folds is not None:
            return self.folds
        if self.depth_limit == AS_FITS:
            favoured = (trace.deciding_in_taken, trace.deciding) if trace else ()
            return open_to_fit(outline, deck, self._room(LEGIBLE), favoured)
        is_unlimited = self.depth_limit == UNLIMITED
        return open_to_depth(outline, math.inf if is_unlimited else self.depth_limit)

    def _refold(self) -> None:
        layout, drawing = self._layout() if self.is_fitted else None, self.drawing
        drawn = drawing.opened, drawing.poses, drawing.extent
        if layout and (layout.opened, layout.poses, layout.size) != drawn:
            drawing.draw(layout)
            self.refit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refold_timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.picture is None:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().color(QPalette.Disabled, QPalette.Text))
                painter.drawText(self.viewport().rect(), Qt.AlignCenter, self.placeholder)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self.redraw()
