"""Finding the columns that formulas use in whatever table a user brings, without copying it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from Orange.data import Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError
from Orange.preprocess.transformation import Normalizer

from ..logic.cells import thresholds
from ..logic.conditions import Condition
from ..logic.formula import Formula, columns, distinct_nodes
from ..logic.frame import Attribute, Frame
from .encoding import attribute, by_column
from .lineage.derived import derivation, lineage, source_cuts, source_of

# Rows are evaluated in blocks, whose columns and truths stay in the processor's cache.
_BLOCK_BYTES = 2**24
_FEWEST_ROWS, _MOST_ROWS = 1024, 32_768

Rows = slice | np.ndarray


class Matrix(NamedTuple):
    """Bare values of a domain's attributes, dense or sparse."""

    domain: Domain
    X: Any


Data: TypeAlias = Table | Instance | Matrix


class Column(NamedTuple):
    attribute: Attribute
    read: Callable[[Rows], np.ndarray]


class TableFrame(Frame):
    """A frame that reads each column from its table when asked, and has no matrix of its own."""

    def __init__(self, found: dict[str, Column], rows: range | np.ndarray, block: int) -> None:
        super().__init__([column.attribute for column in found.values()], None)
        self._found = found
        self._rows = rows
        self._block = block

    def __len__(self) -> int:
        return len(self._rows)

    def attribute(self, name: str) -> Attribute:
        return self._found[name].attribute

    def column(self, name: str) -> np.ndarray:
        rows = self._rows
        if isinstance(rows, range) and rows.step == 1:
            return self._found[name].read(slice(rows.start, rows.stop))
        return self._found[name].read(np.asarray(rows, np.intp))

    def take(self, rows: Rows) -> "TableFrame":
        taken = self._rows[rows] if isinstance(rows, slice) else np.asarray(self._rows)[rows]
        return TableFrame(self._found, taken, self._block)

    def blocks(self) -> Iterator[tuple[slice, "TableFrame"]]:
        for start in range(0, len(self), self._block):
            rows = slice(start, start + self._block)
            yield rows, self.take(rows)


class Reader:
    """Gives any data's frame for some formulas, whose columns are found in `domain`."""

    def __init__(self, domain: Domain, formulas: Sequence[Formula]) -> None:
        self.variables = [domain[name] for name in columns(*formulas)]
        nodes = distinct_nodes(*formulas)
        row_bytes = 1 + len(nodes) + 8 * len(self.variables)
        self._block = min(max(_BLOCK_BYTES // row_bytes, _FEWEST_ROWS), _MOST_ROWS)
        conditions = defaultdict(list)
        for node in nodes:
            if isinstance(node, Condition):
                conditions[node.column].append(node)
        self._cuts = [thresholds(conditions[variable.name]) for variable in self.variables]

    def __call__(self, data: Data) -> TableFrame:
        finder = Finder(data)
        found = {each.attribute.name: each for each in map(finder.find, self.variables, self._cuts)}
        return TableFrame(found, range(finder.n_rows), self._block)


class Finder:
    """Finds variables' values in one table."""

    def __init__(self, data: Data) -> None:
        self._data = data
        self._x = data.x[None] if isinstance(data, Instance) else data.X
        self.n_rows = self._x.shape[0]

    def find(self, variable: Variable, cuts: Sequence[float] = ()) -> Column:
        """Raises a `DomainTransformationError` that names the column that is absent or unfit."""
        namesake = _namesake(variable, self._data.domain)
        if namesake is variable or namesake == variable:
            return self._stored(namesake)
        if variable.compute_value is None:
            _check_stands_for(namesake, variable)
            return self._stored(namesake)
        try:
            return self._derived(variable, cuts)
        except DomainTransformationError:
            # A preprocessed table that went through a file has the column, but not its past.
            if namesake is None or namesake.compute_value or _kind(namesake) != _kind(variable):
                raise
            if _has_lookalike_source(variable):
                raise
            return self._stored(namesake)

    def _derived(self, variable: Variable, cuts: Sequence[float]) -> Column:
        if (source := source_of(variable)) is not None:
            origin = self.find(source, source_cuts(variable, cuts))
            meaning, derive = derivation(variable, origin.attribute, cuts)
            return Column(meaning, lambda rows: derive(origin.read(rows)))
        data = self._data
        _check_computable(variable, data.domain)
        table = Table.from_list(data.domain, [data]) if isinstance(data, Instance) else data
        assert isinstance(table, Table)
        values = table.transform(Domain([variable])).get_column(0)
        return Column(attribute(variable), values.__getitem__)

    def _stored(self, variable: Variable) -> Column:
        data = self._data
        index = data.domain.index(variable.name)
        n_attributes = len(data.domain.attributes)
        if not 0 <= index < n_attributes:
            assert not isinstance(data, Matrix)
            values = [data[index]] if isinstance(data, Instance) else data.get_column(index)
            return Column(attribute(variable), np.asarray(values, float).__getitem__)
        if not isinstance(self._x, np.ndarray):
            return Column(attribute(variable), _sparse_column(self._by_column, index))
        column = self._x[:, index]
        return Column(attribute(variable), lambda rows: np.ascontiguousarray(column[rows], float))

    @cached_property
    def _by_column(self) -> Any:
        return by_column(self._x)


def _sparse_column(matrix: Any, index: int) -> Callable[[Rows], np.ndarray]:
    stored = slice(*matrix.indptr[index : index + 2])
    positions, numbers = matrix.indices[stored], matrix.data[stored]

    def read(rows: Rows) -> np.ndarray:
        if not isinstance(rows, slice):
            return read(slice(0, matrix.shape[0]))[rows]
        inside = slice(*np.searchsorted(positions, (rows.start, rows.stop)))
        values = np.zeros(max(rows.stop - rows.start, 0))
        values[positions[inside] - rows.start] = numbers[inside]
        return values

    return read


def _namesake(variable: Variable, domain: Domain) -> Variable | None:
    if variable.name not in domain:
        return None
    return domain[variable.name]


def _kind(variable: Variable) -> str:
    if variable.is_continuous:
        return "a time" if variable.is_time else "numeric"
    return "categorical" if variable.is_discrete else "text"


def _check_stands_for(namesake: Any, variable: Variable) -> None:
    if namesake is None:
        raise DomainTransformationError(
            f"The data has no column '{variable.name}', which the model needs."
        )
    if _kind(namesake) != _kind(variable):
        raise DomainTransformationError(
            f"The column '{variable.name}' is {_kind(namesake)} in the data, "
            f"but {_kind(variable)} in the model."
        )
    # Labels speak for themselves, but numbers must be in the same units.
    if variable.is_continuous:
        chain = lineage(namesake)
        if chain[-1].compute_value is not None or any(
            each.is_discrete or isinstance(each.compute_value, Normalizer) for each in chain
        ):
            raise _other_form(variable)


def _check_computable(variable: Variable, domain: Domain) -> None:
    """Orange would take an absent source for missing values, without a word."""
    if variable in domain:
        return
    if variable.compute_value is None:
        _check_stands_for(_namesake(variable, domain), variable)
        raise _other_form(variable)
    for needed in _inputs(variable):
        _check_computable(needed, domain)


def _has_lookalike_source(variable: Variable) -> bool:
    """Whether a plain column of this name and kind could be the variable's source instead."""
    return any(
        (each.name, _kind(each)) == (variable.name, _kind(variable)) and each.compute_value is None
        for each in _ancestors(variable)
    )


def _ancestors(variable: Variable) -> Iterator[Variable]:
    for each in _inputs(variable):
        yield each
        yield from _ancestors(each)


def _other_form(variable: Variable) -> DomainTransformationError:
    return DomainTransformationError(
        f"The column '{variable.name}' was preprocessed in another way than the model's "
        "training data. Give the model the original column."
    )


def _inputs(variable: Variable) -> list[Variable]:
    """What Orange's transformations, constructed features and projections are computed from."""
    step = variable.compute_value
    if isinstance(getattr(step, "variable", None), Variable):
        return [step.variable]
    if projection := getattr(getattr(step, "compute_shared", None), "projection", None):
        return list(getattr(projection, "pre_domain", Domain([])).attributes)
    arguments = getattr(step, "args", ())
    pairs = (each for each in arguments if isinstance(each, tuple))
    return [
        each
        for pair in pairs
        for each in pair
        if isinstance(each, Variable) and each.is_primitive()
    ]
