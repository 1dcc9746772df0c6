"""The compiled loops against naive twins."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from searching import never_cancel, trainings

from orangecontrib.deeprules.search.default.conditions.candidates import Candidates
from orangecontrib.deeprules.search.default.evolve.genome import constant, decode
from orangecontrib.deeprules.search.default.evolve.pricing import Pricing
from orangecontrib.deeprules.search.default.evolve.runner import Job, Runner
from orangecontrib.deeprules.search.default.kernels import arrays, breeding, tables
from orangecontrib.deeprules.search.default.kernels.arrays import GATE, HALF, LOW, Loss
from orangecontrib.deeprules.search.default.settings import Settings

few = settings(max_examples=30)
TARGET = 1
VARIATIONS = breeding.CROSS, breeding.DROP, breeding.SPROUT, breeding.VOTE


def naive_entropy(*counts):
    return sum(-count * math.log2(count / sum(counts)) for count in counts if count)


def naive_error_bits(loss, covered):
    p, n = (loss.unit * half for half in divmod(covered, 1 << HALF))
    missed, rejected = (loss.unit * half for half in divmod(loss.total - covered, 1 << HALF))
    if p * rejected <= n * missed:
        by_side = naive_entropy(p + missed, n + rejected)
    else:
        inside = p + n if loss.majority and p < n else naive_entropy(p, n)
        by_side = inside + naive_entropy(missed, rejected)
    wrong, right = n + missed, p + rejected
    by_outcome = naive_entropy(wrong, right) if wrong < right else wrong + right
    return (1 - loss.accuracy_share) * by_side + loss.accuracy_share * by_outcome


class Bench:
    """One class of random examples, among a random four fifths of the rows."""

    def __init__(self, training, max_size=12, **options):
        self.training, self.layout = training, training.layout
        self.present = np.random.default_rng(0).random(len(training.examples.y)) < 0.8
        self.present[:3] = True
        options = Settings(simplicity=1, **options)
        self.candidates = Candidates(training, options, never_cancel)
        pricing = Pricing(
            self.candidates, options, self.layout.pack(self.present), TARGET, max_size
        )
        self.task = pricing.task(pricing.usual, 0)
        self.runner = Runner(50, never_cancel)

    def run(self, *job):
        return self.runner.run(self.task, Job(*job))

    def lineage(self, operations):
        """Each individual is bred from the one before it."""
        donor = self.run(breeding.IMPROVE, constant(True))
        individual = self.run(breeding.IMPROVE, constant(False))
        yield individual
        for seed, operation in enumerate(operations):
            individual = self.run(operation, individual.tree, donor.tree, seed)
            yield individual

    def tally(self, rows):
        return int(self.task.rows.weight[self.layout.position[rows & self.present] >> 6].sum())

    def truth(self, tree, flipped=None, index=0):
        """The tree's value on each row, with one node's value turned over."""
        node = tree[index]
        if node["literal"] == GATE:
            children = [child for child in range(1, len(tree)) if tree[child]["parent"] == index]
            votes = sum(self.truth(tree, flipped, child).astype(int) for child in children)
            value = np.broadcast_to(votes >= node["k"], len(self.present))
        else:
            value = self.training.truth(self.candidates.formula(node["literal"]))
        return ~value if index == flipped else value


@given(st.tuples(*[st.integers(0, 9000)] * 4), st.sampled_from([1, 0.37]), st.booleans())
def test_error_bits(counts, unit, majority):
    p, n, missed, rejected = counts
    loss = Loss((p + missed << HALF) + n + rejected, float(unit), 0.5, majority)
    covered, bits = np.array([(p << HALF) + n]), np.empty(1)
    tables.price_coverages(loss, covered, bits)
    assert bits[0] == pytest.approx(naive_error_bits(loss, int(covered[0])), abs=1e-6)


@given(st.lists(st.floats(-2, 2) | st.just(math.nan), min_size=1, max_size=150))
def test_each_row_is_marked_in_its_bin(values):
    values, cuts = np.array(values), np.array([-1, 0, 0.5])
    position, bins = np.arange(len(values))[::-1].copy(), np.zeros((5, 3), np.int64)
    tables.mark_bins(values, cuts, position, bins)
    marks = np.unpackbits(bins.view(np.uint8), axis=1, bitorder="little")[:, position]
    expected = np.where(np.isnan(values), 4, cuts.searchsorted(values))
    np.testing.assert_array_equal(marks, np.eye(5)[:, expected])


@few
@given(trainings())
def test_counts_by_class_and_tallies_of_all_conditions(training):
    bench, examples = Bench(training), training.examples
    tallies = np.empty(bench.task.prices.shape[-1], np.int64)
    tables.tally_present(bench.task.rows, np.empty(bench.layout.n_words, np.int64), tallies)
    counts = training.class_counts(bench.candidates.bits)
    for index, bits in enumerate(bench.candidates.bits):
        rows = training.layout.unpack(bits)
        assert tallies[index] == bench.tally(rows)
        expected = np.bincount(examples.y[rows], examples.weights[rows], 3)
        np.testing.assert_allclose(counts[index], expected, rtol=1e-5)


@few
@given(trainings())
def test_a_tally_holds_the_two_sides_weights_in_proportion(training):
    bench, examples = Bench(training), training.examples
    own = examples.y == TARGET
    sides = [examples.weights[side & bench.present].sum() for side in (own, ~own)]
    total = bench.task.loss.total
    assert (total >> HALF) / (total & LOW) == pytest.approx(sides[0] / sides[1], rel=1e-4)


@few
@given(trainings(), st.lists(st.sampled_from(VARIATIONS), max_size=4))
def test_incremental_scores_equal_scores_from_scratch(training, operations):
    """Every move is priced from its node's tallies, without evaluating the changed formula."""
    bench = Bench(training)
    for individual in bench.lineage(operations):
        tree, value = individual.tree, bench.truth(individual.tree)
        np.testing.assert_array_equal(training.truth(decode(tree, bench.candidates.formula)), value)
        assert individual.covered == bench.tally(value)
        expected = naive_error_bits(bench.task.loss, individual.covered)
        assert individual.errors == pytest.approx(expected, abs=1e-6)
        for index, node in enumerate(tree[1:], 1):
            flipped = bench.tally(bench.truth(tree, index))
            assert flipped == individual.covered - node["true"] + node["false"]
            care = bench.layout.unpack(bench.runner.sets[index, arrays.CARE])
            np.testing.assert_array_equal(care, (bench.truth(tree, index) != value) & bench.present)
            for step, change in (1, -node["just_true"]), (-1, node["just_false"]):
                if node["literal"] == GATE:
                    changed = tree.copy()
                    changed["k"][index] += step
                    assert bench.tally(bench.truth(changed)) == individual.covered + change


@few
@given(trainings(), st.lists(st.sampled_from(VARIATIONS), max_size=4))
def test_a_childs_price_is_that_of_its_nodes(training, operations):
    bench = Bench(training)
    for individual in bench.lineage(operations):
        literals = individual.tree["literal"][1:]
        leaves = literals[literals != GATE]
        gates = bench.task.limits.gate_price * (len(literals) - len(leaves))
        expected = gates + bench.task.prices[0, leaves & 1, leaves >> 1].sum()
        assert individual.price == pytest.approx(expected, rel=1e-5)
        assert individual.size == len(leaves)


@few
@given(trainings())
def test_improving_never_raises_the_cost(training):
    bench = Bench(training)
    for start in constant(False), constant(True):
        before = bench.run(breeding.EVALUATE, start)
        once = bench.run(breeding.IMPROVE, start)
        assert bench.run(breeding.IMPROVE, once.tree).cost - 1e-6 <= once.cost <= before.cost


@few
@given(trainings(), st.integers(1, 5), st.integers(0, 2))
def test_children_keep_to_the_limits(training, size, depth):
    bench = Bench(training, size, max_depth=depth, at_least=False)
    for individual in bench.lineage(VARIATIONS[:3] * 2):
        assert individual.size <= size and individual.depth <= depth
        gates = individual.tree[1:][individual.tree["literal"][1:] == GATE]
        assert ((gates["k"] == 1) | (gates["k"] == gates["arity"])).all()
