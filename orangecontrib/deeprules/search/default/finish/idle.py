"""Dropping the branches, conditions and items that change no training row's branch.

Parts are found one after another, so a later one may leave some of an earlier one nothing to do.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ....logic.evaluate import Truth
from ....logic.formula import (
    ALWAYS,
    NEVER,
    Formula,
    Operator,
    Score,
    Total,
    count_conditions,
    distinct_nodes,
    operator,
    scores,
)
from ....logic.rewrite.simplify import flatten
from ....logic.rewrite.transform import transform
from ....logic.rules import route

#: Of a large table, so many rows are looked at first.
_GLANCE = 20_000
#: Beyond any total.
_FAR = 2**30

Formulas = tuple[Formula, ...]
#: An operator or a score, and what may take its place. A score's totals then fall by the number.
Edit = tuple[Formula | Score, Formula | Score, int]


def without_idle(formulas: Formulas, truth: Truth, locked: Collection[Formula]) -> Formulas:
    """Formulas that part the rows in the same way, and still hold the `locked` ones."""
    if len(truth.frame) > 2 * _GLANCE:
        # What has an effect on some of the rows has one on all.
        some = truth.frame.take(np.linspace(0, len(truth.frame) - 1, _GLANCE, dtype=np.intp))
        if without_idle(formulas, Truth(some, truth.typical.items()), locked) == formulas:
            return formulas

    taken = route(formulas, truth)
    used = np.flatnonzero(np.bincount(taken))
    # The last branch with rows takes all that reach it, and so needs no formula.
    if len(used) <= len(formulas) and _holds(kept := [formulas[i] for i in used[:-1]], locked):
        formulas, taken = tuple(kept), np.searchsorted(used, taken)

    while True:
        size = count_conditions(*formulas, as_named=True)
        options = (each for edit in _edits(formulas, truth) for each in _edited(formulas, edit))
        for option in options:
            is_allowed = count_conditions(*option, as_named=True) < size and _holds(option, locked)
            if is_allowed and np.array_equal(route(option, truth), taken):
                formulas = option
                break
        else:
            return formulas


def _holds(formulas: Sequence[Formula], locked: Collection[Formula]) -> bool:
    return not locked or set(locked) <= set(distinct_nodes(*formulas))


def _edits(formulas: Formulas, truth: Truth) -> Iterator[Edit]:
    """Leave out each part that is constant on the rows where it decides.

    A part with several uses is judged one use at a time, so an edit has yet to be checked.
    """
    for score in scores(*formulas):
        if len(set(score.items)) < len(score.items):
            yield score, _merged(score), 0

    nowhere = np.zeros(len(truth.frame), bool)
    care: dict[Formula, np.ndarray] = {}
    waiting = ~nowhere
    for formula in formulas:
        care[formula] = care.get(formula, nowhere) | waiting
        waiting = waiting & ~truth(formula)

    nodes = distinct_nodes(*formulas)
    totals = [node for node in nodes if isinstance(node, Total)]
    for node in reversed(nodes):
        if isinstance(node, Operator):
            deciding = zip(node.children, _deciding_children(node, care[node], truth), strict=True)
        elif isinstance(node, Total):
            own = [total for total in totals if total.score == node.score]
            if node is not own[0]:
                continue
            deciding = zip(node.score.items, _deciding_items(own, care, truth), strict=True)
        else:
            continue
        for index, (part, rows) in enumerate(deciding):
            care[part] = care[part] | rows if part in care else rows
            n_true = np.count_nonzero(rows & truth(part))
            if not n_true:
                yield _without(node, index, False)
            if n_true == np.count_nonzero(rows):
                yield _without(node, index, True)


def _deciding_children(node: Operator, care: np.ndarray, truth: Truth) -> Iterator[np.ndarray]:
    """For each child, the rows of `care` on which the operator turns if the child does."""
    n_true = np.zeros(len(care), np.min_scalar_type(len(node.children)))
    for child in node.children:
        n_true += truth(child).view(np.uint8)
    for child in node.children:
        yield care & (n_true - truth(child).view(np.uint8) == node.k - 1)


def _deciding_items(
    totals: Sequence[Total], care: dict[Formula, np.ndarray], truth: Truth
) -> Iterator[np.ndarray]:
    """For each item of one score, the rows on which any of its totals turns if the item does."""
    score = totals[0].score
    points = truth.points(score)
    # Each cut lies just below a total that it lets pass.
    cuts = [(each.least, care[each]) for each in totals if each.least is not None]
    cuts += [(each.most + 1, care[each]) for each in totals if each.most is not None]
    # Only a row's nearest cuts matter: the one that it has reached, and the next.
    reached, ahead = np.full((2, len(points)), [[-_FAR], [_FAR]], np.int32)
    for cut, rows in sorted(cuts, key=lambda each: each[0]):
        is_above = points >= cut
        np.putmask(reached, rows & is_above, cut)
        np.putmask(ahead, rows & ~is_above & (ahead == _FAR), cut)
    to_spare, lacking = points - reached, ahead - points
    for item, own in zip(score.items, score.points, strict=True):
        would_fall = truth(item) == (own > 0)
        yield (would_fall & (to_spare < abs(own))) | (~would_fall & (lacking <= abs(own)))


def _merged(score: Score) -> Score:
    """With each item once, for all of its points."""
    points: Counter[Formula] = Counter()
    for item, own in zip(score.items, score.points, strict=True):
        points[item] += own
    items = tuple(item for item in points if points[item])
    return Score(score.name, items, tuple(points[item] for item in items))


def _without(node: Operator | Total, index: int, is_true: bool) -> Edit:
    def others(each: tuple) -> tuple:
        return each[:index] + each[index + 1 :]

    if not isinstance(node, Total):
        return node, operator(node.k - is_true, others(node.children)), 0
    score = node.score
    shorter = Score(score.name, others(score.items), others(score.points))
    return score, shorter, score.points[index] * is_true


def _edited(formulas: Formulas, edit: Edit) -> Iterator[Formulas]:
    """The formulas after an edit, and the same unflattened, as flattening may undo sharing."""
    old, new, fall = edit

    def change(node: Formula, rebuilt: Formula) -> Formula:
        if isinstance(new, Score):
            if not (isinstance(node, Total) and node.score == old):
                return rebuilt
            least, most = (None if n is None else n - fall for n in (node.least, node.most))
            return Total(new, least, most)
        return new if node == old else rebuilt

    if new not in (ALWAYS, NEVER) and not (isinstance(new, Score) and len(new.items) < 2):
        edited = transform(formulas, change)
        yield tuple(map(flatten, edited))
        yield edited
