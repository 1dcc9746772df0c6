"""pandas frames, arrays, sparse matrices and lists, to learn from and to predict."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ...logic.frame import Attribute, Frame, by_column
from ...logic.lineage.column import Clock, Column
from .cells import encoded, for_learning, natural_key
from .kinds import ColumnError, Values, absent, as_kind
from .reading import Finder

_DAY = 86_400


class Table(NamedTuple):
    """What there is to learn from, but for the classes."""

    columns: list[Column]
    frame: Frame
    #: The names of the columns whose labels are in order.
    ordered: tuple[str, ...] = ()


def as_rows(data: Any) -> Any:
    """A pandas frame, a sparse matrix or an array, which is a frame unless it holds numbers."""
    if isinstance(data, pd.DataFrame) or sp.issparse(data):
        return data
    if isinstance(data, list | tuple) and data and isinstance(data[0], Mapping):
        return pd.DataFrame(list(data))
    if hasattr(data, "domain"):
        raise TypeError("For an Orange Table, use DeepRuleLearner and DeepRuleClassifier.")
    array = np.array(data, object) if isinstance(data, list | tuple) else np.asarray(data)
    if array.ndim != 2:
        raise ValueError(
            f"Expected a table of rows and columns, got {array.ndim} dimensions instead. Reshape "
            "your data: array.reshape(-1, 1) is one column, and array.reshape(1, -1) is one row."
        )
    names = getattr(data, "columns", None)
    return (
        array
        if array.dtype.kind in "fiub" and names is None
        else pd.DataFrame(array, columns=names)
    )


def column_names(rows: Any) -> list[str] | None:
    """None where columns go by their positions."""
    if not isinstance(rows, pd.DataFrame) or rows.columns.inferred_type in ("integer", "empty"):
        return None
    return [*map(str, rows.columns.tolist())]


def read_table(data: Any) -> Table:
    """Columns without names are called x0, x1, …. An array of floats is not copied."""
    rows = as_rows(data)
    names = column_names(rows) or [f"x{index}" for index in range(rows.shape[1])]
    if "" in names:
        raise ValueError(f"Column number {names.index('') + 1} has no name.")
    if len(set(names)) < len(names):
        raise ValueError(f"Several columns are named '{Counter(names).most_common(1)[0][0]}'.")
    if isinstance(rows, pd.DataFrame):
        rows = _as_matrix(rows)
    if not isinstance(rows, pd.DataFrame):
        matrix = by_column(rows).astype(float, copy=False)
        attributes = [Attribute(name) for name in names]
        return Table([*map(Column, attributes)], Frame(attributes, matrix))
    is_all_text = isinstance(data, np.ndarray) and data.dtype.kind == "U"
    matrix, columns, ordered = np.empty(rows.shape, order="F"), [], []
    for index, (name, (_, cells)) in enumerate(zip(names, rows.items(), strict=True)):
        found = for_learning(name, cells, is_all_text)
        matrix[:, index] = found.whole()
        clock = _clock(matrix[:, index]) if found.attribute.is_time else Clock()
        columns.append(Column(found.attribute, clock=clock))
        if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
            ordered.append(name)
    return Table(columns, Frame([each.attribute for each in columns], matrix), tuple(ordered))


def _as_matrix(frame: pd.DataFrame) -> Any:
    """A frame of numbers alone as an array or a sparse matrix, and any other as it is."""
    kinds = set(frame.dtypes)
    if not kinds or any(kind.kind not in "fiu" for kind in kinds):
        return frame
    if all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in kinds):
        return frame.sparse.to_coo()
    return frame.to_numpy() if all(isinstance(kind, np.dtype) for kind in kinds) else frame


def _clock(times: np.ndarray) -> Clock:
    days, rest = np.divmod(times[~np.isnan(times)], _DAY)
    return Clock(bool(days.any() or not rest.any()), bool(rest.any()))


class RowFinder(Finder):
    """Finds columns by name, or else by their positions among the model's `inputs`.

    Cells are the values themselves, never labels' codes.
    """

    def __init__(self, data: Any, inputs: Mapping[str, int]) -> None:
        self.is_single = _is_one_row(data)
        if isinstance(data, pd.Series):
            data = data.to_frame().T
        elif self.is_single:
            data = data[None] if isinstance(data, np.ndarray) else [data]
        rows = as_rows(data)
        self._rows = rows if isinstance(rows, pd.DataFrame) else by_column(rows)
        self.n_rows, n_columns = rows.shape
        names = column_names(rows)
        self._names, self._inputs = names, inputs
        if names is None and n_columns != len(inputs):
            raise ValueError(
                f"Rows without names must have a value for each of the model's {len(inputs):,} "
                f"columns, not {n_columns:,}."
            )

    def stored(self, column: Column) -> Values:
        if not (column.is_given or column.is_handmade):
            raise ColumnError(f"Only an Orange Table can give the derived column '{column.name}'.")
        name, index = column.name, self._position(column.name)
        if isinstance(self._rows, pd.DataFrame):
            found = encoded(name, self._rows.iloc[:, index])
        else:
            found = Values.in_matrix(Attribute(name), self._rows, index)
        if self._names is None and found.attribute.labels is column.labels is None:
            return found._replace(attribute=column.attribute)  # Bare numbers may be seconds.
        return as_kind(found, column.attribute)

    def _position(self, name: str) -> int:
        if name not in (self._inputs if self._names is None else self._names):
            raise absent(name)
        if self._names is None:
            return self._inputs[name]
        if self._names.count(name) > 1:
            raise ValueError(f"Several columns are named '{name}'.")
        return self._names.index(name)


def _is_one_row(data: Any) -> bool:
    if isinstance(data, list | tuple):
        is_nested = data and isinstance(data[0], list | tuple | Mapping | np.ndarray)
        return bool(data) and not is_nested
    if isinstance(data, np.ndarray):
        return data.ndim == 1
    return isinstance(data, Mapping | pd.Series) and not sp.issparse(data)


def read_classes(y: Sequence | pd.Series, n_rows: int) -> Values:
    """Labels of any kind, as text and codes. Categories keep their order."""
    cells = y if isinstance(y, pd.Series) else pd.Series(y)
    if len(cells) != n_rows:
        raise ValueError(f"y has {len(cells):,} rows, but the data has {n_rows:,}.")
    name = cells.name if isinstance(cells.name, str) and cells.name else "y"
    if not isinstance(cells.dtype, pd.CategoricalDtype):
        codes, labels = pd.factorize(cells)
        texts = [str(label) for label in labels.tolist()]
        if labels.dtype.kind == "f":  # Blanks turn a column of whole numbers into floats.
            texts = [text.removesuffix(".0") for text in texts]
        order = sorted(set(texts), key=natural_key)
        cells = pd.Series(pd.Categorical(texts, order).take(codes, allow_fill=True))
    return encoded(name, cells)
