"""A node's number of rows and its bar of classes. Both are of rows, whatever their weights."""

import re
from collections.abc import Sequence

import numpy as np
from AnyQt.QtCore import QRectF
from AnyQt.QtGui import QColor, QPainter

from ...core.outline import Node
from .lettering import SMALL, Lettering, letter
from .picture import Picture
from .theme import Theme

BAR_WIDTH, _BAR_HEIGHT, _GAP = 44, 8, 5
# A thinner share would not be seen, and there may be thousands of them.
_THINNEST = 0.002


def widest(number: int) -> str:
    """Text that takes as much room as any count up to this one."""
    return re.sub(r"\d", "0", f"{number:,}")


class ClassBar:
    """Its width does not depend on the counts, so nothing moves when they arrive."""

    def __init__(self, picture: Picture, theme: Theme) -> None:
        self._picture, self._theme = picture, theme
        self._count_width = self._share_width = self.width = self.height = 0.0
        if picture.data is not None:
            count = letter(f"n = {widest(len(picture.data))}", SMALL)
            self._count_width, self.height = count.width + _GAP, count.height
            if picture.target is not None:
                self._share_width = letter("100%", SMALL).width + _GAP
            self.width = self._count_width + BAR_WIDTH + self._share_width

    def draw(self, painter: QPainter, node: Node, left: float, middle: float) -> None:
        """The count ends, and the bar stands, at fixed places, so that those of a column align."""
        if not self.width:
            return
        stats, target = self._picture.stats, self._picture.target
        count, start = self._count(node), left + self._count_width
        count.draw(painter, start - _GAP - count.width, middle, self._theme.faint_text)
        counts = stats.counts[node.index, :-1] if stats else np.zeros(0)
        self.draw_classes(painter, counts, start, middle, BAR_WIDTH)
        if target is not None and counts.any():
            share = letter(_whole_percent(counts[target] / counts.sum()), SMALL)
            share.draw(painter, left + self.width - share.width, middle, self._theme.text)

    def draw_classes(
        self,
        painter: QPainter,
        counts: Sequence[int] | np.ndarray,
        left: float,
        middle: float,
        width: float,
    ) -> None:
        """The bar alone, for rows of these numbers in each class."""
        top = middle - _BAR_HEIGHT / 2
        painter.fillRect(QRectF(left, top, width, _BAR_HEIGHT), self._theme.track)
        if total := np.sum(counts):
            for share, colour in self._segments(np.divide(counts, total)):
                painter.fillRect(QRectF(left, top, share * width, _BAR_HEIGHT), colour)
                left += share * width

    def _count(self, node: Node) -> Lettering:
        stats = self._picture.stats
        return letter(f"n = {stats.n_rows(node):,}" if stats else "…", SMALL)

    def _segments(self, shares: np.ndarray) -> list[tuple[float, QColor]]:
        colours, target = self._picture.colours, self._picture.target
        if target is None:
            visible = np.flatnonzero(shares >= _THINNEST)
            return [(shares[number], colours[number]) for number in visible]
        return [(shares[target], colours[target]), (1 - shares[target], self._theme.line)]


def _whole_percent(share: float) -> str:
    """Never rounded to none or all."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
