"""What a label says, however a file's reader happened to spell it."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from ...formats.writing.columns import BLANKS

NUMERAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)

_TRUTHS = {"false": Decimal(0), "true": Decimal(1)}
_STAND_IN = re.compile(r"<(label|numeral) \d+>")


def sense(label: str) -> Decimal | str:
    """One value for all spellings of a number, a truth or a text: padded, or with loose accents.

    >>> sense("TRUE") == sense("1.0") == sense(" 01"), sense(" red")
    (True, 'red')
    """
    label = unicodedata.normalize("NFC", label.strip())
    return Decimal(label) if NUMERAL.fullmatch(label) else _TRUTHS.get(label.lower(), label)


def is_blank(label: str) -> bool:
    """Whether Orange would read a cell with this text as missing."""
    return label.strip() in BLANKS


def is_numeral(label: str) -> bool:
    """Whether it is, or stands in for, a label that a table may hold as a number."""
    return isinstance(sense(label), Decimal) or label.startswith("<numeral ")


def stand_in(label: str, number: int) -> str:
    """What a stored model has in the place of a label that it does not need."""
    return f"<{'numeral' if is_numeral(label) else 'label'} {number}>"


def is_stand_in(label: str) -> bool:
    return label.startswith("<") and bool(_STAND_IN.fullmatch(label))


def respelled(found: Iterable[str], known: Iterable[str]) -> list[str | None]:
    """Each label as it is spelled among the known ones, if just one fits, or None for a blank.

    >>> respelled(["true", "?", "maybe "], ["FALSE", "TRUE"])
    ['TRUE', None, 'maybe']
    """
    exact = set(known)
    spellings: dict[Decimal | str, str | None] = {}
    for label in exact:
        key = sense(label)
        spellings[key] = None if key in spellings else label

    def spelled(label: str) -> str | None:
        if label in exact:
            return label
        own = spellings.get(sense(label))
        return None if own is None and is_blank(label) else own or label.strip()

    return [*map(spelled, found)]
