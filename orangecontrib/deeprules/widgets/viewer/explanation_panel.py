"""A row's explanation as rich text. The user's text is escaped here."""

from collections.abc import Iterator
from html import escape

from AnyQt.QtCore import QEvent
from AnyQt.QtWidgets import QTextEdit, QWidget
from Orange.widgets.utils.concurrent import ConcurrentMixin

from ...logic.explain import Changes, Explanation, Points
from ...logic.text import name_text, points_text, probability_text
from .theme import Hue, Theme
from .tiers import signed
from .tooltips import paragraph
from .trace import Trace


class ExplanationPanel(QTextEdit, ConcurrentMixin):
    """The changes are sought in the background, as a large model may take a second."""

    def __init__(self, parent: QWidget) -> None:
        QTextEdit.__init__(self, parent, readOnly=True, accessibleName="Explanation of the row")
        ConcurrentMixin.__init__(self)
        self._trace: Trace | None = None
        self._changes: Changes | None = None

    def show_trace(self, trace: Trace | None) -> None:
        self.cancel()
        self._trace, self._changes = trace, None
        self._write()
        # A panel that has just appeared has no height yet, and Qt scrolls past the first line.
        self.verticalScrollBar().setValue(0)
        if trace:
            self.start(lambda _state: trace.explanation.changes)
            self.task.watcher.done.connect(self.task.deleteLater)

    def on_done(self, changes: Changes) -> None:
        self._changes, place = changes, self.verticalScrollBar().value()
        self._write()
        self.verticalScrollBar().setValue(place)

    def _write(self) -> None:
        trace, theme = self._trace, Theme(self.palette())
        self.setHtml("".join(_blocks(trace, self._changes, theme)) if trace else "")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self._write()


def _blocks(trace: Trace, changes: Changes | None, theme: Theme) -> Iterator[str]:
    found = trace.explanation
    yield paragraph(f"Row {trace.row + 1:,}: <b>{escape(found.heading)}</b>")
    if found.decision:
        yield paragraph(escape(found.decision))
    if remark := _own_estimate(trace, found):
        yield paragraph(escape(remark))
    if changes is None:
        yield _heading("Looking for changes that give another class…", theme)
    else:
        yield _heading(changes.heading, theme)
        yield _table([_line("→", theme.text.name(), each.text, "", theme) for each in changes])
    verdicts = [(holds, text, "") for text, holds in found.totals]
    verdicts += [(each.holds, each.text, each.values) for each in found.unscored(found.reasons)]
    if verdicts:
        yield _heading("Its branch is taken because:", theme)
        yield _table([_verdict(*each, theme) for each in verdicts])
    if found.blanks:
        yield _heading("This rests on a blank:", theme)
        yield _table([_line("?", theme.text.name(), each.text, "", theme) for each in found.blanks])
    for points in found.points:
        yield _heading(f"{name_text(points.name)} adds up to {signed(points.total)}:", theme)
        yield _table(_terms(points, theme))


def _own_estimate(trace: Trace, found: Explanation) -> str:
    """Only with grades does a row's estimate differ from its branch's."""
    assert trace.taken.branch
    own, whole = map(
        probability_text, (found.probability, trace.taken.branch.shares[found.outcome])
    )
    return "" if own == whole else f"{own} is this row's estimate; its whole branch has {whole}."


def _heading(text: str, theme: Theme) -> str:
    style = f"margin: 7px 0 1px 0; white-space: pre-wrap; color: {theme.text.name()}"
    return f'<p style="{style}">{escape(text)}</p>'


def _verdict(holds: bool, text: str, values: str, theme: Theme) -> str:
    word, hue = ("true", Hue.TRUE) if holds else ("false", Hue.FALSE)
    return _line(word, theme.ink(hue).name(), text, values, theme)


def _terms(points: Points, theme: Theme) -> list[str]:
    """The items that the row has. The drawing shows the others."""
    ink, own = theme.ink(Hue.SCORE).name(), (item for item in points.items if item.holds)
    terms = [
        _line(signed(points_text(each.points)), ink, each.text, each.values, theme) for each in own
    ]
    return terms or [_line("0", ink, "none of its items is true", "", theme)]


def _line(sign: str, colour: str, text: str, values: str, theme: Theme) -> str:
    cell = escape(text)
    if values not in ("", text):
        faint = theme.faint_text.name()
        cell += f'<br><span style="color: {faint}">this row: {escape(values)}</span>'
    return (
        f'<tr><td align="right" style="color: {colour}; white-space: pre"><b>{sign}</b></td>'
        f'<td style="white-space: pre-wrap">{cell}</td></tr>'
    )


def _table(lines: list[str]) -> str:
    return (
        f'<table cellpadding="1" style="margin-left: 6px">{"".join(lines)}</table>' if lines else ""
    )
