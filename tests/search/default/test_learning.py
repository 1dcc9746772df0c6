"""Laws of the whole search, and its behaviour on noise, weak signal and large tables."""

import itertools

import awkward
import learned
import numba
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, Domain, Table
from searching import never_cancel, trainings

from orangecontrib.deeprules import DeepRuleLearner
from orangecontrib.deeprules.logic import formula as language
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, SameLabel
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.orange.learners.training import to_examples
from orangecontrib.deeprules.search.default import learn as learning
from orangecontrib.deeprules.search.default import searching
from orangecontrib.deeprules.search.default.compose.budget import share_out
from orangecontrib.deeprules.search.default.evolve import runner
from orangecontrib.deeprules.search.default.finish.polishing import Description, polish
from orangecontrib.deeprules.search.default.kernels.arrays import Limits
from orangecontrib.deeprules.search.default.settings import PARTS, Settings
from orangecontrib.deeprules.search.default.training import Training


def numeric(x, y):
    columns = {ContinuousVariable(f"x{index}"): values for index, values in enumerate(x)}
    return awkward.table(columns, 1.0 * y)


def categorical(x, y):
    columns = {awkward.labels(f"c{i}", x.max() + 1): values for i, values in enumerate(x)}
    return awkward.table(columns, 1.0 * y)


def conditions(model):
    nodes = language.distinct_nodes(*model.rules.formulas)
    return [node for node in nodes if isinstance(node, language.Condition)]


some_settings = st.builds(
    Settings,
    max_conditions=st.none() | st.integers(1, 8),
    max_depth=st.none() | st.integers(0, 2),
    target=st.none() | st.integers(0, 2),
    negation=st.booleans(),
    at_least=st.booleans(),
    compare_columns=st.booleans(),
    simplicity=st.sampled_from([1, 5]),
    effort=st.just(2),
)


@settings(max_examples=60)
@given(trainings(), some_settings)
def test_a_model_obeys_its_settings_and_names_each_clear_majority(training, options):
    examples = training.examples
    rules = learning.learn(examples, options, never_cancel)
    assert language.count_conditions(*rules.formulas) <= (options.max_conditions or np.inf)
    assert language.depth(*rules.formulas) <= options.depth_limit
    for node in language.distinct_nodes(*rules.formulas):
        assert options.at_least or not isinstance(node, language.AtLeast)
        assert options.compare_columns or not isinstance(node, SameLabel)
        if isinstance(node, OneOf | SameLabel):
            assert options.negation or not node.negated

    left = np.ones(len(examples.y), bool)
    for branch in rules.branches:
        rows = left & training.truth(branch.formula)
        weights = np.bincount(examples.y[rows], examples.weights[rows], 3)
        assert weights.argmax() == branch.outcome or weights.max() <= 0.66 * weights.sum()
        left &= ~rows
    probabilities = rules.probabilities(training.truth)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(probabilities.argmax(axis=1), rules.predict(training.truth))


@pytest.mark.parametrize("name", ["iris", "zoo", "heart_disease"])
def test_the_first_formula_describes_the_target_class(name):
    data = Table(name)
    for number, label in list(enumerate(data.domain.class_var.values))[:4]:
        model = DeepRuleLearner(target_class=label)(data)
        assert model.n_conditions and model.rules.branches[0].outcome == number


def test_the_model_does_not_depend_on_the_number_of_threads(monkeypatch):
    x = np.random.default_rng(0).random((8, 3000))
    data = numeric(x, x[:5].sum(axis=0) > 2.5)
    monkeypatch.setattr(runner, "_SHARING_WORK", -1)
    monkeypatch.setattr(runner, "_MAX_THREADS", 5)
    models = set()
    for n_threads in 1, 2, 5:
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", n_threads)
        models.add(DeepRuleLearner()(data).to_json())
    assert len(models) == 1


@pytest.mark.parametrize("n_rows", [60, 1000])
@pytest.mark.parametrize("kind", ["numeric", "binary", "labels"])
def test_noise_seldom_gives_a_formula(kind, n_rows):
    sizes = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        x, y = random.random((10, n_rows)), random.random(n_rows) < 0.4
        codes = (x * (2 if kind == "binary" else 5)).astype(int)
        data = numeric(x, y) if kind == "numeric" else categorical(codes, y)
        sizes.append(DeepRuleLearner()(data).n_conditions)
    assert np.count_nonzero(sizes) <= 1


def test_a_risk_that_is_no_majority_gets_its_own_branch():
    random = np.random.default_rng(0)
    x = random.random((10, 2000))
    model = DeepRuleLearner()(numeric(x, random.random(2000) < np.where(x[3] > 0.7, 0.25, 0.05)))
    assert language.columns(*model.rules.formulas) == ["x3"]
    risks = sorted(branch.shares[1] for branch in model.rules.branches)
    assert risks == pytest.approx([0.05, 0.25], abs=0.04)


@pytest.mark.parametrize(
    ("rule", "size"),
    [
        (lambda x: x[0] > 0.997, 1),
        (lambda x: (x[0] > 0.5) & (x[0] < 0.504), 2),
        (lambda x: (x[0] > 0.93) & (x[1] < 0.07), 2),
    ],
)
def test_a_rare_class_with_a_clean_rule_is_found(rule, size):
    x = np.random.default_rng(0).random((10, 5000))
    data = numeric(x, rule(x))
    model = DeepRuleLearner()(data)
    assert model.n_conditions == size
    np.testing.assert_array_equal(model(data), data.Y)


def test_a_mistyped_label_gets_no_formula():
    x = np.random.default_rng(0).random((4, 120))
    y = 1.0 * (x[0] > 0.5)
    y[np.abs(x - 0.5).max(axis=0).argmin()] = 2
    columns = [ContinuousVariable(f"x{index}") for index in range(len(x))]
    data = Table.from_numpy(Domain(columns, awkward.labels("y", 3)), x.T, y)
    assert DeepRuleLearner()(data).n_conditions == 1


def test_a_vote_is_said_as_one():
    x = np.random.default_rng(0).integers(2, size=(12, 1500))
    (formula,) = DeepRuleLearner()(categorical(x, x[:5].sum(axis=0) >= 3)).rules.formulas
    assert isinstance(formula, language.AtLeast) and (formula.k, len(formula.children)) == (3, 5)


@pytest.mark.parametrize(("n_others", "k"), [(2, 2), (2, 3), (3, 3), (5, 4)])
def test_a_voter_that_counts_twice_is_not_repeated_and_not_lost(n_others, k):
    x = np.random.default_rng(0).integers(2, size=(n_others + 1, 1000))
    examples = to_examples(categorical(x, x[0] + x.sum(axis=0) >= k))
    training = Training(examples, Truth(examples.frame))
    voters = [OneOf(f"c{index}", (f"c{index}1",)) for index in (0, *range(len(x)))]
    _, code = training.weigh(training.all_rows, 1)
    rules = Limits(50, 5, 5, 8, 1.0, 0.0)
    draft = Description(1, language.AtLeast(k, tuple(voters)), code, rules)
    formula = polish(draft, training, training.all_rows, None, never_cancel).formula
    np.testing.assert_array_equal(training.truth(formula), examples.y)
    for node in language.distinct_nodes(formula):
        assert len(set(language.parts(node))) == len(language.parts(node))


def test_rows_beside_a_cut_are_not_fitted_by_chance_conditions():
    x = np.random.default_rng(0).random((8, 10_000))
    stripes = (x[0] * 12).astype(int)
    columns = [ContinuousVariable(f"x{index}") for index in range(len(x))]
    data = Table.from_numpy(Domain(columns, awkward.labels("y", 12)), x.T, stripes)
    assert language.columns(*DeepRuleLearner()(data).rules.formulas) == ["x0"]


def test_bands_of_one_column_are_listed_in_order():
    x = np.random.default_rng(0).random((3, 4000))
    classes = np.random.default_rng(1).permutation(20)[(x[0] * 20).astype(int)]
    rules = learned.fit(learned.numbers(x, classes))
    assert [formula.low for formula in rules.formulas] == [None] * 19
    assert [formula.high for formula in rules.formulas] == pytest.approx(
        np.arange(1, 20) / 20, abs=0.002
    )


@pytest.mark.parametrize(("n_bands", "n_rows"), [(100, 1000), (300, 6000)])
def test_narrow_clean_bands_are_learned(n_bands, n_rows):
    x = np.random.default_rng(0).random((3, n_rows + 3000))
    y = (x[0] * n_bands).astype(int) % 2
    rules = learned.fit(learned.numbers(x[:, :n_rows], y[:n_rows]))
    found = learned.predictions(rules, learned.numbers(x[:, n_rows:], y[n_rows:]))
    assert np.mean(found == y[n_rows:]) > 1 - 0.8 * n_bands / n_rows


def test_many_noisy_rows_give_a_planted_formula_at_its_own_size():
    random = np.random.default_rng(0)
    a, b, c, d, e, f, g = x = random.random((7, 30_000))
    y = ((a > 0.6) | (b < 0.2)) & ((c > 0.7) | (d < 0.5) & (e > 0.4)) | (f > 0.85) & (g < 0.3)
    rules = learned.fit(learned.numbers(x, y ^ (random.random(30_000) < 0.05)))
    assert language.count_conditions(*rules.formulas) == 7


def test_tiers_follow_the_side_that_leaves_them_shortest():
    model = DeepRuleLearner()(Table("titanic"))
    assert model.rules.classes[model.rules.branches[0].outcome] == "yes"
    assert model.n_conditions <= 7 and not language.concepts(*model.rules.formulas)


def test_missing_values_can_be_the_rule():
    x = np.random.default_rng(0).random((3, 300))
    x[1, x[2] > 0.6] = np.nan
    model = DeepRuleLearner(target_class="yes")(numeric(x[:2], np.isnan(x[1])))
    assert conditions(model) == [Missing("x1")]


def test_simplicity_trades_size():
    data = Table("heart_disease")
    sizes = [DeepRuleLearner(simplicity=level)(data).n_conditions for level in (1, 5, 9)]
    assert sizes[0] > sizes[1] >= sizes[2] > 0


def test_past_the_sample_thresholds_are_fitted_to_all_rows(monkeypatch):
    monkeypatch.setattr(searching, "SAMPLE_ROWS", 2000)
    x = np.random.default_rng(0).random((6, 40_000))
    data = numeric(x, (x[0] > 0.6) & ((x[1] < 0.25) | (x[2] > 0.8)))
    model = DeepRuleLearner()(data)
    assert model.n_conditions == 3
    np.testing.assert_array_equal(model(data), data.Y)


def test_a_wide_sparse_table_is_never_made_dense(monkeypatch):
    words = sp.random(3000, 4000, 0.002, "lil", random_state=np.random.default_rng(0))
    present = np.random.default_rng(1).random((3000, 2)) < 0.2
    words[:, [5, 3500]] = present
    columns = [ContinuousVariable(f"w{index}") for index in range(4000)]
    domain = Domain(columns, numeric(present.T, present[:, 0]).domain.class_var)
    data = Table.from_numpy(domain, words.tocsr(), 1.0 * present.any(axis=1))
    dense_shapes = []
    for matrix in sp.csr_matrix, sp.csc_matrix:

        def toarray(self, *args, original=matrix.toarray, **kwargs):
            dense_shapes.append(self.shape)
            return original(self, *args, **kwargs)

        monkeypatch.setattr(matrix, "toarray", toarray)
    assert sorted(language.columns(*DeepRuleLearner()(data).rules.formulas)) == ["w3500", "w5"]
    assert max(map(min, dense_shapes)) <= 2


@pytest.mark.parametrize("part", PARTS)
def test_the_search_works_without_any_one_part(part):
    examples = to_examples(Table("zoo"))
    rules = learning.learn(examples, Settings(without=frozenset([part])), never_cancel)
    assert len({branch.outcome for branch in rules.branches}) >= 5


@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=4), max_size=3), st.integers(0, 6))
def test_a_budget_is_shared_as_well_as_by_trying_every_way(savings, budget):
    def saved(sizes):
        return sum(curve[size] for curve, size in zip(savings, sizes, strict=True))

    ways = itertools.product(*(range(len(curve)) for curve in savings))
    sizes = share_out(savings, budget)
    assert sum(sizes) <= budget
    assert saved(sizes) == max(saved(way) for way in ways if sum(way) <= budget)
