"""Deep concepts whose shortest formulas are known."""

import numpy as np
import pytest

from orangecontrib.deeprules import DeepRuleLearner, poker_pairs, poker_preset

AND_OR = {"at_least": False, "compare_columns": False}


def test_pairs4_is_factored_whole():
    data, _ = poker_preset("pairs4")
    model = DeepRuleLearner(**AND_OR)(data)
    np.testing.assert_array_equal(model(data), data.Y)
    assert model.n_conditions <= 48


@pytest.mark.parametrize(("options", "accuracy", "size"), [(AND_OR, 0.999, 156), ({}, 1, 10)])
def test_five_cards_of_a_full_deck(options, accuracy, size):
    train, test = (poker_pairs(5, 13, 4, sample=25_000, random_state=seed) for seed in (0, 1))
    model = DeepRuleLearner(**options)(train)
    assert np.mean(model(test) == test.Y) >= accuracy and model.n_conditions <= size


def test_siblings_stand_in_the_tables_order():
    (formula,) = DeepRuleLearner()(poker_preset("pairs4")[0]).rules.formulas
    pairs = [(child.column, child.other) for child in formula.children]
    assert len(pairs) == 6 and pairs == sorted(pairs)


@pytest.mark.parametrize("seed", range(5))
def test_a_vote_covers_the_pair_that_was_never_seen(seed):
    data, held_out = poker_preset("pairs4a")
    model = DeepRuleLearner(compare_columns=False, random_state=seed)(data)
    np.testing.assert_array_equal(model(held_out), held_out.Y)
