"""One class's part of a model: a formula or a score, whichever costs less."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ...logic.formula import Formula, Score, Total, parts
from .conditions.candidates import Candidates
from .costs import Costs, Draft, entropy
from .evolve.stages import Describer, Outcome
from .finish.polishing import Description
from .finish.tiers import Splitter
from .scores.cards import Card
from .scores.ladder import decisive_cut, ladders
from .scores.scoring import Scoring


class Part(NamedTuple):
    target: int
    content: Description | Card


class Finding(NamedTuple):
    """All that the search found for one class, among the rows that were left for it."""

    target: int
    present: np.ndarray
    outcome: Outcome
    description: Description | None
    #: The scores, if they were sought.
    scoring: Scoring | None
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
    """`describers` evolve the formulas of the focus class, and those of all others."""

    def __init__(
        self,
        candidates: Candidates,
        describers: tuple[Describer, Describer],
        costs: Costs,
        poll: Callable[[], None],
    ) -> None:
        self.candidates, self.costs, self.poll = candidates, costs, poll
        self._describers, self._settings = describers, costs.settings
        self.may_score = bool(
            self._settings.at_least and self._settings.depth_limit and self._settings.uses("scores")
        )

    def describer(self, target: int) -> Describer:
        return self._describers[target != self.costs.decider.focus]

    def find(self, present: np.ndarray, target: int) -> Finding:
        describer, size = self.describer(target), self._settings.size_limit
        view, tuning = self.costs.against_rest(target, present), self.costs.tuning
        # Among many rows evolution is dear, so a quick formula first shows whether it is needed.
        is_sketch = self.may_score and view.nats > tuning.sketch_nats
        outcome = (describer.sketch if is_sketch else describer.classify)(present, target, size)
        scoring, scored = None, None
        if self.may_score and self._leaves_room(outcome):
            hints = [outcome.formula] if outcome.best.size else []
            scoring = self.score(view, target, hints)
            scored = cheapest_ladder(scoring.card, view)
            if is_sketch and scoring.card and scored and self._leads(scored, hints, outcome, view):
                return Finding(target, present, outcome, None, scoring, Part(target, scoring.card))
        if is_sketch:
            outcome = describer.classify(present, target, size, sketch=outcome)

        description = describer.finish(outcome, present)
        best = description and Part(target, description)
        if scored and scoring and scoring.card:
            formulas = [description.formula] if description else []
            splitter = Splitter(view, formulas, [], self.candidates, self.poll)
            if view.outdoes(scored, min(splitter.drafts(), key=view)):
                best = Part(target, scoring.card)
        return Finding(target, present, outcome, description, scoring, best)

    def score(
        self,
        view: Costs,
        target: int,
        hints: Sequence[Formula] = (),
        start: Score | None = None,
        longest_term: int | None = None,
    ) -> Scoring:
        slope = 1 if target == self.costs.decider.focus else -1
        name = start.name if start else self._score_name(target)
        return Scoring(name, self.candidates, view, slope, self.poll, hints, start, longest_term)

    def _score_name(self, target: int) -> str:
        examples = self.costs.training.examples
        is_only = np.count_nonzero(self.costs.totals) == 2
        stem = "Score" if is_only or target < 0 else f"{examples.classes[target]} score"
        return next(name for name in _variants(stem) if name not in examples.frame.positions)

    def _leaves_room(self, outcome: Outcome) -> bool:
        """Whether a formula is wrong often enough for a score to do better."""
        tuning, best = self.costs.tuning, outcome.best
        least = max(tuning.least_errors / math.log(2), tuning.error_share * best.price)
        return best.errors > least

    def _leads(self, scored: Draft, formulas: list[Formula], sketch: Outcome, view: Costs) -> bool:
        """Whether the rows are noisy, and a score is too far ahead for evolution to catch up."""
        tuning, nats = view.tuning, view.nats
        if sketch.is_evident or view.decider.has_floor:
            return False
        draft = view.draft(formulas)
        if is_sure(draft, view):
            return False
        lead = view(draft) - view(scored)
        return lead > tuning.clear_lead * nats and view.loss(scored) > tuning.noisy_share * nats


def _variants(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem} {number}" for number in count(2))


def is_sure(draft: Draft, view: Costs) -> bool:
    """Whether a formula's smaller side is nearly all of one class, which is a sign of logic."""
    smaller = draft.table[draft.table.sum(axis=1).argmin()]
    return bool(draft.formulas) and smaller.max() > view.tuning.sure_share * smaller.sum()


def cheapest_ladder(card: Card | None, costs: Costs) -> Draft | None:
    return min(ladders(card, costs), key=costs, default=None) if card else None


def first_cut(card: Card, view: Costs) -> tuple[Total, bool] | None:
    """Where a score starts to give its class or, with False, where it parts the rows best."""
    totals, table = card.levels(view)
    if len(totals) < 2:
        return None
    if cut := min(decisive_cut(card, table, view), len(totals) - 1):
        return Total(card.score, totals.item(cut - 1)), True
    above = table.cumsum(axis=0)[:-1]
    best = (entropy(above) + entropy(view.totals - above)).argmin()
    return Total(card.score, totals.item(best)), False
