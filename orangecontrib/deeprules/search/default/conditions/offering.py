"""The families of conditions that a table offers, under a fit's settings."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ....logic.conditions import Comparison, Range
from ....logic.evaluate import Truth
from ....logic.frame import Attribute
from ..settings import Settings
from ..training import Training
from .bands import band_families
from .comparisons import ComparisonScreen
from .cuts import CutChooser, Cuts, round_cuts
from .families import Family, blank_family
from .label_sets import set_families
from .labels import equality_family, order_family
from .numbers import cut_families
from .pairs import pair_families
from .quantities import Quantity
from .screening import telling_columns

#: The labels that a table's columns share, and the fewest and the most that one gets.
_TABLE_LABELS, _FEWEST_LABELS, _COLUMN_LABELS = 32_000, 16, 512
_FEWEST_CUTS = 4
#: The cells that are read at a time.
_BLOCK_CELLS = 1 << 18


class Offer:
    """`singles` are the families on one column each, and `pairs` those on two."""

    def __init__(self, training: Training, settings: Settings, poll: Callable[[], None]) -> None:
        self._training, self._settings, self._poll = training, settings, poll
        self._tuning = tuning = settings.tuning.conditions
        self._chooser = CutChooser(training.examples, tuning)
        self._directed = {name for name, _ in settings.directions}
        attributes = telling_columns(training.examples)
        n_columns = max(len(attributes), 1)
        self._most_cuts = min(max(tuning.table_cuts // n_columns, _FEWEST_CUTS), tuning.column_cuts)
        self._most_labels = min(max(_TABLE_LABELS // n_columns, _FEWEST_LABELS), _COLUMN_LABELS)
        self._equalities: list[Family] = []
        n_numeric = sum(each.labels is None for each in attributes)
        self._screen = ComparisonScreen(training.examples, n_numeric, tuning)
        #: Each numeric column's number of cuts, and the columns that have one in every gap.
        self.n_cuts: dict[str, int] = {}
        self.fully_cut: set[str] = set()

        self.singles: list[Family] = []
        step = _BLOCK_CELLS // len(training.examples.y) + 1
        for start in range(0, len(attributes), step):
            self.singles += self._on_columns(attributes[start : start + step])
        self.pairs = list(self._on_pairs()) if settings.compare_columns else []

    def _on_columns(self, attributes: Sequence[Attribute]) -> Iterator[Family]:
        self._poll()
        columns = [(each, *self._training.read(each.name)) for each in attributes]
        numbers = [
            (Range(name, None, None, is_time), values)
            for (name, labels, is_time), values, _ in columns
            if labels is None
        ]
        cuts = iter(self._cut(numbers, self._most_cuts))
        for attribute, values, is_blank in columns:
            if attribute.labels is None:
                yield from self._on_numbers(attribute, values, next(cuts))
            else:
                yield from self._on_labels(attribute, values)
            if is_blank is not None:
                yield blank_family(self._training, attribute.name, is_blank)

    def _cut(
        self, subjects: Sequence[tuple[Range | Comparison, np.ndarray]], number: int
    ) -> list[Cuts]:
        choose = self._chooser.choose
        return round_cuts(
            [choose(Quantity.of(each, values), values, number) for each, values in subjects]
        )

    def _on_numbers(self, attribute: Attribute, values: np.ndarray, cuts: Cuts) -> Iterator[Family]:
        name, gaps, is_free = attribute.name, cuts.gaps, attribute.name not in self._directed
        self.n_cuts[name] = len(cuts.places)
        if gaps.is_complete:
            self.fully_cut.add(name)
        if is_free and gaps.quantity.scale == ("number", 1) and values.min() == 0:
            counting = gaps.quantity._replace(points=(0, 1) if values.max() == 1 else (0,))
            cuts = cuts._replace(gaps=gaps._replace(quantity=counting))
        if len(cuts.places):
            (family,) = cut_families(self._training, values, cuts, self._tuning)
            yield family
            if gaps.has_bands and is_free and self._settings.uses("bands"):
                yield from band_families(self._training, family, self._tuning)
            if self._settings.compare_columns and len(cuts.places) > 1:
                self._screen.add(attribute, values, len(cuts.places), may_divide=is_free)

    def _on_labels(self, attribute: Attribute, codes: np.ndarray) -> Iterator[Family]:
        training, tuning, negation = self._training, self._tuning, self._settings.negation
        name, is_directed = attribute.name, attribute.name in self._directed
        is_ordered = name in self._settings.ordered and len(attribute.labels or ()) > 2
        if is_ordered or is_directed:
            (cuts,) = self._cut([(Range(name), codes)], self._most_cuts)
            if len(cuts.places):
                yield order_family(training, name, codes, cuts.places, tuning.cut_independence)
        if is_directed:
            return
        price = 1 + tuning.unordered_price * is_ordered
        family = equality_family(training, name, codes, self._most_labels, negation, price)
        if len(family.bits):
            self._equalities.append(family)
            yield family
        if self._settings.uses("sets of labels"):
            yield from set_families(training, name, codes, negation, tuning)

    def _on_pairs(self) -> Iterator[Family]:
        training, tuning, poll = self._training, self._tuning, self._poll
        # A column of two labels has one condition, and any other as many as it has values or cuts.
        n_possible = math.prod(float(max(len(each.bits), 2)) for each in self.singles)
        negation = self._settings.negation
        yield from pair_families(training, self._equalities, n_possible, negation, tuning, poll)
        if not self._settings.uses("numeric comparisons"):
            return
        for subject in self._screen.comparisons(poll):
            passing = Truth(training.examples.frame, training.truth.typical.items())
            values = np.asarray(passing.quantity(subject), float)
            (cuts,) = self._cut([(subject, values)], min(self._most_cuts, tuning.comparison_cuts))
            for family in cut_families(training, values, cuts, tuning) if len(cuts.places) else ():
                yield family._replace(choices=family.choices * len(self.n_cuts))
