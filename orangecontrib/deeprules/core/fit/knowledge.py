"""What the user knows of their own columns, in the terms of the columns that a search sees."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from numbers import Integral
from typing import Any

import numpy as np

from ...logic.lineage.column import Column
from ...logic.lineage.cuts import origin_cuts
from ...logic.lineage.derived import from_origin, origin_cells
from ..data.learning import LearningSet

SIGNS = {"up": 1, "down": -1}


def order_and_directions(
    data: LearningSet, ordered: Iterable[Any], directions: Mapping[Any, str]
) -> tuple[tuple[str, ...], tuple[tuple[str, int], ...]]:
    """The categorical columns that are in order, and each directed column with its sign."""
    told = [
        column for name in (*data.ordered, *ordered) for column in _columns(data, name, "ordered")
    ]
    ordered_origins = {column.origin.name for column in told}
    signs = {}
    for name, way in directions.items():
        for column in _columns(data, name, "directions"):
            _check_direction(column, column.origin.name in ordered_origins)
            told.append(column)
            if trend := _trend(column):
                signs[column.name] = trend * SIGNS[way]
    in_order = (column.name for column in told if column.labels is not None and _trend(column))
    return tuple(dict.fromkeys(in_order)), tuple(signs.items())


def _check_direction(column: Column, is_ordered: bool) -> None:
    start = f"directions names '{column.origin.name}'"
    if len(_from_labels(column).origin.labels or ()) > 2 and not is_ordered:
        raise ValueError(
            f"{start}, whose labels have no order. If they do, list it in ordered too."
        )
    if _trend(column) is None:
        raise ValueError(
            f"{start}, but the preprocessing turns it into '{column.name}', "
            "which neither rises nor falls with it."
        )


def _columns(data: LearningSet, name: Any, parameter: str) -> list[Column]:
    """Those that tell of a column, which is given by its name or its position."""
    derived = data.translation.derived if name not in data.removed else {name: []}
    if isinstance(name, Integral) and 0 <= int(name) < len(derived):
        name = list(derived)[int(name)]
    if name in derived:
        return derived[name]
    nearest = "".join(f" Is it '{each}'?" for each in get_close_matches(str(name), derived, 1))
    raise ValueError(f"{parameter} names {name!r}, which is no feature of the data.{nearest}")


def _from_labels(column: Column) -> Column:
    """Its lineage from the labels as they were last edited, since editing sets their order."""
    if column.source is None or column.is_all_labels:
        return replace(column, source=None, step=None)
    return replace(column, source=_from_labels(column.source))


def _trend(column: Column) -> int | None:
    """1 if the column rises with its origin, -1 if it falls, 0 if it stays, and else None."""
    column = _from_labels(column)
    if column.source is None or column.is_all_numbers:
        return 1
    cells = origin_cells([column], cuts=origin_cuts(column, ()))
    n_known = len(cells) - 1 if column.origin.labels is None else len(column.origin.labels)
    values = from_origin(column, cells).column(column.name)[:n_known]
    steps = set(np.sign(np.diff(values[~np.isnan(values)])).tolist()) - {0}
    return None if len(steps) > 1 else int(sum(steps))
