"""The Deep Rules widget's goals, list of columns, frontier and stability."""

import ast
import threading
from dataclasses import replace
from html import escape
from unittest.mock import patch

import numpy as np
import pytest
from AnyQt.QtCore import QItemSelectionModel, Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QLineEdit, QToolTip
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.tests.utils import simulate
from workflows import PATIENCE_SECONDS, change, has_side_job

from orangecontrib.deeprules import DeepRuleLearner
from orangecontrib.deeprules.logic.history import Progress
from orangecontrib.deeprules.logic.rules import Goal
from orangecontrib.deeprules.search.default import learn as search
from orangecontrib.deeprules.widgets.owdeeprules import OWDeepRules

pytestmark = pytest.mark.usefixtures("compiled_kernels")


def loans(noise=0.1):
    random = np.random.default_rng(0)
    x = np.c_[random.random((400, 2)), random.integers(3, size=400)]
    y = (x[:, 0] > 0.5) & (x[:, 1] < 0.6) ^ (random.random(400) < noise)
    columns = [*map(ContinuousVariable, ["debt", "<b>savings"]), DiscreteVariable("grade", "ABC")]
    return Table.from_numpy(Domain(columns, DiscreteVariable("loan", ["good", "<i>bad"])), x, y)


class DeepRulesTest(WidgetTest):
    def setUp(self):
        self.data = loans()
        self.open({})

    def open(self, settings):
        self.widget = self.create_widget(OWDeepRules, settings)
        self.panel, self.columns = self.widget.panel, self.widget.form.columns

    def reopen(self):
        self.open(ast.literal_eval(repr(self.widget.settingsHandler.pack_data(self.widget))))

    def settle(self):
        self.process_events(
            lambda: not (self.widget.task or has_side_job(self.widget)), 1000 * PATIENCE_SECONDS
        )
        return self.get_output(self.widget.Outputs.model)

    def fit(self, data):
        self.send_signal(self.widget.Inputs.data, data, widget=self.widget)
        return self.settle()

    def learner(self):
        return self.get_output(self.widget.Outputs.learner)

    def report(self):
        self.widget.create_report_html()
        return self.widget.report_html


class TestGoals(DeepRulesTest):
    def select(self, *rows):
        view = self.columns.view
        view.clearSelection()
        for row in rows:
            view.selectionModel().select(view.model().index(row, 0), QItemSelectionModel.Select)

    def test_each_goal_sets_its_own_parameter_and_shows_its_own_number(self):
        controls, amounts = self.widget.controls, ("miss_cost", "min_recall", "min_precision")
        for text, expected in {
            "Least cost": {"miss_cost": 5},
            "Balanced classes": {"miss_cost": "balanced"},
            "A given recall": {"min_recall": 0.7},
            "A given precision": {"min_precision": 0.6},
            "Accuracy": {},
        }.items():
            simulate.combobox_activate_item(controls.goal, text)
            assert self.learner().params == DeepRuleLearner(**expected).params
            shown = [name for name in amounts if getattr(controls, name).isVisibleTo(self.widget)]
            assert shown == [name for name in expected if expected[name] != "balanced"]
            assert text in self.report()

    def test_the_rarest_class_is_named(self):
        self.fit(self.data)
        assert self.widget.controls.target_class.currentText() == "(Rarest: <i>bad)"
        assert self.learner().target_class is None

    def test_a_missed_goal_and_remarks_are_told(self):
        learn, goal = search.learn, Goal("min_precision", 0.99, 0.874)

        def missing(*arguments):
            return replace(learn(*arguments), goal=goal, focus=1, remarks=("Tried <all>.",))

        with patch.object(search, "learn", missing):
            self.fit(self.data)
        assert "87.4%" in str(self.widget.Warning.missed_goal)
        assert "Tried <all>." in self.panel.notes.text() and "Tried &lt;all" in self.report()
        self.fit(self.data)
        assert not self.widget.Warning.active and not self.panel.notes.text()

    def test_a_goal_that_only_cross_validation_finds_missed_is_told(self):
        learn = search.learn

        def hopeful(*arguments):
            return replace(learn(*arguments), goal=Goal("min_recall", 0.98, 0.99), focus=1)

        with patch.object(search, "learn", hopeful):
            self.fit(self.data)
        assert f"{self.panel.sizes.current.recall:.1%}" in str(self.widget.Warning.missed_goal)

    def test_a_class_that_is_never_predicted_is_named(self):
        self.open({"limit_conditions": True, "max_conditions": 1})
        iris = Table("iris")
        (absent,) = {*iris.domain.class_var.values} - {*self.fit(iris).predict_labels(iris)}
        assert self.panel.notes.text() == f'The model never predicts "{absent}".'
        assert absent in str(self.widget.Information.never_predicted)
        self.fit(self.data)
        assert not self.widget.Information.active

    def test_an_unused_limit_is_explained(self):
        self.open({"limit_conditions": True, "max_conditions": 12})
        size = self.fit(self.data).n_conditions
        assert f"limit is 12, but the model has {size} conditions: more" in self.panel.notes.text()
        self.fit(loans(noise=0))
        assert "every training row right" in self.panel.notes.text()

    def test_columns_get_directions_and_an_order(self):
        self.fit(self.data)
        self.select(0, 2)
        self.columns.directions["up"].click()
        self.columns.findChild(QLineEdit).setText("SAV")
        self.select(0)
        assert not self.columns.ordered.isEnabled()
        self.columns.directions["down"].click()
        expected = {"debt": "up", "<b>savings": "down", "grade": "up"}
        assert (self.learner().directions, self.learner().ordered) == (expected, ["grade"])
        assert self.settle() is not None and "&lt;b&gt;savings (down)" in self.report()

        self.reopen()
        assert (self.learner().directions, self.learner().ordered) == (expected, ["grade"])
        self.fit(self.data)
        self.select(2)
        self.columns.ordered.click()
        assert "grade" not in self.learner().directions and self.learner().ordered is None
        assert self.create_widget(OWDeepRules).directions == {}

    def test_what_is_set_for_columns_waits_for_data_that_has_them(self):
        self.open({"directions": {"debt": "up", "gender": "up"}, "ordered": ["age", "grade"]})
        assert self.fit(Table("heart_disease")) is not None
        assert (self.learner().directions, self.learner().ordered) == (None, None)
        assert "'age', 'debt', 'gender', 'grade'" in str(self.widget.Warning.absent_columns)
        self.fit(self.data)
        assert (self.learner().directions, self.learner().ordered) == ({"debt": "up"}, ["grade"])


class TestFrontier(DeepRulesTest):
    def click(self, index):
        plot = self.panel.sizes.plot
        self.widget.show()
        self.process_events()
        QTest.mouseClick(plot.viewport(), Qt.LeftButton, pos=plot.place_of(index))
        return self.panel.sizes.frontier[index]

    def test_the_chart_and_the_confusion_are_those_of_scripts(self):
        model, plot = self.fit(self.data), self.panel.sizes.plot
        points = DeepRuleLearner().frontier(self.data)
        assert plot.chart.curve.xData.tolist() == [point.n_conditions for point in points]
        assert plot.chart.curve.yData.tolist() == [point.auc for point in points]
        assert plot.default_mark.value() == model.n_conditions
        assert plot.suggested_mark.value() == points.suggested().n_conditions
        assert (self.panel.confusion.confusion.counts == points.default.confusion.counts).all()
        assert "400 cross-validated rows" in self.report() and "suggested" in self.report()
        simulate.combobox_activate_item(self.panel.sizes.measure_combo, "Accuracy")
        self.reopen()
        self.fit(self.data)
        shown = self.panel.sizes.plot.chart.curve.yData
        assert shown == pytest.approx([100 * point.accuracy for point in points])

    def test_hovering_shows_the_formula_as_text(self):
        self.fit(self.data)
        self.widget.show()
        self.process_events()
        plot = self.panel.sizes.plot
        with patch.object(QToolTip, "showText") as show:
            QTest.mouseMove(plot.viewport(), plot.place_of(1))
            self.process_events(lambda: show.called)
        first_line = str(self.panel.sizes.frontier[1].model).splitlines()[0]
        assert escape(first_line) in show.call_args.args[1]
        assert "<i>" not in show.call_args.args[1]

    def test_a_click_sends_the_model_and_its_learner_and_is_saved(self):
        default = self.fit(self.data)
        point = self.click(0)
        assert self.widget.task is None and self.settle() is point.model
        assert point.model.instances is self.data and point.model.name == "Deep Rules"
        assert self.learner().max_conditions == 1 and self.learner().name == "Deep Rules"
        assert str(self.learner()(self.data)) == str(point.model)
        assert self.panel.confusion.confusion is point.confusion
        assert "picked on the chart" in self.report()

        self.reopen()
        assert self.learner().max_conditions == 1
        assert str(self.fit(self.data)) == str(point.model)
        assert self.panel.sizes.current is self.panel.sizes.frontier[0]
        self.panel.default_button.click()
        assert str(self.settle()) == str(default)
        assert self.learner().params == DeepRuleLearner().params

    def test_arrow_keys_pick_the_next_size(self):
        self.fit(self.data)
        self.click(0)
        for key, index in ((Qt.Key_Left, 0), (Qt.Key_Right, 1), (Qt.Key_Left, 0)):
            QTest.keyClick(self.panel.sizes.plot, key)
            assert self.settle() is self.panel.sizes.frontier[index].model

    def test_only_the_size_controls_undo_a_pick(self):
        self.fit(self.data)
        self.click(0)
        change(self.widget, "negation")
        assert self.settle().n_conditions == 1
        change(self.widget, "simplicity")
        assert self.settle().n_conditions > 1 and self.learner().max_conditions is None

    def test_a_pick_waits_for_apply(self):
        default = self.fit(self.data)
        self.widget.apply_button.checkbox.click()
        point = self.click(0)
        assert self.settle() is default and self.learner().max_conditions is None
        self.widget.apply_button.button.click()
        assert self.settle() is point.model and self.learner().max_conditions == 1

    def test_the_model_does_not_wait_for_the_chart_which_can_be_stopped(self):
        is_running = threading.Event()

        def endless(*_, report, **__):
            is_running.set()
            try:
                while not threading.Event().wait(0.005):
                    report(Progress(0.4))
            finally:
                is_running.clear()

        sizes = self.panel.sizes
        for end in (sizes.button.click, lambda: self.fit(None)):
            with patch.object(DeepRuleLearner, "frontier", endless):
                self.send_signal(self.widget.Inputs.data, self.data)
                self.process_events(lambda: "40%" in sizes.message.text())
            assert self.get_output(self.widget.Outputs.model) is not None
            assert not self.widget.isInvalidated() and "400 training rows" in self.report()
            end()
            self.process_events(lambda: not is_running.is_set())
            assert sizes.result is None

    def test_a_failure_leaves_the_model_and_can_be_retried(self):
        with patch.object(DeepRuleLearner, "frontier", side_effect=MemoryError):
            assert self.fit(self.data) is not None
        assert "Out of memory" in self.panel.sizes.message.text()
        self.panel.sizes.button.click()
        self.settle()
        assert self.panel.sizes.frontier

    def test_stability_comes_on_request_and_goes_with_its_model(self):
        self.fit(self.data)
        pane = self.panel.stability
        assert pane.result is None
        pane.button.click()
        self.settle()
        assert pane.result == DeepRuleLearner().stability(self.data)
        assert pane.table.topLevelItem(0).text(1) == "20 of 20"
        assert "20 of 20" in self.report() and "<b>savings" not in self.report()
        self.click(0)
        assert pane.result is None and "20 of 20" not in self.report()

    def test_the_window_fits_a_laptop(self):
        self.widget.setStyleSheet("* { font-size: 12px }")  # The default differs between Qts.
        simulate.combobox_activate_item(self.widget.controls.goal, "A given precision")
        self.fit(self.data)
        size = self.widget.sizeHint()
        assert size.width() <= 1200 and size.height() <= 740


class TestControlArea(DeepRulesTest):
    def test_no_goal_or_method_cuts_off_the_controls(self):
        self.fit(self.data)
        self.widget.show()
        for name in ["goal"] * self.widget.controls.goal.count() + ["method"] * 2:
            change(self.widget, name)
            self.widget.cancel()
            QTest.qWait(50)
            area = self.widget.controlArea
            assert area.width() <= area.parent().width(), (self.widget.goal, self.widget.method)
