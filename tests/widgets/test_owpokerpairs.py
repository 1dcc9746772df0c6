from functools import partial
from unittest.mock import patch

import numpy as np
from AnyQt.QtWidgets import QPushButton
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.tests.utils import simulate
from workflows import change

from orangecontrib.deeprules import poker_pairs
from orangecontrib.deeprules.widgets import owpokerpairs
from orangecontrib.deeprules.widgets.owpokerpairs import OWPokerPairs


class TestOWPokerPairs(WidgetTest):
    def setUp(self):
        self.widget = self.create_widget(OWPokerPairs)

    def choose(self, preset):
        simulate.combobox_activate_item(self.widget.controls.preset, preset)

    def enter(self, **values):
        for name, value in values.items():
            getattr(self.widget.controls, name).setValue(value)

    def sample(self):
        self.widget.controls.sampled.buttons[1].click()

    def outputs(self):
        self.wait_until_finished()
        return self.get_output("Data"), self.get_output("Held-out Data")

    def summary(self):
        return [label.text() for label in self.widget.summary.values()]

    def test_starts_with_pairs4(self):
        data, held_out = self.outputs()
        assert (data.name, len(data), held_out) == ("pairs4", 11_880, None)
        assert self.summary() == ["11,880", "6,120 (51.5%)", "none"]

    def test_only_pairs4a_sends_held_out_hands(self):
        self.choose("pairs4a")
        assert [len(table) for table in self.outputs()] == [6_660, 180]
        assert self.summary() == ["6,660", "900 (13.5%)", "180"]
        self.choose("pairs2")
        data, held_out = self.outputs()
        assert (len(data), held_out) == (30, None)

    def test_a_preset_sets_the_deck_and_an_edit_leaves_the_preset(self):
        self.sample()
        self.choose("pairs3")
        controls = self.widget.controls
        assert controls.preset.currentText() == "pairs3"
        assert [spin.value() for spin in (controls.cards, controls.ranks)] == [3, 4]
        assert not controls.sample_size.isEnabled()
        assert len(self.outputs()[0]) == 336
        self.enter(suits=3)
        assert controls.preset.currentText() == "custom"
        assert len(self.outputs()[0]) == 12 * 11 * 10

    def test_a_sample_follows_the_last_of_quick_changes(self):
        self.sample()
        self.enter(cards=5, ranks=13, suits=4, sample_size=2_000_000, seed=7)
        self.enter(sample_size=500)
        np.testing.assert_array_equal(self.outputs()[0].X, poker_pairs(5, 13, 4, 500, 7).X)
        assert self.summary() == ["500", "49.3% expected", "none"]

    def test_figures_come_before_the_hands(self):
        before = self.outputs()[0]
        self.widget.controls.auto_commit.click()
        self.enter(cards=3)
        assert self.summary()[:2] == ["1,320", "360 (27.3%)"]
        assert self.outputs()[0] is before
        assert self.widget.commit.dirty
        self.widget.commit.now()
        assert len(self.outputs()[0]) == 1_320

    def test_any_change_enables_send(self):
        self.widget.controls.auto_commit.click()
        (button,) = self.widget.buttonsArea.findChildren(QPushButton)
        names = "preset", "cards", "ranks", "suits", "sample_size", "seed"
        for edit in self.sample, *(partial(change, self.widget, name) for name in names):
            assert not button.isEnabled()
            edit()
            assert button.isEnabled()
            button.click()

    def test_an_impossible_deck_gets_a_message_and_no_output(self):
        self.enter(ranks=1)
        assert "4 cards cannot be dealt from a deck of 2" in str(self.widget.Error.cannot_deal)
        assert self.outputs() == (None, None)
        self.enter(ranks=2)
        assert not self.widget.Error.cannot_deal.is_shown()
        assert len(self.outputs()[0]) == 24

    def test_too_many_hands_are_refused_before_any_is_dealt(self):
        self.enter(ranks=1)
        with patch.object(self.widget, "start") as start:
            self.enter(cards=100, ranks=100)
        start.assert_not_called()
        assert "Take a sample" in str(self.widget.Error.cannot_deal)
        assert "Take a sample" in self.widget.advice.text()
        assert self.summary()[0] == "8.5e+216"
        assert self.outputs() == (None, None)

    def test_running_out_of_memory_gets_a_message(self):
        with patch.object(owpokerpairs, "poker_pairs", side_effect=MemoryError):
            self.enter(cards=3)
            assert self.outputs() == (None, None)
        assert self.widget.Error.out_of_memory.is_shown()

    def test_deleting_the_widget_stops_the_deal(self):
        self.sample()
        self.enter(sample_size=12_000_000)
        future = self.widget.task.future
        self.widget.onDeleteWidget()
        assert future.cancelled() or isinstance(future.exception(), owpokerpairs.CancelledError)

    def test_settings_are_restored(self):
        self.sample()
        self.enter(cards=3, ranks=9, suits=4, sample_size=40, seed=5)
        stored = self.widget.settingsHandler.pack_data(self.widget)
        assert stored["__version__"] == 1
        self.widget = self.create_widget(OWPokerPairs, stored_settings=stored)
        np.testing.assert_array_equal(self.outputs()[0].X, poker_pairs(3, 9, 4, 40, 5).X)

    def test_report(self):
        self.choose("pairs4a")
        self.widget.create_report_html()
        assert "pairs4a" in self.widget.report_html and "900 (13.5%)" in self.widget.report_html
        self.enter(ranks=1)
        self.widget.create_report_html()
        assert "cannot be dealt" in self.widget.report_html
