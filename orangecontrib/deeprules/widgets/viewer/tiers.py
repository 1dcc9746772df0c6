"""Tiers: the branches that only compare a score with numbers, and the totals that each takes."""

from collections.abc import Iterable

from ...core.outline import Outline, Section
from ...logic.formula import Score, Total

#: The least and the most of some totals.
Span = tuple[int, int]


def span_of(points: Iterable[int]) -> Span:
    """What items with these points can add up to."""
    listed = list(points)
    return sum(min(each, 0) for each in listed), sum(max(each, 0) for each in listed)


def tier_score(outline: Outline, section: Section) -> Score | None:
    """The score that a branch is a tier of. The default branch goes with the one before it."""
    formulas = outline.rules.formulas
    if section.branch is None or not formulas:
        return None
    formula = formulas[min(section.position, len(formulas) - 1)]
    return formula.score if isinstance(formula, Total) else None


def tier_spans(outline: Outline) -> dict[Section, list[Span]]:
    """A tier takes those of its totals that earlier tiers have left."""
    left = {score: [span_of(score.points)] for score in outline.scores}
    spans = {}
    for section in outline.branches:
        if (score := tier_score(outline, section)) is None:
            continue
        lowest, highest = least, most = span_of(score.points)
        if section.root and isinstance(total := section.root.formula, Total):
            least = least if total.least is None else total.least
            most = most if total.most is None else total.most
        spans[section] = _within(left[score], least, most)
        left[score] = _within(left[score], lowest, least - 1) + _within(
            left[score], most + 1, highest
        )
    return spans


def _within(spans: list[Span], least: int, most: int) -> list[Span]:
    cut = ((max(low, least), min(high, most)) for low, high in spans)
    return [(low, high) for low, high in cut if low <= high]


def spans_text(spans: list[Span]) -> str:
    """
    >>> spans_text([(-2, 3)]), spans_text([(1, 1)]), spans_text([(0, 0), (4, 5)])
    ('−2 to 3 points', '1 point', '0 or 4 to 5 points')
    """
    if not spans:
        return "no total is left"
    ranges = (f"{low}" if low == high else f"{low} to {high}" for low, high in spans)
    return signed(" or ".join(ranges)) + (" point" if spans == [(1, 1)] else " points")


def signed(text: object) -> str:
    """With a minus that is as wide as a plus."""
    return str(text).replace("-", "−")
