from itertools import permutations

import numpy as np
import pytest

from orangecontrib.deeprules import poker_pairs, poker_preset
from orangecontrib.deeprules.orange.poker import PRESETS, Deck


def cards_of(data, suits):
    return (data.X[:, 0::2] * suits + data.X[:, 1::2]).astype(int)


@pytest.mark.parametrize("deck", [(2, 2, 3), (3, 4, 2), (4, 2, 2), (3, 5, 1), (2, 1, 4), (4, 7, 2)])
def test_every_hand_is_dealt_once_and_counted_beforehand(deck):
    cards, ranks, suits = deck
    hands = list(permutations(range(ranks * suits), cards))
    has_pair = [len({card // suits for card in hand}) < cards for hand in hands]
    data = poker_pairs(*deck)
    np.testing.assert_array_equal(cards_of(data, suits), hands)
    np.testing.assert_array_equal(data.Y, has_pair)
    assert (Deck(*deck).n_hands, Deck(*deck).n_pairs) == (len(hands), sum(has_pair))


def test_columns():
    domain = poker_pairs(2, 3, 2).domain
    assert [column.name for column in domain.attributes] == ["rank1", "suit1", "rank2", "suit2"]
    assert (domain["rank2"].values, domain["suit2"].values) == (("1", "2", "3"), ("1", "2"))
    assert (domain.class_var.name, domain.class_var.values) == ("pair", ("no", "yes"))


@pytest.mark.parametrize(
    "name, counts",
    [
        ("pairs2", (30, 12, 0)),
        ("pairs3", (336, 144, 0)),
        ("pairs4", (11_880, 6_120, 0)),
        ("pairs4a", (6_660, 900, 180)),
    ],
)
def test_presets_have_the_papers_counts(name, counts):
    data, held_out = poker_preset(name)
    assert (len(data), data.Y.sum(), 0 if held_out is None else len(held_out)) == counts
    assert PRESETS[name].counts() == counts


def test_pairs4a_holds_out_the_sixes_of_the_first_and_last_card():
    data, held_out = poker_preset("pairs4a")
    assert held_out.Y.all() and (held_out.X[:, [0, 6]] == 5).all()
    assert not (data.X[:, [0, 6]] == 5).all(axis=1).any()
    assert ((data.X[data.Y == 1, 0::2] == 5).sum(axis=1) == 2).all()


def test_a_sample_is_fair_and_follows_its_seed():
    data = poker_pairs(5, 13, 4, sample=52_000, random_state=3)
    cards = cards_of(data, 4)
    assert np.diff(np.sort(cards)).all()
    for place in cards.T:
        assert np.abs(np.bincount(place) - 1000).max() < 130
    assert data.Y.mean() == pytest.approx(0.493, abs=0.01)
    np.testing.assert_array_equal(data.Y, ~np.diff(np.sort(cards // 4)).all(axis=1))
    np.testing.assert_array_equal(data.X, poker_pairs(5, 13, 4, 52_000, 3).X)
    assert (data.X != poker_pairs(5, 13, 4, 52_000, 4).X).any()


def test_the_largest_deck_deals_different_cards():
    cards = cards_of(poker_pairs(100, np.int8(100), np.int8(100), sample=200), 100)
    assert np.diff(np.sort(cards)).all() and cards.min() >= 0 and cards.max() > 9_900


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"cards": 7, "ranks": 3, "suits": 2}, "7 cards cannot be dealt from a deck of 6"),
        ({}, "311,875,200 hands.*10,000,000.*Take a sample"),
        ({"cards": 100, "ranks": 100, "suits": 100}, r"e\+399 hands"),
        ({"sample": 10**12}, "at most 10,000,000 rows"),
        ({"cards": 1}, "cards must be an integer from 2 to 100, not 1"),
        ({"ranks": 2.5}, "ranks must be an integer"),
        ({"suits": "4"}, "suits must be an integer"),
        ({"sample": 0}, "sample must be None or an integer of at least 1"),
        ({"sample": 5, "random_state": -1}, "random_state must be"),
    ],
)
def test_refusals_name_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        poker_pairs(**arguments)


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(ValueError, match="'pairs4a', not 'pairs5'"):
        poker_preset("pairs5")
