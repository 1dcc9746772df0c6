"""What rows, copies, counts and weights prove."""

import numpy as np
import pytest
import scipy.sparse as sp
from learned import fit
from Orange.data import Table
from searching import accuracy, examples_of, size

from orangecontrib.deeprules.logic.frame import Frame
from orangecontrib.deeprules.orange.learners.training import to_examples
from orangecontrib.deeprules.search import repeats
from orangecontrib.deeprules.search.default.training import Training
from orangecontrib.deeprules.search.equal_rows import row_keys
from orangecontrib.deeprules.search.evidence import are_counts, as_evidence, copy_groups

SPACES = {
    "numbers": lambda rng, n: rng.random((n, 6)),
    "one number": lambda rng, n: rng.random((n, 1)),
    "bits": lambda rng, n: rng.integers(2, size=(n, 12)),
    "ages": lambda rng, n: rng.integers(60, size=(n, 2)),
}
SMALL_SPACES = {
    "bits": lambda rng, n: rng.integers(2, size=(n, 6)),
    "rare signs": lambda rng, n: rng.random((n, 12)) < 0.1,
    "one-hot": lambda rng, n: np.hstack([np.eye(k)[rng.integers(k, size=n)] for k in (4, 5, 6)]),
    "related": lambda rng, n: (rng.random((n, 12)) < 0.07) ^ (rng.random((n, 1)) < 0.5),
}
COPIES = {
    "even": lambda rng, y: np.full(len(y), 4),
    "uneven": lambda rng, y: rng.integers(1, 8, len(y)),
    "a few very often": lambda rng, y: rng.zipf(2, len(y)).clip(max=300),
    "one class": lambda rng, y: np.where(y, 1 + rng.poisson(1, len(y)), 1),
}


def drawn(space, rng, n_rows, noise):
    x = space(rng, n_rows)
    return examples_of(x, (x[:, 0] > x[:, 0].mean()) ^ (rng.random(n_rows) < noise))


def counted(examples):
    cells = np.c_[examples.frame.matrix, examples.y]
    _, first, counts = np.unique(cells, axis=0, return_index=True, return_counts=True)
    return examples.take(first)._replace(weights=1.0 * counts)


def copied(examples, times):
    return examples.take(np.repeat(np.arange(len(examples.y)), times))


@pytest.mark.parametrize("copies", COPIES)
@pytest.mark.parametrize("space", SPACES)
def test_copies_are_not_memorised(space, copies):
    rng = np.random.default_rng(0)
    examples = drawn(SPACES[space], rng, 300, 0.2)
    joined = copied(examples, COPIES[copies](rng, examples.y))
    assert len(as_evidence(joined).y) <= 300 and len(set(copy_groups(joined))) <= 300
    assert size(fit(joined)) <= 3


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("space", SMALL_SPACES)
def test_repeats_in_a_small_space_count(space, noise):
    examples = drawn(SMALL_SPACES[space], np.random.default_rng(0), 5000, noise)
    for given in examples, counted(examples), copied(examples, 3):
        np.testing.assert_allclose(as_evidence(given).class_weights(), examples.class_weights())
    assert len(set(copy_groups(examples))) == 5000
    assert are_counts(counted(examples)) and not are_counts(examples)


@pytest.mark.parametrize("name", ["titanic", "zoo"])
def test_a_frequency_table_gives_the_model_of_its_rows(name):
    examples = to_examples(Table(name))
    assert fit(counted(examples)).formulas == fit(examples).formulas != ()


def test_round_counts_of_a_few_kinds_are_not_taken_for_copies():
    table = examples_of(np.array([[0], [0], [1], [1]]), [0, 1, 0, 1], [2], [500, 1500, 2500, 3700])
    assert as_evidence(table).weights.sum() == 8200


def test_idle_accounts_are_not_copies():
    rng = np.random.default_rng(0)
    x = rng.lognormal(3, 1, (4000, 4)) * (rng.random((4000, 1)) < 0.5)
    examples = examples_of(x, rng.random(4000) < np.where(x[:, 0] > 0, 0.4, 0.01))
    assert as_evidence(examples) is examples


def test_ratings_that_go_together_are_not_copies():
    rng = np.random.default_rng(0)
    x = (rng.normal(3, 0.9, (5000, 1)) + rng.normal(0, 0.5, (5000, 7))).round().clip(1, 5)
    examples = examples_of(x, (x.sum(axis=1) > 24) ^ (rng.random(5000) < 0.02))
    assert as_evidence(examples) is examples


def test_huge_counts_are_written_out_in_proportion():
    table = counted(to_examples(Table("titanic")))
    evidence = as_evidence(table._replace(weights=table.weights * 10**9 + np.arange(24)))
    assert len(evidence.y) < 1_001_000
    shares = [each.class_weights() / each.weights.sum() for each in (table, evidence)]
    np.testing.assert_allclose(*shares, rtol=1e-4)


def test_a_truth_table_written_out_many_times_counts():
    x = np.tile(np.indices((2,) * 4).reshape(4, -1).T, (10, 1))
    assert as_evidence(examples_of(x, x.sum(axis=1) % 2)).weights.sum() == 160


@pytest.mark.parametrize("space", [*SPACES.values(), SMALL_SPACES["bits"]])
def test_survey_and_class_weights_add_no_evidence(space):
    rng = np.random.default_rng(0)
    examples = drawn(space, rng, 400, 0.2)
    for weights in rng.integers(800, 3000, 400), rng.lognormal(0, 2, 400), 1 + 2 * examples.y:
        weighted = examples._replace(weights=1.0 * weights)
        assert not are_counts(weighted) and as_evidence(weighted).weights.max() <= 4
        assert size(fit(weighted)) <= 3


@pytest.mark.parametrize("weight", [1e-9, 1e-4, 50, 1e4, 1e9])
@pytest.mark.parametrize("cuts", [[0.9], [0.5], [0.02], [0.3, 0.9]])
def test_a_heavy_class_keeps_its_clean_threshold(cuts, weight):
    x = np.random.default_rng(0).random((2000, 3))
    y = np.digitize(x[:, 0], cuts)
    examples = examples_of(x, y, weights=np.where(y == 1, weight, 1))
    rules = fit(examples)
    assert accuracy(rules, examples) == 1 and size(rules) <= 2 * len(cuts) - 1


@pytest.mark.parametrize("weight", [0.2, 3, 10])
def test_a_heavy_class_does_not_fit_noise(weight):
    sizes = []
    for seed in range(10):
        examples = drawn(SPACES["numbers"], np.random.default_rng(seed), 400, 0.2)
        sizes.append(size(fit(examples._replace(weights=np.where(examples.y, weight, 1.0)))))
    assert min(sizes) == 1 and np.mean(sizes) < 2


def test_weights_decide_between_two_rules():
    x = np.random.default_rng(0).random((3000, 3))
    is_heavy = np.arange(3000) < 150
    y = np.where(is_heavy, x[:, 0], x[:, 1]) > 0.5
    examples = examples_of(x, y, weights=np.where(is_heavy, 1000, 1))
    assert accuracy(fit(examples), examples.take(np.arange(150))) > 0.98


def test_different_weights_take_few_more_words():
    rng = np.random.default_rng(0)
    plain = examples_of(rng.random((20_000, 1)), rng.integers(200, size=20_000))
    weighted = as_evidence(plain._replace(weights=rng.lognormal(size=20_000)))
    assert Training(weighted).layout.n_words < 1.5 * Training(plain).layout.n_words


@pytest.mark.parametrize("space", [SPACES["numbers"], SMALL_SPACES["bits"]])
def test_of_many_ordinary_rows_only_a_sample_is_read(space, monkeypatch):
    lengths = []
    monkeypatch.setattr(
        repeats, "row_keys", lambda rows: lengths.append(len(rows)) or row_keys(rows)
    )
    examples = drawn(space, np.random.default_rng(0), 200_000, 0.1)
    assert as_evidence(examples) is examples and max(lengths) < 40_000


def test_copies_among_many_rows_are_found():
    examples = drawn(SPACES["numbers"], np.random.default_rng(0), 60_000, 0.1)
    assert len(as_evidence(copied(examples, 2)).y) == 60_000


def test_rows_have_equal_keys_just_if_they_are_equal():
    x = np.random.default_rng(0).choice([0, 1, 2, -1e300, 0.1, np.nan], (3000, 4))
    frame = examples_of(x, np.zeros(3000)).frame
    keys = row_keys(frame)
    kinds = np.unique(np.nan_to_num(x, nan=7), axis=0, return_inverse=True)[1].ravel()
    assert len(set(keys)) == len(set(kinds)) == len(set(zip(keys, kinds, strict=True)))
    np.testing.assert_array_equal(row_keys(Frame(frame.attributes, sp.csc_matrix(x))), keys)
