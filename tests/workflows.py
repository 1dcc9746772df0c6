"""Real Orange workflows, run without a canvas."""

import io
import sys
import time
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from unittest.mock import patch

from AnyQt.QtCore import QEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QAbstractButton, QApplication, QComboBox
from Orange.canvas.config import Config
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.tests.utils import simulate
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme import SchemeLink
from orangewidget.settings import SettingsHandler
from orangewidget.tests.base import GuiTest
from orangewidget.workflow.discovery import WidgetDiscovery
from orangewidget.workflow.widgetsscheme import WidgetsScheme

from orangecontrib.deeprules.widgets.background import SideJob

PATIENCE_SECONDS = 180


@cache
def registry():
    """The widgets of Orange and of its add-ons, found as the canvas finds them."""
    GuiTest.setUpClass()  # Starts the application.
    found = WidgetRegistry()
    WidgetDiscovery(found).run(Config.widgets_entry_points())
    return found


def change(widget, name):
    """Give a control another value, as a user does."""
    control = getattr(widget.controls, name)
    if name == "method":
        control.buttons[1 - widget.method].click()
    elif isinstance(control, QAbstractButton):
        control.click()
    elif isinstance(control, QComboBox):
        simulate.combobox_activate_index(control, (control.currentIndex() + 1) % control.count())
    else:
        step = control.singleStep()
        control.setValue(control.value() + (step if control.value() < control.maximum() else -step))


def has_side_job(widget):
    return any(job.task for job in widget.findChildren(SideJob))


class Workflow(ExitStack):
    """An open workflow, whose nodes go by their titles. It leaves the user's settings alone."""

    def __init__(self):
        super().__init__()
        registry()
        self.exceptions = []
        self.enter_context(patch.object(sys, "excepthook", self._record))
        for method in ("read_defaults", "write_defaults"):
            self.enter_context(patch.object(SettingsHandler, method))
        self.scheme = WidgetsScheme()
        self.callback(self._close_scheme)

    def load(self, content, **options):
        """Replace the workflow. Unless `options` allow it, a pickled setting is an error."""
        self._close_scheme()
        self.scheme = WidgetsScheme()
        self.scheme.signal_manager.pause()
        self.scheme.load_from(io.BytesIO(content), registry=registry(), **options)
        for node in self.scheme.nodes:
            self._create_widget(node)
        self.scheme.signal_manager.resume()

    def save(self, **options):
        self.scheme.sync_node_properties()
        stream = io.BytesIO()
        self.scheme.save_to(stream, **options)
        return stream.getvalue()

    def add(self, name, title=None):
        (description,) = (widget for widget in registry().widgets() if widget.name == name)
        return self._create_widget(self.scheme.new_node(description, title=title or name))

    def link(self, source, output, sink, input_):
        source, sink = self.node(source), self.node(sink)
        self.scheme.add_link(SchemeLink(source, output, sink, input_))

    def unlink(self, sink, input_):
        for link in self._links_to(sink, input_):
            self.scheme.remove_link(link)

    def received(self, sink, input_):
        """What the other end of an input's link last sent."""
        for link in self._links_to(sink, input_):
            for value in self.scheme.signal_manager.link_contents(link).values():
                return value
        return None

    def node(self, title):
        (node,) = (node for node in self.scheme.nodes if node.title == title)
        return node

    def __getitem__(self, title):
        return self.scheme.widget_for_node(self.node(title))

    def messages(self):
        """The warnings and errors on the nodes."""
        return [
            (node.title, message.contents)
            for node in self.scheme.nodes
            for message in node.state_messages()
            if message.contents and message.severity > message.Info
        ]

    def settle(self):
        """Run until no widget works and no signal waits, and raise what any widget raised."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        quiet_turns = 0
        while quiet_turns < 3:
            assert time.monotonic() < deadline, "The workflow hangs."
            QTest.qWait(5)
            if self.exceptions:
                raise self.exceptions[0]
            quiet_turns = 0 if self._is_busy() else quiet_turns + 1

    def _links_to(self, sink, input_):
        links = self.scheme.input_links(self.node(sink))
        return [link for link in links if link.sink_channel.name == input_]

    def _is_busy(self):
        return self.scheme.signal_manager.has_pending() or any(
            widget.isInvalidated()
            or widget.isBlocking()
            or widget.processingState
            or has_side_job(widget)
            for widget in map(self.scheme.widget_for_node, self.scheme.nodes)
        )

    def _create_widget(self, node):
        module, _, name = node.description.qualified_name.rpartition(".")
        WidgetTest.reset_default_settings(getattr(import_module(module), name))
        return self.scheme.widget_for_node(node)

    def _record(self, _type, exception, _traceback):
        self.exceptions.append(exception)

    def _close_scheme(self):
        self.scheme.clear()
        QApplication.sendEvent(self.scheme, QEvent(QEvent.Close))
        self.scheme.deleteLater()
        QTest.qWait(0)
