"""A real workflow under random edits, most of them made while a fit runs."""

import gc
import random
import threading
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.data import Table
from Orange.widgets.tests.utils import simulate
from Orange.widgets.widget import OWWidget
from orangecanvas.scheme.readwrite import PickleFallback
from workflows import Workflow, change

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.core.fit.task import Task
from orangecontrib.deeprules.logic.history import Progress

pytestmark = pytest.mark.usefixtures("compiled_kernels")

ROUNDS, ACTIONS_PER_ROUND = 30, 10
FILE, POKER, LEARNER, VIEWER = "File", "Poker Pairs", "Deep Rules", "Deep Rule Viewer"
SOURCES = (FILE, POKER)
FILES = ("iris.tab", "heart_disease.tab", "housing.tab", "zoo.tab")
PRESETS = ("pairs2", "pairs3", "pairs4a")
# What each control may be set to, so that fits stay short.
NUMBERS = {
    "simplicity": (1, 9),
    "effort": (1, 3),
    "max_conditions": (1, 12),
    "max_depth": (0, 3),
    "random_state": (0, 1000),
    "generations": (0, 5),
    "exhaustive_generations": (0, 1),
    "population_size": (1, 40),
}
SWITCHES = ("method", "target_class", "limit_conditions", "limit_depth", "negation", "coverage")


class User:
    """Each method is one action."""

    def __init__(self, workflow, seed):
        self.workflow = workflow
        self.random = random.Random(seed)

    def open_another_file(self):
        file = self.workflow[FILE]
        names = [recent.basename for recent in file.recent_paths]
        file.select_file(names.index(self.random.choice(FILES)))

    def deal_other_hands(self):
        controls = self.workflow[POKER].controls
        name, low, high = self.random.choice([("cards", 2, 3), ("ranks", 1, 5), ("suits", 1, 2)])
        getattr(controls, name).setValue(self.random.randint(low, high))

    def change_the_deal(self):
        poker = self.workflow[POKER]
        if self.random.random() < 0.5:
            simulate.combobox_activate_item(poker.controls.preset, self.random.choice(PRESETS))
        else:
            poker.controls.sample_size.setValue(self.random.choice([1, 50, 2000]))
            poker.controls.sampled.buttons[1].click()

    def set_number(self):
        name = self.random.choice(list(NUMBERS))
        getattr(self.workflow[LEARNER].controls, name).setValue(self.random.randint(*NUMBERS[name]))

    def flip_switch(self):
        change(self.workflow[LEARNER], self.random.choice(SWITCHES))

    def connect_data(self):
        sink = self.random.choice([LEARNER, LEARNER, VIEWER])
        self.workflow.unlink(sink, "Data")
        self.workflow.link(self.random.choice(SOURCES), "Data", sink, "Data")

    def disconnect_data(self):
        self.workflow.unlink(self.random.choice([LEARNER, VIEWER, VIEWER]), "Data")

    def stop_fit(self):
        if self.workflow[LEARNER].task:
            self.workflow[LEARNER].panel.stop_button.click()

    def press_key_in_viewer(self):
        key = self.random.choice([Qt.Key_Down, Qt.Key_Down, Qt.Key_Right, Qt.Key_Return])
        QTest.keyClick(self.workflow[VIEWER].view, key)

    def explain_row(self):
        self.workflow[VIEWER].form.explain.click()

    def change_the_view(self):
        form = self.workflow[VIEWER].form
        combo = self.random.choice([form.depth, form.target])
        if combo.isEnabled():
            simulate.combobox_activate_index(combo, self.random.randrange(combo.count()))

    def report(self):
        self.workflow[self.random.choice([POKER, LEARNER, VIEWER])].create_report_html()

    def rename(self):
        self.workflow[LEARNER].name_line_edit.setText(f"Model {self.random.randrange(100)}")
        self.workflow[LEARNER].name_line_edit.editingFinished.emit()

    def delete_and_add_again(self):
        title = self.random.choice([POKER, LEARNER, VIEWER])
        node, scheme = self.workflow.node(title), self.workflow.scheme
        links = [
            (link.source_node.title, link.source_channel, link.sink_node.title, link.sink_channel)
            for link in scheme.input_links(node) + scheme.output_links(node)
        ]
        scheme.remove_node(node)
        self.workflow.add(title)
        for link in links:
            self.workflow.link(*link)

    def save_and_reload(self):
        learner = self.workflow[LEARNER]
        before = learner.settingsHandler.pack_data(learner)
        # Orange's File widget pickles its settings.
        options = {"pickle_fallback": PickleFallback.UNRESTRICTED}
        self.workflow.load(self.workflow.save(**options), **options)
        learner = self.workflow[LEARNER]
        assert learner.settingsHandler.pack_data(learner) == before


ACTIONS = {
    User.set_number: 6,
    User.flip_switch: 6,
    User.open_another_file: 3,
    User.deal_other_hands: 3,
    User.change_the_deal: 2,
    User.change_the_view: 2,
    User.report: 1,
    User.connect_data: 4,
    User.disconnect_data: 1,
    User.stop_fit: 1,
    User.press_key_in_viewer: 4,
    User.explain_row: 1,
    User.rename: 1,
    User.delete_and_add_again: 2,
    User.save_and_reload: 1,
}


def check_outputs(workflow):
    """Whatever happened before, the viewer has the model of the present data and settings."""
    learner, viewer = workflow[LEARNER], workflow[VIEWER]
    data = workflow.received(LEARNER, "Data")
    assert not learner.Error.fitting_failed.is_shown()
    assert viewer.model is learner.model
    assert viewer.data is workflow.received(VIEWER, "Data")
    if data is None or learner.Error.data_error.is_shown() or learner.Warning.stopped.is_shown():
        assert viewer.model is None and workflow.received("Data Info", "Data") is None
        return False
    assert viewer.model.instances is data
    assert viewer.model.rules == learner.create_learner()(data).rules
    assert viewer.model.name == learner.effective_learner_name()
    if not viewer.Error.active:
        counted = data if viewer.data is None else viewer.data
        assert viewer.picture.model is viewer.model
        assert list(workflow.received("Data Info", "Data").ids) == list(counted.ids)
    return True


def census():
    """How many are alive of the things that hold much memory."""
    gc.unfreeze()
    gc.collect()
    kinds = (DeepRuleClassifier, Table, OWWidget, threading.Thread)
    types = Counter(map(type, gc.get_objects()))
    return Counter(
        {kind: sum(n for type_, n in types.items() if issubclass(type_, kind)) for kind in kinds}
    )


@contextmanager
def held_fits():
    """Keep the widget's fits running, and open to cancelling, however fast the machine is."""
    released, run = threading.Event(), Task.run

    def wait_and_run(task, search, report):
        while not released.wait(0.002):
            report(Progress(0.0))
        return run(task, search, report)

    with patch.object(Task, "run", wait_and_run):
        try:
            yield
        finally:
            released.set()


def deliver_signals(workflow):
    """At once, where the canvas would wait for a timer."""
    manager = workflow.scheme.signal_manager
    QTest.qWait(0)
    while manager.node_update_front():
        manager.process_next()


def test_random_edits_leave_nothing_stale_and_nothing_behind():
    with Workflow() as workflow:
        for name in (*SOURCES, LEARNER, VIEWER, "Data Info"):
            workflow.add(name)
        workflow.link(FILE, "Data", LEARNER, "Data")
        workflow.link(LEARNER, "Model", VIEWER, "Model")
        workflow.link(VIEWER, "Data", "Data Info", "Data")
        workflow.settle()
        at_start = census()
        # Orange collects garbage after each deleted widget, which is slow on the whole heap.
        gc.freeze()
        workflow.callback(gc.unfreeze)

        user = User(workflow, seed=0)
        in_mid_fit = models_checked = 0
        for _ in range(ROUNDS):
            actions = user.random.choices(
                list(ACTIONS), list(ACTIONS.values()), k=ACTIONS_PER_ROUND
            )
            with held_fits():
                for action in actions:
                    in_mid_fit += workflow[LEARNER].task is not None
                    action(user)
                    if user.random.random() < 0.6:
                        deliver_signals(workflow)
            workflow.settle()
            models_checked += check_outputs(workflow)

        assert in_mid_fit >= 20 and models_checked >= 5
        growth = census() - at_start
        assert max(growth.values(), default=0) <= 5, growth
