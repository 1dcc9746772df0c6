"""The best formula's fitness and size, by generation."""

from collections.abc import Sequence

import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt
from Orange.widgets.visualize.utils.plotutils import AxisItem, GraphicsView, PlotItem

from ...logic.history import Generation

# Both stand out on light and on dark backgrounds.
PURPLE = "#8E6BD9"
ORANGE = "#E08A1E"
_MOST_DOTS = 40


class _CountAxis(AxisItem):
    """Has no ticks between whole numbers."""

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        levels = super().tickSpacing(minVal, maxVal, size)
        return [level for level in levels[:2] if level[0] % 1 == 0] or [(1, 0)]


class Chart(PlotItem):
    """One curve over whole numbers, which stays where it is put."""

    def __init__(self, left: AxisItem, color: str, bottom: str) -> None:
        super().__init__(axisItems={"left": left, "bottom": _CountAxis("bottom")}, enableMenu=False)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.setLabel("bottom", bottom)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=1, tickLength=3)
        self.curve = self.plot(
            pen=pg.mkPen(color, width=2), symbolPen=None, symbolBrush=color, symbolSize=6
        )


class _Chart(Chart):
    def __init__(self, left: AxisItem, color: str) -> None:
        super().__init__(left, color, "Generation")
        self.marker = pg.InfiniteLine(pen=pg.mkPen("#888", style=Qt.DashLine))
        self.addItem(self.marker, ignoreBounds=True)

    def draw(self, numbers: list[int], values: list[float]) -> None:
        few = len(values) <= _MOST_DOTS
        self.curve.setData(numbers, values, symbol="o" if few else None, antialias=few)
        # Both axes start at zero, so that a small change looks small.
        low, high = min([0, *values]), max([0, *values])
        self.setRange(xRange=(0, max([1, *numbers])), yRange=(low, high if high > low else 1))


class EvolutionPlot(GraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.fitness = _Chart(AxisItem("left"), PURPLE)
        self.conditions = _Chart(_CountAxis("left"), ORANGE)
        self.conditions.setLabel("left", "Conditions")
        self.charts = pg.GraphicsLayout()
        self.charts.addItem(self.fitness)
        self.charts.addItem(self.conditions)
        self.setCentralItem(self.charts)

    def sizeHint(self) -> QSize:
        return QSize(420, 200)

    def name_fitness(self, name: str) -> None:
        self.fitness.setLabel("left", name)

    def draw(self, generations: Sequence[Generation]) -> None:
        numbers = [generation.number for generation in generations]
        self.fitness.draw(numbers, [generation.fitness for generation in generations])
        self.conditions.draw(numbers, [generation.n_conditions for generation in generations])

    def mark(self, number: int | None) -> None:
        """Draw a line at one generation, or at none."""
        for chart in (self.fitness, self.conditions):
            chart.marker.setVisible(number is not None)
            chart.marker.setPos(number or 0)
