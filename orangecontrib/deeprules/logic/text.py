"""Formulas and decision lists as text for people to read.

Labels always stand in "double quotes", so `a = "b"` is never taken for `a = b`. A name stands
in `backticks` when it could be read as anything but a name.
"""

import math
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from .conditions import Condition, Missing, OneOf, Range, SameLabel
from .formula import And, AtLeast, Concept, Formula, Operator, Or, concepts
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


def bound(threshold: float) -> tuple[float, bool]:
    """`x ≤ threshold` as people write it: a number, and whether `x` must be strictly below it.

    `x ≤ 4.999999999999999` says the same of floats as `x < 5`.
    """
    above = math.nextafter(threshold, math.inf) + 0.0
    is_plainer = len(number_text(above)) + 5 < len(number_text(threshold)) and above < math.inf
    return (above, True) if is_plainer else (float(threshold), False)


def cell_text(value: float, attribute: Attribute) -> str:
    """A column's name and one of its values."""
    name = name_text(attribute.name)
    if math.isnan(value):
        return f"{name} is missing"
    if attribute.labels is None:
        return f"{name} = {number_text(value, attribute.is_time)}"
    if 0 <= value < len(attribute.labels):
        return f"{name} = {label_text(attribute.labels[int(value)])}"
    return f"{name} has an unseen label"


def probability_text(probability: float) -> str:
    """A percentage that is never rounded to certainty."""
    if 0.9995 <= probability < 1:
        return ">99.9%"
    return f"{probability:.1%}".replace(".0%", "%")


def outcome_text(target: str, label: str, probability: float) -> str:
    return f"{name_text(target)} = {label_text(label)} ({probability_text(probability)})"


def range_text(
    condition: Range,
    name: str,
    write: Callable[[float], str],
    at_most: str = "≤",
    at_least: str = "≥",
) -> str:
    """A chain of comparisons, with numbers and signs as a language writes them."""
    text = name
    if condition.high is not None:
        high, strict = bound(condition.high)
        text += f" {'<' if strict else at_most} {write(high)}"
    if condition.low is None:
        return text
    low, strict = bound(condition.low)
    if condition.high is None:
        return f"{text} {at_least if strict else '>'} {write(low)}"
    return f"{write(low)} {at_most if strict else '<'} {text}"


def condition_text(condition: Condition) -> str:
    name = name_text(condition.column)
    match condition:
        case OneOf(_, (label,), negated):
            return f"{name} {'≠' if negated else '='} {label_text(label)}"
        case OneOf(_, labels, negated):
            listed = ", ".join(map(label_text, labels))
            return f"{name} {'not in' if negated else 'in'} {{{listed}}}"
        case Range(is_time=is_time):
            return range_text(condition, name, lambda value: number_text(value, is_time))
        case Missing(_, negated):
            return f"{name} is {'known' if negated else 'missing'}"
        case SameLabel(_, other, negated):
            return f"{name} {'≠' if negated else '='} {name_text(other)}"


def operator_text(formula: Operator) -> str:
    """The heading of an operator's parts."""
    if isinstance(formula, AtLeast):
        return f"at least {formula.k} of"
    return "ALL of" if isinstance(formula, And) else "ANY of"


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
    parent: Operator | None = None,
) -> list[str]:
    start = indent + before
    if line := _one_line(formula, width - len(start) - len(after), isinstance(parent, And | Or)):
        return [start + line + after]
    assert isinstance(formula, Operator)
    lines = []
    if isinstance(formula, AtLeast):
        for index, child in enumerate(formula.children, 1):
            comma = "," if index < len(formula.children) else ""
            lines += _lines(child, indent + _INDENT, width, after=comma, parent=formula)
        return [f"{start}at least {formula.k} of (", *lines, f"{indent}){after}"]
    enclosed = parent is not None
    for index, child in enumerate(formula.children):
        joiner = f"{_joiner(formula)} " if index else ""
        lines += _lines(child, indent + _INDENT * enclosed, width, joiner, parent=formula)
    return [f"{start}(", *lines, f"{indent}){after}"] if enclosed else lines


def formula_text(formula: Formula, width: float = WIDTH) -> str:
    """A formula, broken and indented to fit `width`; `math.inf` gives one line.

    A concept shows as its name.
    """
    return "\n".join(_lines(formula, "", width))


def formula_line(formula: Formula, length: float = math.inf) -> str:
    """A formula on one line, cut to `length` characters."""
    line = ""
    for piece in _pieces(formula):
        line += piece
        if len(line) > length:
            return line[: int(length) - 1] + "…"
    return line


def _headed(head: str, formula: Formula, width: float) -> list[str]:
    if line := _one_line(formula, width - len(head) - 1):
        return [f"{head} {line}"]
    return [head, *_lines(formula, _INDENT, width)]


def branch_texts(rules: DecisionList, target: str) -> list[tuple[str, str]]:
    """For each branch, the words before its formula and the line that gives its class."""
    heads = ["ELSE IF" if index else "IF" for index in range(len(rules.formulas))]
    words = ["THEN"] * len(heads) + ["ELSE" if heads else "ALWAYS"]
    outcomes = (
        f"{word} {outcome_text(target, rules.classes[branch.outcome], confidence)}"
        for word, branch, confidence in zip(words, rules.branches, rules.confidences, strict=True)
    )
    return list(zip([*heads, ""], outcomes, strict=True))


def rules_text(rules: DecisionList, target: str, width: float = WIDTH) -> str:
    """The branches in order, each with its probability, and then each concept's definition."""
    lines = []
    for branch, (head, outcome) in zip(rules.branches, branch_texts(rules, target), strict=True):
        if head:
            lines += _headed(head, branch.formula, width)
        lines.append(outcome)
    if defined := concepts(*rules.formulas):
        lines += ["", "WHERE"]
    for concept in defined:
        lines += _headed(f"{name_text(concept.name)} :=", concept.body, width)
    return "\n".join(lines)
