"""Each awkward table gives a right model or a message that names the cause."""

import pickle

import awkward
import numpy as np
import pytest

from orangecontrib.deeprules import ClassicDeepRuleLearner
from orangecontrib.deeprules.logic.formula import columns

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def content(data):
    matrix = data.X
    stored = [matrix.data, matrix.indices, matrix.indptr] if data.is_sparse() else [matrix]
    return [array.tobytes() for array in (*stored, data.Y, data.W)], pickle.dumps(data.domain)


def fit_and_predict(learner, data):
    before = content(data)
    model = learner(data)
    values, probabilities = model(data, model.ValueProbs)
    assert content(data) == before
    assert probabilities.shape == (len(data), len(data.domain.class_var.values))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(probabilities.argmax(axis=1), values)
    return model, values


@pytest.mark.parametrize("name", awkward.LEARNABLE)
def test_the_rule_is_found(learner_type, name):
    data = awkward.LEARNABLE[name]()
    model, values = fit_and_predict(learner_type(), data)
    counted = ~np.isnan(data.Y) & (data.W > 0 if data.has_weights() else True)
    np.testing.assert_array_equal(values[counted], data.Y[counted])
    assert model.n_conditions <= 2
    assert "id" not in columns(*model.rules.formulas)


@pytest.mark.parametrize("name", awkward.UNINFORMATIVE)
def test_without_information_the_model_is_constant(learner_type, name):
    data = awkward.UNINFORMATIVE[name]()
    model, _ = fit_and_predict(learner_type(), data)
    assert model.n_conditions == 0
    np.testing.assert_allclose(model(data, model.Probs)[:, 0], 0.6, atol=0.01)


@pytest.mark.parametrize("name", awkward.REFUSED)
def test_a_refusal_names_the_cause(learner_type, name):
    make, cause = awkward.REFUSED[name]
    with pytest.raises(ValueError, match=cause):
        learner_type()(make())


@pytest.mark.parametrize("name", awkward.LEARNABLE)
def test_nlists_give_the_same_model(name):
    data = awkward.LEARNABLE[name]()
    bitset, nlist = (ClassicDeepRuleLearner(2, coverage=way)(data) for way in ("bitset", "nlist"))
    assert bitset.rules == nlist.rules


def test_weights_that_are_worlds_apart(learner_type):
    y = awkward.SIGNAL // 24
    weights = np.where(y == 0, 1e300, 1e-300)
    data = awkward.table({awkward.X: awkward.SIGNAL}, y, awkward.labels("y", 3), weights)
    _, values = fit_and_predict(learner_type(target_class="y0"), data)
    assert not values[y == 0].any()


def test_a_target_class_without_rows(learner_type):
    data = awkward.LEARNABLE["classes with no rows"]()
    _, values = fit_and_predict(learner_type(target_class="y0"), data)
    np.testing.assert_array_equal(values, data.Y)
