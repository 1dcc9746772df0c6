"""Whatever the formula and the table, every form of a model says what `predict` says."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp
import strategies
from exported import ENGINES, run_python, run_sql, run_text
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import Domain
from scipy.special import expit
from strategies import labels_of, models, rows, table_of

from orangecontrib.deeprules import DeepRuleClassifier, RuleModel, with_concepts
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.grades import Grade
from orangecontrib.deeprules.orange.concepts import intermediate_formulas

quick = settings(max_examples=50)
seeds = st.integers(0, 100)
TYPES = {each.name: "TEXT" if each.labels else "DOUBLE" for each in strategies.ATTRIBUTES}


@given(strategies.scored_formulas, strategies.typical_values(TYPES), rows, seeds)
def test_truth_agrees_with_a_reading_row_by_row(formula, typical, rows, seed):
    truth = Truth(strategies.frame_of(rows, seed), typical)
    assert truth(formula).tolist() == [strategies.holds(formula, row, typical) for row in rows]


@quick
@given(models, rows, seeds)
def test_predictions_follow_the_rules_on_any_table(model, rows, seed):
    table = table_of(rows, seed)
    values, probabilities = model(table, model.ValueProbs)
    assert [strategies.CLASSES[int(value)] for value in values] == labels_of(model.rules, rows)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    taken = [strategies.branch_of(model.rules, row) for row in rows]
    assert model.branches(table).tolist() == taken
    if not model.rules.grades:
        np.testing.assert_array_equal(probabilities, model.rules.shares[taken])
    for row, value, expected in zip(table, values, probabilities, strict=True):
        assert model(row) == value
        np.testing.assert_array_equal(model(row, model.Probs), expected)
    with table.unlocked_reference():
        table.X = sp.csr_matrix(table.X)
    np.testing.assert_array_equal(model(table, model.Probs), probabilities)


@quick
@given(st.lists(st.tuples(strategies.conditions, st.floats(-1.5, 1.5)), max_size=20), rows)
def test_a_grade_is_a_logistic_model_of_its_terms(terms, rows):
    grades = Grade(0, 0.0, tuple(terms)), Grade(1, 1.0), Grade(2, 0.0)
    rules = replace(strategies.model_of().rules, grades=grades)
    estimates = rules.probabilities(Truth(strategies.frame_of(rows)))
    for row, found in zip(rows, estimates, strict=True):
        first = expit(sum(weight for node, weight in terms if strategies.holds(node, row)))
        expected = np.array([first, (1 - first) * expit(1), (1 - first) * expit(-1)])
        expected[0] = max(first, expected[1] * 1.001)
        np.testing.assert_allclose(found, expected / expected.sum(), atol=1e-12)


@quick
@given(models, rows)
def test_a_model_without_orange_predicts_a_pandas_frame_alike(model, rows):
    frame = pd.DataFrame(rows)
    for each in strategies.ATTRIBUTES:
        if each.is_time:
            frame[each.name] = pd.to_datetime(frame[each.name], unit="s")
    twin = pickle.loads(pickle.dumps(RuleModel.from_json(model.to_json())))
    assert (twin.rules, str(twin)) == (model.rules, str(model))
    assert twin.predict_labels(frame).tolist() == labels_of(model.rules, rows)


@given(models, rows, st.sampled_from([20, 80, 1000]))
def test_text_and_python_agree_with_the_model(model, rows, width):
    labels = labels_of(model.rules, rows)
    assert run_text(model.to_text(width), rows) == labels
    assert run_python(model.to_python(), rows) == labels


@quick
@given(models, rows)
def test_sql_agrees_with_the_model(model, rows):
    for engine in ENGINES:
        assert run_sql(engine, model.to_sql(), rows, TYPES) == labels_of(model.rules, rows)


@quick
@given(models, rows)
def test_json_and_pickle_lose_nothing(model, rows):
    table = table_of(rows)
    for twin in DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert twin.rules == model.rules
        assert twin.to_json() == model.to_json()
        np.testing.assert_array_equal(twin(table, twin.Probs), model(table, model.Probs))


@quick
@given(models, rows, seeds)
def test_concept_columns_are_their_formulas(model, rows, seed):
    table, variables = table_of(rows, seed), model.concept_variables()
    extended, transformed = with_concepts(model, table), table.transform(Domain(variables))
    for name, formula in intermediate_formulas(model.rules).items():
        expected = [strategies.holds(formula, row, model.rules.typical) for row in rows]
        assert extended.get_column(name).tolist() == expected
        assert transformed.get_column(name).tolist() == expected
