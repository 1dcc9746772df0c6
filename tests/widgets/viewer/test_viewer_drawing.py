"""What the drawing and its tooltips show."""

from itertools import combinations
from unittest.mock import patch
from xml.etree import ElementTree

from AnyQt.QtCore import QRectF
from AnyQt.QtGui import QColor, QImage, QPalette, QTextDocument
from Orange.data import Table
from Orange.projection import PCA
from Orange.widgets.tests.utils import simulate
from orangewidget.io import PdfFormat, PngFormat, SvgFormat
from viewing import (
    HEART,
    LONG_NAME,
    ViewerTest,
    heart_model,
    model_of,
    oddly_named,
    score_model,
    wide_model,
)

from orangecontrib.deeprules.logic.conditions import OneOf, Range
from orangecontrib.deeprules.logic.formula import And, Concept, Or
from orangecontrib.deeprules.widgets.viewer.captions import TextItem
from orangecontrib.deeprules.widgets.viewer.lettering import Lettering
from orangecontrib.deeprules.widgets.viewer.view import UNLIMITED
from orangecontrib.deeprules.widgets.viewer.zoom import LEGIBLE

ZOO = Table("zoo")


def zoo_model():
    features = "milk", "feathers", "fins"
    outcomes = (ZOO.domain.class_var.values.index(name) for name in ("mammal", "bird", "fish"))
    return model_of(
        ZOO.domain, *zip((OneOf(name, ("1",)) for name in features), outcomes, strict=True)
    )


def as_read(html):
    document = QTextDocument()
    document.setHtml(html)
    return document.toPlainText()


class TestDrawing(ViewerTest):
    def painted_texts(self):
        """Every text that is painted, with the place that it takes in the window."""
        texts, draw = [], Lettering.draw

        def record(text, painter, left, middle, colour):
            rect = QRectF(left, middle - text.height / 2, text.width, text.height)
            rect = painter.worldTransform().mapRect(rect.adjusted(0.5, 0.5, -0.5, -0.5))
            texts.append(("".join(text.lines), rect))
            draw(text, painter, left, middle, colour)

        with patch.object(Lettering, "draw", record):
            self.widget.view.viewport().grab()
        return texts

    def assert_whole_in_window(self):
        view = self.widget.view
        assert view.viewport().rect().contains(view.mapFromScene(view.sceneRect()).boundingRect())

    def test_the_list_reads_in_order(self):
        self.give(heart_model(), HEART)
        self.open_window()
        words = {"IF", "ELSE IF", "ELSE", "THEN", "WHERE", "C1 :="}
        texts = sorted(self.painted_texts(), key=lambda text: (round(text[1].y()), text[1].x()))
        read = [text for text, _ in texts if text in words]
        assert read == ["IF", "THEN", "ELSE IF", "THEN", "ELSE", "WHERE", "C1 :="]
        assert {"ALL of", "ANY of", "at least 2 of these 3", "est. 80%"} <= {
            text for text, _ in texts
        }
        assert self.item("B2.1.2.2").card.label == '`fasting blood sugar > 120` = "1"'

    def test_operators_differ_in_shape(self):
        self.give(heart_model(), HEART)
        self.widget.limit_depth(UNLIMITED)
        rect = QRectF(0, 0, 90, 40)
        shapes = [self.item(path).card.outline(rect) for path in ("B1.1", "B2.1", "D1")]
        assert all(one != other for one, other in combinations(shapes, 2))

    def test_a_small_model_opens_whole_and_legible(self):
        self.give(heart_model(), HEART)
        self.open_window()
        assert len(self.shown()) == len(self.widget.picture.outline.nodes)
        assert self.widget.view.zoom >= LEGIBLE
        self.assert_whole_in_window()

    def test_a_large_model_opens_folded_to_what_fits(self):
        for shape in (10, 100), (500, 2):
            self.give(wide_model(*shape), HEART)
            self.open_window()
            assert 10 < len(self.shown()) < 50 and self.widget.view.zoom >= LEGIBLE * 0.99
            self.assert_whole_in_window()
        self.widget.limit_depth(UNLIMITED)
        assert len(self.shown()) == 1503

    def test_a_folded_formula_shows_as_many_whole_parts_as_fit(self):
        self.give(wide_model(2, 40), HEART)
        self.widget.limit_depth(1)
        *parts, ending = self.item("B1.1.2").card.summary.lines[0].split(",  ")
        assert parts[:2] == ["age > 31", "age > 31.01"] and ending == "… 40 conditions in all"
        self.click_handle("B1.1")
        assert self.item("B1.1").card.summary.lines == ["80 conditions on age"]

    def test_a_class_of_a_few_characters_is_named_with_its_column(self):
        self.give(heart_model(), HEART)
        assert self.item("B1").card.title.lines == ["diameter narrowing = 1"]
        self.give(zoo_model(), ZOO)
        assert self.item("B1").card.title.lines == ["mammal"]

    def test_many_definitions_do_not_crowd_out_the_branches(self):
        uses = (Concept(f"C{n}", And((Range("age", n), Range("max HR", n)))) for n in range(60))
        self.give(model_of(HEART.domain, (Or(tuple(uses)), 1)), HEART)
        self.open_window()
        assert "B1.1.10" in self.shown() and "D1.1" not in self.shown()
        bar = self.widget.view.verticalScrollBar()
        assert bar.value() == bar.minimum() < bar.maximum()

    def test_a_deep_formula_is_indented_to_keep_within_the_window(self):
        formula = Range("age", 0)
        for level in range(9):
            formula = (And, Or)[level % 2]((Range("max HR", level), formula))
        self.give(model_of(HEART.domain, (formula, 1)), HEART)
        self.open_window()
        assert len(self.shown()) == 21 and self.widget.view.zoom >= LEGIBLE * 0.99
        self.assert_whole_in_window()

    def test_no_text_is_clipped_or_overlaps(self):
        self.open_window()
        others = (score_model(), HEART), oddly_named(), (wide_model(40, 3), HEART)
        for model, data in (heart_model(), HEART), *others:
            self.give(model, data)
            for row, target, depth in (None, None, 0), (1, 1, 0), (2, None, 1):
                self.widget.explain(row)
                self.widget.set_target(target)
                self.widget.limit_depth(depth)
                self.widget.view.fit_whole()
                view, texts = self.widget.view, self.painted_texts()
                items = self.widget.drawing.node_items.values()
                cards = [view.viewportTransform().mapRect(item.card_rect) for item in items]
                assert len(texts) > len(cards)
                for text, rect in texts:
                    assert QRectF(view.viewport().rect()).contains(rect), text
                    assert all(card.contains(rect) for card in cards if card.intersects(rect)), text
                for rects in cards, [rect for _, rect in texts]:
                    assert not any(one.intersects(other) for one, other in combinations(rects, 2))

    def test_odd_names_show_whole(self):
        self.give(*oddly_named())
        self.open_window()
        painted = "".join(text for text, _ in self.painted_texts()).replace(" ", "")
        tips = as_read("".join(map(self.tip, self.shown())))
        for name in "len<b>x", "<15.75", "<i>&amp;", LONG_NAME:
            assert name.replace(" ", "") in painted and name in tips

    def test_legend_and_bars_have_the_colours_of_the_classes(self):
        self.give(zoo_model(), ZOO)
        self.open_window()
        variable, view = ZOO.domain.class_var, self.widget.view
        legend = [item for item in self.widget.drawing.items() if isinstance(item, TextItem)]
        assert set(variable.values) <= {item.text.lines[0] for item in legend}
        bar = self.item("B1.1").card_rect.adjusted(0, 0, -20, 0)
        pixel = view.mapFromScene(bar.right(), bar.center().y())
        colour = view.viewport().grab().toImage().pixelColor(pixel)
        assert colour == QColor(*variable.colors[variable.values.index("mammal")].tolist())

    def test_class_a_then_b_then_a(self):
        self.give(heart_model(), HEART)
        self.open_window()
        displays = []
        for index in 1, 2, 1:
            simulate.combobox_activate_index(self.widget.form.target, index)
            nodes = repr(self.output("nodes").X.tolist())
            displays.append((self.widget.view.viewport().grab().toImage(), self.tip("B1.1"), nodes))
        assert displays[0] == displays[2]
        assert all(a != b for a, b in zip(*displays[:2], strict=True))

    def test_a_dark_palette_is_followed(self):
        self.give(heart_model(), HEART)
        self.open_window()
        dark = QPalette(QColor("#333"))
        self.widget.setPalette(dark)
        theme = self.item("B1").card.theme
        assert theme.text.lightness() > 200 > 100 > theme.card.lightness()
        assert self.widget.view.viewport().grab().toImage().pixelColor(1, 1) == dark.base().color()

    def test_a_derived_column_is_noted(self):
        projected = PCA(n_components=2)(Table("iris"))(Table("iris"))
        self.give(model_of(projected.domain, (Range("PC1", 0), 1)), None)
        self.open_window()
        assert any("PC1 is a derived column" in text for text, _ in self.painted_texts())

    def test_images_hold_the_whole_drawing_whatever_the_window(self):
        self.give(heart_model(), HEART)
        self.open_window()
        folder, images = self.folder, []
        for factor, width, path in (4, 1280, "B1"), (0.05, 700, "D1"):
            self.open_window(width, width // 2)
            self.widget.drawing.select([self.node(path)])
            self.widget.setPalette(QPalette(QColor("#333" if factor < 1 else "#eee")))
            drawing = getattr(self.widget, self.widget.graph_name)
            self.widget.view.zoom_by(factor)
            PngFormat.write(str(folder / "a.png"), drawing)
            images.append(QImage(str(folder / "a.png")))
        assert images[0] == images[1] and images[0].width() >= 2 * drawing.width()
        SvgFormat.write(str(folder / "a.svg"), drawing)
        texts = set(ElementTree.parse(folder / "a.svg").getroot().itertext())
        assert {item.card.title.lines[0] for item in drawing.node_items.values()} <= texts
        PdfFormat.write(str(folder / "a.pdf"), drawing)
        assert b"/Font" in (folder / "a.pdf").read_bytes()

    def test_the_deepest_model_opens(self):
        formula = Range("age", 0)
        for level in range(199):
            formula = And((Range("age", level / 10), formula))
        self.give(model_of(HEART.domain, (formula, 1)), HEART[:1])
        self.widget.limit_depth(UNLIMITED)
        self.widget.grab()
        assert len(self.shown()) == 401


class TestTooltips(ViewerTest):
    def test_only_the_classes_present_are_listed(self):
        self.give(zoo_model(), ZOO)
        tip = as_read(self.tip("B2.1"))
        assert [label for label in ZOO.domain.class_var.values if label in tip] == ["bird"]

    def test_precision_recall_and_changes(self):
        self.give(model_of(HEART.domain, (Range("age", 60), 1)), HEART)
        old, ill = HEART.get_column("age") > 60, HEART.Y == 1
        tip = " ".join(as_read(self.tip("B1.1")).split())
        assert f"{old.sum()} of 303 given rows" in tip
        assert f'Precision for "1" {ill[old].mean():.1%}' in tip
        assert f'Recall for "1" {old[ill].mean():.1%}' in tip
        assert f"{old.sum()} predictions would change" in tip
