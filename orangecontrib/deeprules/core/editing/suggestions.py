"""The best next conditions at a node."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...logic.conditions import Condition, Missing, OneOf, Range
from ...logic.evaluate import Truth, Typical, label_numbers
from ...logic.formula import columns
from ...logic.frame import Attribute
from ...logic.rules import DecisionList
from ...logic.text import condition_text
from ...logic.typical import typical_values
from ...search.examples import Examples
from ...search.scales import Scale
from ...search.thresholds import gaps_of
from ..outline import Node
from .steps import Stakes, Step, stakes_at

MOST_SUGGESTIONS = 8
#: Sums of weights are not exact, so less than this is no gain.
_NOTHING = 1e-6


class Suggestion(NamedTuple):
    text: str
    #: On the rows given, in the `unit` that `stakes_at` explains.
    gain: float
    unit: str
    rules: DecisionList


class _Found(NamedTuple):
    gain: float
    step: Step
    condition: Condition


def suggestions(
    rules: DecisionList,
    node: Node,
    examples: Examples,
    poll: Callable[[], None] = lambda: None,
    write: Callable[[Condition], str] = condition_text,
) -> list[Suggestion]:
    """Each column's best edit, if it gains anything, best first. Raising from `poll` cancels."""
    all_stakes, unit = stakes_at(rules, node, examples)
    if not all_stakes:
        return []
    rows = np.flatnonzero(np.any([each.if_true for each in all_stakes], axis=0))
    all_stakes = [each._replace(if_true=each.if_true[rows]) for each in all_stakes]
    # A condition that does no better than TRUE or FALSE would only hide a part that should go.
    least = {step: max(0, base, base + gains.sum()) + _NOTHING for step, base, gains in all_stakes}
    used = set(columns(*rules.formulas))

    def typical(name: str) -> Typical:
        """A column that the rules use keeps its meaning of blanks."""
        new = () if name in used else typical_values(examples.frame, [name], examples.weights)
        return (*rules.typical, *new)

    best = []
    for attribute in examples.frame.attributes:
        poll()
        given = examples.frame.column(attribute.name)[rows]
        is_blank = np.isnan(given)
        values = given
        if is_blank.any():
            values = Truth(examples.frame, typical(attribute.name)).column(attribute.name)[rows]
        tests = _numbers if attribute.labels is None else _labels
        found = [*tests(attribute, values, all_stakes), *_blanks(attribute, is_blank, all_stakes)]
        best += sorted((each for each in found if each.gain > least[each.step]), key=_rank)[:1]
    return [
        Suggestion(
            step.wording.replace("{}", write(condition), 1),
            float(gain),
            unit,
            replace(step.apply(condition), typical=typical(condition.column)),
        )
        for gain, step, condition in sorted(best, key=_rank)[:MOST_SUGGESTIONS]
    ]


def _rank(found: _Found) -> int:
    return -round(found.gain / _NOTHING)


def _numbers(
    attribute: Attribute, values: np.ndarray, all_stakes: list[Stakes]
) -> Iterator[_Found]:
    order, ordered, gaps = gaps_of(values)
    if not len(gaps):
        return
    name, is_time = attribute.name, attribute.is_time
    scale = Scale.of(ordered, "time" if is_time else "number")
    for step, base, if_true in all_stakes:
        running = if_true[order].cumsum()
        for is_above, gains in ((True, running[-1] - running[gaps]), (False, running[gaps])):
            gap = gaps[[gains.argmax()]]
            cut = scale.side(scale.cuts(ordered[gap], ordered[gap + 1]).item(), is_above)
            low, high = (cut, None) if is_above else (None, cut)
            yield _Found(base + gains.max(), step, Range(name, low, high, is_time))


def _labels(attribute: Attribute, values: np.ndarray, all_stakes: list[Stakes]) -> Iterator[_Found]:
    if not (labels := attribute.labels):
        return
    codes = label_numbers(values, labels)
    for step, base, if_true in all_stakes:
        sums = np.bincount(codes, if_true, len(labels) + 2)
        equal = sums[: len(labels)]
        for negated, gains in ((False, equal), (True, sums[:-1].sum() - equal)):
            condition = OneOf(attribute.name, (labels[gains.argmax()],), negated)
            yield _Found(base + gains.max(), step, condition)


def _blanks(
    attribute: Attribute, is_blank: np.ndarray, all_stakes: list[Stakes]
) -> Iterator[_Found]:
    for step, base, if_true in all_stakes if is_blank.any() else ():
        for negated in (False, True):
            gain = base + if_true[is_blank != negated].sum()
            yield _Found(gain, step, Missing(attribute.name, negated))
