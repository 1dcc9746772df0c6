"""A view that fits its scene to the window until the user zooms."""

from AnyQt.QtCore import QEvent, QPoint, Qt
from AnyQt.QtGui import QNativeGestureEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from AnyQt.QtWidgets import QGraphicsScene, QGraphicsView, QToolButton, QWidget

#: The least zoom at which the drawing is comfortable to read, and the most that fitting goes to.
LEGIBLE, LARGEST_FIT = 0.8, 1.45
STEP = 1.25
_LEAST, _MOST = 0.005, 5.0


class ZoomView(QGraphicsView):
    def __init__(self, scene: QGraphicsScene, parent: QWidget | None) -> None:
        super().__init__(scene, parent)
        self.setRenderHints(QPainter.Antialiasing | QPainter.TextAntialiasing)
        self.setTransformationAnchor(QGraphicsView.NoAnchor)
        #: While the zoom follows the window, the least that it goes down to.
        self._fit_floor: float | None = LEGIBLE

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def is_fitted(self) -> bool:
        return self._fit_floor is not None

    def zoom_buttons(self) -> list[QToolButton]:
        return [
            QToolButton(text=text, toolTip=tip, clicked=action, minimumWidth=26)
            for text, tip, action in (
                ("−", "Zoom out (−, or Ctrl and the wheel)", lambda: self.zoom_by(1 / STEP)),
                ("Fit", "Fit the whole drawing to the window (0)", self.fit_whole),
                ("+", "Zoom in (+, or Ctrl and the wheel)", lambda: self.zoom_by(STEP)),
            )
        ]

    def fit_whole(self) -> None:
        self._fit_floor = _LEAST
        self.refit()

    def fit_legibly(self) -> None:
        """Fit the whole if it can then be read; else start at its top left corner."""
        self._fit_floor = LEGIBLE
        self.refit()
        for bar in self.horizontalScrollBar(), self.verticalScrollBar():
            bar.setValue(bar.minimum())

    def refit(self) -> None:
        rect, window = self.sceneRect(), self.maximumViewportSize()
        if self._fit_floor is None or rect.isEmpty():
            return
        zoom = min((window.width() - 2) / rect.width(), (window.height() - 2) / rect.height())
        if zoom < self._fit_floor * 0.9:
            beside_bar = window.width() - self.verticalScrollBar().sizeHint().width() - 4
            zoom = max(self._fit_floor * 0.9, min(1, beside_bar / rect.width()))
        zoom = min(zoom, LARGEST_FIT)
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        at_start = [bar for bar in bars if bar.value() == bar.minimum()]
        self.setTransform(QTransform.fromScale(zoom, zoom))
        for bar in at_start:
            bar.setValue(bar.minimum())

    def zoom_by(self, factor: float, fixed: QPoint | None = None) -> None:
        """Zoom about a point of the window, by default its centre."""
        self._fit_floor = None
        fixed = self.viewport().rect().center() if fixed is None else fixed
        before, zoom = self.mapToScene(fixed), min(max(self.zoom * factor, _LEAST), _MOST)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.pan(self.mapFromScene(before) - fixed)

    def pan(self, by: QPoint) -> None:
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + by.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + by.y())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.ControlModifier:
            self.zoom_by(STEP ** (event.angleDelta().y() / 120), event.position().toPoint())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.ZoomNativeGesture:
            self.zoom_by(1 + event.value())
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refit()
