"""The prices of formulas, and the genetic algorithm."""

from typing import NamedTuple


class EvolutionTuning(NamedTuple):
    pass
