"""Take the help pages' and the README's screenshots, in Orange's real canvas.

    xvfb-run -a -s "-screen 0 1920x1200x24" python scripts/screenshots.py

For Linux. Orange runs with settings of its own, which are thrown away.
"""

import os
import tempfile
from pathlib import Path

from AnyQt.QtCore import QPoint, QRect, Qt
from AnyQt.QtGui import QColor, QImage, QPainter
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QWidget

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "orangecontrib" / "deeprules"
HELP = PACKAGE / "help"
NO_NETWORK = "[startup]\ncheck-updates=false\n[notifications]\ncheck-notifications=false\n"


def use_private_settings(home: Path) -> None:
    for kind in ("CONFIG", "DATA", "CACHE"):
        os.environ[f"XDG_{kind}_HOME"] = str(home / kind)
    settings = home / "CONFIG" / "biolab.si" / "Orange.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text(NO_NETWORK)


def is_busy(widget: QWidget) -> bool:
    from orangecontrib.deeprules.widgets.background import SideJob

    return bool(widget.processingState or any(job.task for job in widget.findChildren(SideJob)))


def wait_for(widget: QWidget) -> None:
    while is_busy(widget):
        QTest.qWait(500)


def open_example(window, name: str) -> dict[str, QWidget]:
    """Run an example workflow to its end, and return its widgets by title."""
    window.load_scheme(str(PACKAGE / "tutorials" / name))
    scheme = window.current_document().scheme()
    widgets = {node.title: scheme.widget_for_node(node) for node in scheme.nodes}
    QTest.qWait(500)
    while scheme.signal_manager.has_pending() or any(map(is_busy, widgets.values())):
        QTest.qWait(500)
    return widgets


def picture(widget: QWidget, *size: int) -> QImage:
    widget.show()
    if size:
        widget.resize(*size)
    QTest.qWait(1000)
    image = widget.grab().toImage()
    widget.hide()
    return image


def save(image: QImage, path: Path) -> None:
    if not image.save(str(path)):
        raise OSError(f"Cannot write {path}")


def with_window(canvas: QImage, window: QImage, corner: QPoint) -> QImage:
    frame = QRect(corner, window.size())
    painter = QPainter(canvas)
    for spread in range(1, 9):
        painter.fillRect(frame.adjusted(-spread, -spread, spread, spread), QColor(0, 0, 0, 10))
    painter.drawImage(corner, window)
    painter.setPen(Qt.gray)
    painter.drawRect(frame)
    painter.end()
    return canvas


def take_screenshots(window) -> None:
    widgets = open_example(window, "10-first-steps.ows")
    save(picture(widgets["Deep Rules"]), HELP / "deep-rules.png")
    viewer = widgets["Deep Rule Viewer"]
    toolbox = window.widgets_tool_box
    for tab in map(toolbox.tabAction, range(toolbox.count())):
        tab.setChecked(tab.text() == "Deep Rules")
    canvas = with_window(picture(window, 1420, 1150), picture(viewer, 1100, 690), QPoint(304, 444))
    save(canvas, ROOT / "docs" / "canvas.png")
    viewer.explain(1)
    save(picture(viewer, 1200, 820), HELP / "deep-rule-viewer.png")

    learner = widgets["Deep Rules"]
    learner.form.tabs.setCurrentWidget(columns := learner.form.columns)
    for name, direction in (("age", "up"), ("max HR", "down"), ("slope peak exc ST", "up")):
        columns.view.setCurrentIndex(columns.view.model().index(learner.data.domain.index(name), 0))
        columns.directions[direction].click()
    wait_for(learner)
    learner.panel.tabs.setCurrentWidget(learner.panel.stability)
    learner.panel.stability.button.click()
    wait_for(learner)
    save(picture(learner), HELP / "columns.png")

    widgets = open_example(window, "20-published-experiment.ows")
    save(picture(widgets["Poker Pairs"]), HELP / "poker-pairs.png")
    learner = widgets["Published Method"]
    best = learner.panel.best
    learner.panel.tabs.setCurrentWidget(best)
    best.slider.setValue(6)
    QTest.qWait(100)
    best.table.setCurrentItem(best.table.topLevelItem(0))
    save(picture(learner), HELP / "published-method.png")

    editor = open_example(window, "70-editing-a-rule.ows")["Rule of Thumb"]
    editor.form.drawing.select("D1.2")
    editor.form.panel.lock.click()
    editor.bench.tools.move(editor.form.panel.threshold.plot.sides[0], 145.0)
    save(picture(editor, 1150, 720), HELP / "deep-rule-editor.png")


def run_canvas(task, *options: str) -> None:
    """Start Orange as its launcher does, and call `task` with the main window."""
    with tempfile.TemporaryDirectory() as home:
        use_private_settings(Path(home))
        # Orange reads where its settings are when it is imported.
        from Orange.canvas.__main__ import OMain

        class Main(OMain):
            def show_welcome_screen(self, window) -> None:
                task(window)
                self.application.exec = lambda: 0

        Main().run(["orange", "--no-splash", *options])


if __name__ == "__main__":
    run_canvas(take_screenshots)
