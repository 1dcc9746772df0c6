"""The tab that tells, on request, how often the model's conditions return."""

from AnyQt.QtWidgets import QLabel, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ...core.stability import Stability
from .fitting import find_stability
from .request import RequestPane

LEGEND = (
    "Learned again from subsamples, each without one fold of the rows. A condition returns if it, "
    "its opposite or one that splits the rows nearly alike is in the new model."
)
_GAP = 24


class StabilityPane(RequestPane):
    def __init__(self) -> None:
        self.table = QTreeWidget(rootIsDecorated=False, uniformRowHeights=True)
        self.table.setAlternatingRowColors(True)
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.addWidget(self.table)
        layout.addWidget(QLabel(LEGEND, wordWrap=True))
        super().__init__(
            content,
            find_stability,
            "Learning from subsamples…",
            "Would other rows have given the same conditions? Finding out takes up to twenty fits.",
            "Check Stability",
        )
        self.result: Stability | None

    def show_result(self) -> None:
        self.table.clear()
        if self.result is None:
            return
        titles, *rows = self.result.table()
        self.table.setHeaderLabels(titles)
        self.table.addTopLevelItems([QTreeWidgetItem(row) for row in rows])
        for column in range(len(titles)):
            self.table.resizeColumnToContents(column)
            self.table.setColumnWidth(column, self.table.columnWidth(column) + _GAP)
