import numpy as np

from orangecontrib.deeprules.logic.formula import OneOf, Range
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.search.classic.selectors import find_selectors


def conditions(attribute, values):
    (column,) = find_selectors(Frame([attribute], np.array(values, float)[:, None]))
    return [selector.condition for selector in column]


def test_each_label_with_rows_is_a_selector_and_a_missing_value_is_none():
    found = conditions(Attribute("a", ("z", "unused", "b")), [0, 2, np.nan])
    assert found == [OneOf("a", ("b",)), OneOf("a", ("z",))]


def test_a_number_is_cut_at_its_deciles():
    found = conditions(Attribute("x"), [*range(1, 101), *[np.nan] * 50])
    assert found[0::2] == [Range("x", high=cut) for cut in range(10, 100, 10)]
    assert found[1::2] == [Range("x", low=cut) for cut in range(10, 100, 10)]


def test_few_values_are_all_told_apart_however_rare():
    assert [c.high for c in conditions(Attribute("x"), [0] * 500 + [1, 2])[::2]] == [0, 1]


def test_a_value_that_fills_all_deciles_is_still_cut_off():
    found = conditions(Attribute("x"), [*range(20), *[20] * 1000])
    assert found == [Range("x", high=19), Range("x", low=19)]


def test_a_time_is_cut_at_a_round_time():
    found = conditions(Attribute("t", is_time=True), [80_001, 99_999])
    assert found == [Range("t", None, 86_400, True), Range("t", 86_400, None, True)]


def test_constant_and_empty_columns_give_none():
    for attribute in Attribute("x"), Attribute("a", ("only",)):
        assert conditions(attribute, [0, 0]) == conditions(attribute, [np.nan] * 2) == []
