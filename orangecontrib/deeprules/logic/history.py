"""What a search tells about itself, while it runs and afterwards."""

from collections.abc import Callable
from typing import NamedTuple

from .formula import Formula


class Ranked(NamedTuple):
    formula: Formula
    fitness: float


class Generation(NamedTuple):
    """The state of one population. Generation 0 is the first one."""

    #: The class that the population describes.
    target: str
    number: int
    #: The best individual's fitness, where higher is better, and its number of conditions.
    fitness: float
    n_conditions: int
    #: The ten best individuals, best first. Only the published method records them.
    best: tuple[Ranked, ...] = ()


class Progress(NamedTuple):
    #: The share of the work that is done, from 0 to 1.
    done: float
    status: str = ""
    #: Set when a generation has just ended.
    generation: Generation | None = None


#: Called on the fitting thread several times a second. Raising from it cancels the fit.
Report = Callable[[Progress], None]
