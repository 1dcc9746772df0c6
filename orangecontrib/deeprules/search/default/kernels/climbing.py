"""One step of improvement: the best removal if any pays, and otherwise the best addition."""

import numpy as np

from ...jit import subroutine
from .arrays import GATE, HALF, LOW, N_SITES, REPLACE, Code, Rows, Rules, Workspace
from .fitness import error_bits, slopes
from .growing import grow_term
from .sites import insert, room, site_region, site_tally, turns_off
from .trees import make_constant

# Gains below this are rounding errors.
_TINY = 1e-4


@subroutine
def prune(tree: np.ndarray, code: Code, rules: Rules) -> bool:
    """Make the best removal or change of a k, if it pays or the tree is past a limit."""
    root = tree[0]
    now = error_bits(code, root.true)
    too_deep = root.height > rules.max_depth
    must = too_deep or root.size > rules.max_size
    best, best_index, best_move = -np.inf if must else _TINY, 0, 0
    for index in range(1, root.end):
        node = tree[index]
        if too_deep and node.level <= rules.max_depth:
            continue
        # The moves: make it false, make it true, raise its k, lower its k.
        for move in range(4):
            if move < 2:
                above = tree[node.parent]
                possible = not node.protected and (node.literal != GATE or not must)
                possible = possible and (above.k > 1 if move else above.k < above.arity)
                possible = possible or (above.arity == 1 and not node.protected and (node.literal != GATE or not must)) or (must and above.arity == 1 and node.literal != GATE)
                change, refund = node.false if move else -node.true, node.price
                if above.arity == 2:
                    refund += rules.gate_price
            else:
                k = node.k + 1 if move == 2 else node.k - 1
                possible = node.literal == GATE and 1 <= k <= node.arity and not must
                possible = possible and (node.arity == 2 or (rules.at_least and node.arity <= 24))
                change, refund = -node.just_true if move == 2 else node.just_false, 0.0
            if possible:
                gain = now - error_bits(code, root.true + change) + refund
                if gain > best:
                    best, best_index, best_move = gain, index, move
    if best_index == 0:
        return False
    if best_move < 2:
        make_constant(tree, best_index, best_move)
    else:
        tree[best_index].k += 1 if best_move == 2 else -1
    return True


@subroutine
def _estimate_gains(
    tree: np.ndarray, hope: np.ndarray, rules: Rules, saved: float, lost: float
) -> None:
    """What each site may gain: what it did when last searched, and a part of its change since."""
    for index in range(tree[0].end):
        node = tree[index]
        for site in range(N_SITES):
            estimate = -np.inf
            if room(tree, index, site, rules) > 0:
                now, then = site_tally(tree, index, site), node.seen_rows[site]
                change = saved * abs((now >> HALF) - (then >> HALF))
                change += lost * abs((now & LOW) - (then & LOW))
                seen = (now >> HALF) * saved + (now & LOW) * lost + 1e-9
                estimate = node.seen_gain[site] + rules.optimism * change / seen * rules.condition_price
                more_good = lost * ((now & LOW) - (then & LOW)) if turns_off(site) else saved * ((now >> HALF) - (then >> HALF))
                estimate += 0.5 * max(more_good, 0.0)
            hope[index * N_SITES + site] = estimate


@subroutine
def extend(rows: Rows, code: Code, rules: Rules, work: Workspace) -> bool:
    """Make the best addition or replacement, if it pays. Sites are searched by falling hope."""
    tree, hope, picked = work.tree, work.hope, work.picked
    covered = tree[0].true
    now = error_bits(code, covered)
    saved, lost = slopes(code, covered)
    _estimate_gains(tree, hope, rules, saved, lost)
    best, best_place, best_length = _TINY, 0, 0
    while True:
        place, highest = -1, best
        for other in range(tree[0].end * N_SITES):
            if hope[other] > highest:
                place, highest = other, hope[other]
        if place < 0:
            break
        hope[place] = -np.inf
        index, site = place // N_SITES, place % N_SITES
        node, off = tree[index], turns_off(site)
        base, bar = covered, now
        longest = min(room(tree, index, site, rules), rules.longest_term)
        if site == REPLACE:
            base, bar, longest = covered - node.true, now + node.price, min(longest, node.size)
        elif site < REPLACE and node.k != (node.arity if off else 1) or (site < REPLACE and node.literal != GATE):
            bar -= rules.gate_price
        site_region(work.sets, index, site, work.region)
        good_bits, bad_bits = (lost, saved) if off else (saved, lost)
        cost, length = grow_term(
            rows, code, rules, work, base, off, longest, np.int64(0), good_bits, bad_bits, bar
        )
        gain = bar - cost
        node.seen_rows[site] = site_tally(tree, index, site)
        node.seen_gain[site] = max(gain, -rules.condition_price)
        if site == REPLACE and gain <= _TINY:
            node.seen_gain[site] = min(gain, -0.3 * rules.condition_price) if length else -rules.condition_price
        if gain > best:
            best, best_place, best_length = gain, place, length
            for position in range(length):
                picked[1, position] = picked[0, position]
    if best_length:
        index, site = best_place // N_SITES, best_place % N_SITES
        insert(tree, index, site, picked[1], best_length, best_length)
    return best_length > 0
