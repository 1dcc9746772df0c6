"""The genetic operators. Each edits an evaluated tree, for better or worse."""

import numpy as np

from ...jit import i64, popcount, subroutine
from .arrays import (
    FORBIDDEN,
    GATE,
    HALF,
    LOW,
    N_SITES,
    RANDOM,
    REPLACE,
    Limits,
    Loss,
    Rows,
    Workspace,
)
from .counting import tally
from .fitness import error_bits, slopes
from .growing import grow_term, grow_vote
from .sites import insert, open_site, room, site_region, site_tally, turns_off
from .trees import append, make_constant


@subroutine
def uniform(state: np.ndarray) -> float:
    """A random number in [0, 1), from the high bits of a 64-bit congruential generator."""
    state[RANDOM] = state[RANDOM] * 6364136223846793005 + 1442695040888963407
    return ((state[RANDOM] >> 24) & ((1 << 40) - 1)) / (1 << 40)


@subroutine
def pick_subtree(donor: np.ndarray, state: np.ndarray) -> int:
    """A random gate. Single conditions are not worth crossing, as every step tries them all."""
    top = 1 + int(uniform(state) * (donor[0].end - 1))
    above = i64(donor[top].parent)
    return above if donor[top].literal != GATE and above != 0 else top


@subroutine
def graft(tree: np.ndarray, parent: int, donor: np.ndarray, top: int) -> int:
    """Copy the donor's subtree at `top` under `parent`, and return its node."""
    first = i64(tree[0].end)
    for index in range(top, donor[top].end):
        above = parent if index == top else donor[index].parent - top + first
        append(tree, above, i64(donor[index].literal), i64(donor[index].k))
    return first


@subroutine
def cross(
    rows: Rows, loss: Loss, limits: Limits, work: Workspace, donor: np.ndarray, top: int
) -> None:
    """Join the donor's subtree, whose value is in the last set, where it does most good."""
    tree, value = work.tree, work.sets[len(work.sets) - 1, 0]
    best, best_index, best_site = np.inf, i64(0), i64(0)
    for index in range(i64(tree[0].end)):
        for site in range(N_SITES):
            if site != REPLACE and room(tree, index, site, limits) > 0:
                site_region(work.sets, index, site, work.region)
                change = tally(work.region, value, rows.weight)
                change -= site_tally(tree, index, site) * turns_off(site)
                cost = error_bits(loss, tree[0].true + change)
                if change != 0 and cost < best:
                    best, best_index, best_site = cost, index, site
    if best < np.inf:
        tree[graft(tree, open_site(tree, best_index, best_site), donor, top)].protected = 1


@subroutine
def drop(work: Workspace) -> None:
    """Remove a random subtree, and ban its conditions for a while."""
    tree = work.tree
    if tree[0].end > 1:
        index = 1 + int(uniform(work.state) * (tree[0].end - 1))
        node, above = tree[index], tree[tree[index].parent]
        value = uniform(work.state) * (above.arity - 1) < above.k - 1
        if node.parent == 0:
            value = uniform(work.state) < 0.5
        banned = tree[index + int(uniform(work.state) * (node.end - index))].literal
        if banned != GATE:
            work.price[banned & 1, banned >> 1] *= 3
        if not node.locked:
            make_constant(tree, index, i64(value))


@subroutine
def _random_site(work: Workspace, limits: Limits, replace: bool) -> int:
    """A site, the likelier the more wrong rows it could put right; -1 if there is none."""
    tree, chosen, total = work.tree, -1, 0.0
    for index in range(i64(tree[0].end)):
        for site in range(N_SITES):
            if (replace or site != REPLACE) and room(tree, index, site, limits) > 1:
                count = site_tally(tree, index, site)
                chance = float(count & LOW if turns_off(site) else count >> HALF)
                if site == REPLACE:
                    chance = float((tree[index].false >> HALF) + (tree[index].true & LOW))
                    chance *= tree[index].literal == GATE
                total += chance
                if uniform(work.state) * total < chance:
                    chosen = index * N_SITES + site
    return chosen


@subroutine
def _random_literal(rows: Rows, loss: Loss, work: Workspace, off: int) -> int:
    """A literal that holds for a random good row of the region, and for few rows besides."""
    region, seed, total = work.region, 0, 0.0
    for word in range(len(region)):
        if (rows.weight[word] > LOW) != off and region[word]:
            total += popcount(region[word])
            if uniform(work.state) * total < popcount(region[word]):
                seed = word
    bit = int(uniform(work.state) * 64)
    while not (region[seed] >> bit) & 1:
        bit = (bit + 1) & 63
    best, best_share = -1, np.inf
    for _ in range(12):
        condition = int(uniform(work.state) * len(rows.by_condition))
        negated = 1 - ((rows.by_condition[condition, seed] >> bit) & 1)
        if work.price[negated ^ off, condition] < FORBIDDEN:
            kept = tally(region, rows.by_condition[condition], rows.weight)
            if negated:
                kept = tally(region, region, rows.weight) - kept
            good, bad = (kept & LOW, kept >> HALF) if off else (kept >> HALF, kept & LOW)
            share = (bad + 1 / loss.unit) / good
            if share < best_share:
                best, best_share = 2 * condition + negated, share
    return best


@subroutine
def sprout(rows: Rows, loss: Loss, limits: Limits, work: Workspace, vote: bool) -> None:
    """Grow a vote, or a term with a random start, at a random site."""
    tree = work.tree
    place = _random_site(work, limits, vote)
    if place < 0:
        return
    index, site = place // N_SITES, place % N_SITES
    off, longest = turns_off(site), room(tree, index, site, limits)
    base = tree[0].true - tree[index].true * (site == REPLACE)
    site_region(work.sets, index, site, work.region)
    if vote:
        longest = min(longest, 16)
        length, k = grow_vote(rows, loss, work, base, off, longest, uniform(work.state))
    else:
        work.picked[0, 0] = _random_literal(rows, loss, work, off)
        if work.picked[0, 0] < 0:
            return
        saved, lost = slopes(loss, base)
        free, longest = longest, min(longest, limits.longest_term + 1)
        length = k = grow_term(
            rows, loss, limits, work, base, off, longest, free, i64(1), saved, lost, np.inf
        )[1]
    if length:
        tree[insert(tree, index, site, work.picked[0], length, k)].protected = 1
