"""Columns of numbers or dates that were read as text or labels, and so have lost their order."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from .kinds import ISO_TIME
from .labels import NUMERAL

_SIGN = r"[-+−(]?"
_UNIT = r"(?:[$€£¥₹%]|[A-Z]{3})?"
_NUMBER = rf"{_SIGN}[$€£¥₹]?\s?{_SIGN}\d[\d.,'’\s]*{_UNIT}\)?"
_MONTH = r"[^\W\d]{3,10}\.?"
_DAY = r"\d{1,2}(?:\.|st|nd|rd|th)?"
_YEAR = r"(?:\d\d){1,2}"
_DATES = (
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?",
    rf"\d\d?[-/.] ?\d\d?[-/.] ?{_YEAR}",
    r"\d\d?[-/.](?:19|20)\d\d|(?:19|20)\d\d/[01]?\d",
    rf"{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY},?[-/ ]{_YEAR}",
    rf"\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?",
    r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[-/ ]\d{1,4}",
    r"\d\d?[-/ ](?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*",
)
_CLOCK = r"\d\d?:\d\d[\d:.+\- ]*[A-Za-z ]{0,6}"
_DATE = rf"(?:{_MONTH},? )?(?:{'|'.join(_DATES)})(?:[ ,T]+{_CLOCK})?"
_FIGURE = re.compile(rf"{_NUMBER}|{_DATE}|{_CLOCK}")
_SAMPLE, _LONGEST = 100, 60
#: Fewer different figures than this lose nothing as labels.
_FEWEST = 4
_NAMED = 10


def notice(
    unused: Iterable[tuple[str, Sequence]], labelled: Iterable[tuple[str, Sequence]]
) -> str | None:
    """Names such columns, each with a cell that kept it from being read.

    `unused` are columns of text with their cells, and `labelled` are categorical ones with their
    labels.

    >>> print(notice([], [("paid", ["1,5", "2,5", "3", "4,25"]), ("colour", ["red", "blue"])]))
    Read as labels, not as numbers or dates: 'paid' (which holds '1,5'). Write numbers as 1234.5, \
dates as 2020-12-31, and blanks as empty cells.
    """
    sentences = []
    for start, columns in (
        ("Read as text, and so not used", unused),
        ("Read as labels, not as numbers or dates", labelled),
    ):
        found = [
            f"'{name}' (which holds '{cell[:_LONGEST]}')"
            for name, cells in columns
            if (cell := _culprit(cells))
        ]
        more = f", and {len(found) - _NAMED:,} more" if len(found) > _NAMED else ""
        if found:
            sentences.append(f"{start}: {', '.join(found[:_NAMED])}{more}.")
    advice = "Write numbers as 1234.5, dates as 2020-12-31, and blanks as empty cells."
    return " ".join([*sentences, advice]) if sentences else None


def _culprit(cells: Sequence[Any]) -> str | None:
    if len(cells) < _FEWEST:
        return None
    spread = cells[:: len(cells) // _SAMPLE + 1]
    sample = {cell.strip() for cell in spread if isinstance(cell, str) and cell}
    n_figures = sum(len(cell) <= _LONGEST and bool(_FIGURE.fullmatch(cell)) for cell in sample)
    if n_figures < max(_FEWEST, 0.8 * len(sample)):
        return None
    # Plain numbers or dates throughout are text by the user's choice, as identifiers are.
    plain = ISO_TIME if any(map(ISO_TIME.fullmatch, sample)) else NUMERAL
    texts = (cell for cell in cells if isinstance(cell, str) and cell and not cell.isdecimal())
    return next((cell for cell in texts if not plain.fullmatch(cell)), None)
