"""Whether a formula says more about its class than noise can."""

import math

import numpy as np

from ..kernels.breeding import IMPROVE, PRUNE
from ..training import Training
from ..tuning.evolution import EvolutionTuning
from .genome import constant
from .outcome import Outcome
from .runner import Individual, Job, Runner

#: Fewer bits of error than this are none.
NO_ERRORS = 1e-6
#: The most rows of a table with each combination of values once, that is taken for a truth table.
_TRUTH_TABLE_ROWS = 64
#: A class of more bits than this may have a stray row, and still follow a rule.
_BITS_FOR_A_SLIP = 500


def is_significant(outcome: Outcome, runner: Runner, n_formulas: int) -> bool:
    """Whether the formula, or one that it leads to, pays for naming each of its conditions."""
    pricing, tree = outcome.pricing, outcome.best.tree
    task = pricing.task(pricing.strict, 0)
    margin = pricing.settings.tuning.evolution.significance + math.log2(n_formulas)

    def pays(job: Job) -> bool:
        best = runner.run(task, job)
        # A handful of rows can never be that sure, and a formula with no error is all they offer.
        needed = -best.size if best.errors < NO_ERRORS else margin
        return best.size > 0 and best.cost + needed < pricing.class_bits

    return any(map(pays, (Job(PRUNE, tree), Job(IMPROVE, tree), Job(IMPROVE, constant(False)))))


def is_exact(best: Individual, class_bits: float, tuning: EvolutionTuning) -> bool:
    """Whether a formula is short, and wrong on few rows for its size or on one of many."""
    allowance = 1.5 * math.log2(class_bits) if class_bits > _BITS_FOR_A_SLIP else NO_ERRORS
    is_right = best.errors < max(allowance, tuning.few_errors * best.price)
    return is_right and best.price < class_bits / 2


def exact_size_limit(training: Training, tuning: EvolutionTuning) -> int:
    """The size up to which a formula without error stands though it proves nothing, or zero.

    A few rows are an example of a rule rather than a sample, and a truth table leaves no new row
    to be wrong about.
    """
    frame = training.examples.frame
    if len(frame) > _TRUTH_TABLE_ROWS:
        return 0
    cells = np.array([training.read(attribute.name)[0] for attribute in frame.attributes])
    n_rows = np.unique(cells, axis=1).shape[1]
    if n_rows == math.prod(len(np.unique(values)) for values in cells):
        return 2 * n_rows if n_rows <= tuning.tiny_rows else 4 + n_rows // 8
    return min(4 + n_rows // 7, tuning.tiny_size) if n_rows <= tuning.tiny_rows else 0
