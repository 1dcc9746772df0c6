"""A decision list as Python source that needs only the standard library."""

import builtins
import keyword
import math
import re
from collections.abc import Sequence

from ..logic.conditions import Condition, Missing, OneOf, Range, SameLabel
from ..logic.formula import And, AtLeast, Concept, Formula, Operator, columns, distinct_nodes
from ..logic.frame import Attribute
from ..logic.rules import DecisionList
from ..logic.text import moment, number_text, probability_text, range_text

# Deeper parts become variables, as Python's parser has its limits.
_DEEPEST = 8
_WIDTH = 88
_INDENT = "    "
_NUMERAL = re.compile("-?[0-9]+")

_HELPERS = {
    "_is_missing": '''
def _is_missing(value):
    """None, NaN, or pandas' NA, whose comparisons are neither true nor false."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True
''',
    "_label": """
def _label(value):
    return None if _is_missing(value) else str(value)
""",
    "_numeral": '''
def _numeral(value):
    """A label such as "2", which a data frame may hold as 2.0."""
    if _is_missing(value):
        return None
    return str(value) if isinstance(value, str) else str(value).removesuffix(".0")
''',
    "_number": '''
def _number(value):
    """A missing value is NaN, on which every comparison is false."""
    return float("nan" if _is_missing(value) else value)
''',
    "_seconds": r'''
def _seconds(value):
    """Seconds since 1970. A time without a zone is in UTC."""
    if _is_missing(value):
        return float("nan")
    if isinstance(value, numbers.Number):
        return float(value)
    text = re.sub(r"^(?=\d\d:)", "1970-01-01 ", str(value))  # A time without a date.
    # Before Python 3.11, fromisoformat takes no Z, no +0100, and no fraction of any length.
    text = re.sub(r"(:[\d.]+[-+]\d\d)(\d\d)$", r"\1:\2", text)
    text = re.sub(r"\.\d+", lambda digits: f"{digits[0]:0<7.7}", text)
    time = datetime.datetime.fromisoformat(text.replace("Z", "+00:00"))
    return time.replace(tzinfo=time.tzinfo or datetime.timezone.utc).timestamp()
''',
    "_same": """
def _same(label, other):
    return None not in (label, other) and label == other
""",
    "_differ": """
def _differ(label, other):
    return None not in (label, other) and label != other
""",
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
            result = f"if {writer.alone(branch.formula)}:\n{_INDENT}{result}"
        body.append(result)
    blocks = ["def predict(row):" + _indented("\n" + "\n".join(body))]
    if "_seconds" in writer.helpers:
        blocks.insert(0, "import datetime\nimport numbers\nimport re")
    blocks += [source.strip() for name, source in _HELPERS.items() if name in writer.helpers]
    return "\n\n\n".join(blocks) + "\n"


def _reader(attribute: Attribute) -> str:
    if attribute.labels is None:
        return "_seconds" if attribute.is_time else "_number"
    return "_numeral" if any(map(_NUMERAL.fullmatch, attribute.labels)) else "_label"


def _indented(code: str) -> str:
    return code.replace("\n", "\n" + _INDENT)


def _number(value: float) -> str:
    return number_text(value) if math.isfinite(value) else f"float('{value}')"


class _Writer:
    """Turns subformulas into expressions, each after its parts."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self._codes: dict[Formula, str] = {}
        self.helpers: set[str] = set()
        self._depths: dict[Formula, int] = {}
        self._columns: dict[str, tuple[str, Attribute]] = {}
        self._taken = set(_RESERVED)

    def read(self, attribute: Attribute) -> None:
        self.helpers.add("_is_missing")
        code = self._call(_reader(attribute), f"row[{attribute.name!r}]")
        self._columns[attribute.name] = self._assign(attribute.name, code), attribute

    def write(self, node: Formula) -> None:
        depth = 0
        if isinstance(node, Condition):
            code = self._condition(node)
        elif isinstance(node, Concept):
            code = self._assign(node.name, self.alone(node.body))
        else:
            code = self._operator(node)
            depth = 1 + max((self._depths[child] for child in node.children), default=0)
            if depth >= _DEEPEST:
                code, depth = self._assign("part", code), 0
        self._codes[node], self._depths[node] = code, depth

    def alone(self, node: Formula) -> str:
        """The code for a place where a single line needs no parentheses."""
        code = self._codes[node]
        return code[1:-1] if code.startswith("(") and "\n" not in code else code

    def _call(self, helper: str, *arguments: str) -> str:
        self.helpers.add(helper)
        return f"{helper}({', '.join(arguments)})"

    def _time(self, seconds: float) -> str:
        if moment(seconds) is None:
            return _number(seconds)
        return self._call("_seconds", repr(number_text(seconds, is_time=True)))

    def _assign(self, wish: str, code: str) -> str:
        stem = "_".join(re.findall("[a-z0-9]+", wish.lower()))[:40]
        name = stem = stem if stem[:1].isalpha() else f"x{stem}"
        while name in self._taken:
            stem = name = f"{stem}_{len(self.statements)}"
        self._taken.add(name)
        self.statements.append(f"{name} = {code}")
        return name

    def _operator(self, node: Operator) -> str:
        write = self.alone if isinstance(node, AtLeast) else self._codes.__getitem__
        parts = list(map(write, node.children))
        if not parts:
            return str(node.k <= 0)
        if isinstance(node, AtLeast):
            opening, joiner, closing = "sum([", ",\n", f"]) >= {node.k}"
        else:
            opening, joiner, closing = "(", "\nand " if isinstance(node, And) else "\nor ", ")"
        inside = joiner.join(parts)
        if len(inside) <= _WIDTH - 20 and inside.count("\n") < len(parts):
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
                write = self._time if attribute.is_time else _number
                return range_text(condition, name, write, "<=", ">=")
            case Missing(_, negated) if attribute.labels is None:
                return ("not " if negated else "") + self._call("_is_missing", name)
            case Missing(_, negated):
                return f"{name} is {'not None' if negated else 'None'}"
            case SameLabel(_, other, negated):
                return self._call("_differ" if negated else "_same", name, self._columns[other][0])
