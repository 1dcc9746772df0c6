"""The drawing: a picture's items, which of its nodes are open, and which are selected."""

from collections.abc import Iterable

from AnyQt.QtCore import QObject, QPointF, QRectF
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsSceneHelpEvent, QToolTip

from ...core.outline import Node
from .captions import TextItem, footnotes, legend
from .deck import Deck
from .items import BandItem, NodeItem, RestItem, to_rect
from .layout import DEFINITIONS_GAP, PADDING, Layout, Pose, Size
from .lettering import letter
from .picture import Picture
from .risk_plot import RiskPlot
from .score_cards import ScoreForm
from .theme import Theme
from .tooltips import tooltip

_MARGIN = 10
_UNREACHED_OPACITY = 0.45


class Drawing(QGraphicsScene):
    """A selected node stays selected while it is folded away."""

    selection_changed = Signal()
    #: Whether nodes show the signs that fold and open them.
    has_handles = True

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.NoIndex)
        self.deck: Deck | None = None
        self.opened: dict[Node, int] = {}
        self.poses: dict[Node, Pose] = {}
        self.extent: Size | None = None
        self.selected: set[Node] = set()
        #: Where the keyboard is.
        self.cursor: Node | None = None
        #: The nodes that show, in reading order.
        self.node_items: dict[Node, NodeItem] = {}
        self.rest_items: dict[Node, RestItem] = {}

    def set_picture(self, picture: Picture | None, theme: Theme) -> None:
        """Take up a new or changed picture, which the next `draw` shows."""
        self.setBackgroundBrush(theme.ground)
        self.deck = Deck(picture, theme) if picture else None

    def draw(self, layout: Layout | None) -> None:
        self.opened = dict(layout.opened) if layout else {}
        self.poses = layout.poses if layout else {}
        self.extent = layout.size if layout else None
        self.node_items, self.rest_items = {}, {}
        self.clear()
        if self.deck and layout:
            self._add_items(self.deck, layout)
            self._mark()
        self.setSceneRect(self.itemsBoundingRect().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN))

    def room_in(self, window: Size) -> Size:
        """What the margins, the legend and the notes leave of a window for the bands."""
        assert self.deck
        above = -min(item.y() for item in legend(self.deck, window.width))
        notes = footnotes(self.deck, window.width)
        below = notes[-1].y() + notes[-1].text.height if notes else 0
        return Size(window.width - 2 * _MARGIN, window.height - 2 * _MARGIN - above - below)

    def _add_items(self, deck: Deck, layout: Layout) -> None:
        trace = deck.picture.trace
        for band in layout.bands:
            nodes = {
                node: NodeItem(deck.card(node, self.poses[node]), box)
                for node, box in band.nodes.items()
            }
            rests = {
                node: RestItem(deck, node, self.opened[node], box)
                for node, box in band.rests.items()
            }
            items: list[QGraphicsItem] = [BandItem(deck, layout, band), *nodes.values()]
            if band.total and band.plot:
                items.append(ScoreForm(deck.picture, deck.theme, band, band.total))
                items.append(RiskPlot(deck.picture, deck.theme, band.section, to_rect(band.plot)))
            for item in (*items, *rests.values()):
                self.addItem(item)
                if trace and band.section in trace.unreached:
                    item.setOpacity(_UNREACHED_OPACITY)
            self.node_items |= nodes
            self.rest_items |= rests
        for item in legend(deck, layout.size.width):
            self.addItem(item)
        for item in footnotes(deck, layout.size.width):
            item.moveBy(0, layout.size.height)
            self.addItem(item)
        for band in layout.bands[len(deck.picture.outline.steps) :][:1]:
            heading = TextItem(letter("WHERE", bold=True), deck.theme.text)
            heading.setPos(PADDING, band.box.top - DEFINITIONS_GAP + 8)
            self.addItem(heading)

    def item_at(self, point: QPointF) -> NodeItem | RestItem | None:
        for item in self.items(point):
            if isinstance(item, RestItem):
                return item
            if isinstance(item, NodeItem) and (
                item.card_rect.contains(point) or item.is_on_handle(point)
            ):
                return item
        return None

    def nodes_in(self, rect: QRectF) -> set[Node]:
        return {node for node, item in self.node_items.items() if item.card_rect.intersects(rect)}

    def select(self, nodes: Iterable[Node]) -> None:
        before, self.selected = self.selected, set(nodes)
        self._mark()
        if self.selected != before:
            self.selection_changed.emit()

    def move_cursor(self, node: Node | None) -> None:
        self.cursor = node
        self._mark()

    def shown_for(self, node: Node) -> Node:
        """The node itself, or the nearest above it that shows."""
        return next(above for above in (node, *node.ancestors()) if above in self.node_items)

    def _mark(self) -> None:
        hiding = {self.shown_for(node) for node in self.selected if node not in self.node_items}
        for node, item in self.node_items.items():
            item.is_selected = node in self.selected
            item.hides_selected = node in hiding and node not in self.rest_items
            item.has_cursor = node is self.cursor and self.selected != {node}
        for node, rest in self.rest_items.items():
            rest.hides_selected = node in hiding
        self.update()

    def helpEvent(self, event: QGraphicsSceneHelpEvent) -> None:
        item = self.item_at(event.scenePos())
        text = tooltip(item.card.picture, item.node) if isinstance(item, NodeItem) else ""
        QToolTip.showText(event.screenPos(), text, event.widget())
