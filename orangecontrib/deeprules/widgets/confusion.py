"""A small confusion table with accuracy, precision and recall, for windows and for reports."""

import math
from collections.abc import Iterator
from html import escape

import numpy as np
from AnyQt.QtCore import QEvent, QSizeF
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QFrame, QSizePolicy, QTextEdit, QWidget

from ..core.quality import Confusion
from ..logic.text import label_text, probability_text
from .viewer.theme import Hue, Theme, paper_theme

# More classes than this get a line each, and no column.
_MOST_COLUMNS = 4
_MOST_LINES = 30
_TALLEST = 12  # In lines of text.


class ConfusionTable(QTextEdit):
    """As tall as its content, up to a limit, and hidden while it has none."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, readOnly=True, accessibleName="Confusion table")
        self.setFrameShape(QFrame.NoFrame)
        self.setSizePolicy(QSizePolicy.Preferred, QSizePolicy.Fixed)
        self.viewport().setAutoFillBackground(False)
        self.confusion: Confusion | None = None
        self._baseline: tuple[Confusion | None, str] = None, ""
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self.hide()

    def show_confusion(
        self,
        confusion: Confusion | None,
        baseline: Confusion | None = None,
        baseline_name: str = "at the start",
    ) -> None:
        """A `baseline` is another model's confusion on the same rows, to compare with."""
        self.confusion, self._baseline = confusion, (baseline, baseline_name)
        self._write()
        self.setVisible(confusion is not None and confusion.n_rows > 0)

    def report_html(self) -> str:
        """For `OWWidget.report_raw`."""
        return confusion_html(self.confusion, *self._baseline)

    def _write(self) -> None:
        theme = Theme(self.palette(), QPalette.Window)
        self.setHtml(confusion_html(self.confusion, *self._baseline, theme))

    def _fit_height(self, size: QSizeF) -> None:
        tallest = _TALLEST * (self.fontMetrics().height() + 4)
        self.setFixedHeight(min(math.ceil(size.height()), tallest))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self._write()


def confusion_html(
    confusion: Confusion | None,
    baseline: Confusion | None = None,
    baseline_name: str = "at the start",
    theme: Theme | None = None,
) -> str:
    """The caption, the counts and the figures; nothing, of no rows. By default, for a report."""
    if confusion is None or not confusion.n_rows:
        return ""
    cells = _Cells(theme or paper_theme())
    caption = f"<b>On {confusion.caption}</b>"
    if confusion.is_weighted:
        caption += "; counts are rows, percentages are weighted"
    has_columns = confusion.subject is not None or len(confusion.classes) <= _MOST_COLUMNS
    counts = _table(_matrix(confusion, cells) if has_columns else _by_class(confusion, cells))
    figures = _table(_figures(confusion, baseline, baseline_name, cells))
    tables = counts + figures if has_columns else figures + counts
    return f'<p style="margin: 0">{caption}</p>{tables}'


class _Cells:
    """Table cells in a theme's colours. The user's text is escaped here."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme

    def plain(self, text: str, style: str = "", align: str = "right", span: int = 1) -> str:
        style = f"padding: 1px 6px; border: none; text-align: {align}; {style}"
        return f'<td align="{align}" colspan="{span}" style="{style}">{escape(text)}</td>'

    def name(self, text: str) -> str:
        return self.plain(text, align="left")

    def faint(self, text: str, align: str = "right", span: int = 1) -> str:
        return self.plain(text, f"color: {self._theme.faint_text.name()}", align, span)

    def count(self, number: int, is_right: bool) -> str:
        ground = self._theme.tint(self._theme.ink(Hue.TRUE if is_right else Hue.FALSE))
        style = f"white-space: pre; background-color: {ground.name()}"
        return self.plain(f"{number:,}", style) if number else self.faint("0")

    def percent(self, share: float, style: str = "") -> str:
        text = "–" if math.isnan(share) else probability_text(share)
        return self.plain(text, f"white-space: pre; {style}")

    def gain(self, change: float) -> str:
        if math.isnan(change) or not round(100 * change, 1):
            return self.faint("")
        ink = self._theme.ink(Hue.TRUE if change > 0 else Hue.FALSE)
        text = f"{100 * change:+.1f}".replace("-", "−")
        return self.plain(text, f"white-space: pre; color: {ink.name()}")


def _table(rows: Iterator[list[str]]) -> str:
    lines = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f'<table cellspacing="1" style="margin-top: 4px">{lines}</table>'


def _matrix(confusion: Confusion, cells: _Cells) -> Iterator[list[str]]:
    """Of many classes, all but the subject are taken together."""
    names, counts, subject = confusion.classes, confusion.counts, confusion.subject
    if subject is not None and len(names) > _MOST_COLUMNS:
        is_subject = np.arange(len(names)) == subject
        groups = np.array([is_subject, ~is_subject], int)
        names, counts = (names[subject], "any other"), groups @ counts @ groups.T
    yield [cells.faint(""), cells.faint("Predicted", "center", len(names))]
    yield [cells.faint("Actual", "left"), *map(cells.plain, names)]
    for actual, name in enumerate(names):
        numbers = enumerate(counts[actual].tolist())
        yield [cells.name(name), *(cells.count(n, column == actual) for column, n in numbers)]


def _by_class(confusion: Confusion, cells: _Cells) -> Iterator[list[str]]:
    """The classes with the most errors first."""
    counts, precisions, recalls = confusion.counts, confusion.precisions, confusion.recalls
    right, actual, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    present = np.flatnonzero(actual + predicted)
    present = present[np.argsort((2 * right - actual - predicted)[present], kind="stable")]
    yield [cells.faint("Class", "left"), *map(cells.faint, ("Found", "Recall", "Precision"))]
    for number in present[:_MOST_LINES]:
        yield [
            cells.name(confusion.classes[number]),
            cells.plain(f"{right[number]:,} of {actual[number]:,}", "white-space: pre"),
            cells.percent(recalls[number]),
            cells.percent(precisions[number]),
        ]
    if len(present) > _MOST_LINES:
        yield [cells.faint(f"{len(present) - _MOST_LINES:,} more classes", "left", 4)]


def _figures(
    confusion: Confusion, baseline: Confusion | None, baseline_name: str, cells: _Cells
) -> Iterator[list[str]]:
    subject = confusion.subject
    about = (
        ", mean of classes" if subject is None else f" for {label_text(confusion.classes[subject])}"
    )
    if baseline is not None:
        yield [cells.faint(""), cells.faint("now"), cells.faint(""), cells.faint(baseline_name)]
    names = "Accuracy", f"Precision{about}", f"Recall{about}"
    # The two models may have different classes in focus, and may number them differently.
    label = None if subject is None else confusion.classes[subject]
    before = _measures((baseline or confusion).focused_on(label))
    for name, figure, earlier in zip(names, _measures(confusion), before, strict=True):
        row = [cells.name(name), cells.percent(figure, "font-weight: bold")]
        yield (
            row
            if baseline is None
            else [*row, cells.gain(figure - earlier), cells.percent(earlier)]
        )


def _measures(confusion: Confusion) -> tuple[float, float, float]:
    return confusion.accuracy, confusion.precision, confusion.recall
