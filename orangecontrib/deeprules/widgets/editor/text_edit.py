"""The text of the rule, with completion, and marks for a slip and for locked parts."""

import re
from collections.abc import Callable, Sequence

from AnyQt.QtCore import QEvent, QStringListModel, Qt
from AnyQt.QtGui import QFontDatabase, QKeyEvent, QTextCharFormat, QTextCursor
from AnyQt.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit, QWidget

from ...logic.parse.completion import Completions
from ..viewer.theme import Hue, Theme
from .highlighting import Highlighter, qt_length

Span = tuple[int, int]

#: Completion looks at no more than this many characters before the cursor.
_CONTEXT = 2000
_POPUP_KEYS = (Qt.Key_Enter, Qt.Key_Return, Qt.Key_Tab, Qt.Key_Escape)


class RuleEdit(QPlainTextEdit):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, accessibleName="Text of the rule", tabChangesFocus=True)
        #: Gives what may follow the text before the cursor.
        self.complete: Callable[[str], Completions] | None = None
        self.slip: Span | None = None
        self._locked: Sequence[str] = ()
        self._typed = ""
        self._highlighter = Highlighter(self.document(), Theme(self.palette()))
        self._choices = QStringListModel(self)
        self.completer = QCompleter(self._choices, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.UnfilteredPopupCompletion)
        self.completer.activated[str].connect(self._insert_choice)
        font = QFontDatabase.systemFont(QFontDatabase.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.completer.popup().setFont(font)

    def replace_text(self, text: str) -> None:
        """As one step that can be undone, unless there is nothing to go back to."""
        document = self.document()
        if document.isEmpty() and not (document.isUndoAvailable() or document.isRedoAvailable()):
            self.setPlainText(text)
            return
        place, scrolled = self.textCursor().position(), self.verticalScrollBar().value()
        cursor = self.textCursor()
        cursor.beginEditBlock()
        cursor.select(QTextCursor.Document)
        cursor.insertText(text)
        cursor.endEditBlock()
        cursor.setPosition(min(place, cursor.position()))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scrolled)

    def mark(self, slip: Span | None, locked: Sequence[str]) -> None:
        """Underline a slip, and tint the locked parts wherever they are written as printed."""
        self.slip, self._locked = slip, locked
        text, theme, marks = self.toPlainText(), self._highlighter.theme, []
        for line in locked:
            words = r"\s*".join(map(re.escape, line.split()))
            for found in re.finditer(rf"(?<![\w.]){words}(?![\w.])", text):
                marks.append(self._selection(text, found.span()))
                marks[-1].format.setBackground(theme.tint(theme.ink(Hue.ALL)))
        if slip is not None:
            # Something is lacking at an empty span, so the character before it stands in.
            marks.append(self._selection(text, (max(0, min(slip[0], slip[1] - 1)), slip[1])))
            marks[-1].format.setUnderlineStyle(QTextCharFormat.WaveUnderline)
            marks[-1].format.setUnderlineColor(theme.ink(Hue.FALSE))
            marks[-1].format.setBackground(theme.tint(theme.ink(Hue.FALSE)))
        self.setExtraSelections(marks)

    def _selection(self, text: str, span: Span) -> QTextEdit.ExtraSelection:
        selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
        cursor.setPosition(qt_length(text[: span[0]]))
        cursor.setPosition(qt_length(text[: span[1]]), QTextCursor.KeepAnchor)
        selection.cursor = cursor
        return selection

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_offering = self.completer.popup().isVisible()
        if is_offering and event.key() in _POPUP_KEYS:
            event.ignore()  # The completer takes it.
            return
        is_asked = event.key() == Qt.Key_Space and bool(event.modifiers() & Qt.ControlModifier)
        if not is_asked:
            super().keyPressEvent(event)
        is_typing = event.text().isalpha() or event.text() in ('"', "`")
        if is_asked or is_typing or (is_offering and event.text()):
            self._offer(is_asked)
        elif event.key() not in (Qt.Key_Shift, Qt.Key_AltGr):
            self.completer.popup().hide()

    def _offer(self, is_asked: bool) -> None:
        popup, cursor = self.completer.popup(), self.textCursor()
        cursor.clearSelection()
        cursor.setPosition(max(0, cursor.position() - _CONTEXT), QTextCursor.KeepAnchor)
        before = cursor.selection().toPlainText()
        start, choices = self.complete(before) if self.complete else (0, [])
        self._typed = before[start:]
        if not choices or not (self._typed or is_asked):
            popup.hide()
            return
        self._choices.setStringList(choices)
        place = self.cursorRect()
        place.translate(-self.fontMetrics().horizontalAdvance(self._typed), 0)
        place.setWidth(
            popup.sizeHintForColumn(0) + popup.verticalScrollBar().sizeHint().width() + 8
        )
        self.completer.complete(place)
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _insert_choice(self, choice: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - qt_length(self._typed), QTextCursor.KeepAnchor)
        cursor.insertText(choice)
        self.setTextCursor(cursor)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self._highlighter.theme = Theme(self.palette())
            self._highlighter.rehighlight()
            self.mark(self.slip, self._locked)
