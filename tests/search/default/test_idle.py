"""What changes no row's branch is left out of a model."""

import numpy as np
import pytest

from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import And, AtLeast, Or, Score, Total
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.search.default.finish.idle import without_idle

ROWS = Frame([*map(Attribute, "abcd")], np.indices([2] * 4).reshape(4, -1).T.astype(float))
A, B, C, D = (Range(name, 0.5) for name in "abcd")
NOT_A = Range("a", None, 0.5)


def tiers(items, points, *leasts):
    return tuple(Total(Score("S", items, points), least) for least in leasts)


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ((A, And((A, B)), C), (A, C)),
        ((A, NOT_A, B), (A,)),
        ((A, And((NOT_A, B))), (A, B)),
        ((A, And((B, Or((A, And((C, D))))))), (A, And((B, C, D)))),
        ((A, AtLeast(2, (A, B, C))), (A, And((B, C)))),
        (tiers((A, B, A, C), (2, 1, 1, 2), 5, 3), tiers((A, B, C), (3, 1, 2), 5, 3)),
        (
            (A, *tiers((NOT_A, B, C, D), (5, 1, 2, -1), 8, 6)),
            (A, *tiers((B, C, D), (1, 2, -1), 3, 1)),
        ),
        (tiers((A, B, C, D), (4, 4, 4, 1), 12, 4), tiers((A, B, C), (4, 4, 4), 12, 4)),
    ],
)
def test_idle_parts_go_unless_they_are_locked(given, left):
    assert without_idle(given, Truth(ROWS), ()) == left
    assert without_idle(left, Truth(ROWS), ()) == left
    assert without_idle(given, Truth(ROWS), given) == given


def test_one_row_of_a_large_table_is_effect_enough():
    x = np.random.default_rng(0).integers(2, size=(100_000, 4)).astype(float)
    x[:, 1] = 0
    assert without_idle((Or((A, B)),), Truth(Frame(ROWS.attributes, x)), ()) == (A,)
    x[1] = 0, 1, 0, 0
    assert without_idle((Or((A, B)),), Truth(Frame(ROWS.attributes, x)), ()) == (Or((A, B)),)
