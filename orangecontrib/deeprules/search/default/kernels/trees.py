"""Editing and evaluating trees. An edit sets parents freely; `tidy` restores the order."""

import numpy as np

from ...jit import subroutine
from .arrays import (
    CARE,
    GATE,
    JUST_FALSE,
    JUST_TRUE,
    N_SITES,
    REMOVED,
    VALUE,
    Rows,
)
from .counting import add_input, fill, intersect, tally


@subroutine
def append(tree: np.ndarray, parent: int, literal: int, k: int) -> int:
    index = tree[0].end
    tree[0].end += 1
    node = tree[index]
    node.parent, node.literal, node.k, node.protected = parent, literal, k, 0
    for site in range(N_SITES):
        node.seen_rows[site] = 0
        node.seen_gain[site] = np.inf
    return np.int64(index)


@subroutine
def make_constant(tree: np.ndarray, index: int, value: int) -> None:
    tree[tree[index].parent].k -= value
    tree[index].parent = REMOVED


@subroutine
def _absorb_one(tree: np.ndarray) -> bool:
    """Remove a gate that is constant, has one child or continues its parent, if there is one."""
    n_nodes = tree[0].end
    for index in range(n_nodes):
        tree[index].arity = 0
    for index in range(1, n_nodes):
        if tree[index].parent != REMOVED:
            tree[tree[index].parent].arity += 1
    for index in range(1, n_nodes):
        node = tree[index]
        if node.literal != GATE or node.parent == REMOVED:
            continue
        if node.k <= 0 or node.k > node.arity:
            make_constant(tree, index, np.int64(node.k <= 0))
            return True
        above = tree[node.parent]
        both_or = node.k == 1 and above.k == 1
        both_and = node.k == node.arity and above.k == above.arity
        if node.arity == 1 or (node.parent != 0 and (both_or or both_and)):
            above.k += node.k - 1
            for child in range(1, n_nodes):
                if tree[child].parent == index:
                    tree[child].parent = node.parent
            node.parent = REMOVED
            return True
    return False


@subroutine
def tidy(tree: np.ndarray, spare: np.ndarray) -> None:
    """Simplify after edits, put the nodes in pre-order and measure them."""
    while _absorb_one(tree):
        pass
    # While nodes are moved, `end` links to the first child and `level` to the next sibling.
    n_nodes = tree[0].end
    for index in range(n_nodes):
        spare[index] = tree[index]
        spare[index].end = spare[index].level = 0
    for index in range(n_nodes - 1, 0, -1):
        node = spare[index]
        if node.parent != REMOVED:
            node.level = spare[node.parent].end
            spare[node.parent].end = index
    source, count = 0, 0
    while source != 0 or count == 0:
        tree[count] = spare[source]
        spare[source].size = count  # Its new place.
        node = tree[count]
        node.parent = spare[node.parent].size
        node.level = tree[node.parent].level + 1 if count else -1
        count += 1
        node.end, node.height, node.size = count, 0, node.literal != GATE
        if spare[source].end:
            source = spare[source].end
        else:
            while source != 0 and spare[source].level == 0:
                source = spare[source].parent
            source = spare[source].level
    for index in range(count - 1, 0, -1):
        node, above = tree[index], tree[tree[index].parent]
        above.end = max(above.end, node.end)
        above.height = max(above.height, node.height + (node.parent != 0))
        above.size += node.size


@subroutine
def _evaluate_gate(tree: np.ndarray, index: int, sets: np.ndarray, counters: np.ndarray) -> None:
    node = tree[index]
    # Near an AND it is quicker to count the children that are false.
    needed, flip = np.int64(node.k), 0
    if node.k == 0 or node.arity - node.k + 1 < node.k <= node.arity:
        needed, flip = node.arity - node.k + 1, -1
    for j in range(needed + 2):
        fill(counters[j], -np.int64(j == 0))
    child = index + 1
    while child < node.end:
        add_input(counters, needed + 1, sets[child, VALUE], flip)
        child = tree[child].end
    intersect(sets[index, VALUE], counters[0], counters[needed], flip)
    on_true, on_false = needed + flip, needed - 1 - flip
    intersect(sets[index, JUST_TRUE], counters[on_true], counters[on_true + 1], np.int64(-1))
    intersect(sets[index, JUST_FALSE], counters[on_false], counters[on_false + 1], np.int64(-1))


@subroutine
def evaluate(
    tree: np.ndarray,
    rows: Rows,
    sets: np.ndarray,
    counters: np.ndarray,
    price: np.ndarray,
    gate_price: float,
) -> None:
    """Work out each node's value, price, care set and tallies."""
    n_nodes, present, weight = tree[0].end, rows.present, rows.weight
    for index in range(n_nodes):
        tree[index].price = gate_price if index else 0.0
    for index in range(n_nodes - 1, -1, -1):
        node = tree[index]
        if node.literal == GATE:
            _evaluate_gate(tree, index, sets, counters)
        else:
            condition, negated = node.literal >> 1, node.literal & 1
            intersect(sets[index, VALUE], present, rows.by_condition[condition], -negated)
            node.price = price[negated, condition]
        if index:
            tree[node.parent].price += node.price
    for index in range(n_nodes):
        node = tree[index]
        value, care = sets[index, VALUE], sets[index, CARE]
        if index:
            true, false = sets[node.parent, JUST_TRUE], sets[node.parent, JUST_FALSE]
            for word in range(len(care)):
                care[word] = (value[word] & true[word]) | (~value[word] & false[word])
        else:
            intersect(care, present, present, np.int64(0))
        node.true = tally(care, value, weight)
        node.false = tally(care, care, weight) - node.true
        if node.literal == GATE:
            true, false = sets[index, JUST_TRUE], sets[index, JUST_FALSE]
            intersect(true, true, care, np.int64(0))
            intersect(false, false, care, np.int64(0))
            node.just_true, node.just_false = tally(true, care, weight), tally(false, care, weight)
