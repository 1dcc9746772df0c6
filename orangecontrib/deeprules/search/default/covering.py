"""A decision list: the classes in turn, each on the rows that the parts before it leave."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, takewhile

import numpy as np

from ...logic.formula import Formula, conditions
from ...logic.rewrite.simplify import simplify
from .costs import Costs, Draft
from .finish.polishing import Description
from .finish.tiers import Splitter
from .parts import Finding, Part, PartFinder, cheapest_ladder, first_cut, is_sure
from .scores.cards import FEWEST_ITEMS, Card
from .scores.ladder import ladders

#: Fits a formula's thresholds to all rows, given the formulas before it, where a sample found it.
Refit = Callable[[Description, Sequence[Formula]], Description | None]
_SHOWN = 12


class Cover:
    """One search of a table, and the drafts that can be assembled from what it found."""

    def __init__(self, finder: PartFinder, refit: Refit | None = None) -> None:
        self.finder, self._refit = finder, refit
        costs, self._settings = finder.costs, finder.costs.settings
        self.is_binary = np.count_nonzero(costs.totals) == 2
        focus = costs.decider.focus
        #: Prices whole drafts.
        self.costs: Costs = costs.against_rest(focus, costs.present) if self.is_binary else costs
        self._assembled: dict[tuple, list[Draft]] = {}

    @cached_property
    def findings(self) -> list[Finding]:
        """For each class that has something to be said about it."""
        finder, training = self.finder, self.costs.training
        present, found = training.all_rows, []
        for target in self._class_order()[:-1]:
            if training.is_mixed(present, target):
                finding = self._checked(finder.find(present, target))
                found.append(finding)
                present = present if self.is_binary else self.left_by(finding.best, present)
        if self._settings.uses("test of significance") and not any(map(self._is_real, found)):
            found = [finding._replace(best=None) for finding in found]
        return found

    def drafts(self) -> list[Draft]:
        """Those of the best parts, and those in which one score serves all classes."""
        parts = [finding.best for finding in self.findings if finding.best]
        if self.is_binary:
            return [*self.assemble(parts), *self._mixed_drafts()]
        return [*self.assemble(parts), *self._shared_drafts(parts)]

    def assemble(self, parts: Sequence[Part], room: float = math.inf) -> list[Draft]:
        """The parts in order, with ever more tiers, until they are past the `room`."""
        key = room, *(getattr(part.content, "formula", part.content) for part in parts)
        if key not in self._assembled:
            if self.is_binary and len(parts) == 1 and isinstance(card := parts[0].content, Card):
                self._assembled[key] = self._ladders(card)
            else:
                spare = [item for each in self.findings if not each.is_score for item in each.spare]
                drafts = self._split(*self._in_order(parts), spare, room < math.inf)
                self._assembled[key] = list(takewhile(lambda each: each.size <= room, drafts))
        return self._assembled[key]

    def preferred(self, drafts: list[Draft]) -> list[Draft]:
        """The drafts that predict `target` first, if one was asked for, or else say anything."""
        focus, outcomes = self.costs.decider.focus, self.costs.decider.outcomes
        drafts = [draft for draft in drafts if draft.formulas]
        if self._settings.target is None:
            return drafts
        return [draft for draft in drafts if outcomes(draft.table)[0] == focus] or drafts

    def left_by(self, part: Part | None, present: np.ndarray) -> np.ndarray:
        """The rows that are left for the classes after a part."""
        if part is None:
            return present
        formula, is_decisive = self._formula(part, present)
        return (
            present & ~self.costs.training.covered(formula) if formula and is_decisive else present
        )

    def _ladders(self, card: Card) -> list[Draft]:
        drafts, finder = list(ladders(card, self.costs)), self.finder
        if drafts and self.costs.decider.has_floor:
            # Whole points may leave no cut near the floor.
            best = min(drafts, key=self.costs).formulas
            drafts += Splitter(self.costs, best, [], finder.candidates, finder.poll).at_floor()
        return drafts

    def _class_order(self) -> list[int]:
        """The target, and then the classes that are easiest to describe. The last needs nothing."""
        focus = self.finder.costs.decider.focus
        describer = self.finder.describer(focus)
        order = describer.classes
        if not self.is_binary and self._settings.uses("class order"):
            order = describer.easiest_first()
        is_first = self.is_binary or self._settings.target is not None
        return sorted(order, key=lambda target: not (is_first and target == focus))

    def _checked(self, finding: Finding) -> Finding:
        """Any one row can be told from the rest by something, which proves nothing."""
        target, training = finding.target, self.costs.training
        is_lone = target != self._settings.target and training.n_rows(finding.present, target) == 1
        return finding._replace(best=None) if is_lone and not self._is_real(finding) else finding

    def _is_real(self, finding: Finding) -> bool:
        describer = self.finder.describer(finding.target)
        return finding.best is not None and (finding.is_score or describer.is_real(finding.outcome))

    def _formula(self, part: Part, present: np.ndarray) -> tuple[Formula | None, bool]:
        """A part's formula, and whether it gives its class or only tells its risk."""
        if isinstance(part.content, Description):
            return part.content.formula, True
        view = self.finder.costs.against_rest(part.target, present)
        return first_cut(part.content, view) or (None, False)

    def _in_order(self, parts: Sequence[Part]) -> tuple[list[Formula], list[Card]]:
        """Scores that only tell a risk come last, so as to take no rows from other classes."""
        training, formulas, risks, cards = self.costs.training, [], [], []
        present = training.all_rows
        if self._settings.target is not None and not self.is_binary:
            formulas = self._target_risk(parts)
        for part in parts:
            if isinstance(part.content, Description):
                found = self._refit(part.content, formulas) if self._refit else part.content
                formula, is_decisive = found and self._tidy(found.formula), True
            else:
                formula, is_decisive = self._formula(part, present)
            if formula is None or not (rows := present & training.covered(formula)).any():
                continue
            if isinstance(part.content, Card):
                cards.append(part.content)
            if is_decisive or part.target == self._settings.target:
                formulas.append(formula)
                present = present & ~rows
            else:
                risks.append(formula)
        return formulas + risks, cards

    def _tidy(self, formula: Formula) -> Formula:
        return simplify(formula, self._settings.locked)

    def _target_risk(self, parts: Sequence[Part]) -> list[Formula]:
        """If `target` was asked for and has no part, the condition that most raises its risk."""
        costs, target = self.finder.costs, self._settings.target
        if target is None or any(part.target == target for part in parts):
            return []
        view = costs.against_rest(target, costs.present)
        drafts = Splitter(view, [], [], self.finder.candidates, self.finder.poll).drafts()
        return next((list(draft.formulas) for draft in drafts if draft.formulas), [])

    def _split(
        self,
        formulas: Sequence[Formula],
        cards: Sequence[Card],
        spare: Sequence[Formula] = (),
        is_budgeted: bool = False,
    ) -> Iterator[Draft]:
        finder, strictness = self.finder, self.costs.tuning.budget_proof if is_budgeted else 1
        splitter = Splitter(
            self.costs, formulas, cards, finder.candidates, finder.poll, spare, strictness
        )
        return splitter.drafts()

    def _mixed_drafts(self) -> Iterator[Draft]:
        """The formula, and then a score of the rows that it leaves, if it decides the better."""
        costs, finder = self.costs, self.finder
        (finding,) = self.findings
        scored = finding.scoring and cheapest_ladder(finding.scoring.card, costs)
        if not (scored and finding.description and self._settings.uses("mixtures")):
            return
        formulas, _ = self._in_order([Part(finding.target, finding.description)])
        alone = costs.draft(formulas)
        is_better = costs.decisions(alone) < costs.decisions(scored) or is_sure(alone, costs)
        if not (formulas and is_better):
            return
        left = finder.costs.against_rest(finding.target, costs.routed(formulas)[-1])
        left.decider = left.decider._replace(goal=None)
        if left.totals.all() and (card := finder.score(left, finding.target).card):
            for ladder in ladders(card, left):
                mixed = Draft.of(
                    [*formulas, *ladder.formulas], np.r_[alone.table[:1], ladder.table]
                )
                if costs.outdoes(mixed, alone):
                    yield mixed

    def _shared_drafts(self, parts: Sequence[Part]) -> Iterator[Draft]:
        """One score, cut into tiers for all classes.

        It is tried where the classes' own parts keep naming the same columns, and the classes lie
        along one axis.
        """
        finder, costs = self.finder, self.costs
        if not finder.may_score or self._settings.target is not None:
            return
        said = [conditions(*_formulas_of(part)) for part in parts]
        topics = [{each.columns for each in own} for own in said]
        n_said, n_topics = sum(map(len, topics)), len(set().union(*topics))
        if n_topics < FEWEST_ITEMS or n_said < costs.tuning.repetition * n_topics:
            return
        # A few conditions of each class are enough to show how the classes lie.
        some = dict.fromkeys(chain(*(own[:: len(own) // _SHOWN + 1] for own in said)))
        tables = costs.tables(np.array([costs.training.covered(each) for each in some]))
        sides, share = _main_axis(tables, costs.totals)
        view = costs.merged(sides, costs.present)
        if share < costs.tuning.axis_share or not view.totals.all():
            return
        scoring = finder.score(view, -1, longest_term=1)
        spare = [self._tidy(p.content.formula) for p in parts if isinstance(p.content, Description)]
        for card in filter(None, (scoring.card, scoring.plainest)):
            if ladder := cheapest_ladder(card, costs):
                yield from self._split(ladder.formulas, [card], spare)


def _main_axis(tables: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, float]:
    """Along which [condition, class] tables differ most: each class's side, and the axis's share of
    all their differences. Of sides 0 and 1, the second reaches further out."""
    roots = np.sqrt(np.maximum(totals, 1e-9))
    rates = tables.sum(axis=1, keepdims=True) / totals.sum()
    surprises = (tables - rates * totals) / roots / np.sqrt(rates * (1 - rates) + 1e-9)
    _, spreads, axes = np.linalg.svd(surprises, full_matrices=False)
    places = axes[0] / roots
    share = spreads[0] ** 2 / max(spreads @ spreads, 1e-300)
    return (places * (totals @ places**3) > 0).astype(np.intp), share


def _formulas_of(part: Part) -> tuple[Formula, ...]:
    content = part.content
    return content.score.items if isinstance(content, Card) else (content.formula,)
