"""What each kind of formula looks like: its size, its outline and its painting."""

from abc import ABC, abstractmethod

from AnyQt.QtCore import QPointF, QRectF
from AnyQt.QtGui import QColor, QPainter, QPainterPath, QPen

from ...core.outline import Node
from ...logic.formula import And, AtLeast
from .class_bar import ClassBar
from .layout import LEAF_HEIGHT, Size
from .lettering import SMALL, Lettering, letter
from .picture import Picture
from .shapes import (
    POINT,
    SIGN_RADIUS,
    deciding_ground,
    draw_shape,
    draw_verdict,
    hue_of,
    pen,
    rounded,
    silhouette,
)
from .theme import Theme

PAD = 8
_VERDICT_WIDTH = 2 * SIGN_RADIUS + 5


def summary_ink(summary: Lettering, theme: Theme) -> QColor:
    """Conditions are read as any others are; a mere count stands back."""
    return theme.text if summary.font.pixelSize() > SMALL else theme.faint_text


class Card(ABC):
    size: Size

    def __init__(self, node: Node, picture: Picture, theme: Theme, bar: ClassBar) -> None:
        self.node, self.picture, self.theme, self.bar = node, picture, theme, bar
        self.label = picture.outline.label(node)
        if isinstance(node.formula, AtLeast) and node.children:
            self.label += f" these {len(node.children)}"
        trace = picture.trace
        self.is_true = trace.is_true(node) if trace and not node.is_score else None
        self.decides = trace is not None and node in trace.deciding and not node.is_score
        # An item of a score has its tick box.
        self.verdict_width = (
            _VERDICT_WIDTH if self.is_true is not None and node.points is None else 0
        )
        self.size = self._measure()

    @abstractmethod
    def _measure(self) -> Size:
        """Set the card's texts, and return the room that they need."""

    @abstractmethod
    def draw(self, painter: QPainter, rect: QRectF) -> None: ...

    def outline(self, rect: QRectF) -> QPainterPath:
        return rounded(rect, 4)

    def handle(self, rect: QRectF) -> QPointF | None:
        """The centre of the sign that folds or opens the node."""
        return None

    def _ground(self) -> tuple[QColor, QPen]:
        """The fill and border of a leaf, which stands out if it decided the explained row."""
        if not self.decides:
            return self.theme.card, pen(self.theme.line)
        return deciding_ground(bool(self.is_true), self.theme)

    def _leaf_size(self, width: float, text: Lettering) -> Size:
        bar_width = self.bar.width and self.bar.width + 1.5 * PAD
        return Size(width + bar_width + PAD, max(LEAF_HEIGHT, text.height + PAD))

    def _draw_leaf_bar(self, painter: QPainter, rect: QRectF) -> None:
        left = rect.right() - PAD - self.bar.width
        self.bar.draw(painter, self.node, left, rect.center().y())

    def _draw_title(
        self, painter: QPainter, title: Lettering, left: float, middle: float, ink: QColor
    ) -> None:
        if self.verdict_width:
            draw_verdict(
                painter, QPointF(left + SIGN_RADIUS, middle), bool(self.is_true), self.theme
            )
        title.draw(painter, left + self.verdict_width, middle, ink)


class ConditionCard(Card):
    """A condition or a comparison of a score, and the explained row's value."""

    def _measure(self) -> Size:
        trace = self.picture.trace
        self.title = letter(self.label)
        self.value = letter(trace.short_values(self.node) if trace else "", SMALL, True, 170)
        value_width = self.value.width and self.value.width + 3 * PAD
        width = PAD + self.verdict_width + self.title.width + value_width
        return self._leaf_size(width, max(self.title, self.value, key=lambda text: text.height))

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        draw_shape(painter, self.outline(rect), *self._ground())
        middle = rect.center().y()
        self._draw_title(painter, self.title, rect.left() + PAD, middle, self.theme.text)
        if self.value.width:
            chip = QRectF(0, 0, self.value.width + 10, self.value.height + 3)
            chip.moveCenter(QPointF(0, middle))
            chip.moveRight(rect.right() - self._room_after_value() - PAD - 6)
            painter.fillPath(rounded(chip, 4), self.theme.track)
            self.value.draw(painter, chip.left() + 5, middle, self.theme.text)
        self._draw_leaf_bar(painter, rect)

    def _room_after_value(self) -> float:
        return self.bar.width


class OperatorCard(Card):
    """An open operator: its name over its bar."""

    def _measure(self) -> Size:
        self.title = letter(self.label, bold=True)
        margin = 9 if isinstance(self.node.formula, And) else 17
        width = max(self.verdict_width + self.title.width, self.bar.width)
        return Size(width + 2 * margin, self.title.height + self.bar.height + 11)

    def outline(self, rect: QRectF) -> QPainterPath:
        return silhouette(self.node.formula, rect)

    def handle(self, rect: QRectF) -> QPointF:
        return QPointF(rect.right() + SIGN_RADIUS - 1, rect.center().y())

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        ink, centre = self._draw_shape(painter, rect), rect.center()
        left = centre.x() - (self.verdict_width + self.title.width) / 2
        self._draw_title(painter, self.title, left, centre.y() - self.bar.height / 2, ink)
        left, middle = centre.x() - self.bar.width / 2, centre.y() + self.title.height / 2
        self.bar.draw(painter, self.node, left, middle)

    def _draw_shape(self, painter: QPainter, rect: QRectF) -> QColor:
        ink = self.theme.ink(hue_of(self.node))
        border = pen(ink, 2 if self.decides else 1.2)
        draw_shape(painter, self.outline(rect), self.theme.tint(ink), border)
        return ink


class HeadingCard(OperatorCard):
    """An open operator above its parts, on one line."""

    def _measure(self) -> Size:
        self.title = letter(self.label, bold=True)
        return self._leaf_size(POINT + 12 + self.verdict_width + self.title.width, self.title)

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        ink = self._draw_shape(painter, rect)
        self._draw_title(painter, self.title, rect.left() + POINT + 2, rect.center().y(), ink)
        self._draw_leaf_bar(painter, rect.adjusted(0, 0, -4, 0))


class SummaryCard(Card):
    """A folded operator or score, or a use of a concept: its name, and a line on what it holds."""

    def __init__(
        self, node: Node, picture: Picture, theme: Theme, bar: ClassBar, summary: Lettering
    ) -> None:
        self.summary = summary
        super().__init__(node, picture, theme, bar)

    def _measure(self) -> Size:
        self.title = letter(self.label, bold=True, line_width=200)
        self.name_width = self.verdict_width + self.title.width + 2 * POINT + 4
        self.summary_left = self.name_width + PAD + (2 * SIGN_RADIUS if self.node.children else 0)
        tallest = max(self.title, self.summary, key=lambda text: text.height)
        return self._leaf_size(self.summary_left + self.summary.width, tallest)

    def _name_rect(self, rect: QRectF) -> QRectF:
        return QRectF(rect.left(), rect.top(), self.name_width, rect.height())

    def outline(self, rect: QRectF) -> QPainterPath:
        body = rounded(rect.adjusted(self.name_width / 2, 0, 0, 0), 4)
        return body.united(silhouette(self.node.formula, self._name_rect(rect)))

    def handle(self, rect: QRectF) -> QPointF | None:
        centre = QPointF(rect.left() + self.name_width + SIGN_RADIUS - 1, rect.center().y())
        return centre if self.node.children else None

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        ink, middle = self.theme.ink(hue_of(self.node)), rect.center().y()
        body = rounded(rect.adjusted(self.name_width / 2, 0, 0, 0), 4)
        draw_shape(painter, body, *self._ground())
        name = silhouette(self.node.formula, self._name_rect(rect))
        draw_shape(painter, name, self.theme.tint(ink), pen(ink, 2 if self.decides else 1.2))
        self._draw_title(painter, self.title, rect.left() + POINT + 2, middle, ink)
        self.summary.draw(
            painter, rect.left() + self.summary_left, middle, summary_ink(self.summary, self.theme)
        )
        self._draw_leaf_bar(painter, rect)
