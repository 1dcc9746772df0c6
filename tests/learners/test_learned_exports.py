"""Models learned from real and awkward tables, and the largest ones, survive every export."""

import pickle
from functools import partial

import awkward
import numpy as np
import pytest
from exported import ALL_ENGINES, assert_exports_give, python_of, rows_of, run_sql
from Orange.data import ContinuousVariable, Table
from sheets import recalculated

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleClassifier, DeepRuleLearner
from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.formula import ALWAYS
from orangecontrib.deeprules.logic.grades import Grade
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.search.classic.individuals import crossover, single
from orangecontrib.deeprules.search.classic.settings import MAX_CONDITIONS, MAX_DEPTH

TABLES = awkward.LEARNABLE | awkward.UNINFORMATIVE
TABLES |= {name: partial(Table, name) for name in ("heart_disease", "zoo", "titanic")}


def assert_exports_agree(model, data):
    labels = model.predict_labels(data).tolist()
    assert_exports_give(labels, model, rows_of(data))
    for twin in DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert (twin.rules, str(twin)) == (model.rules, str(model))
        np.testing.assert_array_equal(twin(data, twin.Probs), model(data, model.Probs))
    assert model.explain(data[-1]).label == labels[-1]


@pytest.mark.parametrize("name", TABLES)
def test_real_and_awkward_tables(learner_type, name):
    data = TABLES[name]()
    assert_exports_agree(learner_type()(data), data[:: 1 + len(data) // 100])


def heart_models():
    """A learned model and one with grades, each with rows of which a fifth of cells are blank."""
    data = Table("heart_disease")
    blank = np.random.default_rng(0).random(data.X.shape) < 0.2
    blanked = Table.from_numpy(data.domain, np.where(blank, np.nan, data.X), data.Y)[::3]
    learned = DeepRuleLearner()(data)
    terms = (Range("age", 55), 1.5), (Range("max HR", 150), -1.4995)
    branches = Branch(Range("age", 60), 1, (0.2, 0.8)), Branch(ALWAYS, 0, (0.7, 0.3))
    graded = DecisionList(learned.rules.classes, branches, (Grade(1, 0.0, terms), Grade(0, 0.0)))
    return [learned, learned.with_rules(graded)], blanked


@pytest.mark.parametrize("engine", ALL_ENGINES)
def test_probabilities_and_branches_in_sql_and_python(engine):
    models, data = heart_models()
    rows = rows_of(data)
    for model in models:
        expected = pytest.approx(model(data, model.Probs)[:, 1].tolist(), abs=1e-12)
        assert run_sql(engine, model.to_sql(dialect=engine, probability_of="1"), rows) == expected
        probability = python_of(model.to_python())["probability"]
        assert [probability(row, "1") for row in rows] == expected
        branches = run_sql(engine, model.to_sql(dialect=engine, branch=True), rows[:5])
        assert branches == [model.explain(row).branch for row in data[:5]]


def test_probabilities_in_a_spreadsheet():
    models, data = heart_models()
    formulas = [partial(model.to_spreadsheet, probability_of="1") for model in models]
    (found,) = recalculated((rows_of(data), formulas))
    np.testing.assert_allclose(found, [model(data, model.Probs)[:, 1] for model in models])


def test_a_model_of_many_generations_on_noise():
    random = np.random.default_rng(0)
    columns = {ContinuousVariable(f"x{index}"): random.random(5_000) for index in range(20)}
    data = awkward.table(columns, random.integers(2, size=5_000))
    model = ClassicDeepRuleLearner(generations=60, metric="linear-cost")(data)
    assert 500 < model.n_conditions <= MAX_CONDITIONS
    assert_exports_agree(model, data[:10])


def test_the_published_methods_largest_formula():
    def selector(rank):
        """Those of the ANDs hold on most rows, and those of the ORs on few."""
        is_common = rank >= MAX_DEPTH - 1 or rank % 2
        cut = rank / 1000
        return single(Range("x", low=cut) if is_common else Range("x", high=cut), rank)

    rest = list(map(selector, range(MAX_DEPTH - 1)))
    # Wide at the bottom, where parsers have the least room left.
    wide = list(map(selector, range(MAX_DEPTH - 1, MAX_CONDITIONS)))
    while len(wide) > 1:
        wide.append(crossover(wide.pop(0), wide.pop(0), True))
    (largest,) = wide
    for individual in rest:
        largest = crossover(largest, individual, largest.depth % 2 == 0)
    data = awkward.table({awkward.X: awkward.SIGNAL})[[0, 3, 59]]
    branches = Branch(largest.formula, 1, (0.1, 0.9)), Branch(ALWAYS, 0, (0.9, 0.1))
    model = DeepRuleClassifier(data.domain, DecisionList(("no", "yes"), branches))
    assert (model.n_conditions, model.depth) == (MAX_CONDITIONS, MAX_DEPTH)
    assert set(model(data)) == {0, 1}
    assert_exports_agree(model, data)
