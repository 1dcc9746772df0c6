"""Rewriting a formula more briefly, without changing its truth on any row."""

import math
from collections.abc import Collection
from dataclasses import replace

from ..conditions import Comparison, Missing, OneOf, Range
from ..formula import (
    ALWAYS,
    NEVER,
    And,
    AtLeast,
    Formula,
    Operator,
    distinct_nodes,
    operator,
    parts,
    with_parts,
)
from .transform import join, operands, spliced, unify


def simplify(formula: Formula, kept: Collection[Formula] = ()) -> Formula:
    """Flatten, drop constants, repeats and absorbed parts, and merge sets and intervals.

    A formula that holds any of the `kept` ones stays as it is.
    """
    if kept and not set(unify(list(kept))).isdisjoint(distinct_nodes(formula)):
        return formula
    # A merged condition may merge again, or make two parts equal.
    while (shorter := _rewrite(unify((formula,))[0], merge=True)) != formula:
        formula = shorter
    return formula


def flatten(formula: Formula) -> Formula:
    """One pass of `simplify` that leaves each condition as it is."""
    return _rewrite(formula, merge=False)


def _rewrite(formula: Formula, merge: bool) -> Formula:
    children = [_rewrite(part, merge) for part in parts(formula)]
    if not isinstance(formula, Operator):
        return with_parts(formula, children)
    k = formula.k - children.count(ALWAYS)
    children = [child for child in children if child not in (ALWAYS, NEVER)]
    node = operator(k, children)
    if len(children) < 2 or isinstance(node, AtLeast) or node in (ALWAYS, NEVER):
        return node

    is_and = isinstance(node, And)
    children = _unabsorbed(spliced(children, is_and), is_and)
    return join(_merged(children, is_and) if merge else children, is_and)


def _unabsorbed(children: list[Formula], is_and: bool) -> list[Formula]:
    """`a OR (a AND b)` is `a`, and so is its dual."""
    terms: dict[frozenset[Formula], Formula] = {}
    for child in children:
        terms.setdefault(frozenset(operands(child, not is_and)), child)
    return [child for term, child in terms.items() if not any(other < term for other in terms)]


def _merged(children: list[Formula], is_and: bool) -> list[Formula]:
    result: list[Formula] = []
    for child in children:
        for index, earlier in enumerate(
            result if isinstance(child, OneOf | Range | Comparison) else ()
        ):
            both = merge_conditions(earlier, child, is_and)
            if both is not None:
                result[index] = both
                break
        else:
            result.append(child)
    return result


def merge_conditions(first: Formula, second: Formula, is_and: bool) -> Formula | None:
    """One condition, or NEVER, that says what the AND or the OR of two does, if there is one."""
    if isinstance(first, OneOf) and isinstance(second, OneOf) and first.column == second.column:
        return _merge_sets(first, second, is_and)
    if isinstance(first, Range) and isinstance(second, Range) and first.column == second.column:
        return _merge_ranges(first, second, is_and)
    if is_and and isinstance(first, Comparison) and isinstance(second, Comparison):
        is_alike = replace(second, low=first.low, high=first.high) == first
        return _merge_ranges(first, second, is_and) if is_alike else None
    return None


def _merge_sets(first: OneOf, second: OneOf, is_and: bool) -> Formula | None:
    combine = all if is_and else any
    # What holds for a label that neither lists decides whether the result is negated.
    negated = combine((first.negated, second.negated))
    labels = tuple(
        label
        for label in dict.fromkeys(first.labels + second.labels)
        if combine((label in side.labels) != side.negated for side in (first, second)) != negated
    )
    if labels:
        return OneOf(first.column, labels, negated)
    return Missing(first.column, negated=True) if negated else NEVER


def _merge_ranges(
    first: Range | Comparison, second: Range | Comparison, is_and: bool
) -> Formula | None:
    lows = [side.low for side in (first, second) if side.low is not None]
    highs = [side.high for side in (first, second) if side.high is not None]
    # Positive between ranges that lie apart, and zero where they touch.
    gap = max(lows, default=-math.inf) - min(highs, default=math.inf)
    if is_and and gap >= 0:
        return NEVER
    if is_and:
        return replace(first, low=max(lows, default=None), high=min(highs, default=None))
    if gap > 0:
        return None
    low, high = min(lows) if len(lows) == 2 else None, max(highs) if len(highs) == 2 else None
    if low is None and high is None:
        return Missing(first.column, negated=True)
    return replace(first, low=low, high=high)
