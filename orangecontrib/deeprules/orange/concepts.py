"""A model's intermediate concepts as columns, for any other learner or plot."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.data.util import get_unique_names

from ..core.data.reading import Reader
from ..core.model.content import ModelContent
from ..core.model.privacy import Withholding
from ..core.parameters import check_type
from ..formats.json.nodes import formula_at, read_nodes, write_nodes
from ..formats.json.plain import read_typical, write_typical
from ..formats.json.versions import VERSION, check_version
from ..logic.evaluate import Truth, Typical
from ..logic.formula import ALWAYS, Formula, columns, concepts, parts
from ..logic.rules import Branch, DecisionList
from ..logic.text import formula_line
from .encoding import attribute, columns_of, variables_of
from .reading import TableFinder

#: Branches and named concepts always become columns; inner parts do up to this many in all.
MAX_COLUMNS = 30
_VALUES = ("false", "true")


class ConceptValue:
    """The `compute_value` of a concept's column: 1 where its formula is true, and 0 elsewhere."""

    # Pickles name the class by its public path.
    __module__ = "orangecontrib.deeprules"

    def __init__(self, domain: Domain, formula: Formula, typical: Typical = ()) -> None:
        used = columns(formula)
        self.formula = formula
        self.typical = tuple(each for each in typical if each[0] in used)
        self._variables = [domain[name] for name in used]
        self._reader = Reader(columns_of(self._variables), [formula], self.typical)

    def __call__(self, data: Table | Instance) -> np.ndarray:
        finder = TableFinder(data, isinstance(data, Instance))
        return self._reader.compute(finder, lambda truth: truth(self.formula).astype(float))[0]

    @cached_property
    def _records(self) -> list[dict]:
        return write_nodes([self.formula])[0]

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, ConceptValue)
            and self._records == other._records
            and (self._variables, self.typical) == (other._variables, other.typical)
        )

    def __hash__(self) -> int:
        return hash(self.formula)

    def __getstate__(self) -> dict[str, Any]:
        branches = Branch(self.formula, 1, (0, 1)), Branch(ALWAYS, 0, (1, 0))
        rules, used = DecisionList(_VALUES, branches, typical=self.typical), self._reader.columns
        withhold = Withholding(ModelContent(used, "concept", rules)).column
        return {
            "version": VERSION,
            "variables": variables_of(withhold(c) if c.origin.is_given else c for c in used),
            "nodes": self._records,
            "typical": write_typical(self.typical),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        attributes = {variable.name: attribute(variable) for variable in state["variables"]}
        nodes = read_nodes(state["nodes"], attributes)
        formula, typical = (
            formula_at(len(nodes) - 1, nodes, "nodes"),
            read_typical(state, attributes),
        )
        ConceptValue.__init__(self, Domain(state["variables"]), formula, typical)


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
            inner = enumerate(parts(formula), 1)
            waiting.extend((f"{name}.{i}", part) for i, part in inner if parts(part))
    return {name: formula for formula, name in names.items()}


def concept_variables(model: ModelContent, taken: Iterable[Variable]) -> list[Variable]:
    formulas = intermediate_formulas(model.rules)
    used_names = [variable.name for variable in taken]
    domain, variables = Domain([column.native for column in model.used_columns]), []
    for wish, formula in formulas.items():
        used_names.append(get_unique_names(used_names, wish))
        value = ConceptValue(domain, formula, model.rules.typical)
        variable = DiscreteVariable(used_names[-1], _VALUES, value)
        variable.attributes["formula"] = formula_line(model.restate(formula), 500)
        variables.append(variable)
    return variables


def with_concepts(model: ModelContent, table: Table) -> Table:
    """The table with the model's concepts as further attributes. A sparse table stays sparse.

    >>> from orangecontrib.deeprules import WrittenRuleLearner
    >>> titanic = Table("titanic")
    >>> model = WrittenRuleLearner('IF sex = "female" THEN "yes" ELSE "no"')(titanic)
    >>> int(with_concepts(model, titanic).get_column("Rule 1").sum())
    470
    """
    check_type("model", model, Model, "one of Orange's, as DeepRuleClassifier.of(model) is")
    check_type("table", table, Table, "an Orange Table")
    domain = table.domain
    variables = concept_variables(model, domain)
    reader = Reader(model.used_columns, model.rules.formulas, model.rules.typical)
    jobs = [partial(Truth.__call__, formula=each.compute_value.formula) for each in variables]
    values = (
        np.array(reader.compute(TableFinder(table), *jobs), float).reshape(len(jobs), len(table)).T
    )
    # `transform` would decide anew whether the table is sparse.
    result = Table.from_table_rows(table, slice(None))
    with result.unlocked_reference():
        result.domain = Domain([*domain.attributes, *variables], domain.class_vars, domain.metas)
        if sp.issparse(table.X):
            result.X = sp.hstack([table.X, sp.csr_matrix(values)], "csr")
        else:
            result.X = np.hstack([table.X, values])
    return result
