"""A model's drawing and its texts, for `OWWidget.report_raw`."""

from html import escape

from AnyQt.QtWidgets import QWidget
from orangewidget.report.report import get_html_img

from .figure import Figure
from .layout import Opened
from .picture import Picture

# The report's own style lets a wide image run off the page, and shrinks a tall one.
_STYLE = "<style>.deep-rules img {max-width: 100%; max-height: none}</style>"


def figure_html(picture: Picture, opened: Opened | None = None) -> str:
    owner = QWidget()
    figure = Figure(owner)
    figure.show_picture(picture, opened)
    frame = f'<div class="deep-rules" style="max-width: {figure.width():.0f}px">'
    return f"{_STYLE}{frame}{get_html_img(figure)}</div>"


def text_html(text: str) -> str:
    return f'<pre style="white-space: pre-wrap">{escape(text)}</pre>'
