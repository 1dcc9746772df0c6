"""A node's thresholds on the scale of what it measures."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...logic.conditions import Comparison, LabelRange, Range, just_under
from ...logic.formula import Formula, Total
from ...logic.parse import values
from ...logic.parse.errors import Slip
from ...logic.parse.names import Choices
from ...logic.parse.tokens import Token
from ...logic.text import bound, duration_text, label_text, name_text, number_text, quantity_text
from ..outline import Node

Measured = Range | Comparison | Total | LabelRange


class Side(NamedTuple):
    """A threshold as it is printed."""

    value: float
    is_lower: bool
    #: Whether the value itself satisfies it.
    is_included: bool


def has_threshold(node: Node) -> bool:
    return isinstance(node.formula, Measured) and not node.is_outcome


def sides(formula: Measured) -> list[Side]:
    """The lower side first. The two sides of `x = 5` have one value."""
    if isinstance(formula, Range | Comparison):
        ends = ((formula.low, True), (formula.high, False))
        bounds = [(*bound(end), is_lower) for end, is_lower in ends if end is not None]
        return [Side(value, is_lower, is_under == is_lower) for value, is_under, is_lower in bounds]
    if isinstance(formula, Total):
        numbers = formula.least, formula.most
    else:
        first, last = (
            None if end is None else formula.order.index(end)
            for end in (formula.first, formula.last)
        )
        numbers = first, last
    return [Side(float(n), not index, True) for index, n in enumerate(numbers) if n is not None]


def moved(formula: Measured, side: Side, value: float) -> Formula:
    """The same test with one threshold elsewhere. Its sign stays, so the value prints as given.

    >>> from orangecontrib.deeprules.logic.text import formula_text
    >>> adult = Range("age", just_under(18))
    >>> formula_text(moved(adult, sides(adult)[0], 21))
    'age ≥ 21'
    """
    old = sides(formula)
    is_point = len(old) == 2 and old[0].value == old[1].value
    new = [each._replace(value=value) if is_point or each == side else each for each in old]
    if new[0].value > new[-1].value:
        raise ValueError("The lower threshold cannot pass the upper one.")
    low, high = (
        next((s for s in new if s.is_lower == is_lower), None) for is_lower in (True, False)
    )
    if isinstance(formula, Total):
        if not math.isfinite(value):
            raise ValueError("No score comes near this number.")
        return replace(
            formula, least=low and math.ceil(low.value), most=high and int(high.value // 1)
        )
    if isinstance(formula, LabelRange):
        first, last = (end and formula.order[int(end.value)] for end in (low, high))
        return replace(formula, first=first, last=last)
    return replace(formula, low=low and _stored(low), high=high and _stored(high))


def _stored(side: Side) -> float:
    return just_under(side.value) if side.is_included == side.is_lower else side.value


def scale_name(formula: Measured) -> str:
    if isinstance(formula, Range | Comparison):
        return quantity_text(formula)
    return name_text(formula.score.name if isinstance(formula, Total) else formula.column)


def value_writer(formula: Measured) -> Callable[[float], str]:
    if isinstance(formula, LabelRange):
        return lambda position: label_text(formula.order[int(position)])
    if isinstance(formula, Comparison) and formula.is_time:
        return duration_text
    return partial(number_text, is_time=isinstance(formula, Range) and formula.is_time)


def typed_value(formula: Measured, text: str) -> float:
    """The reverse of `value_writer`. Raises a ValueError that says what is wrong with the text."""
    term = Token("TERM", text.strip(), 0, len(text))
    try:
        if not isinstance(formula, LabelRange):
            return values.number(term) if isinstance(formula, Total) else values.side(formula, term)
        labels = Choices(formula.order, label_text)
        if (label := labels.find(term)) is None:
            raise term.slip(f"There is no such label.{labels.hint(term)}")
        return formula.order.index(label)
    except Slip as slip:
        raise ValueError(slip.reason) from None
