"""Both learners in the widgets of Orange that take files, learners and models."""

import csv
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from AnyQt.QtCore import Qt, QUrl
from Orange.classification import NaiveBayesLearner
from Orange.data import Domain, Table
from Orange.evaluation import AUC, CA, CrossValidation
from Orange.widgets.data.owfile import OWFile
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.model.owcalibratedlearner import OWCalibratedLearner
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from Orange.widgets.model.owstack import OWStackedLearner
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.tests.utils import simulate

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner

pytestmark = pytest.mark.usefixtures("compiled_kernels")

HEART, IRIS = Table("heart_disease"), Table("iris")
WAIT = 60_000
ORDERS = [("Größe", "city", "placed", "note", "late")] + [
    (
        None if row % 11 == 0 else row * 7 % 13 + 0.5,
        ("Zürich", "東京", 'a, "b"')[row % 3],
        date(2024, 1, 1) + timedelta(row),
        f"free text {row}",
        None if row % 10 == 9 else "yes" if row >= 50 and row % 3 else "no",
    )
    for row in range(100)
]


class Consumers:
    def feed(self, widget_type, *signals, **settings):
        """A widget that has received the signals, given as (input, value) or with a key."""
        widget = self.create_widget(widget_type, stored_settings=settings)
        for name, *arguments in signals:
            self.send_signal(name, *arguments, widget=widget, wait=WAIT)
        self.wait_until_finished(widget, WAIT)
        assert not list(widget.Error.active)
        return widget

    def path(self, name):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name) / name

    def test_rank(self):
        widget = self.feed(OWRank, ("Data", IRIS), ("Scorer", self.learner, 1))
        scores = self.get_output("Scores", widget, WAIT)
        column = scores.get_column(self.learner.name)
        assert scores.metas[column.argmax(), 0].startswith("petal") and column.max() > 0.2

    def test_parameter_fitter(self):
        widget = self.feed(OWParameterFitter, ("Learner", self.learner))
        results = []
        widget.on_done = results.append
        for index, parameter in enumerate(self.learner.fitted_parameters):
            # The widget proposes a range, which must be one that a user can wait for.
            assert (parameter.max or self.learner.params[parameter.name]) is not None
            simulate.combobox_activate_index(widget.controls.parameter_index, index)
            assert widget.steps[0] == parameter.min and widget.steps[-1] <= 100
            type(self.learner)(**self.learner.params | {parameter.name: widget.steps[0]})(IRIS)
        simulate.combobox_activate_index(widget.controls.parameter_index, 0)
        self.send_signal("Data", HEART, widget=widget)
        self.wait_until_finished(widget, WAIT)
        ((scores, _, _),) = results
        assert tuple(step for step, _ in scores) == widget.steps
        assert min(min(aucs) for _, aucs in scores) >= 0.5 and len({aucs for _, aucs in scores}) > 1

    def test_calibrated_learner(self):
        # Orange's search for a threshold also tries to cut between rows of equal probability, so
        # what it finds for any model with ties depends on the order in which NumPy sorts them.
        signals = ("Base Learner", self.learner), ("Data", HEART)
        fixed = OWCalibratedLearner.NoThresholdOptimization
        widget = self.feed(OWCalibratedLearner, *signals, threshold=fixed)
        model = self.get_output("Model", widget)
        assert (model(HEART) == HEART.Y).mean() > 0.75
        calibrated, plain = (m(HEART, m.Probs)[:, 1] for m in (model, self.learner(HEART)))
        assert np.corrcoef(calibrated, plain)[0, 1] > 0.9 and (calibrated != plain).any()

    def test_stacking(self):
        learners = ("Learners", self.learner, 1), ("Learners", NaiveBayesLearner(), 2)
        model = self.get_output("Model", self.feed(OWStackedLearner, *learners, ("Data", IRIS)))
        assert model.models[0].n_conditions and (model(IRIS) == IRIS.Y).mean() > 0.9

    def test_test_and_score(self):
        widget = self.feed(OWTestAndScore, ("Data", HEART), ("Learner", self.learner, 1))
        results = self.get_output("Evaluation Results", widget, WAIT)
        assert results.learner_names == [self.learner.name] and CA(results)[0] > 0.7

    def test_roc_analysis(self):
        results = CrossValidation(k=3, store_data=True)(HEART, [self.learner])
        widget = self.feed(OWROCAnalysis, ("Evaluation Results", results))
        curve = widget.curve_data(1, 0).merged.points
        area = np.diff(curve.fpr) @ (curve.tpr[1:] + curve.tpr[:-1]) / 2
        assert area == pytest.approx(AUC(results)[0]) and area > 0.7

    def test_predictions(self):
        model = self.learner(HEART)
        widget = self.feed(OWPredictions, ("Data", HEART), ("Predictors", model, 1))
        assert widget.predictionsview.model().headerData(0, Qt.Horizontal) == self.learner.name
        output = self.get_output("Predictions", widget)
        np.testing.assert_array_equal(output.get_column(self.learner.name), model(HEART))

    def test_save_and_load_model(self):
        model, path = self.learner(HEART), self.path("model.pkcls")
        saver = self.feed(OWSaveModel, ("Model", model))
        saver.filename = str(path)
        saver.save_file()
        loader = self.feed(OWLoadModel)
        loader.handleDroppedUrl(QUrl.fromLocalFile(str(path)))
        loaded = self.get_output("Model", loader)
        assert loaded is not model and str(loaded) == str(model)
        np.testing.assert_array_equal(loaded(HEART, model.Probs), model(HEART, model.Probs))

    def learn_from_file(self, path):
        widget = self.create_widget(OWFile)
        widget.add_path(str(path))
        widget.load_data()
        data = self.get_output("Data", widget)
        *features, target = data.domain.attributes
        data = data.transform(Domain(features, target, data.domain.metas))
        model = self.learner(data)
        known = ~np.isnan(data.Y)
        assert known.sum() == 90 and (model(data) == data.Y)[known].all()
        assert "2024-02-" in str(model)

    def test_a_csv_file(self):
        path = self.path("orders.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(ORDERS)
        self.learn_from_file(path)

    def test_an_excel_file(self):
        path, book = self.path("orders.xlsx"), openpyxl.Workbook()
        for row in ORDERS:
            book.active.append(row)
        book.save(path)
        self.learn_from_file(path)


class TestDefaultInOrange(Consumers, WidgetTest):
    learner = DeepRuleLearner()


class TestClassicInOrange(Consumers, WidgetTest):
    learner = ClassicDeepRuleLearner()
