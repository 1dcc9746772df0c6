import math
import pickle
from dataclasses import replace

import pytest
import strategies
from hypothesis import given, settings
from strategies import branch_of, holds, model_of, table_of

from orangecontrib.deeprules.logic.conditions import Condition, OneOf, Range, SameLabel, just_under
from orangecontrib.deeprules.logic.explain import explain
from orangecontrib.deeprules.logic.formula import (
    ALWAYS,
    And,
    AtLeast,
    Concept,
    Or,
    Score,
    Total,
    scores,
)
from orangecontrib.deeprules.logic.rules import Branch, Goal

ROW = strategies.random_rows(0, 1)[0] | {"colour": "red", "shade": None, "x": 7.5, "sugar > 120": 1}
RED, SWEET = OneOf("colour", ("red",)), Range("sugar > 120", 0)


def every_kind_of_value(attribute):
    values = strategies.cell_values(attribute)
    if attribute.labels:
        return values
    return (*values, math.inf, *(just_under(each) for each in values if each is not None))


VALUES = {each.name: every_kind_of_value(each) for each in strategies.ATTRIBUTES}


def explained(*formulas):
    return model_of(*formulas).explain(table_of([ROW])[0])


def possible(formula, reasons, typical):
    """The truth values that a formula can take, given the reasons and nothing else."""
    if isinstance(formula, Concept):
        return possible(formula.body, reasons, typical)
    if isinstance(formula, Total):
        items = [possible(item, reasons, typical) for item in formula.score.items]
        terms = [[n * x for x in own] for n, own in zip(formula.score.points, items, strict=True)]
        low = -math.inf if formula.least is None else formula.least
        high = math.inf if formula.most is None else formula.most
        return {low <= x <= high for x in range(sum(map(min, terms)), sum(map(max, terms)) + 1)}
    if not isinstance(formula, Condition):
        parts = [possible(child, reasons, typical) for child in formula.children]
        return {sum(map(extreme, parts)) >= formula.k for extreme in (min, max)}
    if len(formula.columns) > 1:
        return {each.holds for each in reasons if each.condition == formula} or {False, True}
    name = formula.column
    own = [reason for reason in reasons if reason.condition.columns == (name,)]
    rows = [{name: value} for value in VALUES[name]]
    fitting = (row for row in rows if all(holds(r.condition, row, typical) == r.holds for r in own))
    return {holds(formula, row, typical) for row in fitting}


def fixes(rules, branch, reasons):
    found = [possible(b.formula, reasons, rules.typical) for b in rules.branches[: branch + 1]]
    return found == [{False}] * branch + [{True}]


@settings(max_examples=80)
@given(strategies.models, strategies.rows)
def test_the_reasons_fix_the_prediction_with_none_to_spare(model, rows):
    table, rules = table_of(rows, seed=1), model.rules
    values, probabilities = model(table, model.ValueProbs)
    for index, row in enumerate(rows[:5]):
        found = model.explain(table[index])
        assert (found.branch, found.outcome) == (branch_of(rules, row), values[index])
        assert found.probability == probabilities[index, found.outcome]
        assert fixes(rules, found.branch, found.reasons)
        for spared in found.reasons:
            assert not fixes(rules, found.branch, set(found.reasons) - {spared})
        for each in found.implied:
            assert possible(each.condition, found.reasons, rules.typical) == {each.holds}
        for other in rows:
            if all(holds(r.condition, other, rules.typical) == r.holds for r in found.reasons):
                assert branch_of(rules, other) == found.branch
        for each in (*found.reasons, *found.implied):
            assert holds(each.condition, row, rules.typical) == each.holds
        for points in found.points:
            (score,) = (each for each in scores(*rules.formulas) if each.name == points.name)
            assert points.total == strategies.points_of(score, row, rules.typical)
            assert points.total == sum(item.points for item in points.items if item.holds)
        used = {name for reason in found.reasons for name in reason.condition.columns}
        blanks = {blank.column for blank in found.blanks}
        assert {name for name in used if row[name] is None} <= blanks
        assert all(row[name] is None for name in blanks)


def test_the_text_gives_false_and_true_conditions_with_the_rows_values():
    assert str(explained(SameLabel("colour", "shade"), And((SWEET, Range("x", 5))))) == (
        'y = "o\'clock" (est. 80%)\n'
        "because\n"
        "    true:  `sugar > 120` > 0   (`sugar > 120` = 1)\n"
        "    true:  x > 5               (x = 7.5)\n"
        '    false: colour = shade      (colour = "red", shade is missing)\n'
        "This rests on a blank:\n"
        "    shade is missing; conditions on it fail\n"
        'It would be "no" with 1 change:\n'
        "    x from 7.5 to 5"
    )


def test_a_value_that_only_repeats_its_condition_is_left_out():
    assert 'true:  colour = "red"\n' in str(explained(RED))


def test_points_are_added_up_and_only_the_nearest_tiers_are_named():
    risk = Score("Risk", (RED, Or((SWEET, Range("x", 9))), Range("x", 8)), (3, -1, 5))
    found = explained(*(Total(risk, least) for least in (7, 4, 2)))
    assert str(found).split("\n")[1:8] == [
        "because",
        "    true:  Risk ≥ 2",
        "    false: Risk ≥ 4",
        "where Risk adds up to 2",
        '    [x] +3 if colour = "red"',
        "    [x] -1 if `sugar > 120` > 0 OR x > 9   (`sugar > 120` = 1, x = 7.5)",
        "    [ ] +5 if x > 8                        (x = 7.5)",
    ]


def explained_with(*formulas, **fields):
    model = model_of(*formulas)
    return explain(replace(model.rules, **fields), strategies.frame_of([ROW]), "y")


def test_the_typical_value_that_stood_in_is_named():
    found = explained_with(OneOf("shade", ("red",)), typical=(("shade", "red"),))
    assert found.branch == 0 and found.blanks[0][:2] == ("shade", "red")
    assert 'shade is missing; its typical value, "red", stands in' in str(found)


def test_a_blank_that_decides_nothing_is_not_named():
    assert not explained(Or((RED, OneOf("shade", ("red",))))).blanks


def test_a_goal_makes_the_class_a_decision_and_the_risk_is_the_focus_class():
    branches = Branch(RED, 1, (0.7, 0.3, 0.0)), Branch(ALWAYS, 0, (0.9, 0.1, 0.0))
    found = explained_with(RED, branches=branches, focus=1, goal=Goal("miss_cost", 5))
    assert (found.label, found.probability) == ("<15.75", 0.3)
    assert 'a decision: "no" is more probable' in str(found) and "5 false alarms" in str(found)
    assert explained_with(focus=1).heading == 'y = "no" ("<15.75": est. 10%)'


def test_an_explanation_can_be_pickled_before_its_changes_are_known():
    found = explained(RED)
    assert "changes" not in vars(found)
    assert str(pickle.loads(pickle.dumps(found))) == str(found)
    assert pickle.loads(pickle.dumps(found)).changes == found.changes != ()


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
    assert str(explained()) == 'y = "no" (est. 80%)\nNo change of its values gives another class.'


def test_a_thousand_conditions_on_one_column():
    found = explained(Or(tuple(Range("x", 10 + i, 10.5 + i) for i in range(1000))))
    assert len(found.reasons) == 1000


def test_several_rows_are_refused():
    with pytest.raises(ValueError, match="one row, not of 2"):
        model_of(RED).explain(table_of([ROW, ROW]))
