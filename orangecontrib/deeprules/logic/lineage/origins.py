"""Which of the user's columns each of a model's columns stands for."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from .column import Column


def traceable(
    columns: Sequence[Column], first: Iterable[str] = (), compared: Collection[str] = ()
) -> dict[str, Column]:
    """The columns by name, each cut off from its origin if it cannot be restated there.

    One name must not stand for two origins: the columns named `first` get theirs first. Those that
    are `compared` with another must also keep their origins' numbers.
    """
    found = {column.name: column for column in columns}
    derived = [column for column in columns if column.source]
    if not derived:
        return found
    for name in incomparable(columns).intersection(compared):
        found[name] = _cut_off(found[name])
    origins: dict[str, tuple] = {}
    for names in (list(first), list(found)):
        for column in sorted(map(found.__getitem__, names), key=lambda each: len(each.lineage)):
            origin = column.origin
            key = origin.labels is None, origin.attribute.is_time, origin.computation
            if origins.setdefault(origin.name, key) != key and column.source:
                found[column.name] = _cut_off(column)
    return found


def _cut_off(column: Column) -> Column:
    return replace(column, source=None, step=None, computation=column)


def incomparable(columns: Sequence[Column]) -> frozenset[str]:
    """Numeric columns whose differences and ratios are not those of their origins."""
    derived = [column for column in columns if column.source and column.labels is None]
    if not derived:
        return frozenset()
    # Two copies of one column may fill in its blanks differently.
    copies = Counter(column.origin.name for column in columns if column.is_all_numbers)
    return frozenset(
        column.name
        for column in derived
        if column.scalings or not column.is_all_numbers or copies[column.origin.name] > 1
    )


def origins_of(columns: Iterable[Column]) -> list[Column]:
    """Each once, in order."""
    return list({column.origin.name: column.origin for column in columns}.values())
