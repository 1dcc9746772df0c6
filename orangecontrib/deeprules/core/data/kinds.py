"""Reading a column as the kind that a model knows.

A file does not say whether 0 and 1 are numbers or labels, so two files of one layout can be read
as different kinds.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...logic.evaluate import label_numbers
from ...logic.frame import Attribute, Rows, read_column
from ...logic.text import number_text
from .labels import is_blank, is_numeral, respelled, sense

ISO_TIME = re.compile(r"(?P<dated>\d{4}-\d\d(-\d\d([ T][\d:.+\-Z ]+)?)?)|\d\d:\d\d[\d:.]*")


class ColumnError(ValueError):
    """The data lacks a column that a model needs, or has it in a form that does not fit."""


class Values(NamedTuple):
    """A column of some table, to be read a part at a time."""

    attribute: Attribute
    read: Callable[[Rows], np.ndarray]

    @classmethod
    def of(cls, attribute: Attribute, values: np.ndarray) -> "Values":
        return cls(attribute, lambda rows: np.ascontiguousarray(values[rows], float))

    @classmethod
    def in_matrix(cls, attribute: Attribute, matrix: Any, index: int) -> "Values":
        """Of a matrix as `by_column` gives it."""
        return cls(
            attribute, lambda rows: np.ascontiguousarray(read_column(matrix, index, rows), float)
        )

    def whole(self) -> np.ndarray:
        return self.read(slice(None))


def kind(attribute: Attribute) -> str:
    if attribute.labels is not None:
        return "categorical"
    return "a time" if attribute.is_time else "numeric"


def absent(name: str) -> ColumnError:
    return ColumnError(f"The data has no column '{name}', which the model needs.")


def unfit(found_kind: str, wanted: Attribute, cell: str | None = None) -> ColumnError:
    held = "" if cell is None else f": it holds '{cell[:80]}'"
    return ColumnError(
        f"The column '{wanted.name}' is {found_kind} in the data, "
        f"but {kind(wanted)} in the model{held}."
    )


def as_kind(found: Values, wanted: Attribute) -> Values:
    """Raises a `ColumnError` unless every cell can be read so. Labels may be new ones."""
    _, labels, is_time = found.attribute
    if (labels, is_time) == wanted[1:]:
        return found
    if labels is not None and wanted.labels is not None:
        return _respelled(found, labels, wanted)
    if labels:
        return _parsed(found, labels, wanted)
    if labels is None and not is_time:
        values = found.whole()
        if np.isnan(values).all():  # Readers take an empty column for a numeric one.
            return Values.of(wanted, values)
        if any(map(is_numeral, wanted.labels or ())):
            codes, numbers = pd.factorize(values)
            coded = Values.of(wanted, np.where(codes < 0, np.nan, codes))
            return _respelled(coded, tuple(map(number_text, numbers.tolist())), wanted)
    raise unfit(kind(found.attribute), wanted)


def _respelled(found: Values, labels: tuple[str, ...], wanted: Attribute) -> Values:
    spelled = respelled(labels, wanted.labels or ())
    distinct = dict.fromkeys(label for label in spelled if label is not None)
    attribute = wanted._replace(labels=tuple(distinct))
    if len(distinct) == len(labels):
        return Values(attribute, found.read)
    codes = {label: code for code, label in enumerate(distinct)}
    lookup = [np.nan if label is None else codes[label] for label in spelled]
    return _looked_up(found, labels, attribute, np.array([*lookup, len(codes), np.nan]))


def _parsed(found: Values, labels: tuple[str, ...], wanted: Attribute) -> Values:
    numbers = times_of(labels) if wanted.is_time else numbers_of(labels)
    unread = [code for code in np.flatnonzero(np.isnan(numbers)) if not is_blank(labels[code])]
    if unread and len(held := np.intersect1d(unread, found.whole())):
        raise unfit("text", wanted, labels[int(held[0])])
    return _looked_up(found, labels, wanted, np.r_[numbers, np.nan, np.nan])


def _looked_up(
    found: Values, labels: tuple[str, ...], attribute: Attribute, lookup: np.ndarray
) -> Values:
    return Values(attribute, lambda rows: lookup[label_numbers(found.read(rows), labels)])


def numbers_of(labels: Sequence[str]) -> np.ndarray:
    """NaN for each label that is no number."""
    senses = map(sense, labels)
    return np.array([float(each) if isinstance(each, Decimal) else np.nan for each in senses])


def times_of(labels: Sequence[str]) -> np.ndarray:
    """NaN for each label that is no date or time in the ISO form."""

    def dated(label: str) -> str | None:
        match = ISO_TIME.fullmatch(label)
        return match and (label if match["dated"] else f"1970-01-01 {label}")

    texts = [dated(label.strip()) for label in labels]
    found = seconds(pd.Series(pd.to_datetime(texts, errors="coerce", utc=True, format="ISO8601")))
    # Whole columns end in the year 2262, and tables often say 9999-12-31 for "never".
    for index in np.flatnonzero(np.isnan(found)):
        with suppress(ValueError):
            found[index] = pd.Timestamp(texts[index]).timestamp()
    return found


def seconds(times: pd.Series) -> np.ndarray:
    """Since 1970. A time without a zone is in UTC."""
    if times.dtype == object:
        codes, distinct = pd.factorize(times.to_numpy())
        return np.array([*(pd.Timestamp(each).timestamp() for each in distinct), np.nan])[codes]
    since = times.to_numpy("datetime64[us]") - np.datetime64(0, "us")
    return since / np.timedelta64(1, "s")
