"""Scores, tiers of risk and goals."""

from typing import NamedTuple


class ScoreTuning(NamedTuple):
    pass
