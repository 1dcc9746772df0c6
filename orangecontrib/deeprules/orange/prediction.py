"""What goes into a model's call, and what comes out, by Orange's conventions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError

from ..core.data.labels import respelled
from ..core.parameters import check_type
from .reading import Data, Matrix


def as_data(data: Any, domain: Domain, original_domain: Domain) -> tuple[Data, bool]:
    """The rows, and whether they were given as a single one.

    Arrays of numbers hold values of `domain`. Lists, and arrays with text, hold numbers and labels
    of `original_domain`.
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
        check_type("data", data, np.ndarray, "an Orange Table, a row, a pandas frame or an array")
        if data.dtype.kind in "OU" and any(isinstance(cell, str) for cell in data.flat):
            return as_data(data.astype(object).tolist(), domain, original_domain)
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


def class_labels(domain: Domain, target: str, classes: tuple[str, ...]) -> tuple[str, ...]:
    """The labels by which a table numbers the classes, in the model's spelling."""
    for variable in domain.class_vars:
        if variable.name == target:
            labels = variable.values if variable.is_discrete else ()
            if labels == classes or not labels:
                return classes
            pairs = zip(respelled(labels, classes), labels, strict=True)
            return tuple(own if own and own not in labels else label for own, label in pairs)
    if domain.class_vars:
        raise DomainTransformationError(
            f"A model of '{target}' cannot predict '{domain.class_vars[0].name}'."
        )
    return classes


def renumbered(
    outcomes: np.ndarray, own: np.ndarray, classes: tuple[str, ...], labels: tuple[str, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """Classes and probabilities of one or more rows, numbered by `labels` instead."""
    numbers = {label: number for number, label in enumerate(labels)}
    mapping = np.array([numbers.get(label, -1) for label in classes])
    probabilities = np.zeros((*own.shape[:-1], len(labels)))
    probabilities[..., mapping[mapping >= 0]] = own[..., mapping >= 0]
    values = mapping[outcomes].astype(float)
    if (mapping < 0).any():
        # As with Orange's models, the classes that the table knows share all the probability.
        probabilities += ~probabilities.any(axis=-1, keepdims=True)
        probabilities /= probabilities.sum(axis=-1, keepdims=True)
        likeliest = probabilities.argmax(axis=-1) if len(labels) > 1 else np.nan
        values = np.where(values < 0, likeliest, values)[()]
    return values, probabilities
