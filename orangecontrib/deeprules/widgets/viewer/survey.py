"""The viewer's work in the background: counting rows, and making the output tables."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import NamedTuple, TypeVar

import numpy as np
from Orange.data import Table
from Orange.widgets.utils.annotated_data import create_annotated_table
from Orange.widgets.utils.concurrent import TaskState

from .census import Census
from .node_table import node_table
from .outline import Node, Outline

T = TypeVar("T")


class Survey(NamedTuple):
    nodes: Table | None = None
    #: The numbers of the selected nodes' rows; None if no node is selected.
    rows: np.ndarray | None = None
    selected: Table | None = None
    annotated: Table | None = None


def survey(
    outline: Outline,
    census: Census | None,
    selection: Sequence[Node],
    target: int | None,
    known: Survey,
    state: TaskState,
) -> Survey:
    """Finish the census, which is then the partial result, and make the tables not yet known."""
    if census:
        for done in _interruptible(census.count(), state):
            state.set_progress_value(100 * done)
        state.set_partial_result(census)
    nodes = known.nodes or node_table(outline, census, target)
    if census is None or known.annotated is not None:
        return known._replace(nodes=nodes)
    rows = selected = None
    if selection:
        blocks = _interruptible(census.rows_of(selection), state)
        rows = np.concatenate([np.empty(0, np.intp), *blocks])
        selected = census.data[rows] if len(rows) else None
    return Survey(nodes, rows, selected, create_annotated_table(census.data, rows))


def _interruptible(steps: Iterable[T], state: TaskState) -> Iterator[T]:
    for step in steps:
        if state.is_interruption_requested():
            raise CancelledError
        yield step
