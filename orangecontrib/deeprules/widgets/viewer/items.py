"""The things in the scene: bands with their lines, and nodes."""

from typing import Any

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPainterPath
from AnyQt.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from ...core.outline import Node
from .cards import PAD, Card, summary_ink
from .deck import Deck, keyword_text
from .layout import BRACKET_WIDTH, INDENT, PADDING, Band, Box, Layout, Pose
from .lettering import SMALL, letter
from .shapes import SIGN_RADIUS, deciding_ground, draw_handle, draw_shape, hue_of, pen, rounded
from .summary import rest_summary
from .theme import Hue, mix

# On a screen, text is a smudge below this zoom, and painting it all would stall the window.
_SMUDGED = 0.2
_RING = 3


def to_rect(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


class NodeItem(QGraphicsRectItem):
    def __init__(self, card: Card, box: Box) -> None:
        self.card, self.node, self.card_rect = card, card.node, to_rect(box)
        super().__init__(self.card_rect.adjusted(-6, -6, 2 * SIGN_RADIUS, 6))
        self.is_selected = self.hides_selected = self.has_cursor = False

    def is_on_handle(self, point: QPointF) -> bool:
        handle = self.card.handle(self.card_rect)
        return handle is not None and QLineF(handle, point).length() <= SIGN_RADIUS + 2

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        theme, rect = self.card.theme, self.card_rect
        if widget and painter.worldTransform().m11() < _SMUDGED:
            painter.fillRect(rect, theme.selection if self.is_selected else theme.line)
            return
        if self.is_selected or self.hides_selected:
            style = Qt.SolidLine if self.is_selected else Qt.DotLine
            ring = self.card.outline(rect.adjusted(-1.5, -1.5, 1.5, 1.5))
            painter.strokePath(ring, pen(theme.selection, _RING, style))
        self.card.draw(painter, rect)
        if self.scene().has_handles and (handle := self.card.handle(rect)) is not None:
            is_open = self.node in self.scene().opened
            draw_handle(painter, handle, is_open, theme.ink(hue_of(self.node)), theme)
        if self.is_selected:
            wash = QColor(theme.selection)
            wash.setAlpha(36)
            painter.fillPath(self.card.outline(rect), wash)
        if self.has_cursor and widget and self.scene().hasFocus():
            ring = self.card.outline(rect.adjusted(-4, -4, 4, 4))
            painter.strokePath(ring, pen(theme.text, 1, Qt.DotLine))


class RestItem(QGraphicsRectItem):
    """Stands for the parts that an operator does not show."""

    def __init__(self, deck: Deck, node: Node, n_shown: int, box: Box) -> None:
        super().__init__(to_rect(box))
        self.node, self.text = node, rest_summary(deck.picture, node, n_shown)
        self._theme, self.hides_selected = deck.theme, False
        self._ground = deck.theme.band, pen(deck.theme.line, 1, Qt.DashLine)
        if (trace := deck.picture.trace) and trace.deciding.intersection(node.children[n_shown:]):
            self._ground = deciding_ground(trace.is_true(node), deck.theme)

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme, rect = self._theme, self.rect().adjusted(1, 1, -1, -1)
        fill, border = self._ground
        if self.hides_selected:
            border = pen(theme.selection, 1, Qt.DashLine)
        draw_shape(painter, rounded(rect, 4), fill, border)
        centre = QPointF(rect.left() + 14, rect.center().y())
        if self.scene().has_handles:
            draw_handle(painter, centre, False, theme.ink(hue_of(self.node)), theme)
        self.text.draw(painter, centre.x() + 12, centre.y(), summary_ink(self.text, theme))


class BandItem(QGraphicsRectItem):
    """A section's ground, its keywords, and the lines between its nodes."""

    def __init__(self, deck: Deck, layout: Layout, band: Band) -> None:
        super().__init__(to_rect(band.box))
        self.setZValue(-1)
        self._theme, self._band, self._trees_right = deck.theme, band, layout.trees_right
        self._poses, trace = layout.poses, deck.picture.trace
        self._tier = deck.picture.tiers.get(band.section)
        self._lines: dict[tuple[Hue, bool], QPainterPath] = {}
        for node, box in band.nodes.items():
            if node.parent:
                decides = trace is not None and node in trace.deciding
                self._connect(node.parent, box, decides)
        for node, box in band.rests.items():
            hidden = node.children[layout.opened[node] :]
            self._connect(node, box, trace is not None and not trace.deciding.isdisjoint(hidden))

    def _connect(self, parent: Node, end: Box, decides: bool) -> None:
        if parent.is_score:
            return
        path = self._lines.setdefault((hue_of(parent), decides), QPainterPath())
        start = self._band.nodes[parent]
        bend = max(-6, min(6, end.middle - start.middle))
        if self._poses[parent] is Pose.ABOVE:
            path.moveTo(trunk := start.left + INDENT / 2, start.bottom)
        else:
            path.moveTo(start.right, start.middle)
            path.lineTo(trunk := start.right + 2 * SIGN_RADIUS + 4, start.middle)
        path.lineTo(trunk, end.middle - bend)
        path.quadTo(trunk, end.middle, trunk + abs(bend), end.middle)
        path.lineTo(end.left, end.middle)

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme, band, section = self._theme, self._band, self._band.section
        painter.fillPath(rounded(self.rect(), 7), theme.band)
        for (hue, decides), path in sorted(self._lines.items(), key=lambda line: line[0][1]):
            ink = theme.ink(hue)
            painter.strokePath(path, pen(ink, 2.2) if decides else pen(mix(theme.band, ink, 0.6)))
        ink = (
            theme.text if section.branch else theme.ink(Hue.SCORE if section.score else Hue.CONCEPT)
        )
        keyword = keyword_text(section.keyword)
        keyword.draw(painter, PADDING, band.line, ink)
        if not section.outcome:
            return
        outcome = band.nodes[section.outcome]
        if section.root:
            if self._tier is None:
                painter.strokePath(self._bracket(outcome.middle), pen(theme.line, 1.2))
            left = self._trees_right + BRACKET_WIDTH
            keyword_text("THEN").draw(painter, left, outcome.middle, theme.text)
        else:
            left, right = PADDING + keyword.width + 10, outcome.left - 10
            if self._tier is not None:
                spans = letter(self._tier.text, SMALL)
                right = self._trees_right - PAD - spans.width
                spans.draw(painter, right, band.line, theme.faint_text)
                right -= PAD
            painter.setPen(pen(theme.line, 1.2, Qt.DotLine))
            painter.drawLine(QLineF(left, band.line, right, band.line))

    def _bracket(self, middle: float) -> QPainterPath:
        """A brace that gathers the whole formula, lest THEN be read as one condition's."""
        top, bottom = self._band.box.top + PADDING, self._band.box.bottom - PADDING
        left, curl = self._trees_right + 6, 6
        path = QPainterPath()
        for end, way in (top, 1), (bottom, -1):
            path.moveTo(left, end)
            path.quadTo(left + curl, end, left + curl, end + way * curl)
            path.lineTo(left + curl, middle - way * curl)
            path.quadTo(left + curl, middle, left + 2 * curl, middle)
        return path
