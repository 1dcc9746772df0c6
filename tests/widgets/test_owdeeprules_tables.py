"""Awkward tables through the Deep Rules widget: a right model, or a message with the cause."""

import re

import awkward
import numpy as np
import pytest
from Orange.widgets.tests.base import WidgetTest

from orangecontrib.deeprules.widgets.learner.controls import DEFAULT, PUBLISHED
from orangecontrib.deeprules.widgets.owdeeprules import OWDeepRules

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


class TestAwkwardTables(WidgetTest):
    def test_default_search(self):
        self.check_tables(DEFAULT)

    def test_published_method(self):
        self.check_tables(PUBLISHED)

    def check_tables(self, method):
        widget = self.create_widget(OWDeepRules, {"method": method, "generations": 2})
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
