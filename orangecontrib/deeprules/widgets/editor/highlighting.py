"""Colours for the text of a rule."""

from AnyQt.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from ...logic.parse.names import is_quoted
from ...logic.parse.tokens import KEYWORDS, Token, tokens
from ..viewer.theme import Hue, Theme

# Operators have the colours of their nodes in the drawing.
_HUES = {
    "AND": Hue.ALL,
    "OR": Hue.ANY,
    "COUNT": Hue.AT_LEAST,
    "POINTS": Hue.SCORE,
    "SUM": Hue.SCORE,
}
#: Colouring more characters than this would hold up the window.
_LONGEST = 200_000


def qt_length(text: str) -> int:
    """Qt counts a character beyond the basic plane as two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, theme: Theme) -> None:
        super().__init__(document)
        self.theme = theme

    def highlightBlock(self, text: str) -> None:
        if self.document().characterCount() > _LONGEST:
            return
        position, done = 0, 0
        for token in tokens(text):
            position += qt_length(text[done : token.start])
            done = token.start
            self.setFormat(position, qt_length(token.text), self._format(token))

    def _format(self, token: Token) -> QTextCharFormat:
        style = QTextCharFormat()
        if token.kind in _HUES or (token.kind in KEYWORDS and token.text[0].isalpha()):
            style.setFontWeight(QFont.Bold)
        if (ink := self._ink(token)) is not None:
            style.setForeground(ink)
        return style

    def _ink(self, token: Token) -> QColor | None:
        if token.kind in ("COMMENT", "FIGURES"):
            return self.theme.faint_text
        if token.kind in _HUES:
            return self.theme.ink(_HUES[token.kind])
        is_label = is_quoted(token) and token.text[0] != "`"
        if token.kind == "TERM" and (is_label or token.text.lstrip("-−.")[:1].isdigit()):
            return self.theme.ink(Hue.CONCEPT)
        return None
