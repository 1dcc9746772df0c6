import ast
import pickle
import tempfile
import threading
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtGui import QColor, QPalette, QTextCursor
from AnyQt.QtTest import QTest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.evaluation import CA, CrossValidation
from Orange.preprocess import Continuize, Normalize
from Orange.widgets.tests.base import WidgetTest

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.history import Progress
from orangecontrib.deeprules.widgets.editor.draft import Draft
from orangecontrib.deeprules.widgets.owdeepruleeditor import OWDeepRuleEditor

HEART = Table("heart_disease")
RULE = "if age >= 60 and (thal != normal or max HR < 120) then 1 else 0"
OTHER = "if chest pain = asymptomatic then 1 else 0"


def model_of(text, data=HEART):
    return DeepRuleClassifier.from_text(text, data)


class EditorTest(WidgetTest):
    def setUp(self):
        self.open()

    def open(self, settings=None):
        self.widget = self.create_widget(OWDeepRuleEditor, stored_settings=settings)
        self.form, self.bench = self.widget.form, self.widget.bench
        self.editor, self.panel = self.form.editor, self.form.panel

    def start(self, text=RULE, data=HEART):
        self.send_signal("Data", data, widget=self.widget)
        self.write(text)

    def write(self, text):
        self.editor.replace_text(text)
        self.process_events()

    def output(self, name="Model"):
        return self.get_output(name, self.widget, wait=60_000)

    def select(self, path):
        self.form.drawing.select(path)
        self.process_events(lambda: self.bench.tools.job.task is None, timeout=60_000)

    def assert_sends(self, text, data=HEART):
        assert str(self.output()) == str(model_of(text, data))


class TestText(EditorTest):
    def test_a_typed_rule_is_drawn_judged_and_sent(self):
        self.start()
        accuracy = np.mean(model_of(RULE)(HEART) == HEART.Y)
        assert self.form.confusion.confusion.accuracy == pytest.approx(accuracy)
        assert "B1.1.2.2" in self.form.drawing.outline.by_path
        assert self.widget.isInvalidated()
        self.assert_sends(RULE)
        results = CrossValidation(k=3)(HEART, [pickle.loads(pickle.dumps(self.output("Learner")))])
        assert CA(results)[0] == pytest.approx(accuracy)

    def test_a_slip_is_underlined_and_clears_the_outputs(self):
        self.start()
        self.output()
        self.write("# 😀\n" + RULE.replace("thal", "tahl"))
        assert [each.cursor.selectedText() for each in self.editor.extraSelections()] == ["tahl"]
        assert "Line 2, column 19" in self.form.status.text()
        assert self.output() is None and self.output("Learner") is None
        assert self.widget.Error.invalid_text.is_shown() and not self.form.drawing.isEnabled()
        self.form.undo.click()
        self.assert_sends(RULE)
        assert not self.widget.Error.active and self.form.drawing.isEnabled()

    def test_columns_labels_and_classes_are_completed(self):
        self.start("")
        self.widget.show()
        for typed in "IF ches", " = asym", " THEN dia":
            QTest.keyClicks(self.editor, typed)
            QTest.keyClick(self.editor.completer.popup(), Qt.Key_Return)
        assert self.widget.text == 'IF chest pain = "asymptomatic" THEN diameter narrowing = "0"'

    def test_a_finished_word_leaves_enter_to_the_text(self):
        self.start("")
        self.widget.show()
        for typed in "IF thal = normal", " and age > 3 THEN", " 1 ELSE":
            QTest.keyClicks(self.editor, typed)
            assert not self.editor.completer.popup().isVisible()

    def test_colours_follow_the_palette_and_change_no_text(self):
        self.start()
        self.output()

        def inks():
            formats = self.editor.document().firstBlock().layout().formats()
            return {each.format.foreground().color().name() for each in formats}

        light = inks()
        self.editor.setPalette(QPalette(QColor("#202020")))
        assert len(light) > 2 and inks() != light and not self.widget.isInvalidated()

    def test_the_outputs_take_the_title(self):
        self.start()
        assert self.output().name == "Edited Rule"
        self.widget.setCaption("Guideline")
        assert self.output().name == self.output("Learner").name == "Guideline"


class TestInputs(EditorTest):
    def test_a_model_is_the_start_and_the_baseline(self):
        self.send_signal("Model", model_of(RULE))
        assert self.widget.Information.no_data.is_shown() and "age ≥ 60" in self.widget.text
        self.send_signal("Data", HEART)
        self.assert_sends(RULE)
        self.write(OTHER)
        assert self.bench.baseline.accuracy == np.mean(model_of(RULE)(HEART) == HEART.Y)
        assert "at the start" in self.form.confusion.toPlainText()

    def test_a_new_model_replaces_only_unedited_text(self):
        self.send_signal("Data", HEART)
        for text in RULE, OTHER:
            self.send_signal("Model", model_of(text))
            self.assert_sends(text)
        self.write(mine := "if age > 1 then 1 else 0")
        for model in None, model_of(RULE):
            self.send_signal("Model", model)
            assert self.widget.text == mine
        assert self.widget.Warning.edits_kept.is_shown()
        self.form.reset.click()
        self.assert_sends(RULE)
        self.form.undo.click()
        assert self.widget.text == mine

    def test_the_text_outlasts_any_data(self):
        self.start()
        self.select("B1.1.1")
        for data in Table("iris"), Table("housing"), HEART[:0], None:
            self.send_signal("Data", data)
            assert self.output() is None and self.widget.text == RULE
            assert bool(self.widget.Error.active) == (data is not None)
            self.widget.send_report()
        self.send_signal("Data", HEART[:100])
        self.assert_sends(RULE, HEART[:100])

    def test_edits_and_locks_are_saved_as_literals(self):
        self.send_signal("Model", model_of(OTHER))
        self.start()
        self.select("B1.1.1")
        self.panel.lock.click()
        saved = self.widget.settingsHandler.pack_data(self.widget)
        self.open(ast.literal_eval(repr(saved)))
        self.send_signals([("Data", HEART), ("Model", model_of(OTHER))], widget=self.widget)
        self.assert_sends(RULE)
        assert self.widget.locks == ["age ≥ 60"] and not self.widget.Warning.active

    def test_scaled_data_is_edited_in_the_users_units(self):
        self.start(data=Normalize()(HEART))
        self.select("B1.1.1")
        assert self.panel.threshold.fields[0].text() == "60"
        QTest.keyClick(self.panel.threshold.plot, Qt.Key_Right)
        assert "age ≥ 61" in self.widget.text

    def test_labels_that_became_numbers_are_spoken_of_as_labels(self):
        self.start(data=Continuize()(HEART))
        self.select("B1.1.2.1")
        assert self.panel.threshold.isHidden()
        self.select("B1.1")
        assert 'chest pain = "asymptomatic"' in str([s.text for s in self.panel.next.suggestions])


class TestNodes(EditorTest):
    def test_dropping_keeps_comments_and_is_one_undo(self):
        self.start(text := f"{RULE} # signed off")
        self.select("B1.1.2")
        self.panel.drop.click()
        self.assert_sends("if age >= 60 then 1 else 0")
        assert "# signed off" in self.widget.text
        self.form.undo.click()
        assert self.widget.text == text
        self.form.redo.click()
        self.assert_sends("if age >= 60 then 1 else 0")

    def test_a_threshold_is_dragged_or_typed_and_stays_locked(self):
        self.start()
        self.widget.show()
        self.select("B1.1.1")
        self.panel.lock.click()
        self.process_events()
        plot, (field, _) = self.panel.threshold.plot, self.panel.threshold.fields
        QTest.mouseClick(plot, Qt.LeftButton, pos=QPoint(round(plot.x_of(49.5)), 30))
        self.assert_sends(RULE.replace("60", "50"))
        for typed in "52.5", "many":
            field.selectAll()
            QTest.keyClicks(field, typed)
            QTest.keyClick(field, Qt.Key_Return)
        assert "not a number" in str(self.widget.Error.failed)
        self.assert_sends(RULE.replace("60", "52.5"))
        assert self.panel.lock.isChecked()
        assert self.bench.draft.present(self.widget.locks) == ["age ≥ 52.5"]

    def test_naming_and_renaming(self):
        self.start()
        for path, name in ("B1.1.2", "Signs"), ("D1", "Bad <signs>"), ("D1", "age"):
            self.select(path)
            with patch("AnyQt.QtWidgets.QInputDialog.getText", return_value=(name, True)):
                self.panel.rename.click()
        assert self.widget.text.count("`Bad <signs>`") == 2
        assert "taken" in str(self.widget.Error.failed)

    def test_a_suggestion_gains_what_it_says(self):
        self.start()
        for path in "B1.1", "B2":
            before = self.form.confusion.confusion.counts.trace()
            self.select(path)
            shown = self.panel.next.list.topLevelItem(0).text(1)
            self.panel.next.take.click()
            assert shown == f"+{self.form.confusion.confusion.counts.trace() - before} rows"

    def test_every_kind_of_node_can_be_selected_and_painted(self):
        self.start(
            "if S >= 2 then 1 elif C and age / max HR > 0.3 then 1 else 0\n"
            "C := at least 2 of (40 < age < 60, thal <= 'reversable defect', age = 50)\n"
            "S := +2 if C, -1 if thal is missing"
        )
        for path in self.form.drawing.outline.by_path:
            self.select(path)
            assert self.panel.drop.isEnabled() == (path != "B3")
            assert not self.widget.grab().isNull() and not self.widget.Error.active


@pytest.mark.usefixtures("compiled_kernels")
class TestImprove(EditorTest):
    def test_it_does_better_and_keeps_what_is_locked(self):
        self.start()
        self.select("B1.1.1")
        self.panel.lock.click()
        self.form.improve.click()
        assert "age ≥ 60" in str(self.output())
        assert self.form.confusion.confusion.accuracy > self.bench.baseline.accuracy + 0.05
        assert self.form.improve.text() == "Improve"
        self.form.undo.click()
        self.assert_sends(RULE)

    def test_an_edit_stops_it(self):
        ended = threading.Event()

        def endless(draft, locks, report):
            try:
                while not ended.wait(0.01):
                    report(Progress(0.5))
            finally:
                ended.set()

        self.start()
        with patch.object(Draft, "improved", endless):
            self.form.improve.click()
            assert self.form.improve.text() == "Stop"
            self.process_events(lambda: self.widget.progressBarValue == 50, timeout=60_000)
            self.editor.moveCursor(QTextCursor.End)
            QTest.keyClicks(self.editor, " ")
            assert ended.wait(60) and self.form.improve.text() == "Improve"
        self.assert_sends(RULE)


class TestFiles(EditorTest):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_what_is_saved_opens(self):
        for name in "rule.txt", "rule.JSON":
            self.start()
            self.widget.save_file(str(self.folder / name))
            self.write(OTHER)
            self.widget.open_file(str(self.folder / name))
            self.assert_sends(RULE)
        assert (self.folder / "rule.txt").read_text() == RULE + "\n"

    def test_a_printed_model_from_windows_opens_without_its_figures(self):
        path = self.folder / "rule.txt"
        path.write_text(str(model_of(RULE)), "utf-8-sig", newline="\r\n")
        self.start(OTHER)
        self.widget.open_file(str(path))
        self.assert_sends(RULE)
        assert "%" not in self.widget.text

    def test_a_bad_file_leaves_the_text(self):
        self.start()
        contents = {"a.txt": RULE.encode("utf-16"), "b.json": b"{}", "c.txt": b" " * 2_000_001}
        for name, content in contents.items():
            (self.folder / name).write_bytes(content)
        for name in *contents, "absent.txt":
            self.widget.open_file(str(self.folder / name))
            assert self.widget.Error.failed.is_shown() and self.widget.text == RULE

    def test_the_report_shows_markup_as_text(self):
        domain = Domain(
            [DiscreteVariable("<b>x", ["<i>", "b"])], DiscreteVariable("y", ["<u>", "v"])
        )
        data = Table.from_list(domain, [[0, 0], [1, 1]])
        for text in "IF `<b>x` = '<i>' THEN '<u>' ELSE v # <s>", "IF `<b>x` = '<s>' THEN v ELSE v":
            self.start(text, data)
            self.widget.create_report_html()
            assert "&lt;s&gt;" in self.widget.report_html
            assert not any(tag in self.widget.report_html for tag in ("<b>x", "<i>", "<u>", "<s>"))
