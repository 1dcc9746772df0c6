"""Searching on from a model that the analyst brings."""

from collections.abc import Iterator

import numpy as np

from ...logic.formula import Formula, Total, distinct_nodes
from ...logic.rewrite.transform import unify
from .costs import Draft
from .covering import Cover
from .parts import Part
from .settings import Settings


def started_drafts(cover: Cover) -> Iterator[Draft]:
    """`start_from` as it is, and with each of its formulas and scores improved in turn."""
    start, training = cover.costs.settings.start_from, cover.costs.training
    if start is None:
        return
    formulas = unify(start.formulas)
    yield cover.costs.draft(formulas)
    parts, present, seen = [], training.all_rows, set()
    for formula, branch in zip(formulas, start.branches, strict=False):
        whole = formula.score if isinstance(formula, Total) else formula
        if whole not in seen and training.is_mixed(present, branch.outcome):
            seen.add(whole)
            if part := _improved(cover, formula, branch.outcome, present):
                parts.append(part)
                present = cover.left_by(part, present)
    yield from cover.assemble(parts)


def _improved(cover: Cover, formula: Formula, target: int, present: np.ndarray) -> Part | None:
    finder, settings = cover.finder, cover.costs.settings
    if isinstance(formula, Total) and finder.may_score:
        target = finder.costs.decider.focus if cover.is_binary else target
        view = finder.costs.against_rest(target, present)
        card = finder.score(view, target, start=formula.score).card
        return Part(target, card) if card else None
    describer, own = finder.describer(target), set(distinct_nodes(formula))
    locked = [each for each in unify(settings.locked) if each in own]
    outcome = describer.improve(present, target, settings.size_limit, formula, locked)
    description = describer.finish(outcome, present)
    return description and Part(target, description)


def keeps_locks(draft: Draft, settings: Settings) -> bool:
    locked = set(unify(settings.locked))
    return not locked or locked <= set(distinct_nodes(*draft.formulas))
