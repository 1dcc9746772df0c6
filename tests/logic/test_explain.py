import math

import pytest
import strategies
from hypothesis import given, settings
from strategies import branch_of, holds, model_of, table_of

from orangecontrib.deeprules.logic.conditions import Condition, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.formula import And, AtLeast, Concept, Or

ROW = strategies.random_rows(0, 1)[0] | {"colour": "red", "shade": None, "x": 7.5, "sugar > 120": 1}
RED, SWEET = OneOf("colour", ("red",)), Range("sugar > 120", 0)
VALUES = {each.name: strategies.cell_values(each) for each in strategies.ATTRIBUTES}


def explained(*formulas):
    return model_of(*formulas).explain(table_of([ROW])[0])


def possible(formula, reasons):
    """The truth values that a formula can take, given the reasons and nothing else."""
    if isinstance(formula, Concept):
        return possible(formula.body, reasons)
    if not isinstance(formula, Condition):
        parts = [possible(child, reasons) for child in formula.children]
        return {sum(map(extreme, parts)) >= formula.k for extreme in (min, max)}
    if isinstance(formula, SameLabel):
        return {each.holds for each in reasons if each.condition == formula} or {False, True}
    name = formula.column
    own = [r for r in reasons if r.condition.column == name and type(r.condition) is not SameLabel]
    values = [*VALUES[name], *([math.inf] if name == "čas" else [])]
    fitting = (v for v in values if all(holds(r.condition, {name: v}) == r.holds for r in own))
    return {holds(formula, {name: value}) for value in fitting}


def fixes(rules, branch, reasons):
    wanted = [{False}] * branch + [{True}]
    return [possible(each.formula, reasons) for each in rules.branches[: branch + 1]] == wanted


@settings(max_examples=80)
@given(strategies.models, strategies.rows)
def test_the_reasons_fix_the_prediction_with_none_to_spare(model, rows):
    table = table_of(rows, seed=1)
    values, probabilities = model(table, model.ValueProbs)
    for index, row in enumerate(rows[:5]):
        found = model.explain(table[index])
        assert (found.branch, found.outcome) == (branch_of(model.rules, row), values[index])
        assert found.probability == probabilities[index, found.outcome]
        assert all(holds(each.condition, row) == each.holds for each in found.reasons)
        assert fixes(model.rules, found.branch, found.reasons)
        for spared in found.reasons:
            assert not fixes(model.rules, found.branch, set(found.reasons) - {spared})
        for each in found.implied:
            assert possible(each.condition, found.reasons) == {each.holds}
        for other in rows:
            if all(holds(each.condition, other) == each.holds for each in found.reasons):
                assert branch_of(model.rules, other) == found.branch


def test_the_text_gives_false_and_true_conditions_with_the_rows_values():
    assert str(explained(SameLabel("colour", "shade"), And((SWEET, Range("x", 5))))) == (
        'y = "o\'clock" (80%)\n'
        "because\n"
        "    true:  `sugar > 120` > 0   (`sugar > 120` = 1)\n"
        "    true:  x > 5               (x = 7.5)\n"
        '    false: colour = shade      (colour = "red", shade is missing)'
    )


def test_a_value_that_only_repeats_its_condition_is_left_out():
    assert str(explained(RED)).endswith('true:  colour = "red"')


def test_a_condition_that_follows_from_another_is_no_reason():
    found = explained(Range("x", None, 3), Range("x", 5))
    assert [each.text for each in found.reasons] == ["x > 5"]
    assert [(each.text, each.holds) for each in found.implied] == [("x ≤ 3", False)]


def test_the_shorter_of_two_arguments_is_given():
    found = explained(Or((And((RED, SWEET)), Range("x", 5))))
    assert [each.text for each in found.reasons] == ["x > 5"]


def test_at_least_k_needs_k_reasons():
    assert len(explained(AtLeast(2, (RED, SWEET, Range("x", 5)))).reasons) == 2


def test_a_constant_model_needs_no_reason():
    assert str(explained()) == 'y = "no" (80%)'


def test_a_thousand_conditions_on_one_column():
    found = explained(Or(tuple(Range("x", 10 + i, 10.5 + i) for i in range(1000))))
    assert len(found.reasons) == 1000


def test_several_rows_are_refused():
    with pytest.raises(ValueError, match="one row, not of 2"):
        model_of(RED).explain(table_of([ROW, ROW]))
