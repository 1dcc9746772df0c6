"""Editing and evaluating trees. An edit sets parents freely; `tidy` restores the order."""

import numpy as np

from ...jit import i64, subroutine
from ...jit.simd import LANES, add_up, load, popcounts, spread, store
from .arrays import (
    CARE,
    GATE,
    JUST_FALSE,
    JUST_TRUE,
    N_SITES,
    REMOVED,
    VALUE,
    Limits,
    Rows,
)
from .counting import add_input, fill, intersect


@subroutine
def is_vote(k: int, arity: int) -> int:
    return i64(1 < k < arity)


@subroutine
def may_vote(tree: np.ndarray, index: int, limits: Limits) -> bool:
    """Whether a gate may be an `at least k`."""
    return tree[index].votes_above + tree[index].votes_below < limits.max_votes


@subroutine
def append(tree: np.ndarray, parent: int, literal: int, k: int) -> int:
    index = tree[0].end
    tree[0].end += 1
    node = tree[index]
    node.parent, node.literal, node.k = parent, literal, k
    node.protected = node.locked = 0
    for site in range(N_SITES):
        node.seen_rows[site] = 0
        node.seen_gain[site] = np.inf
    return i64(index)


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
            make_constant(tree, index, i64(node.k <= 0))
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
def tidy(tree: np.ndarray, spare: np.ndarray, sizes: np.ndarray) -> None:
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
        above = tree[node.parent]
        node.level = above.level + 1 if count else -1
        node.votes_above = above.votes_above + is_vote(above.k, above.arity) if count else 0
        count += 1
        node.end, node.height, node.votes_below = count, 0, 0
        node.size = 0 if node.literal == GATE else sizes[node.literal >> 1]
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
        above.votes_below = max(above.votes_below, node.votes_below + is_vote(node.k, node.arity))
        above.size += node.size
        above.locked |= node.locked


@subroutine
def _evaluate_gate(tree: np.ndarray, index: int, sets: np.ndarray, counters: np.ndarray) -> None:
    node = tree[index]
    # Near an AND it is quicker to count the children that are false.
    needed, flip = i64(node.k), 0
    if node.k == 0 or node.arity - node.k + 1 < node.k <= node.arity:
        needed, flip = node.arity - node.k + 1, -1
    for j in range(needed + 2):
        fill(counters[j], -i64(j == 0))
    child = index + 1
    while child < node.end:
        add_input(counters, needed + 1, sets[child, VALUE], flip)
        child = tree[child].end
    intersect(sets[index, VALUE], counters[0], counters[needed], flip)
    on_true, on_false = needed + flip, needed - 1 - flip
    intersect(sets[index, JUST_TRUE], counters[on_true], counters[on_true + 1], i64(-1))
    intersect(sets[index, JUST_FALSE], counters[on_false], counters[on_false + 1], i64(-1))


@subroutine
def _find_care(
    tree: np.ndarray, index: int, sets: np.ndarray, present: np.ndarray, weight: np.ndarray
) -> None:
    """A node matters where its parent does and is on the brink of flipping with it."""
    node, own = tree[index], sets[index]
    if_true = sets[node.parent, JUST_TRUE] if index else present
    if_false = sets[node.parent, JUST_FALSE] if index else present
    true = false = just_true = just_false = spread(0)
    for word in range(0, len(weight), LANES):
        value, each = load(own[VALUE], word), load(weight, word)
        where_true = value & load(if_true, word)
        where_false = (value ^ spread(-1)) & load(if_false, word)
        store(own[CARE], word, where_true | where_false)
        true = true + popcounts(where_true) * each
        false = false + popcounts(where_false) * each
        if node.literal == GATE:
            where_true = where_true & load(own[JUST_TRUE], word)
            where_false = where_false & load(own[JUST_FALSE], word)
            store(own[JUST_TRUE], word, where_true)
            store(own[JUST_FALSE], word, where_false)
            just_true = just_true + popcounts(where_true) * each
            just_false = just_false + popcounts(where_false) * each
    node.true, node.false = add_up(true), add_up(false)
    node.just_true, node.just_false = add_up(just_true), add_up(just_false)


@subroutine
def evaluate(
    tree: np.ndarray,
    rows: Rows,
    sets: np.ndarray,
    counters: np.ndarray,
    price: np.ndarray,
    limits: Limits,
) -> None:
    """Work out each node's value, price, care set and tallies."""
    n_nodes, present, weight = tree[0].end, rows.present, rows.weight
    for index in range(n_nodes):
        node = tree[index]
        node.price = limits.gate_price * (index > 0)
        node.price += limits.vote_price * is_vote(node.k, node.arity)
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
        _find_care(tree, index, sets, present, weight)
