"""Columns of numbers or dates that Orange read as text, and that a learner therefore never sees."""

import re

import numpy as np
from Orange.data import Table

_FIGURES = re.compile(r"\W{0,3}\d[\d\W]*")
_PLAIN_NUMBER = re.compile(r"[-+]?\d*\.?\d*(e[-+]?\d+)?", re.IGNORECASE)
_SAMPLE_ROWS = 100


def misread_notice(data: Table) -> str | None:
    """A message that names such columns, each with a cell that kept it from being read."""
    found = []
    for column in data.domain.metas:
        if column.is_string and (cell := _culprit(data.get_column(column))):
            found.append(f"'{column.name}' (which holds '{cell}')")
    if not found:
        return None
    return (
        f"Read as text, and so not used: {', '.join(found)}. "
        "Orange reads numbers such as 1234.5, and dates such as 2020-12-31."
    )


def _culprit(cells: np.ndarray) -> str | None:
    sample = [cell for cell in cells[:_SAMPLE_ROWS] if isinstance(cell, str) and cell]
    if sum(bool(_FIGURES.fullmatch(cell)) for cell in sample) <= 0.8 * len(sample):
        return None
    # Plain numbers throughout are text by the user's choice, as identifiers are.
    texts = (cell for cell in cells if isinstance(cell, str) and not cell.isdecimal())
    return next((cell for cell in texts if not _PLAIN_NUMBER.fullmatch(cell)), None)
