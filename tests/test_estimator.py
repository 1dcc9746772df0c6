"""The scikit-learn adapter."""

import pickle
import subprocess
import sys
from datetime import date, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from Orange.data import Table
from Orange.data.pandas_compat import table_to_frame
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from orangecontrib.deeprules import (
    DeepRuleClassifier,
    DeepRuleEstimator,
    DeepRuleLearner,
    RuleModel,
)

HEART, IRIS = Table("heart_disease"), Table("iris")
N_ROWS = 200
NUMBER = np.arange(N_ROWS)
LATE = NUMBER >= 120
DAYS = pd.Series(pd.date_range("2020-01-01", periods=N_ROWS))


def x_and_y(table):
    frame = table_to_frame(table)
    for name in frame.select_dtypes("category"):  # Orange marks them all as ordered.
        frame[name] = frame[name].cat.as_unordered()
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def with_blanks(cells, blank=None):
    """The first rows are blank, and are not late."""
    cells = pd.Series(cells)
    return cells.where(NUMBER > 4, blank) if cells.dtype == object else cells.mask(NUMBER <= 4)


@pytest.mark.skipif(not hasattr(estimator_checks, "estimator_checks_generator"), reason="needs 1.6")
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    results = estimator_checks.check_estimator(DeepRuleEstimator(), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40
    assert failed == {}


def test_it_has_the_learners_parameters():
    expected = DeepRuleLearner().params
    del expected["preprocessors"]
    assert DeepRuleEstimator().get_params() == expected


@pytest.mark.parametrize("name", ["heart_disease", "iris", "titanic", "zoo"])
@pytest.mark.parametrize("parameters", [{}, {"min_recall": 0.9, "max_conditions": 5}])
def test_both_adapters_give_one_model(name, parameters):
    table = Table(name)
    x, y = x_and_y(table)
    model, estimator = DeepRuleLearner(**parameters)(table), DeepRuleEstimator(**parameters)
    assert estimator.fit(x, y).model_.rules == model.rules
    for export in "to_text", "to_sql", "to_python", "to_json", "_repr_html_":
        assert getattr(estimator.model_, export)() == getattr(model, export)()
    assert str(estimator.model_.explain(x.iloc[7])) == str(model.explain(table[7]))
    assert estimator.predict(x).tolist() == model.predict_labels(table).tolist()
    order = [*map(model.classes.index, estimator.classes_)]
    np.testing.assert_array_equal(estimator.predict_proba(x), model(table, model.Probs)[:, order])
    pd.testing.assert_frame_equal(estimator.model_.nodes(x, y), model.nodes(table))


def test_json_opens_both_ways():
    x, y = x_and_y(HEART)
    estimator = DeepRuleEstimator().fit(x, y)
    in_orange = DeepRuleClassifier.from_json(estimator.model_.to_json())
    np.testing.assert_array_equal(in_orange(HEART, in_orange.Probs), estimator.predict_proba(x))
    back = RuleModel.from_json(in_orange.to_json())
    np.testing.assert_array_equal(back.probabilities(x), estimator.predict_proba(x))


COLUMNS = {
    "floats": with_blanks(NUMBER / 7),
    "float32": pd.Series(NUMBER / 7, dtype="float32"),
    "nullable integers": with_blanks(pd.array(NUMBER, "Int64")),
    "nullable floats": with_blanks(pd.array(NUMBER / 7, "Float64")),
    "numbers as objects": with_blanks(NUMBER.astype(object), pd.NA),
    "decimals": with_blanks([Decimal(int(each)) / 4 for each in NUMBER]),
    "numbers as text": with_blanks([f" {each / 4}" for each in NUMBER], "?"),
    "sparse": pd.Series(pd.arrays.SparseArray(1.0 * LATE, fill_value=0)),
    "booleans": pd.Series(LATE),
    "nullable booleans": with_blanks(pd.array(LATE, "boolean")),
    "booleans as objects": with_blanks(LATE.astype(object), np.nan),
    "text": with_blanks(np.where(LATE, "late", "early").astype(object), ""),
    "nullable text": with_blanks(pd.array(np.where(LATE, "late", "early"), "string")),
    "mixed objects": with_blanks([(1, 2) if each else 3 for each in LATE], pd.NaT),
    "categories": with_blanks(pd.Categorical(NUMBER // 120)),
    "intervals": pd.Series(pd.cut(NUMBER, [-1, 119, 200])),
    "dates": with_blanks(DAYS),
    "zoned times": with_blanks(DAYS.dt.tz_localize("Asia/Tokyo")),
    "date objects": with_blanks([date.fromordinal(400_000 + each) for each in NUMBER]),
    "times of day": with_blanks([time(each // 10, each % 10) for each in NUMBER]),
    "ISO text": with_blanks(DAYS.dt.strftime("%Y-%m-%d").astype(object)),
    "far dates as text": pd.Series(np.where(LATE, "9999-12-31", DAYS.dt.strftime("%Y-%m-%d"))),
    "periods": with_blanks(DAYS.dt.to_period("D")),
    "durations": with_blanks(DAYS - DAYS[0]),
}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", COLUMNS)
def test_any_kind_of_column(name):
    x = pd.DataFrame({"empty": None, name: COLUMNS[name]})
    before = x.copy()
    estimator = DeepRuleEstimator().fit(x, LATE)
    assert estimator.model_.n_conditions <= 2
    for twin in estimator, pickle.loads(pickle.dumps(estimator)):
        np.testing.assert_array_equal(twin.predict(x), LATE)
        assert [twin.predict(x[row : row + 1])[0] for row in (0, 9, 199)] == [False, False, True]
    assert estimator.feature_importances_.tolist() == [0, 1]
    pd.testing.assert_frame_equal(x, before)


@pytest.mark.parametrize(
    "labels",
    [
        np.where(LATE, 10, 9),
        np.where(LATE, 1.0, -1.0),
        np.where(LATE, "b", "a"),
        np.where(LATE, "1", "01"),
        np.where(LATE, "?", " "),
        pd.Series(pd.Categorical(np.where(LATE, "a", "z"), ["z", "unused", "a"])),
        pd.Series(LATE, dtype="boolean"),
        pd.Series([1 if each else "one" for each in LATE]),
        DAYS[LATE * 1].reset_index(drop=True),
        LATE.tolist(),
    ],
)
def test_any_kind_of_label(labels):
    labels_array = np.asarray(labels)
    estimator = DeepRuleEstimator(target_class=labels_array[-1]).fit(NUMBER[:, None], labels)
    np.testing.assert_array_equal(estimator.predict(NUMBER[:, None]), labels_array)
    likeliest = estimator.predict_proba(NUMBER[:, None]).argmax(axis=1)
    np.testing.assert_array_equal(estimator.classes_[likeliest], labels_array)
    assert estimator.model_.confusion(NUMBER[:, None], labels).counts.trace() == N_ROWS


def test_rows_without_a_class_or_a_weight_play_no_part():
    y, weights = np.where(NUMBER % 5, LATE, np.nan), np.sign(NUMBER % 7)
    kept = (NUMBER % 5 > 0) & (weights > 0)
    estimator = DeepRuleEstimator().fit(NUMBER[:, None], y, weights)
    assert estimator.classes_.tolist() == [0, 1]
    assert (
        estimator.model_.rules == DeepRuleEstimator().fit(NUMBER[kept, None], y[kept]).model_.rules
    )


def sparse_frame(matrix):
    return pd.DataFrame(matrix).astype(pd.SparseDtype(float, 0))


@pytest.mark.parametrize(
    "form", [sp.csr_matrix, sp.dok_array, np.ndarray.tolist, pd.DataFrame, sparse_frame]
)
def test_any_form_of_a_matrix(form):
    expected = DeepRuleEstimator().fit(IRIS.X, IRIS.Y)
    np.testing.assert_array_equal(expected.predict(form(IRIS.X)), expected.predict(IRIS.X))
    assert DeepRuleEstimator().fit(form(IRIS.X), IRIS.Y).score(IRIS.X, IRIS.Y) > 0.9


def test_a_frames_columns_go_by_name_and_an_arrays_by_position():
    x, y = x_and_y(HEART)
    estimator = DeepRuleEstimator().fit(x, y)
    used = [column.name for column in estimator.model_.origins]
    for other in x[used[::-1]], x.to_numpy(), x.to_numpy().tolist(), x.astype(object):
        np.testing.assert_array_equal(estimator.predict_proba(other), estimator.predict_proba(x))
    assert estimator.model_.predict_labels(x.iloc[0].to_dict()) == estimator.predict(x)[0]
    with pytest.raises(ValueError, match=f"no column '{used[0]}'"):
        estimator.predict(x.drop(columns=used[0]))
    unnamed = DeepRuleEstimator().fit(x.to_numpy(), y)
    np.testing.assert_array_equal(unnamed.predict(x), unnamed.predict(x.to_numpy()))


def test_an_ordered_categorical_is_ordered():
    grade = pd.Categorical.from_codes(NUMBER // 20, [*"JIHGFEDCBA"], ordered=True)
    model = DeepRuleEstimator().fit(pd.DataFrame({"grade": grade}), LATE).model_
    assert str(model).startswith('IF grade ≥ "D"')


def test_in_a_pipeline_and_a_parallel_search():
    pipeline = make_pipeline(SimpleImputer(), DeepRuleEstimator())
    grid = {"deepruleestimator__max_conditions": [1, 4]}
    search = GridSearchCV(clone(pipeline), grid, cv=2, n_jobs=2).fit(IRIS.X, IRIS.Y)
    assert search.best_params_ == {"deepruleestimator__max_conditions": 4}
    assert search.best_score_ > 0.9


def test_a_text_a_frontier_and_stability():
    x, y = x_and_y(IRIS)
    text = 'IF petal width > 1 THEN "Iris-virginica" ELSE "Iris-setosa"'
    assert RuleModel.from_text(text, x, y).rules == DeepRuleClassifier.from_text(text, IRIS).rules
    estimator, learner = DeepRuleEstimator(max_conditions=3), DeepRuleLearner(max_conditions=3)
    assert str(estimator.frontier(x, y)) == str(learner.frontier(IRIS))
    assert str(estimator.stability(x, y)) == str(learner.stability(IRIS))


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "Several columns are named 'a'"),
        (IRIS.X, IRIS.Y[1:], "y has 149 rows, but the data has 150"),
        (IRIS.X, IRIS.X[:, 0], "continuous"),
        (IRIS.X, [None] * 150, "No row has a class"),
        (IRIS, IRIS.Y, "use DeepRuleLearner"),
    ],
)
def test_a_refusal_names_the_cause(x, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        DeepRuleEstimator().fit(x, y)


def test_it_needs_neither_orange_nor_qt():
    script = """
import pickle, sys
from orangecontrib.deeprules import DeepRuleEstimator
rows = [[index, "ab"[index % 2]] for index in range(40)]
estimator = DeepRuleEstimator().fit(rows, [index > 19 for index in range(40)])
model = pickle.loads(pickle.dumps(estimator)).model_
model.from_text(str(model), rows, estimator.predict(rows)).explain(rows[0]).changes
model.to_sql(), model.to_python(), model.from_json(model.to_json()), model.nodes(rows)
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "numba" in modules
    assert not {"Orange", "AnyQt", "PyQt5", "PyQt6", "orangewidget"} & set(modules)
