"""One step of improvement: the best removal if any pays, and otherwise the best addition."""

import numpy as np

from ...jit import i64, subroutine
from .arrays import GATE, HALF, LOW, MAX_VOTERS, N_SITES, REPLACE, Limits, Loss, Rows, Workspace
from .fitness import error_bits, slopes
from .growing import grow_term, key_score, sort_key
from .sites import insert, merges, room, site_region, site_tally, turns_off
from .trees import is_vote, make_constant, may_vote

# Gains below this are rounding errors.
_TINY = 1e-4
# A power of two, so that dividing by it restores a price exactly.
_BAN = 2.0**12

_MAKE_FALSE, _MAKE_TRUE, _RAISE_K, _LOWER_K = range(4)


@subroutine
def _can_be_constant(tree: np.ndarray, index: int, value: int) -> bool:
    """Whether that is a move of its own: a false child of an AND is just a false AND."""
    above = tree[tree[index].parent]
    distinct = above.arity == 1 or (above.k > 1 if value else above.k < above.arity)
    return distinct and not (tree[index].protected or tree[index].locked)


@subroutine
def prune(tree: np.ndarray, loss: Loss, limits: Limits) -> bool:
    """Make the best removal or change of a k, if it pays or the tree is past a limit."""
    root = tree[0]
    now = error_bits(loss, root.true)
    too_deep, excess = root.height > limits.max_depth, root.size - limits.max_size
    too_nested = root.votes_below > limits.max_votes
    must = too_deep or too_nested or excess > 0
    best, best_index, best_move = -np.inf if must else _TINY, i64(0), i64(0)
    for index in range(1, root.end):
        node = tree[index]
        if too_deep and node.level + node.height <= limits.max_depth:
            continue
        votes = is_vote(node.k, node.arity)
        nesting = node.votes_above + votes + node.votes_below
        if too_nested and not too_deep and nesting <= limits.max_votes:
            continue
        for move in range(4):
            if move <= _MAKE_TRUE:
                possible = _can_be_constant(tree, index, move)
                change = node.false if move == _MAKE_TRUE else -node.true
                refund = node.price + limits.gate_price * (tree[node.parent].arity == 2)
            else:
                k = node.k + 1 if move == _RAISE_K else node.k - 1
                can_count = may_vote(tree, index, limits) and node.arity <= MAX_VOTERS
                possible = 1 <= k <= node.arity and (node.arity == 2 or can_count) and not must
                change = -node.just_true if move == _RAISE_K else node.just_false
                refund = limits.vote_price * (votes - (1 < k < node.arity))
            if possible:
                gain = now - error_bits(loss, root.true + change) + refund
                if excess > 0 and gain < 0:
                    gain /= min(node.size, excess)
                if gain > best:
                    best, best_index, best_move = gain, index, move
    if best_index and best_move <= _MAKE_TRUE:
        make_constant(tree, best_index, best_move)
    elif best_index:
        tree[best_index].k += 1 if best_move == _RAISE_K else -1
    return best_index > 0


@subroutine
def _list_hopes(
    tree: np.ndarray, hopes: np.ndarray, limits: Limits, saved: float, lost: float
) -> int:
    """List the sites that may gain something, and return their number.

    A site may gain what it did when last searched, and a part of its change since.
    """
    count = 0
    for index in range(i64(tree[0].end)):
        node = tree[index]
        for site in range(REPLACE + 1 if node.literal != GATE else N_SITES):
            now, then = site_tally(tree, index, site), node.seen_rows[site]
            hope = np.float64(node.seen_gain[site])
            if now != then:
                more_target = saved * ((now >> HALF) - (then >> HALF))
                more_others = lost * ((now & LOW) - (then & LOW))
                whole = saved * (now >> HALF) + lost * (now & LOW) + 1e-9
                changed = (abs(more_target) + abs(more_others)) / whole
                more_good = max(more_others if turns_off(site) else more_target, 0.0)
                hope += 2 * changed * limits.condition_price + more_good / 2
            if hope > _TINY and room(tree, index, site, limits) > 0:
                hopes[count] = sort_key(np.float32(hope), LOW - index * N_SITES - site)
                count += 1
    return count


@subroutine
def _pop_highest(keys: np.ndarray, count: int) -> int:
    highest, key = 0, keys[0]
    for index in range(1, count):
        if keys[index] > key:
            highest, key = index, keys[index]
    keys[highest] = keys[count - 1]
    return key


@subroutine
def _scale_siblings(tree: np.ndarray, index: int, site: int, price: np.ndarray, by: float) -> None:
    """Scale the prices of the conditions that a site's newcomer would stand beside."""
    if site >= REPLACE:
        gate = tree[index].parent if site == REPLACE else index
        child = gate + 1
        while child < tree[gate].end:
            literal = tree[child].literal
            if literal != GATE and child != index:
                price[literal & 1, literal >> 1] *= by
            child = tree[child].end


@subroutine
def extend(rows: Rows, loss: Loss, limits: Limits, work: Workspace) -> bool:
    """Make the best addition or replacement, if it pays. Sites are searched by falling hope."""
    tree, picked = work.tree, work.picked
    covered = tree[0].true
    now = error_bits(loss, covered)
    saved, lost = slopes(loss, covered)
    best, best_place, best_length = _TINY, i64(0), i64(0)
    for waiting in range(_list_hopes(tree, work.hopes, limits, saved, lost), 0, -1):
        hope = _pop_highest(work.hopes, waiting)
        if key_score(hope) <= best:
            break
        place = LOW - (hope & LOW)
        index, site = place // N_SITES, place % N_SITES
        node, off = tree[index], turns_off(site)
        base, bar = covered, now
        longest = min(room(tree, index, site, limits), limits.longest_term)
        if site == REPLACE:
            base, bar, longest = covered - node.true, now + node.price, min(longest, node.size)
        elif site < REPLACE and not merges(tree, index, site):
            bar -= limits.gate_price
        elif site > REPLACE and index and not is_vote(node.k, node.arity):
            bar -= limits.vote_price
        free = limits.max_size - tree[0].size + node.size * (site == REPLACE)
        site_region(work.sets, index, site, work.region)
        _scale_siblings(tree, index, site, work.price, _BAN)
        cost, length = grow_term(
            rows, loss, limits, work, base, off, longest, free, i64(0), saved, lost, bar
        )
        _scale_siblings(tree, index, site, work.price, 1 / _BAN)
        gain = bar - cost
        node.seen_rows[site] = site_tally(tree, index, site)
        node.seen_gain[site] = max(gain, -limits.condition_price)
        if site == REPLACE and gain <= _TINY:  # The node found itself, which is no near miss.
            node.seen_gain[site] = min(node.seen_gain[site], -0.3 * limits.condition_price)
        if gain > best:
            best, best_place, best_length = gain, place, length
            for position in range(length):
                picked[1, position] = picked[0, position]
    if best_length:
        index, site = best_place // N_SITES, best_place % N_SITES
        insert(tree, index, site, picked[1], best_length, best_length)
    return best_length > 0
