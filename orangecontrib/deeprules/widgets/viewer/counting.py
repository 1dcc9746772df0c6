"""Counting a model's nodes on an Orange table."""

import numpy as np
from Orange.data import Table

from ...core.node_stats import NodeStats
from ...core.outline import Outline
from ...orange.classifier import DeepRuleClassifier


def training_rows(model: DeepRuleClassifier) -> Table | None:
    """A widget's model has them in one place, a script's in another, and a stored one nowhere."""
    kept = (getattr(model, name, None) for name in ("instances", "original_data"))
    return next((table for table in kept if table is not None), None)


def are_same_rows(one: Table | None, other: Table | None) -> bool:
    return one is not None and other is not None and np.array_equal(one.ids, other.ids)


def stats_of(outline: Outline, model: DeepRuleClassifier, data: Table) -> NodeStats:
    """Not yet counted. Derived columns are computed now, which may take a while."""
    weights = data.W if data.has_weights() else None
    return NodeStats(outline, model.frame(data), model.class_numbers(data), weights)
