"""Formulas and decision lists as text for people to read.

Labels always stand in "double quotes", so `a = "b"` is never taken for `a = b`. A name stands
in `backticks` when it could be read as anything but a name.
"""

import math
import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from .formula import (
    And,
    AtLeast,
    Concept,
    Condition,
    Formula,
    Missing,
    OneOf,
    Operator,
    Range,
    SameLabel,
    concepts,
)
from .frame import Attribute
from .rules import DecisionList

WIDTH = 80
EPOCH = datetime(1970, 1, 1)

_INDENT = "    "
_PLAIN_NAME = re.compile(r"[^\W\d][\w./%#'-]*(?: [\w./%#'-]+)*")
_KEYWORDS = frozenset(
    ["and", "or", "not", "in", "is", "if", "then", "else", "least", "true", "false", "inf"]
)


def _quoted(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    # Line breaks and invisible characters would let a name pass for a part of the formula.
    shown = (c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    return quote + "".join(shown) + quote


def name_text(name: str) -> str:
    """The name of a column or a concept."""
    plain = _PLAIN_NAME.fullmatch(name) and _KEYWORDS.isdisjoint(name.lower().split())
    return name if plain else _quoted(name, "`")


def label_text(label: str) -> str:
    return _quoted(label, '"')


def moment(seconds: float) -> datetime | None:
    """The time in UTC, or None if no date and time of day stand for exactly this number."""
    try:
        result = EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        return None
    return result if (result - EPOCH).total_seconds() == seconds else None


def number_text(value: float, is_time: bool = False) -> str:
    """The shortest text that reads back as exactly this value."""
    if is_time and (time := moment(value)):
        return time.isoformat(" ").removesuffix(" 00:00:00")
    return repr(float(value)).removesuffix(".0")


def value_text(value: float, attribute: Attribute) -> str:
    """A cell of a frame."""
    if math.isnan(value):
        return "missing"
    if attribute.labels is None:
        return number_text(value, attribute.is_time)
    return label_text(attribute.labels[int(value)])


def probability_text(probability: float) -> str:
    """A percentage that is never rounded to certainty."""
    if 0.9995 <= probability < 1:
        return ">99.9%"
    return f"{probability:.1%}".replace(".0%", "%")


def condition_text(condition: Condition) -> str:
    name = name_text(condition.column)
    match condition:
        case OneOf(_, (label,), negated):
            return f"{name} {'≠' if negated else '='} {label_text(label)}"
        case OneOf(_, labels, negated):
            listed = ", ".join(map(label_text, labels))
            return f"{name} {'not in' if negated else 'in'} {{{listed}}}"
        case Range(_, low, high, is_time):
            sides = [number_text(side, is_time) for side in (low, high) if side is not None]
            if len(sides) == 2:
                return f"{sides[0]} < {name} ≤ {sides[1]}"
            return f"{name} {'≤' if low is None else '>'} {sides[0]}"
        case Missing(_, negated):
            return f"{name} is {'known' if negated else 'missing'}"
        case SameLabel(_, other, negated):
            return f"{name} {'≠' if negated else '='} {name_text(other)}"


def _joiner(formula: Operator) -> str:
    return "AND" if isinstance(formula, And) else "OR"


def _pieces(formula: Formula, nested: bool = False) -> Iterator[str]:
    """The formula on one line, lazily, as a long one is given up after its first pieces."""
    if isinstance(formula, Condition):
        yield condition_text(formula)
    elif isinstance(formula, Concept):
        yield name_text(formula.name)
    elif isinstance(formula, AtLeast):
        yield f"at least {formula.k} of ("
        for index, child in enumerate(formula.children):
            yield ", " if index else ""
            yield from _pieces(child)
        yield ")"
    elif not formula.children:
        yield "TRUE" if isinstance(formula, And) else "FALSE"
    else:
        yield "(" if nested else ""
        for index, child in enumerate(formula.children):
            yield f" {_joiner(formula)} " if index else ""
            yield from _pieces(child, nested=True)
        yield ")" if nested else ""


def _one_line(formula: Formula, room: float, nested: bool = False) -> str | None:
    """The formula on one line, or None if it is too long and can be broken."""
    line = ""
    for piece in _pieces(formula, nested):
        line += piece
        if len(line) > room and isinstance(formula, Operator) and formula.children:
            return None
    return line


def _lines(
    formula: Formula,
    indent: str,
    width: float,
    before: str = "",
    after: str = "",
    nested: bool = False,
) -> list[str]:
    start = indent + before
    if line := _one_line(formula, width - len(start) - len(after), nested):
        return [start + line + after]
    assert isinstance(formula, Operator)
    lines = []
    if isinstance(formula, AtLeast):
        for index, child in enumerate(formula.children, 1):
            comma = "," if index < len(formula.children) else ""
            lines += _lines(child, indent + _INDENT, width, after=comma)
        return [f"{start}at least {formula.k} of (", *lines, f"{indent}){after}"]
    enclosed = nested or bool(after)
    for index, child in enumerate(formula.children):
        joiner = f"{_joiner(formula)} " if index else ""
        lines += _lines(child, indent + _INDENT * enclosed, width, joiner, nested=True)
    return [f"{start}(", *lines, f"{indent}){after}"] if enclosed else lines


def formula_text(formula: Formula, width: float = WIDTH) -> str:
    """A formula, broken and indented to fit `width`; `math.inf` gives one line.

    A concept shows as its name.
    """
    return "\n".join(_lines(formula, "", width))


def _headed(head: str, formula: Formula, width: float) -> list[str]:
    if line := _one_line(formula, width - len(head) - 1):
        return [f"{head} {line}"]
    return [head, *_lines(formula, _INDENT, width)]


def rules_text(rules: DecisionList, target: str = "", width: float = WIDTH) -> str:
    """The branches in order, each with its probability, and then each concept's definition."""
    lines = []
    subject = f"{name_text(target)} = " if target else ""
    for index, branch in enumerate(rules.branches):
        if index < len(rules.formulas):
            lines += _headed("ELSE IF" if index else "IF", branch.formula, width)
            word = "THEN"
        else:
            word = "ELSE" if index else "ALWAYS"
        label = label_text(rules.classes[branch.outcome])
        lines.append(f"{word} {subject}{label} ({probability_text(branch.shares[branch.outcome])})")
    if defined := concepts(*rules.formulas):
        lines += ["", "WHERE"]
    for concept in defined:
        lines += _headed(f"{name_text(concept.name)} :=", concept.body, width)
    return "\n".join(lines)
