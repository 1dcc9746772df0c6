"""Models written by hand for the viewer's tests, and ways to work the viewer as a user does."""

from dataclasses import replace

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets.tests.base import WidgetTest

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.conditions import (
    Comparison,
    LabelRange,
    OneOf,
    Range,
    just_under,
)
from orangecontrib.deeprules.logic.formula import ALWAYS, And, AtLeast, Concept, Or, Score, Total
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.orange.encoding import to_frame
from orangecontrib.deeprules.widgets.owdeepruleviewer import OWDeepRuleViewer
from orangecontrib.deeprules.widgets.viewer.tooltips import tooltip

HEART = Table("heart_disease")
SILENT = OneOf("chest pain", ("asymptomatic",))
BLOCKED = Range("major vessels colored", 0.5)
STRAINED = Concept("C1", Or((Range("ST by exercise", 1.5), OneOf("exerc ind ang", ("1",)))))
LONG_NAME = "a long name with spaces " + "x" * 56


def model_of(domain, *branches, default=0):
    """Each branch is a formula and its class's number, whose probability is 80%."""
    classes = domain.class_var.values

    def branch(formula, outcome):
        rest = 0.2 / max(1, len(classes) - 1)
        return Branch(
            formula, outcome, tuple(0.8 if c == outcome else rest for c in range(len(classes)))
        )

    listed = tuple(branch(*each) for each in (*branches, (ALWAYS, default)))
    return DeepRuleClassifier(domain, DecisionList(tuple(classes), listed))


def heart_model():
    """Every kind of node, in two branches and a definition."""
    defect = OneOf("thal", ("normal",), negated=True)
    first = AtLeast(2, (SILENT, BLOCKED, And((defect, STRAINED))))
    second = And(
        (STRAINED, Or((Range("age", 55.0, 65.0), OneOf("fasting blood sugar > 120", ("1",)))))
    )
    return model_of(HEART.domain, (first, 1), (second, 1))


def score_model(**fields):
    """A sure formula, and then three tiers of a score with nested items, counted on its rows."""
    slopes = HEART.domain["slope peak exc ST"].values
    items = (
        SILENT,
        Range("major vessels colored", just_under(1)),
        And((OneOf("thal", ("normal",), negated=True), OneOf("gender", ("male",)))),
        LabelRange("slope peak exc ST", slopes, slopes[1]),
        Comparison("max HR", "age", 3, is_ratio=True),
    )
    risk = Score("Risk", items, (3, 3, 2, 1, -1))
    tiers = (Total(risk, 6), 1), (Total(risk, 4), 1), (Total(risk, 2), 0)
    rules = model_of(HEART.domain, (Range("ST by exercise", 3.5), 1), *tiers).rules
    typical = ("major vessels colored", 0.0), ("thal", "normal")
    rules = replace(rules, typical=typical, focus=1)
    rules = rules.recounted(to_frame(HEART), HEART.Y.astype(int), np.ones(len(HEART)))
    return DeepRuleClassifier(HEART.domain, replace(rules, **fields))


def wide_model(n_groups, n_conditions):
    """ANY of `n_groups` ALLs, over heart_disease."""
    groups = (
        And(tuple(Range("age", 30 + group + part / 100) for part in range(n_conditions)))
        for group in range(n_groups)
    )
    return model_of(HEART.domain, (Or(tuple(groups)), 1))


def oddly_named():
    """A model and its table, with markup, a very long name and a formula for spreadsheets."""
    attributes = [
        ContinuousVariable("len<b>x"),
        ContinuousVariable(LONG_NAME),
        DiscreteVariable("=1+1", ("<i>&amp;", "@home")),
        ContinuousVariable("t"),
    ]
    domain = Domain(attributes, DiscreteVariable("<u>size", ("<15.75", "=SUM(A1) " + "y" * 71)))
    x = np.random.default_rng(0).integers(2, size=(40, 4)).astype(float)
    parts = Range("len<b>x", 0.5), Range(LONG_NAME, high=0.5), OneOf("=1+1", ("<i>&amp;",))
    model = model_of(domain, (Or((And(parts), Range("t", -1.5, 0.5))), 1))
    return model, Table.from_numpy(domain, x, x[:, 0].copy())


class ViewerTest(WidgetTest):
    __test__ = False

    def __init_subclass__(cls):
        cls.__test__ = cls.__name__.startswith("Test")

    @pytest.fixture(autouse=True)
    def _folder(self, tmp_path):
        self.folder = tmp_path

    def setUp(self):
        self.widget = self.create_widget(OWDeepRuleViewer)

    def tearDown(self):
        self.widget.close()
        super().tearDown()

    def give(self, model, data):
        inputs = self.widget.Inputs
        self.send_signals([(inputs.model, model), (inputs.data, data)], widget=self.widget)
        self.wait_until_finished(self.widget)

    def open_window(self, width=1280, height=800):
        self.widget.show()
        self.widget.resize(width, height)
        QTest.qWait(20)

    def reopen(self):
        """Put a new widget with the saved settings in the old one's place."""
        settings = self.widget.settingsHandler.pack_data(self.widget)
        self.widget.close()
        self.widget = self.create_widget(OWDeepRuleViewer, stored_settings=settings)

    def node(self, path):
        return self.widget.picture.outline.by_path[path]

    def item(self, path):
        return self.widget.drawing.node_items[self.node(path)]

    def shown(self):
        return [node.path for node in self.widget.drawing.node_items]

    def count(self, path):
        return self.widget.picture.stats.n_rows(self.node(path))

    def tip(self, path):
        return tooltip(self.widget.picture, self.node(path))

    def click_at(self, point, modifiers=Qt.NoModifier):
        view = self.widget.view
        QTest.mouseClick(view.viewport(), Qt.LeftButton, modifiers, view.mapFromScene(point))

    def click(self, path, modifiers=Qt.NoModifier):
        self.click_at(self.item(path).card_rect.center(), modifiers)

    def click_handle(self, path):
        item = self.item(path)
        self.click_at(item.card.handle(item.card_rect))

    def press(self, *keys, modifiers=Qt.NoModifier):
        for key in keys:
            QTest.keyClick(self.widget.view, key, modifiers)

    def output(self, name):
        return self.get_output(getattr(self.widget.Outputs, name), self.widget)
