"""The nodes and their statistics as a table."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ...logic.formula import And, AtLeast, Concept, Or
from ...logic.text import label_text
from .census import Census, can_be_left_out
from .outline import Node, Outline

_KINDS = {And: "ALL", Or: "ANY", AtLeast: "at least", Concept: "concept"}
_KIND = DiscreteVariable("Kind", ("condition", *_KINDS.values(), "outcome"))
_TEXTS = [StringVariable(name) for name in ("Node", "Parent", "Section", "Text", "Class")]


def node_table(outline: Outline, census: Census | None, target: int | None) -> Table:
    """A row for each node. Without a census, only what the model itself says is filled in.

    No text begins as a spreadsheet's formula, link or number does: class labels stand in quotes.
    """
    classes = [label_text(label) for label in outline.rules.classes]
    whole = ["Level", "Conditions", "Rows", "Predictions changed without it"]
    shares = ["Probability", "Precision", "Recall", *(f"Share of {label}" for label in classes)]
    attributes = [
        _KIND,
        *(ContinuousVariable(name, number_of_decimals=0) for name in whole),
        *(ContinuousVariable(name, number_of_decimals=3) for name in shares),
    ]
    numbers = np.full((len(outline.nodes), len(attributes)), np.nan)
    kind, level, size, rows, changes, probability, precision, recall = numbers.T[:8]
    texts = np.empty((len(numbers), len(_TEXTS)), object)
    for index, node in enumerate(outline.nodes):
        branch = node.section.branch
        kind[index] = _KIND.values.index(_kind(node))
        if node.is_outcome:
            probability[index] = node.section.confidence
        else:
            level[index], size[index] = node.level, node.size
        subject = branch.outcome if branch and target is None else target
        if census:
            rows[index] = census.rows[index]
            if can_be_left_out(node):
                changes[index] = census.changes[index]
            if (subject := census.subject(node, target)) is not None:
                precision[index] = census.precision(node, subject)
                recall[index] = census.recall(node, subject)
            if (distribution := census.shares(node)) is not None:
                numbers[index, -len(classes) :] = distribution
        texts[index] = (
            node.path,
            node.parent.path if node.parent else "",
            node.section.keyword,
            _text(outline, node),
            "" if subject is None else classes[subject],
        )
    table = Table.from_numpy(Domain(attributes, metas=_TEXTS), numbers, metas=texts)
    table.name = "Nodes"
    return table


def _kind(node: Node) -> str:
    return "outcome" if node.is_outcome else _KINDS.get(type(node.formula), "condition")


def _text(outline: Outline, node: Node) -> str:
    label = outline.label(node)
    if node.is_outcome:
        return label_text(label)
    # Names are plain words or stand in backticks, so only an interval can begin with a sign.
    return f"({label})" if label.startswith("-") else label
