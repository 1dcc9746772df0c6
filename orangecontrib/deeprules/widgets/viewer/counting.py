"""Counting a model's nodes on an Orange table."""

import numpy as np
from Orange.data import Table
from Orange.data.table import DomainTransformationError

from ...core.node_stats import NodeStats
from ...core.outline import Outline
from ...orange.classifier import DeepRuleClassifier
from ...orange.reading import Finder


def class_numbers(model: DeepRuleClassifier, data: Table) -> np.ndarray:
    """Each row's class as the model numbers it; one past the last for any other or none."""
    numbers = {label: number for number, label in enumerate(model.rules.classes)}
    try:
        column = Finder(data).find(model.domain.class_var)
    except DomainTransformationError:
        return np.full(len(data), len(numbers))
    recoded = [numbers.get(label, len(numbers)) for label in column.attribute.labels or ()]
    codes = np.nan_to_num(column.read(slice(0, len(data))), nan=-1).astype(np.intp)
    return np.array([*recoded, len(numbers)]).take(codes)


def stats_of(outline: Outline, model: DeepRuleClassifier, data: Table) -> NodeStats:
    """Not yet counted. Derived columns are computed now, which may take a while."""
    weights = data.W if data.has_weights() else None
    return NodeStats(outline, model.frame(data), class_numbers(model, data), weights)
