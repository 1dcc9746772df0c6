"""How a column's cells may look outside Orange.

A file reaches an export through another reader than Orange's. That one may keep the spaces around
a cell and the marks of a blank, and may turn labels into numbers or truth values.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...logic.conditions import Range, SameLabel
from ...logic.formula import columns, conditions
from ...logic.frame import Attribute
from ...logic.rules import DecisionList
from ...logic.text import number_text

#: What Orange reads as missing.
BLANKS = ("", "?", ".", "~", "NA", "nan")
DAY = 86_400

_NUMERAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0"], False),
}


@dataclass(frozen=True)
class Column:
    name: str
    #: None for numbers and times.
    labels: tuple[str, ...] | None
    is_time: bool
    #: What a blank stands for, if the model says.
    typical: float | str | None
    #: The numbers that the model compares it with, and its typical number.
    landmarks: tuple[float, ...]
    #: Whether the spaces around a cell tell labels apart. If not, `labels` are without theirs.
    is_verbatim: bool = False

    @cached_property
    def blanks(self) -> tuple[str, ...]:
        """The marks of a blank, but for those that training knew as labels."""
        return tuple(mark for mark in BLANKS if mark not in (self.labels or ()))

    def spelled(self, label: str) -> str:
        """One of the model's labels, as it is among `labels`."""
        return label if self.is_verbatim else label.strip()

    @cached_property
    def numbers(self) -> dict[str, float]:
        """Labels that a reader may turn into numbers, as `007` into 7 and `TRUE` into 1."""
        found = {label: number_of(label) for label in self.labels or ()}
        uses = Counter(found.values())
        return {label: n for label, n in found.items() if n is not None and uses[n] == 1}

    @cached_property
    def stand_ins(self) -> dict[str, float]:
        """Those of `numbers` whose label is not how the number is usually written."""
        return {label: n for label, n in self.numbers.items() if number_text(n) != label}

    @cached_property
    def truths(self) -> dict[str, bool]:
        """Each label's truth value, if a reader may take the column for one of such values."""
        labels = self.labels or ()
        found = {label: _TRUTHS[label.lower()] for label in labels if label.lower() in _TRUTHS}
        return found if len(set(found.values())) == len(found) and len(labels) <= 2 else {}

    @property
    def has_dates(self) -> bool:
        """To Orange, a time without a date is on the first day of 1970."""
        return any(not -1 < landmark < DAY for landmark in self.landmarks)

    @property
    def is_time_of_day(self) -> bool:
        return self.is_time and not self.has_dates and max(self.landmarks, default=0) > 0


def number_of(label: str) -> float | None:
    """
    >>> number_of("007"), number_of("TRUE"), number_of("red")
    (7.0, 1.0, None)
    """
    if label.lower() in ("true", "false"):
        return float(_TRUTHS[label.lower()])
    is_number = _NUMERAL.fullmatch(label) and math.isfinite(float(label))
    return float(label) + 0.0 if is_number else None


def columns_of(rules: DecisionList, attributes: Sequence[Attribute]) -> dict[str, Column]:
    """The columns that the model reads, by name."""
    meanings, typical = {each.name: each for each in attributes}, dict(rules.typical)
    sides: dict[str, list[float]] = defaultdict(list)
    paired: set[str] = set()
    for each in conditions(*rules.all_formulas):
        if isinstance(each, Range):
            sides[each.column] += [side for side in (each.low, each.high) if side is not None]
        elif isinstance(each, SameLabel):
            paired.update(each.columns)

    def column(name: str) -> Column:
        (_, labels, is_time), usual = meanings[name], typical.get(name)
        if labels is None:
            landmarks = (*sides[name], *([] if usual is None else [float(usual)]))
            return Column(name, None, is_time, usual, landmarks)
        trimmed = tuple(label.strip() for label in labels)
        # SQL and spreadsheets trim only spaces.
        is_alike = len(set(trimmed)) == len(labels) and trimmed == (
            *(x.strip(" ") for x in labels),
        )
        if trimmed != labels and (name in paired or not is_alike):
            return Column(name, labels, False, usual, (), is_verbatim=True)
        return Column(name, trimmed, False, None if usual is None else str(usual).strip(), ())

    return {name: column(name) for name in columns(*rules.all_formulas)}
