"""The frontier as a chart: a measure by the number of conditions."""

import math
import re
from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QPoint, QSize, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent
from AnyQt.QtWidgets import QToolTip
from Orange.widgets.visualize.utils.plotutils import AxisItem, GraphicsView

from ...core.estimates import AUC, COST, GOAL_MEASURES, PRECISION, RECALL, estimate_text
from .fitting import Sizes
from .notes import size_text
from .plot import ORANGE, PURPLE, Chart

_GREY = "#888"
#: Beyond this size, the axis is logarithmic.
_MOST_LINEAR = 30
_TICKS = [step * 10**power for power in range(6) for step in (1, 2, 5)]
_TIP_LINES, _TIP_WIDTH = 24, 100
_FOOTNOTES = re.compile("\n\n(?:BLANKS|#) ")
#: A point answers to the pointer within so many pixels, sideways.
_REACH = 24


def _line(label: str, angle: int, position: float) -> pg.InfiniteLine:
    pen = pg.mkPen(_GREY, style=Qt.DotLine)
    options = {"position": position, "color": _GREY}
    return pg.InfiniteLine(angle=angle, pen=pen, label=label, labelOpts=options)


class SizesPlot(GraphicsView):
    """Hovering shows a point's model; a click or an arrow key picks it."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Models by size")
        self.setFocusPolicy(Qt.StrongFocus)
        self._sizes: Sizes | None = None
        self._measure = AUC
        self._current: int | None = None
        #: [point, x or y]
        self._places = np.empty((0, 2))
        self.chart = Chart(AxisItem("left"), PURPLE, "Conditions")
        self._errors = pg.ErrorBarItem(x=np.empty(0), y=np.empty(0), pen=pg.mkPen(PURPLE + "80"))
        self._ring = pg.ScatterPlotItem(size=16, pen=pg.mkPen(ORANGE, width=2.5), brush=None)
        self._goal = _line("goal", 0, 0.05)
        self.default_mark = _line("default", 90, 0.94)
        self.suggested_mark = _line("suggested", 90, 0.06)
        for item in (self._goal, self.default_mark, self.suggested_mark, self._errors, self._ring):
            self.chart.addItem(item, ignoreBounds=True)
        self.charts = pg.GraphicsLayout()
        self.charts.setContentsMargins(2, 4, 6, 0)
        self.charts.addItem(self.chart)
        self.setCentralItem(self.charts)
        self.draw(None, AUC)

    def sizeHint(self) -> QSize:
        return QSize(420, 200)

    def draw(self, sizes: Sizes | None, measure: str) -> None:
        self._sizes, self._measure = sizes, measure
        self.chart.setOpacity(sizes is not None)
        if sizes is None:
            self._places = np.empty((0, 2))
            return
        frontier = sizes.frontier
        scale = 1 if measure in (AUC, COST) else 100
        y, errors = scale * np.array([point.estimates[measure] for point in frontier]).T
        x, errors = self._lay_out_sizes([p.n_conditions for p in frontier]), np.nan_to_num(errors)
        goal = frontier.default.model.rules.goal
        is_goal = measure in (RECALL, PRECISION) and GOAL_MEASURES[goal.kind][0] == measure
        self._goal.setVisible(is_goal)
        self._goal.setPos(scale * goal.value if is_goal else 0)
        ends = np.array([*(y - errors), *(y + errors), *[self._goal.value()] * is_goal])
        ends = ends[~np.isnan(ends)]
        low, high = (ends.min(), ends.max()) if len(ends) else (0, scale)
        room = 0.2 * max(high - low, 0.05 * scale)
        self.chart.setYRange(low - room, high + room, padding=0)
        self.chart.setLabel("left", measure + " (%)" * (scale > 1))
        # A model without a figure lies at the bottom, off the line, and can still be picked.
        self._places = np.c_[x, np.nan_to_num(y, nan=low - room / 2)]
        self.chart.curve.setData(x, y, symbol="o", connect="finite", antialias=True)
        self._errors.setData(x=x, y=self._places[:, 1], height=2 * errors, beam=0)
        self.default_mark.setPos(x[frontier.index(frontier.default)])
        self.suggested_mark.setPos(x[frontier.index(frontier.suggested(measure))])

    def mark_current(self, index: int | None) -> None:
        """Ring the point whose model is sent."""
        self._current = index
        self._ring.setData(pos=self._places[:0] if index is None else self._places[[index]])

    def place_of(self, index: int) -> QPoint:
        """In the viewport."""
        return self.mapFromScene(self.chart.vb.mapViewToScene(pg.Point(*self._places[index])))

    def tip(self, index: int) -> str:
        assert self._sizes is not None
        frontier = self._sizes.frontier
        point = frontier[index]
        roles = [size_text(point.n_conditions)]
        if point.is_default:
            roles.append("the default")
        if point is frontier.suggested(self._measure):
            roles.append("the smallest within one standard error of the best")
        figures = (f"{m} {estimate_text(m, point.estimates[m])}" for m in frontier.measures)
        lines = _FOOTNOTES.split(self._sizes.fits[index].text)[0].splitlines()
        shown = [line[:_TIP_WIDTH] + "…" * (len(line) > _TIP_WIDTH) for line in lines[:_TIP_LINES]]
        text = escape("\n".join(shown + ["…"] * (len(lines) > _TIP_LINES)))
        return f"<b>{', '.join(roles)}</b><br>{'<br>'.join(figures)}<pre>{text}</pre>"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._point_at(event.pos())
        self.viewport().setCursor(Qt.ArrowCursor if index is None else Qt.PointingHandCursor)
        if index is None:
            QToolTip.hideText()
        else:
            QToolTip.showText(self.mapToGlobal(self.place_of(index)), self.tip(index), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._point_at(event.pos())
        if index is not None and event.button() == Qt.LeftButton:
            self.picked.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = (event.key() == Qt.Key_Right) - (event.key() == Qt.Key_Left)
        index = 0 if self._current is None else self._current + step
        if step and 0 <= index < len(self._places):
            self.picked.emit(index)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        # The scene has no tooltip of its own, and would hide ours when the pointer rests.
        return event.type() == QEvent.ToolTip or super().viewportEvent(event)

    def _point_at(self, position: QPoint) -> int | None:
        gaps = [abs(self.place_of(index).x() - position.x()) for index in range(len(self._places))]
        return int(np.argmin(gaps)) if gaps and min(gaps) <= _REACH else None

    def _lay_out_sizes(self, sizes: list[int]) -> np.ndarray:
        """Set the horizontal axis, and give each size's place on it."""
        is_linear = sizes[-1] <= _MOST_LINEAR
        x = np.array(sizes, float) if is_linear else np.log1p(sizes)
        ticks = [[(math.log1p(size), f"{size:,}") for size in _TICKS], []]
        self.chart.getAxis("bottom").setTicks(None if is_linear else ticks)
        room = 0.04 * np.ptp(x) or 1
        self.chart.setXRange(x[0] - room, x[-1] + room, padding=0)
        return x
