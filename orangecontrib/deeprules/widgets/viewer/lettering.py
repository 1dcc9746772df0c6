"""Plain text, broken into lines and measured. Nothing here reads markup or cuts a name short."""

from collections.abc import Iterable
from functools import cache, lru_cache

from AnyQt.QtCore import QPointF
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

BODY, SMALL = 13, 11
_LINE_WIDTH = 380


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    # Hinted text changes its width with the zoom, and would outgrow its card.
    font.setHintingPreference(QFont.PreferNoHinting)
    return font


class Lettering:
    def __init__(self, lines: list[str], font: QFont) -> None:
        self.lines, self.font = lines, font
        metrics = QFontMetricsF(font)
        self.width = max(map(metrics.horizontalAdvance, lines))
        self._ascent, self._line_height = metrics.ascent(), metrics.height()
        self.height = self._line_height * len(self.lines)

    def draw(self, painter: QPainter, left: float, middle: float, colour: QColor) -> None:
        painter.setFont(self.font)
        painter.setPen(colour)
        baseline = middle - self.height / 2 + self._ascent
        for number, line in enumerate(self.lines):
            painter.drawText(QPointF(left, baseline + number * self._line_height), line)


@lru_cache(4096)
def letter(
    text: str, pixels: int = BODY, bold: bool = False, line_width: float = _LINE_WIDTH
) -> Lettering:
    text, font = " ".join(text.splitlines()), _font(pixels, bold)
    whole = Lettering([text], font)
    return whole if whole.width <= line_width else Lettering(_broken(text, font, line_width), font)


def letter_list(
    parts: Iterable[str], n_parts: int, ending: str, width: float, n_lines: int, start: str = ""
) -> Lettering | None:
    """Whole parts between commas: all `n_parts`, or those that fit before `ending`, or None."""
    font, cut = _font(BODY, False), None
    lines: list[str] = []

    def extended(part: str) -> list[str] | None:
        if not lines:
            options = [[start + part]]
        else:
            *above, last = lines
            options = [[*above, f"{last},  {part}"], [*above, f"{last},", part]]
        allowed = (each for each in options if len(each) <= n_lines)
        return next((each for each in allowed if Lettering(each, font).width <= width), None)

    for number, part in enumerate(parts, 1):
        if (longer := extended(" ".join(part.splitlines()))) is None:
            break
        lines = longer
        if number == n_parts:
            return Lettering(lines, font)
        cut = extended(f"… {ending}") or cut
    return Lettering(cut, font) if cut else None


def _broken(text: str, font: QFont, width: float) -> list[str]:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(text, font)
    layout.setTextOption(option)
    layout.beginLayout()
    units, lines = text.encode("utf-16-le", "replace"), []  # Qt counts in UTF-16 units.
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start, end = line.textStart(), line.textStart() + line.textLength()
        lines.append(units[2 * start : 2 * end].decode("utf-16-le").rstrip())
    layout.endLayout()
    return lines
