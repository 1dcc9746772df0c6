"""Making one child: vary a parent, then improve it until no step pays."""

import numpy as np

from ...jit import kernel, subroutine
from .arrays import RANDOM, VALUE, WORK, Code, Rows, Rules, Workspace
from .climbing import extend, prune
from .counting import intersect
from .fitness import error_bits
from .trees import evaluate, tidy
from .variation import cross, drop, graft, relax, sprout, uniform

# What to do to the parent.
EVALUATE, PRUNE, IMPROVE, CROSS, DROP, SPROUT, VOTE, RELAX = range(8)

# Words to read, some tens of milliseconds' worth, before Python gets a chance to cancel.
_WORK_PER_CALL = 1 << 27


@subroutine
def _copy_prices(source: np.ndarray, target: np.ndarray) -> None:
    for negated in range(2):
        for condition in range(target.shape[1]):
            target[negated, condition] = source[negated, condition]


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
) -> tuple[int, float, float, int, bool]:
    """Leave a child in `work.tree`. Return its number of nodes, error bits, price and tally, and
    whether it is finished; if not, IMPROVE goes on with it."""
    tree, state = work.tree, work.state
    state[RANDOM], state[WORK] = seed, 0
    _copy_prices(prices[parent[0].dual], work.price)
    top = 0
    if operation == CROSS and len(donor) > 1 and len(parent) + len(donor) + 64 < len(tree):
        top = 1 + int(uniform(state) * (len(donor) - 1))
        if donor[top].size == 1 and donor[top].parent != 0:
            top = donor[top].parent
    for index in range(len(parent)):
        tree[index] = parent[index]
    tree[0].end = len(parent)
    if top:  # The donor's subtree is evaluated first, in the parent's place.
        tree[0].end, tree[0].k = 1, 1
        graft(tree, np.int64(0), donor, top)
    loading, varying, settling = top > 0, operation > IMPROVE, False
    while True:
        tidy(tree, work.spare)
        evaluate(tree, rows, work.sets, work.counters, work.price, rules.gate_price)
        state[WORK] += 8 * tree[0].end * (len(rows.present) + 32)
        if loading:
            value = work.sets[0, VALUE]
            intersect(work.sets[len(work.sets) - 1, VALUE], value, value, np.int64(0))
            for index in range(len(parent)):
                tree[index] = parent[index]
            loading = False
        elif varying:
            if operation == DROP:
                drop(work)
            elif operation == RELAX:
                relax(work, rules)
            elif operation != CROSS:
                sprout(rows, code, rules, work, operation == VOTE)
            elif top:
                cross(rows, code, rules, work, donor, top)
            varying, settling = False, True
        elif operation == EVALUATE or state[WORK] > _WORK_PER_CALL and not settling:
            break
        elif prune(tree, code, rules):
            pass
        elif operation == PRUNE or state[WORK] > _WORK_PER_CALL or not extend(rows, code, rules, work):
            if not settling:
                break
            settling = False
            for index in range(tree[0].end):
                tree[index].protected = 0
            _copy_prices(prices[parent[0].dual], work.price)
    root = tree[0]
    finished = operation == EVALUATE or state[WORK] <= _WORK_PER_CALL
    return np.int64(root.end), error_bits(code, root.true), root.price, root.true, np.int64(root.size), np.int64(root.height), finished
