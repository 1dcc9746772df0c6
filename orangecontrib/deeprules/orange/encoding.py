"""Orange's variables as columns, and back."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import timedelta, timezone
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable, Variable
from Orange.preprocess import discretize, impute, transformation

from ..core.data.labels import is_stand_in
from ..logic.frame import Attribute, Frame, by_column
from ..logic.lineage import steps
from ..logic.lineage.column import Clock, Column, can_follow
from ..logic.text import EPOCH
from .withheld import WithheldVariable

#: A step's fields are named and ordered as its transformation's arguments.
_STEPS: dict[type, type[steps.Step]] = {
    transformation.Identity: steps.Copy,
    transformation.Normalizer: steps.Scale,
    impute.ReplaceUnknowns: steps.Impute,
    impute.IsDefined: steps.IsKnown,
    discretize.Discretizer: steps.Discretize,
    transformation.Indicator: steps.Indicator,
    transformation.Indicator1: steps.SignedIndicator,
    transformation.Lookup: steps.Lookup,
}
_TRANSFORMATIONS = {step: kind for kind, step in _STEPS.items()}
#: Among a variable's attributes, it marks one of Formula's that was stored without its formula.
_HANDMADE = "computed by Formula"


def attribute(variable: Variable) -> Attribute:
    labels = tuple(variable.values) if variable.is_discrete else None
    return Attribute(variable.name, labels, variable.is_time)


def to_frame(table: Table) -> Frame:
    """A table's attributes. A dense table is not copied, and a sparse one stays sparse."""
    return Frame([*map(attribute, table.domain.attributes)], by_column(table.X))


def columns_of(variables: Iterable[Variable]) -> list[Column]:
    # By identity, as variables with different labels compare equal.
    done: dict[int, Column] = {}

    def column(variable: Variable) -> Column:
        if id(variable) not in done:
            meaning, clock, step = attribute(variable), _clock(variable), _step(variable)
            if step is None:
                computation, is_handmade = variable.compute_value, _is_handmade(variable)
                made = Column(meaning, None, None, computation, is_handmade, clock, variable)
            else:
                source = column(variable.compute_value.variable)
                made = Column(meaning, source, step, clock=clock, native=variable)
            done[id(variable)] = made
        return done[id(variable)]

    return [*map(column, variables)]


def variables_of(columns: Iterable[Column]) -> list[Variable]:
    done: dict[int, Variable] = {}

    def variable(column: Column) -> Variable:
        if id(column) not in done:
            source = column.source and variable(column.source)
            is_withheld = any(map(is_stand_in, column.labels or ()))
            is_intact = column.source is None or source is column.source.native
            if column.native is not None and is_intact and not is_withheld:
                done[id(column)] = column.native
            else:
                done[id(column)] = _variable(column, source, is_withheld)
        return done[id(column)]

    columns = list(columns)
    return [*map(variable, columns)]


def _variable(column: Column, source: Variable | None, is_withheld: bool) -> Variable:
    computation = column.computation
    if column.step is not None:
        arguments = [
            np.array(value)
            if name == "lookup_table"
            else list(value)
            if name == "points"
            else value
            for name, value in vars(column.step).items()
        ]
        computation = _TRANSFORMATIONS[type(column.step)](source, *arguments)
    if column.labels is not None:
        kind = WithheldVariable if is_withheld else DiscreteVariable
        variable = kind(column.name, column.labels, computation)
    elif column.attribute.is_time:
        has_date, has_time, zone = map(int, column.clock)
        variable = TimeVariable(
            column.name, compute_value=computation, have_date=has_date, have_time=has_time
        )
        if zone:
            variable.timezone = timezone(timedelta(seconds=zone))
    else:
        variable = ContinuousVariable(column.name, compute_value=computation)
    if column.is_handmade:
        variable.attributes[_HANDMADE] = True
    return variable


def _clock(variable: Variable) -> Clock:
    if not variable.is_time:
        return Clock()
    zone = int(variable.timezone.utcoffset(EPOCH).total_seconds())
    return Clock(bool(variable.have_date), bool(variable.have_time), zone)


def _step(variable: Variable) -> steps.Step | None:
    """How the variable comes from one other, if that can be followed back."""
    computation = variable.compute_value
    kind = _STEPS.get(type(computation))
    if kind is None or not computation.variable.is_primitive():
        return None
    values = (getattr(computation, each.name) for each in fields(kind))
    arguments: list[Any] = [tuple(map(float, v)) if np.ndim(v) else float(v) for v in values]
    step = kind(*arguments)
    return step if can_follow(step, attribute(computation.variable), attribute(variable)) else None


def _is_handmade(variable: Variable) -> bool:
    """A column of Formula's under its source's name could not be told from that source."""
    if variable.compute_value is None:
        return _HANDMADE in variable.attributes
    # Its class lives among Orange's widgets, which must not be imported.
    is_formula = type(variable.compute_value).__name__ == "FeatureFunc"
    return is_formula and not has_lookalike_source(variable)


def has_lookalike_source(variable: Variable) -> bool:
    """Whether a plain column of this name and kind could be the variable's source instead."""
    return any(
        each.compute_value is None
        and (each.name, each.is_discrete, each.is_time)
        == (variable.name, variable.is_discrete, variable.is_time)
        for each in _ancestors(variable)
    )


def _ancestors(variable: Variable) -> Iterator[Variable]:
    for each in inputs(variable):
        yield each
        yield from _ancestors(each)


def inputs(variable: Variable) -> list[Variable]:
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
