"""One search, of all rows or of as many as it needs."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import Formula
from ...logic.rules import class_table, route
from ..evidence import in_rows
from ..examples import Examples
from ..reporting import Reporter
from .compose.assembly import Assembler, Refit
from .compose.choosing import choose
from .compose.covering import cover
from .compose.parts import PartFinder
from .conditions.candidates import Candidates
from .costs import Costs, Draft, nats_per_class
from .evolve.runner import Runner
from .finish.polishing import Description, polish
from .goals import Decider
from .sampling import stratified, subset
from .settings import Settings
from .training import Training

#: Of more rows than this, at the default effort, a sample is searched.
SAMPLE_ROWS = 100_000
#: A sample takes in the rows that its model gets wrong, if they are under this share of it.
_FEW_WRONG = 0.02
_MAX_SAMPLES = 4


class Job(NamedTuple):
    """`observed` has a row for each observation, and `evidence` the weights that they prove."""

    observed: Examples
    evidence: Examples
    truth: Truth
    settings: Settings
    #: The most conditions of each model that is wanted, or None.
    budgets: Sequence[int | None]
    reporter: Reporter


class Found(NamedTuple):
    #: One for each budget.
    drafts: list[Draft]
    #: For a goal with a floor: about the risk at which the last draft starts to flag rows.
    deciding_rate: float = 0.5
    #: For a constant draft: what was tried, in words.
    searched: str = ""
    #: Whether a score beat the formula of every class.
    is_scored: bool = False


class Search:
    """The cheapest drafts at the `decider`'s stakes. They may be among the `rivals`."""

    def __init__(self, job: Job, decider: Decider, rivals: Sequence[Draft] = ()) -> None:
        self._job, self._decider, self._rivals = job, decider, rivals
        self._rng = np.random.default_rng(job.settings.random_state)
        observed, stakes = job.observed, decider.search_stakes
        self._staked = job.evidence
        if np.ptp(stakes):
            self._staked = in_rows(observed._replace(weights=observed.weights * stakes[observed.y]))

    def run(self) -> Found:
        settings, y = self._job.settings, self._staked.y
        sizes = self._job.evidence.class_weights()
        if np.count_nonzero(sizes) < 2:
            return Found([Draft((), sizes[None], 0)] * len(self._job.budgets))
        most, may_score = int(SAMPLE_ROWS * settings.stamina**0.5), True
        # A score of noisy rows is settled by far fewer of them than a formula's rare terms are.
        enough = settings.tuning.scores.pilot_nats * settings.stamina
        n_pilot = int(len(y) * enough / max(nats_per_class(sizes), 1))
        if settings.at_least and n_pilot < min(len(y) / 2, most):
            pilot = self._on(self._sample(stratified(y, n_pilot, settings.random_state)))
            if pilot.is_scored:
                return pilot
            # Where plain logic is found, more rows will not make a score of it.
            may_score = not pilot.drafts[-1].size or bool(pilot.drafts[-1].n_scores)
        rows = stratified(y, most, settings.random_state)
        if len(rows) == len(y):
            return self._on(self._whole, may_score)
        return self._on_samples(rows, may_score)

    def _on_samples(self, rows: np.ndarray, may_score: bool) -> Found:
        """If few rows of the whole table are then wrong, they join the sample for another try."""
        best, best_faults = Found([]), np.inf
        for _ in range(_MAX_SAMPLES):
            found = self._on(self._sample(rows), may_score, self._refit)
            wrong = self._wrong_rows(found.drafts[-1])
            # A further condition must put more than one row right.
            faults = self._staked.weights[wrong].sum() + found.drafts[-1].size
            if faults >= best_faults:
                break
            best, best_faults = found, faults
            if len(wrong) > _FEW_WRONG * len(rows) or np.isin(wrong, rows).all():
                break
            rows = np.union1d(rows, wrong)
        return best

    def _on(self, training: Training, may_score: bool = True, refit: Refit | None = None) -> Found:
        settings, budgets, reporter = self._job.settings, self._job.budgets, self._job.reporter
        plain, staked = self._job.evidence.class_weights(), self._staked.class_weights()
        tilt = np.divide(staked, plain, out=np.ones(len(plain)), where=plain > 0)
        costs = Costs(training, settings, self._decider, tilt)
        candidates = Candidates(training, settings, reporter.poll)
        if not len(candidates.bits):
            return Found([costs.draft([])] * len(budgets), searched="No column varies.")
        with Runner(settings.size_limit, reporter.poll, settings.n_jobs) as runner:
            finder = PartFinder(candidates, costs, runner, self._rng, reporter, may_score)
            assembler = Assembler(finder, cover(finder), refit)
            drafts = choose(assembler, budgets, self._rivals)
        costs = assembler.costs
        return Found(
            drafts,
            costs.decider.deciding_rate(costs.expected(drafts[-1])),
            "" if drafts[-1].formulas else finder.describer(self._decider.focus).searched(),
            all(finding.is_score for finding in assembler.findings),
        )

    def _sample(self, rows: np.ndarray) -> Training:
        sample = subset(self._staked, rows)
        return Training(sample, Truth(sample.frame, self._job.truth.typical.items()))

    @cached_property
    def _whole(self) -> Training:
        return Training(self._staked, self._job.truth)

    def _wrong_rows(self, draft: Draft) -> np.ndarray:
        examples, taken = self._staked, route(draft.formulas, self._job.truth)
        shape = len(draft.formulas) + 1, len(examples.classes)
        table = class_table(taken, examples.y, shape, examples.weights)
        return np.flatnonzero(table.argmax(axis=1)[taken] != examples.y)

    def _refit(self, description: Description, earlier: Sequence[Formula]) -> Description | None:
        present = self._whole.all_rows
        for formula in earlier:
            present = present & ~self._whole.covered(formula)
        return polish(description, self._whole, present, set(), self._job.reporter.poll)
