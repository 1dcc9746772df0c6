"""From a syntax tree to a decision list."""

import re
from collections.abc import Sequence

from ..conditions import Missing
from ..formula import ALWAYS, And, Concept, Formula, Or, Score, count_conditions, operator
from ..frame import Attribute
from ..rewrite.transform import join
from ..rules import Branch, DecisionList
from ..text import name_text
from . import values
from .blanks import Blanks, TypicalOf
from .conditions import Conditions, sign_of
from .errors import MAX_NESTING, TOO_DEEP, cited
from .grammar import Node
from .names import folded, unquoted
from .negation import Negation
from .scope import Scope
from .tokens import QUOTED, Token

MAX_POINTS = 1_000_000
#: `exactly k of` says its parts twice, so each one inside another doubles the formula.
MAX_REPEATED = 1000

_LONE_PERCENTAGE = re.compile(r"\([<>]?[\d.]+%\)")
_FOCUS = re.compile(rf"\(({QUOTED}):")


class Reader:
    """`figures` are the brackets after the classes. They tell how the text was printed."""

    def __init__(
        self,
        tree: Node,
        figures: Sequence[Token],
        attributes: Sequence[Attribute],
        target: Attribute,
        typical_of: TypicalOf | None,
    ) -> None:
        self._tree, self._figures, self._target = tree, figures, target
        self._classes = target.labels or ()
        self._definitions = _definitions(tree)
        self._scope = Scope(attributes, target, self._definitions)
        # Release 1.0.0 printed one percentage a branch, and nothing on blanks, which always failed.
        is_old = any(_LONE_PERCENTAGE.fullmatch(each.text) for each in figures) and not any(
            node.rule in ("typical", "failing") for node in tree.children
        )
        self._blanks = Blanks(tree, self._scope, None if is_old else typical_of)
        self._conditions = Conditions(self._scope, self._named, is_old)
        self._negation = Negation(
            self._blanks.is_filled, [*self._definitions, *self._scope.attributes]
        )
        #: Each definition that has been read, and how deep it nests. None while it is being read.
        self._read: dict[str, tuple[Concept | Score, int] | None] = {}
        self._level = self._deepest = 0

    def rules(self) -> DecisionList:
        for node in self._tree.children:
            if node.rule == "order":
                self._read_order(node)
        branches = []
        for node in self._tree.children:
            if node.rule == "branch":
                branches.append(self._branch(self._formula(node.children[0]), node.children[1]))
            elif node.rule == "outcome":
                branches.append(self._branch(ALWAYS, node))
        for name, node in self._definitions.items():
            self._named(name, node.tokens[0])
        typical = self._blanks.typical(branch.formula for branch in branches)
        return DecisionList(self._classes, tuple(branches), typical=typical, focus=self._focus())

    def _branch(self, formula: Formula, outcome: Node) -> Branch:
        *named, label = outcome.terms
        if named and folded(unquoted(named[0])) != folded(self._target.name):
            given, target = cited(unquoted(named[0])), name_text(self._target.name)
            raise named[0].slip(f"The target is {target}, not {given}.")
        number = self._classes.index(self._scope.label(self._target, label))
        return Branch(formula, number, (1 / len(self._classes),) * len(self._classes))

    def _focus(self) -> int | None:
        if not (self._figures and (found := _FOCUS.match(self._figures[0].text))):
            return None
        label = unquoted(self._figures[0].part(*found.span(1)))
        return self._classes.index(label) if label in self._classes else None

    def _read_order(self, node: Node) -> None:
        name, *terms = node.terms
        column = self._scope.column(name)
        for token in node.tokens:
            if token.kind == "SIGN" and token.text != "<":
                raise token.slip("List the labels from the lowest up, with < between them.")
        order: dict[str, None] = {}
        for term in terms:
            if (label := self._scope.label(column, term)) in order:
                raise term.slip("This label is listed twice.")
            order[label] = None
        self._conditions.orders[column.name] = tuple(order)

    def _named(self, name: str, use: Token) -> Concept | Score | None:
        if name not in self._definitions:
            return None
        if name not in self._read:
            self._read[name] = None
            outer, self._deepest = self._deepest, self._level
            named = self._definition(name, self._definitions[name])
            self._read[name], self._deepest = (named, self._deepest - self._level), outer
        if (read := self._read[name]) is None:
            if name in self._scope.attributes:
                return None
            raise use.slip(f"{name_text(name)} is defined in terms of itself.")
        self._reach(self._level + read[1], use)
        return read[0]

    def _definition(self, name: str, node: Node) -> Concept | Score:
        if node.rule == "concept":
            return Concept(name, self._formula(node.children[0]))
        items = tuple(self._formula(item.children[0]) for item in node.children)
        return Score(name, items, tuple(_points(item.tokens[0]) for item in node.children))

    def _reach(self, level: int, token: Token) -> None:
        self._deepest = max(self._deepest, level)
        if level > MAX_NESTING:
            raise token.slip(TOO_DEEP)

    def _formula(self, node: Node) -> Formula:
        while node.rule == "group":
            (node,) = node.children
        self._level += 1
        self._reach(self._level, node.tokens[0])
        formula = self._node(node, [self._formula(child) for child in node.children])
        self._level -= 1
        return formula

    def _node(self, node: Node, parts: list[Formula]) -> Formula:
        conditions = self._conditions
        match node.rule, node.tokens:
            case "all", _:
                return And(tuple(parts))
            case "any", _:
                return Or(tuple(parts))
            case "negation", _:
                return self._negation(parts[0])
            case "count", [words, *_]:
                return self._count(words, parts)
            case "comparison", [left, sign, right]:
                return conditions.comparison(left, sign_of(sign), right)
            case "chain", [low, first, middle, second, high]:
                return conditions.chain(low, sign_of(first), middle, sign_of(second), high)
            case "between", [middle, _, low, _, high]:
                return conditions.chain(low, "≤", middle, "≤", high)
            case "membership", [term, word, opening, *_]:
                return conditions.membership(term, node.terms[1:], word.kind == "NOT_IN", opening)
            case "blank", [term, word]:
                return Missing(self._scope.column(term).name, word.kind == "KNOWN")
        return conditions.word(node.tokens[0])

    def _count(self, heading: Token, parts: list[Formula]) -> Formula:
        *words, _ = folded(heading.text).split()
        number = {"all": len(parts), "any": 1, "none": 0}.get(words[0])
        k = int(words[-1]) if number is None else number
        if k > len(parts) and parts:
            raise heading.slip(f"The list after this has only {len(parts)}.")
        sides = []
        if not {"most", "none"} & {*words}:
            sides.append(operator(k, parts))
        if {"most", "none", "exactly"} & {*words}:
            sides.append(self._negation(operator(k + 1, parts)))
        if len(sides) > 1 and count_conditions(*parts) > MAX_REPEATED:
            raise heading.slip(f"This may be asked of {MAX_REPEATED:,} conditions at most.")
        return join(sides, True)


def _definitions(tree: Node) -> dict[str, Node]:
    found = {}
    for node in tree.children:
        if node.rule in ("concept", "score"):
            if (name := unquoted(node.tokens[0])) in found:
                raise node.tokens[0].slip(f"{name_text(name)} is defined twice.")
            found[name] = node
    return found


def _points(token: Token) -> int:
    points = values.as_number(re.sub(r"\s|points?|if", "", folded(token.text)))
    if points is None or abs(points) > MAX_POINTS or not points.is_integer():
        raise token.slip(f"Points are whole numbers, of at most {MAX_POINTS:,}.")
    return int(points)
