"""A decision list as Python source that needs only the standard library."""

import builtins
import keyword
import math
import re
from collections.abc import Sequence

from ..formula import (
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
    columns,
    distinct_nodes,
)
from ..frame import Attribute
from ..rules import DecisionList
from ..text import number_text, probability_text, range_text

# Deeper parts become variables, as Python's parser has its limits.
_DEEPEST = 8
_WIDTH = 88
_INDENT = "    "

_READERS = {
    "_label": """
def _label(value):
    return None if value is None or value != value else str(value)
""",
    "_number": '''
def _number(value):
    """A missing value is NaN, on which every comparison is false."""
    return float("nan" if value is None else value)
''',
    "_seconds": '''
def _seconds(value):
    """Seconds since 1970. A time without a zone is in UTC."""
    if value is None or value != value:
        return float("nan")
    if isinstance(value, numbers.Number):
        return float(value)
    time = datetime.datetime.fromisoformat(str(value))
    return time.replace(tzinfo=time.tzinfo or datetime.timezone.utc).timestamp()
''',
}
_RESERVED = frozenset([*keyword.kwlist, *dir(builtins), "row", "predict"])


def to_python(rules: DecisionList, attributes: Sequence[Attribute]) -> str:
    """Source that defines `predict(row)`. Users' text appears only in string literals."""
    used = columns(*rules.formulas)
    meanings = {attribute.name: attribute for attribute in attributes}
    writer = _Writer()
    for name in used:
        writer.read(meanings[name])
    for node in distinct_nodes(*rules.formulas):
        writer.write(node)
    body = ['"""The class label of a row, which maps column names to labels, numbers or None."""']
    body += writer.statements
    for index, (branch, confidence) in enumerate(
        zip(rules.branches, rules.confidences, strict=True)
    ):
        result = f"return {rules.classes[branch.outcome]!r}  # {probability_text(confidence)}"
        if index < len(rules.formulas):
            result = f"if {writer.codes[branch.formula]}:\n{_INDENT}{result}"
        body.append(result)
    readers = sorted({_reader(meanings[name]) for name in used})
    blocks = ["import datetime\nimport numbers"] if "_seconds" in readers else []
    blocks += ["def predict(row):" + _indented("\n" + "\n".join(body))]
    blocks += [_READERS[reader].strip() for reader in readers]
    return "\n\n\n".join(blocks) + "\n"


def _reader(attribute: Attribute) -> str:
    if attribute.labels is not None:
        return "_label"
    return "_seconds" if attribute.is_time else "_number"


def _indented(code: str) -> str:
    return code.replace("\n", "\n" + _INDENT)


def _number(value: float) -> str:
    return number_text(value) if math.isfinite(value) else f"float('{value}')"


class _Writer:
    """Turns subformulas into expressions, each after its parts."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self.codes: dict[Formula, str] = {}
        self._depths: dict[Formula, int] = {}
        self._columns: dict[str, tuple[str, Attribute]] = {}
        self._taken = set(_RESERVED)

    def read(self, attribute: Attribute) -> None:
        code = f"{_reader(attribute)}(row[{attribute.name!r}])"
        self._columns[attribute.name] = self._assign(attribute.name, code), attribute

    def write(self, node: Formula) -> None:
        depth = 0
        if isinstance(node, Condition):
            code = self._condition(node)
        elif isinstance(node, Concept):
            code = self._assign(node.name, self.codes[node.body])
        else:
            code = self._operator(node)
            depth = 1 + max((self._depths[child] for child in node.children), default=0)
            if depth >= _DEEPEST:
                code, depth = self._assign("part", code), 0
        self.codes[node], self._depths[node] = code, depth

    def _assign(self, wish: str, code: str) -> str:
        stem = "_".join(re.findall("[a-z0-9]+", wish.lower()))[:40]
        name = stem = stem if stem[:1].isalpha() else f"x{stem}"
        while name in self._taken:
            stem = name = f"{stem}_{len(self.statements)}"
        self._taken.add(name)
        self.statements.append(f"{name} = {code}")
        return name

    def _operator(self, node: Operator) -> str:
        parts = [self.codes[child] for child in node.children]
        if not parts:
            return str(node.k <= 0)
        if isinstance(node, AtLeast):
            opening, joiner, closing = "sum([", ",\n", f"]) >= {node.k}"
        else:
            opening, joiner, closing = "(", "\nand " if isinstance(node, And) else "\nor ", ")"
        inside = joiner.join(parts)
        if len(inside) <= _WIDTH - 20:
            return opening + inside.replace("\n", " ") + closing
        return opening + _indented("\n" + inside) + "\n" + closing

    def _condition(self, condition: Condition) -> str:
        name, attribute = self._columns[condition.column]
        match condition:
            case OneOf(_, labels, True):
                return f"{name} not in {(*labels, None)!r}"
            case OneOf(_, labels, _):
                return f"{name} == {labels[0]!r}" if len(labels) == 1 else f"{name} in {labels!r}"
            case Range():
                return range_text(condition, name, _number, "<=", ">=")
            case Missing(_, negated) if attribute.labels is None:
                return f"{name} {'==' if negated else '!='} {name}"
            case Missing(_, negated):
                return f"{name} is {'not None' if negated else 'None'}"
            case SameLabel(_, other, negated):
                sign = "!=" if negated else "=="
                return f"None is not {name} {sign} {self._columns[other][0]} is not None"
