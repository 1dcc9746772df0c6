"""Reading plain data that may be damaged."""

import math
from typing import Any, TypeVar

T = TypeVar("T")

_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def damaged(fault: str) -> ValueError:
    return ValueError(f"The stored model is damaged: {fault}.")


def checked(value: Any, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise damaged(f"'{what}' must be {_KINDS[kind]}")
    return value


def field(record: Any, key: str, kind: type[T]) -> T:
    if type(record) is not dict or key not in record:
        raise damaged(f"'{key}' is absent")
    return checked(record[key], kind, key)


def optional(record: dict, key: str, kind: type[T]) -> T | None:
    return None if record.get(key) is None else checked(record[key], kind, key)


def given(record: dict[str, Any]) -> dict[str, Any]:
    """The record without its entries of None."""
    return {key: value for key, value in record.items() if value is not None}


def whole(value: Any, what: str, low: int, high: int) -> int:
    if not low <= checked(value, int, what) <= high:
        raise damaged(f"'{what}' must lie between {low:,} and {high:,}")
    return value


def position(value: Any, size: int, what: str) -> int:
    if not 0 <= checked(value, int, what) < size:
        raise damaged(f"'{what}' refers to nothing")
    return value


def texts(record: Any, key: str) -> tuple[str, ...]:
    values = tuple(checked(value, str, key) for value in field(record, key, list))
    if len(set(values)) < len(values):
        raise damaged(f"'{key}' lists a text twice")
    return values


def pair(value: Any, what: str) -> list:
    if len(checked(value, list, what)) != 2:
        raise damaged(f"'{what}' must hold pairs")
    return value


def write_number(value: float) -> float | str:
    """JSON has no infinities and no NaN, so those are text."""
    return float(value) if math.isfinite(value) else str(float(value))


def read_number(value: Any, what: str, finite: bool = False) -> float:
    is_number = type(value) is float or (type(value) is int and abs(value) < 1e308)
    if not (is_number or value in ("inf", "-inf", "nan")):
        raise damaged(f"'{what}' must be a number")
    if finite and not math.isfinite(float(value)):
        raise damaged(f"'{what}' must be finite")
    return float(value)
