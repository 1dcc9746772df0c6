"""The things in the scene: bands with their lines, nodes, and the legend."""

from typing import Any

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPainterPath
from AnyQt.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from ...logic.text import label_text
from .cards import Card, Deck, keyword_text, summary_ink
from .layout import BRACKET_WIDTH, INDENT, PADDING, Band, Box, Layout, Pose
from .lettering import SMALL, Lettering, letter
from .outline import Node
from .picture import counted
from .shapes import SIGN_RADIUS, deciding_ground, draw_handle, draw_shape, hue_of, pen, rounded
from .summary import rest_summary
from .theme import Hue, mix

# On a screen, text is a smudge below this zoom, and painting it all would stall the window.
_SMUDGED = 0.2
_RING = 3
_MOST_CLASSES = 60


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
        draw_handle(painter, centre, False, theme.ink(hue_of(self.node.formula)), theme)
        self.text.draw(painter, centre.x() + 12, centre.y(), summary_ink(self.text, theme))


class BandItem(QGraphicsRectItem):
    """A section's ground, its keywords, and the lines between its nodes."""

    def __init__(self, deck: Deck, layout: Layout, band: Band) -> None:
        super().__init__(to_rect(band.box))
        self.setZValue(-1)
        self._theme, self._band, self._trees_right = deck.theme, band, layout.trees_right
        self._poses, trace = layout.poses, deck.picture.trace
        self._lines: dict[tuple[Hue, bool], QPainterPath] = {}
        for node, box in band.nodes.items():
            if node.parent:
                decides = trace is not None and node in trace.deciding
                self._connect(node.parent, box, decides)
        for node, box in band.rests.items():
            hidden = node.children[layout.opened[node] :]
            self._connect(node, box, trace is not None and not trace.deciding.isdisjoint(hidden))

    def _connect(self, parent: Node, end: Box, decides: bool) -> None:
        path = self._lines.setdefault((hue_of(parent.formula), decides), QPainterPath())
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
        ink = theme.ink(Hue.CONCEPT) if section.concept else theme.text
        keyword = keyword_text(section.keyword)
        keyword.draw(painter, PADDING, band.line, ink)
        if not section.outcome:
            return
        outcome = band.nodes[section.outcome]
        if section.root:
            painter.strokePath(self._bracket(outcome.middle), pen(theme.line, 1.2))
            left = self._trees_right + BRACKET_WIDTH
            keyword_text("THEN").draw(painter, left, outcome.middle, theme.text)
        else:
            left = PADDING + keyword.width + 10
            painter.setPen(pen(theme.line, 1.2, Qt.DotLine))
            painter.drawLine(QLineF(left, band.line, outcome.left - 10, band.line))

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


class TextItem(QGraphicsRectItem):
    """A line of text, perhaps after a patch of colour."""

    def __init__(self, text: Lettering, ink: QColor, patch: QColor | None = None) -> None:
        self.text, self._ink, self._patch = text, ink, patch
        self._indent = 16 if patch else 0
        super().__init__(QRectF(0, 0, self._indent + text.width, text.height))

    def paint(self, painter: QPainter, *_: Any) -> None:
        middle = self.rect().center().y()
        if self._patch:
            painter.fillPath(rounded(QRectF(0, middle - 5.5, 11, 11), 2), self._patch)
        self.text.draw(painter, self._indent, middle, self._ink)


def legend(deck: Deck, width: float) -> list[TextItem]:
    """The classes' colours and what is counted, in lines of `width` that end above y = 0."""
    picture, theme = deck.picture, deck.theme
    caption = f"{counted(picture.outline.n_conditions, 'condition')}; {picture.source}"
    if picture.target is not None and picture.data is not None:
        label = label_text(picture.outline.rules.classes[picture.target])
        caption += f"; bars show the share of {label}"
    if picture.trace:
        caption += f"; ticks and crosses are for row {picture.trace.row + 1:,}"
    classes, room = picture.outline.rules.classes, width - 2 * PADDING
    items = [
        TextItem(
            letter(picture.model.domain.class_var.name, bold=True, line_width=room), theme.text
        )
    ]
    for label, colour in zip(classes[:_MOST_CLASSES], picture.colours, strict=False):
        items.append(TextItem(letter(label, line_width=room - 16), theme.text, colour))
    if len(classes) > _MOST_CLASSES:
        items.append(TextItem(letter(f"{len(classes) - _MOST_CLASSES:,} more"), theme.faint_text))
    items.append(TextItem(letter(caption, SMALL, line_width=room), theme.faint_text))

    lines: list[list[TextItem]] = [[]]
    left = 0.0
    for item in items:
        if lines[-1] and left + item.rect().width() > room:
            lines.append([])
            left = 0
        item.setX(PADDING + left)
        lines[-1].append(item)
        left += item.rect().width() + 14
    items[-1].setX(width - PADDING - items[-1].rect().width())
    bottom = -8.0
    for line in reversed(lines):
        height = max(item.rect().height() for item in line)
        for item in line:
            item.setY(bottom - (height + item.rect().height()) / 2)
        bottom -= height + 3
    return items
