"""A model's columns as plain records."""

import math
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from ...logic.frame import Attribute
from ...logic.lineage import steps
from ...logic.lineage.column import Clock, Column, can_follow
from .fields import damaged, field, optional, position, read_number, texts, whole, write_number

MAX_STEPS = 30

_STEPS: dict[str, type[steps.Step]] = {
    "copy": steps.Copy,
    "scale": steps.Scale,
    "impute": steps.Impute,
    "is known": steps.IsKnown,
    "discretize": steps.Discretize,
    "indicator": steps.Indicator,
    "signed indicator": steps.SignedIndicator,
    "lookup": steps.Lookup,
}
_STEP_NAMES = {kind: name for name, kind in _STEPS.items()}
_LISTS = ("points", "lookup_table")
_DAY = 86_400


def write_columns(columns: Sequence[Column], target: str, limited: bool) -> dict[str, Any]:
    records: list[dict] = []
    positions: dict[int, int] = {}
    for column in columns:
        if limited:
            _check_steps(column)
        for each in reversed(column.lineage):
            if id(each) not in positions:
                positions[id(each)] = len(records)
                records.append(_record(each, positions))
    attributes = [positions[id(column)] for column in columns]
    return {"target": target, "attributes": attributes, "columns": records}


def _record(column: Column, positions: dict[int, int]) -> dict[str, Any]:
    record: dict[str, Any] = {"name": column.name, "type": "numeric"}
    if column.labels is not None:
        record.update(type="categorical", labels=list(column.labels))
    elif column.attribute.is_time:
        record.update(type="time", date=column.clock.has_date, time=column.clock.has_time)
        if column.clock.zone:
            record["zone"] = column.clock.zone
    if column.is_handmade:
        record["computed"] = True
    if column.step is not None:
        record.update({"from": positions[id(column.source)], "by": _STEP_NAMES[type(column.step)]})
        for key, value in vars(column.step).items():
            record[key] = [*map(write_number, value)] if key in _LISTS else write_number(value)
    return record


def _check_steps(column: Column) -> None:
    if len(column.lineage) - 1 > MAX_STEPS:
        raise ValueError(
            f"The column {column.name[:80]!r} is derived in more than {MAX_STEPS} steps."
        )


def read_columns(record: Any) -> tuple[list[Column], str]:
    """The columns that rules name, and the target's name."""
    known: list[Column] = []
    for each in field(record, "columns", list):
        known.append(_column(each, known))
    indices = field(record, "attributes", list)
    columns = [known[position(index, len(known), "attributes")] for index in indices]
    target = _name(record, "target")
    if len({target, *(column.name for column in columns)}) <= len(columns):
        raise damaged("two columns have one name")
    return columns, target


def _name(record: Any, key: str) -> str:
    if not field(record, key, str):
        raise damaged(f"'{key}' is empty")
    return record[key]


def _column(record: Any, earlier: list[Column]) -> Column:
    name, kind = _name(record, "name"), field(record, "type", str)
    if kind not in ("categorical", "numeric", "time"):
        raise damaged(f"the column {name[:80]!r} has an unknown type")
    labels = texts(record, "labels") if kind == "categorical" else None
    attribute = Attribute(name, labels, kind == "time")
    clock = _clock(record) if kind == "time" else Clock()
    if "from" not in record:
        return Column(attribute, is_handmade=bool(optional(record, "computed", bool)), clock=clock)
    source, step = earlier[position(record["from"], len(earlier), "from")], _step(record)
    if not _is_sound(step, source.attribute, attribute):
        raise damaged(f"the column {name[:80]!r} cannot be computed from its source")
    column = Column(attribute, source, step, clock=clock)
    _check_steps(column)
    return column


def _clock(record: dict) -> Clock:
    zone = whole(record.get("zone", 0), "zone", 1 - _DAY, _DAY - 1)
    return Clock(field(record, "date", bool), field(record, "time", bool), zone)


def _step(record: dict) -> steps.Step:
    kind = _STEPS.get(field(record, "by", str))
    if kind is None:
        raise damaged("a column is derived in an unknown way")

    def argument(key: str) -> Any:
        if key in _LISTS:
            return tuple(read_number(each, key) for each in field(record, key, list))
        return read_number(record.get(key), key)

    return kind(*(argument(each.name) for each in fields(kind)))


def _is_sound(step: steps.Step, source: Attribute, derived: Attribute) -> bool:
    """Whether the step takes every value of its source, and gives only values of the column."""
    points = list(step.points) if isinstance(step, steps.Discretize) else []
    if not can_follow(step, source, derived) or any(map(math.isnan, points)):
        return False
    values = [math.inf] if source.labels is None else range(len(source.labels))
    if points != sorted(points) or (
        isinstance(step, steps.Lookup) and len(step.lookup_table) < len(values)
    ):
        return False
    results = step(np.array([*values, np.nan]))
    known = results[~np.isnan(results)]
    return derived.labels is None or bool(np.isin(known, range(len(derived.labels))).all())
