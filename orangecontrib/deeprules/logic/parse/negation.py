"""NOT, pushed down to the conditions. The result is true of just the rows that were false."""

from collections.abc import Callable, Collection
from dataclasses import replace

from ..conditions import (
    Comparison,
    Condition,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from ..formula import And, Concept, Formula, Operator, Or, Total, operator
from ..rewrite.transform import join, spliced


class Negation:
    """`is_filled` tells whether a column's blanks stand for a value. `taken` are names in use."""

    def __init__(self, is_filled: Callable[[str], bool], taken: Collection[str]) -> None:
        self._is_filled, self._taken = is_filled, set(taken)
        self._known: dict[Formula, Formula] = {}

    def __call__(self, formula: Formula) -> Formula:
        if formula not in self._known:
            self._known[formula] = opposite = self._opposite(formula)
            self._known.setdefault(opposite, formula)
        return self._known[formula]

    def _opposite(self, formula: Formula) -> Formula:
        if isinstance(formula, Operator):
            children = [self(child) for child in formula.children]
            if isinstance(formula, And | Or):
                return join(spliced(children, isinstance(formula, Or)), isinstance(formula, Or))
            return operator(len(children) - formula.k + 1, children)
        if isinstance(formula, Concept):
            name = f"not {formula.name}"
            while name in self._taken:
                name += "'"
            self._taken.add(name)
            return Concept(name, self(formula.body))
        if isinstance(formula, Total):
            score, least, most = formula.score, formula.least, formula.most
            below: list[Formula] = [] if least is None else [Total(score, most=least - 1)]
            return join(below + ([] if most is None else [Total(score, least=most + 1)]), False)
        if isinstance(formula, Missing):
            return replace(formula, negated=not formula.negated)
        blanks = [Missing(name) for name in formula.columns if not self._is_filled(name)]
        return join([*_other_values(formula), *blanks], False)


def _other_values(condition: Condition) -> list[Formula]:
    """Formulas for the known values that fail a condition."""
    if isinstance(condition, LabelRange):
        # A label that the order lacks fails the opposite range too, so only a set will do.
        condition = condition.as_set()
    if isinstance(condition, OneOf | SameLabel | Missing):
        return [replace(condition, negated=not condition.negated)]
    found: list[Formula] = []
    if condition.low is not None:
        found.append(replace(condition, low=None, high=condition.low))
    if condition.high is not None:
        found.append(replace(condition, low=condition.high, high=None))
    if isinstance(condition, Comparison) and condition.is_ratio:
        found.append(And(tuple(Range(name, just_under(0.0), 0.0) for name in condition.columns)))
    return found
