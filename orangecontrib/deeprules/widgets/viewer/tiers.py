"""Tiers: the branches that only compare a score with numbers, and the totals that each takes."""

import math
from typing import NamedTuple

from ...core.outline import Outline, Section
from ...logic.formula import Score, Total

#: The least and the most of some totals. An open end is infinite.
Span = tuple[float, float]


class Tier(NamedTuple):
    score: Score
    #: Those of its totals that earlier tiers have left.
    spans: list[Span]

    @property
    def text(self) -> str:
        """
        >>> Tier(Score("Risk", (), ()), [(-math.inf, -1), (1, 1), (3, 5)]).text
        '−1 or fewer, 1, 3 to 5 points'
        """
        if not self.spans:
            return "no total is left"
        unit = " point" if self.spans == [(1, 1)] else " points"
        return signed(", ".join(_span_text(*span) for span in self.spans)) + unit


def _span_text(least: float, most: float) -> str:
    if most == math.inf:
        return f"{least} or more"
    if least == -math.inf:
        return f"{most} or fewer"
    return f"{least}" if least == most else f"{least} to {most}"


def find_tiers(outline: Outline) -> dict[Section, Tier]:
    """The default branch is a tier if the branch before it is."""
    left = {score: [(-math.inf, math.inf)] for score in outline.scores}
    formulas, tiers = outline.rules.formulas, {}
    for section, total in zip(outline.branches, (*formulas, *formulas[-1:]), strict=False):
        if not isinstance(total, Total):
            continue
        spans = left[total.score]
        least = total.least if section.root and total.least is not None else -math.inf
        most = total.most if section.root and total.most is not None else math.inf
        tiers[section] = Tier(total.score, _within(spans, least, most))
        left[total.score] = _within(spans, -math.inf, least - 1) + _within(
            spans, most + 1, math.inf
        )
    return tiers


def _within(spans: list[Span], least: float, most: float) -> list[Span]:
    cut = ((max(low, least), min(high, most)) for low, high in spans)
    return [(low, high) for low, high in cut if low < high + 1]


def signed(text: object) -> str:
    """With a minus that is as wide as a plus."""
    return str(text).replace("-", "−")
