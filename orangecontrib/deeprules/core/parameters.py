"""Checks of scripts' arguments. Each error names the parameter and what it must be."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np


def check_integer(
    name: str, value: Any, low: int, high: float = math.inf, optional: bool = False
) -> None:
    """`optional` also allows None."""
    if not (optional and value is None):
        kind = "None or an integer" if optional else "an integer"
        _check_range(name, value, isinstance(value, Integral), kind, low, high)


def check_number(name: str, value: Any, low: float, high: float = math.inf) -> None:
    _check_range(name, value, isinstance(value, Real), "a number", low, high)


def check_positive(name: str, value: Any, high: float, kind: str = "a number") -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and 0 < value <= high and value < math.inf):
        span = "above 0" if high == math.inf else f"above 0 and at most {high:,}"
        raise ValueError(f"{name} must be {kind} {span}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_type(name: str, value: Any, kind: Any, description: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {description}, not {type(value).__name__}.")


def _check_range(name: str, value: Any, is_kind: bool, kind: str, low: float, high: float) -> None:
    if not is_kind or isinstance(value, bool) or not low <= value <= high or value == math.inf:
        span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {kind} {span}, not {value!r}.")


def plain(value: Any) -> Any:
    """No NumPy scalar, whose arithmetic overflows."""
    return value.item() if isinstance(value, np.generic) else value
