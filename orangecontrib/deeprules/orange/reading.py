"""Finding a model's columns in Orange's tables, rows and arrays."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from Orange.data import Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError

from ..core.data.cells import encoded
from ..core.data.kinds import ColumnError, Values, absent, as_kind, kind, unfit
from ..core.data.reading import Finder
from ..logic.frame import by_column
from ..logic.lineage.column import Column
from .encoding import attribute, columns_of, has_lookalike_source, inputs


class Matrix(NamedTuple):
    """Bare values of a domain's attributes, dense or sparse."""

    domain: Domain
    X: Any


Data: TypeAlias = Table | Instance | Matrix


class TableFinder(Finder):
    """Takes columns that have their variables as `native`."""

    def __init__(self, data: Data, is_single: bool = False) -> None:
        self.data, self.is_single = data, is_single
        self._x = data.x[None] if isinstance(data, Instance) else data.X
        self.n_rows = self._x.shape[0]
        if isinstance(data, Table) and data.has_weights():
            self.weights = np.asarray(data.W, float).ravel()

    def find(self, column: Column, cuts: Sequence[float] = ()) -> Values:
        """Raises a `DomainTransformationError` that names the column that is absent or unfit."""
        try:
            return self._find(column, cuts)
        except ColumnError as error:
            raise DomainTransformationError(str(error)) from None

    def stored(self, column: Column) -> Values:
        namesake = _namesake(column.name, self.data.domain)
        if namesake is None:
            raise absent(column.name)
        if not namesake.is_string:
            return as_kind(self._read(namesake), column.attribute)
        # Orange takes the labels of a short file for text.
        found = encoded(column.name, pd.Series(self._beside_x(column.name), dtype=object))
        if column.labels is None and not found.attribute.labels:
            raise unfit("text", column.attribute)
        return as_kind(found, column.attribute)

    def _find(self, column: Column, cuts: Sequence[float]) -> Values:
        variable, namesake = column.native, _namesake(column.name, self.data.domain)
        if namesake is variable or namesake == variable:
            return self.stored(column)
        if column.is_given:
            if namesake is not None:
                _check_units(namesake, column)
            return self.stored(column)
        try:
            return super().find(column, cuts) if column.source else self._computed(variable)
        except (DomainTransformationError, ColumnError):
            # A preprocessed table that went through a file has the column, but not its past.
            if namesake is None or namesake.compute_value or has_lookalike_source(variable):
                raise
            if kind(attribute(namesake)) != kind(column.attribute) and not column.is_handmade:
                raise
            return self.stored(column)

    def _computed(self, variable: Variable) -> Values:
        data = self.data
        _check_computable(variable, data.domain)
        table = Table.from_list(data.domain, [data]) if isinstance(data, Instance) else data
        assert isinstance(table, Table)
        return Values.of(attribute(variable), table.transform(Domain([variable])).get_column(0))

    def _read(self, variable: Variable) -> Values:
        index = self.data.domain.index(variable.name)
        if 0 <= index < len(self.data.domain.attributes):
            return Values.in_matrix(attribute(variable), self._by_column, index)
        return Values.of(attribute(variable), np.asarray(self._beside_x(variable.name), float))

    def _beside_x(self, name: str) -> Any:
        data = self.data
        if isinstance(data, Matrix):
            raise absent(name)
        if not isinstance(data, Instance):
            return data.get_column(name)
        return [data[name].value if data.domain[name].is_string else float(data[name])]

    @cached_property
    def _by_column(self) -> Any:
        return by_column(self._x)


def _namesake(name: str, domain: Domain) -> Variable | None:
    if name not in domain:
        return None
    return domain[name]


def _check_units(namesake: Variable, column: Column) -> None:
    """Labels speak for themselves, but numbers must be in the same units."""
    if namesake.compute_value is None or (namesake.is_discrete and column.labels is not None):
        return
    (found,) = columns_of([namesake])
    is_own = found.origin.is_given or (found.origin.is_handmade and column.is_handmade)
    if not (is_own and found.is_all_numbers) or found.scalings:
        raise _other_form(column.name)


def _check_computable(variable: Variable, domain: Domain) -> None:
    """Orange would take an absent source for missing values, without a word."""
    if variable in domain:
        return
    if variable.compute_value is None:
        namesake = _namesake(variable.name, domain)
        if namesake is None:
            raise absent(variable.name)
        found = "text" if namesake.is_string else kind(attribute(namesake))
        is_alike = found == kind(attribute(variable))
        raise _other_form(variable.name) if is_alike else unfit(found, attribute(variable))
    for needed in inputs(variable):
        _check_computable(needed, domain)


def _other_form(name: str) -> ColumnError:
    return ColumnError(
        f"The column '{name}' was preprocessed in another way than the model's "
        "training data. Give the model the original column."
    )
