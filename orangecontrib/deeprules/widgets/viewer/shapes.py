"""The outlines and small signs that cards are made of."""

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from ...core.outline import Node
from ...logic.formula import And, AtLeast, Concept, Formula, Or
from .theme import Hue, Theme

SIGN_RADIUS = 6.5
POINT = 10
_HUES = {And: Hue.ALL, Or: Hue.ANY, AtLeast: Hue.AT_LEAST, Concept: Hue.CONCEPT}


def hue_of(node: Node) -> Hue:
    return Hue.SCORE if node.is_score else _HUES[type(node.formula)]


def rounded(rect: QRectF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(rect, radius, radius)
    return path


def silhouette(formula: Formula, rect: QRectF) -> QPainterPath:
    """ALL is square, ANY is round, "at least" is a hexagon, and a concept is a tag."""
    if isinstance(formula, And):
        return rounded(rect, 0)
    if isinstance(formula, Or):
        return rounded(rect, rect.height() / 2)
    left, top, right, bottom = rect.getCoords()
    middle, inset = rect.center().y(), POINT if isinstance(formula, AtLeast) else 0
    corners = [
        (left, middle),
        (left + POINT, top),
        (right - inset, top),
        (right, middle),
        (right - inset, bottom),
        (left + POINT, bottom),
    ]
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
    path.closeSubpath()
    return path


def pen(colour: QColor, width: float = 1, style: Qt.PenStyle = Qt.SolidLine) -> QPen:
    return QPen(colour, width, style, Qt.RoundCap, Qt.MiterJoin)


def deciding_ground(is_true: bool, theme: Theme) -> tuple[QColor, QPen]:
    """The fill and border of what decided the explained row."""
    ink = theme.ink(Hue.TRUE if is_true else Hue.FALSE)
    return theme.tint(ink), pen(ink, 2)


def draw_shape(painter: QPainter, path: QPainterPath, fill: QColor, border: QPen) -> None:
    painter.setPen(border)
    painter.setBrush(fill)
    painter.drawPath(path)


def draw_handle(
    painter: QPainter, centre: QPointF, is_open: bool, ink: QColor, theme: Theme
) -> None:
    """The ⊖ or ⊕ that folds and opens."""
    painter.setPen(pen(ink))
    painter.setBrush(theme.card)
    painter.drawEllipse(centre, SIGN_RADIUS - 1, SIGN_RADIUS - 1)
    painter.setPen(pen(ink, 1.2))
    for arm in [QPointF(2.6, 0)] if is_open else [QPointF(2.6, 0), QPointF(0, 2.6)]:
        painter.drawLine(QLineF(centre - arm, centre + arm))


def draw_verdict(painter: QPainter, centre: QPointF, is_true: bool, theme: Theme) -> None:
    """A tick or a cross. They are strokes, as not every font has them."""
    painter.setPen(Qt.NoPen)
    painter.setBrush(theme.ink(Hue.TRUE if is_true else Hue.FALSE))
    painter.drawEllipse(centre, SIGN_RADIUS, SIGN_RADIUS)
    if is_true:
        draw_tick(painter, centre, theme.ground)
        return
    painter.setPen(pen(theme.ground, 1.6))
    for arm in QPointF(2.4, 2.4), QPointF(2.4, -2.4):
        painter.drawLine(QLineF(centre - arm, centre + arm))


def draw_tick(painter: QPainter, centre: QPointF, ink: QColor, size: float = 1) -> None:
    painter.setPen(pen(ink, 1.6 * size))
    corners = QPointF(-3, 0.2), QPointF(-0.9, 2.4), QPointF(3, -2.2)
    painter.drawPolyline(QPolygonF([centre + corner * size for corner in corners]))
