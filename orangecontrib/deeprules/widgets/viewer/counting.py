"""Counting a model's nodes on an Orange table."""

from Orange.data import Table

from ...core.node_stats import NodeStats
from ...core.outline import Outline
from ...orange.classifier import DeepRuleClassifier


def stats_of(outline: Outline, model: DeepRuleClassifier, data: Table) -> NodeStats:
    """Not yet counted. Derived columns are computed now, which may take a while."""
    weights = data.W if data.has_weights() else None
    return NodeStats(outline, model.frame(data), model.class_numbers(data), weights)
