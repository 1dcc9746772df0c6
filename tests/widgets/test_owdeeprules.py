"""The Deep Rules widget: its controls, outputs and report."""

import ast
import pickle
from html import escape

import awkward
import numpy as np
import pytest
from AnyQt.QtCore import Qt
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.preprocess import Normalize
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.tests.base import ParameterMapping, WidgetLearnerTestMixin, WidgetTest
from Orange.widgets.tests.utils import simulate
from workflows import change

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner, poker_preset
from orangecontrib.deeprules.logic.formula import count_conditions
from orangecontrib.deeprules.logic.text import formula_text
from orangecontrib.deeprules.orange.encoding import to_frame
from orangecontrib.deeprules.widgets.learner.controls import DEFAULT, PUBLISHED
from orangecontrib.deeprules.widgets.owdeeprules import OWDeepRules

pytestmark = pytest.mark.usefixtures("compiled_kernels")

COMMON = {"method", "target_class", "random_state"}
CONTROLS = {
    DEFAULT: {
        "simplicity",
        "limit_conditions",
        "max_conditions",
        "limit_depth",
        "max_depth",
        "negation",
        "at_least",
        "compare_columns",
        "effort",
        "goal",
    },
    PUBLISHED: {
        "generations",
        "exhaustive_generations",
        "population_size",
        "tournament_size",
        "n_offspring",
        "max_similarity",
        "fitness_metric",
        "m",
        "cost",
        "coverage",
    },
}
ALL_CONTROLS = COMMON | CONTROLS[DEFAULT] | CONTROLS[PUBLISHED]


class TestAsOrangeLearner(WidgetTest, WidgetLearnerTestMixin):
    def setUp(self):
        self.widget = self.create_widget(OWDeepRules, {"auto_apply": False})
        self.init()
        controls = self.widget.controls
        self.parameters = [
            ParameterMapping("simplicity", controls.simplicity),
            ParameterMapping("effort", controls.effort, [1, 2]),
            ParameterMapping("random_state", controls.random_state),
        ]


class TestPublishedAsOrangeLearner(WidgetTest, WidgetLearnerTestMixin):
    def setUp(self):
        self.widget = self.create_widget(OWDeepRules, {"auto_apply": False, "method": PUBLISHED})
        self.init()
        controls = self.widget.controls
        self.parameters = [
            ParameterMapping("generations", controls.generations, [0, 3]),
            ParameterMapping("exhaustive_generations", controls.exhaustive_generations, [2, 0]),
            ParameterMapping("population_size", controls.population_size, [1, 20]),
            ParameterMapping("tournament_size", controls.tournament_size),
            ParameterMapping("n_offspring", controls.n_offspring, [1, 4]),
            ParameterMapping("max_similarity", controls.max_similarity),
            ParameterMapping("m", controls.m),
            ParameterMapping("cost", controls.cost),
            ParameterMapping("coverage", controls.coverage, ["bitset", "nlist"]),
        ]


class TestDeepRules(WidgetTest):
    def setUp(self):
        self.widget = self.create_widget(OWDeepRules)
        self.iris = Table("iris")

    def learner(self):
        return self.get_output(self.widget.Outputs.learner)

    def model(self):
        return self.get_output(self.widget.Outputs.model)

    def fit(self, data):
        self.send_signal(self.widget.Inputs.data, data)
        return self.model()

    def report(self):
        self.widget.create_report_html()
        return self.widget.report_html

    def list_ten_best(self):
        for _ in range(20):
            self.process_events()
        assert self.widget.panel.best.table.topLevelItemCount() == 10

    def shown_controls(self):
        controls = self.widget.controls
        return {name for name in ALL_CONTROLS if getattr(controls, name).isVisibleTo(self.widget)}

    def test_defaults_are_those_of_scripts(self):
        assert self.learner().params == DeepRuleLearner().params
        assert str(self.fit(self.iris)) == str(DeepRuleLearner()(self.iris))
        change(self.widget, "method")
        assert self.learner().params == ClassicDeepRuleLearner().params

    def test_every_parameter_has_a_control(self):
        self.fit(self.iris)
        self.widget.apply_button.checkbox.click()
        for learner in (DeepRuleLearner, ClassicDeepRuleLearner):
            for name in CONTROLS[self.widget.method] | {"random_state"}:
                change(self.widget, name)
            change(self.widget, "target_class")
            params = self.widget.create_learner().params
            unchanged = {name for name in params if params[name] == learner().params[name]}
            # Each goal and the list of columns have their own tests.
            elsewhere = {"min_recall", "min_precision", "directions", "ordered"}
            assert unchanged - elsewhere <= {"preprocessors", "start_from", "locked", "n_jobs"}
            change(self.widget, "method")

    def test_only_the_controls_that_apply_are_shown(self):
        controls = self.widget.controls
        assert self.shown_controls() == COMMON | CONTROLS[DEFAULT]
        assert not controls.max_depth.isEnabled()
        change(self.widget, "limit_depth")
        assert controls.max_depth.isEnabled()

        change(self.widget, "method")
        published = COMMON | CONTROLS[PUBLISHED]
        assert self.shown_controls() == published - {"cost"}
        simulate.combobox_activate_item(controls.fitness_metric, "Linear cost")
        assert self.shown_controls() == published - {"m"}
        simulate.combobox_activate_item(controls.fitness_metric, "Laplace")
        controls.exhaustive_generations.setValue(self.widget.generations)
        assert self.shown_controls() == published - {"m", "cost", "tournament_size", "n_offspring"}

    def test_limits_and_target_class_reach_the_model(self):
        self.fit(self.iris)
        change(self.widget, "limit_conditions")
        self.widget.controls.max_conditions.setValue(1)
        simulate.combobox_activate_item(self.widget.controls.target_class, "Iris-virginica")
        model = self.model()
        assert model.n_conditions == 1 and model.rules.branches[0].outcome == 2

    @pytest.mark.filterwarnings("ignore:Read as text")
    def test_numbers_that_were_read_as_text_are_named(self):
        old = self.iris.domain
        domain = Domain(old.attributes, old.class_var, [StringVariable("<b>price")])
        prices = np.array([[f"{row},5"] for row in range(1, 151)], object)
        assert self.fit(Table.from_numpy(domain, self.iris.X, self.iris.Y, prices)) is not None
        self.process_events(self.widget.Warning.misread.is_shown)
        assert "'<b>price' (which holds '1,5')" in str(self.widget.Warning.misread)
        assert self.widget.message_bar.summarize().textFormat == Qt.PlainText
        self.fit(self.iris)
        assert not self.widget.Warning.active

    def test_target_class_waits_for_data_that_has_it(self):
        self.widget = self.create_widget(OWDeepRules, {"target_class": "Iris-virginica"})
        assert self.learner().target_class == "Iris-virginica"
        assert self.fit(Table("heart_disease")) is not None
        assert self.learner().target_class is None
        assert "Iris-virginica" in str(self.widget.Warning.absent_class)
        self.fit(self.iris)
        assert self.learner().target_class == "Iris-virginica"
        assert not self.widget.Warning.active

    def test_any_change_enables_apply(self):
        self.fit(self.iris)
        self.widget.apply_button.checkbox.click()
        button = self.widget.apply_button.button
        for name in sorted(ALL_CONTROLS):
            with self.subTest(name):
                learner = self.learner()
                assert not button.isEnabled()
                change(self.widget, name)
                assert button.isEnabled() and self.learner() is learner
                button.click()
                assert self.learner() is not learner

    def test_apply_takes_a_new_name_and_a_new_setting_together(self):
        self.widget.apply_button.checkbox.click()
        self.widget.learner_name = "Mine"
        self.widget.learner_name_changed()
        change(self.widget, "negation")
        self.widget.apply_button.button.click()
        assert (self.learner().name, self.learner().negation) == ("Mine", False)

    def test_inputs_follow_each_other_with_a_report_in_each_state(self):
        assert "Default search" in self.report()
        assert escape(str(self.fit(self.iris))) in self.report()
        assert self.fit(Table("housing")) is None
        assert "'MEDV' is numeric" in str(self.widget.Error.data_error)
        assert "MEDV" in self.report() and "petal" not in self.report()
        self.send_signal(self.widget.Inputs.data, Table("heart_disease"))
        assert "303" in self.report()  # In mid-fit.
        assert self.model() is not None and not self.widget.Error.active
        assert self.fit(None) is None
        assert "303" not in self.report() and not self.widget.panel.text.toPlainText()

    def test_report_describes_the_applied_settings(self):
        change(self.widget, "method")
        self.fit(self.iris)
        self.widget.apply_button.checkbox.click()
        change(self.widget, "method")
        report = self.report()
        assert "Published method" in report and "<b>Generations:</b> 10" in report
        assert "<img" in report or "<svg" in report
        assert "Length" not in report and "Cost" not in report

    def test_markup_and_long_names_are_shown_whole(self):
        name, labels = "len<b>x" + "y" * 73, ("<15.75", "<i>{big}")
        domain = Domain([ContinuousVariable(name)], DiscreteVariable("<u>size", labels))
        x = np.arange(60.0)
        self.widget = self.create_widget(OWDeepRules, {"target_class": labels[0]})
        self.fit(Table.from_numpy(domain, x[:, None], x > 20))
        panel, report = self.widget.panel, self.report()
        for text in (name, "<u>size", *labels):
            assert text in panel.text.toPlainText()
            assert escape(text) in report and text not in report
        assert panel.status.textFormat() == Qt.PlainText

    def test_its_name_heads_the_column_in_predictions(self):
        predictions = self.create_widget(OWPredictions)
        self.send_signal(predictions.Inputs.data, self.iris)
        self.send_signal(predictions.Inputs.predictors, self.fit(self.iris), 1)
        assert predictions.predictionsview.model().headerData(0, Qt.Horizontal) == "Deep Rules"

    def test_predictions_names_a_column_that_the_data_lacks(self):
        model = self.fit(awkward.beside_signal(ContinuousVariable("noise"), awkward.NOISE))
        predictions = self.create_widget(OWPredictions)
        others = awkward.table({ContinuousVariable("noise"): awkward.NOISE})
        self.send_signal(predictions.Inputs.data, others)
        self.send_signal(predictions.Inputs.predictors, model, 1)
        assert "'x'" in str(predictions.Error.predictor_failed)

    def test_the_viewer_gets_the_rows_and_save_model_does_not(self):
        model = self.fit(self.iris)
        assert model.instances is self.iris
        assert getattr(pickle.loads(pickle.dumps(model)), "instances", None) is None

    def test_plot_shows_each_class_of_the_history(self):
        change(self.widget, "method")
        history, panel = self.fit(self.iris).history, self.widget.panel
        fitness, sizes = [], []
        for index in range(panel.run_combo.count()):
            simulate.combobox_activate_index(panel.run_combo, index)
            fitness += panel.plot.fitness.curve.yData.tolist()
            sizes += panel.plot.conditions.curve.yData.tolist()
        assert history
        plotted = sorted(zip(fitness, sizes, strict=True))
        assert plotted == sorted((step.fitness, step.n_conditions) for step in history)

    def test_the_ten_best_count_the_rows_that_earlier_branches_leave(self):
        change(self.widget, "method")
        model, panel = self.fit(self.iris), self.widget.panel
        simulate.combobox_activate_index(panel.run_combo, 1)
        panel.best.slider.setValue(0)
        self.list_ten_best()
        truth, generation = model.rules.truth(to_frame(self.iris)), panel.best.generation
        is_left = ~truth(model.rules.formulas[0])
        is_positive = model.rules.classes.index(generation.target) == self.iris.Y
        for row, (formula, _) in enumerate(generation.best):
            covered, item = (
                is_positive[truth(formula) & is_left],
                panel.best.table.topLevelItem(row),
            )
            assert (int(item.text(1)), int(item.text(2))) == (covered.sum(), (~covered).sum())

    def test_each_generation_lists_its_ten_best_formulas(self):
        panel = self.widget.panel
        assert panel.tabs.indexOf(panel.best) == -1
        change(self.widget, "method")
        history = self.fit(poker_preset("pairs3")[0]).history
        panel.tabs.setCurrentWidget(panel.best)
        table = panel.best.table
        assert len(history) == 11
        for generation in history:
            panel.best.slider.setValue(generation.number)
            assert panel.plot.fitness.marker.value() == generation.number
            self.list_ten_best()
            for row, (formula, fitness) in enumerate(generation.best):
                item = table.topLevelItem(row)
                table.setCurrentItem(item)
                assert float(item.text(0)) == pytest.approx(fitness, abs=1e-4)
                assert int(item.text(3)) == count_conditions(formula)
                assert panel.best.text.toPlainText() == formula_text(formula)

    def test_the_ten_best_are_in_raw_units_behind_normalize(self):
        change(self.widget, "method")
        self.send_signal(self.widget.Inputs.preprocessor, Normalize())
        data = awkward.table(
            {awkward.X: 1000 + awkward.SIGNAL, ContinuousVariable("z"): 1000 + 60 * awkward.NOISE}
        )
        self.fit(data)
        best = self.widget.panel.best
        best.slider.setValue(0)
        self.list_ten_best()
        conditions = [best.table.topLevelItem(row).text(4).split() for row in range(10)]
        assert {name for name, _, _ in conditions} == {"x", "z"}
        assert all(1000 < float(threshold) < 1060 for _, _, threshold in conditions)

    def test_settings_are_literal_and_restore_the_learner(self):
        self.fit(self.iris)
        self.widget.apply_button.checkbox.click()
        for name in ALL_CONTROLS:
            change(self.widget, name)
        saved = ast.literal_eval(repr(self.widget.settingsHandler.pack_data(self.widget)))
        assert saved["__version__"] == 2
        restored = self.create_widget(OWDeepRules, saved)
        for _ in (PUBLISHED, DEFAULT):
            assert restored.create_learner().params == self.widget.create_learner().params
            for widget in (restored, self.widget):
                change(widget, "method")
