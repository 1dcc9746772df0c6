"""One column of a pandas frame as numbers, by what its cells are."""

import re

import numpy as np
import pandas as pd

from ...logic.frame import Attribute
from .kinds import ISO_TIME, Values, as_kind, seconds, times_of
from .labels import NUMERAL, is_blank

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_TIMES = ("datetime", "datetime64", "date")
#: More labels than this stay in the order of their first rows.
_SORTED_LABELS = 10_000


def encoded(name: str, cells: pd.Series) -> Values:
    """Text, truth values and categories are labels, and times and durations are seconds."""
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return _labelled(name, cells.array.codes, cells.dtype.categories)
    kind = pd.api.types.infer_dtype(cells)
    if cells.dtype == object and kind != "string":  # Some kinds of blank pass for values.
        cells = cells.where(cells.notna(), None)
        kind = pd.api.types.infer_dtype(cells)
    if kind == "complex":
        raise ValueError(f"Complex data not supported: the column '{name}' holds such numbers.")
    if kind in _NUMBERS:
        return Values.of(Attribute(name), cells.to_numpy(float, na_value=np.nan))
    if kind in ("timedelta", "timedelta64"):
        return Values.of(Attribute(name), pd.to_timedelta(cells).dt.total_seconds().to_numpy())
    if kind == "period":
        cells, kind = pd.Series(pd.PeriodIndex(cells).to_timestamp()), "datetime64"
    if kind in _TIMES:
        return Values.of(Attribute(name, None, True), seconds(cells))
    if kind not in ("string", "boolean"):
        cells = cells.map(str, na_action="ignore")
    return _labelled(name, *pd.factorize(cells))


def _labelled(name: str, codes: np.ndarray, distinct: pd.Index) -> Values:
    """Values that print alike are one label."""
    numbers: dict[str, int] = {}
    merged = [numbers.setdefault(str(each), len(numbers)) for each in distinct.tolist()]
    lookup = np.array([*merged, np.nan])
    return Values(Attribute(name, tuple(numbers)), lambda rows: lookup[codes[rows]])


def for_learning(name: str, cells: pd.Series, is_all_text: bool = False) -> Values:
    """As `encoded`, with text read as Orange reads a file's: it may be numbers or ISO times.

    Whole numerals are labels, as postcodes are, unless the table `is_all_text`.
    """
    found = encoded(name, cells)
    labels = found.attribute.labels
    if labels is None or isinstance(cells.dtype, pd.CategoricalDtype):
        return found
    filled = [label.strip() for label in labels if not is_blank(label)]
    is_code = not is_all_text and all(map(str.isdecimal, labels))
    if filled and not is_code and all(map(NUMERAL.fullmatch, filled)):
        return as_kind(found, Attribute(name))
    if filled and all(map(ISO_TIME.fullmatch, filled)) and not np.isnan(times_of(filled)).any():
        return as_kind(found, Attribute(name, None, True))
    return _tidied(found, labels)


def _tidied(found: Values, labels: tuple[str, ...]) -> Values:
    """Without padding, in natural order, and with empty cells and `?` as blanks."""
    stripped = [label.strip() for label in labels]
    distinct = [label for label in dict.fromkeys(stripped) if label not in ("", "?")]
    if len(distinct) <= _SORTED_LABELS:
        distinct.sort(key=natural_key)
    codes = {label: code for code, label in enumerate(distinct)}
    lookup = np.array([*(codes.get(label, np.nan) for label in stripped), np.nan])
    values = lookup[np.nan_to_num(found.whole(), nan=-1).astype(np.intp)]
    return Values.of(found.attribute._replace(labels=tuple(distinct)), values)


def natural_key(label: str) -> list:
    """
    >>> sorted(["a10", "a9"], key=natural_key)
    ['a9', 'a10']
    """
    pieces = re.split(r"([0-9]{1,18})", label)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
