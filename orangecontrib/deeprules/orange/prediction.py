"""What goes into a model's call, and what comes out, by Orange's conventions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError

from ..core.parameters import check_type
from ..logic.rules import DecisionList
from .reading import Data, Matrix, TableFrame


def as_data(data: Any, domain: Domain, original_domain: Domain) -> tuple[Data, bool]:
    """The rows, and whether they were given as a single one.

    Arrays hold values of `domain`; lists hold numbers and labels of `original_domain`.
    """
    if isinstance(data, Table | Instance):
        return data, isinstance(data, Instance)
    if isinstance(data, list | tuple):
        is_single = bool(data) and not isinstance(data[0], list | tuple | np.ndarray | Instance)
        rows = [data] if is_single else data
        if rows and isinstance(rows[0], Instance):
            return Table.from_list(rows[0].domain, rows), False
        return _from_lists(original_domain, rows), is_single
    if not sp.issparse(data):
        check_type("data", data, np.ndarray, "an Orange Table, a row or an array")
    matrix = data if sp.issparse(data) else np.atleast_2d(np.asarray(data))
    if matrix.shape[1:] != (len(domain.attributes),):
        raise ValueError(
            f"An array must have a column for each of the model's {len(domain.attributes):,} "
            f"attributes, but its shape is {data.shape}."
        )
    return Matrix(domain, matrix), data.ndim == 1


def _from_lists(domain: Domain, rows: Sequence[Sequence]) -> Table:
    """The rows' attributes. Unlike Orange's own reading, this takes labels that are new."""
    n_attributes = len(domain.attributes)
    for row in rows:
        if len(row) not in (n_attributes, len(domain.variables), len(domain)):
            raise ValueError(
                f"A row must have a value for each of the {n_attributes:,} attributes that the "
                f"learner was given, not {len(row):,}."
            )

    def widened(index: int, variable: Variable) -> Variable:
        texts = dict.fromkeys(row[index] for row in rows if isinstance(row[index], str))
        if not (variable.is_discrete and texts):
            return variable
        labels = [*variable.values, *(text for text in texts if text not in variable.unknown_str)]
        return DiscreteVariable(variable.name, [*dict.fromkeys(labels)], variable.compute_value)

    attributes = Domain([widened(*each) for each in enumerate(domain.attributes)])
    return Table.from_list(attributes, [list(row[:n_attributes]) for row in rows])


def predict(rules: DecisionList, frame: TableFrame, ret: int) -> tuple[np.ndarray, ...]:
    """Classes, probabilities or both. Of many rows, only what is asked for is computed."""
    jobs = []
    if ret != Model.Probs:
        jobs.append((rules.predict, np.empty(len(frame))))
    if ret != Model.Value:
        jobs.append((rules.probabilities, np.empty((len(frame), len(rules.classes)))))
    for rows, block in frame.blocks():
        truth = rules.truth(block)
        for compute, result in jobs:
            result[rows] = compute(truth)
    return tuple(result for _, result in jobs)


def in_classes_of(
    domain: Domain, target: DiscreteVariable, rules: DecisionList, frame: TableFrame, ret: int
) -> tuple[np.ndarray, ...]:
    """Predictions numbered as in the domain's own class variable."""
    labels = _class_labels(domain, target)
    if not labels or labels == rules.classes:
        return predict(rules, frame, ret)
    numbers = {label: number for number, label in enumerate(labels)}
    mapping = np.array([numbers.get(label, -1) for label in rules.classes])
    outcomes, own = predict(rules, frame, Model.ValueProbs)
    probabilities = np.zeros((len(frame), len(labels)))
    probabilities[:, mapping[mapping >= 0]] = own[:, mapping >= 0]
    values = mapping[outcomes.astype(np.intp)].astype(float)
    if (mapping < 0).any():
        # As with Orange's models, the classes that the table knows share all the probability.
        probabilities[~probabilities.any(axis=1)] = 1
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        lacking = values < 0
        values[lacking] = probabilities[lacking].argmax(axis=1) if len(labels) > 1 else np.nan
    return _asked(ret, values, probabilities)


def _asked(ret: int, values: np.ndarray, probabilities: np.ndarray) -> tuple[np.ndarray, ...]:
    return {Model.Value: (values,), Model.Probs: (probabilities,)}.get(ret, (values, probabilities))


def _class_labels(domain: Domain, target: DiscreteVariable) -> tuple[str, ...]:
    for variable in domain.class_vars:
        if variable.name == target.name:
            return variable.values if variable.is_discrete else ()
    if domain.class_vars:
        raise DomainTransformationError(
            f"A model of '{target.name}' cannot predict '{domain.class_vars[0].name}'."
        )
    return ()
