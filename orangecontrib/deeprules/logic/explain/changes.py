"""The fewest changes to a row's values that give another class.

Columns are decided one at a time: each keeps its value, or takes one of the few that conditions can
tell apart. A bound on the changes still needed orders the drafts, and proves an answer the least.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ..frame import Attribute, Frame
from ..rules import DecisionList
from ..text import label_text, name_text, value_text
from .choices import Choices
from .escape import Escape
from .trials import Trials

#: The work that a search may do, in parts of formulas looked at. It takes about a second.
MOST_WORK = 1_000_000
# What it may spend on nearer values, once no fewer changes can do.
_WORK_ON_NEARNESS = 100_000


class Change(NamedTuple):
    column: str
    #: A label, a number, a time in seconds since 1970, or None for a blank.
    old: float | str | None
    new: float | str | None
    #: The class that the row gets with this change and the others of its `Changes`.
    label: str
    text: str

    def __str__(self) -> str:
        return self.text


class Changes(tuple[Change, ...]):
    """Changes to be made together. There are none if no other class was reached."""

    #: False if the search ran out of work: fewer changes may do or, if there are none, some may.
    is_fewest = True

    @property
    def label(self) -> str | None:
        """The class that is reached."""
        return self[0].label if self else None

    @property
    def heading(self) -> str:
        if self.label is None:
            if self.is_fewest:
                return "No change of its values gives another class."
            return "The model is too large to search in full, and no change was found."
        number = f"{len(self):,} change{'' if len(self) == 1 else 's'}"
        doubt = "" if self.is_fewest else " (fewer may do: the model is too large to be sure)"
        return f"It would be {label_text(self.label)} with {number}{doubt}:"

    def __str__(self) -> str:
        return "\n".join([self.heading, *(f"    {change}" for change in self)])


def fewest_changes(
    rules: DecisionList, row: Frame, attributes: Sequence[Attribute] = (), remark: str = ""
) -> Changes:
    """For a dense frame of one row. Of equally few changes, small ones are preferred."""
    choices = Choices(rules, row, attributes)
    search = _Search(rules, choices)
    values, is_fewest = search.run()
    found = []
    if values is not None:
        label = rules.classes[rules.predict(choices.truth(values[None]))[0]]
        for column in choices.changed(values):
            old, new = float(choices.row[column]), float(values[column])
            found.append(_change(choices.attributes[column], old, new, label, remark))
    changes = Changes(found)
    changes.is_fewest = is_fewest
    return changes


def _change(attribute: Attribute, old: float, new: float, label: str, remark: str) -> Change:
    def read(code: float) -> tuple[float | str | None, str]:
        if math.isnan(code):
            return None, "missing"
        if attribute.labels is not None and code < 0:
            return None, "an unseen label"
        value = code if attribute.labels is None else attribute.labels[int(code)]
        return value, value_text(value, attribute.is_time)

    (before, before_text), (after, after_text) = read(old), read(new)
    text = f"{name_text(attribute.name)} from {before_text} to {after_text}{remark}"
    return Change(attribute.name, before, after, label, text)


class _Draft(NamedTuple):
    """A row of which some columns are decided."""

    values: np.ndarray
    decided: frozenset[int]
    #: The truth of each condition.
    holds: np.ndarray
    n_changes: int
    distance: float
    #: At least how many more changes it needs, and the column to decide next.
    lacks: float = 0
    column: int = -1

    @property
    def cost(self) -> tuple[float, float]:
        """No row that the draft leads to costs less."""
        return self.n_changes + self.lacks, self.distance


class _Search:
    def __init__(self, rules: DecisionList, choices: Choices) -> None:
        self._rules, self._choices = rules, choices
        self._outcome = int(rules.predict(choices.truth(choices.row[None]))[0])
        self._escape = Escape(rules, self._outcome, choices)
        self._best: _Draft | None = None
        self._work = 0

    def run(self) -> tuple[np.ndarray | None, bool]:
        """The changed row, if one is found, and whether no fewer changes do."""
        choices = self._choices
        start = self._judged(_Draft(choices.row, frozenset(), choices.holds, 0, 0.0))
        if start.lacks == math.inf:
            return None, choices.is_complete
        trials = Trials(self._rules, self._outcome, choices, self._escape.size)
        fewest = start.lacks
        if fewest == 1 and trials.can_try_singles:
            if (single := trials.single()) is not None:
                return single, True
            fewest = 2
        # First any answer, by going for the nearest goal or else by chance, and then the best one.
        left = self._explore(start, lambda draft: (draft.lacks, *draft.cost), is_first_enough=True)
        if left and self._best is None and (values := trials.sampled()) is not None:
            n_changes = len(choices.changed(values))
            self._best = start._replace(
                values=values, n_changes=n_changes, lacks=0, distance=math.inf
            )
        left = self._explore(start, lambda draft: (draft.cost[0], draft.lacks, draft.distance))
        if self._best is None:
            return None, not left and choices.is_complete
        is_fewest = self._best.n_changes <= fewest
        is_fewest |= choices.is_complete and all(self._cannot_save(draft) for draft in left)
        return self._best.values, is_fewest

    def _explore(
        self, start: _Draft, rank: Callable[[_Draft], tuple], is_first_enough: bool = False
    ) -> list[_Draft]:
        """Follow the drafts of least `rank`. Gives those that were left for want of work."""
        limit, numbers = self._work + MOST_WORK // 2, count()
        waiting = [(rank(start), next(numbers), start)]
        while waiting and not (is_first_enough and self._best):
            draft = heapq.heappop(waiting)[2]
            if self._cannot_save(draft):
                limit = min(limit, self._work + _WORK_ON_NEARNESS)
            for follower in self._followers(draft) if self._is_promising(draft) else ():
                if self._is_promising(follower) and follower.lacks:
                    heapq.heappush(waiting, (rank(follower), next(numbers), follower))
                elif self._is_promising(follower):
                    self._best = follower
                if self._work >= limit:
                    return [draft, *(each for _, _, each in waiting)]
        return [draft for _, _, draft in waiting]

    def _is_promising(self, draft: _Draft) -> bool:
        return draft.cost < (self._best.cost if self._best else (math.inf, 0))

    def _cannot_save(self, draft: _Draft) -> bool:
        return self._best is not None and draft.cost[0] >= self._best.n_changes

    def _followers(self, draft: _Draft) -> Iterator[_Draft]:
        column, decided = draft.column, draft.decided | {draft.column}
        options = self._choices.options(column, draft.values, decided)
        self._work += 100 + options.holds.size // 10
        for value, distance, own in zip(*options, strict=True):
            values, holds = draft.values.copy(), draft.holds.copy()
            values[column], holds[self._choices.tests_of[column]] = value, own
            changed = _Draft(values, decided, holds, draft.n_changes + 1, draft.distance + distance)
            yield self._judged(changed)
        yield self._judged(draft._replace(decided=decided))

    def _judged(self, draft: _Draft) -> _Draft:
        self._work += self._escape.size
        lacks, column = self._escape.bound(draft.holds.tolist(), draft.decided)
        return draft._replace(lacks=lacks, column=column)
