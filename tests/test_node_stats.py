"""Nodes' counts agree with the model's predictions and with a naive reading."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import branch_of, frame_of, holds, labels_of, points_of

from orangecontrib.deeprules.core import node_stats
from orangecontrib.deeprules.core.node_stats import NodeStats, node_table
from orangecontrib.deeprules.core.omission import can_be_left_out
from orangecontrib.deeprules.core.outline import Outline
from orangecontrib.deeprules.core.quality import Confusion
from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.formula import (
    NEVER,
    And,
    AtLeast,
    Score,
    Total,
    parts,
    with_parts,
)


def counted(rules, rows, y=None, weights=None):
    with patch.object(node_stats, "BLOCK_ROWS", 17):
        stats = NodeStats(Outline(rules), frame_of(rows), y, weights)
    next(stats.count())  # Interrupted after one block, and then taken up again.
    assert list(stats.count())[-1] == 1
    return stats


def sent(stats, *nodes):
    return np.concatenate(list(stats.rows_of(nodes))).tolist()


def without(node, gone, rewritten):
    """A node's formula, with a node under it, or itself, struck out."""
    if node is gone:
        return NEVER
    if not node.children:
        return rewritten(node.formula)
    is_and = isinstance(node.formula, And)
    rest = [
        without(each, gone, rewritten) for each in node.children if not (is_and and each is gone)
    ]
    return AtLeast(len(rest) if is_and else node.formula.k, tuple(rest))


def rules_without(outline, gone):
    def rewritten(formula):
        if formula == gone.section.concept:
            return without(gone.section.root, gone, rewritten)
        if isinstance(formula, Total) and formula.score == gone.section.score:
            items = gone.section.root.children
            return with_parts(formula, [without(item, gone, rewritten) for item in items])
        return with_parts(formula, [*map(rewritten, parts(formula))])

    branches = [
        replace(each.branch, formula=without(each.root, gone, rewritten))
        for each in outline.branches[:-1]
    ]
    return replace(outline.rules, branches=(*branches, outline.rules.branches[-1]))


@settings(max_examples=60)
@given(strategies.decision_lists(), strategies.rows, st.booleans())
def test_a_node_has_the_rows_that_reach_and_satisfy_it(rules, rows, is_weighted):
    weights = np.arange(len(rows)) % 4 / 3 if is_weighted else np.ones(len(rows))
    y = np.arange(len(rows)) % 3.0
    y[::5] = np.nan
    stats = counted(rules, rows, y, weights * 1e308)
    taken = [branch_of(rules, row) for row in rows]
    assert stats.taken.tolist() == taken and stats.is_weighted == is_weighted
    for node in stats.outline.nodes:
        reached = [i for i in range(len(rows)) if taken[i] >= node.section.position]
        own = [i for i in reached if holds(node.formula, rows[i], rules.typical)]
        assert sent(stats, node) == own and stats.n_rows(node) == len(own)
        assert stats.counts[node.index, :3].tolist() == [(y[own] == c).sum() for c in range(3)]
        by_class = np.array([weights[own][y[own] == c].sum() for c in range(3)])
        if by_class.any():
            assert np.allclose(stats.shares(node), by_class / by_class.sum())
        else:
            assert stats.shares(node) is None
        assert np.isclose(stats.recall(node, 1), by_class[1] / weights[y == 1].sum())
        if node.is_score:
            totals = [points_of(node.section.score, rows[i], rules.typical) for i in own]
            found = {n: each.sum() for n, each in stats.by_points[node.section.score].items()}
            assert found == {total: totals.count(total) for total in totals}
    expected = Confusion.of(rules.classes, y, rules.outcomes[taken], "given", weights=weights)
    assert stats.confusion("given").counts.tolist() == expected.counts.tolist()
    assert stats.confusion("given").accuracy == pytest.approx(expected.accuracy)


@settings(max_examples=60)
@given(strategies.decision_lists(), strategies.rows)
def test_changes_are_those_of_the_model_without_the_node(rules, rows):
    stats, labels = counted(rules, rows), np.array(labels_of(rules, rows))
    for node in filter(can_be_left_out, stats.outline.nodes):
        gone = node.section.root if node.is_outcome else node
        others = labels_of(rules_without(stats.outline, gone), rows)
        assert stats.changes[node.index] == np.count_nonzero(labels != others), node.path


def test_the_table_has_a_scores_items_and_says_what_is_weighted():
    risk = Score("Risk", (Range("x", 0), Range("x", 3)), (2, -1))
    rules, rows = strategies.model_of(Total(risk, 2)).rules, strategies.random_rows(0)
    y = np.arange(len(rows)) % 3
    table = node_table(rules, frame_of(rows), y).set_index("Node")
    assert list(table["Kind"]) == ["score", "condition", "condition", "total", "outcome", "outcome"]
    assert table.loc["S1.2", ["Text", "Points"]].tolist() == ["x > 3", -1]
    assert table.loc[["B1", "B2"], "Rows"].sum() == len(rows) and "Recall" in table
    weighted = node_table(rules, frame_of(rows), y, y + 1.0)
    assert "Recall (weighted)" in weighted and "Recall" not in weighted
