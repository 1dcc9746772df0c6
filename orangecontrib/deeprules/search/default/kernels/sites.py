"""Sites: the places in a tree where a grown subformula can go.

At each, the subformula either turns rows on where it is true, or turns them off where it is false.
For the second kind, its negation is grown, and is negated when it is put in.
"""

import numpy as np

from ...jit import i64, subroutine
from .arrays import (
    AND_WITH,
    CARE,
    GATE,
    JOIN,
    JOIN_AND_RAISE,
    JUST_FALSE,
    JUST_TRUE,
    MAX_VOTERS,
    OR_WITH,
    REPLACE,
    VALUE,
    Limits,
)
from .counting import intersect
from .trees import append, may_vote


@subroutine
def turns_off(site: int) -> int:
    return i64(site == AND_WITH or site == JOIN_AND_RAISE)  # noqa: SIM109


@subroutine
def merges(tree: np.ndarray, index: int, site: int) -> bool:
    """Whether the node already is the OR, or the AND, that a site would put above it."""
    node = tree[index]
    return node.literal == GATE and node.k == (node.arity if turns_off(site) else 1)


@subroutine
def room(tree: np.ndarray, index: int, site: int, limits: Limits) -> int:
    """How many conditions fit in a site: none if it is out of bounds or repeats another."""
    node = tree[index]
    free, below = limits.max_size - tree[0].size, 1
    if index == 0:
        exists = node.arity == 0 and site == (JOIN if node.k else JOIN_AND_RAISE)
    elif site == REPLACE:
        exists, free, below = not (node.protected or node.locked), free + node.size, 0
    elif site < REPLACE:
        repeats = node.parent != 0 and merges(tree, i64(node.parent), site)
        fits = merges(tree, index, site) or node.level + node.height < limits.max_depth
        exists = fits and not repeats
    else:
        exists = may_vote(tree, index, limits) and 0 < node.arity < MAX_VOTERS
        exists = exists and not merges(tree, index, site)
    if not exists:
        return 0
    return min(free, MAX_VOTERS if node.level + below < limits.max_depth else 1)


@subroutine
def site_tally(tree: np.ndarray, index: int, site: int) -> int:
    """The tally of the rows that a site decides."""
    node = tree[index]
    if site == OR_WITH:
        return node.false
    if site == AND_WITH:
        return node.true
    if site == REPLACE:
        return node.true + node.false
    return node.just_false if site == JOIN else node.just_true


@subroutine
def site_region(sets: np.ndarray, index: int, site: int, region: np.ndarray) -> None:
    """The rows that a site decides."""
    kind = VALUE
    if site == REPLACE:
        kind = CARE
    elif site >= JOIN:
        kind = JUST_FALSE if site == JOIN else JUST_TRUE
    intersect(region, sets[index, CARE], sets[index, kind], -i64(site == OR_WITH))


@subroutine
def open_site(tree: np.ndarray, index: int, site: int) -> int:
    """Make room for one more child at a site, and return the gate that expects it."""
    node = tree[index]
    if site >= JOIN:
        node.k += turns_off(site)
        return index
    gate = append(tree, i64(node.parent), i64(GATE), 1 + turns_off(site))
    node.parent = -1 if site == REPLACE else gate
    return gate


@subroutine
def insert(
    tree: np.ndarray, index: int, site: int, literals: np.ndarray, length: int, k: int
) -> int:
    """Put `at least k` of the first `length` literals in a site, and return its node."""
    negate = turns_off(site)
    parent = open_site(tree, index, site)
    if length > 1:
        parent = append(tree, parent, i64(GATE), length - k + 1 if negate else k)
    for position in range(length):
        leaf = append(tree, parent, literals[position] ^ negate, i64(0))
    return parent if length > 1 else leaf
