"""The Deep Rules widget while a fit runs. The search here ends when the test lets it."""

import gc
import threading
import weakref
from unittest.mock import patch

from AnyQt.QtTest import QTest
from Orange.data import Table
from Orange.widgets.tests.base import WidgetTest

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner
from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.formula import ALWAYS
from orangecontrib.deeprules.logic.history import Generation, Progress
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.widgets.learner.controls import PUBLISHED
from orangecontrib.deeprules.widgets.learner.runs import Runs
from orangecontrib.deeprules.widgets.learner.sizes import SizesPane
from orangecontrib.deeprules.widgets.owdeeprules import OWDeepRules


class HeldSearch:
    """Its model's threshold is the learner's seed."""

    def __init__(self):
        self.release = threading.Event()
        self.progress = Progress(0.25, "Compiling {the search")
        self.generations = []
        self.failure = None
        self.threads = []
        self.n_running = 0

    def __call__(self, learner, task, report):
        self.threads.append(threading.current_thread())
        self.n_running += 1
        try:
            for generation in self.generations:
                report(Progress(0.25, "", generation))
            while not self.release.wait(0.005):
                report(self.progress)
        finally:
            self.n_running -= 1
        if self.failure:
            raise self.failure
        formula = Range("petal length", high=learner.random_state)
        branches = Branch(formula, 0, (0.8, 0.1, 0.1)), Branch(ALWAYS, 1, (0.1, 0.8, 0.1))
        return DecisionList(task.examples.classes, branches)


class TestFitInBackground(WidgetTest):
    def setUp(self):
        self.search = HeldSearch()
        for held in (
            patch.object(DeepRuleLearner, "_search", lambda *a: self.search(*a)),
            patch.object(ClassicDeepRuleLearner, "_search", lambda *a: self.search(*a)),
            patch.object(SizesPane, "start"),
        ):
            held.start()
            self.addCleanup(held.stop)
        self.widget = self.create_widget(OWDeepRules)
        self.sent = []
        send = self.widget._send_model
        self.widget._send_model = lambda: (self.sent.append(self.widget.model), send())

    def start(self):
        self.send_signal(self.widget.Inputs.data, Table("iris"))
        self.process_events(lambda: self.search.n_running)

    def finish(self):
        self.search.release.set()
        return self.get_output(self.widget.Outputs.model)

    def assert_stops_and_sends_no_model(self):
        self.process_events(lambda: not self.search.n_running)
        self.search.release.set()
        QTest.qWait(50)
        assert not any(self.sent)

    def test_progress_and_status_show_while_another_thread_fits(self):
        self.start()
        self.process_events(lambda: self.widget.progressBarValue == 25)
        assert self.search.threads[0] is not threading.main_thread()
        assert self.widget.isInvalidated() and not self.widget.isBlocking()
        assert self.widget.panel.status.text() == "Compiling {the search"
        assert self.widget.statusMessage().format().startswith("Compiling")
        assert self.finish() is not None
        assert self.widget.statusMessage() == ""
        assert self.widget.panel.status.text() == "1 condition, depth 0"

    def test_disconnecting_stops_the_fit(self):
        self.start()
        self.send_signal(self.widget.Inputs.data, None)
        self.assert_stops_and_sends_no_model()
        assert self.sent == [None] and not self.widget.isInvalidated()

    def test_deleting_stops_the_fit(self):
        self.start()
        self.widget.onDeleteWidget()
        self.assert_stops_and_sends_no_model()

    def test_stop_withdraws_the_old_model_and_restart_fits_again(self):
        self.start()
        assert self.finish() is not None
        self.search.release.clear()
        self.sent.clear()
        self.widget.controls.random_state.setValue(3)
        self.process_events(lambda: self.search.n_running)
        self.widget.panel.stop_button.click()
        self.assert_stops_and_sends_no_model()
        assert self.get_output(self.widget.Outputs.model) is None
        assert self.widget.Warning.stopped.is_shown()
        self.widget.panel.restart_button.click()
        assert self.finish().rules.formulas[0].high == 3
        assert not self.widget.Warning.active

    def test_the_second_of_two_quick_changes_wins(self):
        self.start()
        self.widget.controls.random_state.setValue(1)
        self.widget.controls.random_state.setValue(2)
        self.finish()
        assert [model.rules.formulas[0].high for model in self.sent] == [2]

    def test_renaming_in_mid_fit_names_the_model(self):
        self.start()
        self.widget.setCaption("Risk")
        assert self.finish().name == "Risk" and len(self.search.threads) == 1

    def test_a_failure_is_shown_until_the_next_fit(self):
        for failure, message in ((ValueError("Too wide."), "Too wide."), (MemoryError(), "memory")):
            self.search.failure = failure
            self.send_signal(self.widget.Inputs.data, Table("iris"))
            assert self.finish() is None
            assert message in str(self.widget.Error.fitting_failed)
        self.send_signal(self.widget.Inputs.data, None)
        assert not self.widget.Error.active

    def test_thousands_of_generations_are_plotted_in_a_few_batches(self):
        self.search.generations = [Generation("a", i, i / 100, i % 9) for i in range(5_000)]
        self.widget.controls.method.buttons[PUBLISHED].click()
        plot = self.widget.panel.plot
        with patch.object(plot, "draw", wraps=plot.draw) as draw:
            self.start()
            self.process_events(lambda: len(plot.fitness.curve.xData) == 5_000)
        assert draw.call_count < 50

    def test_old_models_are_freed(self):
        self.start()
        model = weakref.ref(self.finish())
        self.widget.controls.random_state.setValue(1)
        self.finish()
        self.sent.clear()
        QTest.qWait(10)
        gc.collect()
        assert model() is None


def test_a_class_that_is_searched_again_gets_another_run():
    runs = Runs()
    steps = [("a", 0), ("b", 0), ("a", 1), ("b", 1), ("a", 0), ("a", 2)]
    runs.add(Generation(target, number, 0.0, 1) for target, number in steps)
    assert [(run.title, [step.number for step in run.generations]) for run in runs] == [
        ("a", [0, 1]),
        ("b", [0, 1]),
        ("a (run 2)", [0, 2]),
    ]
