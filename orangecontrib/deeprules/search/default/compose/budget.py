"""The best model within a number of conditions, cut down from what one search found."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ....logic.formula import count_conditions
from ..costs import Draft
from ..evolve.runner import Individual
from ..scores.cards import Card
from .assembly import Assembler
from .parts import Finding, Part

#: The shares of a budget that are tried as kept back for tiers: with formulas, and with scores.
_RESERVES = {False: (0, 0.3), True: (0.15, 0.3, 0.45)}
#: Up to this many conditions, a list of plain tests or a formula may beat a score that is cut down.
_SHORT = 10


class Options:
    """One class's part at each size."""

    def __init__(self, finding: Finding, assembler: Assembler) -> None:
        self.finding, self._describer = finding, assembler.finder.describer(finding.target)
        self._parts: dict[tuple[int, bytes], Part | None] = {}

    @cached_property
    def _pruned(self) -> list[Individual]:
        return self._describer.shrink(self.finding.outcome)

    @cached_property
    def cards(self) -> dict[int, float]:
        """By size, with one comparison: the nats that a score saves."""
        found = self.finding.scoring.savings() if self.finding.scoring else {}
        return {size + 1: saved for size, saved in found.items()}

    def savings(self, as_score: bool) -> list[float]:
        """[size]: about the nats that the part saves."""
        pruned = self._pruned if self.finding.best else self._pruned[:1]
        saved = [(pruned[0].errors - step.errors) * math.log(2) for step in pruned]
        if as_score and self.cards:
            least = min(self.cards)
            saved = [*saved, *saved[-1:] * least][:least]
            for size in range(least, max(self.cards) + 1):
                saved.append(self.cards.get(size, -math.inf))
        return saved

    def part(self, size: int, as_score: bool, present: np.ndarray) -> Part | None:
        """The part in at most `size` conditions, for the rows that are `present`."""
        target, describer = self.finding.target, self._describer
        scoring, fitting = self.finding.scoring, [each for each in self.cards if each <= size]
        if as_score and scoring and fitting and (card := scoring.card_of(max(fitting) - 1)):
            return Part(target, card)
        size = min(size, len(self._pruned) - 1)
        key = size, present.tobytes()
        if key not in self._parts:
            self._parts[key] = None
            if size and describer.training.is_mixed(present, target):
                outcome = describer.sketch(present, target, size, [self._pruned[size].tree])
                if description := describer.finish(outcome, present):
                    self._parts[key] = Part(target, description)
        return self._parts[key]


class Budgeter:
    """Gives each class the conditions that save most, and the rest to tiers."""

    def __init__(self, assembler: Assembler) -> None:
        self._assembler = assembler
        self._options = [Options(finding, assembler) for finding in assembler.findings]

    def drafts(self, budget: int) -> list[Draft]:
        """Drafts to choose from. Some are larger than the budget."""
        found, kinds = [], [False, True] if any(each.cards for each in self._options) else [False]
        if any(each.finding.best for each in self._options):
            found += self._assembler.assemble([], min(budget, _SHORT))
        if budget > _SHORT and all(each.finding.is_score for each in self._options):
            kinds = kinds[-1:]
        for as_score in kinds:
            savings = [each.savings(as_score) for each in self._options]
            for size in sorted({budget - round(budget * share) for share in _RESERVES[as_score]}):
                found += self._assembler.assemble(self._parts(savings, size, as_score), budget)
        return found

    def _parts(self, savings: list[list[float]], budget: int, as_score: bool) -> list[Part]:
        """The target, if one was asked for, gets whatever it takes to be predicted at all."""
        assembler, parts = self._assembler, []
        present, target = assembler.costs.training.all_rows, assembler.costs.settings.target
        sizes = share_out(savings, budget)
        if self._options and self._options[0].finding.target == target:
            least = self._least_size(self._options[0], budget, as_score)
            if sizes[0] < least:
                sizes = [least, *share_out(savings[1:], budget - least)]
        for position, options in enumerate(self._options):
            room = budget - sum(sizes[position + 1 :])
            if sizes[position] and (part := options.part(room, as_score, present)):
                content = part.content
                is_card = isinstance(content, Card)
                budget -= content.size + 1 if is_card else count_conditions(content.formula)  # type: ignore[union-attr]
                parts.append(part)
                present = assembler.finder.left_by(part, present)
        return parts

    def _least_size(self, options: Options, budget: int, as_score: bool) -> int:
        assembler, target = self._assembler, options.finding.target
        view = assembler.finder.costs.against_rest(target, assembler.costs.training.all_rows)
        for size in range(1, budget + 1 if options.finding.best else 0):
            if part := options.part(size, as_score, view.present):
                if isinstance(part.content, Card):
                    return size
                if view.decider.outcomes(view.draft([part.content.formula]).table)[0] == 1:
                    return size
        return int(options.finding.best is not None)


def share_out(savings: Sequence[Sequence[float]], budget: int) -> list[int]:
    """The sizes that save most within a budget, where formula i saves `savings[i][size]`."""
    budget = min(budget, sum(map(len, savings)))
    best = np.zeros(budget + 1)
    choices = []
    for curve in savings:
        options = np.full((min(len(curve), budget + 1), budget + 1), -np.inf)
        for size, option in enumerate(options):
            option[size:] = best[: budget + 1 - size] + curve[size]
        choices.append(options.argmax(axis=0))
        best = options.max(axis=0)
    sizes = []
    for choice in reversed(choices):
        sizes.append(int(choice[budget]))
        budget -= sizes[-1]
    return sizes[::-1]
