"""A model's intermediate concepts as columns, for any other learner or plot."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.data.util import get_unique_names

from ..core.parameters import check_type
from ..formats.json.nodes import read_nodes, write_nodes
from ..formats.json.versions import VERSION, check_version
from ..logic.evaluate import Truth
from ..logic.formula import Formula, Operator, concepts
from ..logic.rules import DecisionList
from ..logic.text import formula_line
from .encoding import attribute
from .reading import Reader

if TYPE_CHECKING:
    from .classifier import DeepRuleClassifier

#: Branches and named concepts always become columns; inner parts do up to this many in all.
MAX_COLUMNS = 30
_VALUES = ("false", "true")


class ConceptValue:
    """The `compute_value` of a concept's column: 1 where its formula is true, and 0 elsewhere."""

    # Pickles name the class by its public path.
    __module__ = "orangecontrib.deeprules"

    def __init__(self, domain: Domain, formula: Formula) -> None:
        self.formula = formula
        self._reader = Reader(domain, [formula])

    def __call__(self, data: Table | Instance) -> np.ndarray:
        frame = self._reader(data)
        values = np.empty(len(frame))
        for rows, block in frame.blocks():
            values[rows] = Truth(block)(self.formula)
        return values[0] if isinstance(data, Instance) else values

    @cached_property
    def _records(self) -> list[dict]:
        return write_nodes([self.formula])[0]

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, ConceptValue)
            and self._records == other._records
            and self._reader.variables == other._reader.variables
        )

    def __hash__(self) -> int:
        return hash(self.formula)

    def __getstate__(self) -> dict[str, Any]:
        return {"version": VERSION, "variables": self._reader.variables, "nodes": self._records}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        attributes = {variable.name: attribute(variable) for variable in state["variables"]}
        formula = read_nodes(state["nodes"], attributes)[-1]
        ConceptValue.__init__(self, Domain(state["variables"]), formula)


def intermediate_formulas(rules: DecisionList) -> dict[str, Formula]:
    """The named concepts or, without any, the branches' formulas and their outermost parts.

    `Rule 2.3` is the third part of the second branch's formula.
    """
    if named := concepts(*rules.formulas):
        return {concept.name: concept.body for concept in named}
    names: dict[Formula, str] = {}
    waiting = deque((f"Rule {i}", formula) for i, formula in enumerate(rules.formulas, 1))
    while waiting and len(names) < max(MAX_COLUMNS, len(rules.formulas)):
        name, formula = waiting.popleft()
        if formula not in names:
            names[formula] = name
            parts = enumerate(formula.children if isinstance(formula, Operator) else (), 1)
            waiting.extend((f"{name}.{i}", part) for i, part in parts if isinstance(part, Operator))
    return {name: formula for formula, name in names.items()}


def concept_variables(model: "DeepRuleClassifier", taken: Iterable[Variable]) -> list[Variable]:
    formulas = intermediate_formulas(model.rules)
    used_names = [variable.name for variable in taken]
    variables = []
    for wish, formula in formulas.items():
        used_names.append(get_unique_names(used_names, wish))
        variable = DiscreteVariable(used_names[-1], _VALUES, ConceptValue(model.domain, formula))
        variable.attributes["formula"] = formula_line(model.restate(formula), 500)
        variables.append(variable)
    return variables


def with_concepts(model: "DeepRuleClassifier", table: Table) -> Table:
    """The table with the model's concepts as further attributes. A sparse table stays sparse."""
    check_type("table", table, Table, "an Orange Table")
    domain = table.domain
    variables = concept_variables(model, domain)
    frame = model.frame(table)
    values = np.empty((len(table), len(variables)), order="F")
    for rows, block in frame.blocks():
        truth = Truth(block)
        for index, variable in enumerate(variables):
            values[rows, index] = truth(variable.compute_value.formula)
    # `transform` would decide anew whether the table is sparse.
    result = Table.from_table_rows(table, slice(None))
    with result.unlocked_reference():
        result.domain = Domain([*domain.attributes, *variables], domain.class_vars, domain.metas)
        if sp.issparse(table.X):
            result.X = sp.hstack([table.X, sp.csr_matrix(values)], "csr")
        else:
            result.X = np.hstack([table.X, values])
    return result
