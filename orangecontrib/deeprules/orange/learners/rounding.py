"""Thresholds on scaled columns that are short in the units that the user knows."""

import numpy as np
from Orange.data import Domain
from Orange.preprocess.transformation import Normalizer

from ...logic.conditions import Condition, Range
from ...logic.formula import Formula
from ...logic.frame import Frame
from ...logic.rewrite.transform import substitute_rules
from ...logic.rules import DecisionList
from ...search.thresholds import short_threshold
from ..lineage.derived import lineage


def shorten_thresholds(rules: DecisionList, domain: Domain, frame: Frame) -> DecisionList:
    """Move thresholds within their gaps, so that no row of the frame changes sides."""

    def shorten(condition: Condition) -> Formula:
        if not isinstance(condition, Range):
            return condition
        chain = lineage(domain[condition.column])
        steps = [each.compute_value for each in chain[:-1]]
        scalings = [step for step in steps if isinstance(step, Normalizer)]
        if not scalings or any(each.is_discrete for each in chain):
            return condition
        values = frame.column(condition.column)
        low, high = (
            None if side is None else _shortened(side, values, scalings, chain[-1].is_time)
            for side in (condition.low, condition.high)
        )
        return Range(condition.column, low, high, condition.is_time)

    return substitute_rules(rules, shorten)


def _shortened(cut: float, values: np.ndarray, scalings: list[Normalizer], is_time: bool) -> float:
    gap = np.array(
        [values[values <= cut].max(initial=-np.inf), values[values > cut].min(initial=np.inf)]
    )
    ends = gap
    for step in scalings:
        ends = ends / step.factor + step.offset
    if not np.isfinite(ends).all():
        return cut
    # Scaling there and back leaves noise in the last digits.
    noise = max(*np.abs(ends), abs(scalings[-1].offset), 1e-290)
    below, above = (round(float(end), 12 - int(np.log10(noise))) + 0.0 for end in ends)
    if below >= above:
        return cut
    short = short_threshold(below, above, is_time)
    for step in reversed(scalings):
        short = (short - step.offset) * step.factor
    return float(short) if gap[0] <= short < gap[1] else cut
