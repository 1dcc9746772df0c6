from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QDialog
from orangewidget.tests.base import GuiTest

from orangecontrib.deeprules.widgets.window import take_hinted_size


class TestFirstSize(GuiTest):
    def opened(self, share_of_screen):
        window = QDialog()
        self.screen = window.screen().availableSize()
        window.sizeHint = lambda: QSize(self.screen * share_of_screen)
        take_hinted_size(window)
        window.show()
        self.addCleanup(window.close)
        return window.size()

    def test_a_window_may_take_most_of_the_screen(self):
        assert self.opened(0.8) == self.screen * 0.8

    def test_a_window_stays_within_the_screen(self):
        size = self.opened(2)
        assert size.width() < self.screen.width() and size.height() < self.screen.height()
