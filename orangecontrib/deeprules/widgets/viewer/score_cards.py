"""A score as a form to fill in: its heading, tick boxes, points, total and tiers."""

from typing import Any

from AnyQt.QtCore import QPointF, QRectF
from AnyQt.QtGui import QPainter, QPainterPath
from AnyQt.QtWidgets import QGraphicsRectItem

from ...logic.text import points_text
from .cards import PAD, Card, ConditionCard
from .layout import Band, Box, Size, points_width
from .lettering import SMALL, letter
from .picture import Picture
from .shapes import SIGN_RADIUS, draw_shape, draw_tick, pen, rounded
from .theme import Hue, Theme
from .tiers import signed

_TICK_BOX = 15


class ScoreCard(Card):
    """The heading of an open score."""

    def _measure(self) -> Size:
        self.title = letter(self.label, bold=True, line_width=200)
        self._hint = letter("points for what is true", SMALL)
        return self._leaf_size(PAD + self.title.width + PAD + self._hint.width, self.title)

    def outline(self, rect: QRectF) -> QPainterPath:
        return rounded(rect, 2)

    def handle(self, rect: QRectF) -> QPointF:
        return QPointF(rect.right() + SIGN_RADIUS - 1, rect.center().y())

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        ink, middle = self.theme.ink(Hue.SCORE), rect.center().y()
        draw_shape(painter, self.outline(rect), self.theme.tint(ink), pen(ink, 1.2))
        self.title.draw(painter, rect.left() + PAD, middle, ink)
        left = rect.left() + self.title.width + 2 * PAD
        self._hint.draw(painter, left, middle, self.theme.faint_text)
        self._draw_leaf_bar(painter, rect)


class TierCard(ConditionCard):
    """A branch that is one comparison of a score. Its outcome has its counts."""

    def _measure(self) -> Size:
        size = super()._measure()
        self.spans = letter(self.picture.tiers[self.node.section].text, SMALL)
        return size._replace(width=size.width + max(0, self.spans.width + PAD - self.bar.width))

    def _room_after_value(self) -> float:
        return max(self.bar.width, self.spans.width)

    def _draw_leaf_bar(self, painter: QPainter, rect: QRectF) -> None:
        left = rect.right() - PAD - self.spans.width
        self.spans.draw(painter, left, rect.center().y(), self.theme.faint_text)


class ScoreForm(QGraphicsRectItem):
    """A tick box and the points before each item, and the box for their sum."""

    def __init__(self, picture: Picture, theme: Theme, band: Band, total: Box) -> None:
        super().__init__(QRectF(band.box.left, band.box.top, band.box.width, band.box.height))
        assert band.section.score
        self._score, self._theme, self._total = band.section.score, theme, total
        self._items = {node: box for node, box in band.nodes.items() if node.points is not None}
        self._trace = picture.trace

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme, trace, total = self._theme, self._trace, self._total
        ink, right = theme.ink(Hue.SCORE), total.left + points_width(self._score) - PAD
        for node, box in self._items.items():
            square = QRectF(total.left + 3, box.middle - _TICK_BOX / 2, _TICK_BOX, _TICK_BOX)
            is_ticked = trace is not None and trace.is_true(node)
            draw_shape(painter, rounded(square, 2), ink if is_ticked else theme.card, pen(ink, 1.2))
            if is_ticked:
                draw_tick(painter, square.center(), theme.ground, 1.3)
            points = letter(signed(points_text(node.points or 0)), bold=True)
            colour = theme.text if is_ticked or trace is None else theme.faint_text
            points.draw(painter, right - points.width, box.middle, colour)
        field = QRectF(total.left + 3, total.top + 2, right - total.left, total.height - 2)
        draw_shape(painter, rounded(field, 2), theme.card, pen(ink, 1.6))
        middle = field.center().y()
        if trace:
            number = letter(trace.total_text(self._score), bold=True)
            number.draw(painter, right - number.width, middle, theme.text)
        word, left = letter("Total", bold=True), right + 2 * PAD
        word.draw(painter, left, middle, theme.text)
        hint = letter("of the ticked points", SMALL)
        hint.draw(painter, left + word.width + PAD, middle, theme.faint_text)
