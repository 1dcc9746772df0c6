"""One row's explanation, and its text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..conditions import Condition
from ..formula import Formula, Total, columns, distinct_nodes, parts, scores
from ..frame import Attribute, Frame
from ..rules import DecisionList
from ..text import (
    goal_text,
    label_text,
    name_text,
    outcome_text,
    points_text,
    probability_text,
    stated_class,
    total_text,
)
from .changes import Changes, fewest_changes
from .findings import Blank, Cell, Findings, Points, Reason, Source, verdict_line, with_values
from .proof import argue

# In an explanation's text, the values stand in a column after conditions of up to this length.
_ALIGNED = 44


@dataclass(frozen=True)
class Explanation:
    """Every row on which the `reasons` come out the same takes the same branch."""

    target: str
    #: The predicted class's number and label, and the row's estimate of it.
    outcome: int
    label: str
    probability: float
    #: The class whose rate the model's text states, and the row's estimate of that.
    risk: tuple[str, float]
    #: The position of the row's branch in the decision list.
    branch: int
    #: True conditions, and then false ones. Among each, those on one column stand together.
    reasons: tuple[Reason, ...]
    #: Conditions of the argument that follow from the reasons, as `x > 3` does from `x > 5`.
    implied: tuple[Reason, ...]
    #: The scores that the argument needs, added up, and the truth of their comparisons.
    points: tuple[Points, ...]
    totals: tuple[tuple[str, bool], ...]
    #: The missing values among those that the reasons and the points rest on.
    blanks: tuple[Blank, ...]
    #: If a goal chose the class, what the goal was.
    decision: str
    #: For each column that the model uses, the row's value as text.
    cells: dict[str, Cell] = field(repr=False, compare=False)
    #: The subformulas through which the reasons settle this branch and the earlier ones.
    steps: frozenset[Formula] = field(repr=False)
    _scored: frozenset[Formula] = field(repr=False)
    _find_changes: Callable[[], Changes] = field(repr=False, compare=False)

    @cached_property
    def changes(self) -> Changes:
        """The fewest changes to the row's values that together give another class."""
        return self._find_changes()

    @property
    def heading(self) -> str:
        """The class, and the estimate."""
        label, probability = self.risk
        named = "" if label == self.label else f"{label_text(label)}: "
        estimate = f"{named}est. {probability_text(probability)}"
        return f"{outcome_text(self.target, self.label)} ({estimate})"

    def unscored(self, reasons: tuple[Reason, ...]) -> list[Reason]:
        """Those that the sums of points do not already give."""
        return [reason for reason in reasons if reason.condition not in self._scored]

    def __str__(self) -> str:
        lines = [self.heading]
        for heading, body in self._paragraphs():
            if body:
                lines += [heading, *(f"    {line}" for line in body)]
        lines += [self.decision] if self.decision else []
        return "\n".join([*lines, str(self.changes)])

    def _paragraphs(self) -> Iterator[tuple[str, list[str]]]:
        reasons, implied = self.unscored(self.reasons), self.unscored(self.implied)
        items = [item for points in self.points for item in points.items]
        lengths = [len(each.text) for each in (*reasons, *implied)] + [len(i.text) for i in items]
        width = max((length for length in lengths if length <= _ALIGNED), default=0)

        def verdicts(found: list[Reason]) -> list[str]:
            return [verdict_line(each.holds, each.text, each.values, width) for each in found]

        totals = [verdict_line(holds, text) for text, holds in self.totals]
        yield "because", totals + verdicts(reasons)
        yield "and therefore", verdicts(implied)
        for name, total, own in self.points:
            terms = [
                f"[{'x' if item.holds else ' '}] {points_text(item.points):>2} if "
                + with_values(item.text, item.values, width)
                for item in own
            ]
            yield f"where {name_text(name)} adds up to {total}", terms
        yield "This rests on a blank:", [blank.text for blank in self.blanks]

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def explain(
    rules: DecisionList,
    row: Frame,
    target: str,
    attributes: Sequence[Attribute] = (),
    source: Source | None = None,
) -> Explanation:
    """Explain a frame's one row. `attributes` have the labels that the model was trained with.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> from orangecontrib.deeprules.logic.formula import ALWAYS, Score
    >>> from orangecontrib.deeprules.logic.rules import Branch
    >>> risk = Score("Risk", (Range("age", 60), Range("pulse", 90)), (2, 1))
    >>> branches = Branch(Total(risk, 2), 1, (0.3, 0.7)), Branch(ALWAYS, 0, (0.9, 0.1))
    >>> rules = DecisionList(("no", "yes"), branches, typical=(("pulse", 72),))
    >>> row = Frame([Attribute("age"), Attribute("pulse")], np.array([[63, np.nan]]))
    >>> print(explain(rules, row, "ill"))
    ill = "yes" (est. 70%)
    because
        true:  Risk ≥ 2
    where Risk adds up to 2
        [x] +2 if age > 60     (age = 63)
        [ ] +1 if pulse > 90   (pulse is missing, so 72)
    This rests on a blank:
        pulse is missing; its typical value, 72, stands in
    It would be "no" with 1 change:
        age from 63 to 60
    """
    found = Findings(rules, row, source)
    position = int(rules.route(found.truth)[0])
    branch, tried = rules.branches[position], rules.formulas[: position + 1]
    needed, implied, steps = argue(tried, found.truth)
    totals = [node for node in distinct_nodes(*tried) if isinstance(node, Total) and node in steps]
    summed = [score for score in scores(*tried) if any(each.score == score for each in totals)]
    items = [item for score in summed for item in score.items]
    # Of a run of tiers, the row's own and the one before it say all.
    passed = {total.score: total for total in totals if not found.holds(total)}
    totals = [
        each for each in totals if found.holds(each) or not _follows(each, passed[each.score])
    ]

    def reasons(conditions: list[Condition]) -> tuple[Reason, ...]:
        order = {name: index for index, name in enumerate(columns(*conditions))}
        worded = map(found.reason, conditions)
        return tuple(
            sorted(worded, key=lambda each: (not each.holds, order[each.condition.column]))
        )

    estimates, stated = rules.probabilities(found.truth)[0], stated_class(rules, branch)
    own_row = _copied(found.row, list(found.cells))
    return Explanation(
        target,
        branch.outcome,
        rules.classes[branch.outcome],
        float(estimates[branch.outcome]),
        (rules.classes[stated], float(estimates[stated])),
        position,
        reasons(needed),
        reasons(implied),
        tuple(map(found.points, summed)),
        tuple(sorted(((total_text(t), found.holds(t)) for t in totals), key=lambda t: not t[1])),
        found.blanks(*needed, *items),
        _decision(rules, branch.outcome, estimates),
        found.cells,
        steps,
        _only_in_scores(tried, items),
        partial(
            fewest_changes, found.rules, own_row, () if found.remark else attributes, found.remark
        ),
    )


def _follows(total: Total, other: Total) -> bool:
    """Whether a comparison must be false because another, of the same score, is."""
    if total.least is not None and other.least is not None:
        return total.least > other.least and other.most is None
    if total.most is not None and other.most is not None:
        return total.most < other.most and other.least is None
    return False


def _only_in_scores(formulas: tuple[Formula, ...], items: list[Formula]) -> frozenset[Formula]:
    outside = set(formulas)
    for node in reversed(distinct_nodes(*formulas)):
        if node in outside and not isinstance(node, Total):
            outside.update(parts(node))
    return frozenset(distinct_nodes(*items)) - outside


def _decision(rules: DecisionList, outcome: int, estimates: np.ndarray) -> str:
    goal = goal_text(rules)
    if estimates[outcome] >= estimates.max():
        return goal
    likeliest = label_text(rules.classes[estimates.argmax()])
    return f"This class is a decision: {likeliest} is more probable. {goal}".rstrip()


def _copied(row: Frame, names: list[str]) -> Frame:
    """So that an explanation neither keeps the user's table nor follows later edits of it."""
    values = np.array([[row.column(name)[0] for name in names]], float)
    return Frame([row.attribute(name) for name in names], values)
