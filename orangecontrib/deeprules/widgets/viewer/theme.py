"""The drawing's colours, derived from the Qt palette so that they suit light and dark alike."""

from enum import Enum

from AnyQt.QtGui import QColor, QPalette


class Hue(Enum):
    """Inks for a light and for a dark ground, duller than Orange's class colours."""

    ALL = "#3f51a3", "#9fb0f5"
    ANY = "#a8620a", "#f0b866"
    AT_LEAST = "#8a3f9e", "#dba3ea"
    SCORE = "#2a6592", "#8cc3ec"
    CONCEPT = "#0b7a75", "#63d1c9"
    TRUE = "#1f7d3a", "#62cc7f"
    FALSE = "#bd3239", "#f58a8f"


def mix(ground: QColor, ink: QColor, share: float) -> QColor:
    channels = zip(ground.getRgb(), ink.getRgb(), strict=True)
    return QColor(*(round(below + (above - below) * share) for below, above in channels))


class Theme:
    def __init__(self, palette: QPalette, ground: QPalette.ColorRole = QPalette.Base) -> None:
        self.ground = palette.color(QPalette.Active, ground)
        self.text = palette.color(QPalette.Active, QPalette.Text)
        self.selection = palette.color(QPalette.Active, QPalette.Highlight)
        self.is_dark = self.ground.lightness() < self.text.lightness()
        self.band = mix(self.ground, self.text, 0.04)
        self.card = mix(self.ground, self.text, 0.11) if self.is_dark else self.ground
        self.track = mix(self.card, self.text, 0.09)
        self.line = mix(self.ground, self.text, 0.27)
        self.faint_text = mix(self.ground, self.text, 0.78 if self.is_dark else 0.66)
        if self.is_dark and self.selection.lightness() < 150:
            self.selection = mix(self.selection, self.text, 0.35)

    def ink(self, hue: Hue) -> QColor:
        return QColor(hue.value[self.is_dark])

    def edge(self, colour: QColor) -> QColor:
        """A class's colour as a line, which must show even if it is yellow on white."""
        return mix(colour, self.text, 0.2)

    def tint(self, ink: QColor) -> QColor:
        """A card's ground with a touch of `ink`, on which text stays legible."""
        return mix(self.card, ink, 0.17 if self.is_dark else 0.12)


def paper_theme() -> Theme:
    """Black on white, for figures and reports, whatever the window's colours."""
    return Theme(QPalette(QColor("white")))
