"""One class of random examples, ready for the kernels, and naive ways to work out what they do."""

import math

import numpy as np
from searching import never_cancel

from orangecontrib.deeprules.search.default.conditions.candidates import Candidates
from orangecontrib.deeprules.search.default.evolve.genome import constant
from orangecontrib.deeprules.search.default.evolve.pricing import Pricing
from orangecontrib.deeprules.search.default.evolve.runner import Job, Runner
from orangecontrib.deeprules.search.default.kernels import breeding
from orangecontrib.deeprules.search.default.kernels.arrays import GATE, HALF
from orangecontrib.deeprules.search.default.settings import Settings

TARGET = 1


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
