"""What Orange finds of the installed add-on. scripts/check_release.py runs this on each install."""

from html.parser import HTMLParser
from importlib.resources import files
from pathlib import Path

import numpy as np
from AnyQt.QtGui import QIcon
from AnyQt.QtTest import QTest
from Orange.canvas.config import Config
from Orange.data import Table
from orangecanvas.application import examples
from orangecanvas.help import HelpManager
from orangecanvas.resources import icon_loader
from orangecanvas.utils.asyncutils import get_event_loop
from workflows import registry

from orangecontrib.deeprules import DeepRuleClassifier, DeepRuleLearner


def widgets():
    return registry().widgets("Deep Rules")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text = path.read_text(encoding="utf-8")
        self.references = []
        self.feed(self.text)

    def handle_starttag(self, tag, attrs):
        self.references += [(tag, value) for name, value in attrs if name in ("href", "src")]


def test_the_category_has_its_four_widgets():
    names = [widget.name for widget in widgets()]
    assert names == ["Deep Rules", "Deep Rule Viewer", "Deep Rule Editor", "Poker Pairs"]


def test_the_category_and_each_widget_have_an_icon_of_their_own():
    pictures = []
    for description in [registry().category("Deep Rules"), *widgets()]:
        loader = icon_loader.from_description(description)
        # Orange would put its default icon in the place of a missing one.
        assert not QIcon(loader.find(description.icon)).pixmap(48).isNull()
        picture = loader.get(description.icon).pixmap(48).toImage()
        assert picture not in [loader.get(loader.DEFAULT_ICON).pixmap(48).toImage(), *pictures]
        pictures.append(picture)


def test_f1_finds_an_offline_page_with_a_screenshot_for_each_widget():
    manager = HelpManager()
    manager.set_registry(registry())
    for widget in widgets():
        search = get_event_loop().create_task(
            manager.search_async({"id": widget.qualified_name}, timeout=30)
        )
        # Running the loop to completion would quit the application under the other tests.
        while not search.done():
            QTest.qWait(5)
        path = Path(search.result().toLocalFile())
        page = Page(path)
        assert f"<h1>{widget.name}</h1>" in page.text
        assert "img" in dict(page.references)
        assert all((path.parent / name).is_file() for _, name in page.references)
        for signal in (*widget.inputs, *widget.outputs):
            assert f"<th>{signal.name}</th>" in page.text


def test_the_examples_dialog_lists_every_workflow():
    found = {Path(example.abspath()) for example in examples.workflows(Config())}
    own = set(Path(files("orangecontrib.deeprules.tutorials")).glob("*.ows"))
    assert len(own) >= 6 and own <= found


def test_a_model_is_learned_read_back_and_exported():
    iris = Table("iris")
    model = DeepRuleClassifier.from_text(str(DeepRuleLearner()(iris)), iris)
    assert np.mean(model(iris) == iris.Y) > 0.9
    assert "`petal " in model.to_sql(dialect="mysql")
