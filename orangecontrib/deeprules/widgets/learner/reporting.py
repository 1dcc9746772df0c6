"""The main area, as sections of a report. Orange's own would take names and labels for HTML."""

from collections.abc import Iterable
from html import escape

from Orange.widgets.widget import OWWidget

from .panel import SearchPanel
from .stability import LEGEND


def report_items(widget: OWWidget, title: str, items: Iterable[tuple[str, object]]) -> None:
    if shown := [(label, escape(str(value))) for label, value in items if value]:
        widget.report_items(title, shown)


def report_panel(widget: OWWidget, panel: SearchPanel) -> None:
    parts = panel.status.text(), panel.notes.text(), panel.text.toPlainText()
    text = escape("\n\n".join(filter(None, parts)))
    widget.report_raw("Model", f'<pre style="white-space: pre-wrap">{text}</pre>')
    widget.report_raw("Quality", panel.confusion.report_html())
    if panel.run_combo.count():
        widget.report_plot(f"Search for {escape(panel.run_combo.currentText())}")
    if panel.sizes.frontier:
        widget.report_plot("Models by size, cross-validated")
        _report_table(
            widget, "", panel.sizes.frontier.table(panel.sizes.measure_combo.currentText())
        )
    if panel.stability.result:
        _report_table(widget, "Stability", panel.stability.result.table())
        widget.report_caption(LEGEND)


def _report_table(widget: OWWidget, title: str, rows: list[list[str]]) -> None:
    widget.report_table(title, [list(map(escape, row)) for row in rows], header_rows=1)
