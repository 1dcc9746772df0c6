"""Candidate conditions, and their thresholds."""

from typing import NamedTuple


class ConditionTuning(NamedTuple):
    pass
