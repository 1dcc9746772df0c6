import pickle

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner
from Orange.data import Domain, Table
from Orange.data.table import DomainTransformationError
from Orange.preprocess import Normalize
from strategies import model_of

from orangecontrib.deeprules import with_concepts
from orangecontrib.deeprules.logic.conditions import OneOf, Range
from orangecontrib.deeprules.logic.formula import And, Concept, Or
from orangecontrib.deeprules.orange.concepts import MAX_COLUMNS

IRIS = Table("iris")
LONG, NARROW = Range("petal length", 2.5), Range("petal width", None, 1.7)
MIDDLE = And((LONG, NARROW))
MODEL = model_of(Or((Range("sepal width", 9), MIDDLE)), LONG, domain=IRIS.domain)


def described(model):
    return {each.name: each.attributes["formula"] for each in model.concept_variables()}


def test_without_named_concepts_the_branches_and_their_parts_become_columns():
    assert described(MODEL) == {
        "Rule 1": "sepal width > 9 OR (petal length > 2.5 AND petal width ≤ 1.7)",
        "Rule 2": "petal length > 2.5",
        "Rule 1.2": "petal length > 2.5 AND petal width ≤ 1.7",
    }


def test_named_concepts_become_columns():
    model = model_of(Or((Concept("C1", MIDDLE), Range("sepal width", 9))), domain=IRIS.domain)
    assert described(model) == {"C1": "petal length > 2.5 AND petal width ≤ 1.7"}


def test_a_long_formula_gives_only_its_outermost_parts():
    parts = tuple(And((LONG, Range("sepal width", i))) for i in range(100))
    assert len(described(model_of(Or(parts), domain=IRIS.domain))) == MAX_COLUMNS


def test_another_learner_uses_them_on_new_data():
    columns = Domain(MODEL.concept_variables(), IRIS.domain.class_var)
    bayes = NaiveBayesLearner()(IRIS[::2].transform(columns))
    np.testing.assert_array_equal(bayes(IRIS[1::2]), MODEL(IRIS[1::2]))
    assert Domain(columns.attributes).convert(IRIS[60])[0].tolist() == [1, 1, 1]


def test_they_pickle_and_compare_equal():
    variables = MODEL.concept_variables()
    loaded = pickle.loads(pickle.dumps(variables))
    assert loaded == variables == MODEL.concept_variables()
    assert hash(loaded[0]) == hash(variables[0])
    assert model_of(LONG, domain=IRIS.domain).concept_variables()[0] != variables[0]
    scaled = model_of(*MODEL.rules.formulas, domain=Normalize()(IRIS).domain)
    assert scaled.concept_variables()[0] != variables[0]


def test_the_table_keeps_all_else():
    for table in IRIS, IRIS.to_sparse():
        extended = with_concepts(MODEL, table)
        assert extended.is_sparse() == table.is_sparse()
        assert table.X.shape == (150, len(table.domain.attributes))
        np.testing.assert_array_equal(extended.to_dense().X, IRIS.transform(extended.domain).X)
        np.testing.assert_array_equal(extended.ids, table.ids)
        np.testing.assert_array_equal(extended.Y, table.Y)


def test_names_that_are_taken_are_avoided():
    twice = with_concepts(MODEL, with_concepts(MODEL, IRIS))
    assert twice.domain.attributes[7].name == "Rule 1 (1)"


def test_an_absent_column_is_named():
    with pytest.raises(DomainTransformationError, match="no column 'petal width'"):
        IRIS[:, :3].transform(Domain(MODEL.concept_variables()))


def test_a_model_of_concepts_predicts_the_original_table():
    extended = with_concepts(MODEL, IRIS)
    model = model_of(OneOf("Rule 2", ("true",)), domain=extended.domain)
    np.testing.assert_array_equal(model(IRIS), IRIS.Y > 0)
    assert model(IRIS[60]) == 1
