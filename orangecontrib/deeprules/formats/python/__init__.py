"""A decision list as Python source that needs only the standard library."""

from collections.abc import Sequence

from ...logic.formula import scores
from ...logic.frame import Attribute
from ...logic.rules import DecisionList
from ..writing.code import indented
from ..writing.columns import columns_of
from ..writing.grades import estimates
from .helpers import HELPERS, NEEDS
from .writer import PythonWriter, whole

_INDENT = "    "
_HEAD = '"""A Deep Rules model. A row maps column names to labels, numbers, times or None."""'
_PREDICT = '''def predict(row):
    """The row's class."""
    return BRANCHES[branch(row)][0]'''
_PROBABILITY = '''def probability(row, label):
    """The probability that the row is of this class."""
    return probabilities(row)[str(label)]'''


def to_python(rules: DecisionList, attributes: Sequence[Attribute]) -> str:
    """Source that defines `predict`, `probability`, `probabilities`, `branch` and any `score`.

    >>> from orangecontrib.deeprules.logic.conditions import Range
    >>> from orangecontrib.deeprules.logic.formula import ALWAYS
    >>> from orangecontrib.deeprules.logic.rules import Branch
    >>> branches = Branch(Range("age", 24), 1, (0.2, 0.8)), Branch(ALWAYS, 0, (0.9, 0.1))
    >>> model = {}
    >>> exec(to_python(DecisionList(("no", "yes"), branches), [Attribute("age")]), model)
    >>> model["predict"]({"age": 30}), model["probability"]({"age": 30}, "yes")
    ('yes', 0.8)
    """
    columns = columns_of(rules, attributes)
    needs: set[str] = set()
    blocks = [_branch(rules, PythonWriter(columns, needs))]
    if scores(*rules.formulas):
        blocks.append(_score(rules, PythonWriter(columns, needs, adds_up=True)))
    blocks += [_PREDICT, _probabilities(rules, PythonWriter(columns, needs)), _PROBABILITY]
    for name, source in HELPERS.items():
        if name in needs:
            needs.update(NEEDS.get(name, ()))
            blocks.append(source.strip())
    imports = "\n".join(f"import {module}" for module in sorted(needs - HELPERS.keys()))
    head = "\n\n".join(filter(None, [_HEAD, imports, _table(rules)]))
    return "\n\n\n".join([head, *blocks]) + "\n"


def _function(signature: str, summary: str, writer: PythonWriter, lines: list[str]) -> str:
    body = [f'"""{summary}"""', *writer.statements, *lines]
    return "\n".join([f"def {signature}:", *indented(map(_widened, body), _INDENT)])


def _widened(line: str) -> str:
    """Expressions come indented by two spaces a level, and Python has four."""
    return " " * (len(line) - len(line.lstrip(" "))) + line


def _table(rules: DecisionList) -> str:
    classes = tuple(map(str, rules.classes))
    rows = (
        f"{(classes[outcome], tuple(shares))!r},"
        for outcome, shares in zip(rules.outcomes, rules.shares.tolist(), strict=True)
    )
    comment = "# Each branch's class, and its share of each of the classes."
    return "\n".join(
        [f"CLASSES = {classes!r}", comment, "BRANCHES = (", *indented(rows, _INDENT), ")"]
    )


def _branch(rules: DecisionList, writer: PythonWriter) -> str:
    returns = [
        f"return {index}  # {str(rules.classes[outcome])!r}"
        for index, outcome in enumerate(rules.outcomes)
    ]
    lines = []
    for formula, result in zip(rules.formulas, returns, strict=False):
        test = whole(writer.test(formula))
        test[0] = f"if {test[0]}"
        test[-1] += ":"
        lines += [*test, *indented([result])]
    summary = "The number of the first branch that the row satisfies, from 0."
    return _function("branch(row)", summary, writer, [*lines, returns[-1]])


def _score(rules: DecisionList, writer: PythonWriter) -> str:
    known = scores(*rules.formulas)
    totals = ", ".join(f"{each.name!r}: {writer.points(each)}" for each in known)
    default = f"={known[0].name!r}" if len(known) == 1 else ""
    return _function(
        f"score(row, name{default})", "The row's points.", writer, [f"return {{{totals}}}[name]"]
    )


def _probabilities(rules: DecisionList, writer: PythonWriter) -> str:
    result = "dict(zip(CLASSES, BRANCHES[branch(row)][1]))"
    if rules.grades:
        shares = ", ".join(str(writer.named("estimate", each)) for each in estimates(writer, rules))
        result = str(writer.call("_kept_first", f"dict(zip(CLASSES, [{shares}]))", "predict(row)"))
    return _function(
        "probabilities(row)", "Each class's probability.", writer, [f"return {result}"]
    )
