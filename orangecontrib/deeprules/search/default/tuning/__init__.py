"""Every constant that was fitted to data. `benchmarks/tune.py` fits them anew."""

from typing import NamedTuple

from .conditions import ConditionTuning
from .evolution import EvolutionTuning
from .scores import ScoreTuning


class Tuning(NamedTuple):
    conditions: ConditionTuning = ConditionTuning()
    evolution: EvolutionTuning = EvolutionTuning()
    scores: ScoreTuning = ScoreTuning()
