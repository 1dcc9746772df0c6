"""Putting the classes' parts together as drafts of a decision list."""

import math
from collections.abc import Callable, Iterator, Sequence

from ....logic.formula import Formula
from ....logic.rewrite.simplify import simplify
from ..costs import Costs, Draft
from ..finish.polishing import Description
from ..scores.cards import Card
from ..scores.ladder import ladders
from .parts import Finding, Part, PartFinder
from .tiers import Splitter

#: Fits a formula's thresholds to all rows, given the formulas before it, where a sample found it.
Refit = Callable[[Description, Sequence[Formula]], Description | None]
_SIDE_STEP = 4


class Assembler:
    """Makes drafts of the `findings`' parts, or of others for the same classes."""

    def __init__(self, finder: PartFinder, findings: list[Finding], refit: Refit | None) -> None:
        self.finder, self.findings, self._refit = finder, findings, refit
        costs = finder.costs
        #: Prices whole drafts.
        self.costs = costs
        if finder.is_binary:
            self.costs = costs.against_rest(costs.decider.focus, costs.present)
        self._spare = [item for each in findings if not each.is_score for item in each.spare]
        #: The drafts made so far of some parts, and those to come.
        self._known: dict[tuple, tuple[list[Draft], Iterator[Draft]]] = {}

    @property
    def best_parts(self) -> list[Part]:
        return [finding.best for finding in self.findings if finding.best]

    def assemble(self, parts: Sequence[Part], budget: int | None = None) -> list[Draft]:
        """The parts in order, with ever more tiers, at least until they fill any `budget`."""
        key = budget is None, *(getattr(part.content, "formula", part.content) for part in parts)
        if key not in self._known:
            self._known[key] = [], self._drafts(parts, budget is not None)
        made, further = self._known[key]
        # A split at a floor is a side step, and may be a little longer than the next draft.
        enough = math.inf if budget is None else budget + _SIDE_STEP * self.costs.decider.has_floor
        while not (made and made[-1].size >= enough) and (draft := next(further, None)):
            made.append(draft)
        return list(made)

    def _drafts(self, parts: Sequence[Part], is_budgeted: bool) -> Iterator[Draft]:
        if self.finder.is_binary and len(parts) == 1 and isinstance(parts[0].content, Card):
            return iter(self._ladders(parts[0].content))
        strictness = self.costs.tuning.budget_proof if is_budgeted else 1
        return self.split(*self.in_order(parts), self._spare, strictness)

    def in_order(self, parts: Sequence[Part]) -> tuple[list[Formula], list[Card]]:
        """A formula for each part, and the scores that they use.

        Scores that only tell a risk come last, so as to take no rows from other classes.
        """
        training, target = self.costs.training, self.costs.settings.target
        formulas, risks, cards, present = [], [], [], training.all_rows
        if target is not None and not self.finder.is_binary:
            formulas = [] if any(part.target == target for part in parts) else self._risk(target)
        for part in parts:
            if isinstance(part.content, Description):
                found = self._refit(part.content, formulas) if self._refit else part.content
                formula, is_decisive = found and self.tidy(found.formula), True
            else:
                formula, is_decisive = self.finder.formula(part, present)
            if formula is None or not (rows := present & training.covered(formula)).any():
                continue
            if isinstance(part.content, Card):
                cards.append(part.content)
            if is_decisive or part.target == target:
                formulas.append(formula)
                present = present & ~rows
            else:
                risks.append(formula)
        return formulas + risks, cards

    def tidy(self, formula: Formula) -> Formula:
        """Sets and intervals are merged here, once the search is done with a formula."""
        return simplify(formula, self.costs.settings.locked)

    def split(
        self,
        formulas: Sequence[Formula],
        cards: Sequence[Card],
        spare: Sequence[Formula],
        strictness: float = 1.0,
    ) -> Iterator[Draft]:
        return self._splitter(self.costs, formulas, cards, spare, strictness).drafts()

    def at_floor(self, draft: Draft) -> Iterator[Draft]:
        return self._splitter(self.costs, draft.formulas).at_floor()

    def _ladders(self, card: Card) -> list[Draft]:
        drafts = list(ladders(card, self.costs))
        if drafts and self.costs.decider.has_floor:
            # Whole points may leave no cut near the floor.
            drafts += self.at_floor(min(drafts, key=self.costs))
        return drafts

    def _risk(self, target: int) -> list[Formula]:
        """The condition that most raises the risk of a class that no formula predicts."""
        view = self.finder.costs.against_rest(target, self.costs.present)
        drafts = self._splitter(view, []).drafts()
        return next((list(draft.formulas) for draft in drafts if draft.formulas), [])

    def _splitter(
        self,
        costs: Costs,
        formulas: Sequence[Formula],
        cards: Sequence[Card] = (),
        spare: Sequence[Formula] = (),
        strictness: float = 1.0,
    ) -> Splitter:
        finder = self.finder
        return Splitter(costs, formulas, cards, finder.candidates, finder.poll, spare, strictness)
