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
from Orange.widgets.tests.utils import simulate
from viewing import (
    BLOCKED,
    HEART,
    LONG_NAME,
    ViewerTest,
    heart_model,
    model_of,
    oddly_named,
    wide_model,
)

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range
from orangecontrib.deeprules.logic.formula import Or
from orangecontrib.deeprules.widgets.viewer import census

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
        self.give(model, HEART[:100])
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
        class_numbers = census.class_numbers

        def held_up(model, block):
            sizes.append(len(block))
            entered.set()
            leave.wait(5)
            return class_numbers(model, block)

        with patch.object(census, "BLOCK_ROWS", 10), patch.object(census, "class_numbers", held_up):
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
        with patch.object(census, "class_numbers", side_effect=MemoryError):
            self.give(heart_model(), HEART[:9])
        assert "Out of memory" in str(self.widget.Error.unfit_data)
        assert self.output("annotated_data") is self.output("nodes") is None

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
    def export(self, position, name, accepted=True):
        def answer(dialog):
            dialog.selectFile(str(self.folder / name))
            return accepted

        with patch.object(QFileDialog, "exec", answer):
            self.widget.form.export_menu.actions()[position].trigger()

    def test_each_format(self):
        self.give(model := heart_model(), None)
        for position in range(4):
            self.export(position, "m")
        written = {path.name: path.read_text("utf-8").strip() for path in self.folder.iterdir()}
        texts = str(model), model.to_sql(), model.to_python(), model.to_json()
        names = "m.txt", "m.sql", "m.py", "m.json"
        assert written == {name: text.strip() for name, text in zip(names, texts, strict=True)}

    def test_a_folded_model_is_exported_and_reported_whole(self):
        self.give(wide_model(300, 10), HEART)
        assert len(self.shown()) < 100
        self.export(0, "m")
        self.widget.create_report_html()
        assert (self.folder / "m.txt").read_text("utf-8").count("age > ") == 3000
        assert self.widget.report_html.count("age &gt; ") == 3000

    def test_a_cancelled_or_refused_export_leaves_the_file(self):
        self.give(heart_model(), None)
        (path := self.folder / "m.sql").write_text("mine")
        self.export(1, "m.sql", accepted=False)
        with patch.object(DeepRuleClassifier, "to_sql", side_effect=ValueError("Too deep.")):
            self.export(1, "m.sql")
        assert "Too deep." in str(self.widget.Error.not_exported)
        assert path.read_text() == "mine" and list(self.folder.iterdir()) == [path]
        self.export(0, "m.txt")
        assert not self.widget.Error.active

    def test_an_unwritable_place_is_reported(self):
        self.give(heart_model(), None)
        self.widget.export(str(self.folder / "absent" / "m.txt"))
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
