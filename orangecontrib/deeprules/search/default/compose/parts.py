"""One class's part of a model: a formula or a score, whichever costs less."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ....logic.formula import Formula, Score, parts
from ...reporting import Reporter
from ..conditions.candidates import Candidates
from ..costs import Costs, Draft, entropy
from ..evolve.runner import Runner
from ..evolve.stages import Describer, Outcome
from ..finish.polishing import Description
from ..scores.cards import Card
from ..scores.ladder import cheapest_ladder, first_cut
from ..scores.scoring import Scoring
from .tiers import Splitter


class Part(NamedTuple):
    target: int
    content: Description | Card


class Finding(NamedTuple):
    """All that the search found for one class, among the rows that were left for it."""

    target: int
    present: np.ndarray
    outcome: Outcome
    description: Description | None
    #: The scores, if they were sought, and the best of them in tiers.
    scoring: Scoring | None
    scored: Draft | None
    #: The cheaper of the formula and the best score, unless neither says anything.
    best: Part | None

    @property
    def spare(self) -> list[Formula]:
        """The combinations among the score's items, which may also split a formula's branches."""
        card = self.scoring.card if self.scoring else None
        return [item for item in card.score.items if parts(item)] if card else []

    @property
    def is_score(self) -> bool:
        return self.best is not None and isinstance(self.best.content, Card)


class PartFinder:
    """Searches for each class's part. Unless it `may_score`, all are formulas."""

    def __init__(
        self,
        candidates: Candidates,
        costs: Costs,
        runner: Runner,
        rng: np.random.Generator,
        reporter: Reporter,
        may_score: bool,
    ) -> None:
        self.candidates, self.costs, self.poll = candidates, costs, reporter.poll
        self._settings = settings = costs.settings
        self.is_binary = np.count_nonzero(costs.totals) == 2
        is_allowed = settings.at_least and settings.depth_limit > 0 and settings.uses("scores")
        self.may_score = may_score and is_allowed

        def describer(slope: int) -> Describer:
            allowed = costs.directions.restrict(candidates, slope)
            return Describer(allowed, runner, settings, rng, reporter)

        rising = describer(1)
        #: For the focus class, and for the others.
        self._describers = rising, describer(-1) if costs.directions else rising

    def describer(self, target: int) -> Describer:
        return self._describers[target != self.costs.decider.focus]

    def find(self, present: np.ndarray, target: int) -> Finding:
        describer, size = self.describer(target), self._settings.size_limit
        view, tuning = self.costs.against_rest(target, present), self.costs.tuning
        # Among many rows evolution is dear, so a quick formula first shows whether it is needed.
        # Without thresholds a class may follow a rule exactly, of which a sketch shows little.
        least = tuning.sketch_nats if self.candidates.has_thresholds else tuning.exact_sketch_nats
        is_sketch = self.may_score and view.nats > least
        outcome = (describer.sketch if is_sketch else describer.classify)(present, target, size)
        scoring, scored = None, None
        if self.may_score and self._leaves_room(outcome):
            hints = [outcome.formula] if outcome.best.size else []
            scoring = self.score(view, target, hints)
            if scoring.card and len(scoring.card.score.items) >= tuning.fewest_items:
                scored = cheapest_ladder(scoring.card, view)
            if is_sketch and scoring.card and scored and self._leads(scored, hints, outcome, view):
                return Finding(
                    target, present, outcome, None, scoring, scored, Part(target, scoring.card)
                )
        if is_sketch:
            outcome = describer.classify(present, target, size, sketch=outcome)

        description = describer.finish(outcome, present)
        best = description and Part(target, description)
        if scored and scoring and scoring.card:
            formulas = [description.formula] if description else []
            splitter = Splitter(view, formulas, [], self.candidates, self.poll)
            margin = max(
                scoring.proof - scored.chance(tuning.condition_proof, tuning.item_proof), 0
            )
            margin += tuning.clear_lead * view.nats * outcome.is_evident
            if view.outdoes(scored, min(splitter.drafts(), key=view), margin):
                best = Part(target, scoring.card)
        return Finding(target, present, outcome, description, scoring, scored, best)

    def score(
        self,
        view: Costs,
        target: int | None,
        hints: Sequence[Formula] = (),
        start: Score | None = None,
        longest_term: int | None = None,
    ) -> Scoring:
        """Search for the score of one class or, given None, for one that serves all."""
        examples = self.costs.training.examples
        stem = "Score" if self.is_binary or target is None else f"{examples.classes[target]} score"
        name = next(name for name in _variants(stem) if name not in examples.frame.positions)
        name, slope = start.name if start else name, 1 if target == self.costs.decider.focus else -1
        return Scoring(name, self.candidates, view, slope, self.poll, hints, start, longest_term)

    def formula(self, part: Part, present: np.ndarray) -> tuple[Formula | None, bool]:
        """A part's formula, and whether it gives its class or only tells its risk."""
        if isinstance(part.content, Description):
            return part.content.formula, True
        return first_cut(part.content, self.costs.against_rest(part.target, present))

    def left_by(self, part: Part, present: np.ndarray) -> np.ndarray:
        """The rows that are left for the classes after a part."""
        formula, is_decisive = self.formula(part, present)
        if formula is None or not is_decisive:
            return present
        return present & ~self.costs.training.covered(formula)

    def _leaves_room(self, outcome: Outcome) -> bool:
        """Whether a formula is wrong often enough for a score to do better."""
        tuning, best = self.costs.tuning, outcome.best
        least = max(tuning.least_errors / math.log(2), tuning.error_share * best.price)
        if not self.is_binary:
            share = min(tuning.crowded_share * np.count_nonzero(self.costs.totals), 0.5)
            least = max(least, float(share) * outcome.pricing.class_bits)
        return best.errors > least

    def _leads(self, scored: Draft, formulas: list[Formula], sketch: Outcome, view: Costs) -> bool:
        """Whether the rows are noisy, and a score is too far ahead for evolution to catch up."""
        tuning, nats = view.tuning, view.nats
        if sketch.is_evident or view.decider.has_floor:
            return False
        draft = view.draft(formulas)
        # A score imitates logic with combinations, and not with many conditions by themselves.
        is_sum = scored.n_items >= max(
            tuning.sum_items, tuning.sum_share * (scored.size - scored.n_tiers)
        )
        if not is_sum and (_has_two_levels(scored, view) or is_sure(draft, view)):
            return False
        lead = view(draft) - view(scored)
        return lead > tuning.clear_lead * nats and view.loss(scored) > tuning.noisy_share * nats


def _variants(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem} {number}" for number in count(2))


def _has_two_levels(scored: Draft, view: Costs) -> bool:
    """Whether one cut says nearly all that the tiers do, as it does of logic with noise."""
    above = scored.table.cumsum(axis=0)[:-1]
    one_cut = view.nats - (entropy(above) + entropy(view.totals - above)).min()
    return one_cut > view.tuning.two_level_share * (view.nats - entropy(scored.table).sum())


def is_sure(draft: Draft, view: Costs) -> bool:
    """Whether a formula's smaller side is nearly all of one class, which is a sign of logic."""
    smaller = draft.table[draft.table.sum(axis=1).argmin()]
    return bool(draft.formulas) and smaller.max() > view.tuning.sure_share * smaller.sum()
