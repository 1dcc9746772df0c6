"""Formulas and decision lists as text for people to read. `logic.parse` reads it back."""

from .conditions import condition_text, quantity_text, range_text, total_text
from .figures import (
    count_share_text,
    count_text,
    figures_text,
    outcome_text,
    probability_text,
    stated_class,
)
from .formulas import WIDTH, formula_line, formula_text, operator_text, points_text
from .model import branch_texts, definitions, rules_text, statements
from .notes import goal_text, note_lines
from .words import (
    EPOCH,
    bound,
    cell_text,
    duration_text,
    label_text,
    moment,
    name_text,
    number_text,
    value_text,
)

__all__ = [
    "EPOCH",
    "WIDTH",
    "bound",
    "branch_texts",
    "cell_text",
    "condition_text",
    "count_share_text",
    "count_text",
    "definitions",
    "duration_text",
    "figures_text",
    "formula_line",
    "formula_text",
    "goal_text",
    "label_text",
    "moment",
    "name_text",
    "note_lines",
    "number_text",
    "operator_text",
    "outcome_text",
    "points_text",
    "probability_text",
    "quantity_text",
    "range_text",
    "rules_text",
    "stated_class",
    "statements",
    "total_text",
    "value_text",
]
