"""`ordered`, `directions`, `start_from` and `locked` speak of the user's own columns."""

import awkward
import numpy as np
import pytest
from Orange import preprocess as pp
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import CA, CrossValidation
from Orange.preprocess.transformation import Lookup

from orangecontrib.deeprules import (
    DeepRuleClassifier,
    DeepRuleLearner,
    RuleModel,
    WrittenRuleLearner,
)
from orangecontrib.deeprules.core.fit.task import Task
from orangecontrib.deeprules.logic.text import formula_line
from orangecontrib.deeprules.orange.training import learning_set

HEART = Table("heart_disease")
TEXT = 'IF age > 61.5 AND thal ≠ "normal" THEN "1" ELSE IF max HR < 120 THEN "1" ELSE "0"'
GRADE = DiscreteVariable("grade", [*"EDCBA"])


def graded(sign=1):
    """The class is likelier with each grade, and both with low and with high x."""
    random = np.random.default_rng(0)
    grade, x = random.integers(5, size=2000), random.uniform(0, 100, 2000)
    y = (grade >= 2) & ((x > 60) | (x < 15))
    return awkward.table({GRADE: grade, awkward.X: 50 + sign * (x - 50)}, 1.0 * y)


def settings(data, **parameters):
    learner = DeepRuleLearner(**parameters)
    return learner._settings(Task(learning_set(learner.preprocess(data), data.domain)))


@pytest.mark.parametrize("preprocessors", [None, pp.Normalize(), pp.Impute()])
def test_ordered_labels_are_compared(preprocessors):
    model = DeepRuleLearner(ordered=["grade"], target_class="yes", preprocessors=preprocessors)(
        graded()
    )
    assert 'grade ≥ "C"' in str(model)


@pytest.mark.parametrize(
    "preprocessors", [None, pp.Normalize(), pp.Discretize(pp.discretize.EqualWidth(10))]
)
@pytest.mark.parametrize(("way", "sign"), [("up", 1), ("down", -1)])
def test_a_direction_holds_in_the_users_column(preprocessors, way, sign):
    data = graded(sign)
    learner = DeepRuleLearner(
        target_class="yes", directions={"x": way}, preprocessors=preprocessors
    )
    model = learner(data)
    risks = np.array([model([[g, x] for x in range(100)], model.Probs)[:, 1] for g in range(5)])
    assert (sign * np.diff(risks) >= 0).all() and np.diff(risks).any()


@pytest.mark.parametrize(
    "preprocessors", [None, pp.Continuize(multinomial_treatment=pp.Continuize.AsOrdinal)]
)
def test_labels_have_the_order_that_edit_domain_gave_them(preprocessors):
    data = graded()
    shuffled = data.transform(
        Domain([DiscreteVariable("grade", [*"BEACD"]), awkward.X], awkward.TARGET)
    )
    lookup = Lookup(shuffled.domain["grade"], np.array([3, 0, 4, 2, 1]))
    edited = shuffled.transform(Domain([GRADE.copy(lookup), awkward.X], awkward.TARGET))
    knowledge = {
        "ordered": ["grade"],
        "directions": {"grade": "up"},
        "preprocessors": preprocessors,
    }
    assert settings(edited, **knowledge).directions == (("grade", 1),)
    assert 'grade ≥ "C"' in str(DeepRuleLearner(ordered=["grade"], target_class="yes")(edited))
    written = DeepRuleClassifier.from_text("IF grade >= C THEN yes ELSE no", edited)
    assert written.n_conditions == 1
    np.testing.assert_array_equal(written(shuffled), data.get_column("grade") >= 2)


def test_names_are_followed_through_renaming_and_removal():
    age = HEART.domain["age"].renamed("years")
    renamed = HEART.transform(Domain([age], HEART.domain.class_var))
    for name in "age", "years":
        assert settings(renamed, directions={name: "up"}).directions == (("years", 1),)
    fewer = lambda data: data.transform(renamed.domain)  # noqa: E731
    assert settings(HEART, directions={"max HR": "up"}, preprocessors=fewer).directions == ()


def test_two_labels_need_no_order_but_more_do():
    assert settings(HEART, directions={"gender": "down"}).directions == (("gender", -1),)
    with pytest.raises(ValueError, match="'thal', whose labels have no order.*ordered"):
        settings(HEART, directions={"thal": "up"})
    with pytest.raises(ValueError, match="'grade=D', which neither rises nor falls"):
        settings(
            graded(), ordered=["grade"], directions={"grade": "up"}, preprocessors=pp.Continuize()
        )


@pytest.mark.parametrize("preprocessors", [None, pp.Normalize(), [pp.Impute(), pp.Scale()]])
@pytest.mark.parametrize("form", ["text", "model", "scaled model", "stored model"])
def test_a_start_reaches_the_search_in_the_users_units(preprocessors, form):
    model = DeepRuleClassifier.from_text(TEXT, pp.Normalize()(HEART) if "scaled" in form else HEART)
    start = {"text": TEXT, "stored model": RuleModel.from_json(model.to_json())}.get(form, model)
    locked = [
        "max HR<120",
        'thal ≠ "normal"' if form == "text" else model.rules.formulas[0].children[1],
    ]
    found = settings(HEART, start_from=start, locked=locked, preprocessors=preprocessors)
    expected = ['age > 61.5 AND thal ≠ "normal"', "max HR < 120"]
    assert [*map(formula_line, found.start_from.formulas)] == expected
    assert [*map(formula_line, found.locked)] == ["max HR < 120", 'thal ≠ "normal"']


def test_a_locked_part_stays():
    learner = DeepRuleLearner(start_from=TEXT, locked=["age > 61.5"], preprocessors=pp.Normalize())
    assert "age > 61.5" in str(learner(HEART))


def test_a_start_that_does_not_fit_is_refused():
    model = DeepRuleClassifier.from_text(TEXT, HEART)
    with pytest.raises(ValueError, match="age > 50, which is no part of start_from"):
        DeepRuleLearner(start_from=model, locked=["age > 50"])(HEART)
    with pytest.raises(ValueError, match="no column 'age'"):
        DeepRuleLearner(start_from=model)(Table("iris"))
    other = Domain(HEART.domain.attributes, DiscreteVariable("y", ["a", "b"]))
    with pytest.raises(ValueError, match="predicts '1', which is no class of 'y'"):
        DeepRuleLearner(start_from=model)(Table.from_numpy(other, HEART.X, HEART.Y))


@pytest.mark.parametrize(
    "rule", [TEXT, DeepRuleClassifier.from_text(TEXT, HEART)], ids=["text", "model"]
)
def test_a_written_rule_is_only_recounted(rule):
    learner, whole = WrittenRuleLearner(rule), DeepRuleClassifier.from_text(TEXT, HEART)
    model = learner(HEART[:100])
    assert (model.name, model.rules.formulas) == (learner.name, whole.rules.formulas)
    for number, branch in enumerate(model.rules.branches):
        classes = HEART.Y[:100][whole.branches(HEART[:100]) == number]
        assert branch.counts == (sum(classes == 0), sum(classes == 1))
    results = CrossValidation(k=3)(HEART, [learner])
    assert CA(results)[0] == pytest.approx((whole(HEART) == HEART.Y).mean())


def test_a_written_rule_keeps_its_classes_against_the_counts():
    data = awkward.table({ContinuousVariable("x"): awkward.SIGNAL})
    model = WrittenRuleLearner('IF x < 36 THEN "yes" ELSE "no"')(data)
    np.testing.assert_array_equal(model(data), 1 - data.Y)
    np.testing.assert_array_equal(model(data, model.Probs).argmax(axis=1), data.Y)


def test_a_frontier_behind_scaling_is_that_of_the_plain_table():
    parameters = {"max_conditions": 3, "compare_columns": False}
    plain = DeepRuleLearner(**parameters).frontier(HEART)
    behind = DeepRuleLearner(**parameters, preprocessors=pp.Normalize()).frontier(HEART)
    before = DeepRuleLearner(**parameters).frontier(pp.Normalize()(HEART))
    for points in behind, before:
        assert str(points) == str(plain)
        assert [str(each.model) for each in points] == [str(each.model) for each in plain]
