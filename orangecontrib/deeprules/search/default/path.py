"""Models of rising size, for a frontier."""

from collections.abc import Sequence
from dataclasses import replace

from ...logic.history import Report
from ...logic.rules import DecisionList
from ..examples import Examples
from .learn import learn
from .settings import Settings


def learn_path(
    examples: Examples, settings: Settings, sizes: Sequence[int], report: Report
) -> list[DecisionList]:
    """For each of the rising `sizes`, the best model within it at `simplicity=1`."""
    return [
        learn(examples, replace(settings, max_conditions=size, simplicity=1), report)
        for size in sizes
    ]
