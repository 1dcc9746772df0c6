"""What each kind of node looks like: its size, its outline and its painting."""

from abc import ABC, abstractmethod

from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPainterPath, QPen

from ...logic.formula import And, Concept
from ...logic.text import probability_text
from .layout import LEAF_HEIGHT, Pose, Size
from .lettering import SMALL, Lettering, letter
from .outline import Node
from .picture import Picture
from .shapes import (
    POINT,
    SIGN_RADIUS,
    deciding_ground,
    draw_handle,
    draw_shape,
    draw_verdict,
    hue_of,
    pen,
    rounded,
    silhouette,
)
from .summary import folded_summary, rest_summary
from .tally import Tally
from .theme import Theme

_PAD = 8
_VERDICT_WIDTH = 2 * SIGN_RADIUS + 5
# Classes as short as "1" or "yes" say nothing without their column's name.
_CRYPTIC_LENGTH = 3


class Deck:
    """A picture's cards, each made when it is first needed. It is the layout's ruler."""

    def __init__(self, picture: Picture, theme: Theme) -> None:
        self.picture, self.theme, self.tally = picture, theme, Tally(picture, theme)
        self._cards: dict[tuple[Node, Pose], Card] = {}

    def card(self, node: Node, pose: Pose) -> "Card":
        if (node, pose) not in self._cards:
            self._cards[node, pose] = _kind(node, pose)(self, node)
        return self._cards[node, pose]

    def node_size(self, node: Node, pose: Pose) -> Size:
        return self.card(node, pose).size

    def rest_size(self, node: Node, n_shown: int) -> Size:
        text = rest_summary(self.picture, node, n_shown)
        return Size(text.width + 4 * _PAD + SIGN_RADIUS, max(LEAF_HEIGHT - 4, text.height + 6))

    def keyword_size(self, keyword: str) -> Size:
        text = keyword_text(keyword)
        return Size(text.width, text.height)


def keyword_text(keyword: str) -> Lettering:
    return letter(keyword, bold=True, line_width=140)


def summary_ink(summary: Lettering, theme: Theme) -> QColor:
    """Conditions are read as any others are; a mere count stands back."""
    return theme.text if summary.font.pixelSize() > SMALL else theme.faint_text


def _kind(node: Node, pose: Pose) -> type["Card"]:
    if node.is_outcome:
        return OutcomeCard
    if pose is not Pose.LEAF:
        return OperatorCard if pose is Pose.BESIDE else HeadingCard
    return SummaryCard if node.children or isinstance(node.formula, Concept) else ConditionCard


class Card(ABC):
    size: Size

    def __init__(self, deck: Deck, node: Node) -> None:
        self.node, self.picture, self.theme, self.tally = node, deck.picture, deck.theme, deck.tally
        self.label = self.picture.outline.label(node)
        trace = self.picture.trace
        self.is_true = trace.is_true(node) if trace else None
        self.decides = trace is not None and node in trace.deciding
        self.verdict_width = _VERDICT_WIDTH if trace else 0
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
        tally_width = self.tally.width and self.tally.width + 1.5 * _PAD
        return Size(width + tally_width + _PAD, max(LEAF_HEIGHT, text.height + _PAD))

    def _draw_leaf_tally(self, painter: QPainter, rect: QRectF) -> None:
        left = rect.right() - _PAD - self.tally.width
        self.tally.draw(painter, self.node, left, rect.center().y())

    def _draw_title(
        self, painter: QPainter, title: Lettering, left: float, middle: float, ink: QColor
    ) -> None:
        if self.is_true is not None:
            draw_verdict(painter, QPointF(left + SIGN_RADIUS, middle), self.is_true, self.theme)
        title.draw(painter, left + self.verdict_width, middle, ink)


class ConditionCard(Card):
    """A condition, and the explained row's value."""

    def _measure(self) -> Size:
        trace = self.picture.trace
        self.title = letter(self.label)
        self.value = letter(trace.short_values(self.node) if trace else "", SMALL, True, 170)
        value_width = self.value.width and self.value.width + 3 * _PAD
        width = _PAD + self.verdict_width + self.title.width + value_width
        return self._leaf_size(width, max(self.title, self.value, key=lambda text: text.height))

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        draw_shape(painter, self.outline(rect), *self._ground())
        middle = rect.center().y()
        self._draw_title(painter, self.title, rect.left() + _PAD, middle, self.theme.text)
        if self.value.width:
            chip = QRectF(0, 0, self.value.width + 10, self.value.height + 3)
            chip.moveCenter(QPointF(0, middle))
            chip.moveRight(rect.right() - self.tally.width - _PAD - 6)
            painter.fillPath(rounded(chip, 4), self.theme.track)
            self.value.draw(painter, chip.left() + 5, middle, self.theme.text)
        self._draw_leaf_tally(painter, rect)


class OperatorCard(Card):
    """An open operator: its name over its tally."""

    def _measure(self) -> Size:
        self.title = letter(self.label, bold=True)
        margin = 9 if isinstance(self.node.formula, And) else 17
        width = max(self.verdict_width + self.title.width, self.tally.width)
        return Size(width + 2 * margin, self.title.height + self.tally.height + 11)

    def outline(self, rect: QRectF) -> QPainterPath:
        return silhouette(self.node.formula, rect)

    def handle(self, rect: QRectF) -> QPointF:
        return QPointF(rect.right() + SIGN_RADIUS - 1, rect.center().y())

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        ink, centre = self._draw_shape(painter, rect), rect.center()
        left = centre.x() - (self.verdict_width + self.title.width) / 2
        self._draw_title(painter, self.title, left, centre.y() - self.tally.height / 2, ink)
        left, middle = centre.x() - self.tally.width / 2, centre.y() + self.title.height / 2
        self.tally.draw_filling(painter, self.node, left, middle, self.tally.width)

    def _draw_shape(self, painter: QPainter, rect: QRectF) -> QColor:
        ink = self.theme.ink(hue_of(self.node.formula))
        border = pen(ink, 2 if self.decides else 1.2)
        draw_shape(painter, self.outline(rect), self.theme.tint(ink), border)
        draw_handle(painter, self.handle(rect), True, ink, self.theme)
        return ink


class HeadingCard(OperatorCard):
    """An open operator above its parts, on one line."""

    def _measure(self) -> Size:
        self.title = letter(self.label, bold=True)
        return self._leaf_size(POINT + 6 + self.verdict_width + self.title.width, self.title)

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        ink = self._draw_shape(painter, rect)
        self._draw_title(painter, self.title, rect.left() + POINT + 2, rect.center().y(), ink)
        self._draw_leaf_tally(painter, rect.adjusted(0, 0, -4, 0))


class SummaryCard(Card):
    """A folded operator or a use of a concept: its name, and a line on what it holds."""

    def _measure(self) -> Size:
        self.title = letter(self.label, bold=True, line_width=200)
        self.summary = folded_summary(self.picture, self.node)
        self.name_width = self.verdict_width + self.title.width + 2 * POINT + 4
        self.summary_left = self.name_width + _PAD + (2 * SIGN_RADIUS if self.node.children else 0)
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
        ink, middle = self.theme.ink(hue_of(self.node.formula)), rect.center().y()
        body = rounded(rect.adjusted(self.name_width / 2, 0, 0, 0), 4)
        draw_shape(painter, body, *self._ground())
        name = silhouette(self.node.formula, self._name_rect(rect))
        draw_shape(painter, name, self.theme.tint(ink), pen(ink, 2 if self.decides else 1.2))
        self._draw_title(painter, self.title, rect.left() + POINT + 2, middle, ink)
        self.summary.draw(
            painter, rect.left() + self.summary_left, middle, summary_ink(self.summary, self.theme)
        )
        if handle := self.handle(rect):
            draw_handle(painter, handle, False, ink, self.theme)
        self._draw_leaf_tally(painter, rect)


class OutcomeCard(Card):
    """A branch's class and the model's probability for it, over the branch's tally."""

    _STRIPE, _TITLE_WIDTH = 7, 190

    def _measure(self) -> Size:
        branch = self.node.section.branch
        assert branch
        self.colour = self.picture.colours[branch.outcome]
        self.title = letter(self._heading(), bold=True, line_width=self._TITLE_WIDTH)
        self.probability = letter(probability_text(self.node.section.confidence))
        heading = self.verdict_width + self.title.width + 12 + self.probability.width
        tally_width = self.tally.width and self.tally.width + letter(" rows", SMALL).width
        width = self._STRIPE + max(heading, tally_width) + 2 * _PAD
        return Size(width, self.title.height + self.tally.height + 12)

    def _heading(self) -> str:
        target = self.picture.model.domain.class_var
        is_cryptic = all(len(label) <= _CRYPTIC_LENGTH for label in target.values)
        named = f"{target.name} = {self.label}"
        fits = len(letter(named, bold=True, line_width=self._TITLE_WIDTH).lines) == 1
        return named if is_cryptic and fits else self.label

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        border = pen(self.theme.edge(self.colour), 2.5 if self.decides else 1.2)
        ground = self.theme.tint(self.colour), border
        draw_shape(
            painter, self.outline(rect), *(self._ground() if self.is_true is False else ground)
        )
        stripe = rounded(QRectF(rect.left(), rect.top(), self._STRIPE, rect.height()), 3)
        draw_shape(painter, stripe, self.colour, QPen(Qt.NoPen))
        inner = rect.adjusted(self._STRIPE + _PAD, 0, -_PAD, 0)
        middle = inner.center().y() - self.tally.height / 2
        self._draw_title(painter, self.title, inner.left(), middle, self.theme.text)
        left = inner.right() - self.probability.width
        self.probability.draw(painter, left, middle, self.theme.text)
        middle = inner.center().y() + self.title.height / 2 + 1
        self.tally.draw_filling(painter, self.node, inner.left(), middle, inner.width())
