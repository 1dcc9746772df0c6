"""A decision list as the formula of one cell of a spreadsheet."""

from collections.abc import Sequence

from ..logic.frame import Attribute
from ..logic.rules import DecisionList


def to_spreadsheet(
    rules: DecisionList,
    attributes: Sequence[Attribute],
    header: Sequence[str],
    row: int = 2,
    probability_of: str | None = None,
    score: str | bool | None = None,
    branch: bool = False,
) -> str:
    raise NotImplementedError
