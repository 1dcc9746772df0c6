"""What a model says beside its rules: how to read its figures, its goal, and its remarks."""

import textwrap
from collections.abc import Iterable

from ..grades import Grade
from ..rules import DecisionList
from .figures import FEW_CLASSES, SMALL_SHARE, probability_text
from .formulas import INDENT, WIDTH, headed
from .words import label_text, number_text, visible


def goal_text(rules: DecisionList) -> str:
    """What the classes were chosen for, and whether that was met. Empty without a goal."""
    goal = rules.goal
    if goal is None:
        return ""
    if goal.value is None:
        return "Goal: balanced classes, so each class's misses count alike, however rare it is."
    focus = "the class" if rules.focus is None else label_text(rules.classes[rules.focus])
    if goal.kind == "miss_cost":
        alarms = f"{number_text(goal.value)} false alarm{'' if goal.value == 1 else 's'}"
        return f"Goal: least cost, where a missed row of {focus} costs as much as {alarms}."
    measure = goal.kind.removeprefix("min_")
    asked = f"a {measure} of at least {probability_text(goal.value)} for {focus}"
    if goal.reached is None:
        return f"Goal: {asked}."
    reached = f"an estimated {probability_text(goal.reached)} on new rows"
    if goal.is_missed:
        return f"Goal not met: {asked}. This model comes nearest, with {reached}."
    return f"Goal: {asked}. It is met, with {reached}."


def note_lines(rules: DecisionList, notes: Iterable[str] = (), width: float = WIDTH) -> list[str]:
    """Everything that follows a model's definitions, and then the given notes."""
    sentences = [goal_text(rules), *rules.remarks, _legend(rules)]
    if len(rules.classes) > FEW_CLASSES and not rules.grades:
        sentences.append(f"Other classes are left out where under {probability_text(SMALL_SHARE)}.")
    lines = [line for sentence in sentences for line in _wrapped(sentence, width)]
    if rules.grades:
        lines += _grades(rules, width)
    return lines + [visible(note) for note in notes]


def _wrapped(sentence: str, width: float) -> list[str]:
    room = max(20, int(min(width, 1e6)))
    return textwrap.wrap(visible(sentence), room, break_long_words=False, break_on_hyphens=False)


def _legend(rules: DecisionList) -> str:
    if rules.grades:
        return "A branch's percentage is an estimate for its training rows as a group."
    weighted = ", from weighted rows" if rules.is_weighted else ""
    if any(branch.counts for branch in rules.branches):
        return f"Counts are of training rows; est. is the estimated probability{weighted}."
    return f"Percentages are estimated probabilities{weighted}."


def _grades(rules: DecisionList, width: float) -> list[str]:
    lines = _wrapped("A row's own probabilities come from these log-odds:", width)
    for position, grade in enumerate(rules.grades[:-1], 1):
        later = rules.grades[position:]
        against = label_text(rules.classes[later[0].outcome]) if len(later) == 1 else "later ones"
        lines += _grade(
            f"{label_text(rules.classes[grade.outcome])} against {against}", grade, width
        )
    return lines + _wrapped(
        "Each class takes its part of what earlier ones leave. If the branch's class is then not "
        "the most probable, it is raised to just above the one that is, and all are rescaled.",
        width,
    )


def _grade(head: str, grade: Grade, width: float) -> list[str]:
    lines = [f"{head}: {grade.intercept:.4f}"]
    for formula, weight in grade.terms:
        lines += headed(f"{weight:+.4f} if", formula, width, INDENT)
    return lines
