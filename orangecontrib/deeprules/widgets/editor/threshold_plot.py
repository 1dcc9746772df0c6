"""A histogram by class, on which thresholds are dragged."""

from collections.abc import Sequence

import numpy as np
from AnyQt.QtCore import QPointF, QRectF, QSize, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from AnyQt.QtWidgets import QSizePolicy, QWidget

from ...core.editing.histogram import Histogram, snapped
from ...core.editing.thresholds import Measured, Side, sides, value_writer
from ..viewer.theme import Theme, mix

_MARGIN = 8
_GRIP = 4.5


class ThresholdPlot(QWidget):
    """Bars that fail the condition are pale. The arrow keys move the last threshold touched."""

    #: The side as it was, and its new value.
    moved = Signal(object, float)
    #: A side's position among `sides`, and the value that it is being dragged over.
    dragged = Signal(int, float)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(
            parent,
            accessibleName="Histogram with the threshold",
            toolTip="The rows that come to this branch, by class.\n"
            "Drag the threshold, or move it with the arrow keys.",
            focusPolicy=Qt.StrongFocus,
        )
        self.setCursor(Qt.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.sides: list[Side] = []
        self._values: list[float] = []
        self._active = 0

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 70)

    def show_threshold(
        self, formula: Measured, histogram: Histogram, colours: Sequence[QColor]
    ) -> None:
        self._histogram, self._colours, self._write = histogram, colours, value_writer(formula)
        self.sides = sides(formula)
        self._values = [side.value for side in self.sides]
        self._active = min(self._active, len(self.sides) - 1)
        self.update()

    def x_of(self, value: float) -> float:
        area, edges = self._area(), self._histogram.edges
        return float(np.interp(value, edges[[0, -1]], [area.left(), area.right()]))

    def _area(self) -> QRectF:
        below = self.fontMetrics().height() + 6
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN + _GRIP, -_MARGIN, -below)

    def _offset(self, side: Side) -> float:
        """Between whole values, a line stands where it parts them: `≥ 1` between 0 and 1."""
        return self._histogram.unit / 2 * (-1 if side.is_included == side.is_lower else 1)

    def _line_at(self, index: int) -> float:
        return self.x_of(self._values[index] + self._offset(self.sides[index]))

    def _put(self, value: float) -> None:
        edges, _, step, unit, _ = self._histogram
        low, high = edges[0] + unit / 2, edges[-1] - unit / 2
        value = snapped(min(max(value, low), high), step)
        if len(self.sides) == 2 and self.sides[0].value == self.sides[1].value:
            self._values = [value, value]
        elif len(self.sides) == 2:
            other = self._values[1 - self._active]
            value = max(value, other) if self._active else min(value, other)
        self._values[self._active] = value
        self.dragged.emit(self._active, value)
        self.update()

    def _commit(self) -> None:
        side, value = self.sides[self._active], self._values[self._active]
        if value != side.value:
            self.moved.emit(side, value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        distances = [abs(self._line_at(n) - event.pos().x()) for n in range(len(self.sides))]
        self._active = int(np.argmin(distances))
        # A click on the line only takes hold of it.
        if min(distances) > _GRIP:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        area, edges = self._area(), self._histogram.edges
        value = np.interp(event.pos().x(), [area.left(), area.right()], edges[[0, -1]])
        self._put(float(value) - self._offset(self.sides[self._active]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._commit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := {Qt.Key_Left: -1, Qt.Key_Right: 1}.get(event.key()):
            self._put(self._values[self._active] + direction * self._histogram.step)
            self._commit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.sides:
            return
        theme, area = Theme(self.palette()), self._area()
        lines = [self._line_at(index) for index in range(len(self.sides))]
        left = lines[0] if self.sides[0].is_lower else 0
        right = self.width() if self.sides[-1].is_lower else lines[-1]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.ground)
            self._paint_bars(painter, [mix(theme.ground, each, 0.35) for each in self._colours])
            painter.setClipRect(QRectF(left, 0, right - left, self.height()))
            self._paint_bars(painter, self._colours)
            painter.setClipping(False)
            self._paint_axis(painter, theme)
            painter.setPen(theme.selection if self.hasFocus() else theme.line)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.Antialiasing)
            painter.setPen(QPen(theme.text, 1.5))
            painter.setBrush(theme.ground)
            for x in lines:
                painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
                painter.drawEllipse(QPointF(x, area.top() - 2), _GRIP, _GRIP)

    def _paint_bars(self, painter: QPainter, colours: Sequence[QColor]) -> None:
        area, (edges, counts, *_) = self._area(), self._histogram
        heights = counts * (area.height() - _GRIP) / max(1, counts.sum(axis=1).max())
        # The rarer classes stand on the axis, where their heights can be compared.
        order = np.argsort(counts.sum(axis=0), kind="stable")
        for bar, own in enumerate(heights[:, order]):
            left, right = round(self.x_of(edges[bar])), round(self.x_of(edges[bar + 1]))
            tops = area.bottom() - own.cumsum()
            for n in np.flatnonzero(own):
                painter.fillRect(QRectF(left, tops[n], right - left - 1, own[n]), colours[order[n]])

    def _paint_axis(self, painter: QPainter, theme: Theme) -> None:
        area, metrics = self._area(), self.fontMetrics()
        painter.setPen(theme.line)
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        painter.setPen(theme.faint_text)
        labels = map(self._write, self._histogram.ticks(10))
        widest = max(map(metrics.horizontalAdvance, labels), default=0)
        free = 0.0
        for value in self._histogram.ticks(max(2, int(area.width() / (widest + 30)))):
            text, x = self._write(value), self.x_of(value)
            width = metrics.horizontalAdvance(text)
            if (start := min(max(x - width / 2, 3), self.width() - width - 3)) >= free:
                painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + 3))
                painter.drawText(QPointF(start, area.bottom() + 3 + metrics.ascent()), text)
                free = start + width + 6
