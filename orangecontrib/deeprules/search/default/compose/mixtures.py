"""Drafts that are not one part for each class: formula and score, one score, or one column."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ....logic.cells import number_cells, thresholds
from ....logic.conditions import Range
from ....logic.evaluate import Truth
from ....logic.formula import Formula, columns, conditions, count_conditions
from ....logic.rules import route
from ..costs import Draft
from ..finish.polishing import Description
from ..scores.cards import FEWEST_ITEMS, Card
from ..scores.ladder import cheapest_ladder, ladders
from .assembly import Assembler
from .parts import Part, is_sure

#: So many of each class's conditions are enough to show how the classes lie.
_SHOWN = 12


def mixtures(assembler: Assembler) -> Iterator[Draft]:
    finder = assembler.finder
    if finder.may_score and finder.costs.settings.uses("mixtures"):
        yield from (_formula_and_score if finder.is_binary else _one_score)(assembler)
    yield from _other_side(assembler) if finder.is_binary else _along_one_column(assembler)


def _other_side(assembler: Assembler) -> Iterator[Draft]:
    """Of two classes: the opposite formula, if tiers would have to say this one again."""
    (finding,) = assembler.findings
    if not (finding.best and finding.description):
        return
    plain, *tiered = assembler.assemble([Part(finding.target, finding.description)])
    if any(each.formulas[:1] != plain.formulas for each in tiered):
        describer = assembler.finder.describer(finding.target)
        if description := describer.other_side(finding.outcome, finding.present):
            yield from assembler.assemble([Part(finding.target, description)])[1:]


def _along_one_column(assembler: Assembler) -> Iterator[Draft]:
    """Where classes are bands of one column: a branch for each band, in order, with one side."""
    formulas = assembler.assemble(assembler.best_parts)[0].formulas
    tests = conditions(*formulas)
    if len(columns(*formulas)) != 1 or not all(isinstance(each, Range) for each in tests):
        return
    column, cuts = tests[0].column, thresholds(tests)
    is_time = assembler.costs.training.examples.frame.attribute(column).is_time
    taken = route(formulas, Truth(number_cells(column, cuts)))[:-1]
    ends = np.flatnonzero(np.diff(taken)).tolist()
    if len(ends) < count_conditions(*formulas):
        yield from assembler.split(
            [Range(column, None, cuts[end], is_time) for end in ends], [], []
        )


def _formula_and_score(assembler: Assembler) -> Iterator[Draft]:
    """Of two classes: the formula, if it decides the better, and a score of the rows it leaves."""
    costs, finder = assembler.costs, assembler.finder
    (finding,) = assembler.findings
    if not (finding.scored and finding.description):
        return
    formulas, _ = assembler.in_order([Part(finding.target, finding.description)])
    alone = costs.draft(formulas)
    is_better = costs.decisions(alone) < costs.decisions(finding.scored) or is_sure(alone, costs)
    if not (formulas and is_better):
        return
    left = finder.costs.against_rest(finding.target, costs.routed(formulas)[-1])
    left.decider = left.decider._replace(goal=None)
    if left.totals.all() and (card := finder.score(left, finding.target).card):
        for ladder in ladders(card, left):
            table = np.concatenate([alone.table[:1], ladder.table])
            if costs.outdoes(mixed := Draft.of([*formulas, *ladder.formulas], table), alone):
                yield mixed


def _one_score(assembler: Assembler) -> Iterator[Draft]:
    """Of more classes: one score whose tiers serve them all.

    It is tried where their own parts keep naming the same columns, and they lie along one axis.
    """
    costs, parts = assembler.costs, assembler.best_parts
    said = [conditions(*_formulas_of(part)) for part in parts]
    topics = [{each.columns for each in own} for own in said]
    n_said, n_topics = sum(map(len, topics)), len(set().union(*topics))
    if n_topics < FEWEST_ITEMS or n_said < costs.tuning.repetition * n_topics:
        return
    some = dict.fromkeys(chain(*(own[:: len(own) // _SHOWN + 1] for own in said)))
    tables = costs.tables(np.array([costs.training.covered(each) for each in some]))
    sides, share = _main_axis(tables, costs.totals)
    view = costs.merged(sides, costs.present)
    if share < costs.tuning.axis_share or not view.totals.all():
        return
    scoring = assembler.finder.score(view, None, longest_term=1)
    own = (part.content for part in parts if isinstance(part.content, Description))
    spare = [assembler.tidy(each.formula) for each in own]
    for card in filter(None, (scoring.card, scoring.plainest)):
        if ladder := cheapest_ladder(card, costs):
            yield from assembler.split(ladder.formulas, [card], spare)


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
