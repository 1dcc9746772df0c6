"""A decision list: the classes in turn, each on the rows that the formulas before it leave."""

from collections.abc import Callable, Sequence

import numpy as np

from ...logic.formula import count_conditions
from .evolve.stages import Describer, Outcome
from .finish.budget import share_out
from .finish.polishing import Description
from .settings import Settings

#: Finds a class's formula among the rows that are present, given the conditions used so far.
_Find = Callable[[np.ndarray, int, int], Outcome | None]
#: `Describer.classify`, or one like it.
_Search = Callable[..., Outcome | None]
_Found = list[tuple[Outcome, Description]]


def cover(describer: Describer, settings: Settings) -> list[Description]:
    """Formulas that predict classes or, if none pays, formulas for their risks."""
    order = _class_order(describer, settings)[:-1]
    tests = settings.uses("test of significance")

    def classify(
        present: np.ndarray, target: int, size: int, founders: Sequence[np.ndarray] = ()
    ) -> Outcome | None:
        outcome = describer.classify(present, target, size, founders)
        if tests and target == settings.target and not outcome.best.size:
            return describer.find_risk(present, target, size, founders)
        # Any one row can be told from the rest by something.
        if tests and target != settings.target and describer.training.n_rows(present, target) == 1:
            return outcome if describer.is_real(outcome) else None
        return outcome

    def unlimited(present: np.ndarray, target: int, _: int) -> Outcome | None:
        return search(present, target, settings.size_limit)

    search: _Search = classify
    found = _in_turn(describer, order, unlimited)
    if tests and not any(describer.is_real(outcome) for outcome, _ in found):
        search = describer.find_risk
        found = _in_turn(describer, order, unlimited)
    budget = settings.max_conditions
    if budget is not None and count_conditions(*(each.formula for _, each in found)) > budget:
        found = _within_budget(describer, found, settings, search)
    return [description for _, description in found]


def _class_order(describer: Describer, settings: Settings) -> list[int]:
    """The target, and then the classes that are easiest to describe. The last needs no formula."""
    order = describer.classes
    if len(order) > 2 and settings.uses("class order"):
        order = describer.easiest_first()
    return sorted(order, key=lambda target: target != settings.target)


def _in_turn(describer: Describer, order: list[int], find: _Find) -> _Found:
    training, found, used = describer.training, [], 0
    present = training.all_rows
    for target in order:
        outcome = find(present, target, used) if training.is_mixed(present, target) else None
        if outcome and (description := describer.finish(outcome, present)):
            found.append((outcome, description))
            present = present & ~training.covered(description.formula)
            used += count_conditions(description.formula)
    return found


def _within_budget(
    describer: Describer, found: _Found, settings: Settings, search: _Search
) -> _Found:
    """Give each class the conditions that save most, by its formula as pruned, and search again."""
    budget = settings.max_conditions or 0
    order = [outcome.target for outcome, _ in found]
    pruned = [describer.shrink(outcome) for outcome, _ in found]
    savings = [[steps[0].errors - step.errors for step in steps] for steps in pruned]
    if order[0] == settings.target:
        savings[0][0] = -np.inf
    sizes = share_out(savings, budget)

    def find(present: np.ndarray, target: int, used: int) -> Outcome | None:
        position = order.index(target)
        size = min(budget - used - sum(sizes[position + 1 :]), settings.size_limit)
        founder = pruned[position][sizes[position]].tree
        return search(present, target, size, [founder]) if size > 0 else None

    return _in_turn(describer, order, find)
