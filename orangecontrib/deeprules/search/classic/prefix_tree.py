"""The tree behind N-lists. A row's path is its class, then its selectors by falling frequency."""

from typing import NamedTuple

import numpy as np

from ..jit import kernel
from .coverage import Poll


class PrefixTree(NamedTuple):
    """Its arrays are indexed by pre-order rank. Node 0 is the negative class's."""

    post: np.ndarray
    #: The weight of the rows whose paths pass through the node.
    weight: np.ndarray
    #: The positive class's node. All later nodes are below it.
    positive: int


class Sprouts(NamedTuple):
    """The tree while it grows: nodes in the order of their creation, the two classes' first."""

    parent: np.ndarray
    newest_child: np.ndarray
    weight: np.ndarray


@kernel
def extend_paths(
    rows: np.ndarray, weights: np.ndarray, ends: np.ndarray, tree: Sprouts, n_nodes: int
) -> int:
    """Add one selector to the paths of `rows`, which stop at `ends`. Returns the new size."""
    first_new = n_nodes
    for row in rows:
        end = ends[row]
        if tree.newest_child[end] < first_new:
            tree.newest_child[end] = n_nodes
            tree.parent[n_nodes] = end
            n_nodes += 1
        ends[row] = tree.newest_child[end]
        tree.weight[ends[row]] += weights[row]
    return n_nodes


@kernel
def sum_subtrees(
    parent: np.ndarray, size: np.ndarray, offset: np.ndarray, start: int, stop: int
) -> None:
    """Add nodes to their parents' sizes, and note how far after its parent each is visited."""
    for node in range(stop - 1, start - 1, -1):
        offset[node] = size[parent[node]]
        size[parent[node]] += size[node]


@kernel
def sum_paths(
    parent: np.ndarray, pre: np.ndarray, depth: np.ndarray, start: int, stop: int
) -> None:
    """Turn offsets from the parents into pre-order ranks, and find the depths."""
    for node in range(start, stop):
        pre[node] += pre[parent[node]]
        depth[node] = depth[parent[node]] + 1


def build_tree(
    selector_rows: list[np.ndarray], is_positive: np.ndarray, weights: np.ndarray, poll: Poll
) -> tuple[PrefixTree, list[np.ndarray]]:
    """The tree, and each selector's N-list. All rows are inserted at once, a selector at a time."""
    room = 2 + sum(map(len, selector_rows))
    sprouts = Sprouts(np.zeros(room, np.int32), np.zeros(room, np.int32), np.zeros(room, np.int64))
    sprouts.weight[:2] = weights[~is_positive].sum(), weights[is_positive].sum()
    ends, n_nodes = is_positive.astype(np.int32), 2
    spans = [(0, 0)] * len(selector_rows)
    for selector in sorted(range(len(spans)), key=lambda index: -len(selector_rows[index])):
        poll()
        grown = extend_paths(selector_rows[selector], weights, ends, sprouts, n_nodes)
        spans[selector], n_nodes = (n_nodes, grown), grown

    # A selector's nodes were made together, after their parents.
    size, pre, depth = np.ones(n_nodes, np.int32), *np.zeros((2, n_nodes), np.int32)
    for start, stop in sorted(spans, reverse=True):
        poll()
        sum_subtrees(sprouts.parent, size, pre, start, stop)
    pre[1] = size[0]
    tree = PrefixTree(np.empty(n_nodes, np.int32), np.empty(n_nodes, np.int64), int(pre[1]))
    for start, stop in [(0, 2), *sorted(spans)]:
        poll()
        sum_paths(sprouts.parent, pre, depth, max(start, 2), stop)
        nodes = slice(start, stop)
        tree.post[pre[nodes]] = pre[nodes] + size[nodes] - 1 - depth[nodes]
        tree.weight[pre[nodes]] = sprouts.weight[nodes]
    nlists = []
    for start, stop in spans:
        poll()
        nlists.append(np.sort(pre[start:stop]))
    return tree, nlists
