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
from .tiers import signed

_PAD, _AXIS_WIDTH = 7, 34
_LEAST_DOT, _LARGEST_DOT = 1.5, 5.0
_MOST_TICKS = 10
_SCALES = 0.1, 0.2, 0.5, 1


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
        self._row_total = int(picture.trace.truth.points(self._score)[0]) if picture.trace else None
        counted = sorted(picture.stats.by_points[self._score].items()) if picture.stats else ()
        sized = ((total, counts[self._subject], counts[:-1].sum()) for total, counts in counted)
        #: Each total that rows of a known class have, the rate among them, and their number.
        self.dots = [(total, part / whole, whole) for total, part, whole in sized if whole]
        spans = [
            (span, section.branch)
            for section, tier in picture.tiers.items()
            if section.branch and tier.score == self._score
            for span in tier.spans
        ]
        self._least, self._most = self._range([end for span, _ in spans for end in span])
        cut = ((max(low, self._least), min(high, self._most), own) for (low, high), own in spans)
        #: The least and the most total, and the branch that they take.
        self.steps = [(least, most, branch) for least, most, branch in cut if least <= most]
        rates = [rate for _, rate, _ in self.dots]
        rates += [branch.shares[self._subject] for *_, branch in self.steps]
        self._highest = next((top for top in _SCALES if top >= max(rates, default=1)), 1)

    def _range(self, ends: list[float]) -> tuple[int, int]:
        """The totals that the items allow or, of those, as many as rows and tiers need."""
        points = self._score.points
        lowest, highest = sum(min(each, 0) for each in points), sum(max(each, 0) for each in points)
        if not self.dots:
            return lowest, highest
        totals = [
            self.dots[0][0],
            self.dots[-1][0],
            *(int(n) for n in ends if lowest <= n <= highest),
        ]
        totals += [] if self._row_total is None else [self._row_total]
        return min(totals), max(totals)

    def _point(self, total: float, rate: float) -> QPointF:
        area, along = self._area, (total - self._least + 0.5) / (self._most - self._least + 1)
        up = rate / self._highest
        return QPointF(area.left() + along * area.width(), area.bottom() - up * area.height())

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme, rect, point = self._theme, self.rect(), self._point
        draw_shape(painter, rounded(rect, 4), theme.card, pen(theme.line))
        middle = rect.top() + _PAD + self._title.height / 2
        self._title.draw(painter, rect.left() + _PAD, middle, theme.text)
        for least, most, branch in self.steps:
            ground = QRectF(point(least - 0.5, self._highest), point(most + 0.5, 0))
            painter.fillRect(ground, theme.tint(self._picture.colours[branch.outcome]))
        self._draw_axes(painter)
        if (total := self._row_total) is not None:
            painter.setPen(pen(theme.text, 1, Qt.DashLine))
            painter.drawLine(QLineF(point(total, 0), point(total, self._highest)))
        largest = max((size for *_, size in self.dots), default=1)
        for total, rate, size in self.dots:
            self._draw_dot(painter, point(total, rate), size / largest)
        for least, most, branch in self.steps:
            rate = branch.shares[self._subject]
            self._draw_step(painter, point(least - 0.5, rate), point(most + 0.5, rate))
        self._draw_key(painter)

    def _draw_axes(self, painter: QPainter) -> None:
        ink = self._theme.faint_text
        for rate in 0, self._highest / 2, self._highest:
            start, text = self._point(self._least - 0.5, rate), letter(f"{rate:.0%}", SMALL)
            painter.setPen(pen(self._theme.line, 0.6))
            painter.drawLine(QLineF(start, self._point(self._most + 0.5, rate)))
            text.draw(painter, start.x() - text.width - 3, start.y(), ink)
        for total in self._ticks():
            text, foot = letter(signed(total), SMALL), self._point(total, 0)
            text.draw(painter, foot.x() - text.width / 2, foot.y() + text.height / 2 + 4, ink)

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

    def _draw_key(self, painter: QPainter) -> None:
        estimate = "weighted est." if self._picture.outline.rules.is_weighted else "tier's estimate"
        counted, estimated = letter("counted rows", SMALL), letter(estimate, SMALL)
        left, middle = self._area.left() - 14, self.rect().bottom() - 3 - counted.height / 2
        if self.dots:
            self._draw_dot(painter, QPointF(left + 4, middle), 0.3)
            counted.draw(painter, left + 12, middle, self._theme.faint_text)
            left += counted.width + 24
        if self.steps:
            self._draw_step(painter, QPointF(left, middle), QPointF(left + 12, middle))
            estimated.draw(painter, left + 17, middle, self._theme.faint_text)
