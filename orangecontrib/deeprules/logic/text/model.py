"""A whole decision list as text."""

from collections.abc import Iterable
from itertools import groupby

from ..conditions import Comparison, LabelRange, Missing, Range
from ..formula import Concept, Score, Total, conditions, distinct_nodes
from ..rules import DecisionList
from .conditions import total_text
from .figures import figures, figures_text, outcome_text
from .formulas import INDENT, WIDTH, headed, listed, points_text
from .notes import note_lines
from .words import label_text, name_text, value_text


def rules_text(
    rules: DecisionList,
    target: str,
    width: float = WIDTH,
    notes: Iterable[str] = (),
    is_bare: bool = False,
) -> str:
    """The branches in order, the definitions, what blanks mean, and then remarks and `notes`.

    A text that `is_bare` has only what decides the classes, so no edit can make it stale.

    >>> from orangecontrib.deeprules.logic.formula import ALWAYS
    >>> from orangecontrib.deeprules.logic.rules import Branch
    >>> risk = Score("Risk", (Range("age", 60), Range("pulse", 90)), (2, 1))
    >>> high = Branch(Total(risk, 2), 1, (0.3, 0.7), (18, 52))
    >>> rest = Branch(ALWAYS, 0, (0.9, 0.1), (181, 19))
    >>> typical = ("age", 55), ("pulse", 72)
    >>> rules = DecisionList(("no", "yes"), (high, rest), typical=typical, focus=1)
    >>> print(rules_text(rules, "ill"))
    IF Risk ≥ 2 THEN ill = "yes" ("yes": 52 of 70, 74.3%; est. 70%)
    ELSE             ill = "no"  ("yes": 19 of 200, 9.5%; est. 10%)
    <BLANKLINE>
    WHERE
    Risk := sum of points
        +2 if age > 60
        +1 if pulse > 90
    <BLANKLINE>
    BLANKS stand for age = 55, pulse = 72
    <BLANKLINE>
    # Counts are of training rows; est. is the estimated probability.
    """
    defined = [line for each in definitions(rules) for line in _definition(each, width)]
    sections = [
        _branches(rules, target, width, is_bare),
        defined and ["WHERE", *defined],
        statements(rules, width),
        [] if is_bare else [f"# {line}" for line in note_lines(rules, notes, width - 2)],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def branch_texts(rules: DecisionList, target: str) -> list[tuple[str, str]]:
    """For each branch, the words before its formula and the line that gives its class."""
    return [
        (head, f"{word} {outcome} ({figures_text(rules, branch)})")
        for (head, word, outcome), branch in zip(_words(rules, target), rules.branches, strict=True)
    ]


def definitions(rules: DecisionList) -> list[Concept | Score]:
    """The concepts and the scores, each after those that it refers to."""
    nodes = distinct_nodes(*rules.all_formulas)
    named = (each for each in nodes if isinstance(each, Concept | Total))
    return list(dict.fromkeys(each.score if isinstance(each, Total) else each for each in named))


def statements(rules: DecisionList, width: float = WIDTH) -> list[str]:
    """Lines that give the order of labels, and what a blank means in each column."""
    tests = [each for each in conditions(*rules.all_formulas) if not isinstance(each, Missing)]
    lines = []
    orders = {each.column: each.order for each in tests if isinstance(each, LabelRange)}
    for name, order in orders.items():
        lines += listed(f"{name_text(name)} is ordered ", [*map(label_text, order)], width, " <")
    is_time = {
        name: isinstance(each, Range | Comparison) and each.is_time
        for each in tests
        for name in each.columns
    }
    typical = dict(rules.typical)
    if filled := [name for name in is_time if name in typical]:
        values = [f"{name_text(n)} = {value_text(typical[n], is_time[n])}" for n in filled]
        lines += listed("BLANKS stand for ", values, width)
    if others := [name_text(name) for name in is_time if name not in typical]:
        lines += listed("BLANKS fail conditions on ", others, width)
    return lines


def _words(rules: DecisionList, target: str) -> list[tuple[str, str, str]]:
    """For each branch, the words before its formula, the word before its class, and its class."""
    heads = ["ELSE IF" if index else "IF" for index in range(len(rules.formulas))]
    words = ["THEN"] * len(heads) + ["ELSE" if heads else "ALWAYS"]
    outcomes = (outcome_text(target, rules.classes[each.outcome]) for each in rules.branches)
    return list(zip([*heads, ""], words, outcomes, strict=True))


def _branches(rules: DecisionList, target: str, width: float, is_bare: bool) -> list[str]:
    words = _words(rules, target)
    numbers = [[] if is_bare else figures(rules, branch) for branch in rules.branches]

    def score_of(index: int) -> Score | None:
        """The default branch is the lowest tier of a score that ends the list."""
        formula = rules.branches[min(index, len(rules.formulas) - 1)].formula
        return formula.score if isinstance(formula, Total) else None

    def tier(index: int) -> tuple[str, str, list[str]]:
        (head, word, outcome), formula = words[index], rules.branches[index].formula
        test = f"{head} {total_text(formula)}" if isinstance(formula, Total) else word
        return test, outcome, numbers[index]

    lines = []
    for score, group in groupby(range(len(words)), score_of):
        indices = list(group)
        if score and (table := _tiers([tier(index) for index in indices], width)):
            lines += table
            continue
        for index in indices:
            head, word, outcome = words[index]
            if head:
                lines += headed(head, rules.branches[index].formula, width)
            lines += _with_figures(f"{word} {outcome}", numbers[index], width)
    return lines


def _tiers(tiers: list[tuple[str, str, list[str]]], width: float) -> list[str]:
    """A line for each tier of a score, in columns, or nothing if they do not fit."""
    test_width, outcome_width = (max(len(tier[part]) for tier in tiers) for part in (0, 1))
    lines = []
    for test, outcome, numbers in tiers:
        start = f"{test:<{test_width}} {'    ' if test == 'ELSE' else 'THEN'}"
        first, *rest = _with_figures(f"{start} {outcome:<{outcome_width}}", numbers, width)
        if len(first) > width or (numbers and numbers[0] not in first):
            return []
        lines += [first.rstrip(), *rest]
    return lines


def _with_figures(start: str, numbers: list[str], width: float) -> list[str]:
    if not numbers:
        return [start]
    if len(line := f"{start} ({', '.join(numbers)})") <= width:
        return [line]
    if len(line := f"{start} ({numbers[0]},") <= width:
        lines = [line, *listed(INDENT, numbers[1:], width)]
    else:
        lines = [start, *listed(f"{INDENT}(", numbers, width)]
    return [*lines[:-1], lines[-1] + ")"]


def _definition(named: Concept | Score, width: float) -> list[str]:
    head = f"{name_text(named.name)} :="
    if isinstance(named, Concept):
        return headed(head, named.body, width)
    points = [points_text(each) for each in named.points]
    room = max(map(len, points), default=0)
    lines = [f"{head} sum of points"]
    for item, own in zip(named.items, points, strict=True):
        lines += headed(f"{own:>{room}} if", item, width, INDENT)
    return lines
