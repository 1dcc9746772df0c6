"""Running the search on a table or on a sample of it, and choosing among its drafts."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import Formula, depth
from ...logic.rules import class_table, route
from ..evidence import in_rows
from ..examples import Examples
from ..reporting import Reporter
from .conditions.candidates import Candidates
from .costs import Costs, Draft, entropy
from .covering import Cover
from .directions import BOTH, Directions
from .evolve.runner import Runner
from .evolve.stages import Describer
from .finish.budget import Budgeter
from .finish.polishing import Description, polish
from .goals import Decider
from .parts import PartFinder
from .sampling import stratified, subset
from .settings import Settings
from .starting import keeps_locks, started_drafts
from .training import Training

#: Of more rows than this, at the default effort, a sample is searched.
SAMPLE_ROWS = 100_000
#: A sample takes in the rows that its model gets wrong, if they are under this share of it.
_FEW_WRONG = 0.02
_MAX_SAMPLES = 4
_SHORTER = (0.3, 0.6)


class Found(NamedTuple):
    draft: Draft
    #: For a goal with a floor: about the risk at which rows start to be flagged.
    deciding_rate: float = 0.5
    #: What was tried, in words.
    searched: str = ""


class Searcher:
    """`observed` has a row for each observation, and `evidence` the weights that they prove."""

    def __init__(
        self,
        observed: Examples,
        evidence: Examples,
        truth: Truth,
        settings: Settings,
        reporter: Reporter,
    ) -> None:
        self._observed, self._evidence, self._truth = observed, evidence, truth
        self._settings, self._reporter = settings, reporter
        self._rng = np.random.default_rng(settings.random_state)
        self._directions = Directions(settings.directions, evidence.frame)
        self._staked, self._try_scores = evidence, True

    def search(
        self, decider: Decider, budgets: Sequence[int | None], rivals: Sequence[Draft] = ()
    ) -> list[Found]:
        """The cheapest draft within each budget, which may be one of the `rivals`."""
        observed, settings, stakes = self._observed, self._settings, decider.search_stakes
        self._staked = self._evidence
        if np.ptp(stakes):
            self._staked = in_rows(observed._replace(weights=observed.weights * stakes[observed.y]))
        self.__dict__.pop("_whole", None)
        self._try_scores = True
        size = int(SAMPLE_ROWS * settings.stamina**0.5)
        # A score of noisy rows is settled by far fewer of them than a formula's rare terms are.
        enough = settings.tuning.scores.pilot_nats * settings.stamina
        pilot = len(observed.y) * enough / max(float(entropy(self._evidence.class_weights())), 1)
        if settings.at_least and pilot < min(len(observed.y) / 2, size):
            rows = stratified(observed.y, int(pilot), settings.random_state)
            found = self._search(self._sample(rows), decider, budgets, rivals, is_pilot=True)
            if found:
                return found

        rows = stratified(observed.y, size, settings.random_state)
        if len(rows) == len(observed.y):
            return self._search(self._whole, decider, budgets, rivals)
        best, best_faults = [], np.inf
        for _ in range(_MAX_SAMPLES):
            found = self._search(self._sample(rows), decider, budgets, rivals)
            wrong = self._wrong_rows(found[-1].draft)
            # A further condition must put more than one row right.
            faults = self._staked.weights[wrong].sum() + found[-1].draft.size
            if faults >= best_faults:
                break
            best, best_faults = found, faults
            if len(wrong) > _FEW_WRONG * len(rows) or np.isin(wrong, rows).all():
                break
            rows = np.union1d(rows, wrong)
        return best

    def _sample(self, rows: np.ndarray) -> Training:
        sample = subset(self._staked, rows)
        return Training(sample, Truth(sample.frame, self._truth.typical.items()))

    @cached_property
    def _whole(self) -> Training:
        return Training(self._staked, self._truth)

    def _wrong_rows(self, draft: Draft) -> np.ndarray:
        _, classes, y, weights, *_ = self._staked
        taken = route(draft.formulas, self._truth)
        table = class_table(taken, y, (len(draft.formulas) + 1, len(classes)), weights)
        return np.flatnonzero(table.argmax(axis=1)[taken] != y)

    def _refit(self, description: Description, earlier: Sequence[Formula]) -> Description | None:
        present = self._whole.all_rows
        for formula in earlier:
            present = present & ~self._whole.covered(formula)
        return polish(description, self._whole, present, set(), self._reporter.poll)

    def _search(
        self,
        training: Training,
        decider: Decider,
        budgets: Sequence[int | None],
        rivals: Sequence[Draft],
        is_pilot: bool = False,
    ) -> list[Found]:
        """A pilot gives nothing unless a score wins."""
        settings, poll = self._settings, self._reporter.poll
        plain, staked = self._evidence.class_weights(), self._staked.class_weights()
        if np.count_nonzero(plain) < 2:
            return [Found(Draft((), plain[None], 0))] * len(budgets)
        tilt = np.divide(staked, plain, out=np.ones(len(plain)), where=plain > 0)
        costs, candidates = (
            Costs(training, settings, decider, tilt),
            Candidates(training, settings, poll),
        )
        if not len(candidates.bits):
            return [Found(costs.draft([]), searched="No column varies.")] * len(budgets)

        with Runner(settings.size_limit, poll, settings.n_jobs) as runner:

            def describer(slope: int) -> Describer:
                allowed = self._directions.restrict(candidates, slope)
                return Describer(allowed, runner, settings, self._rng, self._reporter)

            rising = describer(1)
            describers = rising, describer(-1) if self._directions else rising
            is_sample = len(training.examples.y) < len(self._evidence.y)
            finder = PartFinder(candidates, describers, costs, poll)
            finder.may_score &= self._try_scores
            cover = Cover(finder, self._refit if is_sample else None)
            if is_pilot and not any(finding.is_score for finding in cover.findings):
                # Where plain logic is found, more rows will not make a score of it.
                self._try_scores = not (cover.is_binary and cover.findings[0].best)
                return []
            drafts = [cover.costs.draft(each.formulas) for each in rivals]
            drafts += [*started_drafts(cover), *cover.drafts()]
            chosen = self._choose(cover, drafts, budgets)
            searched = "" if chosen[-1].formulas else rising.searched()
        return [Found(each, _deciding_rate(each, cover.costs), searched) for each in chosen]

    def _choose(
        self, cover: Cover, drafts: list[Draft], budgets: Sequence[int | None]
    ) -> list[Draft]:
        prices: dict[int, float] = {}

        def rank(draft: Draft) -> float:
            if id(draft) not in prices:
                prices[id(draft)] = cover.costs(draft) if self._is_allowed(draft) else np.inf
            return prices[id(draft)]

        best, constant = min(drafts, key=rank), cover.costs.draft([])
        chosen, budgeter = [], Budgeter(cover, max(budget or best.size for budget in budgets))
        is_noisy = entropy(best.table).sum() > cover.costs.tuning.tiered_share * cover.costs.nats
        if not self._settings.at_least and best.size and is_noisy:
            # With no score to rank by, a shorter formula may leave more to the tiers.
            shorter = [budgeter.drafts(round(best.size * share)) for share in _SHORTER]
            drafts = [*drafts, *cover.preferred([*chain(*shorter), *cover.assemble([])])]
            best = min(drafts, key=rank)
        for budget in budgets:
            options = [best]
            if budget is not None and best.size > budget:
                options = [*drafts, *budgeter.drafts(budget)]
                options = [each for each in options if each.size <= budget and rank(each) < np.inf]
                options = cover.preferred(options) or [constant]
            chosen.append(min(options, key=rank))
            if not keeps_locks(chosen[-1], self._settings):
                raise ValueError("The locked parts do not fit the limits and the directions.")
        return chosen

    def _is_allowed(self, draft: Draft) -> bool:
        return (
            keeps_locks(draft, self._settings)
            and depth(*draft.formulas) <= self._settings.depth_limit
            and all(self._directions.slope(formula) != BOTH for formula in draft.formulas)
        )


def _deciding_rate(draft: Draft, costs: Costs) -> float:
    """Between the lowest rate of a flagged branch and the highest of another."""
    if not costs.decider.has_floor:
        return 0.5
    expected, focus = costs.expected(draft), costs.decider.focus
    rates = expected[:, focus] / np.maximum(expected.sum(axis=1), 1e-12)
    is_flagged = costs.decider.outcomes(expected) == focus
    return float(rates[is_flagged].min() + rates[~is_flagged].max(initial=0)) / 2
