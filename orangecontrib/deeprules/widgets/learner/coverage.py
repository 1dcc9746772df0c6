"""The rows that the published method's best formulas cover."""

from collections.abc import Callable
from itertools import groupby

import numpy as np
from Orange.data import Table

from ...logic.formula import Formula
from ...orange.classifier import DeepRuleClassifier
from ...orange.training import learning_set

#: An evaluator keeps an array for each of the formulas' thousands of nodes.
_ROWS_PER_BLOCK = 16_384

#: By class and formula: the negatives and the positives among the rows left to that class.
Coverage = dict[tuple[str, Formula], np.ndarray]


def coverage_of_best(model: DeepRuleClassifier, data: Table, poll: Callable[[], None]) -> Coverage:
    if not any(generation.best for generation in model.history):
        return {}
    examples, rules = learning_set(data.transform(model.domain)), model.rules
    formulas = {
        target: dict.fromkeys(each.formula for step in steps for each in step.best)
        for target, steps in groupby(model.history, lambda step: step.target)
    }
    described = {rules.classes[each.outcome]: each.formula for each in rules.branches[:-1]}
    found = {(target, each): np.zeros(2, int) for target in formulas for each in formulas[target]}
    for rows, frame in examples.frame.blocks(_ROWS_PER_BLOCK):
        truth, y = rules.truth(frame), examples.y[rows]
        is_left = np.ones(len(y), bool)
        for target, own in formulas.items():
            is_positive = y == rules.classes.index(target)
            for formula in own:
                poll()
                found[target, formula] += np.bincount(
                    is_positive[is_left & truth(formula)], None, 2
                )
            if target in described:
                is_left &= ~truth(described[target])
    return found
