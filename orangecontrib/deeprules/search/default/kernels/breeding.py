"""Making children: vary a parent, then improve it until no step pays."""

import numpy as np

from ...jit import fetch_add, i64, inlined, kernel, subroutine
from .arrays import RANDOM, VALUE, WORK, JobBatch, Limits, Loss, Rows, Workspace
from .climbing import extend, prune
from .counting import intersect
from .fitness import error_bits
from .trees import evaluate, tidy
from .variation import cross, drop, graft, pick_subtree, sprout

# What to do to the parent. The genetic operators, from CROSS on, are followed by IMPROVE. CROSS
# takes a random part of the donor, and ADOPT all of it.
EVALUATE, PRUNE, IMPROVE, CROSS, ADOPT, DROP, SPROUT, VOTE = range(8)

# The stages of one call. The donor's subtree is evaluated first, in the parent's place. While a
# variation settles, what it put in is protected and what it took out is dear.
_LOADING, _VARYING, _SETTLING, _CLIMBING = range(4)

# Words to read, some tens of milliseconds' worth, before Python gets a chance to cancel.
_WORK_PER_CALL = 1 << 28


@subroutine
def _copy_prices(source: np.ndarray, target: np.ndarray) -> None:
    for negated in range(2):
        for condition in range(target.shape[1]):
            target[negated, condition] = source[negated, condition]


@subroutine
def _copy_tree(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(source[0].end):
        target[index] = source[index]


@inlined
def _make_child(
    rows: Rows,
    loss: Loss,
    limits: Limits,
    prices: np.ndarray,
    work: Workspace,
    parent: np.ndarray,
    donor: np.ndarray,
    operation: int,
    seed: int,
) -> bool:
    """Leave a child in `work.tree`, and say whether it is finished or ran out of time."""
    tree, state = work.tree, work.state
    state[RANDOM], state[WORK] = seed, 0
    _copy_prices(prices[parent[0].dual], work.price)
    _copy_tree(parent, tree)
    stage, top = _VARYING if operation > ADOPT else _CLIMBING, 0
    if CROSS <= operation <= ADOPT and donor[0].end > 1:
        stage, top = _LOADING, pick_subtree(donor, state) if operation == CROSS else 1
        tree[0].end, tree[0].k = 1, 1
        graft(tree, i64(0), donor, top)
    # One loop holds all stages, as each further call of a subroutine takes time to compile.
    while True:
        tidy(tree, work.spare, rows.sizes)
        evaluate(tree, rows, work.sets, work.counters, work.price, limits)
        state[WORK] += 8 * tree[0].end * (len(rows.present) + 32)
        finished = operation == EVALUATE or state[WORK] <= _WORK_PER_CALL
        if stage == _LOADING:
            value = work.sets[0, VALUE]
            intersect(work.sets[len(work.sets) - 1, VALUE], value, value, i64(0))
            _copy_tree(parent, tree)
            stage = _VARYING
        elif stage == _VARYING:
            if operation <= ADOPT:
                cross(rows, loss, limits, work, donor, top)
            elif operation == DROP:
                drop(work)
            else:
                sprout(rows, loss, limits, work, operation == VOTE)
            stage = _SETTLING
        elif operation == EVALUATE or (stage == _CLIMBING and not finished):
            break
        elif prune(tree, loss, limits):
            continue
        elif operation == PRUNE or not finished or not extend(rows, loss, limits, work):
            if stage == _CLIMBING:
                break
            for index in range(tree[0].end):
                tree[index].protected = 0
            _copy_prices(prices[parent[0].dual], work.price)
            stage = _CLIMBING
    return finished


@kernel
def breed(
    rows: Rows,
    loss: Loss,
    limits: Limits,
    prices: np.ndarray,
    work: Workspace,
    batch: JobBatch,
) -> None:
    """Take waiting jobs, from the last, for a while. Several threads may do so at once."""
    spent = 0
    while spent <= _WORK_PER_CALL:
        job = fetch_add(batch.waiting, -1) - 1
        if job < 0:
            break
        parent, donor = batch.trees[job, 0], batch.trees[job, 1]
        operation, seed = batch.orders[job, 0], batch.orders[job, 1]
        finished = _make_child(rows, loss, limits, prices, work, parent, donor, operation, seed)
        _copy_tree(work.tree, parent)
        root, counts = parent[0], batch.counts[job]
        counts[0], counts[1], counts[2], counts[3] = root.end, root.true, root.size, root.height
        counts[4], counts[5] = work.state[WORK], finished
        batch.bits[job, 0], batch.bits[job, 1] = error_bits(loss, root.true), root.price
        spent += work.state[WORK]
