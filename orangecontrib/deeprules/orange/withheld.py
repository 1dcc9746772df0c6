"""A categorical variable of a stored model, which knows only some of its labels."""

from typing import Any

import numpy as np
from Orange.data import DiscreteVariable

from ..core.data.labels import is_stand_in


class WithheldVariable(DiscreteVariable):
    """It passes for a plain variable, but a table's other labels become a stand-in, not blanks.

    Orange would make them missing, and the model would then take them for the typical value.
    """

    def get_mapping_from(self, other: DiscreteVariable) -> np.ndarray:
        stand_in = [*map(is_stand_in, self.values)].index(True)
        return np.nan_to_num(super().get_mapping_from(other), nan=stand_in)

    def copy(self, *arguments: Any, **options: Any) -> DiscreteVariable:
        return self._plain().copy(*arguments, **options)

    def __eq__(self, other: object) -> bool:
        return self._plain() == (other._plain() if isinstance(other, WithheldVariable) else other)

    def __hash__(self) -> int:
        return hash(self._plain())

    def __reduce__(self) -> tuple:
        return self._plain().__reduce__()

    def _plain(self) -> DiscreteVariable:
        plain = object.__new__(DiscreteVariable)
        plain.__dict__ = self.__dict__
        return plain
