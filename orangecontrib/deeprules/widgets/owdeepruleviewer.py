"""The Deep Rule Viewer widget."""

import numpy as np
from AnyQt.QtWidgets import QTreeWidget, QTreeWidgetItem
from Orange.data import Table
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME, create_annotated_table
from Orange.widgets.widget import Input, Output, OWWidget

from ..model import DeepRuleClassifier
from .viewer.census import Census
from .viewer.outline import Outline


class OWDeepRuleViewer(OWWidget):
    name = "Deep Rule Viewer"
    description = "Read a model's formulas as a tree, check them against rows, and export them."
    priority = 20
    want_control_area = False
    settings_version = 1

    class Inputs:
        model = Input("Model", DeepRuleClassifier)
        data = Input("Data", Table)

    class Outputs:
        selected_data = Output("Selected Data", Table, default=True)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    def __init__(self) -> None:
        super().__init__()
        self.model: DeepRuleClassifier | None = None
        self.data: Table | None = None
        self.census: Census | None = None
        self.tree = QTreeWidget(columnCount=2, headerHidden=True)
        self.tree.itemSelectionChanged.connect(self._send)
        self.mainArea.layout().addWidget(self.tree)

    @Inputs.model
    def set_model(self, model: DeepRuleClassifier | None) -> None:
        self.model = model

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def handleNewSignals(self) -> None:
        self.census = None
        self.tree.clear()
        data = self.data or getattr(self.model, "instances", None)
        if self.model and data:
            outline = Outline(self.model.rules)
            self.census = Census(self.model, outline, data)
            list(self.census.count())
            for node in outline.nodes:
                cells = [
                    "    " * node.level + outline.label(node),
                    str(self.census.rows[node.index]),
                ]
                self.tree.addTopLevelItem(QTreeWidgetItem(cells))
        self._send()

    def _send(self) -> None:
        selected = annotated = None
        if census := self.census:
            nodes = [census.outline.nodes[index.row()] for index in self.tree.selectedIndexes()]
            rows = np.concatenate(list(census.rows_of(nodes)))
            selected = census.data[rows] if len(rows) else None
            annotated = create_annotated_table(census.data, rows)
        self.Outputs.selected_data.send(selected)
        self.Outputs.annotated_data.send(annotated)

    def send_report(self) -> None:
        if self.model:
            self.report_items([("Conditions", self.model.n_conditions)])
