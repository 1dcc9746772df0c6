"""The mouse and the keys: selecting, folding, zooming, and picking a row."""

from itertools import product

from AnyQt.QtCore import QEvent, QPoint, QPointF, Qt
from AnyQt.QtGui import QMouseEvent, QWheelEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from viewing import HEART, ViewerTest, heart_model, model_of, wide_model

from orangecontrib.deeprules.logic.conditions import OneOf, Range
from orangecontrib.deeprules.logic.formula import And, Or


class OpenViewerTest(ViewerTest):
    def setUp(self):
        super().setUp()
        self.give(heart_model(), HEART)
        self.open_window()
        self.view = self.widget.view

    def drag(self, start, end, modifiers=Qt.NoModifier):
        port = self.view.viewport()
        QTest.mousePress(port, Qt.LeftButton, modifiers, start)
        move = QEvent.MouseMove, QPointF(end), QPointF(end), Qt.NoButton, Qt.LeftButton, modifiers
        QApplication.sendEvent(port, QMouseEvent(*move))
        QTest.mouseRelease(port, Qt.LeftButton, modifiers, end)

    def centre(self, path):
        return self.view.mapFromScene(self.item(path).card_rect.center())


class TestSelecting(OpenViewerTest):
    def test_clicks(self):
        self.click("B1")
        self.click("B2", Qt.ShiftModifier)
        self.click("B3", Qt.ControlModifier)
        self.click("B1", Qt.ControlModifier)
        assert self.widget.selection == ["B2", "B3"]
        self.click("D1")
        assert self.widget.selection == ["D1"]
        self.click_at(QPointF(2, 2))
        assert self.widget.selection == []

    def test_a_rubber_band(self):
        self.drag(self.centre("B2.1.2.1"), self.centre("B2.1.2.2") + QPoint(9, 0), Qt.ShiftModifier)
        assert self.widget.selection == ["B2.1.2.1", "B2.1.2.2"]

    def test_keys(self):
        self.press(Qt.Key_Down, Qt.Key_Right)
        assert self.widget.selection == ["B1.1.1"]
        self.press(Qt.Key_Down, modifiers=Qt.ShiftModifier)
        self.press(Qt.Key_Down, Qt.Key_Down, modifiers=Qt.ControlModifier)
        self.press(Qt.Key_Space)
        assert self.widget.selection == ["B1.1.1", "B1.1.2", "B1.1.3.1"]
        self.press(Qt.Key_Left)
        assert self.widget.selection == ["B1.1.3"]
        self.press(Qt.Key_End, Qt.Key_Down)
        assert self.widget.selection == ["D1.2"]
        self.press(Qt.Key_A, modifiers=Qt.ControlModifier)
        assert self.widget.selection == self.shown()
        self.press(Qt.Key_Escape)
        assert self.widget.selection == [] and self.widget.isVisible()

    def test_a_use_of_a_concept_leads_to_its_one_definition(self):
        labels = [item.card.label for item in self.widget.drawing.node_items.values()]
        assert labels.count("C1") == 2 and labels.count("ST by exercise > 1.5") == 1
        self.click("B2.1.1")
        QTest.mouseDClick(self.view.viewport(), Qt.LeftButton, pos=self.centre("B2.1.1"))
        assert self.widget.selection == ["D1"]


class TestFolding(OpenViewerTest):
    def test_by_handle_and_by_key(self):
        everything = self.shown()
        self.click_handle("B1.1")
        assert self.shown()[:2] == ["B1.1", "B1"] and self.widget.selection == []
        self.press(Qt.Key_Home, Qt.Key_Right)
        assert self.shown() == everything
        self.press(Qt.Key_Return)
        assert "B1.1.1" not in self.shown()

    def test_a_folded_node_is_spelt_out_and_keeps_its_selection(self):
        self.click("D1.1")
        self.click_handle("D1")
        assert "ST by exercise > 1.5" in self.item("D1").card.summary.lines[0]
        assert self.item("D1").hides_selected
        assert len(self.output("selected_data")) == self.count("D1.1")

    def test_the_rest_of_a_long_operator_opens(self):
        self.give(wide_model(100, 2), HEART)
        assert "B1.1.10" in self.shown() and "B1.1.100" not in self.shown()
        self.click_at(self.widget.drawing.rest_items[self.node("B1.1")].rect().center())
        assert "B1.1.100" in self.shown()

    def test_a_larger_window_opens_more(self):
        self.give(wide_model(10, 4), HEART)
        in_large = len(self.shown())
        self.open_window(1280, 500)
        assert len(self.shown()) < in_large


class TestZooming(OpenViewerTest):
    def test_keys_zoom_and_fit(self):
        fitted = self.view.zoom
        self.press(Qt.Key_Plus, Qt.Key_Plus, Qt.Key_Minus)
        assert self.view.zoom > fitted
        self.press(Qt.Key_0)
        assert self.view.zoom == fitted

    def test_the_wheel_zooms_about_the_pointer(self):
        self.view.zoom_by(2)
        before, at = self.view.zoom, QPointF(self.centre("B2.1.1"))
        turn = QPoint(), QPoint(0, 120), Qt.NoButton, Qt.ControlModifier, Qt.NoScrollPhase, False
        QApplication.sendEvent(self.view.viewport(), QWheelEvent(at, at, *turn))
        assert self.view.zoom > before
        assert (self.centre("B2.1.1") - at.toPoint()).manhattanLength() <= 2

    def test_dragging_pans_and_keeps_the_selection(self):
        self.click("B1")
        self.view.zoom_by(3)
        before = self.centre("B1")
        self.drag(QPoint(100, 100), QPoint(140, 130))
        assert self.centre("B1") - before == QPoint(40, 30) and self.widget.selection == ["B1"]


class TestExplaining(OpenViewerTest):
    def marks(self):
        cards = {node.path: item.card for node, item in self.widget.drawing.node_items.items()}
        true = {path for path, card in cards.items() if card.is_true}
        return true, {path for path, card in cards.items() if card.decides}

    def test_one_row_explains_itself(self):
        # Typical angina, no vessel coloured, a fixed defect, ST 2.3, aged 63, high blood sugar.
        self.give(model := heart_model(), HEART[:1])
        true, deciding = self.marks()
        assert {"B1.1.3", "B2.1", "B2", "D1.1"} <= true
        assert not {"B1.1", "B1.1.1", "B1", "B3", "D1.2"} & true
        assert {"B1.1.1", "B1.1.2", "B2.1.1", "D1.1", "B2"} <= deciding
        assert not {"B1.1.3", "B1.1.3.2", "D1.2", "B1", "B3"} & deciding
        assert len({"B2.1.2.1", "B2.1.2.2"} & deciding) == 1
        assert "2.3" in self.item("D1.1").card.value.lines[0]
        text, reasons = (
            self.widget.form.explanation.toPlainText(),
            model.explain(HEART[0]).reasons,
        )
        assert len(reasons) == 4 and all(
            each.text in text and each.values in text for each in reasons
        )

    def test_folded_nodes_name_what_decided(self):
        self.give(heart_model(), HEART[:1])
        self.click_handle("B1.1")
        self.click_handle("D1")
        failed, met = (" ".join(self.item(path).card.summary.lines) for path in ("B1.1", "D1"))
        assert failed.startswith("fails on chest pain") and "major vessels" in failed
        assert "thal" not in failed and met == "met by ST by exercise > 1.5"

    def test_the_parts_that_do_not_show_name_what_decided(self):
        parts = [Range("max HR", 200 + number) for number in range(99)]
        self.give(model_of(HEART.domain, (Or((*parts, Range("age", 60))), 1)), HEART[:1])
        (rest,) = self.widget.drawing.rest_items.values()
        assert rest.text.lines[0].endswith(" more; met by age > 60")

    def test_the_branch_that_is_taken_opens_first(self):
        never = Or(tuple(Range("max HR", 300 + number) for number in range(15)))
        always = And(tuple(Range(name, -1) for name in ("age", "rest SBP", "cholesterol") * 5))
        self.give(model_of(HEART.domain, (never, 0), (always, 1)), HEART)
        assert "B1.1.15" in self.shown() and "B2.1.15" not in self.shown()
        self.widget.explain(0)
        assert "B2.1.15" in self.shown() and "B1.1.15" not in self.shown()

    def test_picking_a_row_by_number(self):
        form = self.widget.form
        form.explain.click()
        form.row.setValue(2)
        assert "B1" in self.marks()[1] and form.row_picker.table.currentIndex().row() == 1
        form.explain.click()
        assert self.marks() == (set(), set()) and form.row_picker.isHidden()

    def test_picking_from_the_rows_of_a_node(self):
        form = self.widget.form
        form.explain.click()
        self.click("B3")
        selected = self.output("selected_data")
        assert form.row_picker.list.rowCount() == len(selected)
        assert self.widget.picture.trace.row == 0
        form.row_picker.table.selectRow(5)
        assert HEART.ids[form.row.value() - 1] == selected.ids[5] and "B3" in self.marks()[1]
        cells = [form.row_picker.list.index(5, column).data() for column in range(2)]
        assert cells == ["0", str(selected[5].get_class())]

    def test_the_list_marks_wrong_predictions(self):
        self.widget.explain(0)
        rows = self.widget.form.row_picker.list
        marked = [rows.index(row, 0).data(Qt.ForegroundRole) is not None for row in range(30)]
        assert marked == (heart_model()(HEART) != HEART.Y)[:30].tolist() and any(marked)

    def test_the_list_has_room_for_labels_further_down(self):
        zoo = Table("zoo")
        self.give(model_of(zoo.domain, (OneOf("backbone", ("0",)), 4)), zoo)
        self.widget.explain(0)
        table = self.widget.form.row_picker.table
        for row, column in product(range(len(zoo)), range(table.model().columnCount())):
            needed = table.sizeHintForIndex(table.model().index(row, column)).width()
            assert needed < table.columnWidth(column)

    def test_a_long_explanation_opens_on_its_heading(self):
        parts = tuple(Range(column.name, 1000) for column in HEART.domain if column.is_continuous)
        self.give(model_of(HEART.domain, (Or(parts), 1)), HEART)
        self.open_window(1280, 400)
        self.widget.explain(0)
        QTest.qWait(20)
        bar = self.widget.form.explanation.verticalScrollBar()
        assert bar.value() == 0 < bar.maximum()

    def test_a_row_beyond_new_data_is_not_explained(self):
        self.widget.explain(200)
        self.give(heart_model(), HEART[:50])
        assert self.widget.picture.trace is None and not self.widget.form.explain.isChecked()
        assert self.widget.form.row.value() == 1
