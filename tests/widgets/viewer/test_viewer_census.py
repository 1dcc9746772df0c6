"""The viewer's counts agree with the model's predictions and with a naive reading."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import strategies
from hypothesis import given
from hypothesis import strategies as st
from strategies import branch_of, holds, labels_of, table_of

from orangecontrib.deeprules.logic.formula import NEVER, And, AtLeast, Concept, Operator
from orangecontrib.deeprules.widgets.viewer import census as census_module
from orangecontrib.deeprules.widgets.viewer.census import Census, can_be_left_out
from orangecontrib.deeprules.widgets.viewer.outline import Outline
from orangecontrib.deeprules.widgets.viewer.trace import Trace


def counted(model, table):
    with patch.object(census_module, "BLOCK_ROWS", 17):
        census = Census(Outline(model), table)
    next(census.count())  # Interrupted after one block, and then taken up again.
    assert list(census.count())[-1] == 1
    return census


def sent(census, *nodes):
    return np.concatenate(list(census.rows_of(nodes))).tolist()


def without(node):
    """The formula of the node's section, with the node struck out."""
    if node.parent is None:
        return NEVER
    parent = node.parent
    rest = tuple(child.formula for child in parent.children if child is not node)
    formula = And(rest) if isinstance(parent.formula, And) else AtLeast(parent.formula.k, rest)
    for above in parent.ancestors():
        parts = (formula if child is parent else child.formula for child in above.children)
        formula, parent = AtLeast(above.formula.k, tuple(parts)), above
    return formula


def rules_without(outline, node):
    def rewritten(formula):
        if formula == node.section.concept:
            return without(node)
        if isinstance(formula, Operator):
            return AtLeast(formula.k, tuple(map(rewritten, formula.children)))
        return rewritten(formula.body) if isinstance(formula, Concept) else formula

    branches = [
        replace(each.branch, formula=without(node) if each is node.section else rewritten(formula))
        for each, formula in zip(outline.branches, outline.rules.formulas, strict=False)
    ]
    return replace(outline.rules, branches=(*branches, outline.rules.branches[-1]))


@given(strategies.models, strategies.rows, st.integers(0, 9))
def test_outcomes_have_the_rows_that_get_their_predictions(model, rows, seed):
    table = table_of(rows, seed)
    census = counted(model, table)
    predicted = np.full(len(table), -1)
    for section in census.outline.branches:
        own = sent(census, section.outcome)
        assert census.rows[section.outcome.index] == len(own) and (predicted[own] == -1).all()
        predicted[own] = section.branch.outcome
    assert predicted.tolist() == model(table).tolist()


@given(strategies.models, strategies.rows, st.booleans())
def test_a_node_has_the_rows_that_reach_and_satisfy_it(model, rows, is_weighted):
    table = table_of(rows)
    weights = np.arange(len(rows)) % 4 / 3 if is_weighted else np.ones(len(rows))
    with table.unlocked(), table.unlocked_reference():
        table.Y[::5] = np.nan
        if is_weighted:
            table.W = weights * 1000
    census = counted(model, table)
    branches = census.outline.branches
    taken = [branch_of(model.rules, row) for row in rows]
    for node in census.outline.nodes:
        first = branches.index(node.section) if node.section.branch else 0
        own = [i for i, row in enumerate(rows) if taken[i] >= first and holds(node.formula, row)]
        assert sent(census, node) == own and census.rows[node.index] == len(own)
        by_class = np.array([weights[own][table.Y[own] == c].sum() for c in range(3)])
        if by_class.any():
            assert np.allclose(census.shares(node), by_class / by_class.sum())
        else:
            assert census.shares(node) is None
        assert np.isclose(census.recall(node, 1), by_class[1] / weights[table.Y == 1].sum())


@given(strategies.models, strategies.rows)
def test_changes_are_those_of_the_model_without_the_node(model, rows):
    census, labels = counted(model, table_of(rows)), np.array(labels_of(model.rules, rows))
    for node in filter(can_be_left_out, census.outline.nodes):
        others = labels_of(rules_without(census.outline, node), rows)
        assert census.changes[node.index] == np.count_nonzero(labels != others), node.path


@given(strategies.models, strategies.rows)
def test_a_trace_marks_the_truth_and_the_explanation(model, rows):
    outline, table = Outline(model), table_of(rows[:3])
    for number, row in enumerate(rows[:3]):
        trace = Trace(outline, table, number)
        assert trace.taken is outline.branches[branch_of(model.rules, row)]
        parts = [node for node in outline.nodes if not node.is_outcome]
        assert all(trace.is_true(node) == holds(node.formula, row) for node in parts)
        leaves = {node.formula for node in parts if node in trace.deciding and not node.children}
        explanation = trace.explanation
        named = {reason.condition for reason in (*explanation.reasons, *explanation.implied)}
        assert {each for each in leaves if not isinstance(each, Concept)} <= named
        for section in outline.branches:
            assert not section.root or (section.root in trace.deciding) != (
                section in trace.unreached
            )
