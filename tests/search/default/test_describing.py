"""One class's formula: tiny tables, reading well, going on from a start, and the search's parts."""

from contextlib import contextmanager

import numpy as np
import pytest
from learned import additive, fit, labelled, numbers, predictions
from searching import never_cancel

from orangecontrib.deeprules.logic.conditions import OneOf, Range
from orangecontrib.deeprules.logic.formula import (
    And,
    AtLeast,
    Or,
    count_conditions,
    depth,
    distinct_nodes,
)
from orangecontrib.deeprules.search.default.conditions.candidates import Candidates
from orangecontrib.deeprules.search.default.evolve import runner as running
from orangecontrib.deeprules.search.default.evolve.reading import count_negations, undisguised
from orangecontrib.deeprules.search.default.evolve.stages import Describer
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.default.training import Training
from orangecontrib.deeprules.search.reporting import Reporter


@contextmanager
def describing(examples, **options):
    settings = Settings(**options)
    candidates = Candidates(Training(examples), settings, never_cancel)
    with running.Runner(settings.size_limit, never_cancel, settings.n_jobs) as runner:
        random = np.random.default_rng(settings.random_state)
        yield Describer(candidates, runner, settings, random, Reporter(never_cancel, 1))


def evolved(examples, **options):
    with describing(examples, **options) as describer:
        return describer.classify(describer.training.all_rows, 1, 500)


def truth_table(n_columns):
    return np.indices((2,) * n_columns).reshape(n_columns, -1)


def nested(x, seed):
    """A random formula of ANDs and ORs, four deep."""
    random, layer = np.random.default_rng(seed), np.concatenate([x, 1 - x])
    for level, (width, arity) in enumerate(((24, 2), (12, 3), (6, 2), (1, 4))):
        picks = [layer[random.choice(len(layer), arity, False)] for _ in range(width)]
        layer = np.array([each.any(axis=0) if level % 2 else each.all(axis=0) for each in picks])
    return layer[0]


def votes_in(*formulas):
    return [node for node in distinct_nodes(*formulas) if isinstance(node, AtLeast)]


@pytest.mark.parametrize("table", [labelled, numbers])
@pytest.mark.parametrize(
    ("n_columns", "concept", "size"),
    [
        (2, lambda x: x[0] & x[1], 2),
        (2, lambda x: x[0] ^ x[1], 4),
        (2, lambda x: x[0] + x[1], 4),
        (3, lambda x: x[0] & x[1] | x[2], 3),
        (3, lambda x: x.sum(axis=0) % 2, 5),
        (4, lambda x: x.all(axis=0), 4),
        (5, lambda x: x[0] & x[1] | x[2] & (x[3] | x[4]), 5),
    ],
)
def test_a_truth_table_gets_its_short_exact_formula(table, n_columns, concept, size):
    examples = table(x := truth_table(n_columns), concept(x))
    rules = fit(examples)
    np.testing.assert_array_equal(predictions(rules, examples), examples.y)
    assert count_conditions(*rules.formulas) <= size


@pytest.mark.parametrize("seed", range(5))
def test_a_classroom_table_gets_an_exact_formula(seed):
    x = np.random.default_rng(seed).integers(3, size=(4, 16))
    examples = labelled(x, (x[0] == 0) & (x[1] != 2) | (x[2] == 1))
    rules = fit(examples)
    np.testing.assert_array_equal(predictions(rules, examples), examples.y)
    assert count_conditions(*rules.formulas) <= 3


def test_a_few_more_rows_of_noise_are_not_memorised():
    random = np.random.default_rng(0)
    models = [fit(numbers(random.random((5, 32)), np.arange(32) % 2)) for _ in range(20)]
    assert sum(bool(rules.formulas) for rules in models) <= 1


def test_ands_and_ors_are_not_said_by_counting():
    x = truth_table(9)
    models = [fit(labelled(x, nested(x, seed))) for seed in range(8)]
    assert sum(len(votes_in(*rules.formulas)) for rules in models) <= 1


@pytest.mark.parametrize(
    ("k", "voters", "n_votes"),
    [
        (2, [Range("x0", 0.2), Range("x0", None, 0.7), Range("x1", 0.5)], 0),
        (2, [Range("x0", 0.7), Range("x0", None, 0.2), Range("x1", 0.5)], 0),
        (2, [Range("x0", 0.2), Range("x0", 0.7), Range("x1", 0.5)], 0),
        (3, [Range("x0", 0.2), Range("x0", None, 0.7), Range("x1", 0.5), Range("x2", 0.5)], 1),
        (2, [Range("x0", 0.2), Range("x1", 0.5), Range("x2", 0.5)], 1),
    ],
)
def test_counting_in_disguise_is_said_plainly(k, voters, n_votes):
    training = Training(numbers(np.random.default_rng(0).random((3, 500)), np.arange(500) % 2))
    vote = AtLeast(k, tuple(voters))
    plain = undisguised(vote, training.covered)
    np.testing.assert_array_equal(training.truth(plain), training.truth(vote))
    assert count_conditions(plain) == len(voters)
    assert [len(each.children) for each in votes_in(plain)] == [3] * n_votes


def test_the_rarer_class_is_described_unless_that_takes_negations():
    x = np.random.default_rng(0).integers(4, size=(5, 2000))
    (formula,) = (rules := fit(labelled(x, (x[:4] == 0).any(axis=0)))).formulas
    assert rules.branches[0].outcome == 1 and not count_negations(formula)
    assert fit(numbers(x, (x[:2] > 1).any(axis=0))).branches[0].outcome == 0


def test_the_other_side_is_the_opposite_formula_for_the_other_class():
    x = np.random.default_rng(0).integers(2, size=(5, 300))
    with describing(labelled(x, x[0] & (x[1] | x[2]))) as describer:
        rows, truth = describer.training.all_rows, describer.training.truth
        outcome = describer.classify(rows, 1, 500)
        first, second = describer.finish(outcome, rows), describer.other_side(outcome, rows)
    assert (first.target, second.target) == (1, 0)
    np.testing.assert_array_equal(truth(first.formula), ~truth(second.formula))


def test_a_noisy_formula_stays_shallow_and_a_deep_truth_stays_deep():
    noisy = additive(20_000, 0)
    free = evolved(noisy, at_least=False, without=frozenset(["price by depth"]))
    assert evolved(noisy, at_least=False).best.depth <= 3 < free.best.depth

    random = np.random.default_rng(0)
    x = random.integers(2, size=(12, 8000))
    truth = np.where(x[0], x[1] & (x[2] | x[3] & x[4]), x[5] | x[6] & (x[7] | x[8]))
    truth = np.where(x[9], truth, x[10])
    examples = labelled(x, truth ^ (random.random(8000) < 0.1))
    formula = (outcome := evolved(examples, at_least=False, target=1)).formula
    np.testing.assert_array_equal(Training(examples).truth(formula), truth)
    assert outcome.best.depth > 3


def test_max_size_counts_each_conditions_own_size():
    x = np.random.default_rng(0).random((4, 3000)) + 1
    examples = numbers(x, (x[0] > x[1]) & (x[2] > x[3]))
    with describing(examples) as describer:
        for size in range(1, 6):
            outcome = describer.classify(describer.training.all_rows, 1, size)
            assert 0 < count_conditions(outcome.formula) == outcome.best.size <= size


@pytest.mark.parametrize("part", ["evolution", "mutation", "grown terms"])
def test_deep_concepts_cost_more_without_a_part(part):
    x = truth_table(10)

    def cost(**options):
        bests = [evolved(labelled(x, nested(x, seed)), **options).best for seed in range(10)]
        return sum(best.errors + 4 * best.size for best in bests)

    assert cost() < cost(without=frozenset([part]))


def test_the_exact_stage_keeps_terms_that_few_rows_show():
    x = np.random.default_rng(0).integers(2, size=(10, 200))

    def errors(**options):
        return sum(evolved(labelled(x, nested(x, s)), **options).best.errors for s in range(10))

    assert errors() < errors(without=frozenset(["exact stage"])) / 2


def test_threads_share_the_work_and_leave_the_formula_as_it_is(monkeypatch):
    monkeypatch.setattr(running, "_SHARING_WORK", -1)
    examples, formulas = additive(3000, 0), set()
    for n_jobs in 1, 3:
        with describing(examples, n_jobs=n_jobs) as describer:
            formulas.add(describer.classify(describer.training.all_rows, 1, 500).formula)
            assert len(describer._runner._workspaces) == n_jobs
    assert len(formulas) == 1


class TestImproving:
    x = np.random.default_rng(0).random((6, 3000))
    examples = numbers(x, (x[0] > 0.5) & (x[1] > 0.3) | (x[2] > 0.8))

    def improved(self, start, locked=(), **options):
        with describing(self.examples, target=1, **options) as describer:
            rows = describer.training.all_rows
            formula = describer.finish(describer.improve(rows, 1, 500, start, locked), rows).formula
            return formula, np.mean(describer.training.truth(formula) == self.examples.y)

    def test_a_poor_start_is_put_right(self):
        formula, accuracy = self.improved(And((Range("x0", 0.6), Range("x4", 0.1, 0.9))))
        assert accuracy > 0.999 and count_conditions(formula) == 3

    def test_a_perfect_start_is_kept(self):
        start = Or((And((Range("x0", 0.5), Range("x1", 0.3))), Range("x2", 0.8)))
        assert self.improved(start) == (start, 1)

    @pytest.mark.parametrize(
        "locked", [Range("x0", 0.55), Range("x5", 0.98), And((Range("x1", 0.4), Range("x0", 0.5)))]
    )
    def test_a_locked_part_stays_as_it_is_though_it_does_harm(self, locked):
        formula, accuracy = self.improved(Or((locked, Range("x3", 0.9))), [locked])
        assert locked in distinct_nodes(formula) and accuracy > 0.96

    def test_a_locked_part_counts_in_the_depth(self):
        locked = And((Range("x1", 0.3), Range("x0", 0.5)))
        assert depth(self.improved(locked, [locked], max_depth=1)[0]) == 1

    def test_a_start_may_name_what_is_no_candidate(self):
        x = np.random.default_rng(0).integers(5, size=(3, 500))
        start = OneOf("c0", ("0.1", "0.3", "0.4"), negated=True)
        with describing(labelled(x, np.isin(x[0], (0, 2))), negation=False) as describer:
            outcome = describer.improve(describer.training.all_rows, 1, 500, start)
        assert outcome.best.errors == 0
