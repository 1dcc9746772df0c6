"""Refitting a formula's sets of labels, and saying them plainly."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ....logic.conditions import OneOf
from ....logic.formula import And, Formula, Operator, operator
from ..conditions.label_sets import SMALLEST_SET, split_labels
from ..training import Training
from .draft import Draft


def refit_sets(draft: Draft) -> None:
    """Choose each large set's labels anew, by the rows on which it decides."""
    examples, (target, _, _, limits, tuning) = draft.training.examples, draft.description
    for number, leaf in enumerate(draft.leaves):
        if not isinstance(leaf, OneOf) or leaf.size < SMALLEST_SET:
            continue
        rows, labels = draft.care_rows(number), examples.frame.attribute(leaf.column).labels or ()
        weights, is_target = examples.weights[rows], examples.y[rows] == target
        if is_target.all() or not is_target.any():
            continue
        codes = draft.training.truth.column(leaf.column)[rows].astype(np.intp)
        own, others = (
            np.bincount(codes, weights * side, len(labels)) for side in (is_target, ~is_target)
        )
        is_listed = (split_labels(own, others).is_high ^ leaf.negated) & (own + others > 0)
        listed = tuple(labels[code] for code in np.flatnonzero(is_listed) if code < len(labels))
        before, growth = draft.state, len(listed) - leaf.size
        if listed and before.size + growth <= limits.max_size:
            draft.put(number, replace(leaf, labels=listed))
            if draft.state.errors + tuning.label_bits * growth > before.errors:
                draft.put(number, leaf)


def affirmed(formula: Formula, training: Training) -> Formula:
    """`c ≠ a AND c ≠ b` as `c = d`, where the labels that are left are no more."""
    if not isinstance(formula, Operator):
        return formula
    children = [affirmed(child, training) for child in formula.children]
    if not isinstance(formula, And):
        return operator(formula.k, children)
    denials = defaultdict(list)
    for child in children:
        if isinstance(child, OneOf) and child.negated:
            denials[child.column].append(child)
    for name, conditions in denials.items():
        denied = {label for each in conditions for label in each.labels}
        labels = training.examples.frame.attribute(name).labels or ()
        if len(denied) > 1:
            seen = np.flatnonzero(np.bincount(training.truth.column(name).astype(np.intp)))
            left = tuple(
                labels[code] for code in seen[seen < len(labels)] if labels[code] not in denied
            )
            if 0 < len(left) <= len(denied):
                children = [
                    OneOf(name, left),
                    *(each for each in children if each not in conditions),
                ]
    return operator(len(children), children)
