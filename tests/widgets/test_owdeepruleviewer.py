"""The viewer's inputs, outputs, settings, report and exports."""

import ast
import pickle
import threading
from html import escape
from unittest.mock import patch

import awkward
import numpy as np
import openpyxl
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QApplication, QFileDialog
from Orange.data import DiscreteVariable, Domain, Table
from Orange.preprocess import Normalize, Remove
from Orange.widgets.data.owfeatureconstructor import ContinuousDescriptor, construct_variables
from Orange.widgets.tests.utils import simulate
from viewing import (
    BLOCKED,
    HEART,
    LONG_NAME,
    ViewerTest,
    heart_model,
    model_of,
    oddly_named,
    score_model,
    wide_model,
)

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.core import node_stats
from orangecontrib.deeprules.core.node_stats import NodeStats
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range
from orangecontrib.deeprules.logic.formula import Or
from orangecontrib.deeprules.logic.rules import Goal
from orangecontrib.deeprules.widgets.viewer.spreadsheet_dialog import SpreadsheetDialog

IRIS = Table("iris")


def iris_model():
    setosa, virginica = Range("petal length", high=2.5), Range("petal width", 1.75)
    return model_of(IRIS.domain, (setosa, 0), (virginica, 2), default=1)


class TestRows(ViewerTest):
    def test_branches_add_up_to_all_rows(self):
        self.give(heart_model(), HEART)
        assert self.count("B1") + self.count("B2") + self.count("B3") == 303

    def test_every_node_sends_the_rows_that_it_counts(self):
        self.give(heart_model(), HEART)
        self.open_window()
        assert len(self.shown()) == len(self.widget.picture.outline.nodes)
        for path in self.shown():
            self.click(path)
            selected, marks = self.output("selected_data"), self.output("annotated_data")
            assert len(selected) == self.count(path) > 0
            assert list(HEART.ids[marks.get_column("Selected") == 1]) == list(selected.ids)

    def test_a_later_branch_has_only_the_rows_that_reach_it(self):
        self.give(model_of(HEART.domain, (BLOCKED, 1), (Range("age", 60), 1)), HEART)
        self.open_window()
        self.click("B2.1")
        rows = ~(HEART.get_column("major vessels colored") > 0.5) & (HEART.get_column("age") > 60)
        assert list(self.output("selected_data").ids) == list(HEART.ids[rows])

    def test_two_nodes_send_the_union_of_their_rows(self):
        self.give(heart_model(), HEART)
        self.open_window()
        self.click("B1.1.1")
        self.click("B1.1.2", Qt.ControlModifier)
        silent = HEART.get_column("chest pain") == 0
        rows = silent | (HEART.get_column("major vessels colored") > 0.5)
        assert list(self.output("selected_data").ids) == list(HEART.ids[rows])

    def test_no_selection_sends_no_rows(self):
        self.give(heart_model(), HEART)
        assert self.output("selected_data") is None
        assert not self.output("annotated_data").get_column("Selected").any()

    def test_input_rows_come_before_training_rows(self):
        model = heart_model()
        for kept in "original_data", "instances":
            setattr(model, kept, HEART[: len(kept)])
            self.give(model, None)
            assert self.widget.picture.source == f"{len(kept)} training rows"
            assert len(self.output("annotated_data")) == len(kept)
        self.give(model, HEART[: len(kept)])
        assert self.widget.picture.source == f"{len(kept)} training rows"
        self.give(model, HEART[:100])
        assert self.widget.picture.source == "100 given rows"
        assert self.count("B1") + self.count("B2") + self.count("B3") == 100
        self.give(model, HEART[:0])
        assert self.count("B3") == len(self.output("annotated_data")) == 0

    def test_without_rows_the_structure_shows(self):
        self.give(pickle.loads(pickle.dumps(heart_model())), None)
        self.open_window()
        self.click("B1.1.1")
        assert "D1.2" in self.shown() and "asymptomatic" in self.tip("B1.1.1")
        assert self.widget.Information.no_rows.is_shown()
        assert self.output("selected_data") is self.output("annotated_data") is None
        assert np.isnan(self.output("nodes").get_column("Rows")).all()

    def test_raw_rows_for_a_model_fitted_behind_normalize(self):
        normalized = Normalize()(IRIS)
        model = model_of(normalized.domain, (Range("petal length", high=-0.7), 0), default=1)
        for data in IRIS, normalized:
            self.give(model, data)
            self.widget.drawing.select([self.node("B1.1")])
            assert self.output("selected_data").domain is data.domain
            assert list(self.output("selected_data").ids) == list(IRIS.ids[:50])
        assert self.item("B1.1").card.label.startswith("petal length ≤ 2.5")

    def test_columns_and_labels_in_another_order(self):
        def turned(variable):
            if variable.is_discrete:
                return DiscreteVariable(variable.name, variable.values[::-1])
            return variable

        attributes = [turned(variable) for variable in HEART.domain.attributes[::-1]]
        other = HEART.transform(Domain(attributes, turned(HEART.domain.class_var)))
        results = []
        for data in HEART, other:
            self.give(heart_model(), data)
            self.widget.drawing.select([self.node("B2.1.1")])
            results.append((self.output("nodes").X, self.output("selected_data").ids))
        np.testing.assert_equal(*results)

    def test_classes_are_found_after_unused_ones_were_removed(self):
        purged = Remove(class_flags=Remove.RemoveUnusedValues)(IRIS[50:])
        self.give(iris_model(), purged)
        assert self.output("nodes")[2]["Precision"] == 45 / 46

    def test_data_without_a_class_is_counted(self):
        self.give(iris_model(), IRIS.transform(Domain(IRIS.domain.attributes)))
        assert self.count("B1") == 50 and "Precision" not in self.tip("B1")
        assert self.widget.Information.no_classes.is_shown()

    def test_inputs_follow_each_other(self):
        self.give(iris_model(), IRIS)
        for data in Table("housing"), HEART:
            self.give(iris_model(), data)
            assert "'petal length'" in str(self.widget.Error.unfit_data)
            assert "B2.1" in self.shown()
            assert self.output("annotated_data") is self.output("concepts") is None
        self.give(None, None)
        assert not self.widget.Error.active and not self.widget.drawing.items()
        assert self.output("nodes") is None

    def test_awkward_tables(self):
        makers = awkward.LEARNABLE | awkward.UNINFORMATIVE
        makers |= {name: make for name, (make, _) in awkward.REFUSED.items()}
        for name, make in makers.items():
            with self.subTest(name):
                data = make()
                if not data.domain.has_discrete_class:
                    continue
                before = pickle.dumps((data.X, data.Y, data.W))
                parts = [Missing(variable.name) for variable in data.domain.attributes]
                for variable in data.domain.attributes:
                    is_number = variable.is_continuous
                    parts.append(
                        Range(variable.name, 0.5) if is_number else OneOf(variable.name, ("c1",))
                    )
                last = len(data.domain.class_var.values) - 1
                model = model_of(data.domain, (Or(tuple(parts)), last))
                self.widget.explained_row = 0
                self.give(model, data)
                self.widget.drawing.select([self.node("B1"), self.node("B2")])
                assert len(self.output("selected_data") or ()) == len(data)
                assert last == 0 or self.count("B1") == np.count_nonzero(model(data))
                assert not any("nan" in self.tip(path) for path in self.shown())
                assert not self.widget.Error.active
                self.widget.grab()
                assert pickle.dumps((data.X, data.Y, data.W)) == before

    def test_a_recount_gives_way_to_newer_data(self):
        entered, leave, sizes = threading.Event(), threading.Event(), []
        add = NodeStats._add

        def held_up(stats, block, frame):
            sizes.append(block.stop - block.start)
            entered.set()
            leave.wait(5)
            add(stats, block, frame)

        with patch.object(node_stats, "BLOCK_ROWS", 10), patch.object(NodeStats, "_add", held_up):
            inputs = self.widget.Inputs
            self.send_signals([(inputs.model, heart_model()), (inputs.data, HEART)])
            assert entered.wait(5) and "B1.1" in self.shown()
            self.send_signal(inputs.data, HEART[:7])
            leave.set()
            assert len(self.output("annotated_data")) == 7
        assert sizes == [10, 7]


class TestOutputs(ViewerTest):
    def test_node_table(self):
        self.give(iris_model(), IRIS)
        nodes = self.output("nodes")
        assert list(nodes.get_column("Node")) == ["B1.1", "B1", "B2.1", "B2", "B3"]
        row = nodes[2]
        assert (row["Text"], row["Class"]) == ("petal width > 1.75", '"Iris-virginica"')
        assert row["Rows"] == row["Predictions changed without it"] == 46
        assert row["Precision"] == row['Share of "Iris-virginica"'] == 45 / 46
        assert row["Recall"] == 45 / 50

    def test_node_texts_stay_text_in_a_spreadsheet(self):
        self.give(*oddly_named())
        nodes = self.output("nodes")
        assert not any(text.startswith(tuple("=+-@")) for text in nodes.metas.flat)
        nodes.save(path := str(self.folder / "nodes.xlsx"))
        cells = [cell for row in openpyxl.load_workbook(path).active for cell in row]
        assert any("SUM(A1)" in str(cell.value) for cell in cells)
        assert all(cell.data_type != "f" for cell in cells)

    def test_only_what_changed_is_sent_again(self):
        self.give(heart_model(), HEART)
        nodes = self.output("nodes")
        self.widget.drawing.select([self.node("B1")])
        selected = self.output("selected_data")
        assert self.output("nodes") is nodes
        self.widget.set_target(0)
        assert self.output("nodes") is not nodes and self.output("selected_data") is selected

    def test_a_failed_count_leaves_no_stale_rows(self):
        self.give(heart_model(), HEART)
        with patch.object(NodeStats, "count", side_effect=MemoryError):
            self.give(heart_model(), HEART[:9])
        assert "Out of memory" in str(self.widget.Error.unfit_data)
        assert self.output("annotated_data") is self.output("nodes") is None

    def test_the_data_names_each_rows_branch(self):
        named = HEART.add_column(DiscreteVariable("Branch", ("mine",)), np.zeros(303), True)
        for data, name in (HEART, "Branch"), (named, "Branch (1)"):
            self.give(model := score_model(), data)
            table = self.output("annotated_data")
            assert table.domain[name].values == ("B1", "B2", "B3", "B4", "B5")
            assert list(table.get_column(name)) == list(model.branches(data))
            assert table.domain.attributes == data.domain.attributes

    def test_the_confusion_table_is_of_the_counted_rows_and_is_reported(self):
        model, table = score_model(), self.widget.form.confusion
        for data, caption in (HEART[:100], "100 given rows"), (None, "303 training rows"):
            self.give(model, data)
            rows = data or HEART
            accuracy = f"{np.mean(model(rows) == rows.Y):.1%}".replace(".0%", "%")
            self.widget.create_report_html()
            for text in table.toPlainText(), self.widget.report_html:
                assert caption in text and accuracy in text and "Recall for" in text
        self.widget.set_target(0)
        assert 'Recall for "0"' in table.toPlainText()
        self.give(heart_model(), None)
        assert table.isHidden()

    def test_a_missed_goal_and_a_class_that_is_never_predicted_are_named(self):
        self.give(score_model(goal=Goal("min_precision", 0.99, 0.8)), HEART)
        assert "not met" in str(self.widget.Warning.goal_missed)
        assert not self.widget.Information.active
        self.give(model_of(IRIS.domain, (Range("petal width", 1), 1)), IRIS)
        assert '"Iris-virginica"' in str(self.widget.Information.never_predicted)
        assert not self.widget.Warning.active

    def test_concept_columns(self):
        self.give(heart_model(), HEART)
        assert self.output("concepts").get_column("C1").sum() == self.count("D1")

    def test_report_in_every_state(self):
        for model, data in (
            (None, None),
            (None, HEART),
            (heart_model(), None),
            (iris_model(), HEART),
        ):
            self.give(model, data)
            self.widget.create_report_html()
            assert ("<img" in self.widget.report_html) == (model is not None)

    def test_report_keeps_names_as_text(self):
        self.give(*oddly_named())
        simulate.combobox_activate_index(self.widget.form.target, 1)
        self.widget.explain(0)
        self.widget.create_report_html()
        html = self.widget.report_html
        for name in "len<b>x", "<15.75", "<i>&amp;":
            assert escape(name) in html and name not in html
        assert LONG_NAME in html and "Row 1" in html

    def test_text_copies(self):
        self.give(model := heart_model(), HEART)
        self.widget.form.copy.click()
        assert QApplication.clipboard().text() == str(model)
        text = self.widget.form.text
        assert "".join(text.toPlainText().split()) == "".join(str(model).split())
        text.setFocus()
        text.find("asymptomatic")
        self.widget.copy_to_clipboard()
        assert QApplication.clipboard().text() == "asymptomatic"


class TestExports(ViewerTest):
    def choose(self, *titles):
        menu = self.widget.form.export_menu
        for title in titles:
            (action,) = (each for each in menu.actions() if each.text().rstrip("…") == title)
            menu = action.menu()
        action.trigger()

    def export(self, *titles, name="m", accepted=True):
        """Returns whether a file's name was asked for."""
        asked = []

        def answer(dialog):
            asked.append(dialog.selectFile(str(self.folder / name)))
            return accepted

        with patch.object(QFileDialog, "exec", answer):
            self.choose(*titles)
        return bool(asked)

    def written(self, name):
        return (self.folder / name).read_text("utf-8").strip()

    def test_each_format(self):
        self.give(model := score_model(), None)
        for titles, suffix, text in (
            (["Text"], "txt", str(model)),
            (["Python"], "py", model.to_python()),
            (["JSON"], "json", model.to_json()),
            (["SQL", "Class", "MySQL"], "sql", model.to_sql(dialect="mysql")),
            (["SQL", "Branch", "SQLite"], "sql", model.to_sql(dialect="sqlite", branch=True)),
            (
                ["SQL", "Points of Risk", "Spark"],
                "sql",
                model.to_sql(dialect="spark", score="Risk"),
            ),
            (
                ["SQL", 'Probability of "1"', "DuckDB"],
                "sql",
                model.to_sql(dialect="duckdb", probability_of="1"),
            ),
        ):
            self.export(*titles)
            assert self.written(f"m.{suffix}") == text.strip()

    def test_a_spreadsheet_formula_follows_the_header_that_is_pasted(self):
        self.give(model := iris_model(), IRIS)

        def answer(dialog):
            assert dialog.copy.isEnabled()
            dialog.header.setPlainText("id\tpetal width")
            assert not dialog.copy.isEnabled() and "petal length" in dialog.formula.toPlainText()
            dialog.header.setPlainText("id\tpetal width\tpetal length\n")
            dialog.row.setValue(4)
            dialog.copy.click()

        with patch.object(SpreadsheetDialog, "exec", answer):
            self.choose("Spreadsheet Formula", "Class")
        expected = model.to_spreadsheet(["id", "petal width", "petal length"], row=4)
        assert QApplication.clipboard().text() == expected

    def test_a_formula_keeps_no_break_spaces(self):
        domain = Domain([DiscreteVariable("a\xa0b", ("c\xa0d", "e"))], IRIS.domain.class_var)
        self.give(model := model_of(domain, (OneOf("a\xa0b", ("c\xa0d",)), 1)), None)
        with patch.object(SpreadsheetDialog, "exec", lambda dialog: dialog.copy.click()):
            self.choose("Spreadsheet Formula", "Class")
        assert QApplication.clipboard().text() == model.to_spreadsheet(["a\xa0b"])

    def test_a_model_on_a_column_of_formula_exports_as_one_that_needs_it(self):
        described = ContinuousDescriptor("area", "petal_length * petal_width", 2, False)
        area = construct_variables([described], IRIS)[0]
        data = IRIS.transform(Domain([*IRIS.domain.attributes, area], IRIS.domain.class_var))
        self.give(model_of(data.domain, (Range("area", 2), 1)), data)
        for *titles, suffix in ("Python", "py"), ("JSON", "json"), ("SQL", "Class", "MySQL", "sql"):
            self.export(*titles)
            assert not self.widget.Error.active and "area" in self.written(f"m.{suffix}")

    def test_a_folded_model_is_exported_and_reported_whole(self):
        self.give(wide_model(300, 10), HEART)
        assert len(self.shown()) < 100
        self.export("Text")
        self.widget.create_report_html()
        assert self.written("m.txt").count("age > ") == 3000
        assert self.widget.report_html.count("age &gt; ") == 3000

    def test_a_cancelled_export_leaves_the_file_and_a_refusal_asks_for_none(self):
        self.give(heart_model(), None)
        (path := self.folder / "m.py").write_text("mine")
        self.export("Python", accepted=False)
        with patch.object(DeepRuleClassifier, "to_python", side_effect=ValueError("Too deep.")):
            self.give(heart_model(), None)
            assert not self.export("Python")
        assert "Too deep." in str(self.widget.Error.not_exported)
        assert path.read_text() == "mine" and list(self.folder.iterdir()) == [path]
        self.export("Text")
        assert not self.widget.Error.active

    def test_an_unwritable_place_is_reported(self):
        self.give(heart_model(), None)
        with patch.object(QFileDialog, "selectedFiles", lambda _: [str(self.folder / "absent/m")]):
            self.export("Text")
        assert "absent" in str(self.widget.Error.not_exported)


class TestSettings(ViewerTest):
    def test_a_reopened_workflow_shows_and_sends_the_same(self):
        self.give(heart_model(), HEART)
        self.open_window()
        self.click("B1.1.3.1")
        self.click("D1.2", Qt.ControlModifier)
        self.click_handle("B1.1.3")
        simulate.combobox_activate_index(self.widget.form.target, 2)
        self.widget.explain(4)
        shown, rows = self.shown(), list(self.output("selected_data").ids)
        settings = self.widget.settingsHandler.pack_data(self.widget)
        assert ast.literal_eval(repr(settings)) == settings

        self.reopen()
        self.give(None, HEART)  # The learner takes a while.
        self.give(heart_model(), HEART)
        assert self.shown() == shown and list(self.output("selected_data").ids) == rows
        assert (self.widget.picture.target, self.widget.picture.trace.row) == (1, 4)

    def test_the_settings_of_version_1_open(self):
        folds = {"B1.1": 3, "B2.1": 2}
        stored = {"drawn_model": 3983347586, "selection": ["B1.1.2", "D1"], "folds": folds}
        self.widget = self.create_widget(type(self.widget), {**stored, "__version__": 1})
        self.give(heart_model(), HEART)
        assert {node.path for node in self.widget.drawing.selected} == {"B1.1.2", "D1"}
        assert {node.path for node in self.widget.drawing.opened} == set(folds)

    def test_depth_limit_is_kept(self):
        self.give(heart_model(), HEART)
        simulate.combobox_activate_item(self.widget.form.depth, "1 level")
        self.reopen()
        self.give(heart_model(), HEART)
        assert "B1.1.3" in self.shown() and "B1.1.3.1" not in self.shown()
        assert self.widget.form.depth.currentText() == "1 level"

    def test_the_selection_outlasts_new_data_but_not_another_model(self):
        self.give(heart_model(), HEART)
        self.widget.drawing.select([self.node("B1")])
        self.give(heart_model(), HEART[:100])
        assert len(self.output("selected_data")) == self.count("B1")
        self.give(iris_model(), IRIS)
        assert self.output("selected_data") is None and not self.widget.drawing.selected
