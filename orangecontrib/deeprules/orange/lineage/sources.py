"""Formulas over derived columns, restated exactly in the columns that the user started from."""

from collections.abc import Sequence
from functools import cache

from Orange.data import Variable

from ...logic.cells import (
    cells_formula,
    column_frame,
    label_cells,
    mentioned_labels,
    number_cells,
    thresholds,
)
from ...logic.conditions import Condition, Missing, OneOf, SameLabel
from ...logic.evaluate import Truth
from ...logic.formula import And, Formula, Or
from ...logic.rewrite.simplify import flatten
from ...logic.rewrite.transform import substitute
from .derived import derivation, lineage, source_cuts


class Sources:
    """The origins of a model's columns."""

    def __init__(self, variables: Sequence[Variable], used: Sequence[Variable]) -> None:
        self._lineages = {variable.name: lineage(variable) for variable in variables}
        # One name must not stand for two columns. Those that the model uses choose first.
        origins: dict[str, Variable] = {}
        for group in (used, variables):
            chains = [self._lineages[variable.name] for variable in group]
            for chain in sorted(chains, key=len):
                if origins.setdefault(chain[-1].name, chain[-1]) != chain[-1]:
                    del chain[1:]
        self.restate = cache(self._restate)

    def origin(self, column: str) -> Variable:
        """The column that restated formulas name instead. It may itself be a derived one."""
        return self._lineages[column][-1]

    def origins(self, variables: Sequence[Variable]) -> list[Variable]:
        found = (self.origin(variable.name) for variable in variables)
        return list({origin.name: origin for origin in found}.values())

    def _restate(self, condition: Condition) -> Formula:
        if isinstance(condition, SameLabel):
            return flatten(self._restate_comparison(condition))
        formula: Formula = condition
        for variable in self._lineages[condition.column][:-1]:
            (formula,) = substitute([formula], lambda each: _step_back(each, variable))  # noqa: B023
        return formula

    def _restate_comparison(self, condition: SameLabel) -> Formula:
        """Spell out the labels that preprocessing moves, and compare the origins for the rest."""
        left, right, negated = condition.column, condition.other, condition.negated
        if not self._keeps_labels(right):
            left, right = right, left
        origins = self.origin(left).name, self.origin(right).name
        is_open = self._keeps_labels(left)
        labels = self._moved_labels(left, right) if is_open else self._lineages[left][0].values
        cases = tuple(
            And((self.restate(OneOf(left, (x,))), self.restate(OneOf(right, (x,), negated))))
            for x in labels
        )
        if not is_open:
            return Or(cases)
        rest: Formula = SameLabel(*origins, negated)
        if not labels:
            return rest
        if negated:
            known = self.restate(Missing(right, negated=True))
            rest = And((Or((rest, Missing(origins[1]))), known))
        return Or((And((rest, OneOf(origins[0], labels, negated=True))), *cases))

    def _keeps_labels(self, column: str) -> bool:
        """Whether a label that was not seen in training gets through to the column."""
        return all(variable.is_discrete for variable in self._lineages[column])

    def _moved_labels(self, *columns: str) -> tuple[str, ...]:
        moved = (
            label
            for column in columns
            for variable in self._lineages[column]
            for label in variable.values
            if self.restate(OneOf(column, (label,))) != OneOf(self.origin(column).name, (label,))
        )
        return tuple(dict.fromkeys(moved))


def _step_back(condition: Condition, variable: Variable) -> Formula:
    """A condition on a derived variable, as a formula on its immediate source."""
    source, cuts = variable.compute_value.variable, thresholds([condition])
    if source.is_discrete:
        own = variable.values if variable.is_discrete else ()
        cells = label_cells(source.name, [*source.values, *own, *mentioned_labels([condition])])
    else:
        cells = number_cells(source.name, source_cuts(variable, cuts), source.is_time)
    meaning, derive = derivation(variable, cells.attributes[0], cuts)
    derived = column_frame(meaning, derive(cells.column(source.name)))
    return cells_formula(cells, Truth(derived)(condition))
