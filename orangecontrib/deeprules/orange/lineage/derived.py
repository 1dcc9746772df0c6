"""Columns that Orange's preprocessors derive from one other column, in ways that can be undone."""

import math
import struct
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from Orange.data import Variable
from Orange.preprocess.discretize import Discretizer
from Orange.preprocess.impute import IsDefined, ReplaceUnknowns
from Orange.preprocess.transformation import Identity, Indicator, Indicator1, Lookup, Normalizer

from ...logic.evaluate import label_numbers
from ...logic.frame import Attribute
from ..encoding import attribute

#: Each transformation's name in a JSON model, and its arguments after the source variable.
STEPS: dict[type, tuple[str, tuple[str, ...]]] = {
    Identity: ("copy", ()),
    Normalizer: ("scale", ("offset", "factor")),
    ReplaceUnknowns: ("impute", ("value",)),
    IsDefined: ("is known", ()),
    Discretizer: ("discretize", ("points",)),
    Indicator: ("indicator", ("value",)),
    Indicator1: ("signed indicator", ("value",)),
    Lookup: ("lookup", ("lookup_table", "unknown")),
}
_SHORT_DIGITS = 12


def source_of(variable: Variable) -> Variable | None:
    """The column that this one is computed from, if the step is one that we can follow."""
    step = variable.compute_value
    if type(step) not in STEPS or not step.variable.is_primitive():
        return None
    if isinstance(step, Normalizer) and not (
        math.isfinite(step.offset) and 0 < step.factor < math.inf
    ):
        return None
    if isinstance(step, ReplaceUnknowns) and variable.is_discrete and step.value % 1 > 0:
        return None  # SklImpute fills in the mean of the codes, which is no label.
    if step.variable.is_discrete:
        return step.variable
    fits = isinstance(step, Discretizer | IsDefined) == variable.is_discrete
    return step.variable if fits and not isinstance(step, Indicator | Indicator1 | Lookup) else None


def lineage(variable: Variable) -> list[Variable]:
    """The variable, its source, that one's source, and so on."""
    chain = [variable]
    while (source := source_of(chain[-1])) is not None:
        chain.append(source)
    return chain


def source_cuts(variable: Variable, cuts: Sequence[float]) -> Sequence[float]:
    """Where a numeric source crosses the variable's `cuts`, or moves on to its next label."""
    step = variable.compute_value
    if isinstance(step, Normalizer):
        return [_unscaled(cut, float(step.offset), float(step.factor)) for cut in cuts]
    if isinstance(step, Discretizer):
        return [math.nextafter(point, -math.inf) for point in step.points]
    return cuts


def derivation(
    variable: Variable, source: Attribute, cuts: Sequence[float]
) -> tuple[Attribute, Callable[[np.ndarray], np.ndarray]]:
    """The meaning of the variable's values, and the function that gives them from the source's.

    The values lie on the same side of each of `cuts` as the source's do of `source_cuts`.
    """
    if source.labels is not None:
        return _from_labels(variable, source.labels)
    step = variable.compute_value
    is_scaled = isinstance(step, Normalizer)
    borders = list(zip(cuts, source_cuts(variable, cuts), strict=True)) if is_scaled else []

    def derive(values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            derived = np.asarray(step.transform(values), float)
        for cut, source_cut in borders:
            # Rounding may have pulled a value that is just above the threshold down onto it.
            derived[(derived == cut) & (values > source_cut)] = math.nextafter(cut, math.inf)
        return derived

    return attribute(variable), derive


def _from_labels(
    variable: Variable, labels: tuple[str, ...]
) -> tuple[Attribute, Callable[[np.ndarray], np.ndarray]]:
    """Unlike Orange's own conversion, this keeps unseen labels apart from missing values."""
    step, meaning = variable.compute_value, attribute(variable)
    # Orange takes a copy under the same name for its source, and matches their labels by text.
    seen = variable.values if variable == step.variable else step.variable.values
    with np.errstate(invalid="ignore"):
        *results, missing = step.transform(np.array([*range(len(seen)), np.nan])).tolist()
    outputs = dict(zip(seen, results, strict=True))
    if variable.is_discrete:
        unseen = [label for label in labels if label not in outputs]
        meaning = meaning._replace(labels=tuple(dict.fromkeys([*variable.values, *unseen])))
        outputs = {label: code for code, label in enumerate(meaning.labels or ())} | outputs
    is_indicator = isinstance(step, Indicator | Indicator1)
    other = step.transform(np.array([-1.0]))[0] if is_indicator else np.nan
    lookup = np.array([*(outputs.get(label, other) for label in labels), other, missing], float)
    return meaning, lambda values: lookup[label_numbers(values, labels)]


@lru_cache(maxsize=10_000)
def _unscaled(cut: float, offset: float, factor: float) -> float:
    """A short decimal that is scaled to `cut`, or else the largest number that is not above it."""
    low, high = -_rank(math.inf), _rank(math.inf)
    while high - low > 1:
        middle = (low + high) // 2
        if (_number(middle) - offset) * factor <= cut:
            low = middle
        else:
            high = middle
    largest = _number(low)
    shorter = (float(f"{largest:.{digits}e}") for digits in range(_SHORT_DIGITS))
    return next((each for each in (0.0, *shorter) if (each - offset) * factor == cut), largest)


def _rank(number: float) -> int:
    """A non-negative float's position among all floats."""
    return struct.unpack("q", struct.pack("d", number))[0]


def _number(rank: int) -> float:
    return math.copysign(struct.unpack("d", struct.pack("q", abs(rank)))[0], rank)
