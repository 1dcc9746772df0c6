"""A model's columns as JSON keeps them."""

import math
from datetime import timedelta, timezone
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, TimeVariable, Variable

from ...formats.json.fields import damaged, field, position, read_number, texts, write_number
from ..encoding import utc_offset
from ..lineage.derived import STEPS, lineage, source_of

MAX_STEPS = 30

_STEP_TYPES = {name: kind for kind, (name, _) in STEPS.items()}
_LISTS = ("points", "lookup_table")


def write_domain(domain: Domain) -> dict[str, Any]:
    records: list[dict] = []
    # By identity, as variables with different labels compare equal.
    positions: dict[int, int] = {}
    for variable in domain.attributes:
        chain = lineage(variable)
        _check_steps(len(chain) - 1, variable.name)
        for each in reversed(chain):
            if id(each) not in positions:
                positions[id(each)] = len(records)
                records.append(_record(each, positions))
    attributes = [positions[id(variable)] for variable in domain.attributes]
    return {"target": domain.class_var.name, "attributes": attributes, "columns": records}


def _record(variable: Variable, positions: dict[int, int]) -> dict[str, Any]:
    record: dict[str, Any] = {"name": variable.name, "type": "numeric"}
    if variable.is_discrete:
        record.update(type="categorical", labels=list(variable.values))
    elif variable.is_time:
        record.update(type="time", date=bool(variable.have_date), time=bool(variable.have_time))
        if offset := utc_offset(variable):
            record["zone"] = offset
    if (source := source_of(variable)) is not None:
        name, keys = STEPS[type(variable.compute_value)]
        record.update({"from": positions[id(source)], "by": name})
        for key in keys:
            value = getattr(variable.compute_value, key)
            record[key] = [*map(write_number, value)] if key in _LISTS else write_number(value)
    return record


def _check_steps(n_steps: int, name: str) -> None:
    if n_steps > MAX_STEPS:
        raise ValueError(f"The column {name[:80]!r} is derived in more than {MAX_STEPS} steps.")


def read_domain(record: Any) -> Domain:
    variables: list[Variable] = []
    for each in field(record, "columns", list):
        variables.append(_variable(each, variables))
    indices = field(record, "attributes", list)
    attributes = [variables[position(index, len(variables), "attributes")] for index in indices]
    target = DiscreteVariable(_name(record, "target"), texts(record, "classes"))
    if len({each.name for each in (*attributes, target)}) <= len(attributes):
        raise damaged("two columns have one name")
    return Domain(attributes, target)


def _name(record: Any, key: str) -> str:
    if not field(record, key, str):
        raise damaged(f"'{key}' is empty")
    return record[key]


def _variable(record: Any, earlier: list[Variable]) -> Variable:
    name, kind = _name(record, "name"), field(record, "type", str)
    step = _step(record, earlier) if "from" in record else None
    if kind == "categorical":
        variable = DiscreteVariable(name, texts(record, "labels"), step)
    elif kind == "numeric":
        variable = ContinuousVariable(name, compute_value=step)
    elif kind == "time":
        date, time = (int(field(record, key, bool)) for key in ("date", "time"))
        variable = TimeVariable(name, compute_value=step, have_date=date, have_time=time)
        if "zone" in record:
            variable.timezone = _zone(field(record, "zone", int))
    else:
        raise damaged(f"the column {name[:80]!r} has an unknown type")
    if step is not None and not _is_sound(variable):
        raise damaged(f"the column {name[:80]!r} cannot be computed from its source")
    return variable


def _zone(seconds: int) -> timezone:
    if abs(seconds) >= timedelta(days=1).total_seconds():
        raise damaged("'zone' must be under a day")
    return timezone(timedelta(seconds=seconds))


def _step(record: dict, earlier: list[Variable]) -> Any:
    source = earlier[position(record["from"], len(earlier), "from")]
    _check_steps(len(lineage(source)), record["name"])
    kind = _STEP_TYPES.get(field(record, "by", str))
    if kind is None:
        raise damaged("a column is derived in an unknown way")
    arguments: list[Any] = []
    for key in STEPS[kind][1]:
        if key in _LISTS:
            numbers = [read_number(each, key) for each in field(record, key, list)]
            arguments.append(numbers if key == "points" else np.array(numbers))
        else:
            arguments.append(read_number(record.get(key), key))
    return kind(source, *arguments)


def _is_sound(variable: Variable) -> bool:
    """Whether the step takes every value of its source, and gives only values of the variable."""
    source, step = source_of(variable), variable.compute_value
    points = getattr(step, "points", [])
    if source is None or any(map(math.isnan, points)) or points != sorted(points):
        return False
    values = range(len(source.values)) if source.is_discrete else [math.inf]
    if len(getattr(step, "lookup_table", values)) < len(values):
        return False
    with np.errstate(all="ignore"):
        results = np.asarray(step.transform(np.array([*values, np.nan])), float)
    known = results[~np.isnan(results)]
    return variable.is_continuous or bool(np.isin(known, range(len(variable.values))).all())
