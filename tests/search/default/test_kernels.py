"""The compiled loops against naive twins."""

import math

import numpy as np
import pytest
from bench import TARGET, Bench, naive_error_bits
from hypothesis import given, settings
from hypothesis import strategies as st
from searching import trainings

from orangecontrib.deeprules.logic.formula import AtLeast, distinct_nodes
from orangecontrib.deeprules.search.default.evolve.genome import constant, decode
from orangecontrib.deeprules.search.default.kernels import arrays, breeding, tables
from orangecontrib.deeprules.search.default.kernels.arrays import GATE, HALF, LOW, Loss

few = settings(max_examples=30)
VARIATIONS = breeding.CROSS, breeding.ADOPT, breeding.DROP, breeding.SPROUT, breeding.VOTE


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
        ks, arities = individual.tree["k"], individual.tree["arity"]
        gates += bench.task.limits.vote_price * np.count_nonzero((ks > 1) & (ks < arities))
        expected = gates + bench.task.prices[0, leaves & 1, leaves >> 1].sum()
        assert individual.price == pytest.approx(expected, rel=1e-5)
        assert individual.size == len(leaves)


@few
@given(trainings())
def test_a_climb_ends_below_the_best_single_condition(training):
    bench = Bench(training)
    loss, prices = bench.task.loss, bench.task.prices[0]
    singles = [
        naive_error_bits(loss, bench.tally(training.layout.unpack(bits))) + price
        for bits, price in zip(bench.candidates.bits, prices[0], strict=False)
    ]
    before, once = (bench.run(op, constant(False)) for op in (breeding.EVALUATE, breeding.IMPROVE))
    assert bench.run(breeding.IMPROVE, once.tree).cost - 1e-6 <= once.cost <= before.cost
    # A step is chosen by a linear estimate, so it may miss a part of the best one's gain.
    gain = before.cost - min(singles) - bench.task.limits.condition_price
    assert before.cost - once.cost >= gain / 2


@few
@given(trainings(), st.integers(1, 5), st.integers(0, 2))
def test_children_keep_to_the_limits(training, size, depth):
    bench = Bench(training, size, max_depth=depth, at_least=False)
    for individual in bench.lineage(VARIATIONS[:4] * 2):
        assert individual.size <= size and individual.depth <= depth
        gates = individual.tree[1:][individual.tree["literal"][1:] == GATE]
        assert ((gates["k"] == 1) | (gates["k"] == gates["arity"])).all()


@few
@given(trainings(), st.lists(st.sampled_from(VARIATIONS), min_size=4, max_size=6))
def test_counting_is_never_inside_counting(training, operations):
    bench = Bench(training)
    for individual in bench.lineage(operations):
        formula = decode(individual.tree, bench.candidates.formula)
        votes = [node for node in distinct_nodes(formula) if isinstance(node, AtLeast)]
        inner = [node for vote in votes for node in distinct_nodes(*vote.children)]
        assert not any(isinstance(node, AtLeast) for node in inner)
