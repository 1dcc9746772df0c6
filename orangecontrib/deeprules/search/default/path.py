"""Models of rising size, for a frontier."""

from collections.abc import Sequence
from dataclasses import replace

from ...logic.history import Report
from ...logic.rules import DecisionList
from ..examples import Examples
from .learn import learn_within
from .settings import Settings


def learn_path(
    examples: Examples, settings: Settings, sizes: Sequence[int], report: Report
) -> list[DecisionList]:
    """For each size, the model that `learn` gives with that `max_conditions` and `simplicity=1`.

    One search serves them all.
    """
    return learn_within(examples, replace(settings, simplicity=1), sizes, report)
