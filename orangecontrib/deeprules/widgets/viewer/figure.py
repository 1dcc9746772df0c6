"""The drawing as it is saved, copied and reported."""

import math

from AnyQt.QtCore import QRectF
from AnyQt.QtGui import QTransform
from AnyQt.QtWidgets import QGraphicsView, QWidget

from .folding import least_height, open_to_depth, open_to_fit
from .layout import Layout, Opened, Size
from .picture import Picture
from .scene import Drawing
from .theme import paper_theme

# Unless the user has chosen what is open, a model that needs more room than this is folded.
_PAGE = Size(1100, 3000)
# Qt paints no image with a longer side.
_LARGEST_IMAGE = 32_000
# Pixels to a unit of the scene: a saved image stays sharp on a slide.
_IMAGE_DENSITY = 2


class Figure(Drawing):
    """On white, with every operator above its parts, and nothing of the window or the mouse."""

    has_handles = False

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        # Orange saves a scene at the zoom of its first view.
        self._view = QGraphicsView(self, parent)
        self._view.setBackgroundBrush(paper_theme().ground)
        self._view.hide()
        self.sceneRectChanged.connect(self._scale_to)

    def show_picture(self, picture: Picture | None, opened: Opened | None) -> None:
        self.set_picture(picture, paper_theme())
        if self.deck is None:
            self.draw(None)
            return
        outline = self.deck.picture.outline
        if opened is None:
            opened = open_to_depth(outline, math.inf)
            if least_height(len(outline.sections), opened) > _PAGE.height:
                opened = open_to_fit(outline, self.deck, _PAGE)
        # With no width to spare, no operator stands beside its parts.
        self.draw(Layout(outline, opened, self.deck, width=0))

    def _scale_to(self, rect: QRectF) -> None:
        density = min(_IMAGE_DENSITY, _LARGEST_IMAGE / max(rect.width(), rect.height(), 1))
        zoom = density / self._view.devicePixelRatio()
        self._view.setTransform(QTransform.fromScale(zoom, zoom))
