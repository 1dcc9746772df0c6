"""The viewer's work in the background: counting rows, and making the output tables."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names
from Orange.widgets.utils.annotated_data import create_annotated_table
from Orange.widgets.utils.concurrent import TaskState

from ...core.node_stats import KINDS, NodeStats, tabulate
from ...core.outline import Node
from .counting import stats_of
from .picture import Picture

T = TypeVar("T")

_KIND = DiscreteVariable("Kind", KINDS)
_TEXTS = [StringVariable(name) for name in ("Node", "Parent", "Section", "Text", "Class")]
_SHARES = "Probability", "Precision", "Recall", "Share of"


class Tables(NamedTuple):
    nodes: Table | None = None
    #: The numbers of the selected nodes' rows; None if no node is selected.
    rows: np.ndarray | None = None
    selected: Table | None = None
    annotated: Table | None = None


class Outputs:
    """Makes one picture's tables. Work that was interrupted is taken up where it stopped."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture

    def make(
        self, selection: Sequence[Node], target: int | None, known: Tables, state: TaskState
    ) -> Tables:
        """Finish the count, which is then the partial result, and make the tables not yet known."""
        outline, data = self._picture.outline, self._picture.data
        if data is None:
            return Tables(known.nodes or _as_table(tabulate(outline, None, target)))
        for done in _interruptible(self._stats.count(), state):
            state.set_progress_value(100 * done)
        state.set_partial_result(self._stats)
        nodes = known.nodes or _as_table(tabulate(outline, self._stats, target))
        if known.annotated is not None:
            return known._replace(nodes=nodes)
        rows = selected = None
        if selection:
            blocks = _interruptible(self._stats.rows_of(selection), state)
            rows = np.concatenate([np.empty(0, np.intp), *blocks])
            selected = data[rows] if len(rows) else None
        return Tables(nodes, rows, selected, create_annotated_table(self._with_branches, rows))

    @cached_property
    def _stats(self) -> NodeStats:
        return stats_of(self._picture.outline, self._picture.model, self._picture.data)

    @cached_property
    def _with_branches(self) -> Table:
        data, outline = self._picture.data, self._picture.outline
        assert data is not None
        paths = [node.path for node in outline.nodes if node.is_outcome]
        column = DiscreteVariable(get_unique_names(data.domain, "Branch"), paths)
        return data.add_column(column, self._stats.taken.astype(float), to_metas=True)


def _as_table(nodes: pd.DataFrame) -> Table:
    numbers = nodes.select_dtypes("number")
    attributes = [
        ContinuousVariable(name, number_of_decimals=3 if name.startswith(_SHARES) else 0)
        for name in numbers
    ]
    x = np.column_stack([nodes["Kind"].map(KINDS.index), numbers]).astype(float)
    texts = nodes[[variable.name for variable in _TEXTS]].to_numpy(object)
    table = Table.from_numpy(Domain([_KIND, *attributes], metas=_TEXTS), x, metas=texts)
    table.name = "Nodes"
    return table


def _interruptible(steps: Iterable[T], state: TaskState) -> Iterator[T]:
    for step in steps:
        if state.is_interruption_requested():
            raise CancelledError
        yield step
