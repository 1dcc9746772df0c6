import numpy as np
from Orange.widgets.tests.base import GuiTest

from orangecontrib.deeprules.core.quality import Confusion
from orangecontrib.deeprules.widgets.confusion import ConfusionTable

Y = np.array([0, 0, 0, 1, 1])


class TestConfusionTable(GuiTest):
    def text(self, *confusions):
        table = ConfusionTable()
        table.show_confusion(*confusions)
        return " ".join(table.toPlainText().split())

    def test_counts_and_figures_with_the_users_labels_as_text(self):
        found = Confusion.of(("<b>", "<15"), Y, np.array([0, 0, 1, 1, 1]), "cross-validated")
        assert self.text(found) == (
            "On 5 cross-validated rows Predicted Actual <b> <15 <b> 2 1 <15 0 2 "
            'Accuracy 80% Precision for "<15" 66.7% Recall for "<15" 100%'
        )

    def test_a_baseline_is_judged_by_the_same_class(self):
        now, before = Confusion.of("ab", Y, Y, "given", 1), Confusion.of("ab", Y, Y * 0, "given", 0)
        text = self.text(now, before)
        assert "Accuracy 100% +40.0 60%" in text and 'Recall for "b" 100% +100.0 0%' in text

    def test_weighted_figures_say_so(self):
        assert "weighted" in self.text(Confusion.of("ab", Y, Y, "given", weights=Y + 1.0))

    def test_many_classes_get_a_line_each_or_are_set_against_the_focus(self):
        y = np.arange(200) % 100
        found = Confusion.of([f"c{n}" for n in range(100)], y, np.minimum(y, 98), "given")
        assert "c99 0 of 2" in self.text(found) and "70 more classes" in self.text(found)
        assert "c98 2 0 any other 2 196" in self.text(found.focused_on("c98"))
