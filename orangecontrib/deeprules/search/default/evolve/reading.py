"""Among formulas that say the same, the one that reads best."""

import math
from collections.abc import Callable
from itertools import combinations, pairwise

import numpy as np

from ....logic.conditions import Condition
from ....logic.formula import And, AtLeast, Formula, Or, count_conditions, operator, parts
from ....logic.rewrite.simplify import flatten
from ....logic.rewrite.transform import join, operands, transform

#: An `at least k` is spelled out if that takes no more terms than this.
_MOST_TERMS = 20

RowsOf = Callable[[Formula], np.ndarray]


def count_negations(formula: Formula) -> int:
    return getattr(formula, "negated", False) + sum(map(count_negations, parts(formula)))


def brevity(formula: Formula) -> tuple[int, int]:
    """A key by which the formula that reads best comes first."""
    return count_conditions(formula), count_negations(formula)


def spelled_out(formula: Formula) -> Formula:
    """The formula with each small `at least k` as an OR of ANDs."""

    def spelled(_: Formula, node: Formula) -> Formula:
        if not isinstance(node, AtLeast) or math.comb(len(node.children), node.k) > _MOST_TERMS:
            return node
        return Or(tuple(And(term) for term in combinations(node.children, node.k)))

    return transform([formula], spelled)[0]


def gathered(formula: Formula) -> Formula:
    """An OR of ANDs, or the reverse, with the terms that pick any k of some parts as one vote.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> vote = AtLeast(2, (Range("x", 1), Range("y", 1), Range("z", 1)))
    >>> gathered(spelled_out(vote)) == vote
    True
    """
    if not isinstance(formula, And | Or):
        return formula
    is_and = isinstance(formula, And)
    groups: list[tuple[dict[Formula, None], list[Formula]]] = []
    for term in formula.children:
        voters, terms = dict.fromkeys(operands(term, not is_and)), [term]
        for group in [group for group in groups if not group[0].keys().isdisjoint(voters)]:
            groups.remove(group)
            voters, terms = group[0] | voters, group[1] + terms
        groups.append((voters, terms))
    children = []
    for voters, terms in groups:
        picks = {frozenset(operands(term, not is_and)) for term in terms}
        k = len(next(iter(picks)))
        if all(len(pick) == k for pick in picks) and len(picks) == math.comb(len(voters), k) > 1:
            terms = [operator(len(voters) - k + 1 if is_and else k, voters)]
        children += terms
    return join(children, is_and)


def undisguised(formula: Formula, rows_of: RowsOf) -> Formula:
    """The formula without counting that is an AND, an OR or an interval on the given rows.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> rows = {Range("x", 1): 0b011011, Range("x", None, 5): 0b110110, Range("z", 0): 0b111000}
    >>> plain = undisguised(AtLeast(2, tuple(rows)), lambda part: np.array([rows[part]]))
    >>> plain == Or((Range("z", 0), And((Range("x", 1), Range("x", None, 5)))))
    True
    """
    return flatten(transform([formula], lambda _, node: _plainer(node, rows_of))[0])


def _plainer(node: Formula, rows_of: RowsOf) -> Formula:
    if not isinstance(node, AtLeast):
        return node
    k, voters = node.k, list(node.children)
    bits = [rows_of(voter) for voter in voters]
    at_least = [np.bitwise_or.reduce(bits)] + [0 * bits[0]] * k
    for own in bits:
        at_least[1:] = [more | (own & fewer) for fewer, more in pairwise(at_least)]
    for index, own in enumerate(bits):
        rest = voters[:index] + voters[index + 1 :]
        if not (at_least[k] & ~own).any():
            return And((voters[index], _plainer(operator(k - 1, rest), rows_of)))
        if not (own & ~at_least[k]).any():
            return Or((voters[index], _plainer(operator(k, rest), rows_of)))
    for (i, first), (j, second) in combinations(enumerate(voters), 2):
        if isinstance(first, Condition) and first.columns == getattr(second, "columns", None):
            # Of two that never both fail, one is a free vote. Two that never both hold share one.
            is_interval = not (at_least[0] & ~(bits[i] | bits[j])).any()
            if is_interval or not (bits[i] & bits[j]).any():
                rest = [voter for n, voter in enumerate(voters) if n not in (i, j)]
                merged = join([first, second], is_interval)
                return _plainer(operator(k - is_interval, [merged, *rest]), rows_of)
    return node
