"""What the user knows of their own columns, in the terms of the columns that a search sees."""

from collections.abc import Iterable, Mapping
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
    in_order = dict.fromkeys(data.ordered)
    for name in ordered:
        for column in _columns(data, name, "ordered"):
            if column.labels is not None and _trend(column):
                in_order[column.name] = None
    ordered_origins = {c.origin.name for name in ordered for c in _columns(data, name, "ordered")}
    signs = {}
    for name, way in directions.items():
        for column in _columns(data, name, "directions"):
            origin, trend = column.origin, _trend(column)
            if len(origin.labels or ()) > 2 and origin.name not in {
                *ordered_origins,
                *data.ordered,
            }:
                raise ValueError(
                    f"directions names '{origin.name}', whose labels have no order. "
                    "If they do, list it in ordered too."
                )
            if trend is None:
                raise ValueError(
                    f"directions names '{origin.name}', but the preprocessing turns it into "
                    f"'{column.name}', which neither rises nor falls with it."
                )
            if trend:
                signs[column.name] = trend * SIGNS[way]
                if column.labels is not None:
                    in_order[column.name] = None
    return tuple(in_order), tuple(signs.items())


def _columns(data: LearningSet, name: Any, parameter: str) -> list[Column]:
    """Those that tell of a column, which is given by its name or its position."""
    derived = data.translation.derived if name not in data.removed else {name: []}
    if isinstance(name, Integral) and 0 <= int(name) < len(derived):
        name = list(derived)[int(name)]
    if name in derived:
        return derived[name]
    nearest = "".join(f" Is it '{each}'?" for each in get_close_matches(str(name), derived, 1))
    raise ValueError(f"{parameter} names {name!r}, which is no feature of the data.{nearest}")


def _trend(column: Column) -> int | None:
    """1 if the column rises with its origin, -1 if it falls, 0 if it stays, and else None."""
    if column.source is None or column.is_all_numbers:
        return 1
    cells = origin_cells([column], cuts=origin_cuts(column, ()))
    n_known = len(cells) - 1 if column.origin.labels is None else len(column.origin.labels)
    values = from_origin(column, cells).column(column.name)[:n_known]
    steps = set(np.sign(np.diff(values[~np.isnan(values)])).tolist()) - {0}
    return None if len(steps) > 1 else int(sum(steps))
