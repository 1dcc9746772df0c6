"""Coverage as the paper's N-lists: nodes of a prefix tree of the rows.

A node is known by its pre-order rank, so `u` is `v` or above it when `u <= v` and
`post[u] >= post[v]`. An N-list holds nodes in pre-order, none of them below another.
"""

from collections.abc import Sequence

import numpy as np

from ..jit import kernel
from .coverage import Coverage, Cross, Poll, Task
from .prefix_tree import PrefixTree, build_tree
from .selectors import covered_rows
from .settings import MAX_NLIST_ENTRIES


@kernel
def merge_and(left: np.ndarray, right: np.ndarray, post: np.ndarray, merged: np.ndarray) -> int:
    """Of two nodes on one path, keep the deeper. Returns the merged list's length."""
    i = j = length = 0
    while i < len(left) and j < len(right):
        u, v = left[i], right[j]
        if post[v] <= post[u]:  # v is u, or below it, or wholly before it.
            merged[length] = v
            length += u <= v
            j += 1
        else:
            merged[length] = u
            length += v < u
            i += 1
    return length


@kernel
def merge_or(left: np.ndarray, right: np.ndarray, post: np.ndarray, merged: np.ndarray) -> int:
    """Drop the nodes at or below one already kept. Returns the merged list's length."""
    i = j = length = 0
    while i < len(left) or j < len(right):
        if j == len(right) or (i < len(left) and left[i] <= right[j]):
            node = left[i]
            i += 1
        else:
            node = right[j]
            j += 1
        if length == 0 or post[node] > post[merged[length - 1]]:
            merged[length] = node
            length += 1
    return length


@kernel
def count_shared_nodes(
    nodes: np.ndarray,
    starts: np.ndarray,
    tree: PrefixTree,
    first: np.ndarray,
    second: np.ndarray,
    merged: np.ndarray,
    counts: np.ndarray,
) -> None:
    for pair in range(len(first)):
        left = nodes[starts[first[pair]] : starts[first[pair] + 1]]
        right = nodes[starts[second[pair]] : starts[second[pair] + 1]]
        for node in merged[: merge_and(left, right, tree.post, merged)]:
            # The AND with a class's list, which is one node, needs no merge.
            counts[pair, 1 if node >= tree.positive else 0] += tree.weight[node]


class NListCoverage(Coverage):
    def __init__(self, task: Task, poll: Poll) -> None:
        super().__init__(task, poll)
        entries = max(
            sum(stop - start for _, start, stop in task.selectors),
            len(task.frame) * task.population_size,
        )
        if entries > MAX_NLIST_ENTRIES:
            raise ValueError(
                f"The N-lists could need {entries:,} entries, and the limit is "
                f"{MAX_NLIST_ENTRIES:,}. Count with bitsets, which give the same model."
            )
        selector_rows = []
        for rows in covered_rows(task.selectors, task.frame):
            poll()
            selector_rows.append(rows)
        self._tree, nlists = build_tree(selector_rows, task.is_positive, self._row_weights, poll)
        # A list has a node for each row at most, and `merge_and` writes one ahead.
        self._merged = np.empty(len(task.frame) + 1, np.int32)
        self._store(nlists)

    def advance(self, crosses: Sequence[Cross]) -> None:
        nlists = []
        for first, second, is_and in crosses:
            self.poll()
            merge = merge_and if is_and else merge_or
            length = merge(self._nlist(first), self._nlist(second), self._tree.post, self._merged)
            nlists.append(self._merged[:length].copy())
        self._store(nlists)

    def _store(self, nlists: list[np.ndarray]) -> None:
        self._nodes = np.concatenate(nlists)
        self._starts = np.cumsum([0, *map(len, nlists)])

    def _nlist(self, individual: int) -> np.ndarray:
        return self._nodes[self._starts[individual] : self._starts[individual + 1]]

    def _work_per_pair(self) -> int:
        return 2 * int(np.diff(self._starts).max()) + 1

    def _count_both(self, first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> None:
        count_shared_nodes(
            self._nodes, self._starts, self._tree, first, second, self._merged, counts
        )
