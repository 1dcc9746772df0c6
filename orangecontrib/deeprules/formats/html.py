"""A decision list as nested boxes, for notebooks. Colours follow the page's."""

import math
from collections.abc import Sequence
from html import escape

from ..logic.formula import Concept, Formula, Operator, Score, Total, count_conditions
from ..logic.rules import DecisionList
from ..logic.text import (
    branch_texts,
    definitions,
    formula_text,
    name_text,
    note_lines,
    operator_text,
    points_text,
    statements,
)

# In a longer model, inner operators start folded.
_UNFOLDED_CONDITIONS = 60
_PARTS = "margin-left:.3em;padding-left:1.2em;border-left:2px solid #8886"
_SECTION = '<div style="margin-top:.6em">{}</div>'


def to_html(rules: DecisionList, target: str, notes: Sequence[str] = ()) -> str:
    unfolded = count_conditions(*rules.formulas) <= _UNFOLDED_CONDITIONS
    blocks = []
    for branch, (head, outcome) in zip(rules.branches, branch_texts(rules, target), strict=True):
        if isinstance(branch.formula, Total):
            tier = escape(formula_text(branch.formula))
            blocks.append(f"<div><b>{head}</b> {tier} <b>{escape(outcome)}</b></div>")
            continue
        if head:
            blocks.append(_headed(head, _box(branch.formula, True, unfolded)))
        blocks.append(f"<div><b>{escape(outcome)}</b></div>")
    if defined := definitions(rules):
        blocks.append(_SECTION.format("<b>WHERE</b>"))
    blocks += [_definition(each, unfolded) for each in defined]
    if stated := statements(rules, math.inf):
        blocks.append(_SECTION.format(escape("\n".join(stated))))
    remarks = escape("\n".join(note_lines(rules, notes, math.inf)))
    blocks.append(_SECTION.format(f"<i>{remarks}</i>"))
    # The classes keep MathJax from typesetting what stands between two dollar signs.
    opening = '<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">'
    return f"{opening}{''.join(blocks)}</div>"


def _headed(head: str, inside: str) -> str:
    return f'<div><b>{escape(head)}</b></div><div style="margin-left:1.5em">{inside}</div>'


def _definition(named: Concept | Score, unfolded: bool) -> str:
    head = f"{name_text(named.name)} :="
    if isinstance(named, Concept):
        return _headed(head, _box(named.body, True, unfolded))
    items = (
        f'<div style="display:flex;gap:.6em"><b>{points_text(points)} if</b>'
        f"{_box(item, unfolded, unfolded)}</div>"
        for item, points in zip(named.items, named.points, strict=True)
    )
    return _headed(f"{head} sum of points", "".join(items))


def _box(formula: Formula, is_open: bool, unfolded: bool) -> str:
    if not isinstance(formula, Operator) or not formula.children:
        return f"<div>{escape(formula_text(formula))}</div>"
    inside = "".join([_box(child, unfolded, unfolded) for child in formula.children])
    return (
        f"<details{' open' if is_open else ''}><summary>{operator_text(formula)}</summary>"
        f'<div style="{_PARTS}">{inside}</div></details>'
    )
