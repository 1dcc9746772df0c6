from itertools import combinations

import numpy as np
import pytest

from orangecontrib.deeprules.search.classic.pairing import all_pairs, tournament_pairs


def listed(blocks):
    return [pair for first, second in blocks for pair in zip(first, second, strict=True)]


def tournaments(fitness, n_offspring, size):
    fitness = np.array(fitness, float)
    return listed(tournament_pairs(fitness, n_offspring, size, np.random.default_rng(0)))


@pytest.mark.parametrize("size", [1, 2, 3, 300])
def test_all_pairs(size):
    assert sorted(listed(all_pairs(size))) == list(combinations(range(size), 2))


def test_each_individual_gets_its_number_of_partners_and_never_itself():
    first, second = np.transpose(tournaments(range(200), 100, 5))
    assert (np.bincount(first) == 100).all() and (first != second).all()


def test_a_partner_is_the_best_of_its_draw():
    partners = [second for first, second in tournaments([0, 1, 2, 3], 20_000, 2) if first == 0]
    # Of the 16 draws of two, 3, 5 and 7 are won by the others, and one is drawn again.
    shares = np.bincount(partners) / len(partners)
    np.testing.assert_allclose(shares, np.array([0, 3, 5, 7]) / 15, atol=0.01)


def test_tiny_populations_do_not_redraw_for_ever():
    assert tournaments([1], 3, 5) == []
    assert tournaments([1, 2], 1, 100) == [(0, 1), (1, 0)]
