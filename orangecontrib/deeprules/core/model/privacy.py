"""Keeping the labels that prediction does not need out of stored models."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import count

from ...logic.cells import mentioned_labels
from ...logic.conditions import Condition, SameLabel
from ...logic.formula import conditions
from ...logic.history import Generation, Ranked
from ...logic.lineage.column import Column
from ...logic.lineage.steps import Indicator
from ...logic.rules import DecisionList
from ..data.labels import is_blank, is_numeral, is_stand_in, sense, stand_in
from .content import ModelContent


class Withholding:
    """Puts stand-ins in the place of a model's labels, so that the others keep their codes."""

    def __init__(self, model: ModelContent) -> None:
        self._model = model
        #: For each origin in use, what its needed labels say.
        self._senses: dict[str, set] = {}
        #: The origins that keep all their labels, and the names of all columns in use.
        self._compared: set[str] = set()
        self._used: set[str] = set()
        for rules, columns in (model.rules, model.used_columns), (model.restated, model.origins):
            origins = {column.name: column.origin.name for column in columns}
            self._used.update(origins)
            self._senses = {name: set() for name in origins.values()} | self._senses
            for name, label in _needed(rules):
                if name in origins:
                    self._senses[origins[name]].add(sense(label))
            pairs = (c for c in conditions(*rules.all_formulas) if isinstance(c, SameLabel))
            self._compared.update(origins[name] for pair in pairs for name in pair.columns)
        self._stand_ins: dict[str, dict[str, str]] = defaultdict(dict)
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        # Holding each column keeps its `id` from being used again.
        self._done: dict[int, tuple[Column, Column]] = {}

    def column(self, column: Column) -> Column:
        """The column as it is stored: itself, if it has nothing to withhold."""
        if column.source or not column.labels:
            return self._whole_column(column)
        labels = _trimmed(self._labels(column)) if column.name in self._senses else ()
        if labels == column.labels:
            return column
        return replace(column, attribute=column.attribute._replace(labels=labels), native=None)

    def history(self) -> tuple[Generation, ...]:
        """Without those of each generation's best formulas that name a withheld label."""
        by_name = {column.name: column for column in self._model.columns}

        @cache
        def is_open(condition: Condition) -> bool:
            column = by_name[condition.column]
            is_named = self._whole_column(column).name == column.name
            return is_named and all(self._is_kept(column, x) for x in mentioned_labels([condition]))

        def kept(best: tuple[Ranked, ...]) -> tuple[Ranked, ...]:
            return tuple(each for each in best if all(map(is_open, conditions(each.formula))))

        return tuple(each._replace(best=kept(each.best)) for each in self._model.history)

    def _whole_column(self, column: Column) -> Column:
        """With an entry for each code, as the steps that derive other columns need."""
        if id(column) not in self._done:
            self._done[id(column)] = column, self._withheld(column)
        return self._done[id(column)][1]

    def _withheld(self, column: Column) -> Column:
        if column.origin.labels is None:
            return column
        source = column.source and self._whole_column(column.source)
        labels = column.labels and self._labels(column)
        name = column.name
        if source and column.source and name not in self._used:
            # Orange names an indicator after its label.
            if name == column.source.name:
                name = source.name
            elif isinstance(column.step, Indicator) and source.labels:
                name = f"{source.name}={source.labels[int(column.step.value) % len(source.labels)]}"
        attribute = column.attribute._replace(name=name, labels=labels)
        if attribute == column.attribute and source is column.source:
            return column
        return replace(column, attribute=attribute, source=source, native=None)

    def _is_kept(self, column: Column, label: str) -> bool:
        origin = column.origin
        if origin.labels is None or origin.name in self._compared or is_stand_in(label):
            return True
        # Without its own entry, another spelling would be read as the needed label or as a blank,
        # and SQL would take a cell that holds the column's name for a sign that it is absent.
        senses = self._senses.get(origin.name)
        is_special = is_blank(label) or label == origin.name
        return senses is not None and (sense(label) in senses or is_special)

    def _labels(self, column: Column) -> tuple[str, ...]:
        """One label has one stand-in in all columns of an origin."""
        labels, known = column.labels or (), self._stand_ins[column.origin.name]
        present = {*labels}
        for label in labels:
            if label not in known and not self._is_kept(column, label):
                fresh = (stand_in(label, number) for number in self._numbers[column.origin.name])
                known[label] = next(each for each in fresh if each not in present)
        return tuple(known.get(label, label) for label in labels)


def _needed(rules: DecisionList) -> Iterator[tuple[str, str]]:
    for condition in conditions(*rules.all_formulas):
        yield from ((condition.column, label) for label in mentioned_labels([condition]))
    yield from ((name, value) for name, value in rules.typical if isinstance(value, str))


def _trimmed(labels: tuple[str, ...]) -> tuple[str, ...]:
    """Of the stand-ins at the end, one of each kind is enough: a code beyond them is unseen."""
    end = len(labels)
    while end and is_stand_in(labels[end - 1]):
        end -= 1
    kinds = {is_numeral(label): label for label in reversed(labels[end:])}
    return labels[:end] + tuple(label for label in labels[end:] if label in kinds.values())
