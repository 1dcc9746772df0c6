"""Models that were learned from awkward tables, and the largest ones, survive every export."""

import pickle
import sqlite3
from contextlib import closing

import awkward
import numpy as np
import pytest
from Orange.data import ContinuousVariable

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleClassifier
from orangecontrib.deeprules.logic.formula import ALWAYS, Range
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.search.classic.individuals import crossover, single
from orangecontrib.deeprules.search.classic.settings import MAX_CONDITIONS, MAX_DEPTH

TABLES = awkward.LEARNABLE | awkward.UNINFORMATIVE


def records(data):
    def plain(variable, value):
        if np.isnan(value):
            return None
        return variable.values[int(value)] if variable.is_discrete else value

    matrix = data.X.toarray() if data.is_sparse() else data.X
    return [
        {v.name: plain(v, value) for v, value in zip(data.domain.attributes, row, strict=True)}
        for row in matrix.tolist()
    ]


def run_sql(expression, row):
    cells = ['? AS "{}"'.format(name.replace('"', '""')) for name in row]
    query = f"SELECT {expression} FROM (SELECT {', '.join(['1', *cells])})"
    with closing(sqlite3.connect(":memory:")) as database:
        return database.execute(query, list(row.values())).fetchone()[0]


def assert_exports_agree(model, data):
    labels, rows = model.predict_labels(data).tolist(), records(data)
    module, sql = {}, model.to_sql()
    exec(model.to_python(), module)
    assert list(map(module["predict"], rows)) == labels
    assert [run_sql(sql, row) for row in rows] == labels
    for copy in DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert str(copy) == str(model)
        np.testing.assert_array_equal(copy(data, copy.Probs), model(data, model.Probs))
    assert model.explain(data[-1]).label == labels[-1]


@pytest.mark.parametrize("name", TABLES)
def test_awkward_tables(learner_type, name):
    data = TABLES[name]()
    assert_exports_agree(learner_type()(data), data[:: 1 + len(data) // 100])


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
