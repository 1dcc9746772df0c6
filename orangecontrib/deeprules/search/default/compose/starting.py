"""Searching on from a model that the analyst brings."""

from collections.abc import Iterator

import numpy as np

from ....logic.formula import Formula, Total, distinct_nodes
from ....logic.rewrite.transform import unify
from ..costs import Draft
from .assembly import Assembler
from .parts import Part


def started_drafts(assembler: Assembler) -> Iterator[Draft]:
    """`start_from` as it is, and with each of its formulas and scores improved in turn."""
    start, training = assembler.costs.settings.start_from, assembler.costs.training
    if start is None:
        return
    formulas = unify(start.formulas)
    yield assembler.costs.draft(formulas)
    parts, present, seen = [], training.all_rows, set()
    for formula, branch in zip(formulas, start.branches, strict=False):
        whole = formula.score if isinstance(formula, Total) else formula
        if whole not in seen and training.is_mixed(present, branch.outcome):
            seen.add(whole)
            if part := _improved(assembler, formula, branch.outcome, present):
                parts.append(part)
                present = assembler.finder.left_by(part, present)
    yield from assembler.assemble(parts)


def _improved(
    assembler: Assembler, formula: Formula, target: int, present: np.ndarray
) -> Part | None:
    finder, settings = assembler.finder, assembler.costs.settings
    if isinstance(formula, Total) and finder.may_score:
        target = finder.costs.decider.focus if finder.is_binary else target
        view = finder.costs.against_rest(target, present)
        card = finder.score(view, target, start=formula.score).card
        return Part(target, card) if card else None
    describer, own = finder.describer(target), set(distinct_nodes(formula))
    locked = [each for each in unify(settings.locked) if each in own]
    outcome = describer.improve(present, target, settings.size_limit, formula, locked)
    description = describer.finish(outcome, present)
    return description and Part(target, description)
