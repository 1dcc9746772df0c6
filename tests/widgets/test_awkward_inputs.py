"""Awkward tables and decks through the widgets: a right model, or a message with the cause."""

import re

import awkward
import numpy as np
import pytest
from Orange.widgets.tests.base import WidgetTest
from workflows import Workflow

from orangecontrib.deeprules.widgets.learner.controls import DEFAULT, PUBLISHED
from orangecontrib.deeprules.widgets.owdeeprules import OWDeepRules
from orangecontrib.deeprules.widgets.owdeepruleviewer import OWDeepRuleViewer

pytestmark = pytest.mark.usefixtures("compiled_kernels")

TABLES = awkward.LEARNABLE | awkward.UNINFORMATIVE
TABLES |= {name: make for name, (make, _) in awkward.REFUSED.items()}
# The widget refuses what all of Orange's learner widgets do, some of which a script may fit.
CAUSES = {name: cause for name, (_, cause) in awkward.REFUSED.items()} | {
    "no row with a class": "No row has a value of 'y'",
    "two targets": "multiple target",
    "one row": "single target value",
    "one class": "single target value",
    "a target with one label": "single target value",
    "no features": "no features",
    "only sparse zeros": "no features",
}

POKER, LEARNER, VIEWER = "Poker Pairs", "Deep Rules", "Deep Rule Viewer"
#: Cards, ranks, suits and the sample's size, with words of the one message that they must get.
DECKS = {
    (2, 2, 2, None): "",
    (2, 1, 4, None): "single target value",
    (2, 5, 1, None): "single target value",
    (5, 2, 2, None): "cannot be dealt",
    (5, 13, 4, 1): "single target value",
    (5, 13, 4, None): "Take a sample",
    (12, 100, 50, 200): "",
}


class TestAwkwardTables(WidgetTest):
    def test_default_search(self):
        self.check_tables(DEFAULT)

    def test_published_method(self):
        self.check_tables(PUBLISHED)

    def check_tables(self, method):
        widget = self.create_widget(OWDeepRules, {"method": method, "generations": 2})
        viewer = self.create_widget(OWDeepRuleViewer, {"explained_row": 0})
        for name, make in TABLES.items():
            with self.subTest(name):
                data = make()
                self.send_signal(widget.Inputs.data, data, widget=widget)
                model = self.get_output(widget.Outputs.model, widget)
                widget.create_report_html()
                errors = [str(message) for message in widget.Error.active]
                if name in CAUSES:
                    assert model is None and len(errors) == 1 and re.search(CAUSES[name], errors[0])
                elif name in awkward.UNINFORMATIVE:
                    assert not errors and model.n_conditions == 0
                    assert widget.panel.status.text().startswith("No formula")
                else:
                    counted = ~np.isnan(data.Y) & (data.W > 0 if data.has_weights() else True)
                    assert not errors and (model(data) == data.Y)[counted].all()
                self.send_signal(viewer.Inputs.model, model, widget=viewer)
                check_viewer(viewer, self.get_output(viewer.Outputs.nodes, viewer), data)


def check_viewer(viewer, nodes, data):
    viewer.create_report_html()
    assert not viewer.Error.active
    if viewer.model is None:
        assert nodes is None
    else:
        assert sum(float(node["Rows"]) for node in nodes if node["Kind"] == "outcome") == len(data)


@pytest.mark.parametrize("method", [DEFAULT, PUBLISHED])
def test_awkward_decks_through_all_three_widgets(method):
    with Workflow() as workflow:
        poker, learner, viewer = map(workflow.add, (POKER, LEARNER, VIEWER))
        workflow.link(POKER, "Data", LEARNER, "Data")
        workflow.link(LEARNER, "Model", VIEWER, "Model")
        workflow.add("Data Info")
        workflow.link(VIEWER, "Nodes", "Data Info", "Data")
        learner.controls.method.buttons[method].click()
        learner.controls.generations.setValue(2)
        for (cards, ranks, suits, sample), cause in DECKS.items():
            for name, value in {"cards": cards, "ranks": ranks, "suits": suits}.items():
                getattr(poker.controls, name).setValue(value)
            poker.controls.sampled.buttons[sample is not None].click()
            poker.controls.sample_size.setValue(sample or 1)
            workflow.settle()
            messages = [text for _, text in workflow.messages()]
            assert len(messages) == bool(cause) and all(cause in text for text in messages)
            assert (viewer.model is None) == bool(cause)
            check_viewer(viewer, workflow.received("Data Info", "Data"), learner.data)
