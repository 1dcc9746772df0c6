"""What both learners promise to scripts."""

import copy
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import awkward
import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from Orange.preprocess import Discretize, Normalize

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner
from orangecontrib.deeprules.orange.learners.training import to_examples

HEART, IRIS = Table("heart_disease"), Table("iris")


def weighted(data, weights):
    return Table.from_numpy(data.domain, data.X, data.Y, W=np.array(weights, float))


def test_a_whole_table_is_not_copied():
    assert np.shares_memory(to_examples(HEART).frame.matrix, HEART.X)


def test_multiplying_all_weights_changes_nothing(learner_type):
    weights = np.random.default_rng(0).random(len(HEART))
    first, *others = (learner_type()(weighted(HEART, weights * k)).rules for k in (1, 1e-9, 777.7))
    assert others == [first, first]
    assert (
        learner_type()(weighted(HEART, np.full(len(HEART), 0.3))).rules
        == learner_type()(HEART).rules
    )


def test_weights_decide_between_contradicting_rows(learner_type):
    x, y = np.tile(awkward.Y, 2), np.r_[awkward.Y, 1 - awkward.Y]
    for weights, expected in ((9.0, 1.0), x), ((1.0, 9.0), 1 - x):
        data = awkward.table({awkward.X: x}, y, weights=np.repeat(weights, awkward.ROWS))
        np.testing.assert_array_equal(learner_type()(data)(data), expected)


def test_rows_without_class_or_weight_play_no_part(learner_type):
    rows = np.arange(len(HEART))
    data = Table.from_numpy(
        HEART.domain, HEART.X, np.where(rows % 5, HEART.Y, np.nan), W=np.sign(rows % 7) * 1.0
    )
    assert (
        learner_type()(data).rules == learner_type()(HEART[(rows % 5 > 0) & (rows % 7 > 0)]).rules
    )


def test_sparse_and_dense_tables_give_equally_good_models(learner_type):
    sparse, dense = learner_type()(HEART.to_sparse()), learner_type()(HEART)
    np.testing.assert_array_equal(sparse(HEART.to_sparse()), sparse(HEART))
    assert (sparse(HEART) == dense(HEART)).mean() > 0.9


def test_fit_storage_fits_as_a_call_does(learner_type):
    assert learner_type().fit_storage(IRIS).rules == learner_type()(IRIS).rules


def test_one_row_may_come_as_an_instance(learner_type):
    assert (learner_type()(IRIS[70])(IRIS) == 1).all()


@pytest.mark.parametrize("preprocessor", [Normalize(), Discretize()])
def test_a_model_behind_a_preprocessor_takes_raw_data(learner_type, preprocessor):
    model = learner_type(preprocessors=preprocessor)(IRIS)
    assert model.original_domain == IRIS.domain != model.domain
    assert (model(IRIS) == IRIS.Y).mean() > 0.85


def test_a_fit_leaves_the_learner_unchanged(learner_type):
    learner = learner_type()
    before = copy.deepcopy(vars(learner))
    model = learner(IRIS, lambda *_: None, lambda _: None)
    assert vars(learner) == before
    assert model.name == learner.name and "Deep Rules" in learner.name


def test_params_and_repr_rebuild_the_learner(learner_type):
    learner = learner_type(random_state=4, target_class="0")
    assert learner_type(**learner.params).params == learner.params
    assert repr(learner) == f"{learner_type.__name__}(target_class='0', random_state=4)"


def test_one_learner_fits_on_several_threads_at_once(learner_type):
    learner, tables = learner_type(), [HEART, IRIS, Table("zoo")] * 2
    with ThreadPoolExecutor(len(tables)) as pool:
        together = list(pool.map(learner, tables))
    for model, data in zip(together, tables, strict=True):
        alone = learner(data)
        assert (model.rules, model.history) == (alone.rules, alone.history)


FITS = """
import pickle, sys
from Orange.data import Table
from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner, poker_preset
tables = Table("heart_disease"), Table("zoo"), poker_preset("pairs3")[0]
learners = DeepRuleLearner(random_state=3), ClassicDeepRuleLearner(random_state=3)
rules = [learner(data).rules for learner in learners for data in tables]
"""


def test_one_seed_gives_one_model_in_any_process():
    here = {}
    exec(FITS, here)
    command = [sys.executable, "-c", FITS + "pickle.dump(rules, sys.stdout.buffer)"]
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    there = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": hash_seed})
    assert pickle.loads(there) == here["rules"]


def test_numpys_global_generator_is_left_alone(learner_type):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    assert learner_type(random_state=None)(IRIS).n_conditions
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_progress_rises_from_zero_to_one(learner_type):
    shares, reports = [], []
    model = learner_type()(IRIS, lambda done, status="": shares.append(done), reports.append)
    assert shares == sorted(shares) == [report.done for report in reports]
    assert (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 2
    assert model.history == tuple(report.generation for report in reports if report.generation)
    assert model.history


@pytest.mark.parametrize("callback", ["progress_callback", "report"])
def test_raising_from_a_callback_cancels_and_the_next_fit_is_unharmed(learner_type, callback):
    learner, calls = learner_type(), []
    expected = learner(HEART).rules

    def cancel(*arguments):
        calls.append(arguments)
        if len(calls) == 5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        learner(HEART, **{callback: cancel})
    assert len(calls) == 5 and learner(HEART).rules == expected


def test_arrays_and_frames_are_sent_to_the_estimator(learner_type):
    for data in IRIS.X, pd.DataFrame(IRIS.X):
        with pytest.raises(TypeError, match="Orange Table, not .*DeepRuleEstimator"):
            learner_type()(data)
        with pytest.raises(TypeError, match=r"learner\(table\).*DeepRuleEstimator"):
            learner_type().fit(data, IRIS.Y)


def test_an_unknown_target_class_is_refused(learner_type):
    with pytest.raises(ValueError, match="target_class.*'Iris-setosa'.*not 'rose'"):
        learner_type(target_class="rose")(IRIS)


@pytest.mark.parametrize(
    "learner, message",
    [
        (ClassicDeepRuleLearner(generations=-1), "generations .* from 0 to 1,000, not -1"),
        (ClassicDeepRuleLearner(population_size=0), "population_size .* from 1 to 10,000"),
        (ClassicDeepRuleLearner(tournament_size=2.5), "tournament_size must be an integer"),
        (ClassicDeepRuleLearner(n_offspring=True), "n_offspring must be an integer"),
        (ClassicDeepRuleLearner(exhaustive_generations=None), "exhaustive_generations must"),
        (ClassicDeepRuleLearner(max_similarity=np.nan), "max_similarity .* from 0 to 1"),
        (ClassicDeepRuleLearner(m=np.inf), "m must be a number of at least 0"),
        (ClassicDeepRuleLearner(cost="high"), "cost must be a number from 0 to 1"),
        (ClassicDeepRuleLearner(metric=["gini"]), "metric must be one of 'm-estimate'"),
        (ClassicDeepRuleLearner(coverage="tree"), "coverage must be one of 'bitset', 'nlist'"),
        (DeepRuleLearner(max_conditions=0), "max_conditions must be None or .* at least 1"),
        (DeepRuleLearner(max_depth=-1), "max_depth must be None or .* at least 0"),
        (DeepRuleLearner(simplicity=10), "simplicity .* from 1 to 9"),
        (DeepRuleLearner(effort=0), "effort .* from 1 to 5"),
        (DeepRuleLearner(negation="no"), "negation must be one of True, False"),
        (DeepRuleLearner(miss_cost=0), 'miss_cost must be "balanced" or a number above 0'),
        (DeepRuleLearner(miss_cost="auto"), 'miss_cost must be "balanced" or'),
        (DeepRuleLearner(min_recall=70), "min_recall .* above 0 and at most 1, not 70"),
        (DeepRuleLearner(min_precision=np.nan), "min_precision must be a number"),
        (DeepRuleLearner(miss_cost=2, min_recall=0.5), "one goal .* miss_cost and min_recall"),
        (DeepRuleLearner(directions={"petal width": 1}), "must be one of 'up', 'down', not 1"),
        (DeepRuleLearner(directions={"petal with": "up"}), "no feature.*Is it 'petal width'"),
        (DeepRuleLearner(ordered=["iris"]), "ordered names 'iris', which is no feature"),
        (DeepRuleLearner(locked=["petal width > 1"]), "locked needs start_from"),
        (DeepRuleLearner(n_jobs=0), "n_jobs must be"),
        (DeepRuleLearner(random_state=-1), "random_state must be None or .* at least 0"),
    ],
)
def test_an_invalid_parameter_is_named_with_its_range(learner, message):
    with pytest.raises(ValueError, match=message):
        learner(IRIS)


@pytest.mark.parametrize("seed", [np.int32(3), 2**70])
def test_any_natural_number_is_a_seed(learner_type, seed):
    assert (
        learner_type(random_state=seed)(IRIS).rules
        == learner_type(random_state=int(seed))(IRIS).rules
    )


def test_narrow_numpy_integers_do_not_overflow():
    narrow = DeepRuleLearner(np.int8(100), simplicity=np.uint8(1), effort=np.uint8(1))
    assert narrow(IRIS).rules == DeepRuleLearner(100, simplicity=1, effort=1)(IRIS).rules


def test_scores_see_columns_that_matter_only_together(learner_type):
    x = np.random.default_rng(0).integers(2, size=(3, 400))
    data = awkward.table(
        {awkward.labels(name, 2): x[i] for i, name in enumerate("abc")}, x[0] ^ x[2]
    )
    (scores,) = learner_type().score_data(data)
    np.testing.assert_allclose(scores, [0.5, 0, 0.5], atol=0.05)


def test_scores_behind_a_preprocessor_belong_to_the_raw_columns(learner_type):
    data = awkward.LEARNABLE["a constant column"]()
    (scores,) = learner_type(preprocessors=Normalize()).score_data(data)
    assert scores[0] == 0 and scores[1] > 0.4
