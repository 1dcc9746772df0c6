"""Making one child: vary a parent, then improve it until no step pays."""

import numpy as np

from ...jit import i64, kernel, subroutine
from .arrays import RANDOM, VALUE, WORK, Code, Rows, Rules, Workspace
from .climbing import extend, prune
from .counting import intersect
from .fitness import error_bits
from .trees import evaluate, tidy
from .variation import cross, drop, graft, pick_subtree, sprout

# What to do to the parent. The genetic operators, from CROSS on, are followed by IMPROVE.
EVALUATE, PRUNE, IMPROVE, CROSS, DROP, SPROUT, VOTE = range(7)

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
    for index in range(len(source)):
        target[index] = source[index]
    target[0].end = len(source)


@kernel
def breed(
    rows: Rows,
    code: Code,
    rules: Rules,
    prices: np.ndarray,
    work: Workspace,
    parent: np.ndarray,
    donor: np.ndarray,
    operation: int,
    seed: int,
) -> tuple[int, float, float, int, int, int, bool]:
    """Leave a child in `work.tree`.

    Return its number of nodes, error bits, price, tally, size and depth, and whether it is
    finished. If not, PRUNE or IMPROVE goes on with it.
    """
    tree, state = work.tree, work.state
    state[RANDOM], state[WORK] = seed, 0
    _copy_prices(prices[parent[0].dual], work.price)
    _copy_tree(parent, tree)
    stage, top = _VARYING if operation > CROSS else _CLIMBING, 0
    if operation == CROSS and len(donor) > 1:
        stage, top = _LOADING, pick_subtree(donor, state)
        tree[0].end, tree[0].k = 1, 1
        graft(tree, i64(0), donor, top)
    # One loop holds all stages, as each further call of a subroutine takes time to compile.
    while True:
        tidy(tree, work.spare)
        evaluate(tree, rows, work.sets, work.counters, work.price, rules.gate_price)
        state[WORK] += 8 * tree[0].end * (len(rows.present) + 32)
        finished = operation == EVALUATE or state[WORK] <= _WORK_PER_CALL
        if stage == _LOADING:
            value = work.sets[0, VALUE]
            intersect(work.sets[len(work.sets) - 1, VALUE], value, value, i64(0))
            _copy_tree(parent, tree)
            stage = _VARYING
        elif stage == _VARYING:
            if operation == CROSS:
                cross(rows, code, rules, work, donor, top)
            elif operation == DROP:
                drop(work)
            else:
                sprout(rows, code, rules, work, operation == VOTE)
            stage = _SETTLING
        elif operation == EVALUATE or (stage == _CLIMBING and not finished):
            break
        elif prune(tree, code, rules):
            continue
        elif operation == PRUNE or not finished or not extend(rows, code, rules, work):
            if stage == _CLIMBING:
                break
            for index in range(tree[0].end):
                tree[index].protected = 0
            _copy_prices(prices[parent[0].dual], work.price)
            stage = _CLIMBING
    root = tree[0]
    errors = error_bits(code, root.true)
    return root.end, errors, root.price, root.true, root.size, root.height, finished
