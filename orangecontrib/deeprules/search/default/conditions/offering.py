"""The families of conditions that a table offers, under a fit's settings."""

from collections.abc import Callable, Iterator

import numpy as np

from ....logic.conditions import Range
from ....logic.evaluate import Truth
from ....logic.frame import Attribute
from ..settings import Settings
from ..training import Training
from .bands import band_families
from .comparisons import telling_comparisons
from .cuts import CutChooser
from .families import Family, blank_family
from .label_sets import set_families
from .labels import equality_family, order_family
from .numbers import cut_families, flag_family
from .pairs import pair_families
from .quantities import Quantity
from .screening import telling_columns

#: The labels that a table's columns share, and the fewest and the most that one gets.
_TABLE_LABELS, _FEWEST_LABELS, _COLUMN_LABELS = 32_000, 16, 512
_FEWEST_CUTS = 4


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
        #: Each numeric column's number of cuts, and the columns that have one in every gap.
        self.n_cuts: dict[str, int] = {}
        self.fully_cut: set[str] = set()

        self.singles = [family for each in attributes for family in self._on_column(each)]
        self.pairs = list(self._on_pairs()) if settings.compare_columns else []

    def _on_column(self, attribute: Attribute) -> Iterator[Family]:
        self._poll()
        values, is_blank = self._training.read(attribute.name)
        on_values = self._on_numbers if attribute.labels is None else self._on_labels
        yield from on_values(attribute, values)
        if is_blank is not None:
            yield blank_family(self._training, attribute.name, is_blank)

    def _on_numbers(self, attribute: Attribute, values: np.ndarray) -> Iterator[Family]:
        name, _, is_time = attribute
        quantity = Quantity.of(Range(name, is_time=is_time), values)
        cuts, is_complete, has_bands = self._chooser.choose(quantity, values, self._most_cuts)
        self.n_cuts[name] = len(cuts)
        if is_complete:
            self.fully_cut.add(name)
        may_be_flag = len(cuts) == 1 and is_complete and not is_time and name not in self._directed
        if may_be_flag and (values.min(), values.max()) == (0, 1):
            yield flag_family(self._training, name, values)
        elif len(cuts):
            (family,) = cut_families(self._training, quantity, values, cuts, self._tuning)
            yield family
            if has_bands and name not in self._directed and self._settings.uses("bands"):
                yield from band_families(self._training, family, self._tuning)

    def _on_labels(self, attribute: Attribute, codes: np.ndarray) -> Iterator[Family]:
        training, tuning, negation = self._training, self._tuning, self._settings.negation
        name, is_directed = attribute.name, attribute.name in self._directed
        is_ordered = name in self._settings.ordered and len(attribute.labels or ()) > 2
        if is_ordered or is_directed:
            quantity = Quantity.of(Range(name), codes)
            if len(cuts := self._chooser.choose(quantity, codes, self._most_cuts).places):
                yield order_family(training, name, codes, cuts, tuning.cut_independence)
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
        yield from pair_families(training, self._equalities, self._settings.negation, tuning, poll)
        if not self._settings.uses("numeric comparisons"):
            return
        for subject in telling_comparisons(training, self.n_cuts, self._directed, tuning, poll):
            poll()
            values = Truth(training.examples.frame, training.truth.typical.items()).quantity(
                subject
            )
            values = np.asarray(values, float)
            quantity = Quantity.of(subject, values)
            if len(cuts := self._chooser.choose(quantity, values, self._most_cuts).places):
                for family in cut_families(training, quantity, values, cuts, tuning):
                    yield family._replace(choices=family.choices * len(self.n_cuts))
