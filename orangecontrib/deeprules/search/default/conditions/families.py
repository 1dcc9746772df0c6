"""Like conditions, with their rows and their words."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....logic.conditions import Comparison, Missing, OneOf, Range, SameLabel, just_under
from ....logic.formula import Formula, columns, count_conditions
from ..kernels.tables import mark_bins
from ..training import Training
from .quantities import Quantity

#: `≠` costs just enough more than `=` to lose a tie.
NEGATION = 1.002
_NO_CUTS = np.empty(0)


class Wording(NamedTuple):
    """How to say the conditions of a family by their position in it, and their relative prices."""

    formula: Callable[[int], Formula]
    price: float | np.ndarray = 1.0


class Family(NamedTuple):
    """Like conditions. Where the language cannot say their complements, `complement` is None."""

    columns: tuple[str, ...]
    #: [condition, word]
    bits: np.ndarray
    condition: Wording
    complement: Wording | None
    #: About how many independent chances to fit noise they have between them, for each column.
    choices: float = 1
    #: What each adds to `n_conditions`.
    size: int = 1
    #: If they are cuts that may move: of what, and where.
    cuts: tuple[Quantity, np.ndarray] | None = None


def bins_of(
    training: Training, values: np.ndarray, n_bins: int, cuts: np.ndarray = _NO_CUTS
) -> np.ndarray:
    """The rows between each two cuts or, without cuts, with each code. NaN is in no bin."""
    bins = np.zeros((n_bins + 1, training.layout.n_words), np.int64)
    mark_bins(values, cuts, training.layout.position, bins)
    return bins[:-1]


def rows_up_to(training: Training, values: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """For each of the rising cuts, of which there is at least one, the rows not above it."""
    return np.bitwise_or.accumulate(bins_of(training, values, len(cuts) + 1, cuts)[:-1])


def blank_family(training: Training, name: str, is_blank: np.ndarray) -> Family:
    is_missing = Wording(lambda _: Missing(name))
    is_known = Wording(lambda _: Missing(name, negated=True), NEGATION)
    return Family((name,), training.layout.pack(is_blank)[None], is_missing, is_known, choices=2)


def formula_family(training: Training, formula: Formula, negation: bool) -> Family:
    """Any one formula, at the price of its conditions."""
    size, bits = count_conditions(formula), training.covered(formula)
    other, complement = _opposite(formula, negation), None
    if other and (training.covered(other) ^ bits == training.all_rows).all():
        complement = Wording(lambda _: other, size * NEGATION)
    wording = Wording(lambda _: formula, size)
    return Family(tuple(columns(formula)), bits[None], wording, complement, size=size)


def _opposite(formula: Formula, negation: bool) -> Formula | None:
    if isinstance(formula, Missing) or (negation and isinstance(formula, OneOf | SameLabel)):
        return replace(formula, negated=not formula.negated)
    if isinstance(formula, Range) and formula.is_point:
        other = float(not formula.high)  # Of a column of 0 and 1.
        return replace(formula, low=just_under(other), high=other)
    if isinstance(formula, Range | Comparison) and None in (formula.low, formula.high):
        return replace(formula, low=formula.high, high=formula.low)
    return None
