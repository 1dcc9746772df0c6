"""A model's column, with where it comes from."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..frame import Attribute
from .steps import Discretize, Impute, Indicator, IsKnown, Lookup, Scale, Step


class Clock(NamedTuple):
    """How the user's table shows a column of times."""

    has_date: bool = True
    has_time: bool = True
    #: Seconds ahead of UTC.
    zone: int = 0


@dataclass(frozen=True)
class Column:
    attribute: Attribute
    #: The column that it is derived from, and how, if that can be followed back.
    source: "Column | None" = None
    step: Step | None = None
    #: Whatever else computes it, such as a projection or another model.
    computation: Hashable | None = None
    #: Whether the user wrote that computation, and so can repeat it wherever the model goes.
    is_handmade: bool = False
    clock: Clock = Clock()
    #: An adapter's own object for it.
    native: Any = field(default=None, compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.attribute.name

    @property
    def labels(self) -> tuple[str, ...] | None:
        return self.attribute.labels

    @property
    def is_given(self) -> bool:
        """Whether it is a column of the user's table, with nothing to compute."""
        return self.source is None and self.computation is None

    @property
    def lineage(self) -> list["Column"]:
        """The column, its source, that one's source, and so on."""
        return [self] if self.source is None else [self, *self.source.lineage]

    @property
    def origin(self) -> "Column":
        return self if self.source is None else self.source.origin

    @property
    def is_all_numbers(self) -> bool:
        """Whether it is its origin's numbers, perhaps scaled or filled in."""
        return all(each.labels is None for each in self.lineage)

    @property
    def is_all_labels(self) -> bool:
        """Whether it is its origin's labels, perhaps renamed, merged, reordered or filled in."""
        return all(each.labels is not None for each in self.lineage)

    @property
    def scalings(self) -> list[Scale]:
        """In the order in which they apply."""
        return [each.step for each in self.lineage[::-1] if isinstance(each.step, Scale)]


def can_follow(step: Step, source: Attribute, derived: Attribute) -> bool:
    """Whether conditions on what the step derives can be restated on its source."""
    if isinstance(step, Scale) and not (math.isfinite(step.offset) and 0 < step.factor < math.inf):
        return False
    if isinstance(step, Impute) and derived.labels is not None and step.value % 1 > 0:
        return False  # The mean of the codes is no label.
    if source.labels is not None:
        return True
    gives_labels = isinstance(step, Discretize | IsKnown)
    return gives_labels == (derived.labels is not None) and not isinstance(step, Indicator | Lookup)
