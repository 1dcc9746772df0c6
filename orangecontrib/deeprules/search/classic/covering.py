"""A decision list from the published method: one evolution for each class but the last."""

import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import ALWAYS, Formula
from ...logic.frame import Frame
from ...logic.grades import keep_first
from ...logic.history import Generation, Progress, Ranked, Report
from ...logic.rules import Branch, DecisionList
from ..bitsets import WEIGHT_UNIT
from ..examples import Examples
from ..jit import COMPILING, ensure_compiled
from ..reporting import Reporter
from .coverage import Coverage, Poll, Task
from .evolution import Evolution
from .nlists import NListCoverage
from .packed import BitsetCoverage
from .selectors import Selector, find_selectors
from .settings import MAX_EXHAUSTIVE_SELECTORS, MAX_SELECTORS, Settings

_COVERAGES: dict[str, type[Coverage]] = {"bitset": BitsetCoverage, "nlist": NListCoverage}
_RECORDED = 10
_ROWS_PER_BLOCK = 65_536


def learn(
    examples: Examples, target: int | None, settings: Settings, report: Report
) -> DecisionList:
    """Describe the classes in turn, each on the rows that the formulas before it leave."""
    examples = examples._replace(weights=examples.weights / examples.weights.mean())
    described = _class_order(examples, target)[:-1]
    if described:
        warm_up = _COVERAGES[settings.coverage].warm_up
        ensure_compiled(warm_up, lambda: report(Progress(0.0, COMPILING)))
    random = np.random.default_rng(settings.random_state)
    reporter = Reporter(report, len(described) * (settings.generations + 1))
    prior = examples.class_weights() / examples.weights.sum()
    branches = []
    left, covered = examples, np.zeros(len(examples.y), bool)
    for outcome in described:
        if covered.any():
            left, covered = left.take(np.flatnonzero(~covered)), covered[~covered]
        formula = _describe(left, outcome, settings, random, reporter)
        if formula is not None:
            covered = _covered(formula, left.frame, reporter.poll)
            branches.append(_branch(formula, outcome, _shares(left, covered, prior)))

    shares = _shares(left, ~covered, prior)
    undescribed = np.setdiff1d(np.arange(len(prior)), [branch.outcome for branch in branches])
    default = _branch(ALWAYS, int(undescribed[shares[undescribed].argmax()]), shares)
    return DecisionList(examples.classes, (*branches, default))


def _class_order(examples: Examples, target: int | None) -> list[int]:
    """The classes with rows: the target, or the second of two, and then the rarest first."""
    weights = examples.class_weights()
    present = examples.classes_with_rows()
    if target is None and len(weights) == 2:
        target = 1
    return sorted(present, key=lambda outcome: (outcome != target, weights[outcome]))


def _describe(
    examples: Examples,
    outcome: int,
    settings: Settings,
    random: np.random.Generator,
    reporter: Reporter,
) -> Formula | None:
    """The last generation's fittest formula, unless it tells nothing of the class."""
    is_positive = examples.y == outcome
    if is_positive.all() or not is_positive.any():
        return None
    selectors = _selectors(examples.frame, settings, reporter.poll)
    if not selectors:
        return None
    weights = np.maximum(examples.weights, 1 / WEIGHT_UNIT)  # No row may round to nothing.
    task = Task(examples.frame, is_positive, weights, selectors, settings.population_size)
    coverage = _COVERAGES[settings.coverage](task, reporter.poll)
    for number, population in enumerate(Evolution(selectors, coverage, settings, random)):
        individuals, counts, fitness = population
        ranking = population.ranking()[:_RECORDED]
        best = tuple(Ranked(individuals[index].formula, fitness.item(index)) for index in ranking)
        size = individuals[ranking[0]].size
        reporter.record(Generation(examples.classes[outcome], number, best[0].fitness, size, best))
    negatives, positives = counts[ranking[0]] / coverage.totals
    return best[0].formula if positives > negatives else None


def _selectors(frame: Frame, settings: Settings, poll: Poll) -> list[Selector]:
    exhaustive = settings.generations and settings.exhaustive_generations
    limit = MAX_EXHAUSTIVE_SELECTORS if exhaustive else MAX_SELECTORS
    selectors: list[Selector] = []
    for column in find_selectors(frame):
        poll()
        selectors += column
        if len(selectors) > limit:
            way_out = "no exhaustive generations, " if exhaustive else ""
            raise ValueError(
                f"The data gives more than {limit:,} conditions, too many for the published "
                f"method. Use {way_out}fewer columns or labels, or the default method."
            )
    return selectors


def _covered(formula: Formula, frame: Frame, poll: Poll) -> np.ndarray:
    """In blocks of rows, as `Truth` keeps an array for each of the formula's many nodes."""
    covered = np.empty(len(frame), bool)
    for rows, block in frame.blocks(_ROWS_PER_BLOCK):
        poll()
        covered[rows] = Truth(block)(formula)
    return covered


def _shares(examples: Examples, rows: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The class shares of some rows and of one imagined row, which is split as `prior` says."""
    weights = np.bincount(examples.y[rows], examples.weights[rows], len(prior)) + prior
    return weights / weights.sum()


def _branch(formula: Formula, outcome: int, shares: np.ndarray) -> Branch:
    """As in the paper, a formula predicts its class even where that is not the majority."""
    (clipped,) = keep_first(shares[None], np.array([outcome]))
    return Branch(formula, outcome, tuple(clipped.tolist()))
