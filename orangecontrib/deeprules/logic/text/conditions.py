"""One condition as text."""

from collections.abc import Callable
from functools import partial

from ..conditions import (
    Comparison,
    Condition,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from ..formula import Total
from .words import bound, duration_text, label_text, name_text, number_text


def condition_text(condition: Condition) -> str:
    """
    >>> condition_text(Range("vessels", just_under(1)))
    'vessels ≥ 1'
    >>> condition_text(Comparison("closed", "opened", high=180 * 86400, is_time=True))
    'closed − opened ≤ 180 days'
    """
    name = name_text(condition.column)
    match condition:
        case OneOf(_, (label,), negated):
            return f"{name} {'≠' if negated else '='} {label_text(label)}"
        case OneOf(_, labels, negated):
            listed = ", ".join(map(label_text, labels))
            return f"{name} {'not in' if negated else 'in'} {{{listed}}}"
        case Range(is_time=is_time):
            return _sides_text(condition, name, partial(number_text, is_time=is_time))
        case LabelRange(_, _, first, last):
            ends = (None if end is None else label_text(end) for end in (first, last))
            return _closed_text(name, *ends)
        case Missing(_, negated):
            return f"{name} is {'known' if negated else 'missing'}"
        case SameLabel(_, other, negated):
            return f"{name} {'≠' if negated else '='} {name_text(other)}"
        case Comparison(_, other, low, high, is_ratio, is_time):
            sides = {bound(side)[0] for side in (low, high) if side is not None}
            if not is_ratio and sides == {0}:
                return _sides_text(condition, name, lambda _: name_text(other))
            write = duration_text if is_time and not is_ratio else number_text
            return _sides_text(condition, quantity_text(condition), write)


def quantity_text(condition: Range | Comparison) -> str:
    """What a condition compares with its sides: a column, a difference or a ratio."""
    sign = " / " if isinstance(condition, Comparison) and condition.is_ratio else " − "
    return sign.join(map(name_text, condition.columns))


def total_text(total: Total) -> str:
    """A score against its numbers, such as `Risk ≥ 7`."""
    ends = (None if end is None else str(end) for end in (total.least, total.most))
    return _closed_text(name_text(total.score.name), *ends)


def range_text(
    condition: Range | Comparison,
    name: str,
    write: Callable[[float], str],
    at_most: str = "≤",
    at_least: str = "≥",
) -> str:
    """A chain of comparisons, with numbers and signs as a language writes them."""
    text = name
    if condition.high is not None:
        high, strict = bound(condition.high)
        text += f" {'<' if strict else at_most} {write(high)}"
    if condition.low is None:
        return text
    low, strict = bound(condition.low)
    if condition.high is None:
        return f"{text} {at_least if strict else '>'} {write(low)}"
    return f"{write(low)} {at_most if strict else '<'} {text}"


def _sides_text(condition: Range | Comparison, name: str, write: Callable[[float], str]) -> str:
    if condition.high is not None and condition.low == just_under(condition.high):
        return f"{name} = {write(condition.high)}"
    return range_text(condition, name, write)


def _closed_text(name: str, first: str | None, last: str | None) -> str:
    if first is None or last is None:
        return f"{name} ≤ {last}" if first is None else f"{name} ≥ {first}"
    return f"{name} = {first}" if first == last else f"{first} ≤ {name} ≤ {last}"
