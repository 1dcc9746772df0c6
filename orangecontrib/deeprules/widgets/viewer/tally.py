"""A node's number of rows and its bar of classes."""

import re

import numpy as np
from AnyQt.QtCore import QRectF
from AnyQt.QtGui import QColor, QPainter

from .lettering import SMALL, Lettering, letter
from .outline import Node
from .picture import Picture, counted
from .theme import Theme

_BAR_WIDTH, _BAR_HEIGHT, _GAP = 44, 8, 5
# A thinner share would not be seen, and there may be thousands of them.
_THINNEST = 0.002


class Tally:
    """Its width does not depend on the counts, so nothing moves when they arrive."""

    def __init__(self, picture: Picture, theme: Theme) -> None:
        self._picture, self._theme = picture, theme
        self._count_width = self._share_width = self.width = self.height = 0.0
        if picture.data is not None:
            widest = letter(re.sub(r"\d", "0", f"{len(picture.data):,}"), SMALL)
            self._count_width, self.height = widest.width + _GAP, widest.height
            if picture.target is not None:
                self._share_width = letter("100%", SMALL).width + _GAP
            self.width = self._count_width + _BAR_WIDTH + self._share_width

    def draw(self, painter: QPainter, node: Node, left: float, middle: float) -> None:
        """Draw with the count's end and the bar at fixed places, for a column of tallies."""
        if self.width:
            count = self._count(node)
            indent = self._count_width - _GAP - count.width
            self.draw_filling(painter, node, left + indent, middle, self.width - indent)

    def draw_filling(
        self, painter: QPainter, node: Node, left: float, middle: float, width: float
    ) -> None:
        """Draw with the bar taking all that the figures leave of `width`."""
        census, target, theme = self._picture.census, self._picture.target, self._theme
        if not self.width:
            return
        count = self._count(node)
        count.draw(painter, left, middle, theme.faint_text)
        bar = QRectF(left, middle - _BAR_HEIGHT / 2, width, _BAR_HEIGHT)
        bar.adjust(count.width + _GAP, 0, -self._share_width, 0)
        painter.fillRect(bar, theme.track)
        shares = census.shares(node) if census else None
        if shares is None:
            return
        start = bar.left()
        for share, colour in self._segments(shares):
            painter.fillRect(QRectF(start, bar.top(), share * bar.width(), bar.height()), colour)
            start += share * bar.width()
        if target is not None:
            share_text = letter(_whole_percent(shares[target]), SMALL)
            share_text.draw(painter, left + width - share_text.width, middle, theme.text)

    def _count(self, node: Node) -> Lettering:
        if (census := self._picture.census) is None:
            return letter("…", SMALL)
        rows = census.rows[node.index]
        return letter(counted(rows, "row") if node.is_outcome else f"{rows:,}", SMALL)

    def _segments(self, shares: np.ndarray) -> list[tuple[float, QColor]]:
        colours, target = self._picture.colours, self._picture.target
        if target is None:
            visible = np.flatnonzero(shares >= _THINNEST)
            return [(shares[number], colours[number]) for number in visible]
        return [(shares[target], colours[target]), (1 - shares[target], self._theme.line)]


def _whole_percent(share: float) -> str:
    """Never rounded to none or all."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
