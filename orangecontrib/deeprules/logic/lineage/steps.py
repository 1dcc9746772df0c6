"""The ways of deriving one column from another that can be followed back.

Each computes what Orange's transformation of that kind does. Labels come and go as codes.
"""

from dataclasses import dataclass

import numpy as np


def _keeping_blanks(values: np.ndarray, results: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), np.nan, results)


@dataclass(frozen=True)
class Copy:
    def __call__(self, values: np.ndarray) -> np.ndarray:
        return values


@dataclass(frozen=True)
class Scale:
    offset: float
    factor: float

    def __call__(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return (values - self.offset) * self.factor


@dataclass(frozen=True)
class Impute:
    value: float

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(values), self.value, values)


@dataclass(frozen=True)
class IsKnown:
    def __call__(self, values: np.ndarray) -> np.ndarray:
        return 1.0 - np.isnan(values)


@dataclass(frozen=True)
class Discretize:
    points: tuple[float, ...]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return _keeping_blanks(values, np.searchsorted(self.points, values, "right"))


@dataclass(frozen=True)
class Indicator:
    value: float

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return _keeping_blanks(values, values == self.value)


@dataclass(frozen=True)
class SignedIndicator(Indicator):
    def __call__(self, values: np.ndarray) -> np.ndarray:
        return 2 * super().__call__(values) - 1


@dataclass(frozen=True)
class Lookup:
    lookup_table: tuple[float, ...]
    unknown: float

    def __call__(self, values: np.ndarray) -> np.ndarray:
        codes = np.nan_to_num(values, nan=-1).astype(np.intp)
        return np.array([*self.lookup_table, self.unknown], float)[codes]


Step = Copy | Scale | Impute | IsKnown | Discretize | Indicator | Lookup
