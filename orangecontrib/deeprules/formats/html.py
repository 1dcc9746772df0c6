"""A decision list as nested boxes, for notebooks. Colours follow the page's."""

from collections.abc import Sequence
from html import escape

from ..logic.conditions import Condition
from ..logic.formula import Concept, Formula, concepts, count_conditions
from ..logic.rules import DecisionList
from ..logic.text import branch_texts, formula_text, name_text, operator_text

# In a longer model, inner operators start folded.
_UNFOLDED_CONDITIONS = 60
_PARTS = "margin-left:.3em;padding-left:1.2em;border-left:2px solid #8886"


def to_html(rules: DecisionList, target: str, notes: Sequence[str] = ()) -> str:
    unfolded = count_conditions(*rules.formulas) <= _UNFOLDED_CONDITIONS
    blocks = []
    for branch, (head, outcome) in zip(rules.branches, branch_texts(rules, target), strict=True):
        if head:
            blocks.append(_headed(head, branch.formula, unfolded))
        blocks.append(f"<div><b>{escape(outcome)}</b></div>")
    if defined := concepts(*rules.formulas):
        blocks.append('<div style="margin-top:.6em"><b>WHERE</b></div>')
    blocks += [_headed(f"{name_text(each.name)} :=", each.body, unfolded) for each in defined]
    blocks += [f"<div><i>{escape(note)}</i></div>" for note in notes]
    # The classes keep MathJax from typesetting what stands between two dollar signs.
    opening = '<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">'
    return f"{opening}{''.join(blocks)}</div>"


def _headed(head: str, formula: Formula, unfolded: bool) -> str:
    inside = _box(formula, True, unfolded)
    return f'<div><b>{escape(head)}</b></div><div style="margin-left:1.5em">{inside}</div>'


def _box(formula: Formula, is_open: bool, unfolded: bool) -> str:
    if isinstance(formula, Condition | Concept) or not formula.children:
        return f"<div>{escape(formula_text(formula))}</div>"
    inside = "".join([_box(child, unfolded, unfolded) for child in formula.children])
    return (
        f"<details{' open' if is_open else ''}><summary>{operator_text(formula)}</summary>"
        f'<div style="{_PARTS}">{inside}</div></details>'
    )
