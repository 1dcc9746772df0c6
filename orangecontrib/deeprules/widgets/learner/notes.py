"""What the widget says about a model, beside its text."""

from ...core.estimates import GOAL_MEASURES, estimate_text
from ...core.frontier import Frontier, Point
from ...logic.rules import DecisionList
from ...logic.text import goal_text
from .fitting import Fit


def size_text(n_conditions: int) -> str:
    return f"{n_conditions:,} condition{'s' * (n_conditions != 1)}"


def unused_limit(fit: Fit, limit: int | None, frontier: Frontier | None) -> str:
    """Why a model is smaller than its limit allows, or nothing if it is not."""
    size = fit.model.n_conditions
    if limit is None or size >= limit or (not size and fit.model.rules.remarks):
        return ""
    start = f"The limit is {limit:,}, but the model has {size_text(size)}"
    if fit.training.accuracy == 1:
        return f"{start}: it already gets every training row right."
    reason = f"{start}: more would gain too little to earn their place."
    if frontier is None:
        return reason
    if frontier[-1].n_conditions <= size:
        return f"{reason} No longer one was found."
    if frontier.suggested().n_conditions <= size:
        return f"{reason} The chart has longer ones, which do about as well on new rows."
    return f"{reason} Click a longer one on the chart, or move the slider towards Longer."


def missed_goal(rules: DecisionList, point: Point | None) -> str:
    """By the search's own estimate or, failing that, by cross-validation. Nothing if it is met."""
    if rules.goal and rules.goal.is_missed:
        return goal_text(rules)
    if not (rules.goal and point and point.goal) or point.meets_goal:
        return ""
    measure = GOAL_MEASURES[rules.goal.kind][0]
    return (
        f"Goal not met in cross-validation: models of this size reach a {measure.lower()} of "
        f"{estimate_text(measure, point.goal)}."
    )
