import numpy as np

from orangecontrib.deeprules.logic.conditions import OneOf, Range
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.search.classic.selectors import find_selectors


def conditions(attribute, values):
    (column,) = find_selectors(Frame([attribute], np.array(values, float)[:, None]))
    return [selector.condition for selector in column]


def gaps(values):
    """For each threshold on whole numbers, the last number below it."""
    found = conditions(Attribute("x"), values)
    assert found[1::2] == [Range("x", low=below.high) for below in found[0::2]]
    return [int(below.high) for below in found[0::2]]


def test_each_label_with_rows_is_a_selector_and_a_missing_value_is_none():
    found = conditions(Attribute("a", ("z", "unused", "b")), [0, 2, np.nan])
    assert found == [OneOf("a", ("b",)), OneOf("a", ("z",))]


def test_a_number_is_cut_at_its_deciles():
    assert gaps([*range(1, 101), *[np.nan] * 50]) == list(range(10, 100, 10))


def test_few_values_are_all_told_apart_however_rare():
    assert gaps([0] * 500 + [1, 2]) == [0, 1]


def test_a_value_that_fills_all_deciles_is_still_cut_off():
    assert gaps([*range(20), *[20] * 1000]) == [19]


def test_a_time_is_cut_at_a_round_time():
    found = conditions(Attribute("t", is_time=True), [80_001, 99_999])
    assert found == [Range("t", None, 86_400, True), Range("t", 86_400, None, True)]


def test_constant_and_empty_columns_give_none():
    for attribute in Attribute("x"), Attribute("a", ("only",)):
        assert conditions(attribute, [0, 0]) == conditions(attribute, [np.nan] * 2) == []
