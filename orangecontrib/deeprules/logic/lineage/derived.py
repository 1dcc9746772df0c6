"""A derived column's values, from its source's."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..cells import column_frame, label_cells, mentioned_labels, number_cells, thresholds
from ..conditions import Condition
from ..evaluate import label_numbers
from ..frame import Attribute, Frame
from .column import Column
from .cuts import source_cuts
from .steps import Copy, Discretize, Indicator, Scale

Derive = Callable[[np.ndarray], np.ndarray]


def derivation(
    column: Column, source: Attribute, cuts: Sequence[float]
) -> tuple[Attribute, Derive]:
    """The meaning of the column's values, and the function that gives them from the source's.

    The values lie on the same side of each of `cuts` as the source's do of `source_cuts`.
    """
    step = column.step
    assert step is not None
    if source.labels is not None:
        return _from_labels(column, source.labels)
    borders = source_cuts(column, cuts)
    if isinstance(step, Discretize):
        return column.attribute, Discretize(tuple(np.nextafter(borders, math.inf)))
    if not isinstance(step, Scale):
        return column.attribute, step

    def derive(values: np.ndarray) -> np.ndarray:
        scaled = step(values)
        for cut, border in zip(cuts, borders, strict=True):
            # Rounding may have pulled a value across the threshold.
            is_above = values > border
            if (crossed := is_above != (scaled > cut)).any():
                scaled[crossed] = np.where(is_above[crossed], math.nextafter(cut, math.inf), cut)
        return scaled

    return column.attribute, derive


def _from_labels(column: Column, labels: tuple[str, ...]) -> tuple[Attribute, Derive]:
    """Unlike Orange's own conversion, this keeps unseen labels apart from missing values."""
    step, source, meaning = column.step, column.source, column.attribute
    assert step and source and source.labels is not None
    # Orange takes a copy under the same name for its source, and matches their labels by text.
    is_same = isinstance(step, Copy) and column.name == source.name
    seen = column.labels if is_same and column.labels is not None else source.labels
    *results, missing = step(np.array([*range(len(seen)), np.nan])).tolist()
    outputs = dict(zip(seen, results, strict=True))
    if column.labels is not None:
        unseen = [label for label in labels if label not in outputs]
        meaning = meaning._replace(labels=tuple(dict.fromkeys([*column.labels, *unseen])))
        outputs = {label: code for code, label in enumerate(meaning.labels or ())} | outputs
    other = step(np.array([-1.0]))[0] if isinstance(step, Indicator) else np.nan
    lookup = np.array([*(outputs.get(label, other) for label in labels), other, missing], float)
    return meaning, lambda values: lookup[label_numbers(values, labels)]


def from_origin(column: Column, origin: Frame, cuts: Sequence[float] = ()) -> Frame:
    """The column alone, for the rows of a frame that holds its origin alone."""
    if column.source is None:
        return origin
    source = from_origin(column.source, origin, source_cuts(column, cuts))
    meaning, derive = derivation(column, source.attributes[0], cuts)
    return column_frame(meaning, derive(source.column(column.source.name)))


def origin_cells(
    columns: Sequence[Column], conditions: Iterable[Condition] = (), cuts: Iterable[float] = ()
) -> Frame:
    """The cells of the columns' one origin, parted by its `cuts` and by the conditions' own."""
    origin, conditions = columns[0].origin, list(conditions)
    if origin.labels is None:
        cuts = [*cuts, *thresholds(conditions)]
        return number_cells(origin.name, cuts, origin.attribute.is_time)
    steps = {id(each): each for column in columns for each in column.lineage[::-1]}
    labels = [label for each in steps.values() for label in each.labels or ()]
    return label_cells(origin.name, [*labels, *mentioned_labels(conditions)])
