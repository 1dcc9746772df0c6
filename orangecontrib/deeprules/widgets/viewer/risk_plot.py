"""A small plot of a class's rate against a score's points."""

import math
from typing import Any

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter
from AnyQt.QtWidgets import QGraphicsRectItem

from ...core.outline import Section
from ...logic.text import label_text
from .lettering import SMALL, letter
from .picture import Picture
from .shapes import draw_shape, pen, rounded
from .theme import Theme
from .tiers import signed, span_of, tier_score

_PAD, _AXIS_WIDTH = 7, 34
_LEAST_DOT, _LARGEST_DOT = 1.5, 5.0
_MOST_TICKS = 8


class RiskPlot(QGraphicsRectItem):
    """Dots are the counted rows of each total, and steps are the model's estimates for its tiers.

    A tier's ground has the colour of the class that it predicts.
    """

    def __init__(self, picture: Picture, theme: Theme, section: Section, rect: QRectF) -> None:
        super().__init__(rect)
        assert section.score
        self._picture, self._theme, self._score = picture, theme, section.score
        self._subject = picture.stated(section)
        label = label_text(picture.outline.rules.classes[self._subject])
        self._title = letter(f"Rate of {label} by points", SMALL, True, rect.width() - 2 * _PAD)
        top, bottom = self._title.height + 2 * _PAD, 2 * letter("0", SMALL).height + _PAD
        self._area = rect.adjusted(_PAD + _AXIS_WIDTH, top, -_PAD - 3, -bottom - 3)
        self._least, self._most = span_of(self._score.points)
        #: The least and the most total, and the branch that they take.
        self.steps = [
            (*span, tier.branch)
            for tier, spans in picture.tiers.items()
            if tier.branch and tier_score(picture.outline, tier) == self._score
            for span in spans
        ]

    def dots(self) -> list[tuple[int, float, int]]:
        """Each total that rows of a known class have, the rate among them, and their number."""
        stats = self._picture.stats
        counted = sorted(stats.by_points[self._score].items()) if stats else ()
        sized = ((total, counts[self._subject], counts[:-1].sum()) for total, counts in counted)
        return [(total, part / whole, whole) for total, part, whole in sized if whole]

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme, rect = self._theme, self.rect()
        draw_shape(painter, rounded(rect, 4), theme.card, pen(theme.line))
        middle = rect.top() + _PAD + self._title.height / 2
        self._title.draw(painter, rect.left() + _PAD, middle, theme.text)
        dots = self.dots()
        rates = [rate for _, rate, _ in dots] + [b.shares[self._subject] for *_, b in self.steps]
        highest = next(top for top in (0.1, 0.2, 0.5, 1, math.inf) if top >= max(rates, default=1))
        highest = min(highest, 1)

        def point(total: float, rate: float) -> QPointF:
            along = (total - self._least + 0.5) / (self._most - self._least + 1)
            area = self._area
            return QPointF(
                area.left() + along * area.width(), area.bottom() - rate / highest * area.height()
            )

        for least, most, branch in self.steps:
            ground = QRectF(point(least - 0.5, highest), point(most + 0.5, 0))
            painter.fillRect(ground, theme.tint(self._picture.colours[branch.outcome]))
        for rate in 0, highest / 2, highest:
            start = point(self._least - 0.5, rate)
            painter.setPen(pen(theme.line, 0.6))
            painter.drawLine(QLineF(start, point(self._most + 0.5, rate)))
            text = letter(f"{rate:.0%}", SMALL)
            text.draw(painter, start.x() - text.width - 3, start.y(), theme.faint_text)
        for total in self._ticks():
            text, foot = letter(signed(total), SMALL), point(total, 0)
            text.draw(
                painter, foot.x() - text.width / 2, foot.y() + text.height / 2 + 4, theme.faint_text
            )
        if trace := self._picture.trace:
            total = int(trace.truth.points(self._score)[0])
            painter.setPen(pen(theme.text, 1, Qt.DashLine))
            painter.drawLine(QLineF(point(total, 0), point(total, highest)))
        for least, most, branch in self.steps:
            rate = branch.shares[self._subject]
            self._draw_step(painter, point(least - 0.5, rate), point(most + 0.5, rate))
        for total, rate, size in dots:
            self._draw_dot(painter, point(total, rate), size / max(size for *_, size in dots))
        self._draw_key(painter, bool(dots))

    def _ticks(self) -> range:
        span = self._most - self._least
        room = min(_MOST_TICKS, self._area.width() // (letter(f"−{span}", SMALL).width + 4) - 1)
        steps = (unit * 10**power for power in range(20) for unit in (1, 2, 5))
        step = next(step for step in steps if span // step <= max(room, 1))
        return range(-(-self._least // step) * step, self._most + 1, step)

    def _draw_step(self, painter: QPainter, start: QPointF, end: QPointF) -> None:
        painter.setPen(pen(self._theme.text, 1.6))
        painter.drawLine(QLineF(start, end))

    def _draw_dot(self, painter: QPainter, centre: QPointF, size: float) -> None:
        colour: QColor = self._picture.colours[self._subject]
        radius = _LEAST_DOT + (_LARGEST_DOT - _LEAST_DOT) * math.sqrt(size)
        painter.setPen(pen(self._theme.edge(colour), 0.6))
        painter.setBrush(colour)
        painter.drawEllipse(centre, radius, radius)

    def _draw_key(self, painter: QPainter, has_dots: bool) -> None:
        counted, estimated = letter("counted rows", SMALL), letter("tier's estimate", SMALL)
        left, middle = self._area.left() - 14, self.rect().bottom() - 3 - counted.height / 2
        if has_dots:
            self._draw_dot(painter, QPointF(left + 4, middle), 0.3)
            counted.draw(painter, left + 12, middle, self._theme.faint_text)
            left += counted.width + 24
        if self.steps:
            self._draw_step(painter, QPointF(left, middle), QPointF(left + 12, middle))
            estimated.draw(painter, left + 17, middle, self._theme.faint_text)
