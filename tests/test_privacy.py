"""Stored models hold no label that prediction does not need, and still predict alike."""

import pickle

import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Continuize, Impute

from orangecontrib.deeprules import (
    ClassicDeepRuleLearner,
    DeepRuleClassifier,
    DeepRuleEstimator,
    DeepRuleLearner,
    RuleModel,
)
from orangecontrib.deeprules.logic.cells import mentioned_labels
from orangecontrib.deeprules.logic.formula import conditions

EMAILS = [f"user{index}@example.org" for index in range(40)]
TOWNS = ["Secret Hill", "Open Town", "Hidden Vale", "Quiet Bay"]
RANDOM = np.random.default_rng(0)
X = np.c_[
    RANDOM.integers(40, size=600), RANDOM.choice(4, 600, p=[0.2, 0.4, 0.2, 0.2]), RANDOM.random(600)
]
DOMAIN = Domain(
    [DiscreteVariable("email", EMAILS), DiscreteVariable("town", TOWNS), ContinuousVariable("x")],
    DiscreteVariable("y", ["no", "yes"]),
)
DOMAIN["town"].attributes["colors"] = dict.fromkeys(TOWNS, "#ff0000")
DATA = Table.from_numpy(DOMAIN, X, 1.0 * ((X[:, 1] == 1) & (X[:, 2] > 0.3)))
ROWS = [[EMAILS[int(email)], TOWNS[int(town)], x] for email, town, x in X]


def labels_in(stored):
    stored = stored.encode() if isinstance(stored, str) else stored
    return {label for label in (*EMAILS, *TOWNS) if label.encode() in stored}


@pytest.mark.parametrize("learner_type", [DeepRuleLearner, ClassicDeepRuleLearner])
@pytest.mark.parametrize("preprocessors", [None, Impute(), Continuize(), [Impute(), Continuize()]])
def test_only_the_needed_labels_are_stored(learner_type, preprocessors):
    model = learner_type(preprocessors=preprocessors)(DATA)
    needed = set(mentioned_labels(conditions(*model.restated.formulas)))
    needed |= labels_in(repr([model.rules.typical, model.restated.typical]))
    assert "Open Town" in needed and len(needed) < len(EMAILS) / 2
    assert labels_in(model.to_json()) == labels_in(pickle.dumps(model)) == needed
    expected = model(DATA, model.Probs)
    for twin in DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert (twin.rules, str(twin)) == (model.rules, str(model))
        assert [each[:4] for each in twin.history] == [each[:4] for each in model.history]
        converted = DATA.transform(twin.domain)
        arrays = DATA.transform(model.domain).X, converted.X, twin.data_to_model_domain(DATA).X
        for data in DATA, ROWS, np.array(ROWS, object), converted, *arrays:
            np.testing.assert_array_equal(twin(data, twin.Probs), expected)


def test_a_concepts_column_stores_as_little():
    (variable,) = DeepRuleLearner()(DATA).concept_variables()
    stored = pickle.dumps(variable)
    assert labels_in(stored) == {"Open Town"} and pickle.loads(stored) == variable
    np.testing.assert_array_equal(DATA.get_column(pickle.loads(stored)), DATA.get_column(variable))


def test_the_estimator_stores_as_little():
    frame = pd.DataFrame(ROWS, columns=["email", "town", "x"])
    estimator = DeepRuleEstimator().fit(frame, DATA.Y)
    for stored in pickle.dumps(estimator), estimator.model_.to_json():
        assert labels_in(stored) == {"Open Town"}
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(estimator)).predict(frame), DATA.Y)


def test_a_withheld_label_is_not_taken_for_a_needed_one_or_for_a_blank():
    frame = pd.DataFrame({"code": pd.Categorical(["1", "01", "?", "2", "1"]), "y": [*"abbba"]})
    model = RuleModel.from_text('IF code = "1" THEN "a" ELSE "b"', frame, "y")
    twin = RuleModel.from_json(model.to_json())
    assert "2" not in twin.columns[0].labels
    assert [twin.predict_labels({"code": code}) for code in frame.code] == [*"abbba"]
