"""Scores as cards, the numbers on outcomes, and the drawing as a part of another widget."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import strategies
from AnyQt.QtTest import QSignalSpy, QTest
from hypothesis import given, settings
from Orange.widgets.tests.base import GuiTest
from viewing import HEART, ViewerTest, heart_model, model_of, score_model

from orangecontrib.deeprules.core import node_stats
from orangecontrib.deeprules.core.outline import Outline
from orangecontrib.deeprules.logic.conditions import Condition, Range
from orangecontrib.deeprules.logic.formula import And, Or, Score, Total
from orangecontrib.deeprules.logic.rules import Goal
from orangecontrib.deeprules.widgets.viewer import embedded, items
from orangecontrib.deeprules.widgets.viewer.captions import caption, notes
from orangecontrib.deeprules.widgets.viewer.embedded import ModelDrawing
from orangecontrib.deeprules.widgets.viewer.layout import Pose
from orangecontrib.deeprules.widgets.viewer.risk_plot import RiskPlot
from orangecontrib.deeprules.widgets.viewer.tiers import find_tiers
from orangecontrib.deeprules.widgets.viewer.trace import Trace


@settings(max_examples=50)
@given(strategies.models, strategies.rows)
def test_a_trace_marks_the_truth_and_the_explanation(model, rows):
    outline, table, typical = Outline(model.rules), strategies.table_of(rows), model.rules.typical
    parts = [node for node in outline.nodes if not node.is_outcome]
    for number, row in enumerate(rows[:3]):
        trace = Trace(outline, model, table, number)
        assert trace.taken is outline.branches[strategies.branch_of(model.rules, row)]
        assert all(trace.is_true(n) == strategies.holds(n.formula, row, typical) for n in parts)
        named = {
            each.condition for each in (*trace.explanation.reasons, *trace.explanation.implied)
        }
        marked = (node for node in parts if node in trace.deciding and node.points is None)
        assert {node.formula for node in marked if isinstance(node.formula, Condition)} <= named
        for section in outline.branches[:-1]:
            assert (section.root in trace.deciding) != (section in trace.unreached)
        if tier := find_tiers(outline).get(trace.taken):
            total = strategies.points_of(tier.score, row, typical)
            assert any(least <= total <= most for least, most in tier.spans)


class TestScores(ViewerTest):
    def test_the_card_stands_before_its_tiers_which_name_their_totals(self):
        self.give(score_model(), HEART)
        self.open_window()
        assert self.shown()[:4] == ["B1.1", "B1", "S1", "S1.1"] and "S1.3.2" in self.shown()
        spans = [self.item(f"B{number}.1").card.spans.lines[0] for number in (2, 3, 4)]
        assert spans == ["6 or more points", "4 to 5 points", "2 to 3 points"]
        self.click("S1.3")
        assert len(self.output("selected_data")) == self.count("S1.3") < self.count("S1") == 290

    def test_long_items_are_spelled_whole_and_leave_the_outcomes_in_the_window(self):
        names = "major vessels colored", "ST by exercise", "cholesterol", "rest SBP", "max HR"
        groups = ([Range(name, limit + 0.5) for name in names] for limit in range(12))
        risk = Score("Risk", tuple(And((a, b, Or(tuple(c)))) for a, b, *c in groups), (1,) * 12)
        self.give(model_of(HEART.domain, (Total(risk, 2), 1)), HEART)
        self.open_window()
        for width in (1900, 1150):
            self.widget.resize(width, 600)
            QTest.qWait(50)
            self.widget.view.settle()
            text = " ".join(self.item("S1.12").card.summary.lines)
            assert all(f"{name} > 11.5" in text for name in names)
            assert self.widget.view.horizontalScrollBar().maximum() == 0

    def test_a_root_is_opened_if_its_parts_fit_on_shorter_lines(self):
        names = "age", "max HR", "rest SBP", "cholesterol"
        groups = (And(tuple(Range(name, limit) for name in names)) for limit in range(100, 110))
        self.give(model_of(HEART.domain, (Or(tuple(groups)), 1)), HEART)
        self.open_window()
        self.widget.resize(1150, 720)
        QTest.qWait(50)
        self.widget.view.settle()
        assert "B1.1.10" in self.shown()

    def test_the_plot_has_the_rates_of_the_rows_that_come_to_the_score(self):
        risk = Score("Risk", (Range("age", 60), Range("max HR", 150)), (2, -1))
        self.give(model_of(HEART.domain, (Range("age", 70), 1), (Total(risk, 1), 1)), HEART)
        (plot,) = (item for item in self.widget.drawing.items() if isinstance(item, RiskPlot))
        rows = HEART[HEART.get_column("age") <= 70]
        totals = 2 * (rows.get_column("age") > 60) - (rows.get_column("max HR") > 150)
        expected = [(n, rows.Y[totals == n].mean(), (totals == n).sum()) for n in (-1, 0, 1, 2)]
        assert plot.dots == expected
        assert [step[:2] for step in plot.steps] == [(1, 2), (-1, 0)]

    def test_a_row_gets_its_points_its_blank_and_its_changes(self):
        self.give(model := score_model(), HEART)
        row = int(np.flatnonzero(np.isnan(HEART.get_column("major vessels colored")))[1])
        self.widget.explain(row)
        panel, found = self.widget.form.explanation, model.explain(HEART[row])
        self.process_events(lambda: panel.task is None)
        text = panel.toPlainText()
        assert f"Risk adds up to {found.points[0].total}" in text and found.blanks[0].text in text
        assert found.changes and all(change.text in text for change in found.changes)
        assert self.item("S1.2").card.value.lines == ["is missing, so 0"]

    def test_the_notes_give_typical_values_the_goal_and_remarks(self):
        self.give(score_model(goal=Goal("miss_cost", 5), remarks=("Nothing else helps.",)), None)
        text = "\n".join(notes(self.widget.picture))
        assert all(each in text for each in ('thal = "normal"', "5 false alarms", "Nothing else"))

    def test_a_figure_has_one_layout_and_no_fold_buttons(self):
        self.give(heart_model(), HEART)
        self.open_window(2000, 900)
        assert Pose.BESIDE in self.widget.drawing.poses.values()
        assert Pose.BESIDE not in self.widget.figure.poses.values()
        with patch.object(items, "draw_handle") as draw_handle:
            self.widget.create_report_html()
            assert not draw_handle.called
            self.widget.view.grab()
            assert draw_handle.called
        self.click_handle("D1")
        assert self.node("D1.1") not in self.widget.figure.node_items

    def test_any_model_is_drawn_and_explained(self):
        @settings(max_examples=25)
        @given(strategies.models, strategies.rows)
        def check(model, rows):
            self.widget.explained_row = 0
            self.give(model, strategies.table_of(rows))
            assert not self.widget.Error.active and self.widget.picture.trace
            assert not self.widget.grab().isNull()
            assert not any(">nan" in self.tip(path) for path in self.shown())
            assert len(self.widget.figure.node_items) == len(self.widget.picture.outline.nodes)

        self.open_window()
        check()

    def test_scores_without_items_with_huge_points_or_with_very_many_items(self):
        ages = tuple(Range("age", 30 + number / 10) for number in range(300))
        self.open_window()
        for items_, points in ((), ()), (ages[:2], (10**9, -(10**9))), (ages, (1,) * 300):
            score = Score("Risk", items_, points)
            self.widget.explained_row = 0
            self.give(model_of(HEART.domain, (Total(score, 100), 1)), HEART)
            self.widget.create_report_html()
            assert self.count("S1") == 303 and len(self.shown()) < 50
            assert not self.widget.Error.active and not self.widget.grab().isNull()


class TestNumbers(ViewerTest):
    def figures(self, path):
        card = self.item(path).card
        return [text.lines[0] for text in (*card.figures(), card.estimate)]

    def test_a_share_is_that_of_the_count_beside_it_whatever_the_weights(self):
        model = model_of(HEART.domain, (Range("age", 60), 1))
        model = type(model)(HEART.domain, replace(model.rules, is_weighted=True))
        weighted = HEART.copy()
        with weighted.unlocked():
            weighted.set_weights(1 + 9 * HEART.Y)
        self.give(model, weighted)
        assert self.figures("B1") == ["44 of 79,", "55.7%", "weighted est. 80%"]
        assert "not weighted" in caption(self.widget.picture)
        assert "92.6% by weight" in self.tip("B1") and "Weighted precision" in self.tip("B1")

    def test_a_risk_is_the_focus_classes_rate_in_every_branch(self):
        self.give(score_model(), HEART)
        assert self.figures("B5") == ["5 of 91,", "5.5%", "est. 5.9%"]
        self.widget.set_target(0)
        assert self.figures("B5") == ["86 of 91,", "94.5%", "est. 94.1%"]

    def test_without_rows_the_counts_are_of_training_and_say_so(self):
        self.give(score_model(), None)
        assert self.figures("B5")[0] == "5 of 91," and "training" in caption(self.widget.picture)


class TestModelDrawing(GuiTest):
    def test_the_selection_and_the_zoom_outlast_an_edit(self):
        view, selected = ModelDrawing(), []
        view.node_selected.connect(selected.append)
        view.show_model(heart_model(), HEART)
        view.select("B1.1")
        view.zoom_by(2)
        zoom = view.zoom
        view.show_model(score_model(), HEART)
        assert view.zoom == zoom and view.selected_node.formula == Range("ST by exercise", 3.5)
        view.show_model(None)
        assert [node and node.path for node in selected] == ["B1.1", "B1.1", None]

    def test_a_long_count_goes_on_after_the_window_has_had_its_turn(self):
        view = ModelDrawing()
        spy = QSignalSpy(view.counted)
        with patch.object(embedded, "_TURN", -1), patch.object(node_stats, "BLOCK_ROWS", 100):
            view.show_model(score_model(), HEART[:250])
            view.show_model(score_model(), HEART)
            assert view.stats is None and spy.wait(20_000)
        assert len(spy) == 1 and view.stats.confusion("given").n_rows == 303
