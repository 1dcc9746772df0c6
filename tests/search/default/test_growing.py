"""The kernels that choose what to add, step by step against naive twins."""

import numba
import numpy as np
import pytest
from bench import TARGET, Bench, naive_error_bits
from hypothesis import assume, given, settings
from searching import trainings

from orangecontrib.deeprules.search.default.evolve.genome import constant
from orangecontrib.deeprules.search.default.kernels import arrays, breeding
from orangecontrib.deeprules.search.default.kernels.arrays import FORBIDDEN, GATE, HALF, LOW
from orangecontrib.deeprules.search.default.kernels.growing import (
    best_literals,
    grow_term,
    grow_vote,
)
from orangecontrib.deeprules.search.default.kernels.variation import cross

few = settings(max_examples=20)
GOOD_BITS, BAD_BITS = 2.0, 1.5


def callable_from_python(subroutine):
    return numba.njit(lambda *arguments: subroutine(*arguments))


run_best_literals, run_grow_term, run_grow_vote, run_cross = map(
    callable_from_python, (best_literals, grow_term, grow_vote, cross)
)


class Site(Bench):
    """The site of an empty formula, where the target's rows are the good ones."""

    def __init__(self, training):
        super().__init__(training)
        rows, self.loss, self.limits, prices = self.task
        self.work = arrays.new_workspace(100, len(rows.present), prices.shape[-1])
        self.work.price[:], self.work.region[:] = prices[0], rows.present
        sets = [self.layout.unpack(bits) for bits in self.candidates.bits]
        #: [literal, row] and [literal]
        self.literals = np.array([side for each in sets for side in (each, ~each)])
        self.prices = prices[0].T.ravel()[: len(self.literals)].astype(float)
        tallies = rows.weight[self.layout.position >> 6] * self.present
        self.good, self.bad = (tallies >> HALF).astype(float), (tallies & LOW).astype(float)
        assume(self.good.any() and self.bad.any() and (training.examples.y == TARGET).any())

    def scores(self, region):
        """For each literal, its gain as a term's end, and its evidence as a next step."""
        good, bad, unit = (
            self.literals @ (self.good * region),
            self.literals @ (self.bad * region),
            self.loss.unit,
        )
        share = self.good[region].sum() / (self.good + self.bad)[region].sum()
        excess = good - share * (good + bad)
        z_squared = (
            unit * excess * abs(excess) / (good + bad + 1 / unit) / (share * (1 - share) + 1e-9)
        )
        return unit * (
            GOOD_BITS * good - BAD_BITS * bad
        ) - self.prices, 0.72 * z_squared - self.prices

    def bits(self, rows):
        return naive_error_bits(self.loss, self.tally(rows))


def about(value):
    return pytest.approx(value, rel=1e-3, abs=0.02)


@few
@given(trainings())
def test_best_literals(training):
    site = Site(training)
    counts = np.zeros(len(site.work.counts), np.int64)
    counts[: len(site.literals) // 2] = [site.tally(rows) for rows in site.literals[::2]]
    unit, sizes = site.loss.unit, site.task.rows.sizes
    ending, continuing, evidence = run_best_literals(
        counts,
        site.work.price,
        sizes,
        1,
        site.loss.total,
        0,
        GOOD_BITS * unit,
        BAD_BITS * unit,
        unit,
    )
    fits = np.repeat(sizes, 2)[: len(site.literals)] <= 1
    gains, evidences = (np.where(fits, each, -np.inf) for each in site.scores(site.present))
    assert gains[ending] == about(gains.max())
    assert evidences[continuing] == about(evidences.max()) == evidence


@few
@given(trainings())
def test_grow_term(training):
    site = Site(training)
    rows, loss, limits, _ = site.task
    slopes = GOOD_BITS * loss.unit, BAD_BITS * loss.unit
    cost, length = run_grow_term(rows, loss, limits, site.work, 0, 0, 4, 12, 0, *slopes, np.inf)
    *firsts, last = picked = site.work.picked[0, :length].tolist()
    region = site.present
    for literal in firsts:
        evidences = site.scores(region)[1]
        assert evidences[literal] == about(evidences.max())
        region = region & site.literals[literal]
    assert any(each[last] == about(each.max()) for each in site.scores(region))
    price = site.prices[picked].sum() + limits.gate_price * (length > 1)
    assert cost == about(site.bits(region & site.literals[last]) + price)


@few
@given(trainings())
def test_grow_vote(training):
    site = Site(training)
    length, k = run_grow_vote(site.task.rows, site.loss, site.work, 0, 0, 5, 0.5)
    assume(length)
    picked, costs = site.work.picked[0, :length].tolist(), {}
    votes, is_free = np.zeros(len(site.present)), site.prices < FORBIDDEN / 2
    sides = [side / side.sum() for side in (site.good, site.bad)]
    for step, literal in enumerate(picked, 1):
        trials = votes + site.literals
        means = [trials @ side for side in sides]
        spread = 0.02 + sum(trials**2 @ s - mean**2 for s, mean in zip(sides, means, strict=True))
        distance = means[0] - means[1]
        is_usable = is_free & (distance > votes @ (sides[0] - sides[1]) + 1e-5)
        scores = distance**2 / spread
        assert scores[literal] >= scores[is_usable].max(initial=0) * 0.999 - 1e-4
        votes, is_free[[literal, literal ^ 1]] = trials[literal], False
        for needed in range(1, step + 1):
            costs[step, needed] = site.bits(votes >= needed) + site.prices[picked[:step]].sum() / 2
    assert costs[length, k] == about(min(costs.values()))


def joined(bench, tree, value, place, is_and, index=0):
    """The tree's truth, with a value joined to the node at a place."""
    if tree[index]["literal"] == GATE:
        children = [child for child in range(1, len(tree)) if tree[child]["parent"] == index]
        votes = sum(joined(bench, tree, value, place, is_and, c).astype(int) for c in children)
        own = votes >= tree[index]["k"]
    else:
        own = bench.truth(tree, index=index)
    return own if index != place else own & value if is_and else own | value


@few
@given(trainings())
def test_cross_joins_the_donor_where_it_does_most_good(training):
    bench = Bench(training, 50, at_least=False)
    parent, donor = (bench.run(breeding.SPROUT, constant(each), None, 5) for each in (False, True))
    assume(parent.size and donor.size and parent.depth < 9)
    value = bench.truth(donor.tree)
    places = [(place, is_and) for place in range(1, len(parent.tree)) for is_and in (False, True)]
    tallies = {bench.tally(joined(bench, parent.tree, value, *place)) for place in places}
    errors = [naive_error_bits(bench.task.loss, each) for each in tallies - {parent.covered}]

    bench.run(breeding.EVALUATE, parent.tree)
    work = bench.runner._workspaces[0]
    work.sets[-1, arrays.VALUE] = training.layout.pack(value)
    run_cross(*bench.task[:3], work, donor.tree, 1)
    child = bench.run(breeding.EVALUATE, work.tree[: work.tree["end"][0]].copy())
    assert child.errors == about(min(errors, default=parent.errors))
    assert child.size == parent.size + donor.size * bool(errors)
